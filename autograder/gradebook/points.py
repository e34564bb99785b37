"""Changing what a question is worth. Everyone keeps their share of it."""

from collections.abc import Iterable
from dataclasses import replace

from autograder.gradebook.decisions import Matter
from autograder.gradebook.disputes import reconcile
from autograder.gradebook.store import Gradebook, StoredQuestion
from autograder.results import QuestionResult, Result


def set_points(book: Gradebook, assignment: str, question: str, points: float) -> None:
    """Set its latest points and rescale its rubric. A question not yet stored is left alone."""
    with book.transaction():
        sql = "SELECT points FROM questions WHERE assignment = ? AND name = ?"
        old = book.value(sql, assignment, question)
        if old in (None, points):
            return
        book.update("questions", {"points": points}, {"assignment": assignment, "name": question})
        # Each decision knows what the question was worth at the time.
        for matter in book.run(
            f"SELECT DISTINCT {', '.join(Matter._fields)} FROM decisions WHERE live "
            "AND assignment = ? AND question = ? AND kind = 'item'",
            *(assignment, question),
        ).fetchall():
            reconcile(book, Matter(*matter))
        book.log(assignment, f"now worth {points:g} points (was {old:g})", question=question)


def at_present_points(result: Result, questions: Iterable[StoredQuestion]) -> Result:
    """A stored result may be from before a change of points, or from another copy."""
    worth = {question.name: question.points for question in questions}

    def scaled(graded: QuestionResult) -> QuestionResult:
        points = worth.get(graded.name, graded.max_score)
        if points == graded.max_score:
            return graded
        share = graded.score / graded.max_score if graded.max_score else graded.status == "correct"
        return replace(graded, score=round(share * points, 6), max_score=points)

    return replace(result, questions=tuple(map(scaled, result.questions)))
