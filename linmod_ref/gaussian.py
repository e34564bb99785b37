"""The multivariate normal N(mu, Sigma). The second parameter is always a variance."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array
from linmod_ref.triangular import inverse, log_det, positive_definite_factor, substitute

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

LOG_2PI = math.log(2 * math.pi)


class Gaussian(NamedTuple):
    """N(mean, cov), with mean (d,) and cov (d, d)."""

    mean: Array
    cov: Array


class Normal(NamedTuple):
    """N(mean, var) in one dimension."""

    mean: float
    var: float


def log_density(x: ArrayLike, mu: ArrayLike, Sigma: ArrayLike) -> float:
    """log N(x; mu, Sigma) = -(d log 2 pi + log det Sigma + |L^-1 (x - mu)|^2) / 2, at x (d,).

    >>> round(log_density([1], [0], [[4]]), 6)
    -1.737086
    """
    mu, L = _parameters(mu, Sigma)
    z = substitute(L, arg.vector("x", x, len(mu)) - mu, lower=True)
    return -(len(mu) * LOG_2PI + log_det(L) + float(z @ z)) / 2


def density(x: ArrayLike, mu: ArrayLike, Sigma: ArrayLike) -> float:
    """N(x; mu, Sigma) at one point x (d,).

    >>> round(density([0, 0], [0, 0], [[1, 0], [0, 1]]), 6)
    0.159155
    """
    return math.exp(log_density(x, mu, Sigma))


def marginal(mu: ArrayLike, Sigma: ArrayLike, keep: ArrayLike) -> Gaussian:
    """N(mu[keep], Sigma[keep, keep]): the coordinates `keep` (k,), in the order listed.

    >>> marginal([5, 3], [[4, -1], [-1, 9]], [1])
    Gaussian(mean=array([3.]), cov=array([[9.]]))
    """
    mu, _ = _parameters(mu, Sigma)
    keep = arg.indices("keep", keep, len(mu))
    return Gaussian(mu[keep], np.asarray(Sigma, float)[keep][:, keep])


def conditional(mu: ArrayLike, Sigma: ArrayLike, given: ArrayLike, values: ArrayLike) -> Gaussian:
    """The other coordinates a, in their original order, when those in `given` (b) equal `values`.

    mean = mu_a + Sigma_ab Sigma_bb^-1 (values - mu_b)
    cov = Sigma_aa - Sigma_ab Sigma_bb^-1 Sigma_ba

    `given` (k,) lists zero-based indices in any order, and `values` (k,) follows that order.

    >>> conditional([70, 60], [[100, 90], [90, 225]], [0], [80])
    Gaussian(mean=array([69.]), cov=array([[144.]]))
    """
    mu, _ = _parameters(mu, Sigma)
    b = arg.indices("given", given, len(mu))
    k = len(b)
    values = arg.vector("values", values, k)
    a = np.delete(np.arange(len(mu)), b)
    order = np.concatenate([b, a])
    # With b first, the factor's last diagonal block is the factor of the Schur complement.
    L = np.asarray(np.linalg.cholesky(np.asarray(Sigma, float)[order][:, order]), float)
    z = substitute(L[:k, :k], values - mu[b], lower=True)
    return Gaussian(mu[a] + L[k:, :k] @ z, L[k:, k:] @ L[k:, k:].T)


def affine(mu: ArrayLike, Sigma: ArrayLike, A: ArrayLike, b: ArrayLike | None = None) -> Gaussian:
    """The law N(A mu + b, A Sigma A') of A X + b, for A (m, d) and b (m,), zero by default.

    >>> affine([1, 2], [[4, 0], [0, 9]], [[1, 1]], [10])
    Gaussian(mean=array([13.]), cov=array([[13.]]))
    """
    mu, L = _parameters(mu, Sigma)
    A = arg.matrix("A", A, columns=len(mu))
    shift = 0.0 if b is None else arg.vector("b", b, len(A))
    root = A @ L
    return Gaussian(A @ mu + shift, root @ root.T)


def linear_combination(mu: ArrayLike, Sigma: ArrayLike, a: ArrayLike) -> Normal:
    """The law N(a'mu, a'Sigma a) of a'X, for a (d,).

    >>> linear_combination([70, 60], [[100, 90], [90, 225]], [1, 1])
    Normal(mean=130.0, var=505.0)
    """
    a = arg.vector("a", a, len(arg.vector("mu", mu)))
    mean, cov = affine(mu, Sigma, a[None])
    return Normal(mean.item(), cov.item())


def whitening(Sigma: ArrayLike) -> Array:
    """W = L^-1 (d, d), one of the many matrices with W Sigma W' = I.

    >>> whitening([[4, 0], [0, 16]]).diagonal().tolist()
    [0.5, 0.25]
    """
    return inverse(positive_definite_factor("Sigma", Sigma), lower=True)


def tail_probability(threshold: float, mean: ArrayLike, var: ArrayLike) -> float:
    """P(X > threshold) = 1 - Phi((threshold - mean) / sqrt(var)), for X ~ N(mean, var).

    `mean` and `var` may be arrays of one element, as `conditional` returns.

    >>> round(tail_probability(75, 69, 144), 7)
    0.3085375
    """
    distance = arg.number("threshold", threshold) - arg.number("mean", mean)
    return math.erfc(distance / math.sqrt(2 * arg.positive("var", var))) / 2


def _parameters(mu: ArrayLike, Sigma: ArrayLike) -> tuple[Array, Array]:
    mu = arg.vector("mu", mu)
    return mu, positive_definite_factor("Sigma", Sigma, len(mu))
