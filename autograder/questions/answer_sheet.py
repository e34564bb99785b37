"""Writes down a student's answers as their code runs, and judges none of them.

What is asked depends on the questions alone, and no right answer is worked out meanwhile. So
neither the requests nor their timing can tell the student's code anything.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from autograder.questions.assignment import Assignment
from autograder.questions.question import Response, Step
from autograder.selfcheck.counted import counted
from autograder.selfcheck.personal import CODE_VARIABLE, claimed_id
from autograder.selfcheck.work import Work


@dataclass(frozen=True, eq=False)
class Entry:
    """One variable at one moment."""

    response: Response
    student_id: str = ""
    numbers_code: str = ""
    """Which table of personal numbers the notebook had, if it says."""
    bug: Exception | None = None
    """What the checks raised in asking for it."""
    note: object = None
    """Whatever the caller knew about the variable at that moment."""


class AnswerSheet:
    def __init__(
        self, assignment: Assignment, note: Callable[[str], object] = lambda name: None
    ) -> None:
        self.assignment = assignment
        self._note = note
        self._questions = {each.name: each for each in assignment.questions}
        self._at_checks: dict[str, list[Entry]] = defaultdict(list)
        self._at_end: dict[str, Entry] = {}

    def check(self, name: str, work: Work) -> None:
        for step in self._questions[name].steps if name in self._questions else ():
            answers = [e for e in self._at_checks[step.name] if step.is_answer(e.response)]
            self._at_checks[step.name] = [*answers[-1:], self._read(step, work)]

    def finish(self, work: Work) -> None:
        for name, step in self.assignment.steps.items():
            # Code that hung at its check would only hang again.
            last = self._at_checks[name][-1:]
            hung = last and last[0].response.timed_out and last[0].response.shown == work.show(name)
            self._at_end[name] = last[0] if hung else self._read(step, work)

    def entries(self, step: Step) -> list[Entry]:
        """Those that count, the best of which is the answer. None, if it was never read."""
        at_checks = self._at_checks[step.name]
        at_end = self._at_end.get(step.name) or next(reversed(at_checks), None)
        if at_end is None:
            return []
        first, *others = counted(step.kind, at_checks, at_end, lambda e: step.is_answer(e.response))
        return [first, *(each for each in others if not _same(each, first))]

    def _read(self, step: Step, work: Work) -> Entry:
        try:
            entry = Entry(step.read(work), note=self._note(step.name))
        except Exception as error:
            return Entry(Response([]), bug=error)
        if not step.personal:
            return entry
        code = work.value(CODE_VARIABLE)
        code = code if isinstance(code, str) else ""
        return replace(entry, student_id=claimed_id(work), numbers_code=code)


def _same(one: Entry, other: Entry) -> bool:
    identified = (one.student_id, one.numbers_code) == (other.student_id, other.numbers_code)
    return identified and one.response.same_as(other.response)
