"""Storing a download: whose each submission is, and whether it is new."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from autograder.errors import LinmodError
from autograder.gradebook.adjustments import identify
from autograder.gradebook.rosters import load_roster
from autograder.gradebook.store import Gradebook
from autograder.gradebook.students import students
from autograder.submissions.archives import read_members
from autograder.submissions.roster import Roster
from autograder.submissions.submission import Submission

_BATCH = 50


class Received(NamedTuple):
    student: str
    remark: Literal["", "older", "kept apart"]
    """Another attempt counts instead; or its name was someone else's, so it has a longer one."""


def receive(book: Gradebook, assignment: str, found: Sequence[Submission]) -> list[Received]:
    """Store what is new. Giving the same submissions again changes nothing."""
    roster = load_roster(book, assignment)
    received = []
    origins = {submission.origin for submission in found}
    anonymous = _anonymous(book, assignment)
    for start in range(0, len(found), _BATCH):
        with book.transaction():
            for submission in found[start : start + _BATCH]:
                try:
                    files, problem = read_members(submission.members), ""
                except LinmodError as error:
                    files, problem = {}, str(error)
                digest = _digest(submission, files, problem)
                student, apart = _whose(book, assignment, roster, submission, digest, origins)
                if submission.sender.name and anonymous.get(digest, student) != student:
                    identify(book, assignment, anonymous[digest], student)
                counts = _store(book, assignment, student, submission, digest, files, problem)
                received.append(Received(student, "older" if not counts else apart))
    _adopt_early_adjustments(book, assignment)
    return received


def _anonymous(book: Gradebook, assignment: str) -> dict[str, str]:
    """By digest, which holds the attachment's id: it is the same once Canvas shows the names."""
    rows = book.run(
        "SELECT digest, student FROM attempts a JOIN students s ON s.assignment = a.assignment "
        "AND s.id = student WHERE a.assignment = ? AND s.source = 'canvas' AND s.name = '' "
        "AND upload_order > 0",
        assignment,
    )
    return dict(rows)


def _digest(submission: Submission, files: Mapping[str, bytes], problem: str) -> str:
    hashes = sorted((path, hashlib.sha256(data).hexdigest()) for path, data in files.items())
    return hashlib.sha256(repr((submission.upload, hashes, problem)).encode()).hexdigest()


def _whose(
    book: Gradebook,
    assignment: str,
    roster: Roster,
    submission: Submission,
    digest: str,
    origins: set[str],
) -> tuple[str, Literal["", "kept apart"]]:
    sender = submission.sender
    key = f"{sender.source}:{submission.origin if sender.source == 'file' else sender.id}"
    known = "SELECT student FROM identities WHERE assignment = ? AND key = ?"
    student = book.value(known, assignment, key)
    apart: Literal["", "kept apart"] = ""
    if student is None:
        student = next(
            id
            for id in _names(submission)
            if _may_join(book, assignment, roster, id, submission, digest, origins)
        )
        book.run("INSERT INTO identities VALUES (?, ?, ?)", assignment, key, student)
        apart = "" if student == sender.id else "kept apart"
    book.run(
        "INSERT OR IGNORE INTO students (assignment, id, source) VALUES (?, ?, ?)",
        *(assignment, student, sender.source),
    )
    if sender.source != "file" and student in (sender.id, f"{sender.id} ({sender.source})"):
        book.run(
            "UPDATE students SET source = ?, name = ?, email = ? WHERE assignment = ? AND id = ?",
            *(sender.source, sender.name, "".join(sender.aliases), assignment, student),
        )
    return student, apart


def _names(submission: Submission) -> Iterator[str]:
    """Its own id, and then longer ones in case that is someone else's."""
    id = submission.sender.id
    yield id
    if submission.sender.source != "file":
        yield f"{id} ({submission.sender.source})"
    else:
        folders = PurePosixPath(submission.origin).parent.parts[1:]
        for depth in range(1, min(3, len(folders)) + 1):
            yield "/".join([*folders[-depth:], id])
    for number in range(2, 2**31):
        yield f"{id} ({number})"


