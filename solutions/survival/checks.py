"""Censoring, the Kaplan-Meier curve, and Cox's partial likelihood with ties."""

from collections.abc import Callable
from functools import cache

import numpy as np
import scipy
from numpy.random import Generator

import linmod_ref as ref
from autograder.checks._data import columns
from autograder.checks._fits import FITTED, Z_95, maximiser, predictors
from autograder.questions import (
    Array,
    Assignment,
    Choice,
    Derivation,
    Formula,
    Function,
    Mistake,
    Number,
    Plot,
    Tolerance,
    Written,
)

TIME = np.array([2.0, 3, 5, 5, 5, 8, 9, 11, 12])
EVENT = np.array([1, 0, 1, 1, 0, 1, 0, 1, 0])
FAILURES = np.array([1, 2, 1, 1])
FIVE_X, FIVE_TIME = np.array([[1.0], [0], [0], [1], [0]]), np.array([1.0, 2, 4, 6, 7])
FIVE_EVENT = np.array([1, 0, 1, 0, 1])
SMALL = {"time": np.array([4.0, 1, 4, 7, 2, 4, 6, 9]), "event": np.array([1, 1, 0, 1, 0, 1, 1, 0])}
SMALL_COX = {"X": np.array([[1.0], [2], [0], [1.5], [0.5], [3], [-1], [0]]), **SMALL}

Sample = tuple[Array, Array, Array]
Curve = Callable[[Array, Array, Array], Array]


def curve(time: Array, event: Array, t: Array) -> Array:
    return ref.kaplan_meier(time, event).at(t)


def censored_as_failures(time: Array, event: Array, t: Array) -> Array:
    return curve(time, np.ones(len(time)), t)


def censored_dropped(time: Array, event: Array, t: Array) -> Array:
    return censored_as_failures(time[event == 1], event, t)


def censored_sooner(time: Array, event: Array) -> Array:
    """Times at which the censored leave just before the failures that they tie with."""
    return time - 1e-6 * (1 - event)


def one_failure_a_time(time: Array, event: Array, t: Array) -> Array:
    moments = np.unique(time[event == 1])
    shares = 1 - 1 / (time >= moments[:, None]).sum(axis=1)
    return np.asarray(np.where(moments <= t[:, None], shares, 1).prod(axis=1))


def greenwood(at_risk: Array) -> float:
    """The sum in Greenwood's formula at week 10 of the hand example."""
    return float(np.sum((FAILURES / at_risk / (at_risk - FAILURES))[:3]))


def nine() -> ref.SurvivalCurve:
    return ref.kaplan_meier(TIME, EVENT)


def partial(r: float, event: Array = FIVE_EVENT) -> float:
    return float(np.exp(ref.cox_log_likelihood(FIVE_X, FIVE_TIME, event, [np.log(r)])))


def peak(partial: Callable[..., float]) -> float:
    found = scipy.optimize.minimize_scalar(lambda r: -partial(r=r), bounds=(0.01, 50))
    return float(found.x)


def fit(X: Array, time: Array, event: Array, ties: str) -> Array:
    return ref.cox(X, time, event, ties).coef


@cache
def gehan() -> Sample:
    data = columns("survival", "gehan.csv")
    return data["control"][:, None], data["time"], data["event"].astype(int)


def arms() -> list[tuple[Array, Array]]:
    X, time, event = gehan()
    return [(time[X[:, 0] == arm], event[X[:, 0] == arm]) for arm in (0, 1)]


def medians(kaplan_meier: Curve) -> list[float]:
    return [time[kaplan_meier(time, event, time) <= 0.5].min() for time, event in arms()]


def rate_ratio(rate_mle: Callable[..., float]) -> float:
    drug, placebo = (
        rate_mle(D=int(event.sum()), total=float(time.sum()), n=len(time)) for time, event in arms()
    )
    return placebo / drug


@cache
def trial(ties: str = "efron") -> tuple[float, float]:
    found = ref.cox(*gehan(), ties)
    return float(found.coef[0]), float(found.stderr[0])


def own_se(cox_log_likelihood: Callable[..., float], w_efron: float) -> float:
    values = [
        cox_log_likelihood(*gehan(), w_efron + np.array([h]), "efron") for h in (-1e-3, 0, 1e-3)
    ]
    return float(1e-3 / np.sqrt(-np.diff(values, 2)[0]))


def limits(w: float, se: float) -> Array:
    return np.array([w - Z_95 * se, w + Z_95 * se])


def sample(rng: Generator, n: int, d: int, tied: bool = True, censored: float = 0.3) -> Sample:
    X = predictors(rng, n, d, 0.4)
    time = 0.1 + 5 * rng.exponential(size=n) * np.exp(-X @ np.linspace(0.7, -0.4, d))
    event = rng.permutation(np.arange(n) >= censored * n).astype(int)
    return X, np.ceil(time / 2) if tied else time, event


