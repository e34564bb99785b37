"""Reading what students handed in: attempts, their files and their written answers."""

from collections import defaultdict
from datetime import datetime

import msgspec

from autograder.gradebook.store import Gradebook
from autograder.notebook.cells import Cell
from autograder.notebook.reading import read_cells
from autograder.submissions.archives import unpack


class Attempt(msgspec.Struct, frozen=True):
    id: int
    student: str
    digest: str
    """Of the files. With the student, it names the attempt in every copy of the gradebook."""
    source: str
    upload_order: float
    listed: float
    first_listed: float
    unsure: bool
    set_aside: bool
    received: str
    """These say which attempt is the newest: see schema.sql and `counting.newest`."""
    origin: str
    lms_name: str
    """The LMS's name for the file or folder by which feedback goes back; else empty."""
    flagged_late: bool
    submitted: datetime | None
    days_late: int | None
    days_late_from: datetime | None
    fingerprint: str
    """Of the checks that it was graded by. Empty until it has been."""
    notebook: str
    """The path of the file that was graded."""
    notice: str
    """Says which file that was, if there were several."""
    doubtful: bool
    problem: str
    """Why it could not be graded."""
    claimed_id: str
    score: float | None
    """The automatic points."""
    version: str = ""
    """The id of the handout that it answers, for `Release.version`. Empty until it is graded."""


class StoredAnswer(msgspec.Struct, frozen=True):
    """A written answer or plot, as it was found when the attempt was graded."""

    digest: str
    """Equal for equal answers. When not `sure`, it is of the whole notebook."""
    sure: bool
    blank: bool
    cells: tuple[int, ...]
    """Indices into `attempt_cells`."""
    text: str


def list_attempts(book: Gradebook, assignment: str, student: str | None = None) -> list[Attempt]:
    """In the order that they reached the gradebook, or any copy that was merged into it."""
    whose = "" if student is None else "AND student = ?"
    return book.select(
        Attempt,
        f"SELECT {', '.join(Attempt.__struct_fields__)} FROM attempts "
        f"WHERE assignment = ? {whose} ORDER BY received, id",
        *(assignment, *([] if student is None else [student])),
    )


def attempts_by_student(
    book: Gradebook, assignment: str, student: str | None = None
) -> dict[str, list[Attempt]]:
    """Anyone who has none is given an empty list."""
    found = defaultdict(list)
    for attempt in list_attempts(book, assignment, student):
        found[attempt.student].append(attempt)
    return found


def attempt_files(book: Gradebook, attempt: int) -> dict[str, bytes]:
    """The files as they were handed in. `choose_notebook` makes a grading job of them."""
    return dict(book.run("SELECT path, data FROM files WHERE attempt = ? ORDER BY path", attempt))


def attempt_cells(book: Gradebook, attempt: int) -> list[Cell]:
    """The cells that were graded. Empty if there were none."""
    notebook = book.value("SELECT notebook FROM attempts WHERE id = ?", attempt)
    if not notebook:
        return []
    return read_cells(notebook, unpack(attempt_files(book, attempt))[0][notebook])


def attempt_answers(book: Gradebook, attempt: int) -> dict[str, StoredAnswer]:
    """By the name of each manual question. Empty if the attempt was not graded."""
    rows = book.run(
        "SELECT question, digest, sure, blank, cells, text FROM answers WHERE attempt = ?", attempt
    )
    return {
        question: StoredAnswer(
            digest, bool(sure), bool(blank), tuple(msgspec.json.decode(cells)), text
        )
        for question, digest, sure, blank, cells, text in rows
    }
