"""Bayesian regression: w ~ N(0, prior_var I) and y | w ~ N(X w, noise_var I)."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array
from linmod_ref.gaussian import Gaussian
from linmod_ref.ridge import ridge_factor
from linmod_ref.triangular import inverse, positive_definite_factor, substitute

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Predictive(NamedTuple):
    """The mean (m,) and variance (m,) at each of m new points."""

    mean: Array
    var: Array


def posterior(X: ArrayLike, y: ArrayLike, noise_var: float, prior_var: float) -> Gaussian:
    """The law of w given X (n, d) and y (n,).

    cov = (X'X / noise_var + I / prior_var)^-1
    mean = cov X'y / noise_var

    >>> posterior([[1]], [2], noise_var=1, prior_var=1)
    Gaussian(mean=array([1.]), cov=array([[0.5]]))
    """
    noise_var = arg.positive("noise_var", noise_var)
    L, z, _ = ridge_factor(*arg.data(X, y), noise_var / arg.positive("prior_var", prior_var))
    root = inverse(L.T)
    return Gaussian(substitute(L.T, z), noise_var * (root @ root.T))


def update(
    mean: ArrayLike, cov: ArrayLike, x: ArrayLike, y: ArrayLike, noise_var: float
) -> Gaussian:
    """The belief N(mean, cov) about w after one more point, x (d,) with response y.

    With the gain k = cov x / (x'cov x + noise_var), the mean becomes mean + k (y - x'mean)
    and the covariance cov - k x'cov.

    >>> update([0], [[1]], [1], 2, noise_var=1)
    Gaussian(mean=array([1.]), cov=array([[0.5]]))
    """
    mean = arg.vector("mean", mean)
    L = positive_definite_factor("cov", cov, len(mean))
    x = arg.vector("x", x, len(mean))
    # The subtraction can lose positive definiteness. In w = mean + L u, u has the prior N(0, I).
    u = posterior([x @ L], [arg.number("y", y) - x @ mean], noise_var, 1.0)
    spread = L @ u.cov @ L.T
    return Gaussian(mean + L @ u.mean, (spread + spread.T) / 2)


def predictive(
    mean: ArrayLike, cov: ArrayLike, X_new: ArrayLike, noise_var: float = 0.0
) -> Predictive:
    """N(x'mean, x'cov x + noise_var) at each row x of X_new (m, d), when w ~ N(mean, cov).

    Without `noise_var` this is the law of the function value; with it, of a new observation.

    >>> predictive([1], [[0.5]], [[2]])
    Predictive(mean=array([2.]), var=array([2.]))
    >>> predictive([1], [[0.5]], [[2]], noise_var=1).var
    array([3.])
    """
    mean = arg.vector("mean", mean)
    L = positive_definite_factor("cov", cov, len(mean))
    X_new = arg.matrix("X_new", X_new, columns=len(mean))
    var = ((X_new @ L) ** 2).sum(axis=1) + arg.non_negative("noise_var", noise_var)
    return Predictive(X_new @ mean, var)
