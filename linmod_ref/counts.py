"""Counts y (n,) with mean mu = exp(X w + offset), for X (n, d) as given.

The offset (n,) is on the log scale: pass log(exposure).
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import scipy

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array
from linmod_ref.binary import GlmFit
from linmod_ref.errors import ConvergenceError
from linmod_ref.newton import (
    Optimum,
    maximise,
    maximise_unless_separated,
    newton_step,
    weighted_gram,
)
from linmod_ref.qr import orthonormalise

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class NegativeBinomialFit(GlmFit):
    """Adds alpha, in Var y = mu + alpha mu^2, and its standard error. R's theta is 1 / alpha."""

    alpha: float
    alpha_stderr: float


def poisson_log_likelihood(y: ArrayLike, mu: ArrayLike) -> float:
    """sum y log(mu) - mu - log(y!), for counts y (n,) and means mu (n,).

    >>> round(poisson_log_likelihood([0, 2], [1, 2]), 6)
    -2.306853
    """
    y, mu = _counts_and_means(y, mu)
    return float((scipy.special.xlogy(y, mu) - mu).sum()) - log_factorials(y)


def poisson_deviance(y: ArrayLike, mu: ArrayLike) -> float:
    """2 sum y log(y / mu) - (y - mu), with 0 log 0 = 0, for y (n,) and mu (n,).

    >>> poisson_deviance([0, 2], [1, 2])
    2.0
    """
    return 2 * float(scipy.special.kl_div(*_counts_and_means(y, mu)).sum())


def pearson_dispersion(y: ArrayLike, mu: ArrayLike, df: int) -> float:
    """sum (y - mu)^2 / mu, over df = n - d. It is near 1 for Poisson counts y (n,).

    >>> pearson_dispersion([0, 4], [2, 2], df=1)
    4.0
    """
    y, mu = _counts_and_means(y, mu)
    return float(((y - mu) ** 2 / mu).sum()) / arg.integer("df", df, 1)


def poisson(X: ArrayLike, y: ArrayLike, offset: ArrayLike | None = None) -> GlmFit:
    """The maximum-likelihood fit: X'(y - mu) = 0, with cov = (X' diag(mu) X)^-1.

    >>> np.exp(poisson([[1], [1]], [1, 5], offset=np.log([1, 2])).coef)
    array([2.])
    """
    Z, T, y, offset = count_data(X, y, offset)
    optimum = poisson_optimum(Z, T, y, offset)
    mu = np.exp(Z @ optimum.point + offset)
    value = optimum.value - log_factorials(y)
    deviance = 2 * float(scipy.special.kl_div(y, mu).sum())
    return GlmFit(*optimum.mapped(T), value, mu, deviance, len(y) - len(T))


def negative_binomial_log_likelihood(y: ArrayLike, mu: ArrayLike, alpha: float) -> float:
    """The log-likelihood of y (n,) with means mu (n,) and variances mu + alpha mu^2.

    With t = 1 / alpha, P(y) = Gamma(y + t) / (Gamma(t) y!) (t / (t + mu))^t (mu / (t + mu))^y.

    >>> round(math.exp(negative_binomial_log_likelihood([2], [1], alpha=1)), 6)
    0.125
    """
    y, mu = _counts_and_means(y, mu)
    t = 1 / arg.positive("alpha", alpha)
    rising = _log_rising(*np.unique(y[y > 0], return_counts=True), t)
    return rising + float(y @ np.log(mu) - (y + t) @ np.log1p(mu / t)) - log_factorials(y)


