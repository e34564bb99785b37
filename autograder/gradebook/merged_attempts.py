"""Pooling the attempts of two copies, which number them differently."""

from typing import Any

from autograder.gradebook.store import Gradebook
from autograder.gradebook.versions import Versions

Row = dict[str, Any]
_UNGRADED: Row = {
    "fingerprint": "",
    "version": "",
    "set_aside": False,
    "retry": False,
    "notebook": "",
    "notice": "",
    "doubtful": False,
    "claimed_id": "",
    "score": None,
    "result": None,
}


def merge_attempts(
    book: Gradebook, other: Gradebook, assignment: str
) -> tuple[dict[int, int], int]:
    """Returns the id here of each of the other's attempts, and how many were new."""
    versions = Versions(book, assignment)
    sql = "SELECT * FROM attempts WHERE assignment = ? ORDER BY received, id"
    known = {_key(row): row for row in book.rows(sql, assignment)}
    ids, new = {}, 0
    for theirs in other.rows(sql, assignment):
        their_id = theirs.pop("id")
        if theirs["result"] and not theirs["version"]:  # Graded before handouts had ids.
            theirs["version"] = versions.with_fingerprint(theirs["fingerprint"])
        usable = not theirs["version"] or theirs["version"] in versions
        if not usable:  # Only `grade` can tell what to make of a handout that is not held here.
            theirs |= _UNGRADED
        if ours := known.get(_key(theirs)):
            changes = _facts(ours, theirs)
            if better := _merit(theirs, versions) > _merit(ours, versions):
                changes |= {column: theirs[column] for column in (*_UNGRADED, "problem")}
            book.update("attempts", changes, {"id": ours["id"]})
            ours |= changes
        else:
            ours = known[_key(theirs)] = theirs | {"id": book.insert("attempts", theirs)}
            _copy(book, other, "files", their_id, ours["id"])
            better, new = usable, new + 1
        if better:
            _copy(book, other, "answers", their_id, ours["id"])
        ids[their_id] = ours["id"]
    return ids, new


def _key(row: Row) -> tuple[str, str, str]:
    return row["student"], row["source"], row["digest"]


def _facts(one: Row, other: Row) -> Row:
    """What the downloads of both say, as if one copy had seen them all."""
    both = sorted((one, other), key=lambda row: row["received"])
    sure = [row for row in both if not row["unsure"]] or both[:1]
    return {
        "received": both[0]["received"],
        "origin": both[0]["origin"],
        "upload_order": max(row["upload_order"] for row in both),
        "first_listed": min(row["first_listed"] for row in sure),
        "listed": max(row["listed"] for row in sure),
        "unsure": sure[0]["unsure"],
        "lms_name": max(both, key=lambda row: (row["listed"], row["lms_name"]))["lms_name"],
        "flagged_late": min(row["flagged_late"] for row in both),
        "submitted": min(filter(None, (row["submitted"] for row in both)), default=None),
    }


def _merit(row: Row, versions: Versions) -> tuple[float, ...]:
    """Of two results by the same checks, the lower had bad luck, such as a slow laptop."""
    if row["fingerprint"] != versions[row["version"]].fingerprint:
        return (bool(row["fingerprint"]),)
    return 2, not row["retry"], row["score"] or 0


def _copy(book: Gradebook, other: Gradebook, table: str, their_id: int, id: int) -> None:
    book.run(f"DELETE FROM {table} WHERE attempt = ?", id)
    for row in other.rows(f"SELECT * FROM {table} WHERE attempt = ?", their_id):
        book.insert(table, row | {"attempt": id})
