"""An assignment's questions."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

from autograder.questions.compared import Compared
from autograder.questions.question import Question, Step
from autograder.questions.recipes import parameters


@dataclass(eq=False)
class Assignment:
    """`personal` draws one student's numbers: tidy ints, floats and lists of them, by name."""

    questions: Sequence[Question]
    _: KW_ONLY
    personal: Callable[[random.Random], Mapping[str, Any]] | None = None
    name: str = ""
    """Set on loading, from the name of the file."""

    def __post_init__(self) -> None:
        names = [name for each in self.questions for name in each.variables or [each.name]]
        if twice := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"{min(twice)} names two questions or steps")
        if any(question.personal for question in self.questions) != bool(self.personal):
            raise ValueError("`personal=` and a Number whose reference takes `my` go together")
        for name, step in self.steps.items():
            earlier = self.leads(step)
            if isinstance(step, Compared) and step.follows and not earlier:
                raise ValueError(f"{name}: `follows` names no earlier number, formula or function")
            if not step.personal and any(each.personal for each in earlier):
                raise ValueError(f"{name} follows a personal answer, so its reference takes `my`")

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    @cached_property
    def steps(self) -> dict[str, Step]:
        return {step.name: step for question in self.questions for step in question.steps}

    def leads(self, step: Step) -> list[Compared]:
        """The earlier answers that this one follows from."""
        if not isinstance(step, Compared) or not step.follows:
            return []
        before = list(self.steps.values())[: list(self.steps).index(step.name)]
        wanted = parameters(step.follows)
        return [each for each in before if each.name in wanted and isinstance(each, Compared)]
