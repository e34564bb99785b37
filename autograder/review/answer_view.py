"""An answer and its mark, as the marking page receives them."""

from collections.abc import Sequence
from typing import Any

from flask import url_for

from autograder.course.releases import load_release
from autograder.gradebook import Gradebook, QueuedAnswer, disputes, list_attempts, student_marks
from autograder.gradebook.answers import attempt_notebook
from autograder.review.context import alias, render


def answer_views(
    book: Gradebook, assignment: str, question: str, chosen: Sequence[QueuedAnswer], *, whole: bool
) -> list[dict[str, Any]]:
    """With `whole`, each shows its whole notebook."""
    release = load_release(book.course, assignment)
    views = []
    for written in chosen:
        attempts = list_attempts(book, assignment, written.student)
        (attempt,) = (each for each in attempts if each.id == written.attempt)
        handout = release.version(attempt.version).handout
        notebook = attempt_notebook(book, attempt.id)
        answers = notebook.answers(handout)
        key = alias(assignment, written.student)
        html = render(
            "answer.html",
            assignment=assignment,
            attempt=attempt.id,
            question=question,
            answer=answers[question],
            blanks=[
                name
                for name, other in answers.items()
                if other.found.blank and other.found.plot == answers[question].found.plot
            ],
            notebook=notebook,
            handout=handout,
            reworded=handout.prompts[question] != release.latest.handout.prompts.get(question),
            whole=whole,
        )
        views.append(
            mark_view(book, assignment, question, written.student)
            | {
                "student": written.student,
                "alias": key,
                "digest": written.digest,
                "html": html,
                "page": url_for("student.page", assignment=assignment, key=key),
            }
        )
    return views


def mark_view(book: Gradebook, assignment: str, question: str, student: str) -> dict[str, Any]:
    (mark,) = (each for each in student_marks(book, assignment, student) if each.name == question)
    contested = [
        each
        for each in disputes(book, assignment, student)
        if (each.student, each.question) == (student, question)
    ]
    return {
        "status": mark.status,
        "score": mark.score,
        "out_of": mark.max_score,
        "stale": mark.stale,
        "overridden": mark.entry.override is not None,
        "items": mark.entry.items,
        "comment": mark.entry.comment,
        "marker": mark.entry.marker,
        "disputes": render("disputes.html", disputes=contested).strip(),
    }
