"""Least squares when the noise is not N(0, sigma^2 I): whitening, and the bootstrap."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array
from linmod_ref.regression import Fit, least_squares, ols, project
from linmod_ref.triangular import positive_definite_factor, substitute

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def gls(X: ArrayLike, y: ArrayLike, V: ArrayLike) -> Fit:
    """Generalised least squares, for noise with covariance sigma^2 V and V (n, n) known.

    With V = L L', this is least squares of L^-1 y on L^-1 X, which also estimates sigma^2.

    >>> gls([[1], [1]], [1, 5], [[1, 0], [0, 3]]).coef
    array([2.])
    """
    X, y = arg.data(X, y)
    L = positive_definite_factor("V", V, len(y))
    white = ols(substitute(L, X, lower=True), substitute(L, y, lower=True))
    return Fit(white.coef, white.cov)


def bootstrap(X: ArrayLike, y: ArrayLike, rows: ArrayLike, *, residuals: bool = False) -> Array:
    """The least-squares coefficients (B, d) of each resample in `rows` (B, n), of row numbers.

    A resample takes those cases. With residuals=True it keeps X, and adds those residuals to the
    fitted values.

    >>> bootstrap([[1], [1]], [1, 5], [[0, 0], [0, 1]])
    array([[1.],
           [3.]])
    """
    X, y = arg.data(X, y)
    numbers = arg.matrix("rows", rows, columns=len(y))
    if not np.isin(numbers, np.arange(len(y))).all():
        raise ValueError(f"rows must hold whole numbers from 0 to {len(y) - 1}")
    picks = numbers.astype(int)
    if not residuals:
        return np.array([least_squares(X[pick], y[pick]) for pick in picks])
    coef, root, r = project(X, y)
    return np.asarray(coef + r[picks] @ (X @ root) @ root.T, dtype=float)
