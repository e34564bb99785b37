"""Staff's decisions: extensions, excusals, days late, dropped questions and whose work is whose.

`student` is an id as `students.enrol` returns it.
"""

from datetime import datetime

from autograder.course.settings import SETTINGS
from autograder.errors import LinmodError
from autograder.gradebook.attempts import list_attempts
from autograder.gradebook.lateness import as_uploaded
from autograder.gradebook.store import Gradebook


def extend(book: Gradebook, assignment: str, student: str, by: int | datetime) -> None:
    """By a number of days or until a time. It replaces any earlier extension."""
    days, until = (by, None) if isinstance(by, int) else (0, by.isoformat())
    if until and assignment not in book.course.due:
        raise LinmodError(f"{SETTINGS} gives {assignment} no due date to extend: use --days")
    change = f"extended until {until}" if until else f"days of extension: {days}"
    _set(book, assignment, student, change, extra_days=days, due=until)


def excuse(book: Gradebook, assignment: str, student: str, *, excused: bool = True) -> None:
    _set(book, assignment, student, "excused" if excused else "no longer excused", excused=excused)


def set_days_late(book: Gradebook, assignment: str, student: str, days: int) -> None:
    """How long after the class's due date the attempt that counts was handed in."""
    with book.transaction():
        tries = list_attempts(book, assignment, student)
        current = [a for a in tries if a.id == _counted(book, assignment, student)]
        if not current:
            raise LinmodError(f"{student} has handed in nothing for {assignment}")
        due = book.course.due.get(assignment)
        book.run(
            "UPDATE attempts SET days_late = ?, days_late_from = ? WHERE id = ?",
            *(days, due and due.isoformat(), as_uploaded(current[0], tries).id),
        )
        book.log(assignment, f"days late: {days}", student)


def choose_attempt(book: Gradebook, assignment: str, student: str, number: int) -> None:
    """Count this attempt, numbered from 1, until a newer one comes in."""
    with book.transaction():
        tries = list_attempts(book, assignment, student)
        if not 1 <= number <= len(tries):
            raise LinmodError(f"{student} has no attempt {number}: there are {len(tries)}")
        _set(book, assignment, student, f"attempt {number} chosen", attempt=tries[number - 1].id)


def drop_question(book: Gradebook, assignment: str, question: str, *, dropped: bool = True) -> None:
    """Take it out of everyone's total and out of the maximum."""
    with book.transaction():
        book.question(assignment, question)
        book.run(
            "UPDATE questions SET dropped = ? WHERE assignment = ? AND name = ?",
            *(dropped, assignment, question),
        )
        if not any(q.points and not q.dropped for q in book.questions(assignment)):
            raise LinmodError(f"{question} is the last question of {assignment} that counts")
        book.log(assignment, "dropped" if dropped else "counted again", question=question)


def identify(book: Gradebook, assignment: str, student: str, really: str) -> None:
    """Record that `student`'s work is `really`'s, now and whenever it is seen again.

    If both have work, every attempt is kept and `student`'s counts. Where both have a mark for one
    question, so does `student`'s.
    """
    if student == really or not really.strip():
        raise LinmodError(f"{student} needs another id than that")
    with book.transaction():
        where, names = "WHERE assignment = ? AND", (really, assignment, student)
        book.run(
            "INSERT INTO students SELECT assignment, ?, 'file', name, '', attempt, excused, "
            f"extra_days, due FROM students {where} id = ? ON CONFLICT DO UPDATE SET "
            "attempt = coalesce(excluded.attempt, attempt), due = coalesce(excluded.due, due), "
            "excused = max(excused, excluded.excused), "
            "extra_days = max(extra_days, excluded.extra_days)",
            *names,
        )
        book.run(f"DELETE FROM students {where} id = ?", assignment, student)
        for table in ("attempts", "identities", "history", "marks"):
            book.run(f"UPDATE OR REPLACE {table} SET student = ? {where} student = ?", *names)
        book.log(assignment, f"took over the work filed under {student}", really)


def _counted(book: Gradebook, assignment: str, student: str) -> int | None:
    sql = "SELECT attempt FROM students WHERE assignment = ? AND id = ?"
    attempt: int | None = book.value(sql, assignment, student)
    return attempt


def _set(book: Gradebook, assignment: str, student: str, change: str, **values: object) -> None:
    with book.transaction():
        book.run(
            f"UPDATE students SET {', '.join(f'{column} = ?' for column in values)} "
            "WHERE assignment = ? AND id = ?",
            *(*values.values(), assignment, student),
        )
        book.log(assignment, change, student)
