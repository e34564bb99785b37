"""Figures for a notebook that was saved without them, drawn when a TA asks to see them."""

from functools import lru_cache
from pathlib import Path
from threading import Lock

from autograder.catalog import load_paper, solved_cells
from autograder.cells import Cell
from autograder.course import load_course
from autograder.gradebook import attempt_files, open_gradebook
from autograder.grading import Job, render_figures
from autograder.pages.markup import data_address
from autograder.submissions.choice import choose_notebook

# The page asks ahead for the next answer's figures. Asking again must wait for that run.
_drawing = Lock()


def figures(course: Path, assignment: str, attempt: int) -> dict[str, list[str]]:
    """Data addresses by the index of the cell. The student's code runs confined."""
    with _drawing:
        return _draw(course, assignment, attempt)


@lru_cache(maxsize=16)
def model_figures(course: Path, assignment: str, question: str) -> list[str]:
    paper = load_paper(assignment, load_course(course))
    cells = solved_cells(paper)
    job = Job(question, [Cell(cell.kind, cell.source) for cell in cells], {})
    with _drawing:
        drawn = render_figures(paper, job)
    return [
        data_address(png) for at in drawn if cells[at].question == question for png in drawn[at]
    ]


@lru_cache(maxsize=64)
def _draw(course: Path, assignment: str, attempt: int) -> dict[str, list[str]]:
    with open_gradebook(course) as book:
        paper = load_paper(assignment, book.course)
        choice = choose_notebook(paper, attempt_files(book, attempt))
    drawn = render_figures(paper, Job(attempt, choice.cells, choice.files))
    return {str(cell): [data_address(png) for png in pictures] for cell, pictures in drawn.items()}
