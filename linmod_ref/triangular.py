"""The Cholesky factorisation and the two triangular solves."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import scipy

from linmod_ref import arguments as arg
from linmod_ref.arguments import EPS, Array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def cholesky(A: ArrayLike) -> Array:
    """The lower triangular L (d, d), with a positive diagonal, such that A = L L'.

    >>> cholesky([[4, 2], [2, 10]]).tolist()
    [[2.0, 0.0], [1.0, 3.0]]
    """
    return positive_definite_factor("A", A)


def forward_solve(L: ArrayLike, b: ArrayLike) -> Array:
    """The z (d,) with L z = b, for lower triangular L: z_i = (b_i - sum_{j<i} L_ij z_j) / L_ii.

    >>> forward_solve([[2, 0], [1, 3]], [4, 11]).tolist()
    [2.0, 3.0]
    """
    L = arg.square("L", L)
    if np.triu(L, 1).any() or not L.diagonal().all():
        raise ValueError("L must be lower triangular with no zero on its diagonal")
    return substitute(L, arg.vector("b", b, len(L)), lower=True)


def back_solve(U: ArrayLike, b: ArrayLike) -> Array:
    """The w (d,) with U w = b, for upper triangular U: w_i = (b_i - sum_{j>i} U_ij w_j) / U_ii.

    >>> back_solve([[2, 1], [0, 3]], [4, 6]).tolist()
    [1.0, 2.0]
    """
    U = arg.square("U", U)
    if np.tril(U, -1).any() or not U.diagonal().all():
        raise ValueError("U must be upper triangular with no zero on its diagonal")
    return substitute(U, arg.vector("b", b, len(U)))


def positive_definite_factor(name: str, value: ArrayLike, size: int | None = None) -> Array:
    """The lower Cholesky factor of an argument that has to be symmetric positive definite."""
    A = arg.square(name, value, size)
    scale = np.sqrt(np.abs(A.diagonal()))
    if (np.abs(A - A.T) > 1e-8 * np.outer(scale, scale)).any():
        raise ValueError(f"{name} must be symmetric")
    # Rounding lets the factorisation of a singular matrix succeed about half the time.
    if (A.diagonal() <= 0).any() or (
        np.linalg.eigvalsh(A / np.outer(scale, scale))[0] <= 4 * len(A) * EPS
    ):
        raise ValueError(f"{name} must be positive definite")
    return np.asarray(np.linalg.cholesky(A), float)


def substitute(T: Array, b: Array, *, lower: bool = False) -> Array:
    """T^-1 b for a triangular T that is known to be invertible."""
    if not b.size:
        return b
    # LAPACK directly: on a 3 by 3 system solve_triangular's checks cost ten times the solve.
    solution: Array = scipy.linalg.lapack.dtrtrs(T, b, lower=lower)[0]
    return solution


def inverse(T: Array, *, lower: bool = False) -> Array:
    return substitute(T, np.eye(len(T)), lower=lower)


def log_det(T: Array) -> float:
    """log det(T T') of a triangular factor."""
    return 2 * float(np.log(np.abs(T.diagonal())).sum())
