"""The triangular factor of X = QR, on which every fit rests, and the test of rank."""

from __future__ import annotations

import math

import numpy as np
import scipy

from linmod_ref.arguments import Array
from linmod_ref.errors import RankDeficientError
from linmod_ref.triangular import inverse

BLOCK_ROWS = 2048


def r_factor(X: Array, y: Array | None = None) -> Array:
    """The square upper triangular R of X, or of [X y], by Householder reflections.

    With y, the last column holds Q'y and, in the corner, the length of the residual.
    """
    n, d = X.shape
    width = d + (y is not None)
    R = np.zeros((width, width))
    # Each block of rows is folded into R while it is still in the processor's cache.
    for start in range(0, n, BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        block = np.empty((width + len(X[rows]), width), order="F")
        above = width if start else 0
        below = above + len(X[rows])
        block[:above], block[below:] = R[:above], 0
        block[above:below, :d] = X[rows]
        if y is not None:
            block[above:below, d] = y[rows]
        reflected = scipy.linalg.lapack.dgeqrt(min(width, 8), block, overwrite_a=True)[0]
        R = np.triu(reflected[:width])
    return R


def condition(R: Array) -> float:
    """The condition number once the columns share a scale, so that units do not matter."""
    scale = np.abs(R).max(axis=0)
    if not scale.all():
        return math.inf
    s = np.linalg.svd(R / scale, compute_uv=False)
    return float(s[0]) / float(s[-1]) if s[-1] else math.inf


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
    R = r_factor(np.column_stack([np.ones(n), X]) if centre else X)
    require_full_rank(R, n, name, constant=centre)
    if centre:
        X, R = X - X.mean(axis=0), R[1:, 1:]
    T = inverse(R) * math.sqrt(n)
    # Stored by columns, so that scaling the rows by weights runs along memory.
    return (T.T @ X.T).T, T
