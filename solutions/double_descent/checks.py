"""Interpolation and double descent."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.linalg import inv, norm, pinv
from numpy.random import Generator

import linmod_ref as ref
from autograder.questions import (
    Array,
    Assignment,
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

Recipe = Callable[..., Any]

X = np.array([[1.0, 0.0, 1.0], [0.0, 1.0, 2.0]])
Y = np.array([3.0, 9.0])
PARTICULAR = np.array([3.0, 9.0, 0.0])
SIGNAL, NOISE_VAR = 4.0, 0.64


def null_vector() -> Array:
    return np.append(ref.least_squares(X[:, :2], -X[:, 2]), 1)


def along(v: Array) -> Array:
    return v * float(PARTICULAR @ v / (v @ v))


def rate_limit(X: Array) -> float:
    return float(2 * len(X) / norm(X, 2) ** 2)


def limit_after(w_two_steps: Array) -> float:
    """Whoever lost a factor of 2 in the steps has lost it in the limit too."""
    doubled = np.allclose(w_two_steps, ref.gradient_descent(X, Y, 0.4, 2), rtol=1e-3)
    return rate_limit(X) / (2 if doubled else 1)


def filtered(X: Array, y: Array, power: int) -> Array:
    """The minimum-norm solution, with another power of the singular values in place of -1."""
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    rank = np.linalg.matrix_rank(X)
    return np.asarray(Vt[:rank].T @ (s[:rank] ** power * (y @ U[:, :rank])))


def first_columns(X: Array, y: Array) -> Array:
    return np.pad(ref.min_norm(X[:, : len(X)], y), (0, max(X.shape[1] - len(X), 0)))


def descent_with(factor: Callable[[int], float]) -> Recipe:
    """Descent whose gradient is `factor(n)` times too large. Unlike `ref`, it may diverge."""

    def descend(X: Array, y: Array, rate: float, steps: int, w: Array) -> Array:
        for _ in range(steps):
            w = w + factor(len(y)) * rate / len(y) * X.T @ (y - X @ w)
        return w

    return descend


def bias_variance(X: Array, w: Array, noise_var: float) -> tuple[float, float]:
    bias = ref.min_norm(X, X @ w) - w
    return float(bias @ bias), noise_var * float(norm(pinv(X)) ** 2)


def limit_of(
    risk_tall: Recipe,
    bias_wide: Recipe,
    variance_wide: Recipe,
    gamma: float,
    signal: float,
    noise_var: float,
) -> Any:
    far = {"n": 10**11, "d": round(gamma * 10**11), "r": signal**0.5, "sigma": noise_var**0.5}
    return risk_tall(**far) if gamma < 1 else bias_wide(**far) + variance_wide(**far)


def bottom(limiting_risk: Recipe) -> float:
    from scipy.optimize import minimize_scalar

    def risk(gamma: float) -> float:
        return float(limiting_risk(gamma, SIGNAL, NOISE_VAR))

    return float(minimize_scalar(risk, bounds=(1, 20), method="bounded").x)


def best_gamma(signal: float = SIGNAL, noise_var: float = NOISE_VAR) -> float:
    return float(1 / (1 - np.sqrt(noise_var / signal)))


def lowest_risk() -> float:
    return ref.min_norm_risk(best_gamma(), SIGNAL, NOISE_VAR)


def lam_for(ridge: Recipe, X: Array, y: Array, d: int, r: float, sigma: float) -> Any:
    """The best penalty on the scale of the student's `ridge`, read off its normal equations."""
    w = ridge(X, y[:, 0], 1.0)
    scale = (X @ w) @ (y[:, 0] - X @ w) / (w @ w)
    return d * sigma**2 / r**2 / scale


def system(rng: Generator, n: int, d: int, rank: int = 0, scale: float = 1) -> list[Any]:
    design = rng.normal(size=(n, rank or d))
    design = design @ rng.normal(size=(rank, d)) if rank else design
    return [scale * design, rng.normal(1, 2, size=n)]


