"""Proportional odds for K ordered classes: P(y <= k | x) = sigmoid(threshold_k - x'w).

A positive coefficient moves y towards the higher classes. The thresholds take the intercept's
place, so X has no column of ones.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import scipy

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array
from linmod_ref.binary import margin_likelihood
from linmod_ref.newton import LikelihoodFit, maximise_unless_separated, weighted_gram
from linmod_ref.qr import orthonormalise

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class OrdinalFit(LikelihoodFit):
    """Adds the increasing thresholds (K - 1,) and their standard errors."""

    thresholds: Array
    threshold_stderr: Array


def ordinal_probabilities(X: ArrayLike, w: ArrayLike, thresholds: ArrayLike) -> Array:
    """P(y = k | x) = P(y <= k) - P(y <= k - 1) (n, K), for X (n, d) and thresholds (K - 1,).

    >>> ordinal_probabilities([[0]], [1], [0, np.log(3)])
    array([[0.5 , 0.25, 0.25]])
    """
    X = arg.matrix("X", X)
    eta = (X @ arg.vector("w", w, X.shape[1]))[:, None]
    cuts = np.concatenate([[-np.inf], arg.vector("thresholds", thresholds), [np.inf]])
    if (np.diff(cuts) <= 0).any():
        raise ValueError("thresholds must be strictly increasing")
    expit = scipy.special.expit
    p: Array = expit(cuts[1:] - eta) * expit(eta - cuts[:-1]) * -np.expm1(-np.diff(cuts))
    return p


def proportional_odds(X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> OrdinalFit:
    """The maximum-likelihood fit to X (n, d) and y (n,) in 0, ..., K - 1.

    `weights` (n,) says how many times each row was observed.

    >>> fit = proportional_odds([[0], [0], [1], [1]], [0, 1, 0, 1], weights=[2, 1, 1, 3])
    >>> np.exp(fit.coef), np.exp(fit.thresholds)
    (array([6.]), array([2.]))
    """
    X, y, weights, K = arg.classes(X, y, weights)
    Z, T = orthonormalise(X, centre=True)
    d = X.shape[1]
    totals = np.bincount(y, weights)
    # Each row gives up to two binary comparisons: below its upper cut and above its lower one.
    upper, lower = np.eye(K, K - 1), np.eye(K, K - 1, -1)
    A = np.asfortranarray(np.vstack([np.c_[-Z, upper[y]][y < K - 1], np.c_[Z, -lower[y]][y > 0]]))
    A_weights = np.concatenate([weights[y < K - 1], weights[y > 0]])
    widths = np.c_[np.zeros((K, d)), upper - lower][1:-1]

    def objective(b: Array) -> tuple[float, Array, Array]:
        # sigmoid(u) - sigmoid(l) = sigmoid(u) sigmoid(-l) (1 - exp(l - u)), with no cancellation.
        value, gradient, information = margin_likelihood(A, 1.0, b, A_weights)
        width, count = widths @ b, totals[1:-1]
        slope = 1 / np.expm1(width)
        return (
            value + float(count @ np.log(-np.expm1(-width))),
            gradient + widths.T @ (count * slope),
            information + weighted_gram(widths, count * slope * (1 + slope)),
        )

    start = np.concatenate([np.zeros(d), scipy.special.logit(totals.cumsum()[:-1] / totals.sum())])
    cause = "a combination of the columns of X puts the classes of y in order, ties aside"
    optimum = maximise_unless_separated(objective, start, lambda: A, T, cause)
    back = np.eye(d + K - 1)
    back[:d, :d], back[d:, :d] = T, X.mean(axis=0) @ T
    estimate, cov = optimum.mapped(back)
    stderr = np.sqrt(cov.diagonal())
    return OrdinalFit(estimate[:d], cov[:d, :d], optimum.value, estimate[d:], stderr[d:])
