"""A student's standing: the one place where results, marks and policy become a grade."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

import msgspec

from autograder.gradebook import doubts
from autograder.gradebook.attempts import Attempt, attempts_by_student, list_attempts
from autograder.gradebook.counting import as_uploaded
from autograder.gradebook.disputes import Dispute, disputes
from autograder.gradebook.judged import Judged, basis
from autograder.gradebook.lateness import days_late
from autograder.gradebook.marks import TOTAL, Entry, entries
from autograder.gradebook.points import at_present_points
from autograder.gradebook.slip_days import Slip, slip_days
from autograder.gradebook.store import Gradebook, Question
from autograder.gradebook.students import Student, students
from autograder.gradebook.versions import Version, Versions
from autograder.lms.system import Return
from autograder.lms.systems import system_of
from autograder.results import QuestionResult, Result, Status
from autograder.submissions.person import Person

HoldKind = Literal[
    "missing",
    "unreadable",
    "ungraded",
    "grader_error",
    "unmarked",
    "stale",
    "late",
    "identity",
    "attempt",
    "dispute",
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
    """It counts in neither the total nor the maximum: staff dropped it, or it was not asked."""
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
    """The LMS's name for the file or folder by which feedback goes back; else empty."""
    source: str
    """The LMS that the work came from, even if a TA's mended copy of it counts."""
    result: Result | None
    """None if nothing was handed in, it was unreadable, or it is still to be graded."""
    marks: tuple[Mark, ...]
    earned: float
    """The sum of the marks that count."""
    days_late: int | None
    """Before any slip days. None if late by an unknown number of days."""
    slip_days_used: int | None
    slip_days_left: int | None
    """After this assignment. None in a course without slip days. Either is None while unknown."""
    penalty: float
    total: float
    """`earned` less `penalty`, or the override of the total. Provisional while there are holds."""
    max_score: float
    entry: Entry
    """The `comment`, `override`, `reason` and `revision` of the whole assignment."""
    excused: bool
    holds: tuple[Hold, ...]

    @property
    def returns(self) -> Return | None:
        """How the LMS takes their feedback back. None if it cannot."""
        return system_of(self.source).returns(self.lms_name)


class Written(NamedTuple):
    """One student's place in the queue for a manual question."""

    student: str
    attempt: int
    digest: str
    sure: bool
    blank: bool
    stale: bool
    waiting: bool
    """It needs a TA: it is unmarked and not blank, stale or disputed."""
    entry: Entry
    disputed: bool


def standings(book: Gradebook, assignment: str, student: str | None = None) -> list[Standing]:
    """Everyone in the gradebook or on the roster, in order of id; or just `student`, if there."""
    with book.transaction(write=False):
        questions = book.questions(assignment)
        versions = Versions(book, assignment)
        disputed = disputes(book, assignment, student)
        shares = _item_shares(book, assignment)
        entered = entries(book, assignment, student)
        handed_in = attempts_by_student(book, assignment, student)
        policy, slips = book.course.late, slip_days(book, assignment)
        found = []
        for who in students(book, assignment):
            if student not in (None, who.id):
                continue
            current = next((a for a in handed_in[who.id] if a.id == who.attempt), None)
            version = versions.of(current)
            asked = [version.asked(question) for question in questions]
            result = _result(book, who, asked)
            marks = tuple(_marks(book, asked, shares, entered, who, current, result))
            upload = current and as_uploaded(current, handed_in[who.id])
            days = days_late(book.course, assignment, who, handed_in[who.id])
            slip = slips.get(who.id, Slip())
            whole = entered.get((who.id, TOTAL), _NOTHING)
            most = round(sum(mark.max_score for mark in marks if not mark.dropped), 6)
            earned = round(sum(mark.score for mark in marks if not mark.dropped), 6)
            lost = policy.share_lost((days or 0) - (slip.used or 0))
            penalty = round(min(earned, most * lost), 6)
            standing = Standing(
                student=who.id,
                name=who.people[0].name if len(who.people) == 1 else who.name,
                sender=who.sender,
                people=who.people,
                is_group=who.is_group,
                attempt=current,
                lms_name=upload.lms_name if upload else "",
                source=upload.source if upload else who.source,
                result=result,
                marks=marks,
                earned=earned,
                days_late=days,
                slip_days_used=slip.used,
                slip_days_left=slip.left,
                penalty=penalty if whole.override is None else 0.0,
                total=round(earned - penalty, 6) if whole.override is None else whole.override,
                max_score=most,
                entry=whole,
                excused=who.excused,
                holds=(),
            )
            asked_of_staff = list(doubts.whose(who))
            if upload and not who.excused and whole.override is None:
                asked_of_staff += doubts.which_attempt(who, handed_in[who.id])
                asked_of_staff += doubts.how_late(policy, upload, days, slip)
            holds = (
                *_disputed(standing, disputed),
                *_holds(standing, version),
                *(Hold(*doubt) for doubt in asked_of_staff),
            )
            found.append(msgspec.structs.replace(standing, holds=holds))
        return found


