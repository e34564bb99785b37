"""Matters that two people decided unaware of each other: what shows, and what must be chosen."""

from itertools import groupby
from typing import NamedTuple

from autograder.gradebook.decisions import (
    KINDS,
    ON_MATTER,
    Decision,
    Matter,
    decide,
    live,
    outcome,
    show,
)
from autograder.gradebook.judged import Judged, judged
from autograder.gradebook.store import Conflict, Gradebook

_ON_AN_ANSWER = ("mark", "comment", "override")


class Dispute(NamedTuple):
    kind: str
    student: str
    """Empty if it is about the whole class: a rubric item, or dropping a question."""
    question: str
    subject: str
    versions: tuple[Decision, ...]

    @property
    def summary(self) -> str:
        authors = sorted({version.author for version in self.versions})
        who = " and ".join(authors) if len(authors) > 1 and all(authors) else "two copies"
        where = f" of {self.question}" if self.question else ""
        return f"{who} disagree on {KINDS[self.kind].noun}{where}"

    def concerns(self, student: str) -> bool:
        return self.student in ("", student)


def disputes(book: Gradebook, assignment: str, student: str | None = None) -> list[Dispute]:
    """A student's include those about the whole class."""
    found = book.select(
        Decision,
        "SELECT * FROM decisions INDEXED BY disputed_decisions WHERE disputed AND assignment = ? "
        "ORDER BY student, question, kind DESC, subject, at, id",
        assignment,
    )
    listed = [
        Dispute(*matter[1:], tuple(versions))
        for matter, versions in groupby(found, lambda decision: decision.matter)
    ]
    return [dispute for dispute in listed if student is None or dispute.concerns(student)]


def settle(book: Gradebook, assignment: str, decision: str) -> None:
    """Choose the version of a dispute that has this id. A mark brings its author's comment."""
    with book.transaction():
        versions = [each for found in disputes(book, assignment) for each in found.versions]
        chosen = next((each for each in versions if each.id == decision), None)
        if not chosen:
            raise Conflict("This was settled elsewhere. Look at it again.")
        comment = chosen.matter._replace(kind="comment")
        along = [
            each
            for each in versions
            if chosen.kind == "mark" and (each.matter, each.author) == (comment, chosen.author)
        ]
        for each in (chosen, *along) if len(along) == 1 else (chosen,):
            whose = f"{each.author}'s" if each.author else "one"
            change = f"chose {whose} version: {each.change}"
            work = Judged(each.attempt, each.basis)
            decide(book, each.matter, change, work, **outcome(book, each))


def reconcile(book: Gradebook, matter: Matter) -> None:
    """Show the latest live decision, and flag a dispute if the others differ from it.

    A decision on the answer that counts comes before any on an answer that it replaced.
    """
    rivals = live(book, matter)
    if len(rivals) > 1 and matter.kind in _ON_AN_ANSWER:
        for work in (
            judged(book, matter.assignment, matter.student, matter.question),
            Judged(rivals[-1].attempt, rivals[-1].basis),
        ):
            if fitting := [each for each in rivals if work.is_same(each.attempt, each.basis)]:
                rivals = fitting
                break
    book.run(f"UPDATE decisions SET disputed = 0 WHERE live AND {ON_MATTER}", *matter)
    if len({_substance(book, decision) for decision in rivals}) > 1:
        for decision in rivals:
            book.update("decisions", {"disputed": True}, {"id": decision.id})
    if rivals:
        show(book, rivals[-1])


def _substance(book: Gradebook, decision: Decision) -> tuple[object, ...]:
    values = outcome(book, decision)
    found = (values.get(column) for column in KINDS[decision.kind].columns)
    return tuple(round(value, 6) if isinstance(value, float) else value for value in found)