def whole(rng: Generator, n: int, d: int) -> list[Any]:
    """As integers, a type that the result must not inherit."""
    return [np.rint(3 * each).astype(int) for each in system(rng, n, d)]


def descent(rng: Generator, n: int, d: int, steps: int, spread: float = 1) -> list[Any]:
    design, y = system(rng, n, d)
    rate = rng.uniform(0.05, 0.2) * rate_limit(design)
    return [design, y, rate, steps, spread * rng.normal(size=d)]


def truth(rng: Generator, n: int, d: int, rank: int = 0) -> list[Any]:
    return [system(rng, n, d, rank)[0], rng.normal(1, 1, size=d), rng.uniform(1.5, 3)]


def regime(rng: Generator, low: float, high: float) -> list[float]:
    return [rng.uniform(low, high), rng.uniform(2, 6), rng.uniform(0.2, 0.7)]


def penalised(rng: Generator, n: int, d: int, rank: int = 0) -> list[Any]:
    return [*system(rng, n, d, rank), rng.uniform(0.2, 0.7)]


def symbols(rng: Generator, n: int, d: int) -> dict[str, Any]:
    matrices = {"X": rng.normal(size=(n, d)), "y": rng.normal(size=(n, 1))}
    return matrices | {"r": rng.uniform(1.5, 3), "sigma": rng.uniform(0.3, 0.7), "n": n, "d": d}


def tall(rng: Generator) -> dict[str, Any]:
    return symbols(rng, int(rng.integers(7, 11)), int(rng.integers(2, 4)))


def wide(rng: Generator) -> dict[str, Any]:
    return symbols(rng, int(rng.integers(2, 4)), int(rng.integers(7, 11)))


TWO_AND_N = (
    "The steps are twice too long. Look again at the factor in front of the loss: it has both a 2"
    " and an n."
)
ONE_STEP = (
    "Differentiate the loss, with the factor in front of it. Each step goes against the gradient"
    " at the current weights."
)
WISHART = (
    "Write the variance as the trace of an inverse. Decide whether X or its transpose plays the"
    " part of Z."
)
NO_AVERAGE = "The gradient is that of a sum over the rows. This loss is an average."
DOUBLED = "The steps are twice too long. The half in the loss cancels the 2 from the square."
UPHILL = "The steps go uphill. Check the sign of the residual in the gradient."
NOISE_SD = "`sigma` stands where the noise variance belongs."
ONLY_THE_LIMIT = "This is right only in the limit. Give the exact value for finite n and d."
NEW_NOISE = "The noise of a new observation was added. The risk, as defined here, leaves it out."
SEEN_PART = "This measures the part of w that the fit recovers. The bias is the part it misses."

WIDE = {"X": np.array([[1.0, 2, 0, 1], [0, 1, 3, -1]]), "y": np.array([3.0, -1])}
TALL = {"X": np.array([[1.0, 0], [1, 1], [1, 3]]), "y": np.array([1.0, 2, 6])}
RANK_ONE = np.array([[1.0, 2], [2, 4], [3, 6]])


def personal(rng: random.Random) -> dict[str, object]:
    first = [1, rng.choice([-1, 0, 1]), rng.choice([-2, -1, 1, 2])]
    second = [0, rng.choice([1, 2]), rng.choice([-2, -1, 1, 2])]
    y = [rng.randint(2, 12), rng.randint(2, 12)]
    # X'X has a trace of 14 at most, so descent converges at each of these rates.
    return {"X": [first, second], "y": y, "rate": rng.choice([0.04, 0.1, 0.2])}


