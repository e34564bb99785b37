"""Logistic, multinomial and proportional-odds regression."""

import random
from collections.abc import Callable
from functools import cache, partial

import numpy as np
import scipy
from numpy.linalg import inv, solve
from numpy.random import Generator

import linmod_ref as ref
from autograder.checks._data import columns
from autograder.checks._fits import FITTED, Z_95, iterate, maximiser, predictors, with_ones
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
from linmod_ref import sigmoid

X = with_ones(np.array([-1.0, 0, 1, 2]))
Y = np.array([0.0, 1, 0, 1])
START = np.array([0, np.log(3)])
LAUNCH = np.array([1.0, 31])
# At its defaults, Powell's method stops 0.07 from the housing weights and 0.4 from their AIC.
HOUSING = Tolerance(absolute=0.1)
AIC = Tolerance(absolute=0.6, typed=True)
SMALL = {"X": with_ones(np.array([-2.0, -1, 0, 1, 3])), "y": np.array([0.0, 0, 1, 0, 1])}


def softplus(z: Array) -> Array:
    return np.logaddexp(0, z)


def derivatives(X: Array, y: Array, w: Array) -> tuple[Array, Array]:
    return ref.logistic_gradient(X, y, w), ref.logistic_hessian(X, w)


def weighted(X: Array, weights: Array) -> Array:
    return (X.T * weights) @ X


def newton_step(gradient: Array, hessian: Array) -> Array:
    return np.asarray(-solve(hessian, gradient))


def at_hand_rows(formula: Callable[..., float]) -> Array:
    return np.array([formula(z=z, y=y, s=2 * y - 1) for z, y in zip(X @ START, Y, strict=True)])


def along_ray(loss: Callable[[Array, Array, Array], float]) -> list[float]:
    return [loss(X, np.sort(Y), c * np.array([-1.0, 2])) for c in (1, 2, 5)]


def mean_loss(X: Array, y: Array, w: Array) -> float:
    return ref.logistic_loss(X, y, w) / len(y)


def shares(odds: Array, axis: int = 1) -> Array:
    return np.asarray(odds / odds.sum(axis, keepdims=True))


@cache
def housing() -> tuple[Array, Array, Array]:
    data = columns("categorical_outcomes", "housing.csv")
    dummies = [data["influence"][:, None] == [1, 2], data["type"][:, None] == [1, 2, 3]]
    return np.column_stack([*dummies, data["contact"]]), data["satisfaction"], data["count"]


def housing_likelihood(probabilities: Array) -> float:
    _, y, count = housing()
    return float(count @ np.log(probabilities[np.arange(len(y)), y.astype(int)]))


def ordinal_fit(counted: bool = True) -> tuple[Array, Array]:
    X, y, count = housing()
    fit = ref.proportional_odds(X, y, count if counted else None)
    return fit.coef, fit.thresholds


def own_ordinal_fit(ordinal_probabilities: Callable[..., Array]) -> tuple[Array, Array]:
    def unpack(b: Array) -> tuple[Array, Array]:
        return b[:6], b[6] + np.array([0, np.exp(b[7])])

    X = housing()[0]
    return unpack(maximiser(lambda b: housing_likelihood(ordinal_probabilities(X, *unpack(b))), 8))


@cache
def ordinal_loss() -> float:
    return -ref.proportional_odds(*housing()).log_likelihood


def uncounted_aic(parameters: int) -> float:
    """Every class has one row in every group, so without the counts each has probability 1/3."""
    return float(2 * len(housing()[1]) * np.log(3) + 2 * parameters)


@cache
def multinomial_loss(intercept: bool = True) -> float:
    X, y, count = housing()
    return -ref.multinomial(with_ones(X) if intercept else X, y, count).log_likelihood


