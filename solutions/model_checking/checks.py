"""Checking a linear model: influence, omitted variables, sandwich errors and covariate shift."""

from collections.abc import Callable
from functools import cache

import numpy as np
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
    Written,
)

X = np.array([[1.0, 0], [1, 1], [1, 2], [1, 3], [1, 9]])
Y = np.array([1.0, 3, 4, 7, 5])

# The invented system: T = DOSING Z + e_T, M = RESPONSE T + U + e_M, and Y's four coefficients.
DOSING, RESPONSE = 0.5, 2
DIRECT, MARKER, ILLNESS, ROBUSTNESS = 1.5, 0.5, -9, 1.5
VARIANCES = np.array([4.0, 3, 2, 1, 1])
TOTAL = DIRECT + MARKER * RESPONSE


def weight_of_dose(controls: str, variances: Array = VARIANCES) -> float:
    """Each variable is a row of loadings on the sources, so inner products are covariances."""
    Z, U, e_T, e_M, e_Y = np.diag(np.sqrt(variances))
    T = DOSING * Z + e_T
    M = RESPONSE * T + U + e_M
    health = DIRECT * T + MARKER * M + ILLNESS * Z + ROBUSTNESS * U + e_Y
    design = np.column_stack([T, *({"Z": Z, "M": M}[name] for name in controls)])
    return float(ref.least_squares(design, health)[0])


def salt() -> tuple[Array, Array]:
    table = columns("model_checking", "intersalt.csv")
    return ref.with_intercept(table["sodium"]), table["pressure"]


def slope_without(rows: Array | list[int]) -> float:
    X, y = salt()
    kept = ~np.isin(np.arange(len(y)), rows)
    return float(ref.least_squares(X[kept], y[kept])[1])


def salt_slopes(ranking: Array) -> tuple[float, float]:
    return slope_without([]), slope_without(np.argsort(ranking)[:4].tolist())


def slope_range() -> tuple[float, float]:
    slopes = [slope_without([row]) for row in range(len(salt()[1]))]
    return min(slopes), max(slopes)


def salt_errors(robust: Array) -> tuple[float, float]:
    return ref.ols(*salt()).stderr[1], robust[1]


def residuals(X: Array, y: Array) -> Array:
    return ref.ols(X, y).residuals


def scaled(X: Array, y: Array) -> Array:
    fit = ref.ols(X, y)
    return np.asarray(fit.residuals / np.sqrt(fit.noise_var))


def studentised_by(X: Array, y: Array, divisor: int) -> Array | None:
    """None without an intercept, where `np.std` and a root mean square part ways."""
    t = ref.studentised_residuals(X, y) * np.sqrt(divisor / ref.ols(X, y).df)
    return t if (X[:, 0] == 1).all() else None


def cook(t: Array, h: Array, d: int) -> Array:
    return t**2 * h / (1 - h) / d


def cook_by_n(X: Array, y: Array) -> Array:
    return ref.cooks_distance(X, y) * len(y) / ref.ols(X, y).df


def adjusted_slope(t: Array, y: Array, controls: Array) -> float:
    return float(ref.least_squares(np.column_stack([t, ref.with_intercept(controls)]), y)[0])


def errors_with(X: Array, diagonal: Array) -> Array:
    A = solve(X.T @ X, X.T)
    return np.sqrt(A**2 @ diagonal)


def misses(x: Array, y: Array, x_new: Array, y_new: Array, degree: int) -> Array:
    w = ref.least_squares(ref.polynomial_design(x, degree), y)
    return y_new - ref.polynomial_design(x_new, degree) @ w


def polynomial_error(x: Array, y: Array, x_new: Array, y_new: Array, degree: int) -> float:
    return float(np.mean(misses(x, y, x_new, y_new, degree) ** 2))


@cache
def shifting() -> list[tuple[Array, Array]]:
    """The notebook's training, unshifted and shifted sets, drawn in the notebook's order."""
    rng = np.random.default_rng(4)
    inputs = [rng.uniform(0, 2, 60), rng.uniform(0, 2, 300), rng.uniform(2, 3, 300)]
    return [(x, x + 0.5 * np.sin(3 * x) + 0.2 * rng.normal(size=len(x))) for x in inputs]


