import pickle

import numpy as np
import pytest

from autograder.selfcheck.barred import barring, refusal
from autograder.selfcheck.namespace import Namespace

BARRED = ["cholesky", "solve", "inv", "expit", "std", "LinearRegression", "norm"]


def refused(source):
    variables = {"__name__": "__main__"}
    exec(f"import numpy as np, scipy.linalg, scipy.special\n{source}", variables)
    calls = pickle.loads(pickle.dumps(barring([[2 * np.eye(2)]], BARRED)))
    replies = Namespace(variables).call("f", calls)
    assert refusal(replies) or isinstance(replies[0], np.ndarray)
    return refusal(replies) and refusal(replies).message.split("`")[1]


@pytest.mark.filterwarnings("ignore:the matrix subclass")
@pytest.mark.parametrize(
    ("source", "routine"),
    [
        ("f = lambda A: np.linalg.cholesky(A)", "cholesky"),
        ("f = np.linalg.cholesky", "cholesky"),
        ("f = lambda A: scipy.linalg.cholesky(A)", "cholesky"),
        ("from scipy.linalg import solve as s\nf = lambda A: s(A, A)", "solve"),
        ("def f(A):\n from numpy.linalg import inv as i\n return i(A)", "inv"),
        ("g = lambda A: getattr(np.linalg, 'in' + 'v')(A)\nf = lambda A: g(A)", "inv"),
        ("from scipy.special import expit as s\nf = lambda A: s(A)", "expit"),
        ("expit = lambda A: scipy.special.expit(A)\nf = lambda A: expit(A)", "expit"),
        ("f = lambda A: A.std()", "std"),
        ("f = lambda A: A.view(np.matrix).I", "inv"),
        ("f = lambda A: A.view(np.matrix) ** -1", "inv"),
        ("f = lambda A: np.linalg.matrix_power(A, -1)", "inv"),
        ("f = lambda A: np.linalg.tensorsolve(A, A[0])", "solve"),
    ],
)
def test_a_barred_routine_is_caught_under_any_name(source, routine):
    assert refused(source) == routine


@pytest.mark.parametrize(
    "source",
    [
        "def solve(A): return A\nf = lambda A: solve(A)",
        "def expit(A): return 1 / (1 + np.exp(-A))\nf = lambda A: expit(A)",
        "f = lambda A: np.sqrt(A)\nnp.linalg.cholesky(f(np.eye(2)))",
        "f = lambda A, test=False: np.linalg.inv(A) if test else A",
        "f = lambda A: np.linalg.cond(A, 1)",
        "f = lambda A: np.linalg.matrix_power(A, 2)",
    ],
)
def test_own_functions_tests_and_a_librarys_inner_workings_are_allowed(source):
    assert not refused(source)
