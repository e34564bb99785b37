"""Multinomial logistic regression for K unordered classes 0, ..., K - 1, with baseline 0."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array
from linmod_ref.newton import LikelihoodFit, maximise_unless_separated, weighted_gram
from linmod_ref.qr import orthonormalise

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class MultinomialFit(LikelihoodFit):
    """`coef` and `stderr` are (d, K - 1), a column for each class but 0. `cov` lists them
    class by class."""

    @property
    def stderr(self) -> Array:
        return super().stderr.reshape(self.coef.shape, order="F")


def multinomial_probabilities(X: ArrayLike, W: ArrayLike) -> Array:
    """P(y = k | x) (n, K): the softmax of (0, x'W), for X (n, d) and W (d, K - 1).

    >>> multinomial_probabilities([[1]], [[0, np.log(2)]])
    array([[0.25, 0.25, 0.5 ]])
    """
    X = arg.matrix("X", X)
    return np.exp(_log_probabilities(X, arg.matrix("W", W, rows=X.shape[1]).T)).T


def multinomial(X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> MultinomialFit:
    """The maximum-likelihood fit of log(P(y = k) / P(y = 0)) = x'w_k, on X (n, d) as given.

    `weights` (n,) says how many times each row was observed.

    >>> np.exp(multinomial([[1], [1], [1]], [0, 1, 2], weights=[2, 4, 1]).coef)
    array([[2. , 0.5]])
    """
    X, y, weights, K = arg.classes(X, y, weights)
    Z, T = orthonormalise(X)
    d = X.shape[1]
    observed = (np.arange(K)[:, None] == y) * weights

    def objective(b: Array) -> tuple[float, Array, Array]:
        log_p = _log_probabilities(Z, b.reshape(K - 1, d))
        p = np.exp(log_p[1:])
        expected = p * weights
        information = np.empty((K - 1, d, K - 1, d))
        for j in range(K - 1):
            for k in range(j + 1):
                block = weighted_gram(Z, expected[j] * (1 - p[k] if j == k else p[k]))
                information[j, :, k] = information[k, :, j] = block if j == k else -block
        gradient = ((observed[1:] - expected) @ Z).ravel()
        return float(np.vdot(observed, log_p)), gradient, information.reshape(len(b), len(b))

    def margins() -> Array:
        row, rival = np.nonzero(y[:, None] != np.arange(K))
        contrast = (np.eye(K)[y[row]] - np.eye(K)[rival])[:, 1:]
        rows: Array = contrast[:, :, None] * Z[row, None, :]
        return rows.reshape(len(row), -1)

    cause = "a combination of the columns of X splits some classes of y from others, ties aside"
    optimum = maximise_unless_separated(objective, np.zeros((K - 1) * d), margins, T, cause)
    coef, cov = optimum.mapped(np.asarray(np.kron(np.eye(K - 1), T), float))
    return MultinomialFit(coef.reshape(K - 1, d).T, cov, optimum.value)


def _log_probabilities(X: Array, Wt: Array) -> Array:
    """(K, n), so that sums over the few classes run along memory."""
    scores = np.vstack([np.zeros(len(X)), Wt @ X.T])
    scores -= scores.max(axis=0)
    scores -= np.log(np.exp(scores).sum(axis=0))
    return scores
