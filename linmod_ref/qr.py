"""The triangular factor of X = QR, on which every fit rests, and the test of rank."""

from __future__ import annotations

import math

import numpy as np
import scipy

from linmod_ref.arguments import Array
from linmod_ref.errors import RankDeficientError
from linmod_ref.triangular import inverse

BLOCK_ROWS = 1024


def row_blocks(n: int) -> list[slice]:
    """Runs of rows short enough to stay in the processor's cache through several passes."""
    return [slice(start, start + BLOCK_ROWS) for start in range(0, n, BLOCK_ROWS)]


def r_factor(X: Array, y: Array | None = None) -> Array:
    """The square upper triangular R of X, or of [X y], by Householder reflections.

    With y, the last column holds Q'y and, in the corner, the length of the residual.
    """
    n, d = X.shape
    width = d + (y is not None)
    R = np.zeros((width, width))
    # The R of some rows stands in for them, so the rows can be folded in a block at a time.
    for rows in row_blocks(n):
        m = len(X[rows])
        block = np.empty((m + width, width), order="F")
        block[:m, :d], block[m:] = X[rows], R
        if y is not None:
            block[:m, d] = y[rows]
        R = np.triu(scipy.linalg.lapack.dgeqrf(block, overwrite_a=True)[0][:width])
    return R


def condition(R: Array) -> float:
    """An estimate of the condition number once the columns share a scale, whatever their units."""
    if not R.diagonal().all():
        return math.inf
    reciprocal = float(scipy.linalg.lapack.dtrcon(R / np.abs(R).max(axis=0))[0])
    return 1 / reciprocal if reciprocal else math.inf


def require_full_rank(R: Array, n: int, name: str = "X", *, constant: bool = False) -> float:
    """The condition number of the design behind R, unless its columns are dependent.

    `constant` says that the fit has put its own column of ones before the user's columns.
    """
    # Rounding leaves exactly dependent columns a condition number of 1e15 / sqrt(n) or more.
    limit = 1e14 / math.sqrt(n)
    if (kappa := condition(R)) < limit:
        return kappa
    j = next(j for j in range(len(R)) if condition(R[: j + 1, : j + 1]) >= limit)
    others = "a constant and the columns before it" if constant else "the columns before it"
    cause = f"column {j - constant} is a linear combination of {others}"
    if not R[:, j].any():
        cause = f"column {j - constant} is zero"
    if j >= n:
        cause = f"{n} rows cannot determine {len(R)} coefficients"
    if constant:
        cause += "; leave any column of ones out"
    raise RankDeficientError(f"{name} is rank deficient: {cause}")


def orthonormalise(X: Array, name: str = "X", *, centre: bool = False) -> tuple[Array, Array]:
    """Z and T with Z = X T and Z'Z = n I; with `centre`, of X less its column means.

    A fit on Z is well conditioned whatever the units and correlations of X, and w = T b
    carries its coefficients b back.
    """
    n = len(X)
    design = np.column_stack([np.ones(n), X]) if centre else X
    # The Cholesky factor of X'X is the same R at a third of the cost, with an error of
    # condition^2 EPS.
    with np.errstate(all="ignore"):
        R, failed = scipy.linalg.lapack.dpotrf(design.T @ design)
        if failed or not condition(R) < 100:
            R = r_factor(design)
            require_full_rank(R, n, name, constant=centre)
    if centre:
        X, R = X - X.mean(axis=0), R[1:, 1:]
    T = inverse(R) * math.sqrt(n)
    # Stored by columns, so that scaling the rows by weights runs along memory.
    return (T.T @ X.T).T, T
