"""Fits with as many coefficients as points, or more, and their risk.

The limits are those of Hastie, Montanari, Rosset and Tibshirani (2022) for isotropic features,
with gamma = d / n and signal = |w|^2. Risk is E|estimate - w|^2, so it leaves out the noise of
the new observation.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array
from linmod_ref.errors import ConvergenceError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def min_norm(X: ArrayLike, y: ArrayLike) -> Array:
    """X^+ y (d,): the shortest w that minimises |y - X w|^2, for X (n, d) of any rank.

    >>> min_norm([[1, 2]], [5])
    array([1., 2.])
    """
    return np.asarray(np.linalg.lstsq(*arg.data(X, y), rcond=None)[0], float)


def gradient_descent(
    X: ArrayLike, y: ArrayLike, rate: float, steps: int, start: ArrayLike | None = None
) -> Array:
    """w (d,) after `steps` of w += rate X'(y - X w) / n, from `start`, zero by default.

    The loss is |y - X w|^2 / (2 n). A rate above 2 n / s_max^2 diverges and is refused.

    >>> gradient_descent([[1, 2]], [5], rate=0.1, steps=1)
    array([0.5, 1. ])
    """
    X, y = arg.data(X, y)
    n, d = X.shape
    rate = arg.positive("rate", rate)
    curvature = float(np.linalg.norm(X, 2)) ** 2 / n
    if rate * curvature > 2:
        raise ConvergenceError(f"rate is {rate:g}; descent diverges above {2 / curvature:g}")
    w = np.zeros(d) if start is None else arg.vector("start", start, d).copy()
    for _ in range(arg.integer("steps", steps, 0)):
        w += rate / n * (X.T @ (y - X @ w))
    return w


def min_norm_risk(gamma: float, signal: float, noise_var: float) -> float:
    """The limiting risk of `min_norm`, which is infinite at gamma = 1 if there is noise.

    noise_var gamma / (1 - gamma)                         below 1
    signal (1 - 1 / gamma) + noise_var / (gamma - 1)      above 1

    >>> min_norm_risk(0.5, 4, 3), min_norm_risk(2, 4, 3)
    (3.0, 5.0)
    """
    gamma, signal, noise_var = _parameters(gamma, signal, noise_var)
    if gamma == 1:
        return math.inf if noise_var else 0.0
    if gamma < 1:
        return noise_var * gamma / (1 - gamma)
    return signal * (1 - 1 / gamma) + noise_var / (gamma - 1)


def ridge_risk(gamma: float, signal: float, noise_var: float, lam: float) -> float:
    """The limiting risk of ridge with the loss |y - X w|^2 / n + lam |w|^2.

    That fit is `ridge_cholesky(X, y, n * lam)`. With k the positive root of
    k - lam = gamma k / (1 + k), the risk is (signal k^2 + noise_var gamma) / ((1 + k)^2 - gamma).

    >>> round(ridge_risk(1, 1, 1, lam=1), 6)
    0.618034
    """
    if not (lam := arg.non_negative("lam", lam)):
        return min_norm_risk(gamma, signal, noise_var)
    gamma, signal, noise_var = _parameters(gamma, signal, noise_var)
    b = lam + (gamma - 1)
    k = (b + math.sqrt(b * b + 4 * lam)) / 2
    return (signal * k * k + noise_var * gamma) / (k * (k + 2) + (1 - gamma))


def optimal_ridge_penalty(gamma: float, signal: float, noise_var: float) -> float:
    """lam = gamma noise_var / signal, at which `ridge_risk` is least.

    >>> optimal_ridge_penalty(2, 4, 3)
    1.5
    """
    gamma, signal, noise_var = _parameters(gamma, signal, noise_var)
    return gamma * noise_var / arg.positive("signal", signal)


def _parameters(gamma: float, signal: float, noise_var: float) -> tuple[float, float, float]:
    return (
        arg.positive("gamma", gamma),
        arg.non_negative("signal", signal),
        arg.non_negative("noise_var", noise_var),
    )