def negative_binomial(
    X: ArrayLike, y: ArrayLike, offset: ArrayLike | None = None
) -> NegativeBinomialFit:
    """The joint maximum-likelihood fit of w and alpha, where Var y = mu + alpha mu^2.

    Raises ConvergenceError when y is not overdispersed, for the maximum is then at alpha = 0.

    >>> fit = negative_binomial([[1], [1], [1], [1]], [0, 1, 2, 9])
    >>> np.exp(fit.coef), round(fit.alpha, 3)
    (array([3.]), 1.233)
    """
    Z, T, y, offset = count_data(X, y, offset)
    d = len(T)
    values, times = np.unique(y[y > 0], return_counts=True)

    def objective(b: Array) -> tuple[float, Array, Array]:
        eta, t = Z @ b[:d] + offset, np.exp(-b[d])
        mu = np.exp(eta)
        share, log_ratio = mu / (t + mu), np.log1p(mu / t)
        score = (y - mu) * (t / (t + mu))
        psi, zeta = scipy.special.digamma, scipy.special.zeta
        # The first two derivatives in t, times t and t^2; the parameter is log alpha = -log t.
        first = t * (times @ (psi(values + t) - psi(t)) - log_ratio.sum()) - score.sum()
        second = t * t * (times @ (zeta(2, values + t) - zeta(2, t)))
        second += t * share.sum() + score @ (1 - share)
        information = np.empty((d + 1, d + 1))
        information[:d, :d] = weighted_gram(Z, (y + t) * share * (t / (t + mu)))
        information[d, :d] = information[:d, d] = Z.T @ (score * share)
        information[d, d] = -first - second
        value = _log_rising(values, times, t) + float(y @ eta - (y + t) @ log_ratio)
        return value, np.append(Z.T @ score, -first), information

    start = poisson_optimum(Z, T, y, offset)
    mu = np.exp(Z @ start.point + offset)
    # The slope of the likelihood at alpha = 0 has the sign of this moment estimate. If it is
    # negative there may still be a higher peak further out, so the search starts there.
    moment = float(((y - mu) ** 2 - y).sum() / (mu @ mu))
    try:
        optimum = maximise(objective, np.append(start.point, math.log(moment) if moment > 0 else 0))
        if optimum.flat or optimum.value <= start.value:
            raise ConvergenceError("the likelihood is flat in alpha")
    except ConvergenceError:
        if moment > 1e-4:
            raise
        raise ConvergenceError(
            "y is not overdispersed: the likelihood is greatest at alpha = 0, the Poisson model"
        ) from None
    coef, cov = optimum.mapped(np.column_stack([T, np.zeros(d)]))
    alpha, mu = math.exp(optimum.point[d]), np.exp(Z @ optimum.point[:d] + offset)
    t, entropy = 1 / alpha, scipy.special.rel_entr
    return NegativeBinomialFit(
        coef,
        cov,
        log_likelihood=optimum.value - log_factorials(y),
        fitted=mu,
        deviance=2 * float((entropy(y, mu) - entropy(y + t, mu + t)).sum()),
        df=len(y) - d,
        alpha=alpha,
        alpha_stderr=alpha * float(np.linalg.norm(optimum.root[d])),
    )


def count_data(
    X: ArrayLike, y: ArrayLike, offset: ArrayLike | None
) -> tuple[Array, Array, Array, Array]:
    """The orthonormal design Z = X T, T, the counts and the offset."""
    X = arg.matrix("X", X)
    y, offset = arg.whole("y", y, len(X)), arg.offsets(offset, len(X))
    return *orthonormalise(X), y, offset


def poisson_optimum(Z: Array, T: Array, y: Array, offset: Array) -> Optimum:
    """The Poisson fit on Z. Its value leaves out the constant -sum log(y!)."""

    def objective(b: Array) -> tuple[float, Array, Array]:
        eta = Z @ b + offset
        mu = np.exp(eta)
        return float(y @ eta - mu.sum()), Z.T @ (y - mu), weighted_gram(Z, mu)

    # One step of reweighted least squares from mu = y + 1/2 starts at the right scale.
    mu = y + 0.5
    start, _ = newton_step(Z.T @ (mu * (np.log(mu) - offset) - 0.5), weighted_gram(Z, mu))
    cause = "a combination of the columns of X picks out rows in which y is always 0"
    return maximise_unless_separated(objective, start, lambda: np.vstack([-Z, Z[y > 0]]), T, cause)


def log_factorials(y: Array) -> float:
    return float(scipy.special.gammaln(y + 1).sum())


def _log_rising(values: Array, times: arg.Indices, t: float) -> float:
    """sum log(Gamma(y + t) / (Gamma(t) t^y)) over positive counts, each seen `times`."""
    # The beta function keeps its digits at large t, where a difference of log-gammas does not.
    logs = scipy.special.gammaln(values) - scipy.special.betaln(values, t) - values * np.log(t)
    return float(times @ logs)


def _counts_and_means(y: ArrayLike, mu: ArrayLike) -> tuple[Array, Array]:
    y = arg.whole("y", y)
    mu = arg.vector("mu", mu, len(y))
    if (mu <= 0).any():
        raise ValueError("mu must be positive")
    return y, mu
