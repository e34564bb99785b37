"""Censoring, the Kaplan-Meier curve, and Cox's partial likelihood with ties."""

import random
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
    Proof,
    Tolerance,
    Written,
)
from autograder.selfcheck.personal import Numbers

TIME = np.array([2.0, 3, 5, 5, 5, 8, 9, 11, 12])
EVENT = np.array([1, 0, 1, 1, 0, 1, 0, 1, 0])
FAILURES = np.array([1, 2, 1, 1])
FIVE_X, FIVE_TIME = np.array([[1.0], [0], [0], [1], [0]]), np.array([1.0, 2, 4, 6, 7])
FIVE_EVENT = np.array([1, 0, 1, 0, 1])
SMALL = {"time": np.array([4.0, 1, 4, 7, 2, 4, 6, 9]), "event": np.array([1, 1, 0, 1, 0, 1, 1, 0])}
SMALL_COX = {"X": np.array([[1.0], [2], [0], [1.5], [0.5], [3], [-1], [0]]), **SMALL}

ANY_OPTIMISER = Tolerance(relative=2e-3, absolute=0.012)
"""Powell's method, at its defaults, stops up to 0.005 from the peak on the hidden cases."""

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


def cox_tests(likelihood: Callable[..., float], w: float, se: float) -> tuple[float, float]:
    null, peak = (likelihood(*gehan(), np.array([each]), "efron") for each in (0.0, w))
    return (w / se) ** 2, 2 * (peak - null)


def binomial_log_rank(time: Array, event: Array, group: Array) -> tuple[float, float]:
    shares = np.array([group[time >= moment].mean() for moment in time[event == 1]])
    statistic = (event @ group - shares.sum()) ** 2 / (shares @ (1 - shares))
    return statistic, float(scipy.special.chdtrc(1, statistic))


def gehan_log_rank(test: Callable[..., tuple[float, float]]) -> float:
    X, time, event = gehan()
    return test(time, event, X[:, 0].astype(int))[0]


def limits(w: float, se: float) -> Array:
    return np.array([w - Z_95 * se, w + Z_95 * se])


def sample(rng: Generator, n: int, d: int, tied: bool = True, censored: float = 0.3) -> Sample:
    X = predictors(rng, n, d, 0.4)
    time = 0.1 + 5 * rng.exponential(size=n) * np.exp(-X @ np.linspace(0.7, -0.4, d))
    event = rng.permutation(np.arange(n) >= censored * n).astype(int)
    return X, np.ceil(time / 2) if tied else time, event


def two_groups(rng: Generator, tied: bool, censored: float) -> Sample:
    X, time, event = sample(rng, 25, 1, tied, censored)
    return time, event, (X[:, 0] > np.median(X)).astype(int)


def queried(rng: Generator, tied: bool, censored: float, exactly: bool) -> Sample:
    _, time, event = sample(rng, 20, 1, tied, censored)
    between = np.r_[0.05, rng.uniform(0, time.max(), 5), time.max() + 1]
    return time, event, np.unique(time) if exactly else between


