"""Rubric items. A mark holds their ids, so new points reach everyone who has the item."""

import math
from collections.abc import Sequence

import msgspec

from autograder.errors import LinmodError
from autograder.gradebook.store import Gradebook


class Conflict(LinmodError):
    """Someone else changed this since it was read. Nothing was saved."""


class Item(msgspec.Struct, frozen=True):
    id: int
    text: str
    points: float
    """Negative for a deduction. A mark's sum is held between 0 and the question's points."""
    revision: int


def rubric_items(book: Gradebook, assignment: str, question: str) -> list[Item]:
    sql = "SELECT * FROM rubric WHERE assignment = ? AND question = ? ORDER BY id"
    return book.select(Item, sql, assignment, question)


def add_item(book: Gradebook, assignment: str, question: str, text: str, points: float) -> Item:
    with book.transaction():
        _check(book, assignment, question, text, points)
        _insert(book, assignment, question, text.strip(), points)
        book.log(assignment, f"rubric item added: {text} ({points:g})", question=question)
        return rubric_items(book, assignment, question)[-1]


def edit_item(book: Gradebook, assignment: str, question: str, item: Item) -> Item:
    """Save `item`'s text and points. Raises Conflict if its revision has moved on."""
    with book.transaction():
        _check(book, assignment, question, item.text, item.points)
        old = {old.id: old for old in rubric_items(book, assignment, question)}.get(item.id)
        if not old or old.revision != item.revision:
            raise Conflict("This rubric item was changed elsewhere. Look at it again.")
        new = Item(item.id, item.text.strip(), item.points, item.revision + 1)
        book.run(
            "UPDATE rubric SET text = ?, points = ?, revision = ? WHERE id = ?",
            *(new.text, new.points, new.revision, new.id),
        )
        change = f"rubric item {old.text} ({old.points:g}) is now {new.text} ({new.points:g})"
        book.log(assignment, change, question=question)
        return new


def seed_rubric(
    book: Gradebook, assignment: str, question: str, items: Sequence[tuple[str, float]]
) -> None:
    """Follow the solution's rubric until a TA has marked with this one or edited it."""
    where = (assignment, question)
    seed = book.value("SELECT rubric_seed FROM questions WHERE assignment = ? AND name = ?", *where)
    seeded = msgspec.json.decode(seed or "[]", type=list[tuple[str, float]])
    stored = [(item.text, item.points) for item in rubric_items(book, *where)]
    used = "SELECT 1 FROM marks WHERE assignment = ? AND question = ? AND items NOT NULL"
    if stored != seeded or seeded == list(items) or book.value(used, *where):
        return
    book.run("DELETE FROM rubric WHERE assignment = ? AND question = ?", *where)
    for text, points in items:
        _insert(book, assignment, question, text, points)
    book.run(
        "UPDATE questions SET rubric_seed = ? WHERE assignment = ? AND name = ?",
        *(msgspec.json.encode(items).decode(), *where),
    )


def _insert(book: Gradebook, assignment: str, question: str, text: str, points: float) -> None:
    book.run(
        "INSERT INTO rubric (assignment, question, text, points) VALUES (?, ?, ?, ?)",
        *(assignment, question, text, points),
    )


def _check(book: Gradebook, assignment: str, name: str, text: str, points: float) -> None:
    question = book.question(assignment, name)
    if not question.manual:
        raise LinmodError(f"{name} is marked automatically and has no rubric")
    if not text.strip():
        raise LinmodError("a rubric item needs a description")
    if not math.isfinite(points) or abs(points) > question.points:
        raise LinmodError(
            f"an item of {name} is worth between -{question.points:g} and {question.points:g}"
        )
