"""Generalised estimating equations, working correlations and robust standard errors."""

import math
import random
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.linalg import inv, solve
from numpy.random import Generator

import linmod_ref as ref
from autograder.checks._data import columns
from autograder.checks._fits import Z_95, iterate, predictors, with_ones
from autograder.questions import (
    ITERATED,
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
    Written,
)
from autograder.selfcheck.personal import Numbers

SIZES = np.array([1, 2, 3])
Y = np.array([2.0, 3, 5, 6, 8, 13])
GROUP_MEANS = np.array([2.0, 4, 9])
SMALL = {
    "X": with_ones(np.array([0.0, 1, 2, 0, 1, 1, 2, 0, 2, 1])),
    "y": np.array([1.0, 0, 4, 5, 9, 2, 3, 4, 8, 3]),
    "groups": np.array([5, 5, 5, 2, 2, 7, 7, 1, 1, 1]),
}

Pair = Callable[..., tuple[Any, Any]]
Data = tuple[Array, Array, Array]


def inflation(m: Array | int, alpha: float) -> Array:
    return np.asarray(1 + (m - 1) * alpha)


def coverage(ratio: Array) -> float:
    """Of an interval whose standard error is this multiple of the right one."""
    return math.erf(Z_95 * ratio / math.sqrt(2))


def hand_fit() -> ref.GeeFit:
    return ref.gee(np.ones((6, 1)), Y, np.repeat([0, 1, 2], SIZES), alpha=0.5)


def hand_weights() -> Array:
    return np.asarray(SIZES / inflation(SIZES, 0.5))


def sandwich(U: Array, B: Array) -> Array:
    influence = solve(B, U.T)
    return np.asarray(influence @ influence.T)


def moments(e: Array, groups: Array, d: int) -> tuple[float, float]:
    first, second = np.nonzero(np.triu(groups[:, None] == groups, 1))
    phi = float(e @ e) / (len(e) - d)
    return phi, float(e[first] @ e[second]) / (len(first) - d) / phi


def moments_over_all_pairs(e: Array, groups: Array, d: int) -> tuple[float, float]:
    phi = moments(e, groups, d)[0]
    return phi, math.prod(moments(e, groups, 0)) / phi


def terms(
    X: Array,
    y: Array,
    groups: Array,
    w: Array,
    alpha: float,
    derivative: float = 1,
    scale: float = 0.5,
) -> tuple[Array, Array]:
    """The scores and B, with these powers of the means in D and on each side of R."""
    mu = np.exp(X @ w)
    D = X * mu[:, None] ** derivative
    R = np.where(groups[:, None] == groups, alpha, 0) + (1 - alpha) * np.eye(len(y))
    weighted = solve(R * np.outer(mu, mu) ** scale, D)
    return (np.unique(groups)[:, None] == groups) @ (weighted * (y - mu)[:, None]), D.T @ weighted


def by_first_row(groups: Array) -> Array:
    """Labels that increase in the order in which the groups first appear."""
    return np.asarray((groups[:, None] == groups).argmax(axis=1))


def residuals(X: Array, y: Array, w: Array) -> Array:
    mu = np.exp(X @ w)
    return np.asarray((y - mu) / np.sqrt(mu))


def fit(X: Array, y: Array, groups: Array) -> Array:
    return ref.gee(X, y, groups, "poisson").coef


def own_fit(
    moments: Pair, gee_terms: Pair, X: Array, y: Array, groups: Array, cap: int = 50
) -> Array:
    def step(w: Array) -> Array:
        _, alpha = moments(residuals(X, y, w), groups, len(w))
        U, B = gee_terms(X, y, groups, w, alpha)
        return solve(B, U.sum(axis=0))

    return iterate(step, ref.poisson(X, y).coef, cap=cap)


@cache
def epil(without: int = 0) -> Data:
    data = columns("correlated_outcomes", "epil.csv")
    X = with_ones(data["treated"], np.log(data["baseline"] / 4), data["period"])
    kept = data["subject"] != without
    return X[kept], data["seizures"][kept], data["subject"][kept].astype(int)


