"""Inference in the linear model."""

import itertools
import random
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import scipy
from numpy.linalg import inv, solve
from numpy.random import Generator

import linmod_ref as ref
from autograder.checks._data import columns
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

Lent = Callable[..., Any]

SAVING = np.array([0.0, 0, -1, -5])
BEFORE = np.array([1.0, 5, 0, 0])
READINGS = np.array([9.0, 4, 2])
EXAMPLE = {
    "X": np.array([[1.0, 0], [1, 1], [1, 2], [1, 4], [1, 7]]),
    "y": np.array([2.0, 1, 4, 3, 9]),
}
WHOLE = {"X": np.array([[1, 3], [2, -1], [0, 2], [4, 1]]), "y": np.array([4, 1, 5, 3])}

ENDS = Tolerance(relative=2e-3, absolute=0.02, typed=True)
"""For an end of an interval worked by hand, which is a difference of two rounded numbers."""
QUANTILES = Tolerance(absolute=2e-3)
"""Room for every usual definition of a sample quantile."""


def house() -> tuple[Array, Array]:
    table = columns("linear_inference", "whiteside.csv")
    t, z = table["temperature"], table["insulated"]
    return ref.with_intercept(np.column_stack([t, z, z * t])), table["gas"]


def lake() -> tuple[Array, Array]:
    table = columns("linear_inference", "huron.csv")
    return ref.with_intercept(table["year"] - 1920), table["level"]


def spread(X: Array, C: Array) -> Array:
    """The covariance of C w_hat when sigma is 1."""
    return np.asarray(C @ solve(X.T @ X, C.T), dtype=float)


def distance(u: Array, cov: Array) -> float:
    return float(np.sum(u * solve(cov, u)))


def gap_form(X: Array, C: Array, r: Array, w_hat: Array) -> float:
    return distance(C @ w_hat - r, spread(X, C))


def sandwich(X: Array, V: Array) -> Array:
    M = np.linalg.pinv(X)
    return np.asarray(M @ V @ M.T, dtype=float)


def both_intervals(X: Array, y: Array, x_new: Array, level: float) -> tuple[Array, Array]:
    mean, new = (
        ref.prediction_interval(X, y, [x_new], level, noise=noise) for noise in (False, True)
    )
    return np.ravel(mean), np.ravel(new)


def stretched(interval: Array, factor: float) -> Array:
    return np.asarray(interval.mean() + factor * (interval - interval.mean()), dtype=float)


def t_quantile(df: float, level: float = 0.95) -> float:
    return float(scipy.special.stdtrit(df, (1 + level) / 2))


def both_stretched(factor: Callable[[int, int, float], float]) -> Lent:
    """A mistake that multiplies the width of both intervals by `factor(n, df, level)`."""

    def recipe(X: Array, y: Array, x_new: Array, level: float) -> list[Array]:
        by = factor(len(y), len(y) - len(x_new), level)
        return [stretched(each, by) for each in both_intervals(X, y, x_new, level)]

    return recipe


def mine(my: Any, *, noise: bool) -> Array:
    return np.ravel(ref.prediction_interval(my.X, my.y, [my.x_new], noise=noise))


def my_interval(name: str, other: Mistake, *, noise: bool) -> Number:
    right = partial(mine, noise=noise)
    return Number(
        name,
        1,
        lambda my: right(my),
        tolerance=ENDS,
        method=AN_INTERVAL,
        follows=lambda my, my_s2: stretched(
            right(my), np.sqrt(my_s2 / ref.ols(my.X, my.y).noise_var)
        ),
        mistakes=[
            other,
            Mistake("normal", lambda my: stretched(right(my), 1.96 / t_quantile(3)), NORMAL),
        ],
    )


def f_test(X: Array, y: Array, C: Array, r: Array) -> tuple[float, float]:
    return ref.linear_hypothesis(ref.ols(X, y), C, r)[:2]


def retested(change: Callable[[float, int, int, int], tuple[float, int, int]]) -> Lent:
    """A mistake that takes its statistic and degrees of freedom from `change(F, q, df, n)`."""

    def recipe(X: Array, y: Array, C: Array, r: Array) -> tuple[float, float]:
        F, _, q, df = ref.linear_hypothesis(ref.ols(X, y), C, r)
        F, q, df = change(F, q, df, len(y))
        return F, float(scipy.special.fdtrc(q, df, F))

    return recipe


