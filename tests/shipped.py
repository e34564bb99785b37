"""The shipped assignments, as the tests of their content need them."""

import runpy
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from autograder.course.composing import compose
from autograder.course.settings import Course

ROOT = Path(__file__).parents[1]


@cache
def shipped(name):
    """As homework with every question, extras included."""
    return compose(Course(Path("no such course")), name, extras=True)


@cache
def checks_of(name):
    """The names that its checks.py defines."""
    return SimpleNamespace(**runpy.run_path(str(ROOT / "solutions" / name / "checks.py")))
