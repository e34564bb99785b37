"""The data that an assignment hands out, for its checks to work on."""

import csv
import sys
from functools import cache
from pathlib import Path

import numpy as np

from autograder.questions import Array


def columns(assignment: str, file: str) -> dict[str, Array]:
    """Each column of a CSV in the assignment's `data/`: floats, or strings if it is not numeric."""
    # Each stored release has its own copy of the data, beside its copy of the calling checks.py.
    root = Path(sys._getframe(1).f_globals["__file__"]).parents[2]
    return _read(root / "assignments" / assignment / "data" / file)


@cache
def _read(path: Path) -> dict[str, Array]:
    lines = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    header, *rows = (row for row in lines if any(row))
    for row in rows:
        if len(row) != len(header) or not all(row):
            raise ValueError(f"data/{path.name}: the row {row} does not fill the columns {header}")
    return dict(zip(header, map(_numeric, np.array(rows).T), strict=True))


def _numeric(column: Array) -> Array:
    try:
        return column.astype(float)
    except ValueError:
        return column