ASSIGNMENT = Assignment(
    [
        Derivation(
            Number(
                "null_vector",
                0.5,
                null_vector,
                mistakes=[
                    Mistake(
                        "signs",
                        lambda: abs(null_vector()),
                        "Multiply this by `X`: its terms add up, where they should cancel.",
                    )
                ],
                method="Set the last entry to 1, and solve each row's equation for the one entry"
                " that is left.",
            ),
            Number(
                "w_short",
                1.5,
                lambda: ref.min_norm(X, Y),
                follows=lambda null_vector: PARTICULAR - along(null_vector),
                mistakes=[
                    Mistake(
                        "sparse for short",
                        lambda: PARTICULAR,
                        "A zero entry does not make a solution short. Minimise the squared length"
                        " over t.",
                    ),
                    Mistake(
                        "moved the wrong way",
                        lambda: PARTICULAR + along(null_vector()),
                        "This is longer than the solution you began with. Check the sign of t.",
                    ),
                ],
                method="The squared length is a quadratic in t. Find where it is least.",
            ),
        ),
        Derivation(
            Formula(
                "w_min_norm",
                1.5,
                lambda X, y: ref.min_norm(X, y[:, 0])[:, None],
                symbols=wide,
                mistakes=[
                    Mistake(
                        "stopped at a",
                        lambda X, y: inv(X @ X.T) @ y,
                        "This is `a`, with an entry for each row. One step remains to reach w.",
                    ),
                    Mistake(
                        "transpose for inverse",
                        lambda X, y: X.T @ y,
                        "This is in the row space, but it fits y only if the rows are orthonormal.",
                    ),
                ],
                method="Put a combination of the rows into the equations, solve for its"
                " coefficients, and substitute back.",
            ),
            Formula(
                "projection",
                0.5,
                lambda X: pinv(X) @ X,
                symbols=wide,
                follows=lambda w_min_norm, X: np.hstack([w_min_norm(y=x[:, None]) for x in X.T]),
                mistakes=[
                    Mistake(
                        "onto the null space",
                        lambda X, d: np.eye(d) - pinv(X) @ X,
                        "This projects onto the null space, the part that the data cannot see.",
                    )
                ],
                method="Replace y in your solution by the design times the true weights, and read"
                " off what multiplies them.",
            ),
        ),
        Function(
            "min_norm",
            3,
            ref.min_norm,
            examples=[WIDE, TALL, TALL | {"X": RANK_ONE}],
            cases={
                "more columns than rows": lambda rng: system(rng, 4, 9),
                "more rows than columns": lambda rng: system(rng, 9, 3),
                "a square design": lambda rng: system(rng, 4, 4),
                "one column": lambda rng: system(rng, 5, 1),
                "dependent rows and columns": lambda rng: system(rng, 8, 6, rank=3),
                "a wide design of tiny entries": lambda rng: system(rng, 3, 5, scale=1e-11),
                "arrays of integers": lambda rng: whole(rng, 3, 6),
            },
            mistakes=[
                Mistake(
                    "multiplied by the singular values",
                    lambda X, y: filtered(X, y, 1),
                    "The singular values were applied again, where they have to be undone.",
                ),
                Mistake(
                    "singular values squared",
                    lambda X, y: filtered(X, y, -2),
                    "The singular values were squared. Their squares belong to X'X, not to X.",
                ),
                Mistake(
                    "extra columns dropped",
                    first_columns,
                    "The weights beyond the first n are zero. That fits the data, but a solution"
                    " that shares the work among all the columns is shorter.",
                ),
            ],
            barred=["pinv", "lstsq", "LinearRegression", "OLS"],
            method="Rotate y by the left singular vectors, solve the scalar equations that have a"
            " usable singular value, and rotate back. The threshold is relative.",
        ),
        Derivation(
            Number(
                "w_two_steps",
                1,
                lambda: ref.gradient_descent(X, Y, 0.2, 2),
                mistakes=[
                    Mistake(
                        "one step",
                        lambda: ref.gradient_descent(X, Y, 0.2, 1),
                        "This is the first step. Take another from there.",
                    ),
                    Mistake(
                        "steps doubled",
                        lambda: ref.gradient_descent(X, Y, 0.4, 2),
                        TWO_AND_N,
                    ),
                    Mistake(
                        "gradient reused",
                        lambda: 2 * ref.gradient_descent(X, Y, 0.2, 1),
                        "Both steps use the gradient at zero, but the residual has changed.",
                    ),
                ],
                method=ONE_STEP,
            ),
            Number(
                "rate_limit",
                1,
                lambda: rate_limit(X),
                form="positive",
                follows=limit_after,
                mistakes=[
                    Mistake(
                        "half the limit",
                        lambda: rate_limit(X) / 2,
                        "This is half the limit. Did you keep the n of the loss? And a residual"
                        " may change sign at each step, so long as it shrinks.",
                    ),
                    Mistake(
                        "smallest eigenvalue",
                        lambda: 2 * len(X) / norm(X, -2) ** 2,
                        "This suits the flattest direction. The steepest one diverges sooner.",
                    ),
                ],
                method="Multiply the update by X to see what a step does to the residual. Every"
                " eigenvalue of that matrix must be less than 1 in size.",
            ),
        ),
        Derivation(
            Number(
                "my_step",
                0.5,
                lambda my: my.rate / 2 * my.X.T @ my.y,
                method=ONE_STEP,
                mistakes=[
                    Mistake("not averaged", lambda my: my.rate * my.X.T @ my.y, TWO_AND_N),
                    Mistake("uphill", lambda my: -my.rate / 2 * my.X.T @ my.y, UPHILL),
                ],
            ),
            Number(
                "my_shortest",
                1.5,
                lambda my: ref.min_norm(my.X, my.y),
                method="Look for a combination of the two rows that satisfies both equations.",
                mistakes=[
                    Mistake(
                        "sparse for short",
                        lambda my: first_columns(my.X, my.y),
                        "This fits, but a zero entry does not make a solution short.",
                    )
                ],
            ),
        ),
        Function(
            "gradient_descent",
            2,
            ref.gradient_descent,
            examples=[TALL | {"rate": 0.1, "steps": 3, "start": np.array([1.0, -1])}],
            cases={
                "a start at zero": lambda rng: descent(rng, 3, 7, 6, spread=0),
                "a single step": lambda rng: descent(rng, 4, 6, 1),
                "more columns than rows": lambda rng: descent(rng, 5, 8, 20),
                "more rows than columns": lambda rng: descent(rng, 9, 3, 8),
                "arrays of integers": lambda rng: [
                    *whole(rng, 4, 3),
                    0.01,
                    5,
                    rng.integers(1, 5, 3),
                ],
            },
            mistakes=[
                Mistake("not averaged", descent_with(lambda n: n), NO_AVERAGE),
                Mistake("steps doubled", descent_with(lambda n: 2), DOUBLED),
                Mistake("uphill", descent_with(lambda n: -1), UPHILL),
                Mistake(
                    "start ignored",
                    lambda X, y, rate, steps, start: ref.gradient_descent(X, y, rate, steps),
                    "The argument `start` is not used: descent always begins at zero.",
                ),
                Mistake(
                    "one step short",
                    lambda X, y, rate, steps, w: ref.gradient_descent(X, y, rate, steps - 1, w),
                    "This is one step short. The starting point does not count as a step.",
                ),
            ],
            method=ONE_STEP,
        ),
        Written("implicit_bias", 3),
        Function(
            "bias_variance",
            3,
            bias_variance,
            form={"squared_bias": "nonnegative", "variance": "positive"},
            # A tall design has no bias, and a sound method leaves rounding error in its place.
            tolerance=Tolerance(relative=1e-6, absolute=1e-9),
            examples=[
                {"X": WIDE["X"], "w": np.array([1.0, -1, 2, 3]), "noise_var": 0.3},
                {"X": RANK_ONE, "w": np.array([3.0, -1]), "noise_var": 0.3},
            ],
            cases={
                "more columns than rows": lambda rng: truth(rng, 4, 9),
                "one row": lambda rng: truth(rng, 1, 4),
                "more rows than columns": lambda rng: truth(rng, 9, 3),
                "dependent rows and columns": lambda rng: truth(rng, 8, 6, rank=3),
            },
            mistakes=[
                Mistake(
                    "bias not squared",
                    lambda X, w, s: (np.sqrt((terms := bias_variance(X, w, s))[0]), terms[1]),
                    "This is the length of the bias. Return its square.",
                ),
                Mistake(
                    "recovered part",
                    lambda X, w, s: (w @ w - (terms := bias_variance(X, w, s))[0], terms[1]),
                    SEEN_PART,
                ),
                Mistake(
                    "noise variance squared",
                    lambda X, w, s: bias_variance(X, w, s**2),
                    "`noise_var` was squared, but it is a variance already.",
                ),
                Mistake(
                    "singular values not squared",
                    lambda X, w, s: (bias_variance(X, w, s)[0], s * norm(pinv(X), "nuc")),
                    "Dividing a random variable by a number does not divide its variance by that"
                    " number. Look at the power of the singular values.",
                ),
            ],
            method="The estimate is a fixed vector plus a matrix times the noise. The first gives"
            " the bias, and the trace of the second's covariance the variance.",
        ),
        Derivation(
            Formula(
                "risk_tall",
                1,
                lambda n, d, sigma: sigma**2 * d / (n - d - 1),
                symbols=tall,
                mistakes=[
                    Mistake("limit", lambda n, d, sigma: sigma**2 * d / (n - d), ONLY_THE_LIMIT),
                    Mistake("noise sd", lambda n, d, sigma: sigma * d / (n - d - 1), NOISE_SD),
                    Mistake(
                        "new noise added",
                        lambda n, d, sigma: sigma**2 * (1 + d / (n - d - 1)),
                        NEW_NOISE,
                    ),
                ],
                method=WISHART,
            ),
            Formula(
                "bias_wide",
                1,
                lambda n, d, r: r**2 * (1 - n / d),
                symbols=wide,
                mistakes=[
                    Mistake("recovered part", lambda n, d, r: r**2 * n / d, SEEN_PART),
                    Mistake(
                        "averaged before squaring",
                        lambda n, d, r: (r * (1 - n / d)) ** 2,
                        "The bias was averaged over X and then squared. Square it first: what is"
                        " the square of a projection?",
                    ),
                ],
                method="The bias is a projection of w. Write its squared length as a quadratic"
                " form before you take the expectation.",
            ),
            Formula(
                "variance_wide",
                1,
                lambda n, d, sigma: sigma**2 * n / (d - n - 1),
                symbols=wide,
                mistakes=[
                    Mistake("limit", lambda n, d, sigma: sigma**2 * n / (d - n), ONLY_THE_LIMIT),
                    Mistake(
                        "d terms",
                        lambda n, d, sigma: sigma**2 * d / (d - n - 1),
                        "How many nonzero singular values has a wide design? Decide which matrix"
                        " plays the part of Z.",
                    ),
                ],
                method=WISHART,
            ),
        ),
        Function(
            "limiting_risk",
            2,
            ref.min_norm_risk,
            form="positive",
            examples=[
                {"gamma": 0.3, "signal": 3.0, "noise_var": 0.7},
                {"gamma": 3.5, "signal": 3.0, "noise_var": 0.7},
            ],
            cases={
                "gamma below 1": lambda rng: regime(rng, 0.1, 0.95),
                "gamma just above 1": lambda rng: regime(rng, 1.05, 1.6),
                "gamma far above 1": lambda rng: regime(rng, 3, 10),
            },
            follows=limit_of,
            mistakes=[
                Mistake(
                    "no bias",
                    lambda gamma, signal, s: ref.min_norm_risk(gamma, 0, s),
                    "Above 1 this is the variance alone. A wide design cannot see all of w.",
                ),
                Mistake(
                    "gamma upside down",
                    lambda gamma, signal, s: ref.min_norm_risk(1 / gamma, signal, s),
                    "`gamma` is taken as rows over columns. It is columns over rows.",
                ),
                Mistake(
                    "arguments squared",
                    lambda gamma, signal, s: ref.min_norm_risk(gamma, signal**2, s**2),
                    "`signal` and `noise_var` were squared, but they are squares already.",
                ),
                Mistake(
                    "new noise added",
                    lambda gamma, signal, s: ref.min_norm_risk(gamma, signal, s) + s,
                    NEW_NOISE,
                ),
            ],
            method="Divide the top and bottom of each exact risk by n, and see what vanishes."
            " Treat the two sides of 1 separately.",
        ),
        Derivation(
            Number(
                "best_gamma",
                1,
                best_gamma,
                form="positive",
                follows=bottom,
                mistakes=[
                    Mistake(
                        "no square root",
                        lambda: best_gamma(SIGNAL**2, NOISE_VAR**2),
                        "The variances stand where their square roots belong. Setting the"
                        " derivative to zero equates two squares.",
                    )
                ],
                method="Differentiate the limiting risk above 1 with respect to gamma, and take"
                " the root that exceeds 1.",
            ),
            Number(
                "lowest_risk",
                0.5,
                lowest_risk,
                form="positive",
                follows=lambda limiting_risk, best_gamma: limiting_risk(
                    best_gamma, SIGNAL, NOISE_VAR
                ),
                mistakes=[Mistake("new noise added", lambda: lowest_risk() + NOISE_VAR, NEW_NOISE)],
                method="Put your gamma into the limiting risk, with both its bias and its"
                " variance.",
            ),
        ),
        Function(
            "ridge",
            2,
            lambda X, y, lam: ref.ridge_cholesky(X, y, len(y) * lam),
            examples=[WIDE | {"lam": 0.25}, TALL | {"lam": 2.0}],
            cases={
                "more columns than rows": lambda rng: penalised(rng, 4, 9),
                "more rows than columns": lambda rng: penalised(rng, 9, 3),
                "one column": lambda rng: penalised(rng, 5, 1),
                "dependent rows and columns": lambda rng: penalised(rng, 8, 6, rank=3),
                "arrays of integers": lambda rng: [*whole(rng, 7, 3), rng.uniform(0.2, 0.7)],
            },
            mistakes=[
                Mistake(
                    "sum for mean",
                    ref.ridge_cholesky,
                    "This penalises the sum of the squared errors. Here the loss has their mean.",
                ),
                Mistake(
                    "penalty divided by n",
                    lambda X, y, lam: ref.ridge_cholesky(X, y, lam / len(y)),
                    "The number of rows went the wrong way. Averaging the errors makes the penalty"
                    " count for more, not less.",
                ),
            ],
            barred=["Ridge", "ridge_regression"],
            method="Set the gradient of this loss to zero, keeping the 1/n, and solve the linear"
            " system.",
        ),
        Proof(
            "ridge_helps",
            3,
            steps={"i": "", "d": "", "b": "", "a": "bd", "f": "a", "c": "fi"},
            false={
                "e": "Directions with small singular values are shrunk more than the others.",
                "g": "A huge penalty gives no variance at all. What happens to the bias?",
                "h": "A wide design cannot see the part of w in its null space.",
            },
        ),
        Formula(
            "best_lam",
            1.5,
            lambda n, d, r, sigma: ref.optimal_ridge_penalty(d / n, r**2, sigma**2),
            symbols=wide,
            follows=lam_for,
            mistakes=[
                Mistake(
                    "sum for mean",
                    lambda d, r, sigma: d * sigma**2 / r**2,
                    "This is the penalty for the sum of the squared errors, not for their mean.",
                ),
                Mistake(
                    "signal not shared out",
                    lambda n, r, sigma: sigma**2 / r**2 / n,
                    "Each weight was given the variance of the whole vector. They share it.",
                ),
                Mistake(
                    "no dimensions",
                    lambda r, sigma: sigma**2 / r**2,
                    "The signal is shared among d weights, and the loss is a mean over n rows."
                    " Both sizes should appear.",
                ),
            ],
            method="Write minus the log posterior, and rescale it until its first term is the mean"
            " squared error.",
        ),
        Plot("risk_curves", 3),
        Written("reading_the_curves", 4),
    ],
    personal=personal,
)
