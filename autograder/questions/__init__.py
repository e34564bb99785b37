"""What an assignment's checks are written with. docs/checks.md explains each name."""

from autograder.questions.assignment import Assignment
from autograder.questions.choice import Choice
from autograder.questions.formula import Formula
from autograder.questions.function import Function
from autograder.questions.marker import Marker
from autograder.questions.number import Number
from autograder.questions.proof import Proof
from autograder.questions.question import Derivation, Plot, Question, Written
from autograder.questions.recipes import Mistake
from autograder.selfcheck.tolerance import COMPUTED, ITERATED, LOG, TYPED, Tolerance
from autograder.selfcheck.work import Array

__all__ = [
    "COMPUTED",
    "ITERATED",
    "LOG",
    "TYPED",
    "Array",
    "Assignment",
    "Choice",
    "Derivation",
    "Formula",
    "Function",
    "Marker",
    "Mistake",
    "Number",
    "Plot",
    "Proof",
    "Question",
    "Tolerance",
    "Written",
]
