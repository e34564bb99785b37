"""The data that an assignment hands out, for its checks to work on."""

from functools import cache
from pathlib import Path

import numpy as np

from autograder.questions import Array


@cache
def columns(assignment: str, file: str) -> dict[str, Array]:
    """Each column of a CSV in the assignment's `data/`: floats, or strings if it is not numeric."""
    # Under stock Otter this runs with no more than a student's packages, so not through `catalog`.
    path = Path(__file__).parents[2] / "assignments" / assignment / "data" / file
    table = np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8")
    return {
        name: table[name] if table[name].dtype.kind == "U" else table[name].astype(float)
        for name in table.dtype.names or ()
    }
