"""Maximum likelihood for the linear model."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.linalg import inv, solve
from numpy.random import Generator

import linmod_ref as ref
from autograder.questions import (
    LOG,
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

Lent = Callable[..., Any]

X = np.array([[1.0, -1], [1, 0], [1, 1], [1, 2], [1, 3]])
Y = np.array([1.0, 0, 4, 3, 8])
CANDIDATES = np.array([[1.0, 2], [2, 1]])
EXAMPLE = {
    "X": np.array([[1.0, 2], [0, 1], [3, -1]]),
    "y": np.array([4.0, -1, 2]),
    "w": np.array([0.5, 1.5]),
    "sigma": 1.5,
}
WHOLE = {
    "X": np.array([[1, 2], [0, 1], [3, -1]]),
    "y": np.array([4, -1, 2]),
    "w": np.array([1, 2]),
    "sigma": 2,
}
STEP = 1e-4
"""For differentiating a student's own formula: far inside the tolerance, far above rounding."""


def rss(X: Array, y: Array, w: Array) -> float:
    return float(np.sum((y - X @ w) ** 2))


def least_rss(X: Array, y: Array) -> float:
    return len(y) * ref.mle(X, y.ravel()).noise_var


def loglik(X: Array, y: Array, w: Array, sigma: float) -> float:
    return ref.log_likelihood(X, y.ravel(), w.ravel(), sigma**2)


def in_w(X: Array, y: Array, w: Array, sigma: float) -> Array:
    return ref.log_likelihood_gradient(X, y.ravel(), w.ravel(), sigma**2).reshape(w.shape)


def in_sigma(X: Array, y: Array, w: Array, sigma: float) -> float:
    return rss(X, y, w) / sigma**3 - len(y) / sigma


def differences(f: Lent, at: Array, h: float, back: float = 1) -> Array:
    """The slope of a chord along each coordinate, one to a column. `back=0` looks forward only."""
    steps = h * np.eye(at.size).reshape(-1, *at.shape)
    rises = [np.ravel(f(at + step) - f(at - back * step)) for step in steps]
    return np.asarray(np.column_stack(rises) / (h + back * h), dtype=float)


def chords(f: Lent, X: Array, y: Array, w: Array, sigma: float, h: float, back: float = 1) -> Array:
    slopes = differences(lambda t: f(X, y, t[:-1], t[-1]), np.append(w, sigma), h, back)
    return slopes.ravel()


def stepped_in_place(X: Array, y: Array, w: Array, sigma: float, h: float) -> Array:
    kind = np.append(w, sigma).dtype
    return chords(
        lambda X, y, w, s: loglik(X, y, w.astype(kind), s.astype(kind)), X, y, w, sigma, h
    )


def own_equations(gradient: Lent, w: Array) -> tuple[Array, Array]:
    A = -differences(lambda w: gradient(w=w, sigma=1.0), w, STEP)
    return A, gradient(w=0 * w, sigma=1.0)


def own_variance(sigma_derivative: Lent, w: Array) -> float:
    """The sigma^2 at which a derivative of the form b / sigma^3 - a / sigma vanishes."""
    at_one, at_two = (sigma_derivative(w=w, sigma=sigma) for sigma in (1.0, 2.0))
    a = (at_one - 8 * at_two) / 3
    return float((at_one + a) / a)


def own_covariance(w_from_noise: Lent, eps: Array, sigma: float) -> Array:
    M = differences(lambda eps: w_from_noise(eps=eps), eps, 1, back=0)
    return sigma**2 * M @ M.T


def point(X: Array, y: Array, w: Any = (0, 0), sigma: float = 1.0) -> dict[str, Any]:
    """A hand problem, as values of the notebook's symbols."""
    columns = {"y": y, "w": w, "eps": 0 * y}
    values = {name: np.array(value, float)[:, None] for name, value in columns.items()}
    return {**values, "X": X, "sigma": float(sigma), "n": len(X), "d": X.shape[1]}


def own_noise(sigma2_mle: Lent, w_mle: Lent, X: Array, y: Array, w: Array) -> float:
    """The student's formula for the variance, with the residuals of their own hand-worked line."""
    at = point(X, y, w)
    return float(sigma2_mle(**at) * rss(X, y, w) / rss(X, y, w_mle(**at).ravel()))


