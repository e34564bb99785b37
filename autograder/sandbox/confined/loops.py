"""Give up early on a `while` loop, when there is reason to think that it will never end."""

import ast
import numbers
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import FrameType

import numpy as np

TICK = 0.02
"""Seconds of processor time between looks."""
_ENDLESS = 0.25
_LEAST = 0.06
_SHRINK = 8

_WAYS_OUT = ast.Break | ast.Return | ast.Raise | ast.Assert | ast.Yield | ast.YieldFrom | ast.Await


@dataclass(eq=False)
class _Loop:
    lines: range
    fixed: dict[str, type] | None
    """If nothing in the loop can change its test: the test's names, and the type each must have."""
    allowance: float = float("inf")


class Loops:
    def __init__(self) -> None:
        self._by_file: dict[str, list[_Loop]] = {}
        self._shared: set[str] = set()
        """Names that a function may rebind from afar."""
        self._step = 0
        self._seconds: dict[_Loop, float] = {}
        """For each loop that is running in this step, innermost first."""

    def add(self, filename: str, statements: Sequence[ast.stmt]) -> None:
        nodes = [node for statement in statements for node in ast.walk(statement)]
        # An exception may be how such a loop is meant to end.
        guarded = {
            inner
            for node in nodes
            if isinstance(node, ast.Try | ast.With)
            for inner in ast.walk(node)
        }
        for node in reversed(nodes):
            if isinstance(node, ast.Global | ast.Nonlocal):
                self._shared.update(node.names)
            elif isinstance(node, ast.While):
                lines = range(node.lineno, (node.body[-1].end_lineno or node.lineno) + 1)
                fixed = None if node in guarded else _fixed(node)
                self._by_file.setdefault(filename, []).append(_Loop(lines, fixed))

    def overdue(self, step: int, frame: FrameType | None, allowance: float) -> bool:
        """Count a tick against the loops that are running. Has one of them had its time?"""
        before = self._seconds if step == self._step else {}
        running = dict(self._running(frame))
        self._step = step
        self._seconds = {loop: before.get(loop, 0) + TICK for loop in running}
        return any(
            seconds >= min(allowance, loop.allowance)
            or (seconds >= _ENDLESS and self._is_endless(loop, running[loop]))
            for loop, seconds in self._seconds.items()
        )

    def timed_out(self, step: int) -> None:
        """The loop that hung gets less time whenever it is reached again, from anywhere."""
        if step == self._step and self._seconds:
            loop = max(self._seconds, key=self._seconds.__getitem__)
            loop.allowance = max(self._seconds[loop] / _SHRINK, _LEAST)

    def _running(self, frame: FrameType | None) -> Iterator[tuple[_Loop, FrameType]]:
        while frame:
            for loop in self._by_file.get(frame.f_code.co_filename, ()):
                if line_of(frame) in loop.lines:
                    yield loop, frame
            frame = frame.f_back

    def _is_endless(self, loop: _Loop, frame: FrameType) -> bool:
        if loop.fixed is None or not self._shared.isdisjoint(loop.fixed):
            return False
        scope = {**frame.f_globals, **frame.f_locals}
        return all(isinstance(scope.get(name), kind) for name, kind in loop.fixed.items())


def line_of(frame: FrameType) -> int:
    """The jump back to the top of a loop, where signals are handled, may have no line."""
    if frame.f_lineno:
        return frame.f_lineno
    lines = [line for start, _, line in frame.f_code.co_lines() if line and start <= frame.f_lasti]
    return lines[-1] if lines else 0


def _fixed(loop: ast.While) -> dict[str, type] | None:
    body = [node for statement in loop.body for node in ast.walk(statement)]
    if any(isinstance(node, _WAYS_OUT) for node in body):
        return None
    names: dict[str, type] = {}
    pending: list[ast.AST] = [loop.test]
    while pending:
        match node := pending.pop():
            case ast.Name(name):
                names[name] = numbers.Number
            case ast.Call(ast.Name("len"), [ast.Name(name)]) | ast.Subscript(
                ast.Attribute(ast.Name(name), "shape"), ast.Constant()
            ):
                names[name] = np.ndarray
            case ast.Call(ast.Name("abs" | "min" | "max"), arguments, []):
                pending += arguments
            case ast.Constant() | ast.Compare() | ast.BoolOp() | ast.BinOp() | ast.UnaryOp():
                pending += ast.iter_child_nodes(node)
            case ast.expr():
                return None
    rebound = {n.id for n in body if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)}
    return names if rebound.isdisjoint(names) else None
