"""Loads an assignment's checks."""

import runpy
import traceback
from functools import cache
from pathlib import Path

from autograder.course.sources import checks_path, fault, require
from autograder.errors import LinmodError
from autograder.questions import Assignment


@cache
def load_assignment(name: str) -> Assignment:
    require(name)
    try:
        module = runpy.run_path(str(checks_path(name)))
    except Exception as error:
        raise in_checks(name, error) from error
    assignment = module.get("ASSIGNMENT")
    if not isinstance(assignment, Assignment):
        raise fault(checks_path(name), None, "it must set `ASSIGNMENT = Assignment([...])`")
    assignment.name = name
    return assignment


def in_checks(name: str, error: Exception, doing: str = "") -> LinmodError:
    """An exception from the author's code, pinned to their line."""
    path = checks_path(name)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename).resolve() == path]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    return fault(path, line, f"{doing}{type(error).__name__}: {error}")