def own_multinomial_aic(multinomial_probabilities: Callable[..., Array]) -> float:
    def likelihood(b: Array) -> float:
        X = with_ones(housing()[0])
        return housing_likelihood(multinomial_probabilities(X, b.reshape(7, 2)))

    return -2 * likelihood(maximiser(likelihood, 14)) + 2 * 14


@cache
def orings() -> tuple[Array, Array]:
    data = columns("categorical_outcomes", "orings.csv")
    return with_ones(data["temperature"]), data["damaged"]


@cache
def launch_fit() -> tuple[Array, Array]:
    fit = ref.logistic(*orings())
    return fit.coef, fit.cov


def with_tail(statistic: float) -> tuple[float, float]:
    return statistic, float(scipy.special.chdtrc(1, statistic))


def least_loss() -> float:
    return ref.logistic_loss(*orings(), launch_fit()[0])


def cold_test() -> tuple[float, float]:
    X, y = orings()
    return with_tail(ref.logistic(X[:, :1], y).deviance - 2 * least_loss())


@cache
def profile_risk(level: float = 0.95) -> float:
    return float(sigmoid(ref.logistic_profile_interval(*orings(), LAUNCH, level)[0]))


def lowest_limit(w: Array, cov: Array, power: float = 0.5) -> float:
    return float(LAUNCH @ w - Z_95 * (LAUNCH @ cov @ LAUNCH) ** power)


def symmetric_limit(w: Array, cov: Array) -> Array:
    p = sigmoid(LAUNCH @ w)
    return np.asarray(p - Z_95 * p * (1 - p) * np.sqrt(LAUNCH @ cov @ LAUNCH))


def labelled(rng: Generator, X: Array) -> tuple[Array, Array]:
    """Labels from the model. The first rows come twice, with both labels, so none separates."""
    d = X.shape[1]
    y = rng.random(len(X)) < sigmoid(X @ (rng.uniform(0.7, 1.2, d) * (-1) ** np.arange(d)))
    return np.vstack([X, X[:d]]), np.r_[y, ~y[:d]].astype(float)


SAMPLES: dict[str, Callable[[Generator], tuple[Array, Array]]] = {
    "an intercept and a slope": lambda rng: labelled(rng, with_ones(predictors(rng, 40, 1))),
    "one column and no intercept": lambda rng: labelled(rng, predictors(rng, 30, 1)),
    "correlated columns": lambda rng: labelled(rng, with_ones(predictors(rng, 70, 3, 0.6))),
}


def with_weights(kind: str, size: float = 1) -> Callable[[Generator], tuple[Array, Array, Array]]:
    def draw(rng: Generator) -> tuple[Array, Array, Array]:
        X, y = SAMPLES[kind](rng)
        return X, y, size * rng.uniform(0.4, 1, size=len(X.T))

    return draw


def one_sign(rng: Generator, sign: int) -> tuple[Array, Array]:
    """A stopping rule that forgets the absolute value ends after the first step on one sign."""
    X = with_ones(predictors(rng, 80, 1))
    return X, (rng.random(80) < sigmoid(sign * X @ [1.2, 1.5])).astype(float)


def whole(rng: Generator) -> tuple[Array, Array]:
    X, y = labelled(rng, with_ones(rng.integers(-2, 4, 40).astype(float)))
    return X.astype(int), y.astype(int)


def far_rows(rng: Generator) -> tuple[Array, Array, Array]:
    X, y, w = with_weights("an intercept and a slope")(rng)
    X[:2, 1] = 3000, -3000
    return X, y, w


def unordered(rng: Generator, n: int, d: int, K: int) -> tuple[Array, Array]:
    return predictors(rng, n, d), rng.normal(size=(d, K - 1))


def ordered(rng: Generator, n: int, d: int, K: int) -> tuple[Array, Array, Array]:
    return predictors(rng, n, d), rng.normal(size=d), rng.uniform(0.4, 1.3, K - 1).cumsum() - 1.5


