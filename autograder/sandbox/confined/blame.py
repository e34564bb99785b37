"""Trace each variable back to the failure, if any, that spoiled it."""

import ast
import linecache
import re
import traceback

import msgspec

from autograder.sandbox.confined.readable import SECRET
from autograder.sandbox.confined.shell import filename
from autograder.sandbox.faults import Fault, Stop, quoted
from autograder.sandbox.protocol import clip

_MISSING = re.compile(r"No module named '(\w{1,60})'")
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
_DEFINITION = re.compile(r"^[ \t]*(?:def +(\w+)|([\w, ]{1,200})=)", re.MULTILINE)
_CELL = re.compile(r"<cell (\d+)>")
_COLAB = "google"


def describe(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"has a syntax error: {error.msg}"
    text = traceback.format_exception_only(error)[0].strip().partition("\n")[0]
    return f"raised {text[:300].rstrip('.')}"


def fault_at(cell: int, line: int, stop: Stop) -> Fault:
    missing = _MISSING.search(stop.reason)
    package = missing[1] if missing and missing[1] not in (*SECRET, _COLAB) else ""
    code = quoted("".join(linecache.getlines(filename(cell))), line)
    return Fault(Stop(stop.status, clip(stop.reason)), cell, line, code, package)


def innermost(error: BaseException) -> tuple[int, int] | None:
    """The cell and line of the student's own code that was running last."""
    place = None
    for frame, line in traceback.walk_tb(error.__traceback__):
        if cell := _CELL.fullmatch(frame.f_code.co_filename):
            place = int(cell[1]) - 1, line or frame.f_code.co_firstlineno
    return place


class Blame:
    def __init__(self) -> None:
        self.faults: dict[Fault, None] = {}
        """First causes, in order: a statement that failed because of another is left out."""
        self.spoiled: dict[str, Fault] = {}

    def failed(self, statement: ast.stmt, fault: Fault) -> None:
        read, written, changed = _names(statement)
        if "PermissionError" in fault.stop.reason and (package := _imported(statement)):
            # It is installed, but needs something that the walls refuse: not the student's fault.
            fault = msgspec.structs.replace(fault, package=package)
        inherited = self._behind(fault.stop.reason)
        if inherited is None and fault.stop.status == "error" and not fault.package:
            inherited = self._first(read)
        cause = inherited or fault
        self.spoiled.update(dict.fromkeys(written | changed, cause))
        if not cause.code.startswith((f"from {_COLAB}.colab", f"import {_COLAB}.colab")):
            self.faults[cause] = None

    def unparsed(self, source: str, fault: Fault) -> None:
        for function, targets in _DEFINITION.findall(source):
            self.spoiled.update(dict.fromkeys(re.findall(r"\w+", function + targets), fault))
        self.faults[fault] = None

    def succeeded(self, statement: ast.stmt) -> None:
        if not self.spoiled:
            return
        read, written, _ = _names(statement)
        cause = self._first(read)
        for name in written:
            self.spoiled.pop(name, None)
            if cause:
                self.spoiled[name] = cause

    def behind_call(self, message: str) -> Fault | None:
        """The earlier failure, or the missing package, that a function's error comes from."""
        if _MISSING.search(message) and (fault := fault_at(0, 0, Stop("error", message))).package:
            return fault
        return self._behind(message)

    def _behind(self, message: str) -> Fault | None:
        undefined = _UNDEFINED.search(message)
        return self.spoiled.get(undefined[1], self.spoiled.get("*")) if undefined else None

    def _first(self, names: set[str]) -> Fault | None:
        return next((fault for name, fault in self.spoiled.items() if name in names), None)


def _imported(statement: ast.stmt) -> str:
    match statement:
        case ast.Import(names=[ast.alias(name=module)]) | ast.ImportFrom(module=str(module)):
            package = module.partition(".")[0]
            return "" if package in SECRET else package[:60]
    return ""


def _names(statement: ast.stmt) -> tuple[set[str], set[str], set[str]]:
    """The names that a statement reads, binds, and changes in place. Function bodies do not run."""
    read, written, changed = set(), set(), set()
    pending: list[ast.AST] = [statement]
    while pending:
        match node := pending.pop():
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                written.add(name)
                continue
            case ast.Lambda():
                continue
            case ast.comprehension(iter=source, ifs=conditions):
                pending += [source, *conditions]
                continue
            case ast.alias(name=name, asname=alias):
                written.add(alias or name.partition(".")[0])
            case ast.AugAssign(target=ast.Name(id=name)):
                read.add(name)
            case ast.Name(id=name, ctx=context):
                (written if isinstance(context, ast.Store) else read).add(name)
            case (
                ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Attribute(value=ast.Name(id=name), attr="append" | "extend" | "fit")
            ):
                changed.add(name)
        pending += ast.iter_child_nodes(node)
    return read, written, changed
