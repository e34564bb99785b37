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