@cache
def trial(structure: str = "exchangeable") -> ref.GeeFit:
    return ref.gee(*epil(), "poisson", structure)


@cache
def with_alpha(structure: str) -> ref.GeeFit:
    return ref.gee(*epil(), "poisson", structure, alpha=0.5)


def under(R: Array) -> tuple[Array, Array, Array]:
    """The trial's weights, scores and B, with this working correlation for every patient."""
    X, y, _ = epil()

    def at(w: Array) -> tuple[Array, Array]:
        Z = (X * np.exp(X @ w / 2)[:, None]).reshape(-1, 4, 4)
        weighted, e = inv(R) @ Z, residuals(X, y, w).reshape(-1, 4)
        return np.einsum("gij,gi->gj", weighted, e), np.einsum("gij,gik->jk", weighted, Z)

    def step(w: Array) -> Array:
        U, B = at(w)
        return solve(B, U.sum(axis=0))

    w = iterate(step, trial("independence").coef, cap=50)
    return w, *at(w)


def se_poisson() -> Array:
    return ref.poisson(*epil()[:2]).stderr


def errors(cov: Array) -> Array:
    return np.sqrt(np.diag(cov))


def at_epil(moments: Pair, w: Array) -> tuple[Array, Array]:
    X, y, groups = epil()
    return moments(residuals(X, y, w), groups, 4)


def grouped(rng: Generator, sizes: list[int], d: int, shuffled: bool = False) -> Data:
    """Counts that share a random rate within each group."""
    index = np.repeat(np.arange(len(sizes)), sizes)
    labels = np.arange(len(sizes))
    if shuffled:
        index, labels = rng.permutation(index), 3 * rng.permutation(labels) + 10
    X = with_ones(predictors(rng, len(index), d - 1, 0.4))
    rates = rng.permutation(np.linspace(0.4, 1.6, len(sizes)))[index]
    y = rng.poisson(rates * np.exp(X @ np.r_[1.4, rng.uniform(-0.4, 0.4, d - 1)]))
    return X, y.astype(float), np.asarray(labels[index])


def whole(rng: Generator) -> Data:
    X, y, groups = grouped(rng, [2, 4, 5] * 3, 2)
    return X, y.astype(int), groups


def one_way(rng: Generator, sign: int) -> Data:
    """The first step has this sign and falls short, so a stopping rule needs its absolute value."""
    while True:
        X, y, groups = data = grouped(rng, [1, 1, 1, 2, 2, 2, 7, 7], 1)
        start = ref.poisson(X, y).coef
        first, last = (own_fit(moments, terms, *data, cap=cap) for cap in (1, 20))
        alphas = [moments(residuals(X, y, w), groups, 1)[1] for w in (start, first, last)]
        moderate = all(0.1 < alpha < 0.7 for alpha in alphas)
        if moderate and sign * (first - start)[0] > 0 and ITERATED.used(first, last) > 2:
            return data


SAMPLES: dict[str, Callable[[Generator], Data]] = {
    "groups of one size": lambda rng: grouped(rng, [3] * 9, 3),
    "groups of different sizes": lambda rng: grouped(rng, [1, 2, 3, 4, 5] * 2, 2),
    "an intercept alone": lambda rng: grouped(rng, [2, 3, 4, 5] * 3, 1),
    "shuffled rows and labels with gaps": lambda rng: grouped(rng, [2, 3, 4] * 3, 3, True),
    "y as integers": whole,
}


def with_residuals(kind: str) -> Callable[[Generator], tuple[Array, Array, int]]:
    def draw(rng: Generator) -> tuple[Array, Array, int]:
        X, y, groups = SAMPLES[kind](rng)
        return (y - 4) / 2, groups, X.shape[1]

    return draw


def with_parameters(kind: str) -> Callable[[Generator], list[object]]:
    def draw(rng: Generator) -> list[object]:
        X, y, groups = SAMPLES[kind](rng)
        return [X, y, groups, rng.uniform(0.3, 0.9, X.shape[1]), rng.uniform(0.2, 0.7)]

    return draw