def observation(y: int, rng: Generator) -> dict[str, object]:
    return {"z": rng.uniform(0.4, 2.5) * rng.choice([-1, 1]), "y": y, "s": 2 * y - 1}


BOTH_LABELS = [partial(observation, 0), partial(observation, 1)]

LIKELIHOOD = "This belongs to the log-likelihood. The loss is its negative."
MEAN = "This averages over the rows. Here the loss is their sum."
LABELS = "Labels of 0 and 1 went into the form of the loss that expects -1 and +1."
UNWEIGHTED = "This uses the Hessian of least squares. Here each row counts by its own curvature."
WEIGHT_P = "The rows are weighted by their probabilities. Differentiate the slope once more."
UNCOUNTED = "Each row was counted once. A row stands for `count` householders."
SIGN = (
    "The linear predictor has the opposite sign. A positive weight should favour the higher"
    " classes."
)


def table_fit(my: Numbers) -> ref.Fit:
    """Woolf's closed form, since every student's table is vetted."""
    others = my.totals - my.cases
    contrast = np.array([[1.0, 0], [-1, 1]])
    cov = contrast * (1 / my.cases + 1 / others) @ contrast.T
    return ref.Fit(contrast @ np.log(my.cases / others), cov)


def personal(rng: random.Random) -> dict[str, object]:
    totals = [rng.randrange(30, 65, 5), rng.randrange(30, 65, 5)]
    return {"cases": [rng.randint(3, 12), rng.randint(15, 26)], "totals": totals}


