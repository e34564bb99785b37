"""Marking one question across the class."""

from typing import Annotated, Any

import msgspec
from flask import Blueprint, abort, current_app, request, url_for

from autograder.course.releases import load_release
from autograder.course.settings import load_course
from autograder.gradebook import (
    Gradebook,
    Item,
    Written,
    add_item,
    edit_item,
    list_attempts,
    rubric_items,
    save_mark,
    standings,
    student_marks,
    used_comments,
    written_queue,
)
from autograder.gradebook.answers import attempt_notebook
from autograder.output.pages.markup import phrase
from autograder.review.desk import alias, gradebook, posted, render
from autograder.review.figures import figures, model_figures

MAX_COMMENT = 20_000
COMMENTS_OFFERED = 50

routes = Blueprint("marking", __name__, url_prefix="/<assignment>")


class NewMark(msgspec.Struct):
    student: str
    revisions: dict[str, int]
    """The student's, and that of everyone marked with them."""
    digest: str
    items: list[int] | None
    comment: Annotated[str, msgspec.Meta(max_length=MAX_COMMENT)]


class NewItem(msgspec.Struct):
    text: Annotated[str, msgspec.Meta(max_length=MAX_COMMENT)]
    points: float
    id: int | None = None
    revision: int = 0


@routes.get("/mark/<question>/")
def page(assignment: str, question: str) -> str:
    with gradebook() as book:
        asked = book.question(assignment, question)
        manual = [each.name for each in book.questions(assignment) if each.manual]
    if not asked.manual:
        abort(404)
    return render(
        "mark.html",
        assignment=assignment,
        question=asked,
        manual=manual,
        handout=load_release(book.course, assignment).latest.handout,
        worked=load_release(book.course, assignment).latest.solution.get(question),
        plot=_is_plot(assignment, question),
    )


@routes.get("/mark/<question>/queue")
def queue(assignment: str, question: str) -> list[dict[str, Any]]:
    with gradebook() as book, book.transaction(write=False):
        places = written_queue(book, assignment, question)
        names = {each.student: each.name for each in standings(book, assignment)}
    listed = [
        {
            "student": place.student,
            "name": names[place.student] or place.student,
            "alias": alias(assignment, place.student),
            "waiting": place.waiting,
        }
        for place in places
    ]
    return sorted(listed, key=lambda place: str(place["alias"]))


@routes.get("/mark/<question>/answer")
def answer(assignment: str, question: str) -> dict[str, Any]:
    with gradebook() as book, book.transaction(write=False):
        places = written_queue(book, assignment, question)
        place = next((p for p in places if p.student == request.args["student"]), None) or abort(
            404
        )
        attempts = {each.id: each for each in list_attempts(book, assignment, place.student)}
        notebook = attempt_notebook(book, place.attempt)
        version = attempts[place.attempt].version
        handout = load_release(book.course, assignment).version(version).handout
        html = render(
            "answer.html",
            answer=notebook.answers(handout)[question],
            notebook=notebook,
            handout=handout,
            attempt=place.attempt,
            whole="whole" in request.args,
            figures=url_for(".drawn", assignment=assignment, attempt=place.attempt),
        )
        twins = [other for other in places if not place.blank and _alike(place, other)]
        return _mark(book, assignment, place.student, question) | {
            "html": html,
            "page": url_for(
                "students.student", assignment=assignment, key=alias(assignment, place.student)
            ),
            "digest": place.digest,
            "items": place.entry.items,
            "comment": place.entry.comment,
            "revisions": {each.student: each.entry.revision for each in [place, *twins]},
            "rubric": _rubric(book, assignment, question),
            "comments": _comments(book, assignment, question),
        }


@routes.post("/mark/<question>/answer")
def save(assignment: str, question: str) -> dict[str, Any]:
    new = posted(NewMark)
    if new.student not in new.revisions:
        abort(400)
    with gradebook() as book, book.transaction():
        revisions = save_mark(
            book,
            assignment,
            question,
            new.revisions,
            digest=new.digest,
            items=new.items,
            comment=new.comment.strip(),
        )
        return _mark(book, assignment, new.student, question) | {"revisions": revisions}


@routes.post("/mark/<question>/rubric")
def save_item(assignment: str, question: str) -> list[dict[str, Any]]:
    new = posted(NewItem)
    with gradebook() as book:
        if new.id is None:
            add_item(book, assignment, question, new.text, new.points)
        else:
            edit_item(book, assignment, question, Item(new.id, new.text, new.points, new.revision))
        return _rubric(book, assignment, question)


@routes.get("/figures/<int:attempt>")
def drawn(assignment: str, attempt: int) -> dict[str, list[str]]:
    return figures(current_app.config["COURSE"], assignment, attempt)


@routes.get("/mark/<question>/model")
def model(assignment: str, question: str) -> dict[str, list[str]]:
    return {"model": model_figures(current_app.config["COURSE"], assignment, question)}


def _is_plot(assignment: str, question: str) -> bool:
    questions = load_release(
        load_course(current_app.config["COURSE"]), assignment
    ).latest.assignment.questions
    return any(each.name == question and each.kind == "plot" for each in questions)


def _alike(one: Written, other: Written) -> bool:
    """The same answer with the same mark so far, so that marking both undoes nobody's work."""

    def state(place: Written) -> tuple[object, ...]:
        return place.digest, place.stale, place.entry.items, place.entry.comment

    overridden = one.entry.override is not None or other.entry.override is not None
    return state(one) == state(other) and not overridden


def _mark(book: Gradebook, assignment: str, student: str, question: str) -> dict[str, Any]:
    mark = next(mark for mark in student_marks(book, assignment, student) if mark.name == question)
    return {
        "status": mark.status,
        "score": mark.score,
        "stale": mark.stale,
        "overridden": mark.entry.override is not None,
    }


def _rubric(book: Gradebook, assignment: str, question: str) -> list[dict[str, Any]]:
    items = rubric_items(book, assignment, question)
    return [msgspec.structs.asdict(item) | {"html": phrase(item.text)} for item in items]


def _comments(book: Gradebook, assignment: str, question: str) -> list[str]:
    """Each paragraph can be used again by itself."""
    used = used_comments(book, assignment, question)
    paragraphs = dict.fromkeys(part.strip() for each in used for part in each.split("\n\n"))
    return [paragraph for paragraph in paragraphs if paragraph][:COMMENTS_OFFERED]