def scores(rng: Generator, count: int, d: int) -> tuple[Array, Array]:
    U, root = rng.normal(size=(count, d)), predictors(rng, d + 4, d, 0.5)
    return U - U.mean(axis=0), root.T @ root


def structured(structure: str, low: float, high: float) -> Callable[[Generator], list[object]]:
    return lambda rng: [rng.integers(3, 7), rng.uniform(low, high), structure]


def symbols(rng: Generator) -> dict[str, object]:
    return {"m": rng.integers(3, 9), "sigma": rng.uniform(1.3, 3), "alpha": rng.uniform(0.1, 0.4)}


INDEPENDENT = "This is the answer for independent observations: the correlation had no effect."
EQUAL_GROUPS = "This weights the groups equally, which is right only for a correlation of 1."
ONE_SLICE = "What does multiplying a variable by a constant do to its variance?"
BALANCE = (
    "Write each group's score as a multiple of its mean less w, and make the three add up to zero."
)
SCATTER = (
    "Evaluate the three scores at your estimate. The estimate's error is about their sum over B,"
    " and they are independent."
)
STILL_EXCHANGEABLE = "This uses the exchangeable correlation, which does not fade with the lag."
VARIANCES = "These are variances. A standard error is a square root."
MODEL_BASED = "This is model-based: it trusts the working covariance, and never uses the scores."


def worth(my: Numbers) -> Array:
    return np.asarray(my.sizes / inflation(my.sizes, my.alpha))


def scatter(weights: Array, deviations: Array) -> float:
    """The sandwich variance of a weighted mean of groups."""
    return float(np.sum((weights * deviations) ** 2) / weights.sum() ** 2)


def my_variance(my: Numbers) -> float:
    return scatter(worth(my), my.means - np.average(my.means, weights=worth(my)))


def personal(rng: random.Random) -> dict[str, object]:
    return {
        "sizes": [rng.choice([1, 2]), rng.choice([3, 4, 5]), rng.choice([6, 7, 9])],
        "means": rng.sample(range(2, 16), 3),
        "alpha": rng.choice([0.2, 0.25, 0.5]),
    }


