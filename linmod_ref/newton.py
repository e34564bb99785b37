"""Newton's method for a log-likelihood, and the proof that its maximum exists."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
import scipy

from linmod_ref.arguments import EPS, Array
from linmod_ref.errors import ConvergenceError, SeparationError
from linmod_ref.qr import condition, orthonormalise, row_blocks
from linmod_ref.regression import Fit
from linmod_ref.triangular import inverse

if TYPE_CHECKING:
    from collections.abc import Callable

# Parameters to the log-likelihood, its gradient and the information (minus the Hessian).
Objective: TypeAlias = "Callable[[Array], tuple[float, Array, Array]]"

MAX_STEPS = 200
MAX_HALVINGS = 60


@dataclass(frozen=True)
class LikelihoodFit(Fit):
    """Adds the maximised log-likelihood. `cov` is the inverse of the observed information."""

    log_likelihood: float


class Optimum(NamedTuple):
    """The maximiser, the maximum, and root with root root' the inverse information."""

    point: Array
    value: float
    root: Array

    def mapped(self, T: Array) -> tuple[Array, Array]:
        """The estimate of T point, and its covariance."""
        root = T @ self.root
        return T @ self.point, root @ root.T

    @property
    def flat(self) -> bool:
        """Whether some direction has next to no information, as on the way to infinity."""
        variances = (self.root**2).sum(axis=0)
        return bool(variances.max() > 1e6 * min(1.0, 1e4 * variances.min()))


def maximise(objective: Objective, start: Array) -> Optimum:
    """Repeat point += information^-1 gradient, halving any step that loses likelihood."""
    point, previous = start, math.inf
    # A trial step may overflow; it is then not finite, and is halved like any other bad step.
    with np.errstate(all="ignore"):
        state = objective(point)
        for _ in range(MAX_STEPS):
            if not _finite(state):
                break
            value, gradient, information = state
            step, R = newton_step(gradient, information)
            # The squared length of the step in standard errors. Rounding may halt its fall.
            decrement = float(gradient @ step)
            if decrement < 1e-16 or previous <= decrement < 1e-10:
                if R is None or condition(R) > 1e7:
                    break
                return Optimum(point + step, value, inverse(R))
            previous = decrement
            # On an orthonormal design the parameters are of order 1. A far longer step can gain
            # likelihood and still land on a plateau from which there is no way back.
            step *= min(1.0, max(3.0, np.abs(point).max()) / np.abs(step).max())
            for _ in range(MAX_HALVINGS):
                state = objective(point + step)
                if _finite(state) and state[0] >= value - 1e-12 * (1 + abs(value)):
                    break
                step /= 2
            else:
                break
            point = point + step
    raise ConvergenceError("Newton's method did not converge to a maximum of the likelihood")


def newton_step(gradient: Array, information: Array) -> tuple[Array, Array | None]:
    """information^-1 gradient, and the upper Cholesky factor of the information if it has one."""
    R, failed = scipy.linalg.lapack.dpotrf(information)
    if not failed:
        return scipy.linalg.lapack.dpotrs(R, gradient)[0], R
    # Where the likelihood is not concave, absolute curvatures keep the step uphill.
    curvature, V = np.linalg.eigh(information)
    curvature = np.abs(curvature)
    return V @ (V.T @ gradient / np.maximum(curvature, 10 * EPS * curvature.max())), None


def maximise_unless_separated(
    objective: Objective, start: Array, margins: Callable[[], Array], T: Array, cause: str
) -> Optimum:
    """Maximise a concave log-likelihood that never falls along b if margins() @ b >= 0.

    A large coefficient proves nothing either way, so a fit that fails or ends flat is settled
    by looking for such a b. T is the change of basis, whose rounding the margins carry.
    """
    try:
        optimum = maximise(objective, start)
    except ConvergenceError:
        _refuse_separation(margins(), T, cause)
        raise
    if optimum.flat:
        _refuse_separation(margins(), T, cause)
    return optimum


def weighted_gram(Z: Array, weights: Array) -> Array:
    """Z' diag(weights) Z, for weights that are not negative."""
    total, root = np.zeros((Z.shape[1], Z.shape[1])), np.sqrt(weights)
    for rows in row_blocks(len(Z)):
        # NumPy sees that A A' is symmetric and does half the work.
        A = Z[rows].T * root[rows]
        total += A @ A.T
    return total


def _refuse_separation(margins: Array, T: Array, cause: str) -> None:
    """Stiemke's alternative: either some b != 0 has A b >= 0, or some u >= 1 has A'u = 0.

    For orthonormal A and such a b of length 1, |A'u| >= u'A b >= |A b| = 1. So the least |A'u|
    is either 0 or at least 1, and non-negative least squares finds it.
    """
    A = orthonormalise(margins)[0] / math.sqrt(len(margins))
    u = 1 + scipy.optimize.nnls(A.T, -A.sum(axis=0))[0]
    # Points on the boundary are off it by rounding, which a huge u could pass off as overlap.
    rounding = 10 * EPS * condition(inverse(T)) * (u @ np.linalg.norm(A, axis=1))
    if np.linalg.norm(A.T @ u) + rounding > 0.5:
        message = f"separation: {cause}, so the likelihood has no finite maximiser"
        raise SeparationError(message) from None


def _finite(state: tuple[float, Array, Array]) -> bool:
    return math.isfinite(state[0]) and bool(np.isfinite(state[2]).all())
