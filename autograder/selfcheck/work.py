"""The three things a check may ask of a student's work, and the plain data that comes back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Opaque:
    """A value that is neither numbers nor text, known only by a phrase such as "a dict"."""

    description: str


@dataclass(frozen=True)
class Failure:
    """Why there is no value to compare."""

    status: Literal["blank", "wrong", "error", "timeout"]
    message: str


Plain: TypeAlias = "Array | str | Opaque | list[Plain]"
"""A number is an array with no axes. A list holds what would not stack into one array."""

Reply: TypeAlias = "Plain | Failure"

Arguments: TypeAlias = Sequence[Any]
"""Positional arguments: None, bool, int, float, str, NumPy arrays of bool, int or float, and
lists or tuples of these."""

Point: TypeAlias = Mapping[str, Any]
"""A value for each symbol, by name: an int, a float or a float matrix."""


class Work(Protocol):
    """A student's variables, in this process or in a confined one."""

    def value(self, name: str) -> Reply:
        """The variable's value."""

    def call(self, name: str, calls: Sequence[Arguments]) -> list[Reply]:
        """What the function returns on a copy of each set of arguments: one reply for each."""

    def evaluate(self, name: str, points: Sequence[Point]) -> list[Reply]:
        """The SymPy expression's value at each point: one reply for each."""

    def show(self, name: str) -> str:
        """The variable as short text for people: an expression, or a function's source."""
