"""The roster that the TA last gave, kept so that every command knows the same people."""

from datetime import datetime

import msgspec
from msgspec.structs import replace

from autograder.gradebook.store import Gradebook, now
from autograder.lms.roster import Roster
from autograder.lms.systems import system_of
from autograder.submissions.person import Person


def save_roster(book: Gradebook, assignment: str, roster: Roster) -> None:
    """Replace the course's roster, or add a worksheet's rows to this assignment's.

    A worksheet is often of one group only, and may be older than the one given before.
    """
    scope = assignment if system_of(roster.source).ids == "assignment" else ""
    with book.transaction():
        before = _people(book, scope)
        merged = {person.id: person for person in before if scope}
        for person in roster.people:
            merged[person.id] = _combined(merged.get(person.id, person), person)
        people = list(merged.values())
        if people != before:
            encoded = msgspec.json.encode(people).decode()
            row = {"assignment": scope, "saved": now(), "people": encoded}
            book.insert("rosters", row, or_="REPLACE")
            book.log(assignment, f"roster of {len(people)} people saved")


def merge_rosters(book: Gradebook, other: Gradebook) -> None:
    """As if one copy had been given them all, in the order that they were saved."""
    for row in other.rows("SELECT assignment, saved, people FROM rosters"):
        scope = row["assignment"]
        ours = book.value("SELECT saved FROM rosters WHERE assignment = ?", scope) or ""
        older, newer = (book, other) if ours <= row["saved"] else (other, book)
        merged = {person.id: person for person in _people(older, scope) if scope}
        for person in _people(newer, scope):
            merged[person.id] = _combined(merged.get(person.id, person), person)
        people = msgspec.json.encode(list(merged.values())).decode()
        book.insert(
            "rosters", row | {"saved": max(ours, row["saved"]), "people": people}, or_="REPLACE"
        )


def course_roster(book: Gradebook) -> Roster:
    return Roster(_people(book, ""))


def load_roster(book: Gradebook, assignment: str) -> Roster:
    """Empty if there is none that can name this assignment's students."""
    course = course_roster(book)
    if worksheet := _people(book, assignment):
        return Roster(
            replace(person, aliases=(*person.aliases, same.id, *same.aliases))
            if (same := course.find(person))
            else person
            for person in worksheet
        )
    sources = book.run("SELECT DISTINCT source FROM students WHERE assignment = ?", assignment)
    numbered = any(system_of(source).ids == "assignment" for (source,) in sources)
    return Roster() if numbered else course


def _combined(known: Person, row: Person) -> Person:
    """An older worksheet must neither hide a later submission nor take back an extension."""
    if known.submitted and row.submitted:
        outdated = row.submitted < known.submitted
    else:
        outdated = bool(known.submitted_text and not row.submitted_text)
    due = max(row, known, key=lambda person: (person.due or datetime.min, bool(person.due_text)))
    return replace(known if outdated else row, due=due.due, due_text=due.due_text)


def _people(book: Gradebook, scope: str) -> list[Person]:
    encoded = book.value("SELECT people FROM rosters WHERE assignment = ?", scope)
    return msgspec.json.decode(encoded or "[]", type=list[Person])
