"""Bringing another copy of the gradebook into this one.

Facts are pooled, decisions are pooled, and what the tables show is worked out again from both. So
the outcome depends on which copies were merged, and not on their order or how often.
"""

from collections import Counter
from typing import Any

import msgspec

from autograder.errors import LinmodError
from autograder.gradebook.decisions import KINDS
from autograder.gradebook.disputes import reconcile_all
from autograder.gradebook.identities import align_identities
from autograder.gradebook.merged_attempts import merge_attempts
from autograder.gradebook.rosters import merge_rosters
from autograder.gradebook.rubric import forget_seeded, is_touched
from autograder.gradebook.store import Gradebook
from autograder.submissions.person import LOOSE


def merge(book: Gradebook, other: Gradebook) -> dict[str, Counter[str]]:
    """Counts what was new, by assignment and kind. `other` must be a throwaway: see `open_copy`."""
    with book.transaction(), other.transaction():
        brought = {name: _merge_assignment(book, other, name) for name in other.assignments()}
        _merge_history(book, other)
        merge_rosters(book, other)
    return brought


def _merge_assignment(book: Gradebook, other: Gradebook, name: str) -> Counter[str]:
    if name not in book.assignments():
        _adopt(book, other, name)
    column = other.value("SELECT lms_column FROM assignments WHERE name = ?", name)
    book.update("assignments", {"lms_column": column}, {"name": name, "lms_column": ""})
    align_identities(book, other, name)
    _merge_students(book, other, name)
    attempts, new = merge_attempts(book, other, name)
    brought = Counter(_merge_decisions(book, other, name, attempts))
    reconcile_all(book, name)
    return brought + Counter(attempt=new)


def _adopt(book: Gradebook, other: Gradebook, name: str) -> None:
    """What the other copy noted about an assignment that is not known here."""
    book.insert("assignments", other.rows("SELECT * FROM assignments WHERE name = ?", name)[0])
    for table in ("questions", "versions"):
        for row in _rows(other, table, name):
            book.insert(table, row)


def _merge_students(book: Gradebook, other: Gradebook, name: str) -> None:
    def how_well_known(row: dict[str, Any]) -> tuple[bool, str, str, str]:
        return row["source"] != LOOSE, row["name"], row["email"], row["source"]

    ours = {row["id"]: row for row in _rows(book, "students", name)}
    for row in _rows(other, "students", name):
        where = {"assignment": name, "id": row["id"]}
        best = max(ours.get(row["id"], row), row, key=how_well_known)
        facts = {column: best[column] for column in ("source", "name", "email")}
        book.insert("students", where | facts, or_="IGNORE")
        book.update("students", facts, where)
    for row in _rows(other, "identities", name):
        book.insert("identities", row, or_="IGNORE")


def _merge_decisions(
    book: Gradebook, other: Gradebook, name: str, attempts: dict[int, int]
) -> list[str]:
    """Returns the kind of each that is new here and stands."""
    # The two may hold different editions of the solution's rubric. One that is in use prevails.
    unused = set()
    for (question,) in other.run("SELECT DISTINCT question FROM rubric WHERE assignment = ?", name):
        sql = "SELECT 1 FROM rubric WHERE assignment = ? AND question = ?"
        if not is_touched(other, name, question):
            unused |= {question} if book.value(sql, name, question) else set()
        elif not is_touched(book, name, question):
            forget_seeded(book, name, question)
    known = {id for (id,) in book.run("SELECT id FROM decisions WHERE assignment = ?", name)}
    new = [
        row
        for row in _rows(other, "decisions", name)
        if row["id"] not in known and not (row["kind"] == "item" and row["question"] in unused)
    ]
    for row in new:
        if row["kind"] not in KINDS:
            raise LinmodError(
                f"the other copy has a kind of decision, {row['kind']}, that is newer"
            )
        book.insert("decisions", row | {"attempt": attempts.get(row["attempt"]), "disputed": False})
    replaced = {
        id
        for (ids,) in book.run("SELECT replaces FROM decisions WHERE assignment = ?", name)
        for id in msgspec.json.decode(ids, type=list[str])
    }
    for id in replaced:
        book.update("decisions", {"live": False, "disputed": False}, {"id": id})
    return [row["kind"] for row in new if row["at"] and row["id"] not in replaced]


def _merge_history(book: Gradebook, other: Gradebook) -> None:
    columns = "at, assignment, student, question, author, change"
    ours, theirs = (Counter(each.run(f"SELECT {columns} FROM history")) for each in (book, other))
    for line in (theirs - ours).elements():
        book.run(f"INSERT INTO history ({columns}) VALUES (?, ?, ?, ?, ?, ?)", *line)


def _rows(book: Gradebook, table: str, assignment: str) -> list[dict[str, Any]]:
    return book.rows(f"SELECT * FROM {table} WHERE assignment = ? ORDER BY rowid", assignment)
