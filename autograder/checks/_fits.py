"""What the checks of maximum-likelihood fits have in common."""

from collections.abc import Callable

import numpy as np
import scipy
from numpy.random import Generator

from autograder.questions import Array, Tolerance

FITTED = Tolerance(relative=2e-3, absolute=2e-3)
"""For coefficients of order 1, with room for an optimiser that stops when the loss levels off."""

Z_95 = 1.959964


def predictors(rng: Generator, n: int, d: int, shared: float = 0) -> Array:
    """Columns of unit variance, with the correlation `shared`."""
    own, common = rng.normal(size=(n, d)), rng.normal(size=(n, 1))
    return np.asarray(np.sqrt(1 - shared) * own + np.sqrt(shared) * common)


def with_ones(*columns: Array) -> Array:
    return np.column_stack([np.ones(len(columns[0])), *columns])


def iterate(step: Callable[[Array], Array], w: Array, cap: int) -> Array:
    """Where a student's own steps end, under the notebook's stopping rule."""
    for _ in range(cap):
        change = step(w)
        w = w + change
        if abs(change).max() < 1e-8:
            break
    return w


def maximiser(log_likelihood: Callable[[Array], float], size: int) -> Array:
    """Where a student's own likelihood peaks, searching from zero."""

    def loss(point: Array) -> float:
        # A trial step may leave the model's domain, and the search must be able to step back.
        try:
            return -log_likelihood(point)
        except ValueError:
            return np.inf

    found = scipy.optimize.minimize(loss, np.zeros(size), options={"gtol": 1e-3, "maxiter": 60})
    # A search that never moves has met a flat function, which is a filler and not a model.
    if not found.nit or not abs(found.jac).max() < 0.1:
        raise ArithmeticError("the likelihood has no peak")
    return found.x
