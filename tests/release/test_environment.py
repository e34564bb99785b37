"""The handout, the grader and Gradescope have one environment."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.errors import LinmodError
from autograder.grading.batch import open_sandbox
from autograder.release.environment import gradescope_requirements, student_requirements
from tests.classroom import HOMEWORK


def names(lines):
    return {re.match(r"[\w-]+", line)[0] for line in lines}


def test_the_grader_and_gradescope_have_all_that_students_may_import():
    declared = names(student_requirements(HOMEWORK).splitlines()) - {"otter-grader", "jupyterlab"}
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    pinned = names(gradescope_requirements(HOMEWORK).splitlines())
    assert declared <= names(project["dependencies"]) & pinned
    assert pinned.isdisjoint({"flask", "waitress", "typer", "jupyterlab"})


def test_a_course_adds_to_it_and_grading_waits_until_that_is_installed():
    homework = replace(HOMEWORK, packages=("pytest>=8", "not-installed[all]>=2"))
    for requirements in (student_requirements, gradescope_requirements):
        assert requirements(homework).splitlines()[-2:] == list(homework.packages)
    with (
        pytest.raises(LinmodError, match=r"not-installed.*pip install"),
        open_sandbox(homework),
    ):
        pass