def student_marks(book: Gradebook, assignment: str, student: str) -> tuple[Mark, ...]:
    """The `marks` of a standing, without the cost of matching the whole class to the roster."""
    with book.transaction(write=False):
        sql = "SELECT * FROM students WHERE assignment = ? AND id = ?"
        (who,) = book.select(Student, sql, assignment, student)
        handed_in = list_attempts(book, assignment, student)
        current = next((a for a in handed_in if a.id == who.attempt), None)
        questions, shares = book.questions(assignment), _item_shares(book, assignment)
        entered = entries(book, assignment, student)
        asked = list(map(Versions(book, assignment).of(current).asked, questions))
        result = _result(book, who, asked)
        return tuple(_marks(book, asked, shares, entered, who, current, result))


def written_queue(book: Gradebook, assignment: str, question: str) -> list[Written]:
    """Every graded answer to one manual question, in order of id. It reads no result or text."""
    with book.transaction(write=False):
        entered = entries(book, assignment, question=question)
        shares, versions = _item_shares(book, assignment), Versions(book, assignment)
        contested = {d.student for d in disputes(book, assignment) if d.question == question}
        rows = book.run(
            "SELECT s.id, attempt, version, w.digest, sure, blank FROM students s "
            "JOIN answers w USING (attempt) JOIN attempts a ON a.id = attempt "
            "WHERE s.assignment = ? AND question = ? AND NOT excused ORDER BY s.id",
            *(assignment, question),
        ).fetchall()
    queue = []
    for student, attempt, version, digest, sure, blank in rows:
        if not versions[version].asks(question):
            continue
        entry = entered.get((student, question), _NOTHING)
        stale = _is_stale(entry, Judged(attempt, digest), shares)
        disputed = student in contested
        done = blank or entry.items is not None or entry.override is not None
        waiting = stale or disputed or not done
        queue.append(
            Written(
                student, attempt, digest, bool(sure), bool(blank), stale, waiting, entry, disputed
            )
        )
    return queue


def _item_shares(book: Gradebook, assignment: str) -> dict[int, float]:
    """Each item's share of its question."""
    sql = (
        "SELECT id, coalesce(r.points / q.points, 0) FROM rubric r JOIN questions q "
        "ON (q.assignment, name) = (r.assignment, question) WHERE r.assignment = ? AND NOT deleted"
    )
    return dict(book.run(sql, assignment))


def _result(book: Gradebook, student: Student, questions: list[Question]) -> Result | None:
    stored = book.value("SELECT result FROM attempts WHERE id = ?", student.attempt)
    return at_present_points(_RESULT.decode(stored), questions) if stored else None


def _is_stale(entry: Entry, work: Judged, shares: Mapping[int, float]) -> bool:
    if entry.override is not None:
        return not entry.override_fits(work)
    if entry.items is None:
        return False
    # A merge can bring a mark with an item that was deleted meanwhile.
    return not (entry.mark_fits(work) and all(item in shares for item in entry.items))


def _marks(
    book: Gradebook,
    questions: list[Question],
    shares: Mapping[int, float],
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
            given = question.points * sum(shares.get(item, 0.0) for item in entry.items)
        if given is not None:
            work = Judged(student.attempt, basis(results.get(name), digests.get(name)))
            stale = _is_stale(entry, work, shares)
            score = round(given if entry.bonus else min(max(given, 0.0), question.points), 6)
            status = "correct" if score >= question.points else "partial" if score else "wrong"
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


def _disputed(standing: Standing, found: list[Dispute]) -> Iterator[Hold]:
    marks = {mark.name: mark for mark in standing.marks}
    for dispute in found:
        mark = marks.get(dispute.question)
        if not dispute.concerns(standing.student):
            continue
        if standing.excused and dispute.kind not in ("excusal", "identity"):
            continue
        if dispute.question and dispute.kind != "drop" and (not mark or mark.dropped):
            continue
        if mark and dispute.kind == "item" and int(dispute.subject) not in (mark.entry.items or ()):
            continue
        yield Hold("dispute", f"{dispute.summary} (choose in `linmod review`)")


def _holds(standing: Standing, version: Version) -> Iterator[Hold]:
    attempt, result = standing.attempt, standing.result
    if standing.excused:
        return
    if standing.entry.override is not None:
        if not standing.entry.override_fits(Judged(attempt.id if attempt else None)):
            yield Hold("stale", "handed in again since the total was overridden")
        elif standing.total > standing.max_score and not standing.entry.bonus:
            yield Hold("stale", "the override of the total is now above the maximum")
    elif not attempt:
        yield Hold("missing", "handed in nothing")
    elif attempt.problem:
        yield Hold("unreadable", attempt.problem)
    elif not result or attempt.fingerprint != version.fingerprint:
        yield Hold("ungraded", "not yet graded by the present checks (run `linmod grade` again)")
    else:
        marks = [mark for mark in standing.marks if not mark.dropped]
        if held := [mark for mark in marks if mark.status == "grader_error"]:
            names, cause = [mark.name for mark in held], " ".join(held[0].graded.feedback.split())
            yield Hold("grader_error", f"the grader failed on {', '.join(names)}: {cause[:500]}")
        if names := [mark.name for mark in marks if mark.stale]:
            yield Hold("stale", f"{', '.join(names)} changed after being marked")
        if names := [mark.name for mark in marks if mark.status == "unmarked" and not mark.stale]:
            yield Hold("unmarked", f"waits for a TA to mark {', '.join(names)}")