def queried(rng: Generator, tied: bool, censored: float, exactly: bool) -> Sample:
    _, time, event = sample(rng, 20, 1, tied, censored)
    between = np.r_[0.05, rng.uniform(0, time.max(), 5), time.max() + 1]
    return time, event, np.unique(time) if exactly else between


# Both rules agree without ties, so only one kind of input has none.
SAMPLES: dict[str, Callable[[Generator], tuple[Array, Array, Array, str]]] = {
    "no ties": lambda rng: (*sample(rng, 25, 2, tied=False), "efron"),
    "Breslow's rule and one column": lambda rng: (*sample(rng, 25, 1), "breslow"),
    "Breslow's rule and three columns": lambda rng: (*sample(rng, 35, 3), "breslow"),
    "Efron's rule with no censoring": lambda rng: (*sample(rng, 25, 1, censored=0), "efron"),
    "Efron's rule with censoring": lambda rng: (*sample(rng, 35, 2), "efron"),
}


def with_weights(kind: str) -> Callable[[Generator], list[object]]:
    def draw(rng: Generator) -> list[object]:
        X, time, event, ties = SAMPLES[kind](rng)
        return [X, time, event, rng.uniform(0.3, 1, X.shape[1]), ties]

    return draw


def symbols(rng: Generator) -> dict[str, object]:
    sizes = {"n": rng.integers(12, 20), "D": rng.integers(3, 10), "total": rng.uniform(20, 40)}
    return sizes | {"rate": rng.uniform(0.1, 0.6), "r": rng.uniform(1.5, 4)}


AS_FAILURES = "The censored times were counted as failures."
DROPPED = "The censored subjects were left out. They are at risk for as long as they are observed."
SOONER = "A subject censored at a failure time was taken out too soon. It is still at risk then."
BRESLOW = "This is Breslow's rule, where Efron's was asked for."