ASSIGNMENT = Assignment(
    [
        Derivation(
            Formula(
                "loss_01",
                1,
                lambda z, y: softplus(z) - y * z,
                symbols=BOTH_LABELS,
                mistakes=[
                    Mistake("log-likelihood", lambda z, y: y * z - softplus(z), LIKELIHOOD),
                    Mistake(
                        "only the ones",
                        lambda z, y: y * softplus(-z),
                        "An observation with the label 0 costs nothing here, whatever its linear"
                        " predictor.",
                    ),
                ],
                method="Write the probability of the label as one expression that holds for both 0"
                " and 1, and take minus its logarithm.",
            ),
            Formula(
                "loss_pm",
                1,
                lambda z, s: softplus(-s * z),
                symbols=BOTH_LABELS,
                follows=lambda loss_01: loss_01(),
                mistakes=[
                    Mistake(
                        "margin reversed",
                        lambda z, s: softplus(s * z),
                        "This loss grows as the linear predictor agrees more strongly with the"
                        " label.",
                    )
                ],
                method="Write the loss for each label separately, and see how the two differ in"
                " the sign of z.",
            ),
            Formula(
                "slope",
                0.5,
                lambda z, y: sigmoid(z) - y,
                symbols=BOTH_LABELS,
                follows=lambda loss_01, z: (loss_01(z=z + 1e-4) - loss_01(z=z - 1e-4)) / 2e-4,
                mistakes=[Mistake("log-likelihood", lambda z, y: y - sigmoid(z), LIKELIHOOD)],
                method="Differentiate your loss with `.diff(z)`, holding the label fixed.",
            ),
            Formula(
                "curvature",
                0.5,
                lambda z: sigmoid(z) * sigmoid(-z),
                symbols=BOTH_LABELS,
                follows=lambda slope, z: (slope(z=z + 1e-4) - slope(z=z - 1e-4)) / 2e-4,
                mistakes=[
                    Mistake("log-likelihood", lambda z: -sigmoid(z) * sigmoid(-z), LIKELIHOOD)
                ],
                method="Differentiate the slope once more. The label should drop out.",
            ),
        ),
        Proof(
            "glm_concavity",
            3,
            steps={"h": "", "d": "h", "f": "d", "c": "", "g": "cf", "b": "g"},
            false={
                "a": "Try 3uv minus the squares of u and v, along the line u = v.",
                "e": "With two or more columns, you can always choose v perpendicular to a given"
                " row.",
                "i": "Think of minus exp(-w), which rises for ever. Separated classes behave like"
                " that.",
            },
        ),
        Derivation(
            Number(
                "hand_gradient",
                1,
                lambda: ref.logistic_gradient(X, Y, START),
                follows=lambda slope: X.T @ at_hand_rows(slope),
                mistakes=[
                    Mistake("log-likelihood", lambda: -derivatives(X, Y, START)[0], LIKELIHOOD),
                    Mistake("mean", lambda: derivatives(X, Y, START)[0] / 4, MEAN),
                ],
                method="Each row adds the derivative of its loss with respect to z, times its row"
                " of the design.",
            ),
            Number(
                "hand_hessian",
                1,
                lambda: ref.logistic_hessian(X, START),
                form="symmetric",
                follows=lambda curvature: weighted(X, at_hand_rows(curvature)),
                mistakes=[
                    Mistake("unweighted", lambda: X.T @ X, UNWEIGHTED),
                    Mistake("weighted by p", lambda: weighted(X, sigmoid(X @ START)), WEIGHT_P),
                ],
                method="Each row adds the second derivative of its loss with respect to z, times"
                " the outer product of its row of the design.",
            ),
            Number(
                "hand_step",
                1,
                lambda: START + newton_step(*derivatives(X, Y, START)),
                follows=lambda hand_gradient, hand_hessian: (
                    START + newton_step(hand_gradient, hand_hessian)
                ),
                mistakes=[
                    Mistake(
                        "uphill",
                        lambda: START - newton_step(*derivatives(X, Y, START)),
                        "This step has the right length, but it goes uphill.",
                    ),
                    Mistake(
                        "change only",
                        lambda: newton_step(*derivatives(X, Y, START)),
                        "This is the change in the weights. Give the point at which it arrives.",
                    ),
                ],
                method="Minimise the quadratic made from your gradient and Hessian, and add that"
                " change to the starting point.",
            ),
        ),
        Derivation(
            Number(
                "my_weights",
                1,
                lambda my: table_fit(my).coef,
                method="A zero gradient makes each group's fitted probability its observed share."
                " Write each group's log odds in terms of the weights.",
                mistakes=[
                    Mistake(
                        "both log odds",
                        lambda my: table_fit(my).coef.cumsum(),
                        "The second is the log odds at x = 1. The slope is a difference.",
                    ),
                    Mistake(
                        "risks for odds",
                        lambda my: np.diff(np.log(my.cases / my.totals), prepend=0),
                        "These are logarithms of probabilities. The model is linear in the log"
                        " odds.",
                    ),
                ],
            ),
            Number(
                "my_se",
                1,
                lambda my: table_fit(my).stderr[1],
                form="positive",
                method="Each group adds its size times its curvature times the outer product of"
                " its row. Invert that 2 by 2 matrix.",
                mistakes=[
                    Mistake(
                        "variance",
                        lambda my: table_fit(my).cov[1, 1],
                        "This is the variance. A standard error is its square root.",
                    ),
                    Mistake(
                        "one entry inverted",
                        lambda my: inv(table_fit(my).cov)[1, 1] ** -0.5,
                        "One entry of the Hessian was inverted by itself, as if the intercept were"
                        " known.",
                    ),
                ],
            ),
        ),
        Function(
            "logistic_loss",
            2,
            ref.logistic_loss,
            examples=[SMALL | {"w": np.array([0.5, 0.8])}, SMALL | {"w": np.array([20.0, 900])}],
            cases={kind: with_weights(kind) for kind in SAMPLES}
            | {"linear predictors in the thousands": with_weights("correlated columns", 2000)},
            mistakes=[
                Mistake("mean", mean_loss, MEAN),
                Mistake("log-likelihood", lambda X, y, w: -ref.logistic_loss(X, y, w), LIKELIHOOD),
                Mistake("wrong labels", lambda X, y, w: softplus(-y * (X @ w)).sum(), LABELS),
                Mistake(
                    "overflow",
                    lambda X, y, w: np.log1p(np.exp((1 - 2 * y) * (X @ w))).sum(),
                    "This is right until a linear predictor is large. Then an exponential"
                    " overflows, or a"
                    " probability rounds to 0 before its logarithm is taken.",
                ),
            ],
            barred=["log_loss", "Logit", "GLM"],
            method="Write each row's loss in terms of its linear predictor alone, with no"
            " probability formed on the way.",
        ),
        Function(
            "logistic_derivatives",
            3,
            derivatives,
            form={"gradient": "any", "hessian": "symmetric"},
            examples=[SMALL | {"w": np.array([0.5, 0.8])}],
            cases={
                **{kind: with_weights(kind) for kind in SAMPLES},
                "two linear predictors beyond 1000 in size": far_rows,
                "arrays of integers": lambda rng: [*whole(rng), rng.integers(1, 3, 2) * [-1, 1]],
            },
            mistakes=[
                Mistake(
                    "mean", lambda X, y, w: [each / len(y) for each in derivatives(X, y, w)], MEAN
                ),
                Mistake(
                    "gradient reversed",
                    lambda X, y, w: (-derivatives(X, y, w)[0], ref.logistic_hessian(X, w)),
                    "The gradient is that of the log-likelihood. The loss is its negative.",
                ),
                Mistake(
                    "unweighted", lambda X, y, w: (derivatives(X, y, w)[0], X.T @ X), UNWEIGHTED
                ),
                Mistake(
                    "weighted by p",
                    lambda X, y, w: (derivatives(X, y, w)[0], weighted(X, sigmoid(X @ w))),
                    WEIGHT_P,
                ),
            ],
            barred=["Logit", "GLM"],
            method="Find each row's first and second derivative with respect to its linear"
            " predictor, and apply the chain rule. Check against finite differences.",
        ),
        Function(
            "fit_logistic",
            3,
            lambda X, y: ref.logistic(X, y).coef,
            tolerance=FITTED,
            examples=[SMALL],
            cases={
                **SAMPLES,
                "every weight positive": lambda rng: one_sign(rng, 1),
                "every weight negative": lambda rng: one_sign(rng, -1),
                "arrays of integers": whole,
            },
            follows=lambda logistic_derivatives, X, y: iterate(
                lambda w: newton_step(*logistic_derivatives(X, y, w)), np.zeros(X.shape[1]), cap=50
            ),
            mistakes=[
                Mistake(
                    "one step",
                    lambda X, y: newton_step(*derivatives(X, y, np.zeros(X.shape[1]))),
                    "These are the weights after the first step. Is `return` inside the loop?",
                ),
                Mistake(
                    "classes swapped",
                    lambda X, y: -ref.logistic(X, y).coef,
                    "These weights model the probability of a 0. It should be that of a 1.",
                ),
            ],
            barred=["minimize", "LogisticRegression", "Logit", "GLM"],
            method="Work out the gradient and Hessian afresh at each step, and stop only when"
            " every entry of the step is small in size.",
        ),
        Derivation(
            Number(
                "ray_losses",
                1,
                lambda: along_ray(ref.logistic_loss),
                form="positive",
                follows=lambda logistic_loss: along_ray(logistic_loss),
                mistakes=[Mistake("mean", lambda: along_ray(mean_loss), MEAN)],
                method="The weights are the intercept and the slope, both multiplied by c. Add the"
                " four rows' losses.",
            ),
            Choice(
                "separation",
                1,
                right="d",
                wrong={
                    "a": "The curvature of each row's loss is positive, whatever the labels are.",
                    "b": "All three of your weight vectors classify rightly. Do their losses tie?",
                    "c": "Take any candidate on this ray, and double it. What does the loss do?",
                },
            ),
        ),
        Function(
            "multinomial_probabilities",
            2,
            ref.multinomial_probabilities,
            form="probability",
            examples=[{"X": SMALL["X"][1:], "W": np.array([[0.5, -1], [0.2, 0.7]])}],
            cases={
                "two classes": lambda rng: unordered(rng, 5, 3, 2),
                "three classes": lambda rng: unordered(rng, 6, 4, 3),
                "five classes and one column": lambda rng: unordered(rng, 4, 1, 5),
                "as many rows as classes": lambda rng: unordered(rng, 4, 2, 4),
                "arrays of integers": lambda rng: [
                    rng.integers(-2, 3, (5, 2)),
                    rng.integers(1, 3, (2, 2)) * [1, -1],
                ],
            },
            mistakes=[
                Mistake(
                    "no baseline",
                    lambda X, W: shares(np.exp(X @ W)),
                    "Class 0 is missing. It has no column in `W`, but it does have a linear"
                    " predictor.",
                ),
                Mistake(
                    "baseline last",
                    lambda X, W: np.roll(ref.multinomial_probabilities(X, W), -1, axis=1),
                    "The baseline class is in the last column. It belongs in the first.",
                ),
                Mistake(
                    "columns add to 1",
                    lambda X, W: shares(with_ones(np.exp(X @ W)), axis=0),
                    "Your columns add up to 1. It is each row that is a distribution.",
                ),
                Mistake(
                    "baseline at 1",
                    lambda X, W: shares(np.exp(with_ones(X @ W))),
                    "The baseline was given a linear predictor of 1. What are its log odds against"
                    " itself?",
                ),
            ],
            method="Express every class's probability through the baseline's, and use that each"
            " row adds up to 1.",
        ),
        Function(
            "ordinal_probabilities",
            2,
            ref.ordinal_probabilities,
            form="probability",
            examples=[
                {
                    "X": np.array([[0.0, 1], [2, -1]]),
                    "w": np.array([0.8, -0.3]),
                    "thresholds": np.array([-1.0, 0.5]),
                }
            ],
            cases={
                "two classes": lambda rng: ordered(rng, 5, 3, 2),
                "three classes": lambda rng: ordered(rng, 6, 4, 3),
                "five classes and one column": lambda rng: ordered(rng, 4, 1, 5),
                "as many rows as thresholds": lambda rng: ordered(rng, 3, 2, 4),
                "X as integers": lambda rng: [
                    rng.integers(-2, 3, (5, 2)),
                    *ordered(rng, 5, 2, 3)[1:],
                ],
            },
            mistakes=[
                Mistake(
                    "predictor added",
                    lambda X, w, cuts: ref.ordinal_probabilities(X, -w, cuts),
                    SIGN,
                ),
                Mistake(
                    "cumulative",
                    lambda X, w, cuts: ref.ordinal_probabilities(X, w, cuts).cumsum(axis=1),
                    "These are the probabilities of a class or any below it, not of each class.",
                ),
                Mistake(
                    "top class missing",
                    lambda X, w, cuts: ref.ordinal_probabilities(X, w, cuts)[:, :-1],
                    "The top class is missing. There is one more class than there are thresholds.",
                ),
            ],
            method="Find the cumulative probabilities first. A class lies between two neighbouring"
            " ones.",
        ),
        Number(
            "ordinal_fit",
            3,
            ordinal_fit,
            form={"w": "any", "thresholds": "any"},
            tolerance=HOUSING,
            follows=own_ordinal_fit,
            mistakes=[
                Mistake("counts ignored", lambda: ordinal_fit(counted=False), UNCOUNTED),
                Mistake("predictor added", lambda: (-ordinal_fit()[0], ordinal_fit()[1]), SIGN),
                Mistake(
                    "gap left as its logarithm",
                    lambda: (
                        ordinal_fit()[0],
                        np.r_[ordinal_fit()[1][0], np.log(np.diff(ordinal_fit()[1]))],
                    ),
                    "The last number is the optimiser's own parameter. Turn it into a threshold.",
                ),
            ],
            method="Each row contributes the log probability of its own class, as many times as it"
            " was seen. Check that the optimiser did not run out of iterations.",
        ),
        Choice(
            "meaning_of_weight",
            1,
            right="ac",
            wrong={
                "b": "That compares neighbouring classes. Which events does the definition"
                " compare?",
                "d": "Mind the minus sign in the definition: which way does a positive weight"
                " push?",
                "e": "Could a probability of 0.5 be multiplied by any factor at all?",
            },
        ),
        Derivation(
            Number(
                "aic_ordinal",
                1,
                lambda: 2 * ordinal_loss() + 2 * 8,
                tolerance=AIC,
                follows=lambda ordinal_probabilities, ordinal_fit: (
                    2 * 8
                    - 2 * housing_likelihood(ordinal_probabilities(housing()[0], *ordinal_fit))
                ),
                mistakes=[
                    Mistake(
                        "thresholds not counted",
                        lambda: 2 * ordinal_loss() + 2 * 6,
                        "The thresholds were estimated too, so they count as parameters.",
                    ),
                    Mistake("counts ignored", lambda: uncounted_aic(8), UNCOUNTED),
                    Mistake(
                        "one parameter short",
                        lambda: 2 * ordinal_loss() + 2 * 7,
                        "The loss is right, but a parameter is missing from the count. How many"
                        " thresholds are there?",
                    ),
                    Mistake(
                        "one parameter over",
                        lambda: 2 * ordinal_loss() + 2 * 9,
                        "The loss is right, but one parameter too many was counted. There is no"
                        " intercept or variance.",
                    ),
                ],
                method="Evaluate the loss, summed over householders, at your fit, and count every"
                " number that was estimated.",
            ),
            Number(
                "aic_multinomial",
                2,
                lambda: 2 * multinomial_loss() + 2 * 14,
                tolerance=AIC,
                follows=own_multinomial_aic,
                mistakes=[
                    Mistake(
                        "baseline counted",
                        lambda: 2 * multinomial_loss() + 2 * 21,
                        "This counts weights for the baseline class, which has none.",
                    ),
                    Mistake(
                        "no intercept",
                        lambda: 2 * multinomial_loss(intercept=False) + 2 * 12,
                        "This model has no thresholds, so it needs the column of ones.",
                    ),
                    Mistake("counts ignored", lambda: uncounted_aic(14), UNCOUNTED),
                    Mistake(
                        "intercepts not counted",
                        lambda: 2 * multinomial_loss() + 2 * 12,
                        "The loss is right, but the intercepts were estimated too, so they count"
                        " as parameters.",
                    ),
                    Mistake(
                        "one class counted",
                        lambda: 2 * multinomial_loss() + 2 * 7,
                        "The loss is right, but every class other than the baseline has weights to"
                        " count.",
                    ),
                ],
                method="Let the optimiser search over a flat vector, and reshape it into the"
                " matrix of weights inside the loss.",
            ),
        ),
        Derivation(
            Number(
                "w_orings",
                1,
                lambda: launch_fit()[0],
                tolerance=Tolerance(relative=3e-3),
                follows=lambda fit_logistic: fit_logistic(*orings()),
                mistakes=[
                    Mistake(
                        "least squares",
                        lambda: ref.least_squares(*orings()),
                        "This is the least-squares line through the 0s and 1s.",
                    )
                ],
                method="The design already has its column of ones, and the response is `damaged`.",
            ),
            Number(
                "cov_orings",
                1,
                lambda: launch_fit()[1],
                form="covariance",
                tolerance=Tolerance(relative=5e-3),
                follows=lambda logistic_derivatives, w_orings: inv(
                    logistic_derivatives(*orings(), w_orings)[1]
                ),
                mistakes=[
                    Mistake(
                        "not inverted",
                        lambda: inv(launch_fit()[1]),
                        "This is the Hessian itself. More curvature should mean less variance.",
                    ),
                    Mistake("unweighted", lambda: inv(orings()[0].T @ orings()[0]), UNWEIGHTED),
                ],
                method="Evaluate the Hessian of the summed loss at the fitted weights, and invert"
                " the whole matrix.",
            ),
            Number(
                "lowest_risk",
                1,
                lambda: sigmoid(lowest_limit(*launch_fit())),
                form="probability",
                # The variance of the linear predictor is a small difference of large terms.
                tolerance=Tolerance(relative=1e-2),
                follows=lambda w_orings, cov_orings: sigmoid(lowest_limit(w_orings, cov_orings)),
                mistakes=[
                    Mistake(
                        "covariance ignored",
                        lambda: sigmoid(lowest_limit(launch_fit()[0], launch_fit()[1] * np.eye(2))),
                        "This treats the intercept and slope as uncorrelated. They are"
                        " far from it.",
                    ),
                    Mistake(
                        "variance for standard error",
                        lambda: sigmoid(lowest_limit(*launch_fit(), power=1)),
                        "The variance of the linear predictor stands where its standard error"
                        " belongs.",
                    ),
                    Mistake(
                        "no interval for the linear predictor",
                        lambda: symmetric_limit(*launch_fit()),
                        "This is, or is very near, the fitted probability itself. Take the lower"
                        " limit of the linear predictor first, and only then turn it into a"
                        " probability.",
                    ),
                ],
                method="The linear predictor is a linear combination of both weights. Find its"
                " variance from their whole covariance matrix.",
            ),
        ),
        Derivation(
            Number(
                "cold_test",
                1,
                cold_test,
                form={"statistic": "positive", "p": "probability"},
                tolerance=Tolerance(relative=5e-3),
                follows=lambda w_orings: with_tail(
                    cold_test()[0] + 2 * (least_loss() - ref.logistic_loss(*orings(), w_orings))
                ),
                method="Find the least loss twice: with an intercept alone, and with temperature"
                " too.",
                mistakes=[
                    Mistake(
                        "not doubled",
                        lambda: with_tail(cold_test()[0] / 2),
                        "This is the rise in the loss itself. It is twice the rise that is"
                        " chi-square.",
                    ),
                    Mistake(
                        "Wald",
                        lambda: with_tail(launch_fit()[0][1] ** 2 / launch_fit()[1][1, 1]),
                        "This is Wald's test, from the standard error. Compare the losses of two"
                        " fits.",
                    ),
                    Mistake(
                        "intercept fixed too",
                        lambda: with_tail(2 * (23 * np.log(2) - least_loss())),
                        "The smaller model's intercept is free, and must be fitted again.",
                    ),
                ],
            ),
            Number(
                "profile_risk",
                2,
                lambda: profile_risk(),
                form="probability",
                tolerance=Tolerance(relative=3e-3),
                method="For a trial value of the linear predictor at 31 degrees, minimise the loss"
                " over the slope alone. Then search below the estimate for where the test just"
                " rejects.",
                mistakes=[
                    Mistake(
                        "Wald",
                        lambda: sigmoid(lowest_limit(*launch_fit())),
                        "This is Wald's limit, which takes the loss to be quadratic.",
                    ),
                    Mistake(
                        "not doubled",
                        lambda: profile_risk(float(scipy.special.chdtr(1, 2 * Z_95**2))),
                        "The rise in the loss was compared with the critical value. It must be"
                        " doubled first.",
                    ),
                    Mistake(
                        "left as a linear predictor",
                        lambda: scipy.special.logit(profile_risk()),
                        "This is the limit for the linear predictor. Turn it into a probability.",
                    ),
                ],
            ),
        ),
        Plot("risk_curve", 2),
        Written("advice", 3),
        Plot("diabetes_analysis", 5),
        Written("diabetes_report", 5),
    ],
    personal=personal,
)
