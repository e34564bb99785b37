"""Columns for a design matrix."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def with_intercept(X: ArrayLike) -> Array:
    """[1 X] (n, d + 1), for a matrix X (n, d) or a single predictor (n,).

    >>> with_intercept([3, 4]).tolist()
    [[1.0, 3.0], [1.0, 4.0]]
    """
    X = _columns(X)
    return np.column_stack([np.ones(len(X)), X])


def polynomial_design(x: ArrayLike, degree: int) -> Array:
    """The columns 1, x, ..., x^degree (n, degree + 1), for x (n,).

    >>> polynomial_design([2, 3], 2).tolist()
    [[1.0, 2.0, 4.0], [1.0, 3.0, 9.0]]
    """
    return arg.vector("x", x)[:, None] ** np.arange(arg.integer("degree", degree, 0) + 1.0)


def linear_spline_design(x: ArrayLike, knots: ArrayLike) -> Array:
    """The columns 1, x and max(x - knot, 0) for each of `knots` (k,): shape (n, k + 2).

    >>> linear_spline_design([1, 5], [2]).tolist()
    [[1.0, 1.0, 0.0], [1.0, 5.0, 3.0]]
    """
    x = arg.vector("x", x)
    knots = arg.vector("knots", knots, arg.finite("knots", knots).size)
    return np.column_stack([with_intercept(x), np.maximum(x[:, None] - knots, 0)])


def dummies(labels: ArrayLike) -> Array:
    """Indicators (n, K - 1) of the K sorted levels of `labels` (n,); the first is the baseline.

    >>> dummies(["b", "a", "c"]).tolist()
    [[1.0, 0.0], [0.0, 0.0], [0.0, 1.0]]
    """
    codes = arg.labels("labels", labels)
    return np.asarray(codes[:, None] == np.arange(1, codes.max() + 1), float)


def standardise(X: ArrayLike, ddof: int = 0) -> Array:
    """(X - mean) / sd by column, in X's shape (n, d) or (n,). The variance divides by n - ddof.

    >>> standardise([1, 2, 3], ddof=1).tolist()
    [-1.0, 0.0, 1.0]
    """
    columns = _columns(X)
    if (constant := np.flatnonzero(np.ptp(columns, axis=0) == 0)).size:
        raise ValueError(f"X cannot be standardised: column {constant[0]} is constant")
    sd = columns.std(axis=0, ddof=arg.integer("ddof", ddof, 0, len(columns) - 1))
    scores: Array = (columns - columns.mean(axis=0)) / sd
    return scores.reshape(np.shape(X))


def _columns(X: ArrayLike) -> Array:
    X = arg.finite("X", X)
    return arg.matrix("X", X[:, None] if X.ndim == 1 else X)
