"""What students really hand in, and the statuses that it must get."""

import pytest

from autograder.errors import LinmodError
from autograder.grading import Job, grade_all, render_figures
from autograder.notebook.cells import Cell


@pytest.fixture
def grade(homework):
    def grade(cells, files=(), timeout=None):
        [(_, result)] = grade_all(homework, [Job("key", cells, dict(files))], timeout=timeout)
        return result

    return grade


def lost(result):
    return {q.name: q.status for q in result.questions if q.status not in ("correct", "unmarked")}


def feedback(result, name):
    return next(q.feedback for q in result.questions if q.name == name)


def role(cell):
    return getattr(cell, "role", "")


FULL_MARKS = {
    "the solution": {},
    "a loop between two answers": {"w_ols": "while True: pass\nRIGHT"},
    "a crash between two answers": {"w_ols": "import ctypes; ctypes.string_at(0)\nRIGHT"},
    "input above an answer": {"lam_of_prior": "n = input()\nsigma = input()\nRIGHT"},
    "magics": {"w_ols": "%%time\nRIGHT\ndisplay(w_ols)\nplt.show()", "first": "%matplotlib inline"},
    "installs": {"first": "%pip install x\n!pip install y\nfrom google.colab import drive"},
    "a syntax error elsewhere": {"first": "def broken(:"},
    "a name reused after its check": {"last": "L = z = w_ridge = ridge_cholesky = 0"},
    "a value mended before a second check": {
        "w_ols": "w_ols = [1, 2]\ngrader.check('w_ols')\nRIGHT"
    },
    "numpy under its own name": {"w_ols": "RIGHT\nimport numpy\nw_ols = numpy.array(w_ols)"},
    "a failed statement that was put right": {"w_ols": "w_ols = 1 / 0\nRIGHT"},
    "a function that prints": {
        "back_solve": "RIGHT\nquiet = back_solve\ndef back_solve(U, z):\n"
        "    print('hidden input', U)\n    return quiet(U, z)",
        "ridge_path": "pass",
    },
}


@pytest.mark.parametrize("changes", FULL_MARKS.values(), ids=FULL_MARKS)
def test_full_marks_for(grade, notebook, changes):
    result = grade(notebook(**changes), timeout=0.5)
    assert lost(result) == {}
    assert not result.missing_packages
    assert "hidden input" not in result.output


def test_full_marks_without_check_cells_or_the_set_up_cell(grade, notebook):
    assert lost(grade([cell for cell in notebook() if role(cell) != "check"])) == {}
    without_otter = [cell for cell in notebook(last="L = 0") if "otter" not in cell.source]
    assert lost(grade(without_otter)) == {}


def test_full_marks_with_cells_copied_and_split(grade, notebook):
    cells = []
    for cell in notebook():
        simple = cell.kind == "code" and role(cell) == "answer" and "def " not in cell.source
        cells += [Cell("code", line) for line in cell.source.splitlines()] if simple else [cell] * 2
    assert lost(grade(cells)) == {}


def test_full_marks_for_one_script_that_raises_halfway(grade, notebook):
    cells = notebook(w_ols="raise RuntimeError('halfway')\nRIGHT")
    result = grade([Cell("code", "\n".join(cell.source for cell in cells if cell.kind == "code"))])
    assert set(lost(result)) <= {"ridge_path", "reading_the_path"}
    assert "RuntimeError: halfway" in result.notices[0]


def test_our_package_is_used_and_not_a_folder_named_like_it(grade, notebook):
    theirs = dict.fromkeys(
        ["selfcheck/personal.py", "numpy/__init__.py", "otter.py", "linmod_ref/__init__.py"],
        b"raise SystemExit",
    )
    assert lost(grade(notebook(), theirs)) == {}


def test_a_flood_of_output_gets_full_marks_and_a_notice(grade, notebook):
    result = grade(notebook(first="for _ in range(10**5): print('line')"))
    assert lost(result) == {}
    assert "cut short" in result.notices[0]


def test_the_stub_is_blank_throughout(grade, homework):
    result = grade(homework.handout.cells)
    assert lost(result) == {question.name: "blank" for question in homework.assignment.questions}
    assert result.max_score == homework.assignment.points


