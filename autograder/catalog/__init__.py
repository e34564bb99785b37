"""Reads an assignment from its three places: the checks, the stub and the solution."""

from autograder.catalog.checks import load_assignment
from autograder.catalog.handout import Handout, HandoutCell, load_handout
from autograder.catalog.notebook import SAMPLE_ID, notebook_json, solved_cells
from autograder.catalog.paper import Paper, bundled_paper, keep_table, kept_table, load_paper
from autograder.catalog.places import names
from autograder.catalog.solution import RubricItem, Worked, load_solution

__all__ = [
    "SAMPLE_ID",
    "Handout",
    "HandoutCell",
    "Paper",
    "RubricItem",
    "Worked",
    "bundled_paper",
    "keep_table",
    "kept_table",
    "load_assignment",
    "load_handout",
    "load_paper",
    "load_solution",
    "names",
    "notebook_json",
    "solved_cells",
]
