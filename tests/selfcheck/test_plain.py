from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sympy as sp

from autograder.selfcheck.choices import letters, sequence
from autograder.selfcheck.forms import climb, take_apart
from autograder.selfcheck.plain import MAX_NUMBERS, plain
from autograder.selfcheck.work import Failure, Opaque


def read(value, shape):
    return climb(take_apart(plain(value), {"": "any"})[0], shape, "any")


@pytest.mark.parametrize(
    "half",
    [
        0.5,
        np.float32(0.5),
        Fraction(1, 2),
        Decimal("0.5"),
        sp.Rational(1, 2),
        sp.sqrt(2) * sp.sin(sp.pi / 4) / 2,
        sp.Matrix([[sp.S.Half]]),
        mpmath.mpf(0.5),
        0.5 + 0j,
        [0.5],
        np.array([[0.5]]),
        pd.Series([0.5]),
    ],
    ids=repr,
)
def test_a_number_is_read_in_any_form(half):
    assert read(half, ()) == pytest.approx(0.5)


@pytest.mark.parametrize(
    "pair",
    [
        (1, 2.5),
        [[1], [2.5]],
        np.array([[1, 2.5]]),
        [np.array([1.0]), 2.5],
        np.array([1, Fraction(5, 2)], dtype=object),
        sp.Matrix([1, sp.Rational(5, 2)]),
        sp.ImmutableMatrix([1, 2.5]),
        sp.Array([1, 2.5]),
        sp.Tuple(1, 2.5),
        mpmath.matrix([1, 2.5]),
        pd.DataFrame({"w": [1, 2.5]}),
        pd.Index([1, 2.5]),
        scipy.sparse.csr_array([[1, 2.5]]),
        {"a": 1, "b": 2.5}.values(),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_vector_is_read_in_any_form(pair):
    assert read(pair, (2,)).tolist() == [1, 2.5]


@pytest.mark.parametrize(
    ("value", "said"),
    [
        (None, "`None`"),
        ("0.5", "the text '0.5'"),
        ({"a": 1}, "`dict`"),
        ([[1, 2], [3]], "unequal"),
        (float("nan"), "finite"),
        (10**400, "finite"),
        (1j, "complex"),
        (sp.Symbol("x") + 1, "symbols"),
        (len, "a function"),
        ([1, 2], "vector of length 2"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_not_a_number_is_named(value, said):
    assert said in read(value, ()).message


def test_shapes_are_never_broadcast():
    assert isinstance(read(1.0, (2,)), Failure)
    assert isinstance(read([1.0, 2.0], (2, 2)), Failure)
    assert "transposed" in read([[1.0, 2.0]], (2, 1)).message


def test_huge_and_endless_values_are_refused():
    endless = []
    endless += [endless, endless]
    for value in (endless, np.zeros(MAX_NUMBERS + 1), range(10**12), [[0.0] * 2000] * 2000):
        assert isinstance(plain(value), Opaque)


@pytest.mark.parametrize(
    ("value", "form"),
    [
        ({2.5, 1}, {"": "any"}),
        ([{1, 2}, {3, 4}], {"": "any"}),
        ({2.5, 1}, {"mean": "any", "variance": "any"}),
        (({2.5, 1}, 3), {"mean": "any", "variance": "any"}),
    ],
)
def test_a_set_is_refused_where_order_matters(value, form):
    assert "keeps no order" in take_apart(plain(value), form)[0].message


def test_a_set_counts_where_order_cannot_matter():
    assert take_apart(plain({9, 1}), {"": "set"})[0].tolist() == [1, 9]
    assert read({2.5}, ()) == 2.5
    assert letters(plain({"c", "a"}), "abc") == "ac"
    assert "keeps no order" in sequence(plain({"c", "a"}), "abc").message
