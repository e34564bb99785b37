"""The lasso: minimise |y - X w|^2 / (2 n) + lam |w|_1, for X (n, d) and y (n,).

Every coefficient is penalised and no intercept is added: centre X and y first.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from linmod_ref import arguments as arg
from linmod_ref.arguments import EPS, Array
from linmod_ref.errors import ConvergenceError
from linmod_ref.qr import r_factor
from linmod_ref.regression import least_squares, mean_squared_error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

MAX_SWEEPS = 1000


def soft_threshold(z: ArrayLike, threshold: float) -> Array:
    """sign(z) max(|z| - threshold, 0), in the shape of z.

    >>> soft_threshold([-3, 0.5, 2], 1).tolist()
    [-2.0, 0.0, 1.0]
    """
    z, threshold = arg.finite("z", z), arg.non_negative("threshold", threshold)
    return z - np.clip(z, -threshold, threshold)


def lasso_loss(X: ArrayLike, y: ArrayLike, w: ArrayLike, lam: float) -> float:
    """|y - X w|^2 / (2 n) + lam |w|_1.

    >>> lasso_loss([[1], [2]], [1, 3], [1], 0.5)
    0.75
    """
    X, y = arg.data(X, y)
    w = arg.vector("w", w, X.shape[1])
    return mean_squared_error(y, X @ w) / 2 + arg.non_negative("lam", lam) * float(np.abs(w).sum())


def lasso_lam_max(X: ArrayLike, y: ArrayLike) -> float:
    """max |X'y| / n, the least lam at which every coefficient is zero.

    >>> lasso_lam_max([[1], [2]], [1, 3])
    3.5
    """
    X, y = arg.data(X, y)
    return float(np.abs(X.T @ y).max()) / len(y)


def lasso(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """A minimiser w (d,), by coordinate descent: w_j = S(x_j'r_j / n, lam) / (x_j'x_j / n).

    S is the soft threshold and r_j the residual without column j. With dependent columns
    several w may share the least loss; X w is the same for all of them.

    >>> lasso([[1], [2]], [1, 3], 1)
    array([1.])
    """
    w: Array = lasso_path(X, y, [arg.non_negative("lam", lam)])[0]
    return w


def lasso_path(X: ArrayLike, y: ArrayLike, lams: ArrayLike) -> Array:
    """One row of coefficients for each of `lams` (m,), in the order given: shape (m, d).

    >>> lasso_path([[1], [2]], [1, 3], [1, 4]).round(6).tolist()
    [[1.0], [0.0]]
    """
    X, y = arg.data(X, y)
    lams = arg.vector("lams", lams)
    if (lams < 0).any():
        raise ValueError("lams must not be negative")
    n, d = X.shape
    # R has the inner products of [X y] in d + 1 rows, so a sweep no longer costs n.
    R = r_factor(X, y) if n > d else np.column_stack([X, y])
    lam_max = lasso_lam_max(X, y)
    path, w = np.zeros((len(lams), d)), np.zeros(d)
    for i in np.argsort(-lams):
        if not lams[i]:
            path[i] = least_squares(X, y)
        elif lams[i] < lam_max:
            path[i] = w = _descend(R[:, :d], R[:, d], n * lams[i], w)
    return path


def _descend(X: Array, y: Array, penalty: float, start: Array) -> Array:
    """Minimise |y - X w|^2 / 2 + penalty |w|_1."""
    w = start.copy()
    lengths = np.linalg.norm(X, axis=0)
    for _ in range(MAX_SWEEPS):
        r = y - X @ w
        slope = X.T @ r
        violation = np.where(w == 0, np.abs(slope) - penalty, np.abs(slope - penalty * np.sign(w)))
        rounding = 100 * EPS * lengths * (np.linalg.norm(y) + lengths @ np.abs(w))
        if (violation <= rounding).all():
            return w
        for j in np.flatnonzero(violation > rounding):
            z = X[:, j] @ r + lengths[j] ** 2 * w[j]
            new = (z - min(max(z, -penalty), penalty)) / lengths[j] ** 2
            r -= (new - w[j]) * X[:, j]
            w[j] = new
        _settle(X, y, penalty, w, lengths)
    raise ConvergenceError(f"the lasso did not converge in {MAX_SWEEPS} sweeps")


def _settle(X: Array, y: Array, penalty: float, w: Array, lengths: Array) -> None:
    """Move w to the least loss that its signs allow, dropping each entry that reaches zero.

    With the signs fixed the loss is quadratic. Sweeps alone crawl on correlated columns.
    """
    while (active := np.flatnonzero(w)).size:
        A, scale = X[:, active] / lengths[active], lengths[active]
        downhill = A.T @ (y - X @ w) - penalty * np.sign(w[active]) / scale
        _, s, Vt = np.linalg.svd(A, full_matrices=False)
        # The floor turns a direction with no curvature into a long step, cut short below.
        floor = 1e-14
        along = Vt @ downhill
        step = Vt.T @ (along / np.maximum(s**2, floor))
        if len(s) < len(active):
            step += (downhill - Vt.T @ along) / floor
        step /= scale
        overshoot = -step / w[active]
        first = overshoot.argmax()
        if overshoot[first] <= 1:
            w[active] += step
            return
        w[active] += step / overshoot[first]
        w[active[first]] = 0
