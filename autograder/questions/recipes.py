"""The author's formulas, right and wrong, and how they are called."""

import inspect
import warnings
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from autograder.selfcheck.plain import plain
from autograder.selfcheck.work import Failure, Reply

Recipe = Callable[..., Any]
Inputs = Mapping[str, Any]


@dataclass(frozen=True)
class Mistake:
    """A wrong recipe, taking what the question's reference takes, and the hint for it."""

    name: str
    recipe: Recipe
    hint: str


class UnknownParameterError(TypeError):
    def __init__(self, message: str, recipe: Recipe) -> None:
        super().__init__(message)
        # The recipe was never called, so no traceback leads to it.
        self.lineno = recipe.__code__.co_firstlineno if inspect.isfunction(recipe) else None


@cache
def parameters(recipe: Recipe) -> tuple[str, ...]:
    found = inspect.signature(recipe).parameters.values()
    return tuple(each.name for each in found if each.default is each.empty)


def by_name(recipe: Recipe, available: Inputs) -> Any:
    if unknown := [name for name in parameters(recipe) if name not in available]:
        offered = ", ".join(available) or "`my` in a personal question"
        raise UnknownParameterError(f"it takes `{unknown[0]}`, which is not {offered}", recipe)
    return recipe(**{name: available[name] for name in parameters(recipe)})


def generator(*words: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32("\n".join(words).encode()))


def attempt(recipe: Recipe, *arguments: Any) -> Reply:
    """A wrong recipe may well have no value, and nor may a right one given a wrong input."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return plain(recipe(*arguments))
    except (ValueError, ArithmeticError, IndexError, RuntimeError) as error:
        return Failure("error", type(error).__name__)
