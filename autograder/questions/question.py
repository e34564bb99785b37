"""What all kinds of question share, and the kinds that need no comparing of their own."""

import keyword
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any, ClassVar, Self

import numpy as np

from autograder.questions.renaming import Names
from autograder.results import Status
from autograder.selfcheck.counted import is_answer
from autograder.selfcheck.personal import Numbers
from autograder.selfcheck.work import Failure, Reply, Work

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
    carries: bool = False
    """Whether later answers may follow from it: not if it is blank, malformed or a filler."""
    filler: bool = False
    """Whether it only fills the gap, as a constant does."""
    junk: bool = False
    """Whether it is a function or formula that is a filler, or is wrong and comes from one."""
    tracks: bool = False
    """Whether a wrong answer's values rise and fall with the right ones."""
    unrelated: bool = False
    """Whether it is a function that is like no right one, in its values or in its code."""
    barred: bool = False
    """Whether it calls a routine that the question bars."""
    value: Any = None
    """A number's value, if it is well formed."""
    bug: Exception | None = None
    """What a check raised, for the audit to trace to the author's line."""


@dataclass(frozen=True, eq=False)
class Response:
    """What a variable gave when it was read: one reply for each trial."""

    replies: Sequence[Reply]
    shown: str = ""

    @property
    def timed_out(self) -> bool:
        return any(isinstance(each, Failure) and each.status == "timeout" for each in self.replies)

    def same_as(self, other: "Response") -> bool:
        alike = (self.shown, len(self.replies)) == (other.shown, len(other.replies))
        return alike and all(map(_same, self.replies, other.replies))


def _same(one: Reply, other: Reply) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return one.shape == other.shape and one.tobytes() == other.tobytes()
    return type(one) is type(other) and one == other


@dataclass(frozen=True)
class Earlier:
    """An earlier answer, as a later question's `follows` receives it on each trial."""

    on: Callable[[Mapping[str, Any]], Any]
    wrong: bool = False
    nudged: Sequence[Callable[[Mapping[str, Any]], Any]] = ()
    """What else a rounded number may stand for."""


FindEarlier = Callable[[], Mapping[str, Earlier]]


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

    def read(self, work: Work) -> Response:
        """Asks for the answer, without touching the right one."""
        return Response([work.value(self.name)])

    def is_answer(self, response: Response) -> bool:
        return is_answer(response.replies)

    @abstractmethod
    def verdict(
        self, response: Response, my: Numbers | None, earlier: FindEarlier = dict
    ) -> Verdict: ...

    def judge(self, work: Work, my: Numbers | None = None) -> Verdict:
        """The verdict on this answer by itself."""
        return self.verdict(self.read(work), my)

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
