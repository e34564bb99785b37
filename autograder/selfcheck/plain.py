"""Turns whatever a student computed into plain data, so that its type never costs a mark."""

import math
from collections.abc import KeysView, ValuesView
from decimal import Decimal
from numbers import Number
from typing import Any

import numpy as np

from .work import Opaque, Plain

MAX_NUMBERS = 1_000_000
MAX_DEPTH = 6
MAX_TEXT = 200

BLANK = Opaque("`...`")
NONE = Opaque("`None`")
_SET = Opaque("a set")
"""Goes in front of a set's sorted members, so that they cannot pass for a vector."""
_COLLECTIONS = (list, tuple, range, KeysView, ValuesView)


class _TooLargeError(Exception):
    pass


def plain(value: object) -> Plain:
    try:
        return _Reader().read(value, 0)
    except _TooLargeError:
        return Opaque(f"too large (over {MAX_NUMBERS:,} numbers, or {MAX_DEPTH} levels deep)")


def is_blank(value: Plain) -> bool:
    if isinstance(value, list):
        return bool(value) and all(is_blank(item) for item in value)
    return isinstance(value, Opaque) and value == BLANK


def members(value: object) -> "Plain | None":
    """If the plain value was a set of two or more things, those in increasing order."""
    is_set = isinstance(value, list) and len(value) == 2 and isinstance(value[0], Opaque)
    return value[1] if isinstance(value, list) and is_set and value[0] == _SET else None


class _Reader:
    def __init__(self) -> None:
        self.room = MAX_NUMBERS

    def spend(self, count: int, depth: int) -> None:
        self.room -= count
        if self.room < 0 or depth > MAX_DEPTH:
            raise _TooLargeError

    def read(self, value: Any, depth: int) -> Plain:
        if isinstance(value, str):
            return str(value[:MAX_TEXT])
        if isinstance(value, (np.ndarray, np.generic)):
            return self.array(value, depth)
        if value is None or value is Ellipsis:
            return NONE if value is None else BLANK
        if isinstance(value, (set, frozenset)):
            inside = self.collection(value, depth)
            return [_SET, inside] if len(value) > 1 else inside
        if isinstance(value, _COLLECTIONS):
            return self.collection(value, depth)
        library = type(value).__module__.partition(".")[0]
        if library in ("sympy", "pandas", "scipy", "mpmath") and len(getattr(value, "shape", ())):
            return self.table(value, depth)
        if library == "sympy" and getattr(value, "free_symbols", None):
            return Opaque("a SymPy expression that still holds symbols")
        if isinstance(value, (Number, Decimal)) or getattr(value, "is_number", False) is True:
            return self.number(value, depth)
        if library == "mpmath" and hasattr(value, "tolist"):
            return self.read(value.tolist(), depth)
        if library == "sympy" and type(value).__name__ == "Tuple":
            return self.collection(value, depth)
        return Opaque("a function" if callable(value) else f"a `{type(value).__name__[:40]}`")

    def number(self, value: Any, depth: int) -> Plain:
        try:
            return self.array(np.array(complex(value)), depth)
        except OverflowError:
            return np.array(np.inf)
        except (TypeError, ValueError):
            return np.array(np.nan)

    def table(self, value: Any, depth: int) -> Plain:
        """A pandas object, a sparse array or a SymPy matrix."""
        if getattr(type(value), "is_Matrix", False) and value.free_symbols:
            return Opaque("a SymPy matrix that still holds symbols")
        if math.prod(value.shape) > self.room:
            raise _TooLargeError
        return self.array(value.toarray() if hasattr(value, "toarray") else np.array(value), depth)

    def array(self, value: Any, depth: int) -> Plain:
        self.spend(value.size, max(depth, value.ndim))
        if np.ma.is_masked(value):
            value = value.astype(float).filled(np.nan)
        value = np.asarray(value)
        if value.dtype.kind == "c":
            # A general eigensolver or matrix square root may leave an imaginary part of noise.
            if np.any(abs(value.imag) > 1e-9 * abs(value).max(initial=0)):
                return Opaque("complex")
            value = value.real
        if value.dtype.kind in "biuf":
            return np.array(value, dtype=float, order="C")
        return self.read(value.tolist(), depth + 1)

    def collection(self, value: Any, depth: int) -> Plain:
        if len(value) > self.room:
            raise _TooLargeError
        self.spend(1, depth)
        if isinstance(value, (set, frozenset)):
            value = sorted(value)
        if all(isinstance(item, float) for item in value):
            return self.array(np.array(list(value), dtype=float), depth)
        items = [self.read(item, depth + 1) for item in value]
        arrays = [item for item in items if isinstance(item, np.ndarray)]
        if len(arrays) == len(items) and len({array.shape for array in arrays}) == 1:
            return np.array(arrays)
        return items
