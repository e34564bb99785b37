"""Turns submissions into results: the checks run here, and the students' code in the sandbox."""

from autograder.grading.batch import grade_all, render_figures
from autograder.grading.marking import Job

__all__ = ["Job", "grade_all", "render_figures"]
