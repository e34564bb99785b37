"""Estimating the error that a fit will make on new data."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array, Indices
from linmod_ref.diagnostics import leave_one_out_residuals
from linmod_ref.regression import least_squares, mean_squared_error

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.typing import ArrayLike


class BiasVariance(NamedTuple):
    """The two sum to the mean squared error against the truth."""

    squared_bias: float
    variance: float


def fold_labels(n: int, k: int) -> Indices:
    """The fold (n,) of each row, in k consecutive blocks; the first n mod k have one more row.

    >>> fold_labels(5, 2).tolist()
    [0, 0, 0, 1, 1]
    """
    n = arg.integer("n", n, 2)
    folds = np.arange(arg.integer("k", k, 2, n))
    return np.repeat(folds, n // k + (folds < n % k))


def cross_validation(
    X: ArrayLike,
    y: ArrayLike,
    folds: ArrayLike,
    fit: Callable[[Array, Array], Array] = least_squares,
) -> float:
    """The mean over all n rows of (y_i - x_i'w)^2, with w = fit(X, y) trained without i's fold.

    `folds` (n,) labels each row's fold. Rows count equally, so a larger fold counts for more.

    >>> round(cross_validation([[1], [2]], [1, 3], folds=[0, 1]), 6)
    0.625
    """
    X, y = arg.data(X, y)
    folds = arg.labels("folds", folds, len(y))
    if not folds.any():
        raise ValueError("folds must hold at least two different labels")
    predicted = np.empty(len(y))
    for fold in range(folds.max() + 1):
        held = folds == fold
        predicted[held] = X[held] @ arg.vector("fit's result", fit(X[~held], y[~held]), X.shape[1])
    return mean_squared_error(y, predicted)


def leave_one_out(X: ArrayLike, y: ArrayLike) -> float:
    """mean (r_i / (1 - h_i))^2: n-fold cross-validation of least squares from a single fit.

    >>> round(leave_one_out([[1], [2]], [1, 3]), 6)
    0.625
    """
    return float(np.mean(leave_one_out_residuals(X, y) ** 2))


def bias_variance(predictions: ArrayLike, truth: ArrayLike) -> BiasVariance:
    """Squared bias and variance of `predictions` (repeats, m) of `truth` (m,), averaged over m.

    The variance divides by the number of repeats.

    >>> bias_variance([[1], [5]], [2])
    BiasVariance(squared_bias=1.0, variance=4.0)
    """
    predictions = arg.matrix("predictions", predictions)
    truth = arg.vector("truth", truth, predictions.shape[1])
    squared_bias = mean_squared_error(truth, predictions.mean(axis=0))
    return BiasVariance(squared_bias, float(predictions.var(axis=0).mean()))