def shift_errors(error: Callable[..., float]) -> Array:
    train, *tests = shifting()
    return np.array([[error(*train, *test, degree) for test in tests] for degree in (1, 5)])


def regression(
    rng: Generator, n: int, d: int, shared: float = 0, ones: bool = True
) -> tuple[Array, Array]:
    X = rng.normal(0.5, 1.4, size=(n, d)) + shared * rng.normal(size=(n, 1))
    X[:, 0] = 1 if ones else X[:, 0]
    return X, X @ rng.normal(size=d) + rng.normal(size=n) * (1 + abs(X[:, -1]))


def observational(rng: Generator, n: int, k: int) -> tuple[Array, Array, Array]:
    controls = rng.normal(2, 1.5, size=(n, k))
    t = 3 + controls @ rng.uniform(0.4, 1, size=k) + rng.normal(size=n)
    return t, 5 + 2 * t - controls @ rng.uniform(1, 3, size=k) + rng.normal(size=n), controls


def curve(rng: Generator, n: int, m: int, shift: float, degree: int) -> list[Array | int]:
    x, x_new = rng.uniform(-1, 2, size=n), rng.uniform(-1, 2, size=m) + shift
    y, y_new = (2 + np.sin(2 * each) + rng.normal(0, 0.5, len(each)) for each in (x, x_new))
    return [x, y, x_new, y_new, degree]


def symbols(rng: Generator) -> dict[str, object]:
    n, d, k = int(rng.integers(6, 9)), int(rng.integers(2, 4)), 4
    shapes = {"X": (n, d), "Z": (n, k), "w": (d, 1), "gamma": (k, 1), "Omega": (n, n)}
    drawn = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    return {**drawn, "Omega": drawn["Omega"] @ drawn["Omega"].T, "n": n, "d": d, "k": k}


REGRESSIONS: dict[str, Callable[[Generator], tuple[Array, Array]]] = {
    "a straight line": lambda rng: regression(rng, 8, 2),
    "several predictors": lambda rng: regression(rng, 12, 4),
    "one column and no intercept": lambda rng: regression(rng, 6, 1, ones=False),
    "correlated predictors": lambda rng: regression(rng, 14, 5, shared=4),
}
SMALL = np.array([[1.0, -1, 2], [1, 0, 0], [1, 2, 1], [1, 3, 5], [1, 5, 2], [1, 8, 4]])
SMALL_Y = np.array([2.0, 1, 5, 4, 9, 6])

BY_N = "The noise variance was estimated with the divisor n. The fit uses up degrees of freedom."
NO_D = "Cook's distance is scaled by the number of weights as well as by the noise variance."
VARIANCES_GIVEN = "These are variances. A standard error is on the scale of the weight itself."
SPREADS = "The numbers given for the sources are variances already, and were squared again."