def cut_by(share: float, test: Lent = f_test) -> Any:
    return test(*house(), np.hstack([share * np.eye(2), np.eye(2)]), np.zeros(2))


def saving(contrast: Array = SAVING) -> Array:
    return np.ravel(ref.contrast_intervals(ref.ols(*house()), [contrast]))


def saving_without_covariance() -> Array:
    cov = ref.ols(*house()).cov
    return stretched(saving(), np.sqrt(SAVING**2 @ np.diag(cov) / (SAVING @ cov @ SAVING)))


@cache
def feeds() -> tuple[ref.LinearFit, Array]:
    """The fit of one mean to each feed, and a row for the difference of each pair."""
    table = columns("linear_inference", "chicks.csv")
    X = table["feed"][:, None] == np.unique(table["feed"])
    pairs = [a - b for a, b in itertools.combinations(np.eye(6), 2)]
    return ref.ols(X.astype(float), table["weight"]), np.array(pairs)


def pair_errors() -> Array:
    fit, C = feeds()
    return np.sqrt(np.diag(C @ fit.cov @ C.T))


def multipliers() -> Array:
    ends = [
        ref.contrast_intervals(*feeds(), method=method)
        for method in ("pointwise", "bonferroni", "scheffe")
    ]
    return np.array([(upper[0] - lower[0]) / (2 * pair_errors()[0]) for lower, upper in ends])


def with_scheffe(q: int) -> list[float]:
    return [*multipliers()[:2], np.sqrt(q * scipy.special.fdtri(q, 65, 0.95))]


def pairs_beyond(bars: Array) -> list[int]:
    fit, C = feeds()
    return [int(np.sum(abs(C @ fit.coef) > k * pair_errors())) for k in bars]


def weighted_slope(weights: Array) -> float:
    return float(ref.gls([[1], [2], [3]], [3, 5, 10], np.diag(1 / weights)).coef[0])


def gls(X: Array, y: Array, V: Array) -> tuple[Array, Array]:
    fit = ref.gls(X, y, V)
    return fit.coef, fit.stderr


def gls_with_variance(s2: Callable[[Array, Array, int], float]) -> Lent:
    """A mistake that takes the noise variance to be `s2(residuals, V, df)`."""

    def recipe(X: Array, y: Array, V: Array) -> tuple[Array, Array]:
        coef = ref.gls(X, y, V).coef
        variance = s2(y - X @ coef, V, len(y) - len(coef))
        return coef, np.sqrt(variance * np.diag(inv(X.T @ solve(V, X))))

    return recipe


def whitened_by(W: Array, X: Array, y: Array) -> tuple[Array, Array]:
    return gls(W @ X, W @ y, np.eye(len(y)))


def trend(correlation: float, fit: Lent = gls) -> Array:
    X, y = lake()
    return np.array(fit(X, y, correlation ** abs(X[:, 1, None] - X[:, 1])))[:, 1]


def bootstraps(X: Array, y: Array, rows: Array) -> tuple[Array, Array]:
    return ref.bootstrap(X, y, rows), ref.bootstrap(X, y, rows, residuals=True)


def share(w: Array) -> Any:
    return w @ SAVING / (w @ BEFORE)


def resamples() -> Array:
    return np.random.RandomState(7).randint(56, size=(1000, 56))  # type: ignore[return-value]


@cache
def shares() -> Any:
    return share(ref.bootstrap(*house(), resamples()))


def personal(rng: random.Random) -> dict[str, object]:
    return {
        "X": [[1, x] for x in sorted(rng.sample(range(-3, 5), 5))],
        "y": [rng.randint(1, 12) for _ in range(5)],
        "x_new": [1, rng.choice([-4, 5, 6])],
    }


def symbols(rng: Generator) -> dict[str, object]:
    n, d, q = int(rng.integers(7, 10)), int(rng.integers(4, 6)), int(rng.integers(2, 4))
    shapes = {"X": (n, d), "y": (n, 1), "x": (d, 1), "C": (q, d), "r": (q, 1)}
    point = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    # `w_hat` and `s` belong to `X` and `y`, so that an answer may be written with either pair.
    point["y"] *= 3
    fit = ref.ols(point["X"], point["y"][:, 0])
    fitted = {"w_hat": fit.coef[:, None], "s": np.sqrt(fit.noise_var), "V": correlated(rng, n)}
    return {**point, **fitted, "sigma": rng.uniform(0.4, 0.7), "n": n, "d": d, "q": q}


