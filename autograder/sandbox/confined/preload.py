"""What the template loads and tries once, so that no submission has to."""

import gc
import importlib
import random
import warnings

import numpy as np

LIBRARIES = (
    # Ours cannot be imported from behind the walls.
    "autograder.selfcheck.formulas",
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
import io
import numpy as np
import pandas as pd
import sympy as sp
from scipy import linalg, optimize, stats

table = pd.read_csv(io.StringIO("a,b,c\\n1,2.5,x\\n3,1.5,y"))
print(table, table[["a", "b"]].to_numpy(), table[table.c == "x"].b.mean())
square = np.eye(2) + np.random.default_rng(0).random()
print(np.median(square), np.unique(square), linalg.solve(square, square), stats.norm.cdf(square))
optimize.minimize(lambda point: point @ point, np.ones(2))

k, m = sp.symbols("k m", integer=True, positive=True)
p, q = sp.symbols("p q", positive=True)
r = sp.Symbol("r", real=True)
A, u, v = sp.MatrixSymbol("A", k, m), sp.MatrixSymbol("u", k, 1), sp.MatrixSymbol("v", m, 1)
matrix = (A.T * A * p - sp.Identity(m) / 3).inv() * (v + A.T * u) / q**2
scalar = sp.Trace((u + A * v).T * u) / (3 * p) - k * sp.log(sp.pi * q) + 0.5 * (v.T * v)[0, 0]
curve = sp.exp(-r * p) / sp.sqrt(q + r**2) + sp.Rational(1, 3)
print(matrix, scalar, sp.Trace(u.T * A * v).diff(v), sp.simplify(curve.diff(r).subs(r, 1)))
print(sp.solve(p * r - q, r), sp.factor(sp.expand((p - r) ** 2)), sp.Matrix([[p, 1], [1, q]]).inv())
"""
"""Arbitrary work that makes the libraries do their late imports and fill their dispatch tables.

A student could read it from memory, so it must resemble no answer.
"""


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
