"""Gives an author's recipes and hints the names that a composed homework uses."""

import inspect
import re
from collections.abc import Mapping
from typing import Any

from autograder.questions.recipes import Recipe, parameters
from autograder.selfcheck.personal import Numbers

Names = Mapping[str, str]
"""Old names, and the new name of each."""


def renamed_recipe(recipe: Recipe, names: Names, my: Names) -> Recipe:
    """For a recipe that takes its arguments by name."""
    new = {old: names.get(old, old) for old in parameters(recipe)}
    if not (names.keys() & new.keys() or (my and "my" in new)):
        return recipe

    def renamed(**given: Any) -> Any:
        arguments = {old: given[name] for old, name in new.items()}
        if "my" in arguments:
            row = vars(arguments["my"])
            arguments["my"] = Numbers(row | {old: row[k] for old, k in my.items() if k in row})
        return recipe(**arguments)

    taken = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in new.values()]
    vars(renamed)["__signature__"] = inspect.Signature(taken)
    return renamed


def renamed_hint(hint: str, names: Names, my: Names) -> str:
    def name(found: re.Match[str]) -> str:
        return f"my.{my.get(found[2], found[2])}" if found[1] else names.get(found[2], found[2])

    return re.sub(r"`[^`]+`", lambda span: re.sub(r"(?<![\w.])(my\.)?(\w+)", name, span[0]), hint)
