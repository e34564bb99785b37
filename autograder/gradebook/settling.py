"""Choosing between the versions of a dispute."""

from msgspec.structs import astuple

from autograder.gradebook.adjustments import choose_attempt, identify
from autograder.gradebook.attempts import list_attempts
from autograder.gradebook.counting import newest
from autograder.gradebook.decisions import Decision
from autograder.gradebook.disputes import Dispute, disputes, reconcile_all, uphold
from autograder.gradebook.identities import move_of
from autograder.gradebook.store import Conflict, Gradebook


def settle(book: Gradebook, assignment: str, decision: str) -> None:
    """Choose the version of a dispute that has this id. A mark brings its author's comment."""
    with book.transaction():
        found = {each.id: (d, each) for d in disputes(book, assignment) for each in d.versions}
        if decision not in found:
            raise Conflict("This was settled elsewhere. Look at it again.")
        dispute, chosen = found[decision]
        uphold(book, chosen)
        if chosen.kind == "mark":
            wanted = (chosen.matter._replace(kind="comment"), chosen.author)
            comments = [each for _, each in found.values() if (each.matter, each.author) == wanted]
            if len(comments) == 1:
                uphold(book, comments[0])
        elif chosen.kind == "choice":
            reconcile_all(book, assignment, chosen.student)
        elif chosen.kind == "identity":
            _take_back(book, dispute, chosen)


def _take_back(book: Gradebook, dispute: Dispute, chosen: Decision) -> None:
    """The work stops counting for the others to whom it was given."""
    assignment, (owner, digests) = chosen.assignment, astuple(move_of(chosen))
    for other in {move_of(version).really for version in dispute.versions} - {owner}:
        attempts = list_attempts(book, assignment, other)
        if own := [attempt for attempt in attempts if attempt.digest not in digests]:
            choose_attempt(book, assignment, other, attempts.index(newest(own)) + 1)
        else:
            identify(book, assignment, other, owner)
