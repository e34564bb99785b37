import linecache

import numpy as np
import pytest
import sympy as sp

from autograder.selfcheck import namespace
from autograder.selfcheck.namespace import Namespace
from autograder.selfcheck.wording import in_words
from tests.selfcheck.test_formulas import X, at, d, n, s, w, y


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        (X * (y - X * w), "`X` is n by d, and then `-X*w + y` is n by 1. Is a transpose missing?"),
        (X.inv() * y, "Only a square matrix has an inverse, and `X` is n by d"),
        (X.T * y / (X.T * X), "put its inverse on the left"),
        ((y - X * w) ** 2, "squared length"),
        (X.T * X + s * sp.Identity(n), "is n by n, but `X.T*X` is d by d"),
        (sp.Trace(X), "Only a square matrix has a trace"),
        ((X * w).diff(w, 2), "Differentiate a scalar"),
    ],
)
def test_a_formula_with_no_value_is_explained_in_its_symbols(formula, words):
    assert words in at(formula)[0].message


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda: 1 / (X.T * X), "divided by a matrix, and `X.T*X` is d by d"),
        (lambda: X.T * X + s, "A scalar cannot be added"),
        (lambda: np.log(s), "cannot work on symbols"),
        (lambda: np.linalg.inv(X.T * X), "cannot work on symbols"),
        (lambda: sp.eye(d), "`sp.Identity`"),
        (lambda: s ^ 2, "`**`"),
        (lambda: X.T.dot(y), "written `*`"),
        (lambda: sp.ones(1, 2) * sp.ones(1, 2), "is 1 by 2, and then"),
    ],
)
def test_so_is_one_that_cannot_be_built(slip, words):
    with pytest.raises(Exception) as caught:
        slip()
    assert words in in_words(caught.value)


def work(source):
    linecache.cache["<cell>"] = (0, None, source.splitlines(keepends=True), "<cell>")
    variables = {"__name__": "__main__", "np": np}
    exec(compile(source, "<cell>", "exec"), variables)
    return Namespace(variables)


@pytest.mark.parametrize("use", ["L[0]", "L @ b", "np.linalg.inv(L)", "float(L)"])
def test_a_function_that_needs_an_earlier_blank_names_it(use):
    [reply] = work(f"L = ...\ndef f(b):\n    return {use}").call("f", [[np.ones(2)]])
    assert reply.message == "It needs `L`, which is still `...`."


def test_a_long_function_is_cut_at_the_end_of_a_line(monkeypatch):
    monkeypatch.setattr(namespace, "MAX_SHOWN", 60)
    shown = work("def f(b):\n" + "    length = b + 1\n" * 9).show("f")
    assert shown.split("\n") == ["def f(b):", "    length = b + 1", "    length = b + 1", "..."]
