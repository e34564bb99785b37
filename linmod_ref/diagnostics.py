"""Checks on a least-squares fit of y (n,) on X (n, d), with residuals r = y - fitted."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from linmod_ref import arguments as arg
from linmod_ref.arguments import EPS, Array
from linmod_ref.qr import orthonormalise
from linmod_ref.regression import Fit, project, residual_df

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def leverage(X: ArrayLike) -> Array:
    """h (n,), the diagonal of the hat matrix: the squared lengths of the rows of Q.

    >>> leverage([[1], [2]])
    array([0.2, 0.8])
    """
    Z, _ = orthonormalise(arg.matrix("X", X))
    return _squared_rows(Z) / len(Z)


def studentised_residuals(X: ArrayLike, y: ArrayLike, *, external: bool = False) -> Array:
    """r_i / (s sqrt(1 - h_i)) (n,). With `external`, s is estimated without point i.

    >>> studentised_residuals([[1], [1], [1]], [0, 1, 5]).round(4)
    array([-0.9258, -0.4629,  1.3887])
    """
    X, y = arg.data(X, y)
    t, _ = _studentise(X, y)
    if not external:
        return t
    if (df := residual_df(X)) < 2:
        raise ValueError("X needs two more rows than columns to estimate s without a point")
    with np.errstate(divide="ignore"):
        return t * np.sqrt((df - 1) / np.maximum(df - t**2, 0))


def cooks_distance(X: ArrayLike, y: ArrayLike) -> Array:
    """D_i = r_i^2 h_i / (d s^2 (1 - h_i)^2) (n,): how far dropping point i moves the fit.

    >>> cooks_distance([[1], [2]], [1, 3])
    array([0.25, 4.  ])
    """
    X, y = arg.data(X, y)
    t, h = _studentise(X, y)
    distance: Array = t**2 * h / (1 - h) / X.shape[1]
    return distance


def leave_one_out_residuals(X: ArrayLike, y: ArrayLike) -> Array:
    """r_i / (1 - h_i) (n,): y_i less its prediction by the fit that leaves point i out.

    >>> leave_one_out_residuals([[1], [2]], [1, 3])
    array([-0.5,  1. ])
    """
    X, y = arg.data(X, y)
    _, root, r = project(X, y)
    return r / (1 - _leverage_below_one(X @ root))


def sandwich(X: ArrayLike, y: ArrayLike, kind: str = "HC0") -> Fit:
    """Least squares with cov = (X'X)^-1 X' diag(u) X (X'X)^-1, valid for unequal variances.

    u_i is r_i^2 times 1 (HC0), n / (n - d) (HC1), 1 / (1 - h_i) (HC2) or 1 / (1 - h_i)^2 (HC3).

    >>> sandwich([[1], [2]], [1, 3]).cov
    array([[0.0128]])
    """
    arg.option("kind", kind, ("HC0", "HC1", "HC2", "HC3"))
    X, y = arg.data(X, y)
    coef, root, r = project(X, y)
    df = residual_df(X)
    Q = X @ root
    if kind == "HC1":
        r = r * np.sqrt(len(X) / df)
    elif kind != "HC0":
        r = r / (1 - _leverage_below_one(Q)) ** (0.5 if kind == "HC2" else 1)
    Q *= r[:, None]
    return Fit(coef, root @ (Q.T @ Q) @ root.T)


def vif(X: ArrayLike) -> Array:
    """1 / (1 - R_j^2) (d,), regressing column j on the others and a constant.

    X holds the predictors only, with no column of ones.

    >>> vif([[1, 1], [2, 3], [3, 2]]).round(4)
    array([1.3333, 1.3333])
    """
    X = arg.matrix("X", X)
    _, T = orthonormalise(X, centre=True)
    # T T' is the inverse of the predictors' covariance matrix.
    inflation: Array = _squared_rows(T) * X.var(axis=0)
    return inflation


def omitted_variable_bias(X: ArrayLike, Z: ArrayLike, gamma: ArrayLike) -> Array:
    """(X'X)^-1 X'Z gamma (d,): the bias from fitting X alone when y = X w + Z gamma + noise.

    Z is (n, k) and gamma (k,).

    >>> omitted_variable_bias([[1], [2]], [[1], [3]], [10])
    array([14.])
    """
    X = arg.matrix("X", X)
    Z = arg.matrix("Z", Z, rows=len(X))
    return project(X, Z @ arg.vector("gamma", gamma, Z.shape[1])).coef


def _studentise(X: Array, y: Array) -> tuple[Array, Array]:
    _, root, r = project(X, y)
    df = residual_df(X)
    if r @ r <= (8 * EPS) ** 2 * (y @ y):
        raise ValueError("X reproduces y exactly, so the residuals have no scale")
    h = _leverage_below_one(X @ root)
    return r / np.sqrt((r @ r) / df * (1 - h)), h


def _leverage_below_one(Q: Array) -> Array:
    h = _squared_rows(Q)
    if h.max() > 1 - 1e-12:
        raise ValueError(f"X has leverage 1 in row {h.argmax()}: there is no fit without that row")
    return h


def _squared_rows(A: Array) -> Array:
    squares: Array = np.einsum("ij,ij->i", A, A)
    return squares
