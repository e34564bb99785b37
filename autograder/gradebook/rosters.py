"""The roster that the TA last gave, kept so that every command knows the same people."""

import msgspec

from autograder.gradebook.store import Gradebook
from autograder.submissions.roster import Person, Roster


def save_roster(book: Gradebook, assignment: str, roster: Roster) -> None:
    """Replace the course's roster, or add a Moodle worksheet's rows to this assignment's.

    A worksheet is often of one group only, and its times of submission must not be forgotten.
    """
    scope = assignment if roster.people[0].source == "moodle" else ""
    with book.transaction():
        before = _people(book, scope)
        people = list({p.id: p for p in (before if scope else []) + roster.people}.values())
        if people != before:
            encoded = msgspec.json.encode(people).decode()
            book.run("INSERT OR REPLACE INTO rosters VALUES (?, ?)", scope, encoded)
            book.log(assignment, f"roster of {len(people)} people saved")


def load_roster(book: Gradebook, assignment: str) -> Roster:
    """Empty if there is none that can name this assignment's students."""
    course = Roster(_people(book, ""))
    if worksheet := _people(book, assignment):
        return Roster(
            msgspec.structs.replace(person, aliases=(*person.aliases, same.id, *same.aliases))
            if (same := course.find(person))
            else person
            for person in worksheet
        )
    sql = "SELECT 1 FROM students WHERE assignment = ? AND source = 'moodle'"
    return Roster() if book.value(sql, assignment) else course


def _people(book: Gradebook, scope: str) -> list[Person]:
    encoded = book.value("SELECT people FROM rosters WHERE assignment = ?", scope)
    return msgspec.json.decode(encoded or "[]", type=list[Person])
