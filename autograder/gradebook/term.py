"""The whole term: a row for each student, with their standing in each assignment."""

from typing import NamedTuple

from autograder.gradebook.people import enrolments
from autograder.gradebook.slip_days import in_order_of_due_date
from autograder.gradebook.standing import Standing, standings
from autograder.gradebook.store import Gradebook
from autograder.gradebook.students import students


class TermRow(NamedTuple):
    id: str
    """One that holds for the whole term. Within an assignment, use `Standing.student`."""
    name: str
    standings: dict[str, Standing]
    """By assignment. There is none where that assignment knows nothing of them."""
    slip_days_used: int | None
    slip_days_left: int | None
    """Both are None while some days late are unknown, and in a course without slip days."""


class Term(NamedTuple):
    assignments: list[str]
    """Those that have any work or grade, in order of due date."""
    rows: list[TermRow]


def term(book: Gradebook) -> Term:
    with book.transaction(write=False):
        graded = {}
        for name in in_order_of_due_date(book):
            everyone = standings(book, name)
            if any(each.attempt or each.entry.override is not None for each in everyone):
                graded[name] = {standing.student: standing for standing in everyone}
        rows = []
        bank = book.course.late.slip_days
        for person in enrolments(book, {name: students(book, name) for name in graded}):
            theirs = {
                name: graded[name][person.students[name].id]
                for name in graded
                if name in person.students
            }
            spent = [standing.slip_days_used for standing in theirs.values()]
            used = sum(filter(None, spent)) if bank and None not in spent else None
            left = None if used is None else bank - used
            rows.append(TermRow(person.id, person.name, theirs, used, left))
        return Term(list(graded), rows)