def correlated(rng: Generator, n: int) -> Array:
    scales = rng.uniform(0.5, 3, size=n)
    lags = abs(np.subtract.outer(range(n), range(n)))
    return np.asarray(np.outer(scales, scales) * rng.uniform(0.4, 0.8) ** lags, dtype=float)


def regression(rng: Generator, n: int, d: int, shared: float = 0) -> list[Any]:
    return [rng.normal(size=(n, d)) + shared * rng.normal(size=(n, 1)), rng.normal(1, 2, size=n)]


def whole(rng: Generator) -> list[Any]:
    return [np.column_stack([np.ones(9, int), rng.permutation(9)]), rng.integers(12, size=9)]


def regressions(more: Callable[[Generator, Array], list[Any]]) -> dict[str, Lent]:
    """The usual kinds of design, each followed by the arguments that `more` draws for it."""

    def case(draw: Lent) -> Lent:
        return lambda rng: [*(data := draw(rng)), *more(rng, data[0])]

    kinds: dict[str, Lent] = {
        "one column": lambda rng: regression(rng, 7, 1),
        "several columns": lambda rng: regression(rng, 16, 3),
        "correlated columns": lambda rng: regression(rng, 25, 4, shared=3),
        "arrays of integers": whole,
    }
    return {kind: case(draw) for kind, draw in kinds.items()}


def hypothesis(rng: Generator, n: int, d: int, q: int) -> list[Any]:
    return [*regression(rng, n, d, 1), rng.normal(size=(q, d)), rng.normal(0, 0.5, size=q)]


NORMAL = "This uses the normal quantile, which is right only if sigma is known."
BY_N = "The sum of the squared residuals was divided by n. The fit uses up degrees of freedom."
WITH_NOISE = "This is for a new observation. The mean response has no noise of its own."
WITHOUT_NOISE = "This is for the mean response. A new observation has noise of its own as well."
NOT_PER_EQUATION = "The numerator of an F statistic is divided by its degrees of freedom too."
NOT_INVERTED = "With this covariance, more data would make the estimate less certain."
V_FOR_INVERSE = "Here a noisier observation would count for more. Does V enter, or its inverse?"
V_IGNORED = "This is what ordinary least squares gives, as if V were the identity."
TRANSPOSED = (
    "The whitening used the transposed factor. SciPy's Cholesky factor is the upper one, and"
    " NumPy's the lower."
)
RAW_RESIDUALS = "The noise variance was estimated from the raw residuals. Whiten them first."
AN_INTERVAL = (
    "Find the estimate and the standard error of its error. Then go the t quantile's number of"
    " standard errors to each side."
)
A_CLAIM = (
    "Write the claim as an equation between two lines in t, and match their intercepts and their"
    " slopes. Each equation is a row of C."
)
WHITEN = (
    "Multiply both X and y by the inverse of the lower Cholesky factor of V. Then do everything"
    " as in ordinary least squares."
)
BY_READINGS = (
    "Find the variance of each average. Divide each equation by its own standard deviation, and"
    " use least squares through the origin."
)

