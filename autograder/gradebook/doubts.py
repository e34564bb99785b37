"""What a person must settle about a hand-in: whose it is, which attempt, and how late."""

from collections.abc import Iterator, Sequence
from typing import Literal

from autograder.course.settings import LatePolicy
from autograder.gradebook.attempts import Attempt
from autograder.gradebook.counting import chosen, is_newest_in_doubt
from autograder.gradebook.slip_days import Slip
from autograder.gradebook.students import Student
from autograder.gradebook.worksheets import has_newer_work, worksheet_row
from autograder.lms.systems import system_of

Doubt = tuple[Literal["identity", "attempt", "late"], str]
_BOTH = "grade a new download with its worksheet as --roster"


def whose(student: Student) -> Iterator[Doubt]:
    if student.rivals:
        message = f"the roster makes this the same person as {', '.join(student.rivals)}"
        yield "identity", f"{message} (see `linmod identify`)"
    if student.in_doubt:
        message = "the name and the typed id match nobody on the roster for sure"
        yield "identity", f"{message} (say who it is with `linmod identify`)"


def which_attempt(student: Student, attempts: Sequence[Attempt]) -> Iterator[Doubt]:
    """Choosing an attempt settles each of these."""
    if not attempts or chosen(student, attempts):
        return
    row = worksheet_row(student)
    if row and row.draft:
        yield "attempt", "a draft that was not submitted (accept it with `linmod choose`)"
    elif has_newer_work(student, attempts):
        message = "the worksheet shows a later submission than the download had"
        yield "attempt", f"{message} ({_BOTH}, or keep this one with `linmod choose`)"
    if is_newest_in_doubt(attempts):
        message = "the download does not show which attempt is the newer"
        yield "attempt", f"{message} (grade the zip itself, not a folder, or use `linmod choose`)"


def how_late(policy: LatePolicy, upload: Attempt, days: int | None, slip: Slip) -> Iterator[Doubt]:
    if not policy.penalises:
        return
    if days is None:
        mend = f"{_BOTH}, or " * system_of(upload.source).times_in_class_list
        yield "late", f"the days late are unknown ({mend}give them with `linmod late`)"
    elif slip.waits_for:
        yield "late", f"the slip days left depend on the days late in {slip.waits_for}"