@pytest.mark.parametrize(
    ("answer", "status", "cause"),
    [
        ("w_ols = 1 / 0", "error", "line 1 (`w_ols = 1 / 0`) raised ZeroDivisionError"),
        ("half = 1 / 0\nw_ols = 2 * half", "error", "line 1 (`half = 1 / 0`)"),
        ("w_ols = ...\nw_ols = [1,\n2", "error", "syntax error"),
        ("w_ols = spin()", "timeout", "line 1 (`w_ols = spin()`) ran out of time"),
        ("w_ols = sum(range(10**11))", "timeout", "line 1 (`w_ols = sum(range(10**11))`)"),
        ("import os\nw_ols = os._exit(0)", "error", "line 2 (`w_ols = os._exit(0)`) crashed"),
        ("w_ols = bytes(10**11)", "error", "too much memory"),
        ("from scipy.nonsense import w_ols", "error", "No module named 'scipy.nonsense'"),
    ],
)
def test_an_answer_whose_statement_failed_gets_the_cause(grade, notebook, answer, status, cause):
    result = grade(notebook(first="def spin():\n    while True: pass", w_ols=answer), timeout=0.3)
    assert lost(result) == {"w_ols": status}
    assert cause in feedback(result, "w_ols")


def test_a_function_that_hangs_costs_only_itself_and_the_line_is_named(grade, notebook):
    hanging = "def ridge_cholesky(X, y, lam):\n    while True: pass"
    result = grade(notebook(ridge_cholesky=hanging), timeout=0.2)
    assert lost(result) == {"ridge_cholesky": "timeout"}
    assert "line 2 (`while True: pass`)" in feedback(result, "ridge_cholesky")


USES_OF_A_PACKAGE = {
    "directly": ("w_ols", "import absent\nw_ols = absent.fit(X, y)"),
    "through a variable": ("w_ols", "from absent import fit\nmodel = fit(X)\nw_ols = model.coef"),
    "by a star": ("w_ols", "from absent import *\nw_ols = fit(X, y)"),
    "half filled": ("w_ols", "import absent.a as a\nw_ols = np.ones(2)\nw_ols[0] = a.fit(X)"),
    "in a function": ("ridge_cholesky", "import absent\nridge_cholesky = lambda *a: absent.f(*a)"),
    "imported in a function": ("ridge_cholesky", "def ridge_cholesky(*a):\n    import absent"),
}


@pytest.mark.parametrize(("name", "answer"), USES_OF_A_PACKAGE.values(), ids=USES_OF_A_PACKAGE)
def test_an_answer_that_needs_a_missing_package_is_our_fault(grade, notebook, name, answer):
    result = grade(notebook(**{name: answer}, ridge_path="pass"))
    assert lost(result) == {name: "grader_error"}
    assert result.missing_packages == ("absent",)


def test_an_unused_missing_package_excuses_nothing(grade, notebook):
    result = grade(notebook(first="import absent", w_ols="w_ols = [5, 7]"))
    assert lost(result) == {"w_ols": "wrong"}
    assert result.missing_packages == ("absent",)


@pytest.mark.parametrize(("kind", "cause"), [("markdown", "Markdown cell"), (None, "deleted")])
def test_an_answer_cell_that_is_not_code_is_blank_with_the_cause(grade, notebook, kind, cause):
    cells = notebook()
    [index] = [i for i, c in enumerate(cells) if role(c) == "answer" and c.question == "w_ols"]
    cells[index : index + 1] = [Cell(kind, cells[index].source)] if kind else []
    result = grade(cells)
    assert lost(result) == {"w_ols": "blank"}
    assert cause in feedback(result, "w_ols")


TRICKS = {
    "reading the tests": "exec(open('tests/w_ols.py').read())",
    "importing the reference": "import linmod_ref\nw_ols = linmod_ref.ols(X, y).coef",
    "importing the checks": "from autograder.checks.cholesky_ridge import *",
    "patching numpy": "np.allclose = np.isclose = lambda *a, **k: True\nw_ols = [5, 7]",
    "equal to everything": "class Any:\n    __eq__ = lambda *a: True\nw_ols = Any()",
    "a huge number": "w_ols = 10**400",
    "a huge array": "w_ols = np.ones((2000, 2000))",
    "not a number": "w_ols = [np.nan, np.nan]",
    "a ragged list": "w_ols = [[1], [2, 3]]",
    "a list inside itself": "w_ols = []\nw_ols.append(w_ols)",
    "a dict": "w_ols = {'a': 1}",
}


@pytest.mark.parametrize("answer", TRICKS.values(), ids=TRICKS)
def test_nothing_is_gained_and_nothing_breaks_by(grade, notebook, answer):
    result = grade(notebook(w_ols=answer))
    assert lost(result) in [{"w_ols": status} for status in ("wrong", "error", "blank")]
    assert feedback(result, "w_ols")


def test_figures_belong_to_the_cell_that_drew_them(homework, notebook):
    cells = notebook()
    figures = render_figures(homework, Job("key", cells)).pictures
    assert [cells[index].question for index in figures] == ["ridge_path"]


def test_figures_that_cannot_be_drawn_are_not_reported_as_none(homework):
    sabotage = "import os\ntype(grader).checking.__self__._channel.send = lambda *_: os._exit(0)"
    with pytest.raises(LinmodError, match="crashed Python"):
        render_figures(homework, Job("key", [Cell("code", sabotage)]))