ASSIGNMENT = Assignment(
    [
        Choice(
            "informative",
            1,
            right="b",
            wrong={
                "a": "Does the closing date say anything about who is about to relapse?",
                "c": "Those dropped at random are just like those kept. This costs only precision.",
                "d": "Heavy censoring hides the tail, but does it single out those at high risk?",
            },
        ),
        Derivation(
            Formula(
                "log_likelihood",
                1,
                lambda rate, D, total: D * np.log(rate) - rate * total,
                symbols=symbols,
                mistakes=[
                    Mistake(
                        "censored as failures",
                        lambda rate, n, total: n * np.log(rate) - rate * total,
                        AS_FAILURES,
                    ),
                    Mistake(
                        "mean for rate",
                        lambda rate, D, total: -D * np.log(rate) - total / rate,
                        "`rate` is acting as the mean time. A higher rate should mean"
                        " shorter times.",
                    ),
                ],
            ),
            Formula(
                "rate_mle",
                1,
                lambda D, total: D / total,
                symbols=symbols,
                follows=lambda log_likelihood: np.exp(
                    scipy.optimize.minimize_scalar(
                        lambda b: -log_likelihood(rate=np.exp(b)), bounds=(-6, 6)
                    ).x
                ),
                mistakes=[
                    Mistake("censored as failures", lambda n, total: n / total, AS_FAILURES),
                    Mistake(
                        "mean for rate",
                        lambda D, total: total / D,
                        "This is a time. A rate is measured in failures per unit of time.",
                    ),
                ],
            ),
        ),
        Derivation(
            Number(
                "hand_at_risk",
                1,
                lambda: nine().at_risk,
                form="positive",
                mistakes=[
                    Mistake(
                        "censored too soon",
                        lambda: ref.kaplan_meier(censored_sooner(TIME, EVENT), EVENT).at_risk,
                        SOONER,
                    ),
                    Mistake(
                        "censored never leave",
                        lambda: len(TIME) - FAILURES.cumsum() + FAILURES,
                        "Only failures leave your risk set. The censored leave it too.",
                    ),
                ],
            ),
            Number(
                "hand_survival",
                1,
                lambda: nine().survival,
                form="probability",
                follows=lambda hand_at_risk: np.cumprod(1 - FAILURES / hand_at_risk),
                mistakes=[
                    Mistake(
                        "not multiplied",
                        lambda: 1 - FAILURES / nine().at_risk,
                        "Each of these is conditional on reaching that time. Combine them.",
                    )
                ],
            ),
            Number(
                "hand_se",
                1,
                lambda: nine().stderr[2],
                form="positive",
                follows=lambda hand_at_risk, hand_survival: (
                    hand_survival[2] * np.sqrt(greenwood(hand_at_risk))
                ),
                mistakes=[
                    Mistake(
                        "variance",
                        lambda: nine().stderr[2] ** 2,
                        "This is the variance. A standard error is its square root.",
                    ),
                    Mistake(
                        "one failure too far",
                        lambda: nine().stderr[3],
                        "This includes the failure in week 11, which comes after week 10.",
                    ),
                ],
            ),
        ),
        Function(
            "kaplan_meier",
            3,
            curve,
            form="probability",
            examples=[SMALL | {"t": np.array([0.5, 1, 3, 4, 6.5, 10])}],
            cases={
                "no ties, and t between the times": lambda rng: queried(rng, False, 0.3, False),
                "ties, and t between the times": lambda rng: queried(rng, True, 0.4, False),
                "ties, and t at the times": lambda rng: queried(rng, True, 0.4, True),
                "no censoring, and t at the times": lambda rng: queried(rng, True, 0, True),
            },
            mistakes=[
                Mistake("censored as failures", censored_as_failures, AS_FAILURES),
                Mistake("censored dropped", censored_dropped, DROPPED),
                Mistake(
                    "censored too soon",
                    lambda time, event, t: curve(censored_sooner(time, event), event, t),
                    SOONER,
                ),
                Mistake(
                    "ties counted once",
                    one_failure_a_time,
                    "Your curve drops by one failure at a time when several subjects fail.",
                ),
                Mistake(
                    "drops too late",
                    lambda time, event, t: curve(time, event, t - 1e-9),
                    "At a failure time itself, your curve has not dropped yet. It should have.",
                ),
            ],
        ),
        Derivation(
            Number(
                "medians",
                1,
                lambda: medians(curve),
                form="positive",
                follows=medians,
                mistakes=[
                    Mistake(
                        "censored as failures", lambda: medians(censored_as_failures), AS_FAILURES
                    ),
                    Mistake("censored dropped", lambda: medians(censored_dropped), DROPPED),
                ],
            ),
            Number(
                "rate_ratio",
                1,
                lambda: rate_ratio(lambda D, total, n: D / total),
                form="positive",
                follows=rate_ratio,
                mistakes=[
                    Mistake(
                        "censored as failures",
                        lambda: rate_ratio(lambda D, total, n: n / total),
                        AS_FAILURES,
                    ),
                    Mistake(
                        "arms swapped",
                        lambda: rate_ratio(lambda D, total, n: total / D),
                        "This is the rate on 6-MP over that on placebo. Turn it over.",
                    ),
                ],
            ),
        ),
        Derivation(
            Formula(
                "partial",
                2,
                partial,
                symbols=symbols,
                mistakes=[
                    Mistake("censored as failures", lambda r: partial(r, np.ones(5)), AS_FAILURES),
                    Mistake("censored dropped", lambda r: r / (r + 2) / 2, DROPPED),
                    Mistake(
                        "logarithm",
                        lambda r: np.log(partial(r)),
                        "This is the logarithm. The question asks for the product itself.",
                    ),
                    Mistake(
                        "nobody leaves",
                        lambda r: r / (2 * r + 3) ** 3,
                        "Every denominator holds all five subjects. Who is still at"
                        " risk each time?",
                    ),
                ],
            ),
            Number(
                "hand_ratio",
                1,
                lambda: np.exp(fit(FIVE_X, FIVE_TIME, FIVE_EVENT, "efron")[0]),
                form="positive",
                follows=peak,
                mistakes=[
                    Mistake(
                        "left on the log scale",
                        lambda: fit(FIVE_X, FIVE_TIME, FIVE_EVENT, "efron")[0],
                        "This is the weight w. The question asks for the hazard ratio.",
                    )
                ],
            ),
        ),
        Derivation(
            Number(
                "tie_average",
                1,
                lambda: (3 / 9 * 1 / 6 + 1 / 9 * 3 / 8) / 2,
                form="probability",
                mistakes=[
                    Mistake(
                        "orders added",
                        lambda: 3 / 9 * 1 / 6 + 1 / 9 * 3 / 8,
                        "This is the sum over the two orders. The question asks for their average.",
                    )
                ],
            ),
            Number("tie_breslow", 0.5, lambda: 3 / 9**2, form="probability"),
            Number(
                "tie_efron",
                0.5,
                lambda: 3 / 9 / (9 - 4 / 2),
                form="probability",
                mistakes=[
                    Mistake(
                        "counted from 1",
                        lambda: 3 / (9 - 4 / 2) / (9 - 4),
                        "Nobody has left at the first of the tied failures: l starts at 0.",
                    )
                ],
            ),
        ),
        Function(
            "cox_log_likelihood",
            4,
            ref.cox_log_likelihood,
            examples=[SMALL_COX | {"w": np.array([0.4]), "ties": t} for t in ("breslow", "efron")],
            cases={kind: with_weights(kind) for kind in SAMPLES},
            mistakes=[
                Mistake(
                    "always Breslow",
                    lambda X, time, event, w, ties: ref.cox_log_likelihood(
                        X, time, event, w, "breslow"
                    ),
                    BRESLOW,
                ),
                Mistake(
                    "censored as failures",
                    lambda X, time, event, w, ties: ref.cox_log_likelihood(
                        X, time, np.ones(len(X)), w, ties
                    ),
                    AS_FAILURES,
                ),
                Mistake(
                    "censored dropped",
                    lambda X, time, event, w, ties: ref.cox_log_likelihood(
                        X[event == 1], time[event == 1], event[event == 1], w, ties
                    ),
                    DROPPED,
                ),
                Mistake(
                    "censored too soon",
                    lambda X, time, event, w, ties: ref.cox_log_likelihood(
                        X, censored_sooner(time, event), event, w, ties
                    ),
                    SOONER,
                ),
                Mistake(
                    "censored among the tied",
                    lambda X, time, event, w, ties: ref.cox_log_likelihood(
                        X, time, np.isin(time, time[event == 1]).astype(int), w, ties
                    ),
                    "A subject censored at a failure time was counted as one of the tied failures.",
                ),
                Mistake(
                    "time reversed",
                    lambda X, time, event, w, ties: ref.cox_log_likelihood(
                        X, time.max() - time, event, w, ties
                    ),
                    "Your risk sets hold those who have already left, not those still to leave.",
                ),
            ],
        ),
        Function(
            "fit_cox",
            2,
            fit,
            tolerance=FITTED,
            examples=[SMALL_COX | {"ties": ties} for ties in ("breslow", "efron")],
            cases=SAMPLES,
            follows=lambda cox_log_likelihood, X, time, event, ties: maximiser(
                lambda w: cox_log_likelihood(X, time, event, w, ties), X.shape[1]
            ),
            mistakes=[
                Mistake(
                    "always Breslow",
                    lambda X, time, event, ties: fit(X, time, event, "breslow"),
                    BRESLOW,
                ),
                Mistake(
                    "hazard ratios",
                    lambda X, time, event, ties: np.exp(fit(X, time, event, ties)),
                    "These are the hazard ratios. Return the weights themselves.",
                ),
            ],
        ),
        Choice(
            "root_times",
            1,
            right="d",
            wrong={
                "a": "That is what a regression of log time would do. Where do times enter here?",
                "b": "Look at your function: does it do anything with the times but compare them?",
                "c": "The baseline hazard cancelled from every factor of the partial likelihood.",
            },
        ),
        Derivation(
            Number(
                "w_breslow",
                1,
                lambda: trial("breslow")[0],
                tolerance=FITTED,
                follows=lambda fit_cox: fit_cox(*gehan(), "breslow")[0],
                mistakes=[
                    Mistake(
                        "Efron",
                        lambda: trial()[0],
                        "This is Efron's rule, where Breslow's was asked for.",
                    )
                ],
            ),
            Number(
                "w_efron",
                1,
                lambda: trial()[0],
                tolerance=FITTED,
                follows=lambda fit_cox: fit_cox(*gehan(), "efron")[0],
                mistakes=[Mistake("Breslow", lambda: trial("breslow")[0], BRESLOW)],
            ),
        ),
        Derivation(
            Number(
                "se_efron",
                1,
                lambda: trial()[1],
                form="positive",
                follows=own_se,
                mistakes=[
                    Mistake("Breslow", lambda: trial("breslow")[1], BRESLOW),
                    Mistake(
                        "variance",
                        lambda: trial()[1] ** 2,
                        "This is the variance. A standard error is its square root.",
                    ),
                ],
            ),
            Number(
                "ratio_interval",
                1,
                lambda: np.exp(limits(*trial())),
                tolerance=Tolerance(relative=3e-3),
                follows=lambda w_efron, se_efron: np.exp(limits(w_efron, se_efron)),
                mistakes=[
                    Mistake(
                        "left on the log scale",
                        lambda: limits(*trial()),
                        "This is the interval for the weight. Turn it into one for the ratio.",
                    ),
                    Mistake(
                        "exponentiated too soon",
                        lambda: limits(np.exp(trial()[0]), trial()[1]),
                        "The standard error belongs to the weight, not to the hazard ratio.",
                    ),
                ],
            ),
        ),
        Plot("curves", 2),
        Written("proportional", 3),
    ]
)
