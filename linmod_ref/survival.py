"""Right-censored times: `event` (n,) is 1 where `time` (n,) is an event and 0 where censored.

A subject censored at t is still at risk at t.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import scipy

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array, Indices

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class SurvivalCurve:
    """At each distinct event time, ascending: the counts, S(t) and Greenwood's standard error.

    The standard error is given as 0 where the curve reaches 0.
    """

    times: Array
    at_risk: Indices
    events: Indices
    survival: Array
    stderr: Array

    def at(self, t: ArrayLike) -> Array:
        """S(t) = P(T > t) in the shape of t: a right-continuous step function from 1."""
        passed = np.searchsorted(self.times, arg.finite("t", t), side="right")
        return np.append(1.0, self.survival)[passed]

    @property
    def median(self) -> float:
        """The first time with S(t) <= 1/2, or infinity if the curve stays above it."""
        reached = self.times[self.survival <= 0.5 + 1e-12]
        return float(reached[0]) if reached.size else np.inf


def kaplan_meier(time: ArrayLike, event: ArrayLike) -> SurvivalCurve:
    """S(t) = product over event times t_j <= t of 1 - d_j / n_j, with d_j events of n_j at risk.

    Var S(t) = S(t)^2 sum d_j / (n_j (n_j - d_j)).

    >>> curve = kaplan_meier([1, 2, 3, 4], [1, 0, 1, 0])
    >>> curve.times, curve.survival
    (array([1., 3.]), array([0.75 , 0.375]))
    """
    time, died = follow_up(time, event)
    # Non-negative doubles sort as their bits do. With censoring as one more bit, a single sort
    # of plain integers puts the events at each time just ahead of those censored at it.
    keys = np.sort(time.view(np.uint64) << np.uint64(1) | ~died)
    edges = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
    runs = np.flatnonzero(keys[edges[:-1]] & np.uint64(1) == 0)
    first = edges[runs]
    times = (keys[first] >> np.uint64(1)).view(np.float64)
    n, d = len(time) - first, edges[runs + 1] - first
    survival = np.cumprod(1 - d / n, dtype=float)
    stderr = survival * np.sqrt(np.cumsum(d / n / np.maximum(n - d, 1)))
    return SurvivalCurve(times, n, d, survival, stderr)


def log_rank(time: ArrayLike, event: ArrayLike, group: ArrayLike) -> tuple[float, float]:
    """The chi-square statistic and p-value for one survival curve in the groups 0 and 1 (n,).

    At each event time, the number of events in group 1 is hypergeometric.

    >>> round(log_rank([1, 2, 3, 4], [1, 1, 1, 1], [1, 1, 0, 0])[0], 4)
    2.8824
    """
    time, died = follow_up(time, event)
    second = arg.binary("group", group, len(time)) == 1
    curve = kaplan_meier(time, died)
    n, d = curve.at_risk, curve.events
    share = (second.sum() - np.searchsorted(np.sort(time[second]), curve.times)) / n
    variance = float(np.sum(d * share * (1 - share) * (n - d) / np.maximum(n - 1, 1)))
    if not variance:
        raise ValueError("group gives nothing to compare: no event leaves a choice of group")
    statistic = float((died & second).sum() - d @ share) ** 2 / variance
    return statistic, float(scipy.special.chdtrc(1, statistic))


def follow_up(
    time: ArrayLike, event: ArrayLike, n: int | None = None
) -> tuple[Array, np.typing.NDArray[np.bool_]]:
    time = arg.vector("time", time, n)
    if (time < 0).any():
        raise ValueError("time must not be negative")
    return time, arg.binary("event", event, len(time)) == 1
