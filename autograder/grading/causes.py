"""Say why an answer has no value, when the reason lies in how the notebook ran."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace

from autograder.notebook.cells import Cell
from autograder.questions.question import Verdict
from autograder.sandbox.work import Reading


def explained(
    name: str, verdict: Verdict, reading: Reading, cells: Sequence[Cell], ours: Container[str]
) -> Verdict:
    """The verdict with its cause. `ours` holds the handout's own cells, which are no evidence."""
    if verdict.status in ("correct", "grader_error"):
        return verdict
    if fault := reading.fault:
        if fault.package:
            feedback = (
                f"This answer needs the package `{fault.package}`, which the grader cannot import."
                " It will be marked once the staff have seen to that."
            )
            return Verdict("grader_error", verdict.score, feedback)
        if verdict.status == "blank":
            return Verdict(fault.stop.status, feedback=f"`{name}` has no value. {fault}")
        # The value is half made, or left from earlier. A longer time-out may still mend it.
        status = "timeout" if fault.stop.status == "timeout" else verdict.status
        return replace(verdict, status=status, feedback=f"{verdict.feedback}\n{fault}".strip())
    if verdict.status == "blank" and not reading.defined:
        return replace(verdict, feedback=_undefined(name, cells, ours))
    return verdict


def _undefined(name: str, cells: Sequence[Cell], ours: Container[str]) -> str:
    definition = re.compile(rf"^[ \t]{{0,40}}(def {name}\b|{name} ?=)", re.MULTILINE)
    for index, cell in enumerate(cells):
        if cell.kind != "code" and cell.source not in ours and definition.search(cell.source):
            kind = "a Markdown" if cell.kind == "markdown" else "a raw"
            return f"`{name}` is in cell {index + 1}, which is {kind} cell and so is never run."
    return f"No code that ran defines `{name}`. Was its cell deleted, or the name changed?"
