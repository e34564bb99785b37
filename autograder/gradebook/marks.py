"""What a TA enters for one student and question: rubric items, a comment, an override.

Each write names the revision that the TA saw (0 if nothing was stored) and raises `Conflict` if it
has moved on. It returns the new revision.
"""

import math
from collections.abc import Collection, Mapping

import msgspec
from msgspec.structs import replace

from autograder.errors import LinmodError
from autograder.gradebook.rubric import Conflict, rubric_items
from autograder.gradebook.store import Gradebook
from autograder.gradebook.students import enrol
from autograder.results import QuestionResult, Result

TOTAL = ""
"""In place of a question's name: the comment on, or the override of, the whole assignment."""


class Entry(msgspec.Struct, frozen=True):
    """One row of the marks table."""

    revision: int = 0
    items: tuple[int, ...] | None = None
    """None until marked. Empty for an answer that was read and earned nothing."""
    digest: str = ""
    comment: str = ""
    override: float | None = None
    reason: str = ""
    override_attempt: int | None = None
    override_basis: str = ""


def entries(
    book: Gradebook, assignment: str, student: str | None = None, question: str | None = None
) -> dict[tuple[str, str], Entry]:
    """By student and question."""
    wanted = {"assignment": assignment, "student": student, "question": question}
    given = {column: value for column, value in wanted.items() if value is not None}
    rows = book.run(
        f"SELECT student, question, {', '.join(Entry.__struct_fields__)} FROM marks "
        f"WHERE {' AND '.join(f'{column} = ?' for column in given)}",
        *given.values(),
    )
    return {
        (who, name): Entry(revision, items and tuple(msgspec.json.decode(items)), *rest)
        for who, name, revision, items, *rest in rows
    }


def save_mark(
    book: Gradebook,
    assignment: str,
    question: str,
    revisions: Mapping[str, int],
    *,
    digest: str,
    items: Collection[int] | None,
    comment: str = "",
) -> dict[str, int]:
    """Give one mark to every student in `revisions`, or to none of them.

    `digest` is that of the answer that the TA read: if a student's is another by now, their mark
    is stale. `items=None` leaves the answer unmarked.
    """
    with book.transaction():
        if not book.question(assignment, question).manual:
            raise LinmodError(f"{question} is marked automatically: override it instead")
        texts = {item.id: item.text for item in rubric_items(book, assignment, question)}
        if not set(items or ()) <= set(texts):
            raise Conflict("The rubric was changed elsewhere. Look at it again.")
        chosen = None if items is None else tuple(sorted(set(items)))
        change = "unmarked"
        if chosen is not None:
            change = f"marked: {'; '.join(texts[id] for id in chosen) or 'no items'}"
        saved = {}
        for student, revision in revisions.items():
            old = _entry(book, assignment, student, question, revision)
            new = replace(old, items=chosen, digest=digest, comment=comment)
            said = f"{change}; comment: {comment}" if comment != old.comment else change
            saved[student] = _write(book, assignment, student, question, old, new, said)
        return saved


def save_comment(
    book: Gradebook,
    assignment: str,
    student: str,
    question: str,
    comment: str,
    *,
    revision: int | None,
) -> int:
    """Comment on any question or on `TOTAL`. `revision=None` writes over whatever is there."""
    with book.transaction():
        old = _entry(book, assignment, student, question, revision)
        new = replace(old, comment=comment)
        return _write(book, assignment, student, question, old, new, f"comment: {comment}")


def save_override(
    book: Gradebook,
    assignment: str,
    student: str,
    question: str,
    points: float | None,
    reason: str,
    *,
    revision: int | None,
) -> int:
    """Set a question's points, or with `TOTAL` the final grade. `points=None` takes it back.

    It outlasts a regrade. If a later attempt changes what it was given for, it is stale until it
    is saved again. `revision=None` writes over whatever is there.
    """
    with book.transaction():
        old = _entry(book, assignment, student, question, revision)
        if points is None:
            new = Entry(old.revision, old.items, old.digest, old.comment)
            return _write(book, assignment, student, question, old, new, "override removed")
        most = sum(
            q.points
            for q in book.questions(assignment)
            if q.name == question or (question == TOTAL and not q.dropped)
        )
        if not (math.isfinite(points) and 0 <= points <= round(most, 6)):
            raise LinmodError(f"{question or 'the total'} is out of {most:g}, so not {points:g}")
        if not reason.strip():
            raise LinmodError("an override needs a reason")
        attempt, result, digest = book.run(
            "SELECT s.attempt, result, w.digest FROM students s "
            "LEFT JOIN attempts a ON a.id = s.attempt "
            "LEFT JOIN answers w ON w.attempt = s.attempt AND w.question = ? "
            "WHERE s.assignment = ? AND s.id = ?",
            *(question, assignment, student),
        ).fetchone()
        graded = msgspec.json.decode(result, type=Result).questions if result else ()
        new = replace(
            old,
            override=points,
            reason=reason.strip(),
            override_attempt=attempt,
            override_basis=basis(next((q for q in graded if q.name == question), None), digest),
        )
        change = f"overridden to {points:g}: {new.reason}"
        return _write(book, assignment, student, question, old, new, change)


def basis(result: QuestionResult | None, digest: str | None) -> str:
    """What an override is a judgement of. Empty if that is the whole attempt."""
    if digest or not result:
        return digest or ""
    return f"{result.status} {result.score:g} {result.signature} {result.answer}"


def used_comments(book: Gradebook, assignment: str, question: str) -> list[str]:
    """The comments given on this question so far, commonest first, to use again."""
    rows = book.run(
        "SELECT comment FROM marks WHERE assignment = ? AND question = ? AND comment != '' "
        "GROUP BY comment ORDER BY count(*) DESC, comment",
        *(assignment, question),
    )
    return [comment for (comment,) in rows]


def _entry(
    book: Gradebook, assignment: str, student: str, question: str, revision: int | None
) -> Entry:
    if question != TOTAL:
        book.question(assignment, question)
    if enrol(book, assignment, student) != student:
        raise LinmodError(f"{assignment} has no student {student}")
    entry = entries(book, assignment, student, question).get((student, question), Entry())
    if revision not in (None, entry.revision):
        raise Conflict("This mark was changed elsewhere. Look at it again before you change it.")
    return entry


def _write(
    book: Gradebook,
    assignment: str,
    student: str,
    question: str,
    old: Entry,
    new: Entry,
    change: str,
) -> int:
    if new == old:
        return old.revision
    _, items, *rest = msgspec.structs.astuple(new)
    book.run(
        "INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        *(assignment, student, question, old.revision + 1),
        *(None if items is None else msgspec.json.encode(items).decode(), *rest),
    )
    book.log(assignment, change, student, question)
    return old.revision + 1