ASSIGNMENT = Assignment(
    [
        Derivation(
            Formula(
                "var_mean",
                1,
                lambda m, sigma, alpha: sigma**2 * inflation(m, alpha) / m,
                symbols=symbols,
                mistakes=[
                    Mistake("independent", lambda m, sigma: sigma**2 / m, INDEPENDENT),
                    Mistake(
                        "each pair once",
                        lambda m, sigma, alpha: sigma**2 * inflation(m, alpha / 2) / m,
                        "In the variance of a sum, how many times does each pair's"
                        " covariance occur?",
                    ),
                    Mistake(
                        "variance of the sum",
                        lambda m, sigma, alpha: sigma**2 * inflation(m, alpha) * m,
                        "This is the variance of the group's total, not of its mean.",
                    ),
                ],
                method="The variance of a sum adds up every entry of the covariance matrix. Count"
                " those on the diagonal and those off it.",
            ),
            Formula(
                "var_change",
                1,
                lambda sigma, alpha: 2 * sigma**2 * (1 - alpha),
                symbols=symbols,
                mistakes=[
                    Mistake(
                        "covariance added",
                        lambda sigma, alpha: 2 * sigma**2 * (1 + alpha),
                        "This is the variance of a sum. What two observations share cancels from"
                        " their difference.",
                    ),
                    Mistake(
                        "covariance once",
                        lambda sigma, alpha: sigma**2 * (2 - alpha),
                        "Expand the square of a difference. How often does the cross term occur?",
                    ),
                ],
                method="Expand the variance of a difference into two variances and a covariance.",
            ),
        ),
        Derivation(
            Number(
                "effective_n",
                1,
                lambda: 120 / inflation(4, 0.4),
                form="positive",
                follows=lambda var_mean: 30 / var_mean(m=4, sigma=1.0, alpha=0.4),
                mistakes=[
                    Mistake(
                        "one group",
                        lambda: 120 / inflation(120, 0.4),
                        "This correlates all 120 measurements. Different patients are independent.",
                    )
                ],
                method="Find the variance of the average of the 30 patients' means, and equate it"
                " to that of a mean of independent measurements.",
            ),
            Number(
                "coverage",
                1,
                lambda: coverage(inflation(4, 0.4) ** -0.5),
                form="probability",
                follows=lambda effective_n: coverage(np.sqrt(effective_n / 120)),
                mistakes=[
                    Mistake(
                        "ratio of variances",
                        lambda: coverage(inflation(4, 0.4) ** -1.0),
                        "This scales the interval by a ratio of variances. Its width goes with the"
                        " standard error.",
                    ),
                    Mistake(
                        "one tail",
                        lambda: (1 + coverage(inflation(4, 0.4) ** -0.5)) / 2,
                        "The interval can miss on either side. This counts only one.",
                    ),
                ],
                method="Express the interval's half-width in true standard errors of the average,"
                " and use the normal distribution.",
            ),
        ),
        Function(
            "working_correlation",
            1.5,
            ref.working_correlation,
            form="symmetric",
            examples=[
                {"m": 3, "alpha": 0.3, "structure": structure}
                for structure in ("independence", "exchangeable", "ar1")
            ],
            cases={
                "independence": structured("independence", 0.2, 0.8),
                "exchangeable": structured("exchangeable", 0.2, 0.8),
                "ar1": structured("ar1", 0.2, 0.8),
                "ar1 with a negative alpha": structured("ar1", -0.8, -0.2),
                "exchangeable, with a single visit": lambda rng: [
                    1,
                    rng.uniform(0.2, 0.8),
                    "exchangeable",
                ],
            },
            mistakes=[
                Mistake(
                    "lag with its sign",
                    lambda m, alpha, structure: (
                        alpha ** np.subtract.outer(np.arange(m), np.arange(m))
                        if structure == "ar1"
                        else ref.working_correlation(m, alpha, structure)
                    ),
                    "Some correlations exceed 1 in size. The distance between visits has no sign.",
                ),
                Mistake(
                    "alpha on the diagonal too",
                    lambda m, alpha, structure: (
                        ref.working_correlation(m, alpha, structure)
                        + (structure == "exchangeable") * alpha * np.eye(m)
                    ),
                    "`alpha` was added to the diagonal too. What is a visit's"
                    " correlation with itself?",
                ),
            ],
            method="Start from the matrix of distances between visits. Each structure is a"
            " function of it, with ones on the diagonal.",
        ),
        Derivation(
            Number(
                "hand_weights",
                1,
                hand_weights,
                form="positive",
                mistakes=[
                    Mistake("independent", lambda: SIZES, INDEPENDENT),
                    Mistake(
                        "not inverted",
                        lambda: SIZES * inflation(SIZES, 0.5),
                        "This uses the working covariance where its inverse belongs.",
                    ),
                ],
                method="D is a vector of ones. Find its eigenvalue by adding up a row of V: the"
                " inverse has the reciprocal.",
            ),
            Number(
                "hand_mean",
                1,
                lambda: hand_fit().coef[0],
                follows=lambda hand_weights: hand_weights @ GROUP_MEANS / hand_weights.sum(),
                mistakes=[
                    Mistake("independent", lambda: Y.mean(), INDEPENDENT),
                    Mistake(
                        "groups weighted equally",
                        lambda: GROUP_MEANS.mean(),
                        EQUAL_GROUPS,
                    ),
                ],
                method=BALANCE,
            ),
            Number(
                "hand_variance",
                1,
                lambda: hand_fit().cov[0, 0],
                form="positive",
                follows=lambda hand_weights, hand_mean: scatter(
                    hand_weights, GROUP_MEANS - hand_mean
                ),
                mistakes=[
                    Mistake("model-based", lambda: 1 / hand_weights().sum(), MODEL_BASED),
                    Mistake(
                        "one slice of bread",
                        lambda: hand_fit().cov[0, 0] * hand_weights().sum(),
                        ONE_SLICE,
                    ),
                ],
                method=SCATTER,
            ),
        ),
        Derivation(
            Number(
                "my_mean",
                1,
                lambda my: np.average(my.means, weights=worth(my)),
                method=BALANCE,
                mistakes=[
                    Mistake(
                        "independent",
                        lambda my: np.average(my.means, weights=my.sizes),
                        INDEPENDENT,
                    ),
                    Mistake("groups weighted equally", lambda my: my.means.mean(), EQUAL_GROUPS),
                ],
            ),
            Number(
                "my_variance",
                1,
                my_variance,
                form="positive",
                follows=lambda my_mean, my: scatter(worth(my), my.means - my_mean),
                method=SCATTER,
                mistakes=[
                    Mistake("model-based", lambda my: 1 / worth(my).sum(), MODEL_BASED),
                    Mistake(
                        "one slice of bread",
                        lambda my: my_variance(my) * worth(my).sum(),
                        ONE_SLICE,
                    ),
                ],
            ),
        ),
        Function(
            "sandwich",
            2,
            sandwich,
            form="covariance",
            examples=[
                {"U": np.array([[1.0, 2], [-3, 1], [2, -3]]), "B": np.array([[4.0, 1], [1, 2]])}
            ],
            cases={
                "one weight": lambda rng: scores(rng, 5, 1),
                "two weights": lambda rng: scores(rng, 7, 2),
                "five weights": lambda rng: scores(rng, 12, 5),
            },
            mistakes=[
                Mistake("model-based", lambda U, B: inv(B), MODEL_BASED),
                Mistake(
                    "one slice of bread",
                    lambda U, B: solve(B, U.T @ U),
                    "A matrix that multiplies a random vector appears twice in its covariance.",
                ),
                Mistake(
                    "entry by entry",
                    lambda U, B: inv(B) ** 2 * (U.T @ U),
                    "The matrices were multiplied entry by entry. A matrix product is `@`.",
                ),
                Mistake(
                    "averaged over the groups",
                    lambda U, B: sandwich(U, B) / len(U),
                    "This averages over the groups. The variance of a sum adds their variances up.",
                ),
                Mistake(
                    "small-sample correction",
                    lambda U, B: sandwich(U, B) * len(U) / (len(U) - 1),
                    "This has a small-sample correction, which the question leaves out.",
                ),
            ],
            method="Add up the outer products of the scores, and apply the rule for the covariance"
            " of a linear map.",
        ),
        Proof(
            "best_weights",
            3,
            steps={"f": "", "e": "f", "i": "f", "d": "ei", "a": "f", "h": "ad"},
            false={
                "b": "The data do not know your guess. Which matrix is the covariance of y?",
                "c": "Work out the expectation of a weighted average whose weights add up to 1.",
                "g": "With unequal variances and a strong correlation, a row can get a negative"
                " weight.",
            },
        ),
        Function(
            "moments",
            2,
            moments,
            form={"phi": "positive", "alpha": "any"},
            examples=[{"e": (SMALL["y"] - 4) / 2, "groups": SMALL["groups"], "d": 2}],
            cases={kind: with_residuals(kind) for kind in SAMPLES if kind != "y as integers"},
            mistakes=[
                Mistake(
                    "no degrees of freedom",
                    lambda e, groups, d: moments(e, groups, 0),
                    "`d` is not used. Both divisors allow for the weights that were fitted.",
                ),
                Mistake(
                    "mean of the products",
                    moments_over_all_pairs,
                    "The divisor of `alpha` counts the pairs, but does not allow for the weights.",
                ),
                Mistake(
                    "a covariance",
                    lambda e, groups, d: (moments(e, groups, d)[0], np.prod(moments(e, groups, d))),
                    "Your `alpha` is a covariance of the residuals. Their variance is not 1.",
                ),
                Mistake(
                    "each pair twice",
                    lambda e, groups, d: np.multiply(moments(e, groups, d), [1, 2]),
                    "The sum has each pair in both orders, while the divisor has it once.",
                ),
            ],
            method="Go through the groups by label, listing each pair of rows once. Keep a total"
            " of the products and a count of the pairs.",
        ),
        Function(
            "gee_terms",
            3,
            terms,
            form={"U": "any", "B": "symmetric"},
            examples=[SMALL | {"w": np.array([0.9, 0.3]), "alpha": 0.4}],
            cases={kind: with_parameters(kind) for kind in SAMPLES},
            mistakes=[
                Mistake("independent", lambda X, y, g, w, alpha: terms(X, y, g, w, 0), INDEPENDENT),
                Mistake(
                    "order of appearance",
                    lambda X, y, g, w, alpha: terms(X, y, by_first_row(g), w, alpha),
                    "The rows of `U` come as the groups first appear. Sort them by label.",
                ),
                Mistake(
                    "design for the derivative",
                    lambda X, y, g, w, alpha: terms(X, y, g, w, alpha, derivative=0),
                    "The design stands in for D. That is the derivative of the log of the mean,"
                    " not of the mean.",
                ),
                Mistake(
                    "correlation for covariance",
                    lambda X, y, g, w, alpha: terms(X, y, g, w, alpha, scale=0),
                    "The working correlation stands in for V, so the variances are missing.",
                ),
                Mistake(
                    "no square roots",
                    lambda X, y, g, w, alpha: terms(X, y, g, w, alpha, scale=1),
                    "Look at the diagonal of your V. It should hold the means, not their squares.",
                ),
            ],
            method="For one group at a time, build the means, D and V, checking each one's shape."
            " D follows from the chain rule.",
        ),
        Function(
            "fit_gee",
            3,
            fit,
            tolerance=ITERATED,
            examples=[SMALL],
            cases={
                **SAMPLES,
                "a first step that lowers the intercept": lambda rng: one_way(rng, -1),
                "a first step that raises the intercept": lambda rng: one_way(rng, 1),
            },
            follows=lambda moments, gee_terms, X, y, groups: own_fit(
                moments, gee_terms, X, y, groups
            ),
            mistakes=[
                Mistake("independent", lambda X, y, g: ref.poisson(X, y).coef, INDEPENDENT),
                Mistake(
                    "one step",
                    lambda X, y, g: own_fit(moments, terms, X, y, g, cap=1),
                    "This stops after the first step. Look at your loop and its test for stopping.",
                ),
            ],
            barred=["GEE"],
            method="Each pass needs fresh residuals, a fresh alpha and fresh scores. Stop only"
            " when every entry of the step is small in size.",
        ),
        Choice(
            "robust_to",
            1,
            right="bdf",
            wrong={
                "a": "The middle of the sandwich has one term for each group. Are four enough?",
                "c": "A confounder biases the estimate. Can any standard error undo a bias?",
                "e": "The sandwich adds up the groups' own variances. What does that assume about"
                " different groups?",
            },
        ),
        Derivation(
            Number(
                "se_poisson",
                1,
                se_poisson,
                form="positive",
                follows=lambda gee_terms: errors(
                    inv(gee_terms(*epil(), trial("independence").coef, 0.0)[1])
                ),
                mistakes=[
                    Mistake("variances", lambda: se_poisson() ** 2, VARIANCES),
                    Mistake(
                        "diagonal inverted",
                        lambda: np.diag(inv(ref.poisson(*epil()[:2]).cov)) ** -0.5,
                        "This inverts the diagonal entries of B. Invert the whole matrix first.",
                    ),
                ],
                method="Find B with no correlation, invert it, and take the standard errors from"
                " its diagonal.",
            ),
            Number(
                "se_quasi",
                1,
                lambda: trial("independence").naive_stderr,
                form="positive",
                follows=lambda moments, se_poisson: (
                    se_poisson * np.sqrt(at_epil(moments, trial("independence").coef)[0])
                ),
                mistakes=[
                    Mistake(
                        "standard error times the dispersion",
                        lambda: se_poisson() * trial("independence").scale,
                        "The dispersion multiplies the variances, not the standard errors.",
                    )
                ],
                method="Estimate the dispersion from the Pearson residuals at `w_poisson`, and"
                " apply it to the covariance.",
            ),
        ),
        Derivation(
            Number(
                "w_gee",
                1,
                lambda: trial().coef,
                tolerance=ITERATED,
                follows=lambda fit_gee: fit_gee(*epil()),
                mistakes=[Mistake("independent", lambda: trial("independence").coef, INDEPENDENT)],
                method="Pass `X_epil`, `seizures` and `subject`, in that order.",
            ),
            Number(
                "alpha_gee",
                0.5,
                lambda: trial().alpha,
                follows=lambda moments, w_gee: at_epil(moments, w_gee)[1],
                mistakes=[
                    Mistake(
                        "a covariance",
                        lambda: trial().alpha * trial().scale,
                        "This is a covariance of the residuals. Their variance is not 1.",
                    )
                ],
                method="Use the Pearson residuals at the GEE's weights, with d the number of"
                " columns.",
            ),
            Number(
                "se_robust",
                1.5,
                lambda: trial().stderr,
                form="positive",
                follows=lambda sandwich, gee_terms, w_gee, alpha_gee: errors(
                    sandwich(*gee_terms(*epil(), w_gee, alpha_gee))
                ),
                mistakes=[
                    Mistake("model-based", lambda: trial().naive_stderr, MODEL_BASED),
                    Mistake("variances", lambda: trial().stderr ** 2, VARIANCES),
                    Mistake(
                        "dispersion applied again",
                        lambda: trial().stderr * np.sqrt(trial().scale),
                        "The scores already carry the overdispersion. Do not scale by it again.",
                    ),
                ],
                method="Evaluate the scores and B at your weights and alpha, and take the standard"
                " errors from the sandwich's diagonal.",
            ),
        ),
        Derivation(
            Number(
                "w_ar1",
                1,
                lambda: with_alpha("ar1").coef,
                tolerance=ITERATED,
                follows=lambda working_correlation: under(working_correlation(4, 0.5, "ar1"))[0],
                method="Only R changes. Build each patient's V from it, and take the same steps as"
                " before, without estimating alpha.",
                mistakes=[
                    Mistake(
                        "exchangeable", lambda: with_alpha("exchangeable").coef, STILL_EXCHANGEABLE
                    )
                ],
            ),
            Number(
                "se_ar1",
                1,
                lambda: with_alpha("ar1").stderr,
                form="positive",
                follows=lambda working_correlation, sandwich: errors(
                    sandwich(*under(working_correlation(4, 0.5, "ar1"))[1:])
                ),
                method="Use the scores and B of the new working correlation, at the new weights.",
                mistakes=[
                    Mistake(
                        "exchangeable",
                        lambda: with_alpha("exchangeable").stderr,
                        STILL_EXCHANGEABLE,
                    ),
                    Mistake("model-based", lambda: with_alpha("ar1").naive_stderr, MODEL_BASED),
                ],
            ),
        ),
        Number(
            "ratio_without_49",
            1,
            lambda: np.exp(fit(*epil(49))[1]),
            follows=lambda fit_gee: np.exp(fit_gee(*epil(49))[1]),
            mistakes=[
                Mistake(
                    "left on the log scale",
                    lambda: fit(*epil(49))[1],
                    "This is the weight. Turn it into a ratio of rates.",
                ),
                Mistake(
                    "patient kept",
                    lambda: np.exp(trial().coef[1]),
                    "Patient 49 is still in the fit. Drop every row whose `subject` is 49.",
                ),
            ],
            method="Drop the same rows from the design, the counts and the labels. Then turn the"
            " weight of treatment into a ratio.",
        ),
        Plot("intervals", 2),
        Written("verdict", 3),
    ],
    personal=personal,
)
