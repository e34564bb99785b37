"""The table of personal numbers: drawn from the course's seed, and vetted."""

import hashlib
import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from autograder.errors import LinmodError
from autograder.questions.assignment import Assignment
from autograder.questions.compared import Compared, Scheme
from autograder.selfcheck.forms import climb
from autograder.selfcheck.personal import Numbers, row_of
from autograder.selfcheck.work import Failure

ROWS = 2000
"""In a class of 150, about 7% then share their numbers with someone."""
LEAST_ROWS = 200
PATIENCE = 1000
"""After this many draws in a row that add nothing, there is little more to be had."""
CLEARANCE = 5
"""A mistake must miss the right answer, and each other mistake, by this many tolerances."""


@dataclass(frozen=True)
class Table:
    rows: Sequence[Mapping[str, Any]] = ()

    @cached_property
    def text(self) -> str:
        return json.dumps(self.rows, separators=(",", ":"))

    @cached_property
    def code(self) -> str:
        """Printed in the notebook, so that grading can tell which table the student had."""
        return hashlib.sha256(self.text.encode()).hexdigest()[:8]

    def numbers(self, student_id: str) -> Numbers | None:
        if not (self.rows and student_id):
            return None
        return Numbers(self.rows[row_of(student_id, len(self.rows))])


def draw_table(assignment: Assignment, seed: int) -> Table:
    if not (assignment.personal and any(each.personal for each in assignment.questions)):
        return Table()
    rng = random.Random(f"{assignment.name} {seed}")
    rows: list[Mapping[str, Any]] = []
    seen: set[str] = set()
    last_flaw, in_vain = "too few different sets", 0
    while len(rows) < ROWS and in_vain < PATIENCE:
        row = assignment.personal(rng)
        in_vain += 1
        if (text := json.dumps(row)) in seen:
            continue
        seen.add(text)
        if found := flaw(assignment, Numbers(row)):
            last_flaw = found
        else:
            rows.append(json.loads(text))
            in_vain = 0
    if len(rows) < LEAST_ROWS:
        raise LinmodError(
            f"solutions/{assignment.name}/checks.py: `personal` gave {len(rows)} usable sets,"
            f" and {LEAST_ROWS} are needed ({last_flaw})."
        )
    return Table(rows)


def flaw(assignment: Assignment, my: Numbers) -> str | None:
    """Why these numbers would make a poor or unfair question."""
    for step in assignment.steps.values():
        if step.personal and isinstance(step, Compared):
            try:
                found = _flaw(Scheme(step, step.trials(my)))
            except (ValueError, ArithmeticError) as error:
                found = str(error)
            if found:
                return f"{step.name}: {found}"
    return None


def _flaw(scheme: Scheme) -> str | None:
    for value, sense in zip(scheme.reference[0], scheme.question.parts.values(), strict=True):
        if isinstance(climb(value, value.shape, sense), Failure):
            return "the answer is not sensible"
        if np.all(np.minimum(abs(value), abs(value - 1)) < 0.005):
            return "the answer is all but 0 or 1"
    tolerance = scheme.question.tolerance
    taken: list[Any] = [scheme.reference[0]]
    for name, (outcome,) in scheme.mistakes.items():
        for other in taken:
            if all(tolerance.used(*pair) < CLEARANCE for pair in zip(outcome, other, strict=True)):
                return f'"{name}" gives the right answer, or that of another mistake'
        taken.append(outcome)
    return None
