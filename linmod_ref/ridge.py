"""Ridge regression: minimise |y - X w|^2 + lam |w|^2. Every coefficient is penalised."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from linmod_ref import arguments as arg
from linmod_ref.arguments import EPS, Array
from linmod_ref.qr import r_factor, require_full_rank
from linmod_ref.regression import least_squares
from linmod_ref.triangular import substitute

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def ridge_cholesky(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """w = (X'X + lam I)^-1 X'y (d,), by L z = X'y and L'w = z. With lam > 0, d may exceed n.

    >>> ridge_cholesky([[1, 2], [3, 1], [2, 4]], [5, 8, 11], 1) * 161
    array([316., 267.])
    """
    L, z, _ = ridge_factor(*arg.data(X, y), arg.non_negative("lam", lam))
    return substitute(L.T, z)


def ridge_path(X: ArrayLike, y: ArrayLike, lams: ArrayLike) -> Array:
    """One row of coefficients for each of `lams` (m,): V diag(s / (s^2 + lam)) U'y, (m, d).

    >>> ridge_path([[1], [2]], [1, 3], [0, 2])
    array([[1.4],
           [1. ]])
    """
    X, y = arg.data(X, y)
    lams = arg.vector("lams", lams)
    if (lams < 0).any():
        raise ValueError("lams must not be negative")
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    path = np.empty((len(lams), X.shape[1]))
    # The SVD's rounding error is relative to s[0], and a penalty this small does not hide it.
    resolved = lams + s[-1] ** 2 > math.sqrt(EPS) * s[0] ** 2
    resolved &= lams > 0
    path[resolved] = (s / (s**2 + lams[resolved, None]) * (U.T @ y)) @ Vt
    for i in np.flatnonzero(~resolved):
        path[i] = ridge_cholesky(X, y, lams[i]) if lams[i] else least_squares(X, y)
    return path


def ridge_degrees_of_freedom(X: ArrayLike, lam: float) -> float:
    """trace X (X'X + lam I)^-1 X' = sum s^2 / (s^2 + lam) over the singular values s of X.

    >>> round(ridge_degrees_of_freedom([[1], [2]], 5), 6)
    0.5
    """
    X = arg.matrix("X", X)
    L, _, _ = ridge_factor(X, np.zeros(len(X)), arg.non_negative("lam", lam))
    return float((substitute(L, X.T, lower=True) ** 2).sum())


def ridge_factor(X: Array, y: Array, lam: float) -> tuple[Array, Array, float]:
    """L with L L' = X'X + lam I, z = L^-1 X'y, and the least value of the ridge loss.

    They are read from the QR of X stacked on sqrt(lam) I, because forming X'X would square
    the condition number. L's columns may differ in sign from the Cholesky factor's.
    """
    n, d = X.shape
    R = r_factor(np.vstack([X, math.sqrt(lam) * np.eye(d)]), np.concatenate([y, np.zeros(d)]))
    require_full_rank(R[:d, :d], n + d if lam else n)
    return R[:d, :d].T, R[:d, d], float(R[d, d]) ** 2
