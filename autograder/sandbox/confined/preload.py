"""What the template loads and tries once, so that no submission has to."""

import contextlib
import functools
import gc
import importlib.machinery
import importlib.util
import random
import sys
import warnings
from typing import Any

import numpy as np

from autograder.sandbox import protocol
from autograder.sandbox.confined import older_libraries
from autograder.sandbox.confined.shell import Output, Shell
from autograder.selfcheck.barred import barring
from autograder.selfcheck.namespace import Namespace

WARM_UPS = {
    "numpy": """\
import numpy as np, numpy.polynomial, scipy.special
from scipy import linalg, optimize
square = np.eye(2) + np.random.default_rng(0).random()
print(np.median(square), np.unique(square), linalg.solve(square, square))
optimize.minimize(lambda point: point @ point, np.ones(2))
np.loadtxt(["1,2"], delimiter=",")
""",
    "stats": """\
from scipy import stats
stats.norm.cdf([1, 2]), stats.t.ppf(0.6, 3)
""",
    "pandas": """\
import io, pandas as pd
table = pd.read_csv(io.StringIO("a,b,c\\n1,2.5,x\\n3,1.5,y"))
print(table, table[["a", "b"]].to_numpy(), table[table.c == "x"].b.mean())
""",
    "sympy": """\
import sympy as sp
k, m = sp.symbols("k m", integer=True, positive=True)
p, q = sp.symbols("p q", positive=True)
r = sp.Symbol("r", real=True)
A, u, v = sp.MatrixSymbol("A", k, m), sp.MatrixSymbol("u", k, 1), sp.MatrixSymbol("v", m, 1)
matrix = (A.T * A * p - sp.Identity(m) / 3).inv() * (v + A.T * u) / q**2
scalar = sp.Trace((u + A * v).T * u) / (3 * p) - k * sp.log(sp.pi * q) + 0.5 * (v.T * v)[0, 0]
curve = sp.exp(-r * p) / sp.sqrt(q + r**2) + sp.Rational(1, 3)
print(matrix, scalar, sp.Trace(u.T * A * v).diff(v), sp.simplify(curve.diff(r).subs(r, 1)))
print(sp.solve(p * r - q, r), sp.factor(sp.expand((p - r) ** 2)), sp.Matrix([[p, 1], [1, q]]).inv())
""",
    "statsmodels": """\
import statsmodels.api as sm, statsmodels.formula.api as smf
smf.ols("a ~ b", {"a": [1, 4, 2, 8], "b": [3, 1, 4, 1]}).fit().bse
""",
    "sklearn": """\
from sklearn import linear_model, metrics, model_selection, pipeline, preprocessing
linear_model.LinearRegression().fit([[1], [2], [4]], [3, 1, 4])
""",
    "seaborn": "import seaborn",
    # Its notebook bar needs a browser.
    "tqdm": """\
import tqdm, tqdm.auto, tqdm.notebook
tqdm.notebook.tqdm = tqdm.notebook.tqdm_notebook = tqdm.tqdm
tqdm.notebook.trange = tqdm.notebook.tnrange = tqdm.trange
""",
}
"""Arbitrary work that makes each library do its late imports and fill its dispatch tables.

A student could read it from memory, so it must resemble no answer.
"""

# Ours cannot be read from behind the walls, and it loads SymPy, which few assignments need.
_FORMULAS = importlib.util.find_spec("autograder.selfcheck.formulas")
assert _FORMULAS and isinstance(_FORMULAS.loader, importlib.machinery.SourceFileLoader)
_FORMULAS_CODE = _FORMULAS.loader.get_code(_FORMULAS.name)


@functools.cache
def formulas() -> None:
    assert _FORMULAS and _FORMULAS_CODE
    module = sys.modules[_FORMULAS.name] = importlib.util.module_from_spec(_FORMULAS)
    exec(_FORMULAS_CODE, vars(module))


@functools.cache
def load(shell: Shell, library: str) -> None:
    """Run its warm-up in the template, and forget the variables."""
    if library in ("statsmodels", "seaborn"):
        load(shell, "pandas")
    before = dict(shell.variables)
    with contextlib.redirect_stdout(Output()):
        for statement in shell.parse(0, WARM_UPS[library]):
            warnings.simplefilter("ignore")
            # A newer library may dislike a line, which only costs time.
            with contextlib.suppress(Exception):
                shell.execute(0, statement, last=False)
    shell.variables.clear()
    shell.variables.update(before)
    match library:
        case "numpy":
            older_libraries.numpy()
            older_libraries.scipy()
            _warm_our_own_code()
        case "pandas":
            older_libraries.pandas()
        case "sympy":
            formulas()
            sys.modules["sympy"].MatMul.could_extract_minus_sign = _has_minus_sign
    # Keep the collector off the libraries: each object it visits is a page to copy.
    gc.freeze()


def _warm_our_own_code() -> None:
    """Python rewrites code as it first runs it, which would copy those pages in every fork."""
    work = Namespace({"f": lambda a: (a @ a, [1.5, 2]), "x": np.eye(2)})
    calls = barring([[np.eye(2)]], ["solve"])
    for _ in range(20):
        protocol.pack([work.value("x"), work.show("x"), *work.call("f", calls)])


def _has_minus_sign(product: Any) -> bool:
    """SymPy's own first negates the product and simplifies it, which is most of printing one."""
    return bool(product.args[0].is_Number and product.args[0].is_extended_negative)


def seed() -> None:
    """Make unseeded simulations repeat, so that grading twice gives the same marks."""
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