def personal(rng: random.Random) -> dict[str, object]:
    return {
        "X": [[1, x] for x in sorted(rng.sample(range(-2, 6), 4))],
        "y": [rng.randint(0, 9) for _ in range(4)],
        "sigma": rng.randint(2, 5),
    }


def symbols(rng: Generator) -> dict[str, object]:
    n, d = int(rng.integers(5, 8)), int(rng.integers(2, 4))
    # `y` is not X w + eps, so that the estimator itself is no answer to the substitution.
    shapes = {"X": (n, d), "y": (n, 1), "w": (d, 1), "eps": (n, 1)}
    matrices = {name: rng.normal(0.5, 1.5, size=shape) for name, shape in shapes.items()}
    return {**matrices, "sigma": rng.uniform(1.3, 1.8), "n": n, "d": d}


def with_divisor(rng: Generator) -> dict[str, object]:
    sizes = {"n": int(rng.integers(10, 40)), "d": int(rng.integers(3, 7))}
    return {**sizes, "c": rng.uniform(5, 9), "sigma": rng.uniform(1.3, 1.8)}


def own_divisor(variance_mse: Lent) -> float:
    """The c at the vertex of a parabola in 1 / c."""
    a, b, _ = np.polyfit([1, 2, 3], [variance_mse(c=1 / u) for u in (1, 2, 3)], 2)
    return float(-2 * a / b)


def problems(step: bool) -> dict[str, Callable[[Generator], list[Any]]]:
    def draw(rng: Generator, n: int, d: int, sigma: float) -> list[Any]:
        problem = [rng.normal(size=(n, d)), rng.normal(1, 2, size=n), rng.normal(size=d)]
        return [*problem, sigma * rng.uniform(0.8, 1.2), *[rng.uniform(0.05, 0.2)] * step]

    return {
        "one column": lambda rng: draw(rng, 6, 1, 2),
        "several columns": lambda rng: draw(rng, 9, 4, 1.5),
        "little noise": lambda rng: draw(rng, 5, 2, 0.5),
        "many rows": lambda rng: draw(rng, 40, 3, 3),
        "a likelihood too small for floating point": lambda rng: [
            rng.normal(size=(6, 2)),
            rng.normal(80, 5, size=6),
            *draw(rng, 6, 2, 1.5)[2:],
        ],
        "arguments of integer type": lambda rng: [
            rng.integers(-3, 4, size=(6, 2)),
            rng.integers(1, 9, size=6),
            rng.integers(1, 4, size=2),
            3,
            *[0.25] * step,
        ],
    }


NO_CONSTANT = "The term with 2 pi is missing. It moves no maximum, but it is part of the density."
ONE_CONSTANT = "The normalising constant was counted once. Every observation brings its own."
SD_FOR_VARIANCE = "`sigma` stands where the variance belongs."
NO_HALF = "The constant factor in the exponent of a normal density was dropped."
SIGN = (
    "This belongs to the negative log-likelihood, the loss. Here it is the log-likelihood itself."
)
NO_NOISE = "The noise level is missing. It cancels only once the gradient is set to zero."
UNBIASED = "This is the unbiased estimate. The likelihood peaks at a different divisor."
SAMPLE_VARIANCE = (
    "This has the divisor of a sample variance. Solve for the peak of the likelihood, and take"
    " the divisor that comes out."
)
SLOPE_FIRST = "The weights follow the columns of the design: the intercept comes first."
ROOT = "This estimates the standard deviation. The question asks for the variance."
NO_DIVISOR = "This is the whole sum of squares, which would grow with the number of observations."
NOT_INVERTED = "With this covariance, more data would make the estimate less certain."
IN_VARIANCE = "This is the derivative in the variance. The question asks for that in `sigma`."

LOGLIK_SLIPS: list[tuple[str, Lent, str]] = [
    (
        "no constant",
        lambda X, y, w, sigma: loglik(X, y, w, sigma) + len(y) * np.log(2 * np.pi) / 2,
        NO_CONSTANT,
    ),
    (
        "constant counted once",
        lambda X, y, w, sigma: (
            loglik(X, y, w, sigma) + (len(y) - 1) * np.log(2 * np.pi * sigma**2) / 2
        ),
        ONE_CONSTANT,
    ),
    (
        "standard deviation for variance",
        lambda X, y, w, sigma: loglik(X, y, w, sigma**0.5),
        SD_FOR_VARIANCE,
    ),
    (
        "no half",
        lambda X, y, w, sigma: loglik(X, y, w, sigma) - rss(X, y, w) / (2 * sigma**2),
        NO_HALF,
    ),
    (
        "squared error only",
        lambda X, y, w, sigma: -rss(X, y, w) / (2 * sigma**2),
        "The normalising constant is missing. Without it, a larger `sigma` would always win.",
    ),
]
LOGLIK_MISTAKES = [Mistake(*slip) for slip in LOGLIK_SLIPS]


