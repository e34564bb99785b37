"""The SQLite file: opening it, its format version, transactions and the history."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from autograder.course.settings import SETTINGS, Course, load_course
from autograder.errors import LinmodError

FILENAME = "gradebook.sqlite"
FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"LNMD")
_PATIENCE_SECONDS = 60

T = TypeVar("T")


class Question(msgspec.Struct, frozen=True):
    """A question as it stood when the assignment was last graded."""

    name: str
    points: float
    manual: bool
    dropped: bool


class Change(msgspec.Struct, frozen=True):
    at: datetime
    student: str
    question: str
    change: str


class Gradebook:
    """An open gradebook, for one thread. Opening is cheap: a server opens one for each request."""

    def __init__(self, course: Course, connection: sqlite3.Connection) -> None:
        self.course = course
        self._connection = connection

    def run(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self._connection.execute(sql, values)

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        row = self.run(sql, *values).fetchone()
        return row[0] if row else None

    def select(self, record: type[T], sql: str, *values: object) -> list[T]:
        """The rows as records whose fields are named like the columns."""
        cursor = self.run(sql, *values)
        names = [column[0] for column in cursor.description]
        return [
            msgspec.convert(dict(zip(names, row, strict=True)), record, strict=False)
            for row in cursor
        ]

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing, and one view of the file throughout. An inner one joins the outer."""
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE" if write else "BEGIN")
        with self._connection:
            yield

    def assignments(self) -> list[str]:
        """The names of those that have been graded, in the order that they first were."""
        return [name for (name,) in self.run("SELECT name FROM assignments ORDER BY rowid")]

    def questions(self, assignment: str) -> list[Question]:
        """In order. Raises LinmodError if the assignment has not been graded here."""
        questions = self.select(
            Question,
            "SELECT * FROM questions WHERE assignment = ? AND position NOT NULL ORDER BY position",
            assignment,
        )
        if not questions:
            raise LinmodError(
                f"{self.course.directory / FILENAME} holds nothing for {assignment}. "
                f"Graded so far: {', '.join(self.assignments()) or 'nothing'}."
            )
        return questions

    def question(self, assignment: str, name: str) -> Question:
        questions = {question.name: question for question in self.questions(assignment)}
        if name not in questions:
            raise LinmodError(f"{assignment} has no question {name}, only {', '.join(questions)}")
        return questions[name]

    def log(self, assignment: str, change: str, student: str = "", question: str = "") -> None:
        self.run(
            "INSERT INTO history (at, assignment, student, question, change) VALUES (?,?,?,?,?)",
            *(datetime.now(UTC).isoformat(), assignment, student, question, change),
        )

    def history(self, assignment: str, student: str | None = None) -> list[Change]:
        """Every change, oldest first. A student's includes those made for the whole class."""
        return self.select(
            Change,
            "SELECT * FROM history WHERE assignment = ? "
            "AND student IN (coalesce(?, student), '') ORDER BY id",
            *(assignment, student),
        )


@contextmanager
def open_gradebook(directory: Path, *, create: bool = False) -> Iterator[Gradebook]:
    """Open the course's gradebook. A fault of the file or the disk is raised as LinmodError."""
    course = load_course(directory)
    path = directory / FILENAME
    if not path.exists():
        if not create:
            raise LinmodError(
                f"there is no {FILENAME} in {directory.resolve()}: run `linmod grade` on a "
                "download first, or name the course's folder with --course"
            )
        try:
            directory.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
        except OSError as error:
            raise LinmodError(f"{path} cannot be created ({error.strerror})") from None
    try:
        connection = sqlite3.connect(path, timeout=_PATIENCE_SECONDS, isolation_level=None)
        with closing(connection):
            book = Gradebook(course, connection)
            _prepare(book, path)
            _check_due_dates(book)
            yield book
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError):
            raise
        raise LinmodError(f"{path}: {error}") from error


def _prepare(book: Gradebook, path: Path) -> None:
    if not book.value("SELECT count(*) FROM sqlite_master"):
        _use_write_ahead_log(book)
        with book.transaction():
            if not book.value("SELECT count(*) FROM sqlite_master"):
                for statement in (files(__package__) / "schema.sql").read_text().split(";\n"):
                    book.run(statement)
                book.run(f"PRAGMA application_id = {_APPLICATION_ID}")
                book.run(f"PRAGMA user_version = {FORMAT_VERSION}")
    if book.value("PRAGMA application_id") != _APPLICATION_ID:
        raise LinmodError(f"{path} is another program's database, not a gradebook")
    if (version := book.value("PRAGMA user_version")) > FORMAT_VERSION:
        raise LinmodError(
            f"{path} has format version {version}, and this linmod reads up to version "
            f"{FORMAT_VERSION}. Upgrade linmod; the file has not been changed."
        )
    book.run("PRAGMA foreign_keys = ON")


def _use_write_ahead_log(book: Gradebook) -> None:
    """So that the marking page can read while a run writes."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            book.value("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            # SQLite does not wait for the lock here, and two first commands may race for it.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        else:
            return


def _check_due_dates(book: Gradebook) -> None:
    """A misspelt name would silently make nobody late."""
    if ungraded := set(book.course.due) - set(book.assignments()):
        from autograder.course.sources import names

        if unknown := ungraded - set(names()):
            raise LinmodError(
                f"{book.course.directory / SETTINGS}: `due.{min(unknown)}`: there is no such "
                "assignment (see `linmod list`)"
            )