# Both rules agree without ties, so only one kind of input has none.
SAMPLES: dict[str, Callable[[Generator], tuple[Array, Array, Array, str]]] = {
    "distinct times, under Efron's rule": lambda rng: (*sample(rng, 25, 2, tied=False), "efron"),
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


TABLE = (
    "Make a table with a row for each failure time: the number at risk, the number who fail, and"
    " the running product of the shares who pass."
)
MAXIMISE = (
    "Minimise minus the log partial likelihood, under the rule for ties that was asked for, with"
    " no column of ones."
)
AS_FAILURES = "The censored times were counted as failures."
DROPPED = "The censored subjects were left out. They are at risk for as long as they are observed."
SOONER = "A subject censored at a failure time was taken out too soon. It is still at risk then."
BRESLOW = "This is Breslow's rule, where Efron's was asked for."


def area(estimate: Curve, my: Numbers) -> float:
    """The times are whole weeks, so the curve is flat within each."""
    return float(estimate(my.time, my.event, np.arange(my.horizon)).sum())


def personal(rng: random.Random) -> dict[str, object]:
    time = sorted(rng.sample(range(1, 21), 8))
    censored = [*rng.sample(range(5), 2), rng.choice([6, 7])]
    # The horizon is a failure time, at which the curve has already dropped.
    return {"time": time, "event": [int(i not in censored) for i in range(8)], "horizon": time[5]}


ASSIGNMENT = Assignment(
    [
        Choice(
            "informative",
            1,
            right="ae",
            wrong={
                "b": "Does the closing date say anything about who is about to relapse?",
                "c": "Those dropped at random are just like those kept. This costs only precision.",
                "d": "Heavy censoring hides the tail, but does it single out those at high or low"
                " risk?",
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
                method="Write one failure's contribution and one censored subject's, take"
                " logarithms, and see which terms everyone shares.",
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
                        "This has the units of a time, and the parameter is a rate. Check your"
                        " solution of the likelihood equation.",
                    ),
                ],
                method="Differentiate your log-likelihood with respect to the rate, and solve for"
                " the point where the derivative is zero.",
            ),
        ),
        Proof(
            "product_limit",
            3,
            steps={"c": "", "a": "c", "f": "", "e": "af", "h": "e", "d": "h"},
            false={
                "b": "Lasting until t is an observation too, and some hazards make it likelier"
                " than others.",
                "g": "Each hazard is conditional on a different event. Every one of them could be"
                " 0.9.",
            },
        ),
        Formula(
            "greenwood_term",
            1,
            lambda n_j, d_j: d_j / (n_j * (n_j - d_j)),
            symbols=lambda rng: {"n_j": rng.integers(12, 20), "d_j": rng.integers(2, 6)},
            method="Start from the variance of a binomial proportion, and multiply by the squared"
            " derivative of the logarithm at the share who pass.",
            mistakes=[
                Mistake(
                    "variance of the share",
                    lambda n_j, d_j: d_j * (n_j - d_j) / n_j**3,
                    "This is the variance of the share itself, not of its logarithm.",
                ),
                Mistake(
                    "share who fail",
                    lambda n_j, d_j: (n_j - d_j) / (n_j * d_j),
                    "This is for the share who fail. The curve multiplies the shares who get past.",
                ),
                Mistake(
                    "derivative not squared",
                    lambda n_j, d_j: d_j / n_j**2,
                    "Check the delta method: what does a constant factor do to a variance?",
                ),
            ],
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
                method="For each failure time, count the recorded times, censored or not, that are"
                " at least as long.",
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
                method=TABLE,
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
                    Mistake(
                        "left on the log scale",
                        lambda: np.sqrt(greenwood(nine().at_risk.astype(float))),
                        "This is the standard error of the curve's logarithm. Use the delta method"
                        " once more.",
                    ),
                ],
                method="Add the variances of the logarithms of the shares, over the failure times"
                " up to week 10. Then return from the logarithm to the curve.",
            ),
        ),
        Derivation(
            Number(
                "my_survival",
                1,
                lambda my: curve(my.time, my.event, my.horizon),
                form="probability",
                method=TABLE,
                mistakes=[
                    Mistake(
                        "censored as failures",
                        lambda my: censored_as_failures(my.time, my.event, my.horizon),
                        AS_FAILURES,
                    ),
                    Mistake(
                        "censored dropped",
                        lambda my: censored_dropped(my.time, my.event, my.horizon),
                        DROPPED,
                    ),
                ],
            ),
            Number(
                "my_mean",
                1,
                lambda my: area(curve, my),
                form="positive",
                method="Sketch the steps, and add up rectangles. The first has height 1, and the"
                " last ends at the horizon.",
                mistakes=[
                    Mistake(
                        "censored as failures",
                        lambda my: area(censored_as_failures, my),
                        AS_FAILURES,
                    ),
                    Mistake("censored dropped", lambda my: area(censored_dropped, my), DROPPED),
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
                "times and t as integers": lambda rng: [
                    each.astype(int) for each in queried(rng, True, 0.4, True)
                ],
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
            barred=["ecdf", "SurvfuncRight"],
            method="Find the share who pass each distinct failure time. For each t, multiply the"
            " shares of the failure times up to and including it.",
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
                method="Make a separate curve for each arm, and read off the first recorded time"
                " at which it is at or below one half.",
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
                method="Maximise the exponential likelihood in each arm by itself. The censored"
                " patients' weeks count as time at risk.",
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
                method="Write one factor for each failure. List who is at risk then, and add up"
                " their relative risks.",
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
                method="Differentiate the logarithm of your partial likelihood with respect to r,"
                " and take the positive root.",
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
                method="For each order write two factors, with the first to fail gone from the"
                " second risk set.",
            ),
            Number(
                "tie_breslow",
                0.5,
                lambda: 3 / 9**2,
                form="probability",
                mistakes=[
                    Mistake(
                        "numerators forgotten",
                        lambda: 1 / 9**2,
                        "Each failure keeps its own relative risk as a numerator.",
                    ),
                    Mistake(
                        "one denominator",
                        lambda: 3 / 9,
                        "The total was used once. Each of the tied failures has a denominator.",
                    ),
                ],
                method="Write two factors, one for each failure, and take nobody out of the risk"
                " set between them.",
            ),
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
                method="Write two factors. Only the second denominator is reduced, and by a"
                " fraction of both failures' relative risks.",
            ),
        ),
        Function(
            "cox_log_likelihood",
            4,
            ref.cox_log_likelihood,
            examples=[SMALL_COX | {"w": np.array([0.4]), "ties": t} for t in ("breslow", "efron")],
            cases={kind: with_weights(kind) for kind in SAMPLES}
            | {
                "300 subjects, whose likelihood itself underflows": lambda rng: [
                    *sample(rng, 300, 1, censored=0.2),
                    rng.uniform(0.3, 1, 1),
                    "breslow",
                ]
            },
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
            barred=["PHReg"],
            method="Go through the distinct failure times, finding the risk set and the tied"
            " failures at each. Add logarithms as you go: a long product underflows.",
        ),
        Function(
            "fit_cox",
            2,
            fit,
            tolerance=ANY_OPTIMISER,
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
            barred=["PHReg"],
            method=MAXIMISE,
        ),
        Choice(
            "root_times",
            1,
            right="c",
            wrong={
                "a": "That is what a regression of log time would do. Where do times enter the"
                " partial likelihood?",
                "b": "Does the partial likelihood do anything with the times but compare them?",
                "d": "The baseline hazard cancelled from every factor of the partial likelihood.",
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
                method=MAXIMISE,
            ),
            Number(
                "w_efron",
                1,
                lambda: trial()[0],
                tolerance=FITTED,
                follows=lambda fit_cox: fit_cox(*gehan(), "efron")[0],
                mistakes=[Mistake("Breslow", lambda: trial("breslow")[0], BRESLOW)],
                method=MAXIMISE,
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
                method="Evaluate the log partial likelihood at the estimate and a step to either"
                " side. The second difference is divided by the squared step.",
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
                method="Form the interval for the weight first, and then transform each end.",
            ),
        ),
        Derivation(
            Function(
                "log_rank",
                3,
                ref.log_rank,
                form={"statistic": "nonnegative", "p": "probability"},
                barred=["logrank", "survdiff"],
                examples=[SMALL | {"group": np.array([1, 1, 0, 0, 1, 1, 0, 0])}],
                cases={
                    "distinct times": lambda rng: two_groups(rng, False, 0.3),
                    "tied times": lambda rng: two_groups(rng, True, 0.3),
                    "distinct times, the last of them a failure": lambda rng: two_groups(
                        rng, False, 0
                    ),
                    "tied times and no censoring": lambda rng: two_groups(rng, True, 0),
                },
                method="At each failure time, tabulate those at risk and those who fail, by group."
                " Square only after adding over the times.",
                mistakes=[
                    Mistake(
                        "binomial variance",
                        binomial_log_rank,
                        "The variance is that of drawing with replacement. Tied failures are drawn"
                        " without.",
                    ),
                    Mistake(
                        "censored as failures",
                        lambda time, event, group: ref.log_rank(time, np.ones(len(time)), group),
                        AS_FAILURES,
                    ),
                ],
            ),
            Number(
                "gehan_log_rank",
                1,
                lambda: gehan_log_rank(ref.log_rank),
                form="positive",
                follows=lambda log_rank: gehan_log_rank(log_rank),
                method="Pass both arms together, with the arm as integers, and keep the first of"
                " the pair.",
                mistakes=[
                    Mistake(
                        "binomial variance",
                        lambda: gehan_log_rank(binomial_log_rank),
                        "The variance is that of drawing with replacement. Tied failures are drawn"
                        " without.",
                    )
                ],
            ),
        ),
        Number(
            "cox_tests",
            2,
            lambda: cox_tests(ref.cox_log_likelihood, *trial()),
            form={"wald": "positive", "likelihood_ratio": "positive"},
            tolerance=Tolerance(relative=4e-3),
            follows=lambda cox_log_likelihood, w_efron, se_efron: cox_tests(
                cox_log_likelihood, w_efron, se_efron
            ),
            method="The first needs only the estimate and its standard error. The second needs the"
            " log partial likelihood at two weights.",
            mistakes=[
                Mistake(
                    "not doubled",
                    lambda: np.multiply(cox_tests(ref.cox_log_likelihood, *trial()), [1, 0.5]),
                    "The second is the rise itself. It is twice the rise that is chi-square.",
                )
            ],
        ),
        Plot("curves", 2),
        Written("proportional", 3),
    ],
    personal=personal,
)