def on_candidates(recipe: Lent) -> Lent:
    return lambda: [recipe(X, Y, w, 2.0) for w in CANDIDATES]


SUM_OF_LOGS = (
    "Take the logarithm of one observation's normal density, constant included, and add over the"
    " observations."
)
BY_HAND = (
    "Form the two normal equations and solve them. The residuals should be orthogonal to both"
    " columns."
)
NOISE_BY_HAND = (
    "List the residuals of your fitted line, and put their sum of squares into the formula for"
    " the MLE."
)


ASSIGNMENT = Assignment(
    [
        Number(
            "two_candidates",
            1.5,
            on_candidates(loglik),
            tolerance=LOG,
            mistakes=[Mistake(name, on_candidates(f), hint) for name, f, hint in LOGLIK_SLIPS],
            method=SUM_OF_LOGS,
        ),
        Formula(
            "log_likelihood",
            2,
            loglik,
            symbols=symbols,
            mistakes=LOGLIK_MISTAKES,
            method=SUM_OF_LOGS,
        ),
        Formula(
            "gradient",
            2,
            in_w,
            symbols=symbols,
            follows=lambda log_likelihood, w: differences(lambda w: log_likelihood(w=w), w, STEP).T,
            mistakes=[
                Mistake("sign", lambda X, y, w, sigma: -in_w(X, y, w, sigma), SIGN),
                Mistake("noise dropped", lambda X, y, w: in_w(X, y, w, 1), NO_NOISE),
                Mistake(
                    "two not cancelled",
                    lambda X, y, w, sigma: in_w(X, y, w, sigma) / 2,
                    "Differentiating a square brings down a factor, which is missing here.",
                ),
                Mistake(
                    "silent zero",
                    lambda w: 0 * w,
                    "This is zero, which `.diff(w)` silently returns for an entry `[0, 0]`, and"
                    " for a sum with a term free of `w`. Differentiate the `sqnorm` term alone.",
                ),
            ],
            method="Expand the squared norm into three terms, apply one of the two rules to each"
            " term that holds `w`, and restore the factor in front.",
        ),
        Derivation(
            Formula(
                "normal_equations",
                1,
                lambda X, y: (X.T @ X, X.T @ y),
                symbols=symbols,
                form={"A": "any", "b": "any"},
                follows=lambda gradient, w: own_equations(gradient, w),
                mistakes=[
                    Mistake(
                        "noise not cancelled",
                        lambda X, y, sigma: (X.T @ X / sigma**2, X.T @ y / sigma**2),
                        "These equations are true, but both sides still share a factor in `sigma`.",
                    ),
                    Mistake(
                        "design cancelled",
                        lambda X, y: (X, y),
                        "A matrix that is not square cannot be cancelled. These equations ask for a"
                        " perfect fit, and usually have no solution.",
                    ),
                ],
                method="Put the term with `w` on the left and the term with `y` on the right."
                " Only scalars can be cancelled.",
            ),
            Formula(
                "w_mle",
                2,
                lambda X, y: ref.mle(X, y.ravel()).coef[:, None],
                symbols=symbols,
                follows=lambda normal_equations: solve(*normal_equations()),
                mistakes=[
                    Mistake(
                        "no inverse",
                        lambda X, y: X.T @ X @ X.T @ y,
                        "To solve the equations you must undo their matrix, not apply it again.",
                    ),
                    Mistake(
                        "noise kept",
                        lambda X, y, sigma: solve(X.T @ X, X.T @ y) / sigma**2,
                        "`sigma` was cancelled on one side only. It cannot affect the best line.",
                    ),
                ],
                method="Multiply both sides, on the left, by the inverse of the square matrix A.",
            ),
        ),
        Formula(
            "hessian",
            1,
            lambda X, sigma: ref.log_likelihood_hessian(X, sigma**2),
            symbols=symbols,
            follows=lambda gradient, w: differences(lambda w: gradient(w=w), w, STEP),
            mistakes=[
                Mistake("sign", lambda X, sigma: X.T @ X / sigma**2, SIGN),
                Mistake("noise dropped", lambda X: -X.T @ X, NO_NOISE),
            ],
            method="The gradient is a constant plus a matrix times `w`. Read off that matrix,"
            " with its sign and its scalar factor.",
        ),
        Written("why_maximum", 2),
        Derivation(
            Formula(
                "sigma_derivative",
                1,
                in_sigma,
                symbols=symbols,
                follows=lambda log_likelihood, sigma: (
                    (log_likelihood(sigma=sigma + STEP) - log_likelihood(sigma=sigma - STEP))
                    / (2 * STEP)
                ),
                mistakes=[
                    Mistake(
                        "in the variance",
                        lambda X, y, w, sigma: in_sigma(X, y, w, sigma) / (2 * sigma),
                        IN_VARIANCE,
                    ),
                    Mistake(
                        "sign of the second term",
                        lambda X, y, w, sigma, n: -n / sigma - rss(X, y, w) / sigma**3,
                        "This is negative for every `sigma`, so it never vanishes. Check the"
                        " derivative of a negative power.",
                    ),
                ],
                method="`sigma` appears twice: in the logarithm and under the squared norm."
                " Differentiate each term, holding the norm fixed.",
            ),
            Formula(
                "sigma2_mle",
                2,
                lambda X, y, n: least_rss(X, y) / n,
                symbols=symbols,
                follows=lambda sigma_derivative, w_mle: own_variance(sigma_derivative, w_mle()),
                mistakes=[
                    Mistake(
                        "unbiased divisor", lambda X, y, n, d: least_rss(X, y) / (n - d), UNBIASED
                    ),
                    Mistake(
                        "standard deviation", lambda X, y, n: (least_rss(X, y) / n) ** 0.5, ROOT
                    ),
                    Mistake("no divisor", least_rss, NO_DIVISOR),
                    Mistake(
                        "true weights",
                        lambda X, y, w, n: rss(X, y, w) / n,
                        "This still holds the symbol `w`, which is unknown. Put its estimate in.",
                    ),
                    Mistake(
                        "divided by n - 1",
                        lambda X, y, n: least_rss(X, y) / (n - 1),
                        SAMPLE_VARIANCE,
                    ),
                ],
                method="Set the derivative in `sigma` to zero, solve for the square of `sigma`,"
                " and put the estimate in the place of `w`.",
            ),
        ),
        Derivation(
            Formula(
                "w_from_noise",
                1,
                lambda X, w, eps: w + ref.least_squares(X, eps.ravel())[:, None],
                symbols=symbols,
                follows=lambda w_mle, X, w, eps: w_mle(y=X @ w + eps),
                mistakes=[
                    Mistake(
                        "not substituted",
                        lambda X, y: solve(X.T @ X, X.T @ y),
                        "This still holds `y`. Replace it by what the model says that it is.",
                    ),
                    Mistake(
                        "expectation taken",
                        lambda w: w,
                        "This is the estimate's average. In one data set the noise is not zero.",
                    ),
                ],
                method="Replace `y` by the model, multiply out, and look for a matrix next to"
                " its own inverse.",
            ),
            Formula(
                "w_covariance",
                2,
                lambda X, sigma: ref.mle_covariance(X, sigma**2),
                symbols=symbols,
                follows=lambda w_from_noise, eps, sigma: own_covariance(w_from_noise, eps, sigma),
                mistakes=[
                    Mistake("not inverted", lambda X, sigma: sigma**2 * X.T @ X, NOT_INVERTED),
                    Mistake(
                        "standard deviation for variance",
                        lambda X, sigma: ref.mle_covariance(X, sigma),
                        SD_FOR_VARIANCE,
                    ),
                    Mistake(
                        "divided by the noise",
                        lambda X, sigma: inv(X.T @ X) / sigma**2,
                        "With this covariance, more noise would make the estimate more certain.",
                    ),
                    Mistake(
                        "divided by n",
                        lambda X, sigma, n: ref.mle_covariance(X, sigma**2 / n),
                        "The sample size was counted twice. It is already in `X`, as its rows.",
                    ),
                ],
                method="Find the matrix that multiplies the noise in the estimate, and put it on"
                " both sides of the noise's covariance.",
            ),
        ),
        Written("why_unbiased", 2),
        Proof(
            "expected_rss",
            2,
            steps={"f": "", "i": "", "h": "fi", "a": "", "g": "", "b": "agh"},
            false={
                "c": "That is true of its eigenvalues. Work out the diagonal when X is one"
                " column of ones.",
                "d": "Try n = 1: the mean of a square is not the square of the mean.",
                "e": "Unbiased means right on average. In any one data set the estimate differs"
                " from the truth.",
                "j": "The residuals obey the normal equations. Could the last one be anything,"
                " once you know the others?",
            },
        ),
        Derivation(
            Formula(
                "variance_mse",
                1.5,
                lambda c, n, d, sigma: sigma**4 * (2 * (n - d) + (n - d - c) ** 2) / c**2,
                symbols=with_divisor,
                method="A mean squared error is a variance plus a squared bias. Find each from"
                " the moments of the chi-square.",
                mistakes=[
                    Mistake(
                        "variance only",
                        lambda c, n, d, sigma: 2 * (n - d) * sigma**4 / c**2,
                        "This is the variance alone. For most divisors the estimator is biased"
                        " too.",
                    )
                ],
            ),
            Formula(
                "best_divisor",
                1,
                lambda n, d: n - d + 2,
                symbols=with_divisor,
                follows=lambda variance_mse: own_divisor(variance_mse),
                method="The mean squared error is a quadratic in the reciprocal of the divisor."
                " Minimise over that.",
                mistakes=[
                    Mistake(
                        "unbiased divisor",
                        lambda n, d: n - d,
                        "This removes the bias. Accepting a little bias can save more in variance.",
                    )
                ],
            ),
        ),
        Derivation(
            Number(
                "w_hand",
                1,
                lambda: ref.mle(X, Y).coef,
                follows=lambda w_mle: w_mle(**point(X, Y)).ravel(),
                mistakes=[Mistake("slope first", lambda: ref.mle(X, Y).coef[::-1], SLOPE_FIRST)],
                method=BY_HAND,
            ),
            Number(
                "sigma2_hand",
                1,
                lambda: ref.mle(X, Y).noise_var,
                form="positive",
                follows=lambda sigma2_mle, w_mle, w_hand: own_noise(
                    sigma2_mle, w_mle, X, Y, w_hand
                ),
                mistakes=[
                    Mistake("unbiased divisor", lambda: ref.ols(X, Y).noise_var, UNBIASED),
                    Mistake("standard deviation", lambda: ref.mle(X, Y).noise_var ** 0.5, ROOT),
                    Mistake("no divisor", lambda: least_rss(X, Y), NO_DIVISOR),
                    Mistake("divided by n - 1", lambda: least_rss(X, Y) / 4, SAMPLE_VARIANCE),
                ],
                method=NOISE_BY_HAND,
            ),
            Number(
                "max_log_likelihood",
                0.5,
                lambda: ref.log_likelihood(X, Y, *ref.mle(X, Y)),
                tolerance=LOG,
                follows=lambda log_likelihood, w_hand, sigma2_hand: log_likelihood(
                    **point(X, Y, w_hand, sigma2_hand**0.5)
                ),
                mistakes=[
                    Mistake(
                        "old noise level",
                        lambda: loglik(X, Y, ref.mle(X, Y).coef, 2),
                        "This takes `sigma` to be 2. Use the estimated variance.",
                    ),
                    Mistake(
                        "variance as scale",
                        lambda: loglik(X, Y, *ref.mle(X, Y)),
                        "The estimated variance was used as a standard deviation.",
                    ),
                ],
                method=SUM_OF_LOGS,
            ),
        ),
        Derivation(
            Number(
                "my_w",
                1,
                lambda my: ref.mle(my.X, my.y).coef,
                follows=lambda my, w_mle: w_mle(**point(my.X, my.y)).ravel(),
                mistakes=[
                    Mistake("slope first", lambda my: ref.mle(my.X, my.y).coef[::-1], SLOPE_FIRST)
                ],
                method=BY_HAND,
            ),
            Number(
                "my_sigma2",
                1,
                lambda my: ref.mle(my.X, my.y).noise_var,
                form="positive",
                follows=lambda my, sigma2_mle, w_mle, my_w: own_noise(
                    sigma2_mle, w_mle, my.X, my.y, my_w
                ),
                mistakes=[
                    Mistake("unbiased divisor", lambda my: ref.ols(my.X, my.y).noise_var, UNBIASED),
                    Mistake("no divisor", lambda my: least_rss(my.X, my.y), NO_DIVISOR),
                    Mistake(
                        "divided by n - 1", lambda my: least_rss(my.X, my.y) / 3, SAMPLE_VARIANCE
                    ),
                ],
                method=NOISE_BY_HAND,
            ),
            Number(
                "my_covariance",
                1,
                lambda my: ref.mle_covariance(my.X, my.sigma**2),
                form="covariance",
                follows=lambda my, w_covariance: w_covariance(**point(my.X, my.y, sigma=my.sigma)),
                mistakes=[
                    Mistake(
                        "standard deviation for variance",
                        lambda my: ref.mle_covariance(my.X, my.sigma),
                        SD_FOR_VARIANCE,
                    ),
                    Mistake(
                        "estimated noise",
                        lambda my: ref.mle_covariance(my.X, ref.mle(my.X, my.y).noise_var),
                        "This uses the estimated variance. Here the true noise level is known.",
                    ),
                ],
                method="The covariance needs only the design and the true variance. Invert the 2"
                " by 2 matrix of the normal equations.",
            ),
        ),
        Derivation(
            Function(
                "loglik",
                1,
                loglik,
                examples=[EXAMPLE, EXAMPLE | {"y": np.array([70.0, -90, 20])}, WHOLE],
                cases=problems(step=False),
                follows=lambda log_likelihood, X, y, w, sigma: log_likelihood(
                    **point(X, y, w, sigma)
                ),
                mistakes=[
                    *LOGLIK_MISTAKES,
                    Mistake(
                        "product underflows",
                        lambda *problem: np.log(np.exp(loglik(*problem))),
                        "For a poor fit the product of the densities rounds to zero. Add their"
                        " logarithms instead.",
                    ),
                ],
                method=SUM_OF_LOGS,
            ),
            Function(
                "score",
                1,
                lambda *problem: np.append(in_w(*problem), in_sigma(*problem)),
                examples=[EXAMPLE, WHOLE],
                cases=problems(step=False),
                follows=lambda gradient, sigma_derivative, X, y, w, sigma: np.append(
                    gradient(**point(X, y, w, sigma)), sigma_derivative(**point(X, y, w, sigma))
                ),
                mistakes=[
                    Mistake(
                        "weights only",
                        in_w,
                        "The last entry, the derivative in `sigma`, is missing.",
                    ),
                    Mistake(
                        "in the variance",
                        lambda X, y, w, sigma: np.append(
                            in_w(X, y, w, sigma), in_sigma(X, y, w, sigma) / (2 * sigma)
                        ),
                        f"Look at the last entry. {IN_VARIANCE}",
                    ),
                ],
                method="Compare each entry with a central difference of the log-likelihood, with"
                " a small step, to see which derivative is off.",
            ),
            Function(
                "numeric_score",
                2,
                lambda *problem: chords(loglik, *problem),
                examples=[{**EXAMPLE, "h": 0.1}, {**WHOLE, "h": 0.25}],
                cases=problems(step=True),
                follows=lambda loglik, X, y, w, sigma, h: chords(loglik, X, y, w, sigma, h),
                mistakes=[
                    Mistake(
                        "forward difference",
                        lambda X, y, w, sigma, h: chords(loglik, X, y, w, sigma, h, back=0),
                        "This steps to one side only. A central difference steps to both.",
                    ),
                    Mistake(
                        "width of the chord",
                        lambda *problem: 2 * chords(loglik, *problem),
                        "Every slope is twice too steep. How far apart are the chord's two ends?",
                    ),
                    Mistake(
                        "step ignored",
                        lambda X, y, w, sigma, h: chords(loglik, X, y, w, sigma, 1e-5),
                        "These are the exact derivatives. Take differences with the `h` passed in,"
                        " even when it is large.",
                    ),
                    Mistake(
                        "integer array",
                        stepped_in_place,
                        "With integer arguments the step is cut off when it is stored. Convert"
                        " the parameters to floats first.",
                    ),
                ],
                method="Move one parameter at a time, up and down from a fresh copy of the"
                " original, and divide the rise by the run.",
            ),
        ),
        Choice(
            "chord_error",
            1,
            right="a",
            wrong={
                "b": "If it were linear in w it would have no maximum.",
                "c": "The logarithm is concave. Is a chord of it parallel to the tangent at the"
                " midpoint?",
                "d": "Replacing w by its negative changes the residuals, and so the likelihood.",
            },
        ),
        Plot("sampling_distributions", 2),
        Written("reading_the_histograms", 3),
    ],
    personal=personal,
)
