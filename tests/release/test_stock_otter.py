"""Each release, in a real kernel with stock Otter and without this package."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.course.composing import compose
from autograder.course.settings import Course
from autograder.course.sources import PACKAGES, SHIPPED, source_names


@pytest.fixture
def otter_run(student_environment, tmp_path):
    def run(release, notebook, *options, **variables):
        command = ["python", "-m", "otter", "run", "-a", release / "autograder.zip", *options]
        done = subprocess.run(
            [*command, notebook],
            env=student_environment | variables,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        tests = json.loads((tmp_path / "results.json").read_text())["tests"]
        return {test["name"]: test["score"] for test in tests if test.get("max_score")}

    return run


def automatic_points(name):
    """Without the extra questions, which a release leaves out."""
    released = compose(Course(Path("no such course")), name)
    return {q.name: q.points for q in released.assignment.questions if not q.manual}


@pytest.mark.parametrize("name", source_names(SHIPPED))
def test_the_solution_runs_cleanly_and_gets_every_point(name, released, otter_run):
    # With --debug, Otter stops at the first cell that raises.
    scores = otter_run(released(name), released(name) / f"solution/{name}.ipynb", "--debug")
    assert scores == automatic_points(name)


@pytest.mark.parametrize("name", ["mle_derivation", "survival"])
def test_the_stub_runs_cleanly_and_gets_none(name, released, otter_run):
    scores = otter_run(released(name), released(name) / f"student/{name}.ipynb", "--debug")
    assert scores == dict.fromkeys(automatic_points(name), 0)


def test_partial_credit_and_carried_errors_agree_with_linmod_grade(released, otter_run, tmp_path):
    name = "cholesky_ridge"
    notebook = json.loads((released(name) / f"solution/{name}.ipynb").read_text())
    script = "\n".join("".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == "code")
    script = script.replace("X.T @ X + np.eye(2)", "X.T @ X").replace("(b[i] - ", "(b[i] + ")
    (tmp_path / "slips.py").write_text(script)
    command = [sys.executable, "-m", "autograder", "grade", name, "slips.py", "--json"]
    (ours,) = json.loads(subprocess.check_output(command, cwd=tmp_path))
    scores = {
        q["name"]: q["score"] for q in ours["questions"] if q["name"] in automatic_points(name)
    }
    assert otter_run(released(name), tmp_path / "slips.py") == scores
    assert scores == automatic_points(name) | {"ridge_system": 1, "forward_solve": 0.25}


def test_the_zip_works_where_linmod_itself_comes_first_on_the_path(released, otter_run):
    name = "cholesky_ridge"
    notebook = released(name) / f"solution/{name}.ipynb"
    assert otter_run(released(name), notebook, PYTHONPATH=str(PACKAGES)) == automatic_points(name)
