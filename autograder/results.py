"""The result record: what grading makes, the gradebook keeps and every page renders."""

from dataclasses import dataclass
from typing import Literal

Status = Literal[
    "correct", "partial", "wrong", "blank", "error", "timeout", "unmarked", "grader_error"
]


@dataclass(frozen=True)
class QuestionResult:
    """One question's mark. Its text is plain, with `backticks` round code, and is not trusted."""

    name: str
    status: Status
    score: float
    max_score: float
    feedback: str = ""
    answer: str = ""
    """The student's answer in brief, to show back to them."""
    mistakes: tuple[str, ...] = ()
    """The names of the declared mistakes that the answer matched."""
    signature: str = ""
    """Equal for equal answers. Empty unless the answer was well formed and lost marks."""
    unexplained: str = ""
    """The first variable that went wrong, unless a named mistake says why."""
    line: str = ""
    """The student's own line that may hold the slip. It is looked for when it is first needed."""


@dataclass(frozen=True)
class Result:
    """One submission's marks, before any TA's mark, override or late penalty."""

    questions: tuple[QuestionResult, ...]
    claimed_id: str = ""
    """The id typed into the notebook, normalised. It picks the personal numbers, nothing else."""
    notices: tuple[str, ...] = ()
    """For the student and staff: statements that failed, output that was cut short."""
    missing_packages: tuple[str, ...] = ()
    output: str = ""
    """The start of what the code printed."""
    timed_out_at: float = 0.0
    """The limit in seconds, if anything ran out of time. Only a longer one could change that."""
    searched: bool = False
    """Whether the questions' lines have been looked for."""

    @property
    def score(self) -> float:
        return sum(question.score for question in self.questions)

    @property
    def max_score(self) -> float:
        return sum(question.max_score for question in self.questions)
