"""Cox's model: the hazard is h_0(t) exp(x'w). X (n, d) has no column of ones.

`time` and `event` are as in `kaplan_meier`. `ties` is "efron" or "breslow".
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import scipy

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array
from linmod_ref.newton import LikelihoodFit, maximise_unless_separated, weighted_gram
from linmod_ref.qr import orthonormalise
from linmod_ref.survival import follow_up

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def cox_log_likelihood(
    X: ArrayLike, time: ArrayLike, event: ArrayLike, w: ArrayLike, ties: str = "efron"
) -> float:
    """The log partial likelihood: the sum over events of x_i'w - log sum_{at risk} exp(x_j'w).

    For the l-th of m tied events (l from 0), Efron takes l / m of the tied subjects' exp(x'w)
    out of the sum, and Breslow takes nothing out.

    >>> round(cox_log_likelihood([[1], [0], [1]], [1, 2, 3], [1, 1, 0], [0]), 6)
    -1.791759
    """
    X = arg.matrix("X", X)
    risk = RiskSets(time, event, len(X), ties)
    return risk.likelihood(X[risk.rows], arg.vector("w", w, X.shape[1]))[0]


def cox(X: ArrayLike, time: ArrayLike, event: ArrayLike, ties: str = "efron") -> LikelihoodFit:
    """The w (d,) that maximises `cox_log_likelihood`; exp(w) are the hazard ratios.

    >>> np.exp(cox([[1], [0], [1]], [1, 2, 3], [1, 1, 0]).coef).round(4)
    array([0.7071])
    """
    X = arg.matrix("X", X)
    risk = RiskSets(time, event, len(X), ties)
    Z, T = orthonormalise(X[risk.rows], "X, among those at risk at the first event,", centre=True)
    optimum = maximise_unless_separated(
        lambda b: risk.likelihood(Z, b),
        np.zeros(len(T)),
        lambda: risk.margins(Z),
        T,
        "on a combination of the columns of X, each event scores highest among those at risk",
    )
    return LikelihoodFit(*optimum.mapped(T), optimum.value)


class RiskSets:
    """Subjects from the latest time to the earliest, so that each risk set is a leading run.

    Those censored before the first event are in no risk set and are left out of `rows`.
    """

    def __init__(self, time: ArrayLike, event: ArrayLike, n: int, ties: str) -> None:
        arg.option("ties", ties, ("efron", "breslow"))
        time, died = follow_up(time, event, n)
        if not died.any():
            raise ValueError("event must hold at least one 1")
        order = np.lexsort((died, -time))
        self.rows = order[time[order] >= time[died].min()]
        self.events = np.flatnonzero(died[self.rows])
        _, first, tied = np.unique(
            -time[self.rows[self.events]], return_index=True, return_counts=True
        )
        # For each event, the positions at which its run of tied events starts and ends.
        self.first = np.repeat(self.events[first], tied)
        self.last = self.first + np.repeat(tied, tied) - 1
        share = (self.events - self.first) / np.repeat(tied, tied)
        self.removed = share if ties == "efron" else np.zeros(len(share))

    def likelihood(self, X: Array, w: Array) -> tuple[float, Array, Array]:
        """The log partial likelihood, its gradient and the information, in O(n d^2)."""
        eta = X @ w
        # Each running sum is kept relative to its own largest term, so that none underflows.
        peak = np.maximum.accumulate(eta)
        r = np.exp(eta - peak)
        carry = np.vstack([np.ones(len(r)), np.append(-np.exp(-np.diff(peak)), 0)])
        terms = np.empty((X.shape[1] + 1, len(r)))
        terms[0], terms[1:] = r, X.T * r
        sums = _recur(carry, terms.T, "N").T
        # Efron's sum mixes the risk set with what is left of it once the tied events have gone.
        last, before = self.last, np.maximum(self.first - 1, 0)
        mix = self.removed * (self.first > 0) * np.exp(peak[before] - peak[last])
        at_risk = sums.take(last, axis=1)
        if self.removed.any():
            at_risk *= 1 - self.removed
            at_risk += mix * sums.take(before, axis=1)
        total, means = at_risk[0], at_risk[1:] / at_risk[0]
        jumps = np.zeros(len(r))
        np.add.at(jumps, last, (1 - self.removed) / total)
        np.add.at(jumps, before, mix / total)
        expected = r * _recur(carry, jumps, "T")
        residuals = -expected
        residuals[self.events] += 1
        value = float((eta[self.events] - peak[last] - np.log(total)).sum())
        return value, X.T @ residuals, weighted_gram(X, expected) - means @ means.T

    def margins(self, X: Array) -> Array:
        """Differences that, chained, compare each event with everyone at risk at its time."""
        subjects = np.arange(len(X) - 1)
        next_end = self.last[np.searchsorted(self.last, subjects, side="right")]
        return np.vstack([X[next_end] - X[subjects], X[self.events] - X[self.last]])


def _recur(carry: Array, terms: Array, transpose: str) -> Array:
    """Running sums s_i = terms_i + c_i s_(i-1), or backwards if transposed: a bidiagonal solve."""
    sums: Array = scipy.linalg.lapack.dtbtrs(carry, terms, uplo="L", trans=transpose, diag="U")[0]
    return sums
