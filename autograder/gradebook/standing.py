"""A student's standing: the one place where results, marks and policy become a grade."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

import msgspec

from autograder.gradebook.attempts import Attempt, list_attempts
from autograder.gradebook.lateness import as_uploaded, days_late
from autograder.gradebook.marks import TOTAL, Entry, basis, entries
from autograder.gradebook.store import Gradebook, Question
from autograder.gradebook.students import Student, students
from autograder.results import QuestionResult, Result, Status
from autograder.submissions.roster import Person

HoldKind = Literal[
    "missing", "unreadable", "ungraded", "grader_error", "unmarked", "stale", "late", "identity"
]
_NOTHING = Entry()
_RESULT = msgspec.json.Decoder(Result)


class Hold(NamedTuple):
    """One reason why a grade cannot be exported yet. The message is for staff."""

    kind: HoldKind
    message: str


class Mark(msgspec.Struct, frozen=True):
    """One question, after rubric items and any override."""

    name: str
    status: Status
    score: float
    max_score: float
    manual: bool
    dropped: bool
    """It counts in neither the total nor the maximum."""
    stale: bool
    """The answer has changed since it was marked or overridden. The status is `unmarked`."""
    graded: QuestionResult
    """What the grader said: the feedback, the answer, the named mistakes."""
    entry: Entry
    """What a TA entered: `items`, `comment`, `override`, `reason`, and their `revision`."""


class Standing(msgspec.Struct, frozen=True):
    student: str
    name: str
    sender: Person
    """The ids that came with the work."""
    people: tuple[Person, ...]
    """On the roster: one person, a group's members, or nobody."""
    is_group: bool
    attempt: Attempt | None
    """The one that counts. None if nothing was handed in."""
    lms_name: str
    """Canvas's name for the student's first file, or Moodle's for their folder; else empty."""
    result: Result | None
    """None if nothing was handed in, it was unreadable, or it is still to be graded."""
    marks: tuple[Mark, ...]
    earned: float
    """The sum of the marks that count."""
    days_late: int | None
    """None if late by an unknown number of days."""
    penalty: float
    total: float
    """`earned` less `penalty`, or the override of the total. Provisional while there are holds."""
    max_score: float
    entry: Entry
    """The `comment`, `override`, `reason` and `revision` of the whole assignment."""
    excused: bool
    holds: tuple[Hold, ...]


class Written(NamedTuple):
    """One student's place in the queue for a manual question."""

    student: str
    attempt: int
    digest: str
    sure: bool
    blank: bool
    stale: bool
    waiting: bool
    """It needs a TA: it is unmarked and not blank, or stale."""
    entry: Entry


def standings(book: Gradebook, assignment: str, student: str | None = None) -> list[Standing]:
    """Everyone in the gradebook or on the roster, in order of id; or just `student`, if there."""
    with book.transaction(write=False):
        questions = book.questions(assignment)
        fingerprint = book.value("SELECT fingerprint FROM assignments WHERE name = ?", assignment)
        points = _item_points(book, assignment)
        entered = entries(book, assignment, student)
        handed_in: dict[str, list[Attempt]] = defaultdict(list)
        for attempt in list_attempts(book, assignment, student):
            handed_in[attempt.student].append(attempt)
        found = []
        for who in students(book, assignment):
            if student not in (None, who.id):
                continue
            current = next((a for a in handed_in[who.id] if a.id == who.attempt), None)
            result = _result(book, who)
            marks = tuple(_marks(book, questions, points, entered, who, current, result))
            upload = current and as_uploaded(current, handed_in[who.id])
            days = days_late(book.course, assignment, who, upload) if upload else 0
            whole = entered.get((who.id, TOTAL), _NOTHING)
            most = round(sum(mark.max_score for mark in marks if not mark.dropped), 6)
            earned = round(sum(mark.score for mark in marks if not mark.dropped), 6)
            penalty = round(min(earned, most * book.course.late.share_lost(days or 0)), 6)
            standing = Standing(
                student=who.id,
                name=who.people[0].name if len(who.people) == 1 else who.name,
                sender=who.sender,
                people=who.people,
                is_group=who.is_group,
                attempt=current,
                lms_name=upload.lms_name if upload else "",
                result=result,
                marks=marks,
                earned=earned,
                days_late=days,
                penalty=penalty if whole.override is None else 0.0,
                total=round(earned - penalty, 6) if whole.override is None else whole.override,
                max_score=most,
                entry=whole,
                excused=who.excused,
                holds=(),
            )
            holds = tuple(_holds(book, standing, who.rivals, fingerprint))
            found.append(msgspec.structs.replace(standing, holds=holds))
        return found


