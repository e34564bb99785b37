"""The class at a glance, what needs attention, and one student's work with its overrides."""

from io import BytesIO
from pathlib import PurePosixPath
from typing import Annotated

import msgspec
from flask import Blueprint, abort, redirect, request, send_file, url_for
from werkzeug import Response
from werkzeug.utils import secure_filename

from autograder.course.releases import load_release
from autograder.gradebook import (
    Conflict,
    attempt_files,
    concerns,
    rubric_items,
    save_comment,
    save_override,
    standings,
    written_queue,
)
from autograder.gradebook.answers import attempt_notebook
from autograder.gradebook.students import students
from autograder.review.desk import alias, gradebook, posted, render
from autograder.review.marking import MAX_COMMENT

routes = Blueprint("students", __name__)


class Adjustment(msgspec.Struct):
    student: str
    question: str
    attempt: int | None
    """The one that the TA was looking at."""
    revision: int
    points: float | None
    reason: Annotated[str, msgspec.Meta(max_length=MAX_COMMENT)]
    comment: Annotated[str, msgspec.Meta(max_length=MAX_COMMENT)]


@routes.get("/")
def home() -> Response:
    with gradebook() as book:
        graded = book.assignments() or abort(404, "Nothing has been graded yet.")
    return redirect(url_for(".overview", assignment=graded[-1]))


@routes.get("/<assignment>/")
def overview(assignment: str) -> str:
    with gradebook() as book, book.transaction(write=False):
        everyone = standings(book, assignment)
        manual = [question for question in book.questions(assignment) if question.manual]
        return render(
            "overview.html",
            assignment=assignment,
            assignments=book.assignments(),
            handout=load_release(book.course, assignment).latest.handout,
            queues=[(each, written_queue(book, assignment, each.name)) for each in manual],
            # The queues above already say who waits to be marked.
            concerns=[c for c in concerns(book, assignment, everyone) if c.kind != "unmarked"],
            everyone={standing.student: standing for standing in everyone},
            ordered=sorted(everyone, key=lambda standing: alias(assignment, standing.student)),
        )


@routes.get("/<assignment>/student/<key>")
def student(assignment: str, key: str) -> str:
    with gradebook() as book, book.transaction(write=False):
        ids = {alias(assignment, each.id): each.id for each in students(book, assignment)}
        (standing,) = standings(book, assignment, ids.get(key) or abort(404))
        attempt = standing.attempt
        return render(
            "student.html",
            assignment=assignment,
            handout=load_release(book.course, assignment).latest.handout,
            standing=standing,
            rubrics={m.name: rubric_items(book, assignment, m.name) for m in standing.marks},
            files=list(attempt_files(book, attempt.id)) if attempt else [],
            notebook=attempt_notebook(book, attempt.id) if attempt else None,
            history=[each for each in book.history(assignment, standing.student) if each.student],
        )


@routes.post("/<assignment>/adjust")
def adjust(assignment: str) -> dict[str, int]:
    new = posted(Adjustment)
    where = (assignment, new.student, new.question)
    with gradebook() as book, book.transaction():
        (standing,) = standings(book, assignment, new.student) or abort(404)
        if (standing.attempt.id if standing.attempt else None) != new.attempt:
            raise Conflict("This student has handed in again. Reload the page to see the new work.")
        revision = save_comment(book, *where, new.comment.strip(), revision=new.revision)
        return {"revision": save_override(book, *where, new.points, new.reason, revision=revision)}


@routes.get("/file/<int:attempt>/<int:number>")
def download(attempt: int, number: int) -> Response:
    """Always as bytes to save: a student's HTML or SVG must never open as one of our pages."""
    with gradebook() as book:
        files = list(attempt_files(book, attempt).items())
    path, data = files[number] if number < len(files) else abort(404)
    return _to_save(path, data)


@routes.get("/beside/<int:attempt>")
def beside(attempt: int) -> Response:
    """A file that lay beside the notebook, perhaps inside a zip."""
    with gradebook() as book:
        files = attempt_notebook(book, attempt).files
    path = request.args["path"]
    return _to_save(path, files[path] if path in files else abort(404))


def _to_save(path: str, data: bytes) -> Response:
    name = secure_filename(PurePosixPath(path).name) or "file"
    return send_file(BytesIO(data), "application/octet-stream", True, name)
