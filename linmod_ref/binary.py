"""Logistic regression: P(y = 1 | x) = sigmoid(x'w), for X (n, d) as given and y (n,) in {0, 1}."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import scipy

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array
from linmod_ref.newton import LikelihoodFit, Optimum, maximise_unless_separated, weighted_gram
from linmod_ref.qr import orthonormalise

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class GlmFit(LikelihoodFit):
    """Adds the fitted means (n,), the deviance and df = n - d."""

    fitted: Array
    deviance: float
    df: int


def sigmoid(z: ArrayLike) -> Array:
    """1 / (1 + exp(-z)), in the shape of z.

    >>> sigmoid([-1000, 0]).tolist()
    [0.0, 0.5]
    """
    return scipy.special.expit(arg.finite("z", z))


def logistic_loss(X: ArrayLike, y: ArrayLike, w: ArrayLike) -> float:
    """Minus the log-likelihood, summed over rows: sum log(1 + exp(-s_i x_i'w)), s = 2 y - 1.

    >>> round(logistic_loss([[1], [2]], [0, 1], [0]), 6)
    1.386294
    """
    return -_at(X, y, w)[0]


def logistic_gradient(X: ArrayLike, y: ArrayLike, w: ArrayLike) -> Array:
    """X'(p - y) (d,), the gradient of `logistic_loss`, with p = sigmoid(X w).

    >>> logistic_gradient([[1], [2]], [0, 1], [0])
    array([-0.5])
    """
    return -_at(X, y, w)[1]


def logistic_hessian(X: ArrayLike, w: ArrayLike) -> Array:
    """X' diag(p (1 - p)) X (d, d), the Hessian of `logistic_loss`.

    >>> logistic_hessian([[1], [2]], [0])
    array([[1.25]])
    """
    X = arg.matrix("X", X)
    return _at(X, np.ones(len(X)), w)[2]


def logistic(X: ArrayLike, y: ArrayLike) -> GlmFit:
    """The maximum-likelihood fit, by Newton's method. Raises SeparationError if there is none.

    >>> logistic([[1], [1], [1], [1]], [0, 1, 1, 1]).fitted
    array([0.75, 0.75, 0.75, 0.75])
    """
    X = arg.matrix("X", X)
    n, d = X.shape
    y = arg.binary("y", y, n)
    Z, T = orthonormalise(X)
    optimum = logistic_optimum(Z, T, y)
    fitted = sigmoid(Z @ optimum.point)
    return GlmFit(*optimum.mapped(T), optimum.value, fitted, -2 * optimum.value, n - d)


def logistic_profile_interval(
    X: ArrayLike, y: ArrayLike, x: ArrayLike, level: float = 0.95
) -> tuple[float, float]:
    """The values of x'w, for x (d,) and d >= 2, that a likelihood-ratio test does not reject.

    >>> X = [[1, 0], [1, 0], [1, 1], [1, 1]]
    >>> np.round(logistic_profile_interval(X, [0, 1, 0, 1], [1, 0]), 2)
    array([-3.23,  3.23])
    """
    X = arg.matrix("X", X)
    y, x = arg.binary("y", y, len(X)), arg.vector("x", x, X.shape[1])
    if len(x) < 2 or not x.any():
        raise ValueError("x must have two or more entries, not all zero")
    if not 0 < arg.number("level", level) < 1:
        raise ValueError(f"level must lie strictly between 0 and 1, but is {level}")
    fit, critical = logistic(X, y), scipy.special.chdtri(1, 1 - level)
    # Fixing x'w leaves the weights free at right angles to x, and the rest is an offset.
    Z, T = orthonormalise(X @ scipy.linalg.null_space(x[None]))

    def excess(value: float) -> float:
        least = logistic_optimum(Z, T, y, X @ x * value / (x @ x)).value
        return float(2 * (fit.log_likelihood - least) - critical)

    def end(reach: float) -> float:
        while excess(centre + reach) < 0:
            reach *= 2
        return float(scipy.optimize.brentq(excess, centre, centre + reach))

    centre, stderr = float(x @ fit.coef), float(np.sqrt(x @ fit.cov @ x))
    return end(-stderr), end(stderr)


def logistic_optimum(Z: Array, T: Array, y: Array, offset: Array | float = 0.0) -> Optimum:
    """The logistic fit on the orthonormal design Z = X T."""
    sign = 2 * y - 1
    # The start is Newton's first step from p = 1/2, where the information is n I / 4.
    return maximise_unless_separated(
        lambda b: margin_likelihood(Z, sign, b, offset=offset),
        Z.T @ (2 * sign - offset) / len(Z),
        lambda: Z * sign[:, None],
        T,
        "a combination of the columns of X splits the 0s of y from the 1s, ties aside",
    )


def _at(X: ArrayLike, y: ArrayLike, w: ArrayLike) -> tuple[float, Array, Array]:
    X = arg.matrix("X", X)
    return margin_likelihood(X, 2 * arg.binary("y", y, len(X)) - 1, arg.vector("w", w, X.shape[1]))


def margin_likelihood(
    X: Array,
    sign: Array | float,
    w: Array,
    weights: Array | float = 1.0,
    offset: Array | float = 0.0,
) -> tuple[float, Array, Array]:
    """sum weights log sigmoid(sign (X w + offset)), with its gradient and information."""
    margin = sign * (X @ w + offset)
    # In terms of exp(-|margin|), nothing overflows and no small probability is found as 1 - p.
    e = np.exp(-np.abs(margin))
    larger = 1 / (1 + e)
    miss = np.maximum(e, margin <= 0) * larger
    value = float((weights * (np.minimum(margin, 0) - np.log1p(e))).sum())
    return value, X.T @ (weights * sign * miss), weighted_gram(X, weights * e * larger**2)
