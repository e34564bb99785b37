"""Zero-inflated Poisson: y is 0 with probability pi, and otherwise Poisson with mean mu.

mu = exp(X w + offset) and pi = sigmoid(X_zero gamma).
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import scipy

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array
from linmod_ref.binary import margin_likelihood
from linmod_ref.counts import count_data, log_factorials, poisson_optimum
from linmod_ref.errors import ConvergenceError
from linmod_ref.newton import LikelihoodFit, maximise, weighted_gram
from linmod_ref.qr import orthonormalise

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class ZeroInflatedFit(LikelihoodFit):
    """`coef` is w. Adds gamma (k,) with its standard errors, and each row's mu and pi (n,)."""

    zero_coef: Array
    zero_stderr: Array
    mu: Array
    pi: Array


def zero_inflated_log_likelihood(y: ArrayLike, mu: ArrayLike, pi: ArrayLike) -> float:
    """sum log(pi [y = 0] + (1 - pi) Poisson(y; mu)), for y, mu (n,) and pi a number or (n,).

    >>> round(zero_inflated_log_likelihood([0, 1], [2, 2], 0.5), 6)
    -2.566219
    """
    y = arg.whole("y", y)
    mu, pi = arg.vector("mu", mu, len(y)), arg.finite("pi", pi)
    if pi.ndim:
        arg.vector("pi", pi, len(y))
    if (mu <= 0).any():
        raise ValueError("mu must be positive")
    if (pi < 0).any() or (pi > 1).any():
        raise ValueError("pi must lie between 0 and 1")
    with np.errstate(divide="ignore"):
        counted = np.log1p(-pi) + y * np.log(mu) - mu
        return float(np.logaddexp(np.log(pi * (y == 0)), counted).sum()) - log_factorials(y)


def zero_inflated_poisson(
    X: ArrayLike, y: ArrayLike, X_zero: ArrayLike | None = None, offset: ArrayLike | None = None
) -> ZeroInflatedFit:
    """The maximum-likelihood fit to X (n, d) and y (n,). X_zero (n, k) defaults to a constant.

    The likelihood is not concave: this is the maximum reached from the Poisson fit.

    >>> fit = zero_inflated_poisson([[1]] * 5, [0, 0, 0, 3, 5])
    >>> fit.mu[0].round(3).item(), fit.pi[0].round(3).item()
    (3.921, 0.592)
    """
    Z, T, y, offset = count_data(X, y, offset)
    n, d = Z.shape
    X_zero = np.ones((n, 1)) if X_zero is None else arg.matrix("X_zero", X_zero, rows=n)
    G, S = orthonormalise(X_zero, "X_zero")
    zero = y == 0
    Z0, G0 = Z[zero], G[zero]

    def objective(b: Array) -> tuple[float, Array, Array]:
        # Every row has the factor 1 - pi; a zero has also exp(-mu) + pi / (1 - pi).
        value, gradient, information = margin_likelihood(G, -1.0, b[d:])
        eta, odds = Z @ b[:d] + offset, G0 @ b[d:]
        mu = np.exp(eta)
        mu0 = mu[zero]
        value += float(y @ eta - mu[~zero].sum() + np.logaddexp(odds, -mu0).sum())
        # The chances that an observed zero is structural, and that it is a Poisson zero.
        structural, chance = scipy.special.expit(odds + mu0), scipy.special.expit(-odds - mu0)
        doubt = structural * chance
        mu[zero] *= chance
        # Not knowing which kind each zero is takes this much from the information.
        missing = weighted_gram(np.column_stack([Z0 * mu0[:, None], G0]), doubt)
        return (
            value,
            np.concatenate([Z.T @ (y - mu), gradient + G0.T @ structural]),
            scipy.linalg.block_diag(weighted_gram(Z, mu), information) - missing,
        )

    b = poisson_optimum(Z, T, y, offset).point
    excess = np.clip(zero.mean() - np.exp(-np.exp(Z @ b + offset)).mean(), 0.05, 0.95)
    try:
        optimum = maximise(objective, np.append(b, G.mean(axis=0) * scipy.special.logit(excess)))
        if optimum.flat:
            raise ConvergenceError("the likelihood is flat")
    except ConvergenceError as error:
        raise ConvergenceError(
            "the zero-inflated fit did not converge to finite coefficients: y may have no excess "
            "zeros, or X_zero may pick out rows with none or with only zeros"
        ) from error
    estimate, cov = optimum.mapped(np.asarray(scipy.linalg.block_diag(T, S), float))
    return ZeroInflatedFit(
        estimate[:d],
        cov[:d, :d],
        log_likelihood=optimum.value - log_factorials(y),
        zero_coef=estimate[d:],
        zero_stderr=np.sqrt(cov.diagonal()[d:]),
        mu=np.exp(Z @ optimum.point[:d] + offset),
        pi=scipy.special.expit(G @ optimum.point[d:]),
    )
