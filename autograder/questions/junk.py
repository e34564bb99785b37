"""Tells an attempt from what is written to fill a gap, which earns nothing and carries nothing."""

import ast
import textwrap
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from autograder.selfcheck.forms import Outcome, fitted
from autograder.selfcheck.work import Array, Failure

NOISE = 0.01
"""Values that differ by less than this share of their size are one value with noise on it."""
ENOUGH_TO_RANK = 6
RANK_CORRELATION = 0.9


def degenerate(value: Array) -> bool:
    """Zeros, ones or an identity."""
    return not value.any() or (value.size > 1 and bool(np.isin(value, (0, 1)).all()))


def one_whole_number(value: Array) -> bool:
    """As `[7, 7]` is."""
    return value.size > 1 and bool((value == np.round(value.flat[0])).all())


def constant(raw: Sequence[Outcome]) -> NDArray[np.bool_]:
    """Which parts are made of the same numbers, noise apart, on every trial that gave any."""
    if len(raw) == 1:
        return np.zeros(len(raw[0]), dtype=bool)
    columns = [[p for p in parts if not isinstance(p, Failure)] for parts in zip(*raw, strict=True)]
    return np.array([_all_alike(parts) for parts in columns])


def _all_alike(parts: Sequence[Array]) -> bool:
    if all(map(degenerate, parts)):
        return True
    largest = max(parts, key=np.size)
    with np.errstate(all="ignore"):
        return all(_alike(part, largest) for part in parts)


def _alike(one: Array, other: Array) -> bool:
    if np.array_equal(np.unique(one), np.unique(other), equal_nan=True):
        return True
    if not (one.size and other.size and np.isfinite(other).all()):
        return False
    slack = NOISE * abs(other).max()
    if one.shape == other.shape:
        return bool((abs(one - other) <= slack).all())
    # A filler of the right size has two values at most, as 7 times an identity has.
    numbers, ends = np.append(one, other), [other.min(), other.max()]
    return bool((abs(numbers[:, None] - ends).min(axis=1) <= slack).all())


def tracks(raw: Sequence[Outcome], right: Sequence[Sequence[Array]]) -> bool:
    """Whether some part is ranked over all trials as the right one is, or the other way up."""
    for part in range(len(right[0])):
        pairs = [
            (shaped.ravel(), wanted[part].ravel())
            for outcome, wanted in zip(raw, right, strict=True)
            if not isinstance(got := outcome[part], Failure)
            and (shaped := fitted(got, wanted[part].shape)) is not None
        ]
        sides = (np.concatenate(side) for side in zip(*pairs, strict=True))
        ranks = [np.unique(side, return_inverse=True)[1] for side in sides]
        varied = ranks and min(each.max(initial=0) for each in ranks) + 1 >= ENOUGH_TO_RANK
        if varied and abs(np.min(np.corrcoef(ranks))) >= RANK_CORRELATION:
            return True
    return False


def ignores_its_arguments(source: str) -> bool:
    """Whether that text is a function that reads no more than half of what it is given."""
    try:
        tree = ast.parse(textwrap.dedent(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    match tree.body:
        case [ast.FunctionDef() as function] | [ast.Assign(value=ast.Lambda() as function)]:
            named = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
            named = named[: len(named) - len(function.args.defaults)] or named
            read = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
            return 2 * len(read.intersection(named)) <= len(named)
    return False
