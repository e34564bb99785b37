"""Bayesian regression: the posterior and its predictions."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.linalg import inv
from numpy.random import Generator

import linmod_ref as ref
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
    Written,
)

Belief = tuple[Array, Array]

X = np.array([[1.0], [2.0]])
Y = np.array([1.0, 3.0])


def one_point() -> Belief:
    return ref.posterior([[1]], [2], 1, 1)


def two_points(noise_var: float = 0.5, prior_var: float = 2) -> Belief:
    return ref.posterior(X, Y, noise_var, prior_var)


def scalars(pair: Belief) -> tuple[float, float]:
    return pair[0].item(), pair[1].item()


def at(x: float, belief: Belief, noise_var: float = 0) -> tuple[float, float]:
    return scalars(ref.predictive(*belief, [[x]], noise_var))


def precision(X: Array, noise_var: float, prior_var: float) -> Array:
    return X.T @ X / noise_var + np.eye(X.shape[1]) / prior_var


def without_identity(X: Array, y: Array, noise_var: float, prior_var: float) -> Belief:
    if X.shape[1] > len(X):
        raise ValueError("the matrix may be singular, and its inverse mere rounding error")
    cov = np.asarray(inv(X.T @ X / noise_var + 1 / prior_var), dtype=float)
    return cov @ X.T @ y / noise_var, cov


def mine(my: Any) -> Belief:
    return ref.posterior(my.X, my.y, my.noise_var, my.prior_var)


def my_variance(my: Any, noise_var: float) -> float:
    return ref.predictive(*mine(my), [my.x_new], noise_var).var.item()


def predictions(mean: Array, cov: Array, X: Array, noise_var: float) -> tuple[Array, Array, Array]:
    return *ref.predictive(mean, cov, X), ref.predictive(mean, cov, X, noise_var).var


def remade(change: Callable[..., Any]) -> Callable[..., Any]:
    """A mistake that is `change(means, var_f, var_y)` of the right predictions."""
    return lambda *arguments: change(*predictions(*arguments))


def stream(
    X: Array, y: Array, noise_var: float, prior_var: float, step: Callable[..., Belief] = ref.update
) -> Belief:
    mean, cov, means = np.zeros(X.shape[1]), prior_var * np.eye(X.shape[1]), []
    for x, response in zip(X, y, strict=True):
        mean, cov = step(mean, cov, x, response, noise_var)
        means.append(mean)
    return np.array(means), cov


def personal(rng: random.Random) -> dict[str, object]:
    return {
        "X": [[1, x] for x in sorted(rng.sample([-1, 1, 2, 3, 4], 3))],
        "y": [rng.randint(1, 7) for _ in range(3)],
        "noise_var": rng.choice([0.25, 0.5, 2]),
        "prior_var": rng.choice([4, 5, 10]),
        "x_new": [1, rng.choice([-2, 5, 6])],
    }


def regression(rng: Generator, n: int, d: int, shared: float = 0) -> list[Any]:
    design = rng.normal(size=(n, d)) + shared * rng.normal(size=(n, 1))
    return [design, rng.normal(1, 2, size=n), rng.uniform(0.2, 0.6), rng.uniform(2.5, 5)]


def belief(rng: Generator, d: int, shared: float = 0) -> Belief:
    root = rng.normal(size=(d + 2, d)) + shared * rng.normal(size=(d + 2, 1))
    return rng.normal(1, 2, size=d), root.T @ root / d + 0.2 * np.eye(d)


def new_inputs(rng: Generator, k: int, d: int) -> list[Any]:
    return [*belief(rng, d, 1), rng.normal(size=(k, d)), rng.uniform(1.5, 3)]


def new_point(rng: Generator, d: int, shared: float = 0) -> list[Any]:
    return [*belief(rng, d, shared), rng.normal(size=d), rng.normal(2, 2), rng.uniform(0.2, 0.6)]


def whole_regression(rng: Generator) -> list[Any]:
    return [rng.integers(-3, 4, size=(5, 3)), rng.integers(1, 9, size=5), 0.7, 3]


def whole_belief(rng: Generator) -> tuple[Any, Any]:
    root = rng.integers(-2, 3, size=(4, 3))
    return rng.integers(2, 6, size=3), root.T @ root + 2 * np.eye(3, dtype=int)


def variance_drop(u: Array, x: Array, S: Array, sigma: float) -> float:
    return float((u.T @ S @ x).item() ** 2 / ((x.T @ S @ x).item() + sigma**2))


def symbols(rng: Generator) -> dict[str, Any]:
    n, d = rng.integers(4, 7), rng.integers(2, 4)
    matrices = {"X": rng.normal(size=(n, d)), "y": rng.normal(size=(n, 1))}
    return matrices | {"sigma": rng.uniform(1.3, 2), "tau": rng.uniform(0.3, 0.7), "n": n, "d": d}


def with_posterior(rng: Generator) -> dict[str, Any]:
    """`m` and `S` belong to `X` and `y`, so that a prediction may be written with either pair."""
    point = symbols(rng)
    m, S = ref.posterior(point["X"], point["y"][:, 0], point["sigma"] ** 2, point["tau"] ** 2)
    return point | {"m": m[:, None], "S": S, "x": rng.normal(size=(len(m), 1))}


def with_target(rng: Generator) -> dict[str, Any]:
    point = with_posterior(rng)
    return point | {"u": rng.normal(size=point["x"].shape)}


PRECISION = "This is the precision, which measures certainty. Its inverse was asked for."
NO_PRIOR = "This is what the data alone give. The prior has a term in the exponent too."
PRIOR_INVERTED = "Here a vaguer prior would pull harder. Does its variance or its precision enter?"
NOISE_INVERTED = "Here noisier data would count for more. Look at how the noise variance enters."
SQUARED = "The variances were squared, as if they had been standard deviations."
UNSCALED_MEAN = "In the mean, the term with the responses has lost the noise variance."
WITH_NOISE = "This is the variance of a new observation. The height of the line has no noise in it."
WITHOUT_NOISE = "This is the variance of the function value. A new observation has noise as well."
UNSQUARED_INPUT = "Multiplying a random variable by x does not multiply its variance by x."
NOISE_SD = "The noise's standard deviation was added. For independent terms, variances add."
NO_IDENTITY = "The prior's term was added to every entry, but its weights are independent."
SD_SYMBOLS = "`sigma` and `tau` stand where variances belong."
UNCORRELATED = "Only the diagonal of the covariance was used, but the weights are correlated."

REGRESSIONS = {
    "more rows than columns": lambda rng: regression(rng, 7, 3),
    "more columns than rows": lambda rng: regression(rng, 3, 5),
    "one column": lambda rng: regression(rng, 4, 1),
    "correlated columns": lambda rng: regression(rng, 6, 4, shared=3),
    "arrays of integers": whole_regression,
}
EXAMPLE = {
    "X": np.array([[1.0, -2], [1, 1], [2, 3]]),
    "y": np.array([0.0, 2, 5]),
    "noise_var": 0.8,
    "prior_var": 3.0,
}
WHOLE = {"X": np.array([[1, 3], [2, -1]]), "y": np.array([4, 1]), "noise_var": 0.7, "prior_var": 3}
WHOLE_BELIEF = {"mean": np.array([2, -3]), "cov": np.array([[3, 1], [1, 2]])}
BELIEF = {"mean": np.array([1.0, -2]), "cov": np.array([[2.0, 0.5], [0.5, 3]])}

AT_THE_INPUT = "This is the mean of the weight. The function value is the weight times the input."
MEAN_OF_F = (
    "The function value is the weight times a fixed number, so start from the posterior mean."
)
VARIANCE_OF_F = (
    "Start from the posterior variance. What does multiplying by a constant do to a variance?"
)
VARIANCE_OF_Y = "A new observation is the function value plus a term that is independent of it."


ASSIGNMENT = Assignment(
    [
        Number(
            "var_1d",
            1,
            lambda: one_point()[1].item(),
            form="positive",
            mistakes=[
                Mistake("precision", lambda: 1 / one_point()[1], PRECISION),
                Mistake(
                    "one term only",
                    lambda: 1,
                    "The prior alone gives this, and so does the point alone. Each of them"
                    " contributes to the coefficient of w squared.",
                ),
                Mistake(
                    "standard deviation",
                    lambda: np.sqrt(one_point()[1]),
                    "This is the standard deviation. The question asks for the variance.",
                ),
            ],
            method="Add the exponents of the likelihood and the prior, and match the coefficient"
            " of w squared with that of a normal density.",
        ),
        Number(
            "mu_1d",
            1,
            lambda: one_point()[0].item(),
            follows=lambda var_1d: 2 * var_1d,
            mistakes=[
                Mistake(
                    "no shrinkage",
                    lambda: 2,
                    "This is the slope through the point, and the coefficient of w in the"
                    " exponent. That coefficient is not yet the mean: the prior pulls towards 0.",
                )
            ],
            method="Add the two exponents. Find the variance from the coefficient of w squared,"
            " and only then the mean from that of w.",
        ),
        Derivation(
            Number(
                "mean_at_2",
                0.5,
                lambda: at(2, one_point())[0],
                follows=lambda mu_1d: 2 * mu_1d,
                mistakes=[
                    Mistake("mean of the weight", lambda: one_point()[0], AT_THE_INPUT),
                    Mistake("no shrinkage", lambda: 4, NO_PRIOR),
                ],
                method=MEAN_OF_F,
            ),
            Number(
                "var_f_at_2",
                0.75,
                lambda: at(2, one_point())[1],
                form="positive",
                follows=lambda var_1d: 4 * var_1d,
                mistakes=[
                    Mistake("noise included", lambda: at(2, one_point(), 1)[1], WITH_NOISE),
                    Mistake("input not squared", lambda: 2 * one_point()[1], UNSQUARED_INPUT),
                ],
                method=VARIANCE_OF_F,
            ),
            Number(
                "var_y_at_2",
                0.75,
                lambda: at(2, one_point(), 1)[1],
                form="positive",
                follows=lambda var_f_at_2: var_f_at_2 + 1,
                mistakes=[
                    Mistake("noise forgotten", lambda: at(2, one_point())[1], WITHOUT_NOISE),
                    Mistake(
                        "noise alone",
                        lambda: 1,
                        "This is the noise alone, as if the weight were known exactly.",
                    ),
                ],
                method=VARIANCE_OF_Y,
            ),
        ),
        Number(
            "two_point_posterior",
            2,
            lambda: scalars(two_points()),
            form={"mean": "any", "variance": "positive"},
            mistakes=[
                Mistake("precision", lambda: (two_points()[0], 1 / two_points()[1]), PRECISION),
                Mistake("no prior", lambda: two_points(prior_var=1e12), NO_PRIOR),
                Mistake("prior inverted", lambda: two_points(prior_var=0.5), PRIOR_INVERTED),
                Mistake("noise inverted", lambda: two_points(noise_var=2), NOISE_INVERTED),
                Mistake("variances squared", lambda: two_points(0.25, 4), SQUARED),
                Mistake(
                    "noise missing from the mean",
                    lambda: (two_points()[0] * 0.5, two_points()[1]),
                    UNSCALED_MEAN,
                ),
            ],
            method="The exponent has three terms: one for each point and one for the prior."
            " Divide each by its own variance before you collect powers of w.",
        ),
        Derivation(
            Number(
                "mean_at_3",
                0.5,
                lambda: at(3, two_points())[0],
                follows=lambda two_point_posterior: 3 * two_point_posterior[0],
                mistakes=[
                    Mistake("mean of the weight", lambda: two_points()[0], AT_THE_INPUT),
                    Mistake("no prior", lambda: at(3, two_points(prior_var=1e12))[0], NO_PRIOR),
                ],
                method=MEAN_OF_F,
            ),
            Number(
                "var_f_at_3",
                0.75,
                lambda: at(3, two_points())[1],
                form="positive",
                follows=lambda two_point_posterior: 9 * two_point_posterior[1],
                mistakes=[
                    Mistake("noise included", lambda: at(3, two_points(), 0.5)[1], WITH_NOISE),
                    Mistake("input not squared", lambda: 3 * two_points()[1], UNSQUARED_INPUT),
                ],
                method=VARIANCE_OF_F,
            ),
            Number(
                "var_y_at_3",
                0.75,
                lambda: at(3, two_points(), 0.5)[1],
                form="positive",
                follows=lambda var_f_at_3: var_f_at_3 + 0.5,
                mistakes=[
                    Mistake("noise forgotten", lambda: at(3, two_points())[1], WITHOUT_NOISE),
                    Mistake("noise sd added", lambda: at(3, two_points(), 0.5**0.5)[1], NOISE_SD),
                    Mistake(
                        "noise variance squared",
                        lambda: at(3, two_points(), 0.25)[1],
                        "The noise's 0.5 was squared, but it is a variance already.",
                    ),
                ],
                method=VARIANCE_OF_Y,
            ),
        ),
        Derivation(
            Formula(
                "post_precision",
                1.5,
                lambda X, sigma, tau: precision(X, sigma**2, tau**2),
                symbols=symbols,
                mistakes=[
                    Mistake(
                        "covariance",
                        lambda X, sigma, tau: inv(precision(X, sigma**2, tau**2)),
                        "This is the posterior covariance. The precision was asked for.",
                    ),
                    Mistake(
                        "standard deviations for variances",
                        lambda X, sigma, tau: precision(X, sigma, tau),
                        SD_SYMBOLS,
                    ),
                    Mistake(
                        "prior inverted",
                        lambda X, sigma, tau: precision(X, sigma**2, tau**-2),
                        PRIOR_INVERTED,
                    ),
                    Mistake(
                        "ridge matrix",
                        lambda X, sigma, tau: sigma**2 * precision(X, sigma**2, tau**2),
                        "This is ridge regression's matrix. Rescaling the exponent keeps its peak"
                        " in place, but changes the width of the density.",
                    ),
                    Mistake("no prior", lambda X, sigma: X.T @ X / sigma**2, NO_PRIOR),
                ],
                method="Expand the squared norm of the residual, add the prior's exponent, and"
                " keep only the terms of degree two in w.",
            ),
            Formula(
                "post_mean",
                1.5,
                lambda X, y, sigma, tau: ref.posterior(X, y[:, 0], sigma**2, tau**2).mean[:, None],
                symbols=symbols,
                follows=lambda post_precision, X, y, sigma: (
                    inv(post_precision()) @ X.T @ y / sigma**2
                ),
                mistakes=[
                    Mistake(
                        "noise missing from the mean",
                        lambda X, y, sigma, tau: inv(precision(X, sigma**2, tau**2)) @ X.T @ y,
                        UNSCALED_MEAN,
                    ),
                    Mistake(
                        "standard deviations for variances",
                        lambda X, y, sigma, tau: ref.posterior(X, y[:, 0], sigma, tau).mean[
                            :, None
                        ],
                        SD_SYMBOLS,
                    ),
                    Mistake(
                        "not inverted",
                        lambda X, y, sigma, tau: (
                            precision(X, sigma**2, tau**2) @ X.T @ y / sigma**2
                        ),
                        "Matching the linear terms gives an equation for the mean. To solve it,"
                        " the precision has to be undone, not applied again.",
                    ),
                ],
                method="Collect the terms of the exponent that are linear in w. They equal the"
                " precision times the mean.",
            ),
        ),
        Derivation(
            Formula(
                "pred_mean",
                0.5,
                lambda x, m: np.sum(x * m),
                symbols=with_posterior,
                follows=lambda post_mean, x: x.T @ post_mean(),
                mistakes=[
                    Mistake(
                        "outer product",
                        lambda x, m: x @ m.T,
                        "This is a d by d matrix. A prediction is one number, so move the"
                        " transpose.",
                    ),
                    Mistake(
                        "covariance in the mean",
                        lambda x, m, S: x.T @ S @ m,
                        "The covariance has entered the mean. How sure you are of the weights"
                        " does not move the centre of the prediction.",
                    ),
                ],
                method="The input is fixed and expectation is linear.",
            ),
            Formula(
                "pred_var_f",
                1,
                lambda x, S: (x.T @ S @ x).item(),
                symbols=with_posterior,
                follows=lambda post_precision, x: x.T @ inv(post_precision()) @ x,
                mistakes=[
                    Mistake(
                        "noise included", lambda x, S, sigma: x.T @ S @ x + sigma**2, WITH_NOISE
                    ),
                    Mistake(
                        "precision",
                        lambda x, S: x.T @ inv(S) @ x,
                        "Here a surer posterior would give vaguer predictions. `Ss` is the"
                        " covariance, not the precision.",
                    ),
                ],
                method="Write the function value's deviation from its mean, and take the"
                " expectation of that times its own transpose.",
            ),
            Formula(
                "pred_var_y",
                0.5,
                lambda x, S, sigma: (x.T @ S @ x).item() + sigma**2,
                symbols=with_posterior,
                follows=lambda pred_var_f, sigma: pred_var_f() + sigma**2,
                mistakes=[
                    Mistake("noise forgotten", lambda x, S: x.T @ S @ x, WITHOUT_NOISE),
                    Mistake("noise sd added", lambda x, S, sigma: x.T @ S @ x + sigma, NOISE_SD),
                ],
                method=VARIANCE_OF_Y,
            ),
        ),
        Formula(
            "variance_drop",
            2,
            variance_drop,
            symbols=with_target,
            method="Find the covariance of the function value at u with the new observation, and"
            " the variance of that observation. Then condition one normal variable on"
            " another.",
            mistakes=[
                Mistake(
                    "noise forgotten",
                    lambda u, x, S: variance_drop(u, x, S, 0),
                    "This is what an exact measurement at x would do. The observation has noise.",
                ),
                Mistake(
                    "variance left",
                    lambda u, x, S, sigma: u.T @ S @ u - variance_drop(u, x, S, sigma),
                    "This is the variance that remains. The question asks how much is taken off.",
                ),
            ],
        ),
        Proof(
            "posterior_is_normal",
            2,
            steps={"b": "", "f": "", "h": "", "d": "bfh", "g": "d", "a": "g"},
            false={
                "c": "With more columns than rows, some nonzero w has Xw = 0. What does the"
                " likelihood say about that direction?",
                "e": "Expand the square, and compare its linear term with the one that you need.",
                "i": "Bayes' rule multiplies densities, not random variables. Nor is a product"
                " of normal variables normal.",
            },
        ),
        Proof(
            "predictive_is_normal",
            1.5,
            steps={"b": "", "a": "b", "h": "a", "c": "", "f": "ch"},
            false={
                "d": "Then the data would be of no use for prediction. What do the old and the"
                " new responses share?",
                "e": "Take a standard normal Z, and Z times a random sign. Each is normal, but"
                " their sum is zero half of the time.",
                "g": "Once y is known, the weights determine the old noise exactly.",
                "i": "Try conditioning a standard normal variable on its own square.",
            },
        ),
        Derivation(
            Number(
                "my_cov",
                1,
                lambda my: mine(my)[1],
                form="covariance",
                mistakes=[
                    Mistake("precision", lambda my: inv(mine(my)[1]), PRECISION),
                    Mistake(
                        "prior on every entry",
                        lambda my: without_identity(my.X, my.y, my.noise_var, my.prior_var)[1],
                        NO_IDENTITY,
                    ),
                    Mistake(
                        "prior inverted",
                        lambda my: inv(precision(my.X, my.noise_var, 1 / my.prior_var)),
                        PRIOR_INVERTED,
                    ),
                    Mistake(
                        "noise inverted",
                        lambda my: inv(precision(my.X, 1 / my.noise_var, my.prior_var)),
                        NOISE_INVERTED,
                    ),
                ],
                method="Build the precision from the data's term and the prior's, then invert"
                " it. Check that their product is the identity.",
            ),
            Number(
                "my_mean",
                1,
                lambda my: mine(my)[0],
                follows=lambda my, my_cov: my_cov @ my.X.T @ my.y / my.noise_var,
                mistakes=[
                    Mistake(
                        "noise missing from the mean",
                        lambda my: mine(my)[0] * my.noise_var,
                        UNSCALED_MEAN,
                    )
                ],
                method="The linear term of the exponent is the precision times the mean. Find"
                " that vector first.",
            ),
            Number(
                "my_var_y",
                1,
                lambda my: my_variance(my, my.noise_var),
                form="positive",
                follows=lambda my, my_cov: my.x_new @ my_cov @ my.x_new + my.noise_var,
                mistakes=[
                    Mistake("noise forgotten", lambda my: my_variance(my, 0), WITHOUT_NOISE),
                    Mistake(
                        "covariances ignored",
                        lambda my: my.x_new**2 @ np.diag(mine(my)[1]) + my.noise_var,
                        UNCORRELATED,
                    ),
                ],
                method="Find the variance of the function value from the whole covariance"
                " matrix, then allow for the new noise.",
            ),
        ),
        Function(
            "posterior",
            3,
            ref.posterior,
            form={"mean": "any", "cov": "covariance"},
            examples=[EXAMPLE, WHOLE],
            cases=REGRESSIONS,
            mistakes=[
                Mistake(
                    "precision",
                    lambda X, y, s, t: (ref.posterior(X, y, s, t).mean, precision(X, s, t)),
                    PRECISION,
                ),
                Mistake(
                    "prior inverted",
                    lambda X, y, s, t: ref.posterior(X, y, s, 1 / t),
                    PRIOR_INVERTED,
                ),
                Mistake(
                    "noise inverted",
                    lambda X, y, s, t: ref.posterior(X, y, 1 / s, t),
                    NOISE_INVERTED,
                ),
                Mistake(
                    "variances squared", lambda X, y, s, t: ref.posterior(X, y, s**2, t**2), SQUARED
                ),
                Mistake(
                    "noise missing from the mean",
                    lambda X, y, s, t: ((cov := inv(precision(X, s, t))) @ X.T @ y, cov),
                    UNSCALED_MEAN,
                ),
                Mistake("prior on every entry", without_identity, NO_IDENTITY),
                Mistake(
                    "inverse of the ridge matrix",
                    lambda X, y, s, t: ref.posterior(X, y, 1, t / s),
                    "The mean depends only on the ratio of the two variances, but the covariance"
                    " does not. Doubling both should double it.",
                ),
            ],
            method="Form the precision and invert it, then use the linear term for the mean."
            " Test it on one weight and one point, which you can do by hand.",
        ),
        Function(
            "predictive",
            3,
            predictions,
            form={"means": "any", "var_f": "nonnegative", "var_y": "positive"},
            examples=[
                BELIEF | {"X_new": np.array([[1.0, 0], [1, 2], [3, -1]]), "noise_var": 0.3},
                WHOLE_BELIEF | {"X_new": np.array([[1, 2], [3, -1]]), "noise_var": 0.3},
            ],
            cases={
                "several new inputs": lambda rng: new_inputs(rng, 6, 3),
                "one new input": lambda rng: new_inputs(rng, 1, 4),
                "one weight": lambda rng: new_inputs(rng, 4, 1),
                "as many inputs as weights": lambda rng: new_inputs(rng, 3, 3),
                "arrays of integers": lambda rng: [
                    *whole_belief(rng),
                    rng.integers(1, 5, size=(4, 3)),
                    1.7,
                ],
            },
            mistakes=[
                Mistake(
                    "noise forgotten",
                    remade(lambda means, f, y: (means, f, f)),
                    "`var_y` is the variance of the function value. A new observation has noise"
                    " as well.",
                ),
                Mistake(
                    "noise included",
                    remade(lambda means, f, y: (means, y, y)),
                    "`var_f` has the noise in it. That belongs to a new observation only.",
                ),
                Mistake(
                    "standard deviations",
                    remade(lambda means, f, y: (means, np.sqrt(f), np.sqrt(y))),
                    "These are standard deviations. Return the variances.",
                ),
                Mistake(
                    "noise variance squared",
                    lambda mean, cov, X, s: predictions(mean, cov, X, s**2),
                    "`noise_var` was squared, but it is a variance already.",
                ),
                Mistake(
                    "covariances ignored",
                    lambda mean, cov, X, s: predictions(mean, np.diag(np.diag(cov)), X, s),
                    UNCORRELATED,
                ),
            ],
            method="Work out one row of `X_new` at a time, in a loop, before you try to do them"
            " all at once.",
        ),
        Derivation(
            Function(
                "update",
                2,
                ref.update,
                form={"mean": "any", "cov": "covariance"},
                examples=[
                    BELIEF | {"x": np.array([1.0, 2]), "y": 4.0, "noise_var": 0.3},
                    WHOLE_BELIEF | {"x": np.array([1, 2]), "y": 5, "noise_var": 0.3},
                ],
                cases={
                    "one weight": lambda rng: new_point(rng, 1),
                    "two weights": lambda rng: new_point(rng, 2),
                    "five weights": lambda rng: new_point(rng, 5),
                    "strongly correlated weights": lambda rng: new_point(rng, 3, shared=3),
                    "arrays of integers": lambda rng: [
                        *whole_belief(rng),
                        rng.integers(1, 5, size=3),
                        3,
                        0.7,
                    ],
                },
                mistakes=[
                    Mistake(
                        "old mean forgotten",
                        lambda mean, cov, x, y, s: ref.update(0 * mean, cov, x, y, s),
                        "The old mean has no effect. This prior is not centred on zero, so it"
                        " adds to the linear term of the exponent too.",
                    ),
                    Mistake(
                        "inner product for outer",
                        lambda mean, cov, x, y, s: (
                            (new := inv(inv(cov) + x @ x / s)) @ (inv(cov) @ mean + x * y / s),
                            new,
                        ),
                        "One number was added to every entry of a matrix. For a one-dimensional"
                        " array, `.T` does nothing and `@` is the inner product.",
                    ),
                    Mistake(
                        "noise of 1",
                        lambda mean, cov, x, y, s: ref.update(mean, cov, x, y, 1),
                        "The argument `noise_var` is not used: the noise variance is always 1.",
                    ),
                ],
                method="Write the exponent of the present belief plus that of the one"
                " observation, and match the terms of each degree.",
            ),
            Function(
                "point_by_point",
                1,
                stream,
                form={"means": "any", "cov": "covariance"},
                examples=[EXAMPLE, WHOLE],
                cases=REGRESSIONS,
                follows=lambda update, X, y, noise_var, prior_var: stream(
                    X, y, noise_var, prior_var, update
                ),
                mistakes=[
                    Mistake(
                        "prior variance of 1",
                        lambda X, y, s, t: stream(X, y, s, 1),
                        "The argument `prior_var` is not used: the prior variance is always 1.",
                    ),
                    Mistake(
                        "one array for every row",
                        lambda X, y, s, t: (
                            np.tile((last := ref.posterior(X, y, s, t)).mean, (len(y), 1)),
                            last.cov,
                        ),
                        "Every row is the final mean. If `update` changes its argument in place, as"
                        " `+=` does, your list holds one array many times over.",
                    ),
                    Mistake(
                        "recorded too early",
                        lambda X, y, s, t: (
                            np.vstack([0 * X[0], stream(X, y, s, t)[0][:-1]]),
                            ref.posterior(X, y, s, t).cov,
                        ),
                        "Each mean is recorded before its point has been seen. The first row"
                        " should already reflect the first observation.",
                    ),
                    Mistake(
                        "integer array",
                        lambda X, y, s, t: ((fit := stream(X, y, s, t))[0].astype(X.dtype), fit[1]),
                        "With an integer design, the means lose their fractions. An array made"
                        " by `zeros_like` has the type of the original: ask for floats.",
                    ),
                ],
                method="Start from the prior, pass each result of `update` into the next call,"
                " and record the mean after every call.",
            ),
        ),
        Choice(
            "one_more_point",
            1,
            right="bd",
            wrong={
                "a": "Look for the responses in the posterior precision. A surprise could widen"
                " the posterior only if a variance were being learnt as well.",
                "c": "The posterior is the prior times a product of likelihoods. Does the order"
                " of a product matter?",
                "e": "Data can pin down the weights. Can they foretell the next point's noise?",
            },
        ),
        Plot("predictive_band", 3),
        Written("reading_the_bands", 3),
    ],
    personal=personal,
)
