import pytest

from autograder.catalog import load_paper, solved_cells
from autograder.cells import Cell
from autograder.course import load_course


@pytest.fixture(scope="session")
def paper(tmp_path_factory):
    return load_paper("cholesky_ridge", load_course(tmp_path_factory.mktemp("course")))


@pytest.fixture(scope="session")
def notebook(paper):
    """The solution, with some answers replaced. In a replacement, RIGHT is the right answer."""
    right = {cell.question: cell.source for cell in solved_cells(paper) if cell.role == "answer"}

    def notebook(*, first="", last="", **answers):
        answers = {name: text.replace("RIGHT", right[name]) for name, text in answers.items()}
        return [Cell("code", first), *solved_cells(paper, answers), Cell("code", last)]

    return notebook