def student_marks(book: Gradebook, assignment: str, student: str) -> tuple[Mark, ...]:
    """The `marks` of a standing, without the cost of matching the whole class to the roster."""
    with book.transaction(write=False):
        sql = "SELECT * FROM students WHERE assignment = ? AND id = ?"
        (who,) = book.select(Student, sql, assignment, student)
        handed_in = list_attempts(book, assignment, student)
        current = next((a for a in handed_in if a.id == who.attempt), None)
        questions, points = book.questions(assignment), _item_points(book, assignment)
        entered = entries(book, assignment, student)
        return tuple(_marks(book, questions, points, entered, who, current, _result(book, who)))


def written_queue(book: Gradebook, assignment: str, question: str) -> list[Written]:
    """Every graded answer to one manual question, in order of id. It reads no result or text."""
    with book.transaction(write=False):
        entered = entries(book, assignment, question=question)
        rows = book.run(
            "SELECT id, attempt, digest, sure, blank FROM students JOIN answers USING (attempt) "
            "WHERE assignment = ? AND question = ? AND NOT excused ORDER BY id",
            *(assignment, question),
        ).fetchall()
    queue = []
    for student, attempt, digest, sure, blank in rows:
        entry = entered.get((student, question), _NOTHING)
        stale = _is_stale(entry, attempt, digest)
        waiting = stale or not (blank or entry.items is not None or entry.override is not None)
        queue.append(
            Written(student, attempt, digest, bool(sure), bool(blank), stale, waiting, entry)
        )
    return queue


def _item_points(book: Gradebook, assignment: str) -> dict[int, float]:
    return dict(book.run("SELECT id, points FROM rubric WHERE assignment = ?", assignment))


def _result(book: Gradebook, student: Student) -> Result | None:
    stored = book.value("SELECT result FROM attempts WHERE id = ?", student.attempt)
    return _RESULT.decode(stored) if stored else None


def _is_stale(entry: Entry, attempt: int | None, now: str) -> bool:
    if entry.override is not None:
        return entry.override_attempt != attempt and not (now and now == entry.override_basis)
    return entry.items is not None and entry.digest != now


def _marks(
    book: Gradebook,
    questions: list[Question],
    points: Mapping[int, float],
    entered: Mapping[tuple[str, str], Entry],
    student: Student,
    attempt: Attempt | None,
    result: Result | None,
) -> Iterator[Mark]:
    results = {graded.name: graded for graded in result.questions} if result else {}
    digests = dict(
        book.run("SELECT question, digest FROM answers WHERE attempt = ?", student.attempt)
    )
    problem = attempt.problem if attempt else "Nothing was handed in."
    absent: Status = "blank" if not attempt else "error" if problem else "unmarked"
    for question in questions:
        name = question.name
        graded = results.get(name) or QuestionResult(name, absent, 0, question.points, problem)
        entry = entered.get((student.id, name), _NOTHING)
        status, score, given, stale = graded.status, graded.score, entry.override, False
        if given is None and entry.items is not None and question.manual:
            given = sum(points[item] for item in entry.items)
        if given is not None:
            stale = _is_stale(entry, student.attempt, basis(results.get(name), digests.get(name)))
            score = round(min(max(given, 0.0), question.points), 6)
            status = "correct" if score == question.points else "partial" if score else "wrong"
        yield Mark(
            name=name,
            status="unmarked" if stale else status,
            score=score,
            max_score=question.points,
            manual=question.manual,
            dropped=question.dropped,
            stale=stale,
            graded=graded,
            entry=entry,
        )


def _holds(
    book: Gradebook, standing: Standing, rivals: tuple[str, ...], fingerprint: str
) -> Iterator[Hold]:
    attempt, result = standing.attempt, standing.result
    if rivals:
        message = f"the roster makes this the same person as {', '.join(rivals)}"
        yield Hold("identity", f"{message} (see `linmod identify`)")
    if standing.excused:
        return
    if standing.entry.override is not None:
        if _is_stale(standing.entry, attempt.id if attempt else None, ""):
            yield Hold("stale", "handed in again since the total was overridden")
        elif standing.total > standing.max_score:
            yield Hold("stale", "the override of the total is now above the maximum")
    elif not attempt:
        yield Hold("missing", "handed in nothing")
    elif attempt.problem:
        yield Hold("unreadable", attempt.problem)
    elif not result or attempt.fingerprint != fingerprint:
        yield Hold("ungraded", "not yet graded by the present checks (run `linmod grade` again)")
    else:
        marks = [mark for mark in standing.marks if not mark.dropped]
        if names := [mark.name for mark in marks if mark.status == "grader_error"]:
            yield Hold("grader_error", f"the grader failed on {', '.join(names)}")
        if names := [mark.name for mark in marks if mark.stale]:
            yield Hold("stale", f"{', '.join(names)} changed after being marked")
        if names := [mark.name for mark in marks if mark.status == "unmarked" and not mark.stale]:
            yield Hold("unmarked", f"waits for a TA to mark {', '.join(names)}")
        if standing.days_late is None and book.course.late.penalises:
            yield Hold("late", "the days late are unknown (give them with `linmod late`)")
