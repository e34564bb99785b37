"""Figures for a notebook that was saved without them, drawn when a TA asks to see them."""

from functools import lru_cache
from pathlib import Path
from threading import Lock

from autograder.course.releases import load_release
from autograder.course.settings import load_course
from autograder.course.solved import solved_cells
from autograder.gradebook import attempt_files, open_gradebook
from autograder.grading import Job, render_figures
from autograder.notebook.cells import Cell
from autograder.notebook.pictures import data_address
from autograder.submissions.choice import choose_notebook

# The page asks ahead for the next answer's figures. Asking again must wait for that run.
_drawing = Lock()


def figures(course: Path, assignment: str, attempt: int) -> dict[str, list[str]]:
    """Data addresses by the index of the cell. The student's code runs confined."""
    with _drawing:
        return _draw(course, assignment, attempt)


@lru_cache(maxsize=16)
def model_figures(course: Path, assignment: str, question: str) -> list[str]:
    homework = load_release(load_course(course), assignment).latest
    cells = solved_cells(homework)
    job = Job(question, [Cell(cell.kind, cell.source) for cell in cells], {})
    with _drawing:
        drawn = render_figures(homework, job).pictures
    return [
        data_address(png) for at in drawn if cells[at].question == question for png in drawn[at]
    ]


@lru_cache(maxsize=64)
def _draw(course: Path, assignment: str, attempt: int) -> dict[str, list[str]]:
    with open_gradebook(course) as book:
        homework = load_release(book.course, assignment).latest
        choice = choose_notebook(homework, attempt_files(book, attempt))
    drawn = render_figures(homework, Job(attempt, choice.cells, choice.files)).pictures
    return {str(cell): [data_address(png) for png in pictures] for cell, pictures in drawn.items()}