def _may_join(
    book: Gradebook,
    assignment: str,
    roster: Roster,
    id: str,
    submission: Submission,
    digest: str,
    origins: set[str],
) -> bool:
    """Whether `id` is free, or is beyond doubt the same student's."""
    sql = "SELECT source, digest, origin FROM attempts WHERE assignment = ? AND student = ?"
    earlier = book.run(sql, assignment, id).fetchall()
    if not earlier:
        return True
    sender = submission.sender
    sources = {source for source, _, _ in earlier} - {"file"}
    if id == sender.id and (sources or sender.source != "file"):
        # A file that the TA has named by a student's LMS id is that student's.
        return sender.source == "file" or not sources
    if sender.source != "file" or any(origin in origins for _, _, origin in earlier):
        return False
    moved = any(known == digest for _, known, _ in earlier)
    return moved or (id == sender.id and roster.find(sender) is not None)


def _store(
    book: Gradebook,
    assignment: str,
    student: str,
    submission: Submission,
    digest: str,
    files: Mapping[str, bytes],
    problem: str,
) -> bool:
    """Returns whether this is now the attempt that counts."""
    whose, source = (assignment, student), submission.sender.source
    mine = "FROM attempts WHERE assignment = ? AND student = ? AND source = ?"
    latest = book.value(f"SELECT max(upload_order) {mine}", *whose, source)
    counted = book.value("SELECT attempt FROM students WHERE assignment = ? AND id = ?", *whose)
    attempt = book.value(f"SELECT id {mine} AND digest = ?", *whose, source, digest)
    if attempt is None:
        newer = latest is None or submission.order >= latest
        attempt = book.run(
            "INSERT INTO attempts (assignment, student, source, digest, upload_order, origin, "
            "lms_name, flagged_late, submitted, has_files, problem) VALUES (?,?,?,?,?,?,?,?,?,?,?)",
            *(*whose, source, digest, submission.order, submission.origin, submission.lms_name),
            *(submission.flagged_late, submission.submitted and submission.submitted.isoformat()),
            *(not problem, problem),
        ).lastrowid
        for path, data in files.items():
            book.run("INSERT INTO files VALUES (?, ?, ?)", attempt, path, data)
        older = "" if newer else ", older than one already stored"
        book.log(assignment, f"handed in {Path(submission.origin).name}{older}", student)
    else:
        # The student has gone back to an earlier version, unless the TA chose another over it.
        was_latest = book.value("SELECT upload_order FROM attempts WHERE id = ?", attempt) == latest
        later = submission.order_is_firm and submission.order > latest
        newer = later and not was_latest
        if later:
            book.run("UPDATE attempts SET upload_order = ? WHERE id = ?", submission.order, attempt)
        if newer:
            book.log(assignment, "handed in an earlier version again", student)
        if submission.sender.name:
            renamed = "UPDATE attempts SET lms_name = ? WHERE id = ? AND lms_name != ?"
            book.run(renamed, submission.lms_name, attempt, submission.lms_name)
        # Canvas drops the flag when the deadline is extended there.
        cleared = "UPDATE attempts SET flagged_late = 0 WHERE id = ? AND flagged_late"
        if not submission.flagged_late and book.run(cleared, attempt).rowcount:
            book.run("UPDATE attempts SET days_late = NULL WHERE id = ?", attempt)
            book.log(assignment, "no longer flagged late", student)
    if newer:
        book.run("UPDATE students SET attempt = ? WHERE assignment = ? AND id = ?", attempt, *whose)
    return bool(newer or attempt == counted)


def _adopt_early_adjustments(book: Gradebook, assignment: str) -> None:
    """An extension given under a roster's id belongs with the work that came in under another."""
    with book.transaction():
        everyone = {student.id: student for student in students(book, assignment)}
        for student in everyone.values():
            rivals = [everyone[id] for id in student.rivals]
            if not student.attempt and len(rivals) == 1 and rivals[0].attempt:
                identify(book, assignment, student.id, rivals[0].id)
