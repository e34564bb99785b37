"""What all kinds of question share, and the kinds that need no comparing of their own."""

import keyword
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any, ClassVar, Self

from autograder.questions.renaming import Names
from autograder.results import Status
from autograder.selfcheck.personal import Numbers
from autograder.selfcheck.work import Work

GRAIN = 0.25
"""Every automatic score is a multiple of this: exact in floating point, and in Otter's cases."""

SAME: Names = MappingProxyType({})


def on_grain(score: float) -> float:
    return math.floor(score / GRAIN + 1e-9) * GRAIN


@dataclass(frozen=True)
class Verdict:
    """The judgement of one variable."""

    status: Status
    score: float = 0.0
    feedback: str = ""
    answer: str = ""
    mistakes: tuple[str, ...] = ()
    signature: str = ""
    sound: bool = False
    """Right in itself, and not only given an earlier error."""
    tolerance_used: float = 0.0
    lead: Any = None
    """What a later answer may follow from. None for a blank, malformed or degenerate answer."""
    bug: Exception | None = None
    """What a check raised, for the audit to trace to the author's line."""


@dataclass(frozen=True)
class Earlier:
    """An earlier answer, as a later question's `follows` receives it on each trial."""

    on: Callable[[Mapping[str, Any]], Any]
    wrong: bool = False


@dataclass(frozen=True)
class Sitting:
    """Whose work is being judged."""

    work: Work
    my: Numbers | None = None
    earlier: Callable[[], Mapping[str, Earlier]] = dict


@dataclass(eq=False)
class Question:
    name: str
    """The variable that answers it."""
    points: float

    kind: ClassVar[str]
    manual: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if not (self.name.isidentifier() and self.name.isascii()) or keyword.iskeyword(self.name):
            raise ValueError(f"{self.name!r} is not a name that a variable can have")
        if self.points <= 0 or self.points % GRAIN:
            raise ValueError(f"{self.name}: points must be a positive multiple of {GRAIN}")

    @property
    def steps(self) -> Sequence["Step"]:
        """The variables that are judged for it, in order."""
        return ()

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(step.name for step in self.steps)

    @property
    def personal(self) -> bool:
        return any(step.personal for step in self.steps)

    @property
    def hints(self) -> dict[str, str]:
        return {name: hint for step in self.steps for name, hint in step.hints.items()}

    def adapted(self, points: float | None = None, names: Names = SAME, my: Names = SAME) -> Self:
        """A copy with other points, and other names for variables and for personal numbers."""
        points = self.points if points is None else points
        return self._copy(names.get(self.name, self.name), points, names, my)

    def _copy(self, name: str, points: float, names: Names, my: Names) -> Self:
        return replace(self, name=name, points=points)


class Step(Question, ABC):
    """A question answered by one variable. It can stand alone or in a derivation."""

    @property
    def steps(self) -> Sequence["Step"]:
        return (self,)

    @property
    def personal(self) -> bool:
        return False

    @property
    @abstractmethod
    def hints(self) -> dict[str, str]: ...

    @abstractmethod
    def judge(self, sitting: Sitting) -> Verdict: ...

    @abstractmethod
    def publish(self, my: Numbers | None) -> dict[str, Any]:
        """What the public check may know: it goes into the student's folder."""


@dataclass(eq=False, init=False)
class Derivation(Question):
    """Steps that each earn their own points. It takes the name of the last."""

    kind = "derivation"
    _steps: tuple[Step, ...] = field(default=())

    def __init__(self, *steps: Step) -> None:
        if len(steps) < 2 or not all(isinstance(step, Step) for step in steps):
            raise ValueError("a Derivation takes two or more numbers, formulas or functions")
        super().__init__(steps[-1].name, sum(step.points for step in steps))
        self._steps = steps

    @property
    def steps(self) -> Sequence[Step]:
        return self._steps

    def _copy(self, name: str, points: float, names: Names, my: Names) -> Self:
        if points % GRAIN or points < GRAIN * len(self.steps):
            least = f"at least {GRAIN * len(self.steps):g} for its {len(self.steps)} steps"
            raise ValueError(f"{name}: points must be a multiple of {GRAIN}, and {least}")
        due = {step: step.points * points / self.points for step in self.steps}
        given = dict.fromkeys(self.steps, GRAIN)
        for _ in range(round(points / GRAIN) - len(given)):
            given[max(given, key=lambda step: due[step] - given[step])] += GRAIN
        return type(self)(*(step.adapted(given[step], names, my) for step in self.steps))


class Written(Question):
    """Prose, which a TA marks by the rubric in the solution."""

    kind = "written"
    manual = True


class Plot(Question):
    """A figure, which a TA marks by the rubric in the solution."""

    kind = "plot"
    manual = True
