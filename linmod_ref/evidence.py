"""The evidence p(y | X) with w ~ N(0, prior_var I) integrated out, and comparing models by it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array
from linmod_ref.gaussian import LOG_2PI
from linmod_ref.likelihood import log_likelihood
from linmod_ref.ridge import ridge_cholesky, ridge_factor
from linmod_ref.triangular import log_det

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class EvidenceTerms(NamedTuple):
    """The log evidence is `fit` + `occam`."""

    fit: float
    occam: float


def log_evidence(X: ArrayLike, y: ArrayLike, noise_var: float, prior_var: float) -> float:
    """log N(y; 0, C) with C = prior_var X X' + noise_var I, for X (n, d) and y (n,).

    C is never formed. With lam = noise_var / prior_var,

    det C = noise_var^n det(X'X + lam I) / lam^d
    y'C^-1 y = min over w of (|y - X w|^2 + lam |w|^2) / noise_var

    >>> round(log_evidence([[1, 2], [3, 1], [2, 4]], [5, 8, 11], 1, 100), 6)
    -9.913444
    """
    X, y = arg.data(X, y)
    noise_var = arg.positive("noise_var", noise_var)
    lam = noise_var / arg.positive("prior_var", prior_var)
    L, _, loss = ridge_factor(X, y, lam)
    log_det_C = len(y) * math.log(noise_var) + log_det(L) - len(L) * math.log(lam)
    return -(len(y) * LOG_2PI + log_det_C + loss / noise_var) / 2


def evidence_terms(X: ArrayLike, y: ArrayLike, noise_var: float, prior_var: float) -> EvidenceTerms:
    """The log evidence, split at the posterior N(m, S) into fit and log Occam factor.

    fit = log p(y | w = m)
    occam = -|m|^2 / (2 prior_var) + log det(S / prior_var) / 2, which is never positive

    >>> [round(term, 4) for term in evidence_terms([[1]], [2], 1, 1)]
    [-1.4189, -0.8466]
    """
    total = log_evidence(X, y, noise_var, prior_var)
    fit = log_likelihood(X, y, ridge_cholesky(X, y, noise_var / prior_var), noise_var)
    return EvidenceTerms(fit, total - fit)


def model_probabilities(log_evidences: ArrayLike, priors: ArrayLike | None = None) -> Array:
    """p(M_k | y) (K,), proportional to priors_k exp(log_evidences_k). Priors default to equal.

    >>> model_probabilities([-1000, -1000], priors=[0.25, 0.75])
    array([0.25, 0.75])
    """
    scores = arg.vector("log_evidences", log_evidences)
    priors = np.ones(len(scores)) if priors is None else arg.vector("priors", priors, len(scores))
    if (priors < 0).any() or not priors.any():
        raise ValueError("priors must not be negative, nor all zero")
    with np.errstate(divide="ignore"):
        scores = scores + np.log(priors)
    odds: Array = np.exp(scores - scores.max())
    return odds / float(odds.sum())
