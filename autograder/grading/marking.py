"""Grade one submission."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, TypeVar

from autograder.grading.causes import with_causes
from autograder.grading.holds import missing_packages
from autograder.notebook.cells import Cell
from autograder.questions import Marker
from autograder.questions.question import Verdict
from autograder.results import QuestionResult, Result
from autograder.sandbox.limits import OUTPUT_CHARACTERS
from autograder.sandbox.run import Sandbox
from autograder.sandbox.work import ConfinedWork, Reading
from autograder.selfcheck.written import find_answers

if TYPE_CHECKING:
    from autograder.course.homework import Homework

Key = TypeVar("Key")


@dataclass(frozen=True)
class Job(Generic[Key]):
    key: Key
    """The caller's own, handed back with the result."""
    cells: Sequence[Cell]
    files: Mapping[str, bytes] = field(default_factory=dict)
    """What the student handed in beside the notebook, by relative path."""


class _Marking:
    """A marker, and what was known about each variable at the moment of its verdict."""

    def __init__(self, homework: Homework) -> None:
        self.marker = Marker(homework.assignment, homework.table)
        self.readings: dict[str, Reading] = {}
        self._seen: dict[str, Verdict] = {}

    def check(self, name: str, work: ConfinedWork) -> None:
        self.marker.check(name, work)
        self._note(work)

    def finish(self, work: ConfinedWork) -> None:
        self.marker.finish(work)
        self._note(work)

    def _note(self, work: ConfinedWork) -> None:
        for name, verdict in self.marker.verdicts.items():
            fresh = verdict is not self._seen.get(name) or verdict.status == "blank"
            if fresh and name in work.readings:
                self._seen[name], self.readings[name] = verdict, work.readings[name]


def grade(homework: Homework, sandbox: Sandbox, job: Job[Key]) -> Result:
    """Whatever goes wrong on our side is reported as a grader error, never as a zero."""
    try:
        return _grade(homework, sandbox, job)
    except Exception as error:
        return not_graded(homework, f"{type(error).__name__}: {error}")


def not_graded(homework: Homework, cause: str) -> Result:
    feedback = f"The grader failed, not your work ({cause})."
    questions = tuple(
        QuestionResult(each.name, "unmarked", 0.0, float(each.points))
        if each.manual
        else QuestionResult(each.name, "grader_error", 0.0, float(each.points), feedback)
        for each in homework.assignment.questions
    )
    return Result(questions, notices=(feedback,))


def _grade(homework: Homework, sandbox: Sandbox, job: Job[Key]) -> Result:
    run = sandbox.run(job.cells, job.files, lambda: _Marking(homework))
    marker = run.observer.marker
    readings = run.observer.readings
    marker.verdicts.update(
        with_causes(homework, sandbox, job, marker.verdicts, readings, marker.claimed_id)
    )

    found = find_answers(homework.handout.cells, job.cells, job.files)
    questions = tuple(
        QuestionResult(
            each.name, "blank" if found[each.name].blank else "unmarked", 0.0, float(each.points)
        )
        if each.manual
        else marker.result(each.name)
        for each in homework.assignment.questions
    )
    notices = [str(fault) for fault in sorted(run.faults, key=lambda f: (f.cell, f.line))]
    if run.abandoned:
        notices.append(f"The notebook {run.abandoned.reason}, and could not be run to its end.")
    if run.output_cut:
        notices.append(f"The output was cut short after {OUTPUT_CHARACTERS:,} characters.")
    behind = [reading.fault for reading in readings.values() if reading.fault]
    missing = missing_packages((*run.faults, *behind), job.cells)
    limit = sandbox.limits.step if run.timed_out else 0.0
    return Result(questions, marker.claimed_id, tuple(notices), missing, run.output, limit)
