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
        merged = {person.id: person for person in before if scope}
        for person in roster.people:
            if not _is_outdated(person, merged.get(person.id)):
                merged[person.id] = person
        people = list(merged.values())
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


def _is_outdated(row: Person, known: Person | None) -> bool:
    """An older worksheet must not make late work look punctual."""
    if not (known and known.submitted):
        return False
    return row.submitted < known.submitted if row.submitted else not row.submitted_text


def _people(book: Gradebook, scope: str) -> list[Person]:
    encoded = book.value("SELECT people FROM rosters WHERE assignment = ?", scope)
    return msgspec.json.decode(encoded or "[]", type=list[Person])
