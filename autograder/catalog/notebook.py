"""Fills in a handout, and writes cells as a notebook file."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace

from autograder.answers.personal import ID_VARIABLE
from autograder.catalog.handout import BLANK_ID, HandoutCell
from autograder.catalog.paper import Paper
from autograder.catalog.solution import load_solution
from autograder.cells import Cell

SAMPLE_ID = "sample-0000"


def solved_cells(
    paper: Paper, answers: Mapping[str, str] | None = None, student_id: str = SAMPLE_ID
) -> list[HandoutCell]:
    """The handout with `answers` filled in, and the solution wherever they are silent."""
    solution = load_solution(paper.assignment.name)
    chosen = {name: worked.answer for name, worked in solution.items()} | dict(answers or {})
    typed_id = f"{ID_VARIABLE} = {json.dumps(student_id)}"
    return [
        replace(cell, source=chosen[cell.question])
        if cell.role == "answer"
        else replace(cell, source=cell.source.replace(BLANK_ID, typed_id))
        for cell in paper.handout.cells
    ]


def notebook_json(cells: Iterable[Cell]) -> str:
    """In nbformat 4.5. The `nbformat` package would add most of a second to every command."""
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = {
        "cells": [
            {
                "cell_type": cell.kind,
                "id": f"cell-{number}",
                "metadata": {},
                "source": cell.source.splitlines(keepends=True),
                **({"execution_count": None, "outputs": []} if cell.kind == "code" else {}),
            }
            for number, cell in enumerate(cells)
        ],
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1) + "\n"
