"""What the template loads and tries once, so that no submission has to."""

import gc
import importlib
import random
import warnings

import numpy as np

LIBRARIES = (
    # Ours cannot be imported from behind the walls.
    "autograder.answers.formulas",
    "numpy.linalg",
    "numpy.polynomial",
    "numpy.random",
    "scipy.linalg",
    "scipy.optimize",
    "scipy.special",
    "scipy.stats",
    "sympy",
    "matplotlib.pyplot",
    "pandas",
)

REHEARSAL = """\
%matplotlib inline
import numpy as np
"""
"""Ordinary work, of no assignment, that makes the libraries do their lazy imports."""


def load() -> None:
    warnings.simplefilter("ignore")
    for name in LIBRARIES:
        importlib.import_module(name)


def settle() -> None:
    """Keep the collector off the libraries: each object it visits is a page to copy."""
    gc.freeze()


def seed() -> None:
    """Make unseeded simulations repeat, so that grading twice gives the same marks."""
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
