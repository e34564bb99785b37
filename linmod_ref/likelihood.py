"""The likelihood of y = X w + noise, with noise N(0, noise_var I), X (n, d) and y (n,)."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array
from linmod_ref.gaussian import LOG_2PI
from linmod_ref.regression import project

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Estimate(NamedTuple):
    """The maximum-likelihood coefficients (d,) and noise variance."""

    coef: Array
    noise_var: float


def log_likelihood(X: ArrayLike, y: ArrayLike, w: ArrayLike, noise_var: float) -> float:
    """-(n/2) log(2 pi noise_var) - |y - X w|^2 / (2 noise_var).

    >>> round(log_likelihood([[1], [2]], [1, 3], [1], 0.5), 6)
    -2.14473
    """
    X, y = arg.data(X, y)
    r = y - X @ arg.vector("w", w, X.shape[1])
    noise_var = arg.positive("noise_var", noise_var)
    return -(len(y) * (LOG_2PI + math.log(noise_var)) + float(r @ r) / noise_var) / 2


def log_likelihood_gradient(X: ArrayLike, y: ArrayLike, w: ArrayLike, noise_var: float) -> Array:
    """X'(y - X w) / noise_var (d,), the gradient in w.

    >>> log_likelihood_gradient([[1], [2]], [1, 3], [1], 0.5)
    array([4.])
    """
    X, y = arg.data(X, y)
    return X.T @ (y - X @ arg.vector("w", w, X.shape[1])) / arg.positive("noise_var", noise_var)


def log_likelihood_hessian(X: ArrayLike, noise_var: float) -> Array:
    """-X'X / noise_var (d, d), the Hessian in w.

    >>> log_likelihood_hessian([[1], [2]], 0.5)
    array([[-10.]])
    """
    X = arg.matrix("X", X)
    return -(X.T @ X) / arg.positive("noise_var", noise_var)


def mle(X: ArrayLike, y: ArrayLike) -> Estimate:
    """w = (X'X)^-1 X'y and noise_var = |y - X w|^2 / n, which is biased low.

    >>> coef, noise_var = mle([[1], [2]], [1, 3])
    >>> coef, round(noise_var, 6)
    (array([1.4]), 0.1)
    """
    coef, _, r = project(*arg.data(X, y))
    return Estimate(coef, float(r @ r) / len(r))


def mle_covariance(X: ArrayLike, noise_var: float) -> Array:
    """noise_var (X'X)^-1 (d, d), the covariance of the estimate of w over repeated samples.

    >>> mle_covariance([[1], [2]], 0.5)
    array([[0.1]])
    """
    X = arg.matrix("X", X)
    root = project(X, np.zeros(len(X))).root
    return arg.positive("noise_var", noise_var) * (root @ root.T)
