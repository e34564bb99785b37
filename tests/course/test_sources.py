import json
import re

import jupytext
import nbformat
import pytest

from autograder.course.blocks import read_blocks
from autograder.course.handout import load_handout
from autograder.course.sources import ROOT, names, stub_path
from autograder.notebook.writing import notebook_json
from tests.shipped import shipped

STUB = "assignments/spread/notebook.md"
CHECKS = "solutions/spread/checks.py"
SOLUTION = "solutions/spread/solution.md"


@pytest.mark.parametrize("name", names())
def test_jupytext_finds_the_same_code_and_nbformat_accepts_the_notebook(name):
    theirs = [
        cell.source for cell in jupytext.read(stub_path(name)).cells if cell.cell_type == "code"
    ]
    theirs = [source for source in theirs if not source.startswith("%%markdown")]
    assert [b.text for b in read_blocks(stub_path(name)) if b.language == "python"] == theirs
    nbformat.validate(json.loads(notebook_json(load_handout(name).cells)))


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        (STUB, "{#halving}", "{#halfing}", "`halving` here, not `halfing`"),
        (STUB, "import sympy as sp", "import sympy as", "invalid syntax"),
        (CHECKS, 'Plot("scores_plot", 1)', 'Plot("scores_plot", 0.3)', "multiple of 0.25"),
        (CHECKS, "lambda: X.var(ddof=1)", "lambda: Z.var(ddof=1)", "NameError"),
        (CHECKS, "BIASED = ", "BIASED = = ", "SyntaxError"),
        (SOLUTION, "python wrong biased", "python worng", "`worng` is not one of"),
        (STUB, "def standardise(x)", "def standardise(sample)", "call `standardise(x)`"),
        (STUB, "```python answer\nvariance = ...\n```", "```python answer\nx = 1", "never closed"),
        (CHECKS, "lambda sigma, n: sigma**2 / n", "lambda sd, n: sd**2 / n", "takes `sd`"),
        (CHECKS, "np.sqrt(my_variance /", "np.root(my_variance /", "marking `my_error`"),
        (SOLUTION, "python wrong biased", "python wrong baised", 'no mistake "baised"'),
        (SOLUTION, "1: Seven", "one: Seven", "POINTS: text"),
    ],
)
def test_a_mistake_in_a_source_names_the_file_and_line(checkout, file, old, new, cause):
    line = checkout.edit(file, old, new)
    done = checkout.linmod("release", "spread")
    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: {file}:{line}: ")
    assert cause in done.stderr


def test_new_overwrites_nothing(checkout):
    checkout.edit(STUB, "The spread", "My spread")
    assert "already exists" in checkout.linmod("new", "spread").stderr
    assert "My spread" in (checkout.path / STUB).read_text()
    assert "cannot name" in checkout.linmod("new", "../up").stderr


def test_the_instructors_page_lists_every_assignment_with_its_points():
    page = (ROOT / "docs/instructors.md").read_text(encoding="utf-8")
    listed = {
        name: float(points) for name, points in re.findall(r"(?m)^\| `(\w+)` .* ([\d.]+) \|$", page)
    }
    assert listed == {name: shipped(name).assignment.points for name in listed}
    assert len(listed) >= 14
