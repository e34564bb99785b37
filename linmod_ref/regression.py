"""Least squares on the design X (n, d) as given: add a column of ones for an intercept."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array
from linmod_ref.qr import orthonormalise, r_factor, require_full_rank
from linmod_ref.refinement import loses_digits, refine
from linmod_ref.triangular import inverse, substitute

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Fit:
    """Estimated coefficients (d,) and their estimated covariance (d, d)."""

    coef: Array
    cov: Array

    @property
    def stderr(self) -> Array:
        """The standard errors (d,): the square roots of the diagonal of `cov`."""
        return np.sqrt(self.cov.diagonal())


@dataclass(frozen=True)
class LinearFit(Fit):
    """Adds fitted (n,), residuals = y - fitted, rss, df = n - d and noise_var = rss / df."""

    fitted: Array
    residuals: Array
    rss: float
    df: int
    noise_var: float


class Projection(NamedTuple):
    """The least-squares solution, with root root' = (X'X)^-1."""

    coef: Array
    root: Array
    residuals: Array


def least_squares(X: ArrayLike, y: ArrayLike) -> Array:
    """The w (d,) that minimises |y - X w|^2: with X = QR, the solution of R w = Q'y.

    >>> least_squares([[1, 2], [3, 1], [2, 4]], [5, 8, 11])
    array([2.12, 1.64])
    """
    return project(*arg.data(X, y)).coef


def ols(X: ArrayLike, y: ArrayLike) -> LinearFit:
    """Least squares with cov = s^2 (X'X)^-1, where s^2 = rss / (n - d). Needs n > d.

    >>> fit = ols([[1], [2]], [1, 3])
    >>> fit.coef, fit.stderr, fit.df
    (array([1.4]), array([0.2]), 1)
    """
    X, y = arg.data(X, y)
    coef, root, residuals = project(X, y)
    df = residual_df(X)
    rss = float(residuals @ residuals)
    return LinearFit(coef, rss / df * (root @ root.T), y - residuals, residuals, rss, df, rss / df)


def hat_matrix(X: ArrayLike) -> Array:
    """H = X (X'X)^-1 X' = Q Q' (n, n), the projection onto the columns of X.

    >>> hat_matrix([[1], [2]])
    array([[0.2, 0.4],
           [0.4, 0.8]])
    """
    Z, _ = orthonormalise(arg.matrix("X", X))
    return Z @ Z.T / len(Z)


def r_squared(y: ArrayLike, fitted: ArrayLike) -> float:
    """1 - |y - fitted|^2 / |y - mean(y)|^2, for y (n,) and fitted (n,).

    >>> r_squared([1, 2, 3], [1, 2, 2])
    0.5
    """
    y = arg.vector("y", y)
    if y.min() == y.max():
        raise ValueError("y is constant, so there is no variation to explain")
    return 1 - mean_squared_error(y, fitted) / float(y.var())


def mean_squared_error(y: ArrayLike, fitted: ArrayLike) -> float:
    """|y - fitted|^2 / n, for y (n,) and fitted (n,).

    >>> mean_squared_error([1, 2], [1, 4])
    2.0
    """
    y = arg.vector("y", y)
    r = y - arg.vector("fitted", fitted, len(y))
    return float(r @ r) / len(r)


def project(X: Array, y: Array, name: str = "X") -> Projection:
    n, d = X.shape
    R = r_factor(X, y)
    kappa = require_full_rank(R[:d, :d], n, name)
    w, root = substitute(R[:d, :d], R[:d, d]), inverse(R[:d, :d])
    if loses_digits(R, w, root, kappa):
        return Projection(*refine(X, y, w, root))
    return Projection(w, root, y - X @ w)


def residual_df(X: Array) -> int:
    n, d = X.shape
    if n <= d:
        raise ValueError(f"X needs more rows than columns to estimate the noise, but is {n} by {d}")
    return int(n - d)