ASSIGNMENT = Assignment(
    [
        Derivation(
            Formula(
                "mean_variance",
                1,
                lambda X, x, sigma: sigma**2 * spread(X, x.T).item(),
                symbols=symbols,
                method="The error is a fixed row times the error in the weights. What does a"
                " linear map do to a covariance?",
                mistakes=[
                    Mistake(
                        "noise included",
                        lambda X, x, sigma: sigma**2 * (1 + spread(X, x.T)),
                        WITH_NOISE,
                    ),
                    Mistake(
                        "not inverted",
                        lambda X, x, sigma: sigma**2 * np.sum((X @ x) ** 2),
                        NOT_INVERTED,
                    ),
                ],
            ),
            Formula(
                "prediction_variance",
                1,
                lambda X, x, sigma: sigma**2 * (1 + spread(X, x.T).item()),
                symbols=symbols,
                follows=lambda mean_variance, sigma: mean_variance() + sigma**2,
                method="Split the error into one part that comes from the data and one that"
                " comes from the new observation.",
                mistakes=[
                    Mistake(
                        "noise forgotten",
                        lambda X, x, sigma: sigma**2 * spread(X, x.T),
                        WITHOUT_NOISE,
                    ),
                    Mistake(
                        "noise subtracted",
                        lambda X, x, sigma: sigma**2 * (spread(X, x.T) - 1),
                        "The variance of a difference of independent terms is not the difference"
                        " of their variances.",
                    ),
                ],
            ),
        ),
        Derivation(
            Formula(
                "gap_cov",
                1,
                lambda X, C, sigma: sigma**2 * spread(X, C),
                symbols=symbols,
                method="The gap is a linear map of the estimate, shifted by a constant that has"
                " no variance.",
                mistakes=[
                    Mistake(
                        "not inverted",
                        lambda X, C, sigma: sigma**2 * C @ X.T @ X @ C.T,
                        NOT_INVERTED,
                    ),
                    Mistake(
                        "noise dropped", lambda X, C: spread(X, C), "The noise variance is missing."
                    ),
                ],
            ),
            Formula(
                "gap_distance",
                1,
                lambda X, C, r, w_hat, sigma: gap_form(X, C, r, w_hat) / sigma**2,
                symbols=symbols,
                follows=lambda gap_cov, C, r, w_hat: distance(C @ w_hat - r, gap_cov()),
                method="Factorise the gap's covariance, and multiply the gap by the inverse of"
                " the factor. In the squared length the two factors join again.",
                mistakes=[
                    Mistake(
                        "covariance for its inverse",
                        lambda X, C, r, w_hat, sigma: distance(
                            C @ w_hat - r, inv(sigma**2 * spread(X, C))
                        ),
                        "Here a noisier gap would look more significant. In one dimension, do"
                        " you multiply by the variance?",
                    ),
                    Mistake(
                        "r forgotten",
                        lambda X, C, r, w_hat, sigma: gap_form(X, C, 0 * r, w_hat) / sigma**2,
                        "This measures the distance from zero, not from `rs`.",
                    ),
                ],
            ),
            Formula(
                "f_statistic",
                1,
                lambda X, C, r, w_hat, s, q: gap_form(X, C, r, w_hat) / (q * s**2),
                symbols=symbols,
                follows=lambda gap_distance, sigma, s, q: gap_distance() * sigma**2 / (q * s**2),
                method="Divide each of the two independent chi-square variables by its degrees"
                " of freedom, and take the ratio.",
                mistakes=[
                    Mistake(
                        "not divided by q",
                        lambda X, C, r, w_hat, s: gap_form(X, C, r, w_hat) / s**2,
                        NOT_PER_EQUATION,
                    ),
                    Mistake(
                        "sigma kept",
                        lambda X, C, r, w_hat, sigma, q: gap_form(X, C, r, w_hat) / (q * sigma**2),
                        "This still holds the unknown `sigma`. The denominator's chi-square"
                        " cancels it.",
                    ),
                ],
            ),
        ),
        Derivation(
            Number(
                "my_s2",
                1,
                lambda my: ref.ols(my.X, my.y).noise_var,
                form="positive",
                method="Solve the two normal equations, list the five residuals, and divide the"
                " sum of their squares by their degrees of freedom.",
                mistakes=[
                    Mistake("divided by n", lambda my: ref.ols(my.X, my.y).rss / 5, BY_N),
                    Mistake(
                        "divided by n - 1",
                        lambda my: ref.ols(my.X, my.y).rss / 4,
                        "This has the divisor of a sample variance. Count the weights that were"
                        " fitted.",
                    ),
                ],
            ),
            my_interval(
                "my_mean_interval",
                Mistake("noise included", lambda my: mine(my, noise=True), WITH_NOISE),
                noise=False,
            ),
            my_interval(
                "my_new_interval",
                Mistake("noise forgotten", lambda my: mine(my, noise=False), WITHOUT_NOISE),
                noise=True,
            ),
        ),
        Function(
            "intervals",
            3,
            both_intervals,
            form={"mean": "any", "new": "any"},
            barred=["OLS"],
            method=AN_INTERVAL,
            examples=[
                EXAMPLE | {"x_new": np.array([1.0, 5]), "level": 0.9},
                WHOLE | {"x_new": np.array([2, 3]), "level": 0.8},
            ],
            cases=regressions(
                lambda rng, X: [
                    np.array(rng.uniform(1, 4, size=X.shape[1]), X.dtype),
                    rng.uniform(0.7, 0.93),
                ]
            ),
            mistakes=[
                Mistake(
                    "noise forgotten",
                    lambda *given: both_intervals(*given)[:1] * 2,
                    "The two intervals are the same. A new observation has noise of its own as"
                    " well.",
                ),
                Mistake(
                    "normal",
                    both_stretched(
                        lambda n, df, level: t_quantile(np.inf, level) / t_quantile(df, level)
                    ),
                    NORMAL,
                ),
                Mistake("divided by n", both_stretched(lambda n, df, level: np.sqrt(df / n)), BY_N),
                Mistake(
                    "one tail",
                    lambda X, y, x, level: both_intervals(X, y, x, 2 * level - 1),
                    "The probability left out must be shared between the two tails.",
                ),
                Mistake(
                    "level ignored",
                    lambda X, y, x, level: both_intervals(X, y, x, 0.95),
                    "The argument `level` is not used: these are always 95% intervals.",
                ),
            ],
        ),
        Function(
            "linear_test",
            3,
            f_test,
            form={"F": "nonnegative", "p": "probability"},
            barred=["OLS"],
            tolerance=Tolerance(relative=1e-6, absolute=1e-10),
            method="Find the gap between `C @ w` and `r`, and its estimated covariance. With one"
            " row in `C`, your statistic should be the square of a t statistic.",
            examples=[
                EXAMPLE | {"C": np.array([[1.0, 1], [0, 2]]), "r": np.array([3.0, 1])},
                WHOLE | {"C": np.array([[1, -1]]), "r": np.array([-2])},
            ],
            cases={
                "one equation": lambda rng: hypothesis(rng, 10, 3, 1),
                "several equations": lambda rng: hypothesis(rng, 20, 5, 3),
                "as many equations as weights": lambda rng: hypothesis(rng, 9, 2, 2),
                "arrays of integers": lambda rng: [
                    *whole(rng),
                    np.array([[1, 2], [0, 3]]),
                    rng.integers(2, 6, size=2),
                ],
            },
            mistakes=[
                Mistake(
                    "not divided by q",
                    retested(lambda F, q, df, n: (F * q, q, df)),
                    NOT_PER_EQUATION,
                ),
                Mistake("divided by n", retested(lambda F, q, df, n: (F * n / df, q, df)), BY_N),
                Mistake(
                    "degrees exchanged",
                    retested(lambda F, q, df, n: (F, df, q)),
                    "The numerator's degrees of freedom come first.",
                ),
                Mistake(
                    "r forgotten",
                    lambda X, y, C, r: f_test(X, y, C, 0 * r),
                    "The argument `r` is not used: this tests against zero.",
                ),
                Mistake(
                    "lower tail",
                    lambda *given: ((test := f_test(*given))[0], 1 - test[1]),
                    "This is the lower tail. It is a large statistic that counts against the"
                    " hypothesis.",
                ),
            ],
        ),
        Derivation(
            Number(
                "saving_contrast",
                0.5,
                lambda: SAVING,
                method="Write the row of the design for a week at 5 degrees before the"
                " insulation, and the row for one after it, and subtract.",
                mistakes=[
                    Mistake(
                        "sign",
                        lambda: -SAVING,
                        "This is the change, after minus before. A saving is the other way round.",
                    ),
                    Mistake(
                        "temperature left out",
                        lambda: [0, 0, -1, -1],
                        "The last column of the design is z times t. What is it in a week at 5"
                        " degrees?",
                    ),
                ],
            ),
            Number(
                "saving_estimate",
                0.5,
                lambda: saving().mean(),
                follows=lambda saving_contrast: saving(saving_contrast).mean(),
                method="Fit the four weights by least squares, and take their inner product with"
                " your contrast.",
                mistakes=[
                    Mistake(
                        "means of the periods",
                        lambda: house()[1][:26].mean() - house()[1][26:].mean(),
                        "This compares the average weeks of the two periods, which had different"
                        " weather.",
                    )
                ],
            ),
            Number(
                "saving_interval",
                1.5,
                lambda: saving(),
                method=AN_INTERVAL,
                follows=lambda saving_contrast, saving_estimate: (
                    (ends := saving(saving_contrast)) - ends.mean() + saving_estimate
                ),
                mistakes=[
                    Mistake(
                        "covariance ignored",
                        saving_without_covariance,
                        "The two estimates were treated as independent. Their covariance has a"
                        " term in the variance too.",
                    ),
                    Mistake("normal", lambda: stretched(saving(), 1.96 / t_quantile(52)), NORMAL),
                ],
            ),
        ),
        Derivation(
            Number(
                "no_effect_F",
                1,
                lambda: cut_by(0)[0],
                form="positive",
                method=A_CLAIM,
                follows=lambda linear_test: cut_by(0, linear_test)[0],
                mistakes=[
                    Mistake(
                        "intercept only",
                        lambda: f_test(*house(), np.eye(4)[2:3], np.zeros(1))[0],
                        "This tests only that nothing changed at 0 degrees. The slopes must"
                        " agree too.",
                    ),
                    Mistake("not divided by q", lambda: 2 * cut_by(0)[0], NOT_PER_EQUATION),
                ],
            ),
            Number(
                "fixed_share_test",
                2,
                lambda: cut_by(0.3),
                form={"F": "nonnegative", "p": "probability"},
                method=A_CLAIM,
                follows=lambda linear_test: cut_by(0.3, linear_test),
                mistakes=[
                    Mistake("sign", lambda: cut_by(-0.3), "This tests a rise of 30%."),
                    Mistake(
                        "cut to 30%",
                        lambda: cut_by(0.7),
                        "This tests a cut to 30% of the old use, not by 30%.",
                    ),
                    Mistake(
                        "intercept only",
                        lambda: f_test(*house(), np.array([[0.3, 0, 1, 0]]), np.zeros(1)),
                        "This tests the claim at 0 degrees only. It says something about the"
                        " slopes too.",
                    ),
                ],
            ),
        ),
        Proof(
            "scheffe_covers",
            2,
            steps={"c": "", "h": "c", "b": "c", "e": "bh", "i": "e", "f": "i"},
            false={
                "a": "Then the chance that all of them cover would be less. With several"
                " weights, each interval alone is wider than it needs to be.",
                "d": "Look at the figure: a point can lie in the box of shadows and still be"
                " outside the ellipse.",
                "g": "Multiply it out. The two matrices in the middle have to cancel.",
            },
        ),
        Derivation(
            Number(
                "multipliers",
                1.5,
                multipliers,
                form="positive",
                method="Count three things first: the residual degrees of freedom, the pairs,"
                " and the differences that are linearly independent.",
                mistakes=[
                    Mistake(
                        "one tail",
                        lambda: [multipliers()[0], t_quantile(65, 1 - 0.1 / 15), multipliers()[2]],
                        "In Bonferroni's method, each interval's share must still be split"
                        " between two tails.",
                    ),
                    Mistake(
                        "six dimensions",
                        lambda: with_scheffe(6),
                        "Scheffé's subspace is too large. Can differences of means ever add up"
                        " to one mean alone?",
                    ),
                    Mistake(
                        "fifteen dimensions",
                        lambda: with_scheffe(15),
                        "Scheffé's method counts dimensions, not pairs. Some differences follow"
                        " from others.",
                    ),
                ],
            ),
            Number(
                "pairs_found",
                1.5,
                lambda: pairs_beyond(multipliers()),
                follows=lambda multipliers: pairs_beyond(multipliers),
                method="Pool the variance over all six feeds. Divide each difference by its own"
                " standard error, and compare its size with each multiplier.",
                mistakes=[
                    Mistake(
                        "pairs counted twice",
                        lambda: np.multiply(2, pairs_beyond(multipliers())),
                        "Each pair was counted in both orders.",
                    ),
                    Mistake(
                        "error of one mean",
                        lambda: pairs_beyond(multipliers() / np.sqrt(2)),
                        "The standard errors are too small. Both means of a pair are uncertain.",
                    ),
                ],
            ),
        ),
        Choice(
            "which_correction",
            1,
            right="ad",
            wrong={
                "b": "Picking the largest is a way of looking at all of them.",
                "c": "How many combinations could the data have suggested?",
            },
        ),
        Plot("saving_band", 2),
        Written("reading_the_band", 3),
        Derivation(
            Formula(
                "w_gls",
                1,
                lambda X, y, V: ref.gls(X, y[:, 0], V).coef[:, None],
                symbols=symbols,
                method="Put the whitened design and responses into the least-squares formula,"
                " and join the factors of V that meet.",
                mistakes=[
                    Mistake(
                        "V for its inverse",
                        lambda X, y, V: solve(X.T @ V @ X, X.T @ V @ y),
                        V_FOR_INVERSE,
                    ),
                    Mistake(
                        "responses not whitened",
                        lambda X, y, V: solve(X.T @ solve(V, X), X.T @ y),
                        "V has entered only one side of the normal equations. The responses are"
                        " whitened too.",
                    ),
                ],
            ),
            Formula(
                "gls_cov",
                1,
                lambda X, V, sigma: sigma**2 * inv(X.T @ solve(V, X)),
                symbols=symbols,
                method="The whitened model has the usual noise, so the usual covariance holds"
                " with the whitened design.",
                mistakes=[
                    Mistake(
                        "V for its inverse",
                        lambda X, V, sigma: sigma**2 * inv(X.T @ V @ X),
                        V_FOR_INVERSE,
                    ),
                    Mistake(
                        "not inverted",
                        lambda X, V, sigma: sigma**2 * X.T @ solve(V, X),
                        NOT_INVERTED,
                    ),
                ],
            ),
            Formula(
                "ols_cov",
                1,
                lambda X, V, sigma: sigma**2 * sandwich(X, V),
                symbols=symbols,
                method="Write the estimate as a fixed matrix times y, and put that matrix on"
                " both sides of the covariance of y.",
                mistakes=[
                    Mistake(
                        "V ignored",
                        lambda X, sigma: sigma**2 * inv(X.T @ X),
                        "This is the covariance when V is the identity. With V in the middle,"
                        " nothing cancels.",
                    )
                ],
            ),
        ),
        Derivation(
            Number(
                "wls_slope",
                1,
                lambda: weighted_slope(READINGS),
                method=BY_READINGS,
                mistakes=[
                    Mistake("equal weights", lambda: weighted_slope(np.ones(3)), V_IGNORED),
                    Mistake(
                        "weights inverted", lambda: weighted_slope(1 / READINGS), V_FOR_INVERSE
                    ),
                    Mistake(
                        "weights squared",
                        lambda: weighted_slope(READINGS**2),
                        "The equations were multiplied by the numbers of readings. Least squares"
                        " then squares those factors.",
                    ),
                ],
            ),
            Number(
                "wls_variance",
                1,
                lambda: 6 / (READINGS @ [1, 4, 9]),
                form="positive",
                method=BY_READINGS,
                mistakes=[
                    Mistake(
                        "single readings",
                        lambda: 6 / 14,
                        "This treats each average as one reading.",
                    ),
                    Mistake(
                        "noise dropped",
                        lambda: 1 / (READINGS @ [1, 4, 9]),
                        "The variance of a single reading is missing.",
                    ),
                ],
            ),
        ),
        Function(
            "gls",
            3,
            gls,
            form={"coef": "any", "stderr": "positive"},
            barred=["GLS", "WLS", "OLS"],
            method=WHITEN,
            examples=[
                EXAMPLE | {"V": np.diag([1.0, 2, 3, 4, 6]) + 0.5},
                WHOLE | {"V": np.diag([2, 3, 5, 7])},
            ],
            cases={
                "a diagonal V": lambda rng: [
                    *regression(rng, 10, 2),
                    np.diag(rng.uniform(0.3, 4, size=10)),
                ],
                "correlated errors": lambda rng: [*regression(rng, 14, 3), correlated(rng, 14)],
                "one column": lambda rng: [*regression(rng, 6, 1), correlated(rng, 6)],
                "arrays of integers": lambda rng: [
                    *whole(rng),
                    np.diag(rng.integers(1, 8, size=9)) + 1,
                ],
            },
            mistakes=[
                Mistake("V ignored", lambda X, y, V: gls(X, y, np.eye(len(y))), V_IGNORED),
                Mistake("V for its inverse", lambda X, y, V: gls(X, y, inv(V)), V_FOR_INVERSE),
                Mistake(
                    "whitened twice",
                    lambda X, y, V: gls(X, y, V @ V),
                    "The data were multiplied by the inverse of V itself. In one dimension,"
                    " would you divide by the variance?",
                ),
                Mistake(
                    "transposed factor",
                    lambda X, y, V: whitened_by(ref.whitening(V).T, X, y),
                    TRANSPOSED,
                ),
                Mistake(
                    "raw residuals",
                    gls_with_variance(lambda e, V, df: float(e @ e) / df),
                    RAW_RESIDUALS,
                ),
                Mistake(
                    "divided by n",
                    gls_with_variance(lambda e, V, df: distance(e, V) / len(e)),
                    BY_N,
                ),
                Mistake(
                    "noise of 1",
                    gls_with_variance(lambda e, V, df: 1),
                    "The standard errors take sigma to be 1. V gives the covariance only up to"
                    " that unknown factor.",
                ),
            ],
        ),
        Derivation(
            Number(
                "lake_ols",
                1,
                lambda: trend(0),
                form={"slope": "any", "stderr": "positive"},
                follows=lambda gls: tuple(trend(0, gls)),
                method="Fit by least squares, estimate the noise variance, and take the root of"
                " the slope's entry in the covariance.",
                mistakes=[Mistake("divided by n", lambda: trend(0) * [1, np.sqrt(96 / 98)], BY_N)],
            ),
            Number(
                "lake_gls",
                1.5,
                lambda: trend(0.8),
                form={"slope": "any", "stderr": "positive"},
                follows=lambda gls: tuple(trend(0.8, gls)),
                method=WHITEN,
                mistakes=[
                    Mistake(
                        "raw residuals",
                        lambda: trend(0.8, gls_with_variance(lambda e, V, df: float(e @ e) / df)),
                        RAW_RESIDUALS,
                    ),
                    Mistake(
                        "V for its inverse",
                        lambda: trend(0.8, lambda X, y, V: gls(X, y, inv(V))),
                        V_FOR_INVERSE,
                    ),
                ],
            ),
        ),
        Function(
            "bootstrap_fits",
            3,
            bootstraps,
            form={"case_fits": "any", "residual_fits": "any"},
            method="Build the design and the responses of one resample, for each method, and fit"
            " them. The resample 0, 1, 2, ... should give the original fit.",
            examples=[
                EXAMPLE | {"rows": np.array([[0, 0, 2, 3, 4], [4, 1, 1, 2, 1], [3, 3, 0, 4, 4]])},
                WHOLE | {"rows": np.array([[0, 2, 2, 3], [1, 3, 1, 0], [2, 1, 1, 1]])},
            ],
            cases=regressions(lambda rng, X: [rng.integers(len(X), size=(6, len(X)))]),
            mistakes=[
                Mistake(
                    "responses alone resampled",
                    lambda X, y, rows: (y[rows] @ np.linalg.pinv(X).T, bootstraps(X, y, rows)[1]),
                    "In the case bootstrap the responses were parted from their inputs. Take the"
                    " same rows of both.",
                ),
                Mistake(
                    "residuals alone",
                    lambda X, y, rows: (
                        bootstraps(X, y, rows)[0],
                        bootstraps(X, y, rows)[1] - ref.least_squares(X, y),
                    ),
                    "The resampled residuals were fitted alone. Add them to the fitted values"
                    " first.",
                ),
                Mistake(
                    "sign of the residuals",
                    lambda X, y, rows: (
                        bootstraps(X, y, rows)[0],
                        2 * ref.least_squares(X, y) - bootstraps(X, y, rows)[1],
                    ),
                    "A residual is the observed value minus the fitted one.",
                ),
                Mistake(
                    "integer array",
                    lambda X, y, rows: [each.astype(X.dtype) for each in bootstraps(X, y, rows)],
                    "With integer input, fractions are cut off. An array made by `zeros_like`"
                    " has the type of the original: ask for floats.",
                ),
            ],
        ),
        Derivation(
            Number(
                "share_estimate",
                0.5,
                lambda: share(ref.least_squares(*house())),
                method="Find the two fitted means at 5 degrees. Divide their difference by the"
                " one from before the insulation.",
                mistakes=[
                    Mistake(
                        "share that remains",
                        lambda: 1 - share(ref.least_squares(*house())),
                        "This is the share that is still used, not the share saved.",
                    ),
                    Mistake(
                        "percentage",
                        lambda: 100 * share(ref.least_squares(*house())),
                        "This is a percentage. Give a fraction.",
                    ),
                ],
            ),
            Number(
                "share_interval",
                1.5,
                lambda: np.quantile(shares(), [0.025, 0.975]),
                tolerance=QUANTILES,
                follows=lambda bootstrap_fits: np.quantile(
                    share(bootstrap_fits(*house(), resamples())[0]), [0.025, 0.975]
                ),
                method="Work out the share anew from each resample's weights, numerator and"
                " denominator alike, and then take the two quantiles.",
                mistakes=[
                    Mistake(
                        "90% interval",
                        lambda: np.quantile(shares(), [0.05, 0.95]),
                        "This leaves 5% in each tail. The two tails share the 5%.",
                    ),
                    Mistake(
                        "denominator held fixed",
                        lambda: np.quantile(
                            ref.bootstrap(*house(), resamples())
                            @ SAVING
                            / (ref.least_squares(*house()) @ BEFORE),
                            [0.025, 0.975],
                        ),
                        "Only the saving was resampled. The use before the insulation is"
                        " estimated too.",
                    ),
                ],
            ),
        ),
        Written("which_bootstrap", 2.5),
    ],
    personal=personal,
)
