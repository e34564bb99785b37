"""`linmod grade`: store a download, then grade whatever has no result from the present checks."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from autograder.course.homework import Homework, load_homework
from autograder.course.settings import load_course
from autograder.errors import LinmodError
from autograder.gradebook.answers import save_answers
from autograder.gradebook.attempts import attempt_files
from autograder.gradebook.intake import Received, receive
from autograder.gradebook.opening import open_gradebook
from autograder.gradebook.rubric import seed_rubric
from autograder.gradebook.store import Gradebook
from autograder.grading import Job, grade_all
from autograder.lms.classlists import read_class_list
from autograder.lms.downloads import open_downloads
from autograder.results import Result
from autograder.submissions.archives import read_members
from autograder.submissions.choice import Choice, OtherAssignment, choose_notebook
from autograder.submissions.submission import Submission

_SAMPLE = 10


@dataclass(frozen=True)
class Run:
    received: list[Received]
    """One for each student in the paths."""
    graded: int
    """How many attempts were graded, rather than left as they were."""
    moved: dict[str, tuple[float, float | None]]
    """Automatic points before and after, where they changed. None if the work is now unreadable."""


def grade_downloads(
    directory: Path,
    name: str,
    paths: Sequence[Path] = (),
    *,
    roster: Path | None = None,
    workers: int | None = None,
    timeout: float | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Run:
    """Bring the gradebook in `directory` up to date. Each result is saved as it comes.

    Stored work is graded again whenever the checks have changed, whether or not it is in `paths`.
    With no paths, every stored time-out and grader error is tried again; otherwise, theirs are.
    """
    homework = load_homework(name, load_course(directory))
    people = read_class_list(roster).roster if roster else None
    with open_downloads(homework, paths) as found:
        _refuse_another_assignments(homework, found)
        with open_gradebook(directory, create=bool(paths or roster)) as book:
            # A power cut may then lose the last few results, which the same command makes again.
            book.run("PRAGMA synchronous = NORMAL")
            register(book, homework)
            before = _scores(book, name)
            received = receive(book, name, found, people)
            wanted = {student for student, _ in received}
            pending = [
                attempt
                for attempt, student, fresh in book.run(
                    "SELECT attempt, student, fingerprint = ? FROM students s JOIN attempts a "
                    "ON a.id = attempt WHERE s.assignment = ? AND has_files "
                    "AND (retry OR fingerprint != ?) ORDER BY student",
                    *(homework.id, name, homework.id),
                )
                if not (fresh and paths) or student in wanted
            ]
            progress(0, len(pending))
            _grade(book, homework, pending, workers, timeout, progress)
            after = _scores(book, name)
    moved = {id: (old, after.get(id)) for id, old in before.items() if after.get(id) != old}
    return Run(received, len(pending), moved)


def register(book: Gradebook, homework: Homework) -> None:
    """Note the assignment's questions and rubrics, so that later commands need not load them."""
    name = homework.name
    solution = homework.solution
    with book.transaction():
        known = book.value("SELECT fingerprint FROM assignments WHERE name = ?", name)
        if known not in (None, homework.id):
            book.log(name, "the checks have changed")
        book.run(
            "INSERT INTO assignments (name, fingerprint) VALUES (?, ?) "
            "ON CONFLICT (name) DO UPDATE SET fingerprint = excluded.fingerprint",
            *(name, homework.id),
        )
        book.run("UPDATE questions SET position = NULL WHERE assignment = ?", name)
        for position, question in enumerate(homework.assignment.questions):
            book.run(
                "INSERT INTO questions (assignment, name, position, points, manual) "
                "VALUES (?, ?, ?, ?, ?) ON CONFLICT (assignment, name) "
                "DO UPDATE SET position = excluded.position, "
                "points = excluded.points, manual = excluded.manual",
                *(name, question.name, position, question.points, question.manual),
            )
            if question.manual:
                items = [(item.text, item.points) for item in solution[question.name].rubric]
                seed_rubric(book, name, question.name, items)


def _refuse_another_assignments(homework: Homework, found: Sequence[Submission]) -> None:
    """Next week's download would pass for a newer attempt by the whole class."""
    others = []
    for submission in found[:_SAMPLE]:
        try:
            choose_notebook(homework, read_members(submission.members))
        except OtherAssignment:
            others.append(submission)
        except LinmodError:
            continue
        else:
            return
    if (len(others) >= 3 and len(found) <= _SAMPLE) or len(others) > _SAMPLE / 2:
        raise LinmodError(
            f"{Path(others[0].origin).parent} holds work on another assignment than "
            f"{homework.name}. Nothing was stored."
        )


def _scores(book: Gradebook, name: str) -> dict[str, float]:
    sql = (
        "SELECT student, score FROM students s JOIN attempts a ON a.id = attempt "
        "WHERE s.assignment = ? AND score NOT NULL"
    )
    return dict(book.run(sql, name))


def _grade(
    book: Gradebook,
    homework: Homework,
    pending: list[int],
    workers: int | None,
    timeout: float | None,
    progress: Callable[[int, int], None],
) -> None:
    done = itertools.count(1)

    def advance() -> None:
        progress(next(done), len(pending))

    running: dict[int, Choice] = {}

    def jobs() -> Iterator[Job[int]]:
        for attempt in pending:
            try:
                choice = choose_notebook(homework, attempt_files(book, attempt))
            except LinmodError as error:
                _save_problem(book, homework, attempt, str(error))
                advance()
            else:
                running[attempt] = choice
                yield Job(attempt, choice.cells, choice.files)

    for key, result in grade_all(homework, jobs(), workers=workers, timeout=timeout):
        _save_result(book, homework, key, running.pop(key), result)
        advance()


def _save_problem(book: Gradebook, homework: Homework, attempt: int, problem: str) -> None:
    with book.transaction():
        student, known = book.run(
            "SELECT student, problem FROM attempts WHERE id = ?", attempt
        ).fetchone()
        book.run("DELETE FROM answers WHERE attempt = ?", attempt)
        book.run(
            "UPDATE attempts SET fingerprint = ?, problem = ?, retry = 0, notebook = '', "
            "score = NULL, result = NULL WHERE id = ?",
            *(homework.id, problem, attempt),
        )
        if known != problem:
            book.log(homework.name, f"could not be graded: {problem}", student)


def _save_result(
    book: Gradebook, homework: Homework, attempt: int, choice: Choice, result: Result
) -> None:
    failed = any(question.status in ("timeout", "grader_error") for question in result.questions)
    score = round(result.score, 6)
    with book.transaction():
        student, old = book.run(
            "SELECT student, score FROM attempts WHERE id = ?", attempt
        ).fetchone()
        book.run(
            "UPDATE attempts SET fingerprint = ?, retry = ?, notebook = ?, notice = ?, "
            "doubtful = ?, problem = '', claimed_id = ?, score = ?, result = ? WHERE id = ?",
            *(homework.id, failed or bool(result.missing_packages)),
            *(choice.path, choice.notice, choice.doubtful, result.claimed_id, score),
            *(msgspec.json.encode(result).decode(), attempt),
        )
        save_answers(book, attempt, homework.handout)
        if old != score:
            was = "" if old is None else f" (was {old:g})"
            book.log(homework.name, f"graded: {score:g} automatic points{was}", student)