ASSIGNMENT = Assignment(
    [
        Derivation(
            Number(
                "h_hand",
                1,
                lambda: ref.leverage(X),
                mistakes=[
                    Mistake(
                        "mean forgotten",
                        lambda: ref.leverage(X) - 1 / 5,
                        "These sum to 1. Each response also reaches its fitted value through the"
                        " mean of `y`.",
                    ),
                    Mistake(
                        "not centred",
                        lambda: 1 / 5 + ref.leverage(X[:, 1:]),
                        "Distances were measured from zero. The line pivots about the mean of `x`.",
                    ),
                ],
            ),
            Number(
                "deleted_residual",
                0.5,
                lambda: ref.leave_one_out_residuals(X, Y)[-1],
                follows=lambda h_hand: residuals(X, Y)[-1] / (1 - h_hand[-1]),
                mistakes=[
                    Mistake(
                        "ordinary residual",
                        lambda: residuals(X, Y)[-1],
                        "This is the residual from the line through all five points.",
                    )
                ],
            ),
            Number(
                "cook_hand",
                1,
                lambda: ref.cooks_distance(X, Y)[-1],
                form="positive",
                follows=lambda h_hand, deleted_residual: (
                    deleted_residual**2 * h_hand[-1] / (2 * ref.ols(X, Y).noise_var)
                ),
                mistakes=[
                    Mistake("divided by n", lambda: cook_by_n(X, Y)[-1], BY_N),
                    Mistake("not divided by d", lambda: 2 * ref.cooks_distance(X, Y)[-1], NO_D),
                    Mistake(
                        "one point's change",
                        lambda: (ref.cooks_distance(X, Y) * ref.leverage(X))[-1],
                        "Only the last point's own prediction was compared. All five move.",
                    ),
                ],
            ),
        ),
        Function(
            "leverage",
            1.5,
            ref.leverage,
            form="probability",
            examples=[{"X": SMALL}],
            cases={
                kind: lambda rng, draw=draw: draw(rng)[:1] for kind, draw in REGRESSIONS.items()
            },
            mistakes=[
                Mistake(
                    "whole matrix",
                    ref.hat_matrix,
                    "This is the whole hat matrix. The leverages are n of its entries.",
                ),
                Mistake(
                    "lengths of the rows",
                    lambda X: np.sum(X**2, axis=1),
                    "These are the rows' squared lengths, which change with the columns' units."
                    " Leverages do not.",
                ),
                Mistake(
                    "square roots",
                    lambda X: np.sqrt(ref.leverage(X)),
                    "These are the square roots of the leverages: they do not sum to d.",
                ),
            ],
        ),
        Derivation(
            Function(
                "studentised",
                1.5,
                ref.studentised_residuals,
                examples=[{"X": SMALL, "y": SMALL_Y}],
                cases=REGRESSIONS,
                follows=lambda leverage, X, y: scaled(X, y) / np.sqrt(1 - leverage(X)),
                mistakes=[
                    Mistake(
                        "leverage ignored",
                        scaled,
                        "Every residual was given one scale. A point of high leverage pulls the"
                        " fit towards itself, so its residual varies less.",
                    ),
                    Mistake(
                        "root missing",
                        lambda X, y: scaled(X, y) / (1 - ref.leverage(X)),
                        "The leverage's factor belongs to the residual's variance, and was applied"
                        " to its standard deviation.",
                    ),
                    Mistake("divided by n", lambda X, y: studentised_by(X, y, len(y)), BY_N),
                    Mistake(
                        "divided by n - 1",
                        lambda X, y: studentised_by(X, y, len(y) - 1),
                        "This is the residuals' sample variance, which allows for one fitted"
                        " weight. Each weight uses up a degree of freedom.",
                    ),
                    Mistake(
                        "external",
                        lambda X, y: ref.studentised_residuals(X, y, external=True),
                        "This version estimates the noise without the point. Here `s` comes from"
                        " all the points.",
                    ),
                ],
            ),
            Function(
                "cooks_distance",
                1.5,
                ref.cooks_distance,
                form="nonnegative",
                examples=[{"X": SMALL, "y": SMALL_Y}],
                cases=REGRESSIONS,
                follows=lambda leverage, studentised, X, y: cook(
                    studentised(X, y), leverage(X), X.shape[1]
                ),
                mistakes=[
                    Mistake(
                        "not divided by d", lambda X, y: ref.cooks_distance(X, y) * X.shape[1], NO_D
                    ),
                    Mistake("divided by n", cook_by_n, BY_N),
                    Mistake(
                        "leverage counted twice",
                        lambda X, y: ref.cooks_distance(X, y) / (1 - ref.leverage(X)),
                        "High leverage counts once too often. A studentised residual already"
                        " holds part of the correction.",
                    ),
                ],
            ),
        ),
        Derivation(
            Number(
                "salt_slopes",
                1.5,
                lambda: salt_slopes(salt()[0][:, 1]),
                form={"all_centres": "any", "without_four": "any"},
                mistakes=[
                    Mistake(
                        "first four rows",
                        lambda: salt_slopes(np.arange(52.0)),
                        "The file's first four rows were dropped. It is not sorted by sodium.",
                    ),
                    Mistake(
                        "lowest pressures",
                        lambda: salt_slopes(salt()[1]),
                        "The four lowest in pressure were dropped, and not the four lowest in"
                        " sodium.",
                    ),
                    Mistake(
                        "most influential",
                        lambda: salt_slopes(-ref.cooks_distance(*salt())),
                        "The four largest Cook's distances were dropped. They are not quite the"
                        " four lowest in sodium.",
                    ),
                ],
            ),
            Number(
                "largest_cook",
                0.5,
                lambda: ref.cooks_distance(*salt()).max(),
                follows=lambda cooks_distance: cooks_distance(*salt()).max(),
            ),
            Number("slope_range", 1, slope_range, form={"least": "any", "greatest": "any"}),
        ),
        Plot("salt_plot", 2),
        Written("reading_the_salt", 3),
        Formula(
            "omitted_bias",
            2,
            lambda X, Z, gamma: ref.omitted_variable_bias(X, Z, gamma[:, 0])[:, None],
            symbols=symbols,
            mistakes=[
                Mistake(
                    "expectation for bias",
                    lambda X, Z, gamma, w: w + solve(X.T @ X, X.T @ Z @ gamma),
                    "This is the estimator's expectation. The bias is its distance from the truth.",
                ),
                Mistake(
                    "no inverse",
                    lambda X, Z, gamma: X.T @ Z @ gamma,
                    "This would grow with the sample size. Part of the estimator was dropped.",
                ),
                Mistake(
                    "omitted term",
                    lambda Z, gamma: Z @ gamma,
                    "This is what is missing from the responses. What does the estimator make"
                    " of it?",
                ),
            ],
        ),
        Derivation(
            Number(
                "total_effect",
                0.5,
                lambda: TOTAL,
                mistakes=[
                    Mistake(
                        "direct effect",
                        lambda: DIRECT,
                        "This is the direct path alone. The dose also acts through the marker.",
                    )
                ],
            ),
            Number(
                "unadjusted",
                1,
                lambda: weight_of_dose(""),
                follows=lambda total_effect: total_effect + weight_of_dose("") - TOTAL,
                mistakes=[
                    Mistake("variances squared", lambda: weight_of_dose("", VARIANCES**2), SPREADS),
                    Mistake(
                        "regression reversed",
                        lambda: TOTAL + ILLNESS * DOSING,
                        "The bias needs the slope of the omitted variable on the dose. The 0.5 is"
                        " the slope the other way round.",
                    ),
                    Mistake(
                        "bias alone",
                        lambda: weight_of_dose("") - TOTAL,
                        "This is the bias. The weight holds the drug's effect as well.",
                    ),
                ],
            ),
            Number(
                "with_confounder",
                0.5,
                lambda: weight_of_dose("Z"),
                follows=lambda total_effect: total_effect,
            ),
            Number(
                "with_mediator",
                1,
                lambda: weight_of_dose("ZM"),
                mistakes=[
                    Mistake(
                        "direct effect",
                        lambda: DIRECT,
                        "This would be right if `U` were in the regression. Once the marker is"
                        " held fixed, the dose says something about `U`.",
                    ),
                    Mistake(
                        "variances squared", lambda: weight_of_dose("ZM", VARIANCES**2), SPREADS
                    ),
                ],
            ),
        ),
        Function(
            "adjusted_slope",
            1.5,
            adjusted_slope,
            examples=[{"t": SMALL[:, 1], "y": SMALL_Y, "controls": SMALL[:, 2:]}],
            cases={
                "one control": lambda rng: observational(rng, 10, 1),
                "two controls": lambda rng: observational(rng, 14, 2),
                "five controls": lambda rng: observational(rng, 25, 5),
            },
            mistakes=[
                Mistake(
                    "no intercept",
                    lambda t, y, controls: ref.least_squares(np.column_stack([t, controls]), y)[0],
                    "The intercept is missing: `controls` has no column of ones.",
                ),
                Mistake(
                    "only the response adjusted",
                    lambda t, y, controls: ref.simple_regression(
                        t, residuals(ref.with_intercept(controls), y)
                    ).coef[1],
                    "The controls were taken out of `y`, but not out of `t`.",
                ),
                Mistake(
                    "controls ignored",
                    lambda t, y, controls: ref.simple_regression(t, y).coef[1],
                    "This is the slope with no controls at all.",
                ),
            ],
        ),
        Choice(
            "trial_controls",
            1,
            right="be",
            wrong={
                "a": "An omitted variable biases the dose's weight only if it is also correlated"
                " with the dose.",
                "c": "The lottery makes the dose independent of what came before it. Is that still"
                " so among patients with one value of the marker?",
                "d": "Did your calculation with the marker depend on how the dose was chosen?",
            },
        ),
        Derivation(
            Formula(
                "true_cov",
                1,
                lambda X, Omega: inv(X.T @ X) @ X.T @ Omega @ X @ inv(X.T @ X),
                symbols=symbols,
                mistakes=[
                    Mistake(
                        "generalised least squares",
                        lambda X, Omega: inv(X.T @ solve(Omega, X)),
                        "This is the covariance of generalised least squares, which knows `Omega`."
                        " Our estimator is the ordinary one.",
                    ),
                    Mistake(
                        "one slice of bread",
                        lambda X, Omega: inv(X.T @ X) @ X.T @ Omega @ X,
                        "This is not symmetric. A linear map acts on both sides of a covariance.",
                    ),
                ],
            ),
            Function(
                "sandwich_se",
                2,
                lambda X, y: ref.sandwich(X, y).stderr,
                form="positive",
                examples=[{"X": SMALL, "y": SMALL_Y}],
                cases=REGRESSIONS,
                mistakes=[
                    Mistake(
                        "variances", lambda X, y: ref.sandwich(X, y).stderr ** 2, VARIANCES_GIVEN
                    ),
                    Mistake(
                        "corrected for degrees of freedom",
                        lambda X, y: ref.sandwich(X, y, "HC1").stderr,
                        "This is HC1, which corrects for degrees of freedom. HC0 does not.",
                    ),
                    Mistake(
                        "classical",
                        lambda X, y: ref.ols(X, y).stderr,
                        "These are the classical errors, which give every point one variance.",
                    ),
                    Mistake(
                        "squares averaged",
                        lambda X, y: errors_with(X, np.full(len(y), np.mean(residuals(X, y) ** 2))),
                        "The squared residuals were averaged. Each must stay with its own row.",
                    ),
                    Mistake(
                        "responses for residuals",
                        lambda X, y: errors_with(X, y**2),
                        "The responses were squared, in place of the residuals.",
                    ),
                ],
            ),
            Number(
                "salt_errors",
                1,
                lambda: salt_errors(ref.sandwich(*salt()).stderr),
                form={"classical": "positive", "sandwich": "positive"},
                follows=lambda sandwich_se: salt_errors(sandwich_se(*salt())),
                mistakes=[
                    Mistake(
                        "divided by n",
                        lambda: np.multiply(
                            salt_errors(ref.sandwich(*salt()).stderr), [np.sqrt(50 / 52), 1]
                        ),
                        BY_N,
                    )
                ],
            ),
        ),
        Derivation(
            Function(
                "polynomial_error",
                1.5,
                polynomial_error,
                form="nonnegative",
                examples=[
                    {
                        "x": SMALL[:, 1],
                        "y": SMALL_Y,
                        "x_new": np.array([1.0, 4, 6, 9]),
                        "y_new": np.array([3.0, 5, 8, 9]),
                        "degree": 2,
                    }
                ],
                cases={
                    "a line": lambda rng: curve(rng, 10, 7, 0, 1),
                    "a cubic": lambda rng: curve(rng, 15, 20, 0, 3),
                    "shifted inputs": lambda rng: curve(rng, 20, 9, 1, 4),
                },
                mistakes=[
                    Mistake(
                        "a degree short",
                        lambda x, y, u, v, degree: polynomial_error(x, y, u, v, degree - 1),
                        "The highest power is missing. Count the columns, with the constant.",
                    ),
                    Mistake(
                        "refitted on the new data",
                        lambda x, y, u, v, degree: (
                            polynomial_error(u, v, u, v, degree) if len(u) > degree else None
                        ),
                        "The polynomial was fitted to the new data, on which it is to be tested.",
                    ),
                    Mistake(
                        "training error",
                        lambda x, y, u, v, degree: polynomial_error(x, y, x, y, degree),
                        "This is the error on the training data.",
                    ),
                    Mistake(
                        "sum for mean",
                        lambda x, y, u, v, degree: len(u) * polynomial_error(x, y, u, v, degree),
                        "The squared errors were summed. The question asks for their mean.",
                    ),
                ],
            ),
            Number(
                "shift_errors",
                1,
                lambda: shift_errors(polynomial_error),
                form="positive",
                follows=lambda polynomial_error: shift_errors(polynomial_error),
            ),
        ),
        Plot("shift_plot", 1.5),
        Written("reading_the_shift", 2),
    ]
)
