"""Checking a linear model: influence, omitted variables, sandwich errors and covariate shift."""

import random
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
    Proof,
    Written,
)
from autograder.selfcheck.personal import Numbers

X = np.array([[1.0, 0], [1, 1], [1, 2], [1, 3], [1, 9]])
Y = np.array([1.0, 3, 4, 7, 5])

# The invented system: T = DOSING Z + e_T, M = RESPONSE T + U + e_M, and Y's four coefficients.
DOSING, RESPONSE = 0.5, 2
DIRECT, MARKER, ILLNESS, ROBUSTNESS = 1.5, 0.5, -9, 1.5
VARIANCES = np.array([4.0, 3, 2, 1, 1])
TOTAL = DIRECT + MARKER * RESPONSE

GROUP_SHARES, GROUP_VARIANCES, GROUP_SLOPES = np.array([[0.9, 0.1], [4, 9], [3, 1]])


def weight_of_dose(controls: str, variances: Array = VARIANCES) -> float:
    """Each variable is a row of loadings on the sources, so inner products are covariances."""
    Z, U, e_T, e_M, e_Y = np.diag(np.sqrt(variances))
    T = DOSING * Z + e_T
    M = RESPONSE * T + U + e_M
    health = DIRECT * T + MARKER * M + ILLNESS * Z + ROBUSTNESS * U + e_Y
    design = np.column_stack([T, *({"Z": Z, "M": M}[name] for name in controls)])
    return float(ref.least_squares(design, health)[0])


def curved_weights(square_var: float) -> tuple[float, ...]:
    """As loadings too: Z and its centred square are uncorrelated, so they act as two sources."""
    Z, square, e_T = np.diag(np.sqrt([2, square_var, 3]))
    T = Z + 0.5 * square + e_T
    design, outcome = np.column_stack([T, Z, square]), 2 * T + Z - 3 * square
    return tuple(ref.least_squares(design[:, :d], outcome)[0] for d in (1, 2, 3))


def vaccine_weight(frailty: float, controls: int) -> float:
    """The dose's weight for an outcome of `frailty` times U, without or with N as a control."""
    U, e_T, e_N = np.diag(np.sqrt([4, 3, 36]))
    design = np.column_stack([0.5 * U + e_T, 3 * U + e_N])
    return float(ref.least_squares(design[:, : 1 + controls], frailty * U)[0])


def group_errors(w: float, noise_var: float = 0.5) -> Array:
    return np.asarray(noise_var + GROUP_VARIANCES * (GROUP_SLOPES - w) ** 2)


def pooled(weights: Array) -> float:
    return float(np.average(GROUP_SLOPES, weights=weights))


def salt(response: str = "pressure") -> tuple[Array, Array]:
    table = columns("model_checking", "intersalt.csv")
    return ref.with_intercept(table["sodium"]), table[response]


def slope_without(rows: Array | list[int], response: str = "pressure") -> float:
    X, y = salt(response)
    kept = ~np.isin(np.arange(len(y)), rows)
    return float(ref.least_squares(X[kept], y[kept])[1])


def salt_slopes(ranking: Array, response: str = "pressure") -> tuple[float, float]:
    return slope_without([], response), slope_without(np.argsort(ranking)[:4].tolist(), response)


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


def whole(*arrays: Array) -> tuple[Array, ...]:
    """As integers, a type that the result must not inherit."""
    return tuple(np.rint(each).astype(int) for each in arrays)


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


REGRESSIONS: dict[str, Callable[[Generator], tuple[Array, ...]]] = {
    "a straight line": lambda rng: regression(rng, 8, 2),
    "several predictors": lambda rng: regression(rng, 12, 4),
    "one column and no intercept": lambda rng: regression(rng, 6, 1, ones=False),
    "correlated predictors": lambda rng: regression(rng, 14, 5, shared=4),
    "arrays of integers": lambda rng: whole(*regression(rng, 13, 3)),
}
SMALL = np.array([[1.0, -1, 2], [1, 0, 0], [1, 2, 1], [1, 3, 5], [1, 5, 2], [1, 8, 4]])
SMALL_Y = np.array([2.0, 1, 5, 4, 9, 6])

ALL_FIVE = "This is the residual from the line through all five points."
OWN_WEIGHT = (
    "Write the fitted value as the mean response plus the slope times the distance from the mean"
    " of x, and collect the terms in the point's own response."
)
REFIT = (
    "Fit a line to the first four points alone, and compare the last response with its prediction"
    " there."
)
COVARIANCES = (
    "Write the dose and the outcome in terms of the independent sources. Take the controls out of"
    " both: the weight is then a covariance over a variance."
)
FIRST_FOUR = "The file's first four rows were dropped. It is not sorted by sodium."
TWO_FITS = (
    "Find the rows to drop by sorting on sodium, drop them from the design and the response alike,"
    " and keep the intercept in both fits."
)
BY_N = "The noise variance was estimated with the divisor n. The fit uses up degrees of freedom."
NO_D = "Cook's distance is scaled by the number of weights as well as by the noise variance."
VARIANCES_GIVEN = "These are variances. A standard error is on the scale of the weight itself."
SPREADS = "The numbers given for the sources are variances already, and were squared again."


def my_points(my: Numbers) -> tuple[Array, Array]:
    return ref.with_intercept(my.x), my.y


def personal(rng: random.Random) -> dict[str, object]:
    x = sorted(rng.sample(range(7), 4))
    # The far point makes the mean a whole number, which keeps the arithmetic short.
    x.append(next(far for far in range(8, 13) if (sum(x) + far) % 5 == 0))
    return {"x": x, "y": [rng.randint(1, 9) for _ in x]}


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
                method=OWN_WEIGHT,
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
                        ALL_FIVE,
                    )
                ],
                method=REFIT,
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
                method="Evaluate both lines, with and without the last point, at all five values"
                " of x. Estimate the noise from the fit to all five.",
            ),
        ),
        Proof(
            "deletion_identity",
            3,
            steps={"g": "", "f": "g", "h": "f", "d": "g", "c": "dh"},
            false={
                "a": "A response of zero is still an observation, and pulls the fit towards zero.",
                "b": "Try it with an intercept alone: the mean of the others divides by n - 1, not"
                " n.",
                "e": "Removing a row changes the cross-products of the columns, and with them"
                " every entry of the hat matrix.",
                "i": "Without the point the weights change, and every fitted value uses them.",
            },
        ),
        Derivation(
            Number(
                "my_leverage",
                1,
                lambda my: ref.leverage(ref.with_intercept(my.x))[-1],
                form="probability",
                method=OWN_WEIGHT,
                mistakes=[
                    Mistake(
                        "mean forgotten",
                        lambda my: ref.leverage(ref.with_intercept(my.x))[-1] - 1 / 5,
                        "The response also reaches its fitted value through the mean of `my.y`.",
                    )
                ],
            ),
            Number(
                "my_deleted",
                1,
                lambda my: ref.leave_one_out_residuals(*my_points(my))[-1],
                follows=lambda my_leverage, my: residuals(*my_points(my))[-1] / (1 - my_leverage),
                method=REFIT,
                mistakes=[
                    Mistake(
                        "ordinary residual", lambda my: residuals(*my_points(my))[-1], ALL_FIVE
                    ),
                    Mistake(
                        "prediction minus observed",
                        lambda my: -ref.leave_one_out_residuals(*my_points(my))[-1],
                        "This is the prediction less the response. A residual is the other way"
                        " round.",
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
            barred=["get_influence", "OLSInfluence"],
            method="Form the matrix that takes y to its fitted values, and check that the entries"
            " you return sum to d.",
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
                barred=["get_influence", "OLSInfluence"],
                method="Read each residual's variance off the diagonal of the residuals'"
                " covariance matrix, with the noise variance estimated.",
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
                barred=["get_influence", "OLSInfluence"],
                method="Test your function on one point: refit without it, predict at all n rows,"
                " and apply the definition.",
            ),
        ),
        Plot("residual_plots", 3),
        Written("reading_the_residuals", 3),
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
                        FIRST_FOUR,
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
                method=TWO_FITS,
            ),
            Number(
                "largest_cook",
                0.5,
                lambda: ref.cooks_distance(*salt()).max(),
                follows=lambda cooks_distance: cooks_distance(*salt()).max(),
                mistakes=[
                    Mistake("not divided by d", lambda: 2 * ref.cooks_distance(*salt()).max(), NO_D)
                ],
                method="Use the design with its column of ones and all 52 rows, with pressure as"
                " the response.",
            ),
            Number(
                "slope_range",
                1,
                slope_range,
                form={"least": "any", "greatest": "any"},
                mistakes=[
                    Mistake(
                        "changes for slopes",
                        lambda: np.subtract(slope_range(), slope_without([])),
                        "These are the changes in the slope. Give the slopes themselves.",
                    )
                ],
                method="Fit 52 regressions of 51 rows each, and keep the slope of each, not the"
                " intercept.",
            ),
        ),
        Number(
            "rise_slopes",
            1,
            lambda: salt_slopes(salt()[0][:, 1], "rise"),
            form={"all_centres": "any", "without_four": "any"},
            method=TWO_FITS,
            mistakes=[
                Mistake(
                    "first four rows", lambda: salt_slopes(np.arange(52.0), "rise"), FIRST_FOUR
                ),
                Mistake(
                    "pressure for rise",
                    lambda: salt_slopes(salt()[0][:, 1]),
                    "These are the slopes of the pressure itself. The response here is the column"
                    " `rise`.",
                ),
            ],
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
            method="Write the estimator as a matrix times y, put in the true model for y, and take"
            " expectations.",
        ),
        Choice(
            "no_bias",
            1,
            right="ad",
            wrong={
                "b": "More data reduce the variance. Does the bias depend on the number of rows?",
                "c": "That holds whenever z is a combination of the columns of X, and then they"
                " take all its credit.",
                "e": "The bias comes from the mean of the responses, not from their noise.",
            },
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
                method="Follow every path of arrows from the dose to the outcome. Multiply along a"
                " path, and add the paths.",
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
                method=COVARIANCES,
            ),
            Number(
                "with_confounder",
                0.5,
                lambda: weight_of_dose("Z"),
                follows=lambda total_effect: total_effect,
                mistakes=[
                    Mistake(
                        "direct effect",
                        lambda: DIRECT,
                        "The marker is not in this regression, so the dose still gets the credit"
                        " for what it does through the marker.",
                    )
                ],
                method="Substitute for the marker in the outcome's equation. Is anything that the"
                " regression leaves out still correlated with the dose?",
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
                method="The dose and the marker together reveal U plus noise. Find the best guess"
                " of U from that, and put it into the outcome's equation.",
            ),
        ),
        Choice(
            "trial_controls",
            1,
            right="c",
            wrong={
                "a": "An omitted variable biases the dose's weight only if it is also correlated"
                " with the dose.",
                "b": "The lottery makes the dose independent of what came before it. Is that still"
                " so among patients with one value of the marker?",
                "d": "Among patients with the same marker, the dose says something about"
                " robustness, however it was chosen.",
                "e": "An extra column cannot lower R squared. No measure of fit says which"
                " controls belong.",
            },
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
                "arrays of integers": lambda rng: whole(*observational(rng, 15, 2)),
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
            method="Build one design from ones, t and the controls, and keep track of which column"
            " is t.",
        ),
        Proof(
            "frisch_waugh",
            3,
            steps={"b": "", "h": "b", "a": "h", "f": "h", "c": "af"},
            false={
                "d": "That holds only if t is perpendicular to the controls. Independent columns"
                " need not be perpendicular.",
                "e": "M sends every control to zero, so it has no inverse.",
                "g": "Without t in the model, the controls take the credit for whatever part of it"
                " they can imitate.",
            },
        ),
        Number(
            "curved_weights",
            3,
            lambda: curved_weights(2 * 2**2),
            form={"alone": "any", "with_z": "any", "with_both": "any"},
            method="Z and its centred square are uncorrelated, so treat them as two sources. Take"
            " the controls out of the dose and the outcome, and divide a covariance by a variance.",
            mistakes=[
                Mistake(
                    "fourth moment for variance",
                    lambda: curved_weights(3 * 2**2),
                    "The square of Z does not have mean zero, so its variance is less than the"
                    " fourth moment.",
                ),
                Mistake(
                    "a linear control suffices",
                    lambda: (curved_weights(2 * 2**2)[0], 2, 2),
                    "A column for Z removes only what is linear in Z. Its square still drives both"
                    " the dose and the outcome.",
                ),
            ],
        ),
        Derivation(
            Number(
                "summer_slope",
                1,
                lambda: vaccine_weight(3, 0),
                method=COVARIANCES,
                mistakes=[
                    Mistake(
                        "covariance for slope",
                        lambda: 3 * 0.5 * 4,
                        "This is the covariance. A slope also allows for the spread of the dose.",
                    )
                ],
            ),
            Number(
                "vaccine_effect",
                1,
                lambda: 1.9 - vaccine_weight(5, 0),
                follows=lambda summer_slope: 1.9 - 5 / 3 * summer_slope,
                method="Both slopes hold the slope of frailty on the dose, each times its own"
                " factor. Eliminate it.",
                mistakes=[
                    Mistake(
                        "equal confounding",
                        lambda: 1.9 - vaccine_weight(3, 0),
                        "This takes frailty to act equally on both outcomes. It acts more strongly"
                        " in winter.",
                    )
                ],
            ),
            Number(
                "negative_control",
                1,
                lambda: 1.9 - vaccine_weight(5, 0) + vaccine_weight(5, 1),
                follows=lambda vaccine_effect: vaccine_effect + vaccine_weight(5, 1),
                method="Find how much of the variance of U is left once N is known, and work out"
                " the omitted-variable bias again with that.",
                mistakes=[
                    Mistake(
                        "a proxy removes all bias",
                        lambda: 1.9 - vaccine_weight(5, 0),
                        "This is the true effect. N measures frailty with noise, so controlling"
                        " for it leaves some confounding.",
                    )
                ],
            ),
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
                method="Write the estimator as a fixed matrix times y, and use the rule for the"
                " covariance of a linear map.",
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
                barred=["OLS"],
                method="Put the squared residuals on a diagonal in place of Omega, and take the"
                " standard errors from the diagonal of the result.",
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
                method="Both are for the slope, the second weight, in the fit to all 52 centres.",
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
                method="Build the same columns of powers for the old and the new inputs. Fit on"
                " the old, and predict on the new.",
            ),
            Number(
                "shift_errors",
                1,
                lambda: shift_errors(polynomial_error),
                form="positive",
                follows=lambda polynomial_error: shift_errors(polynomial_error),
                mistakes=[
                    Mistake(
                        "transposed",
                        lambda: shift_errors(polynomial_error).T,
                        "The rows and columns are swapped. Each row is one degree.",
                    )
                ],
                method="Every entry is trained on the 60 training points. Only the degree and the"
                " test set change.",
            ),
        ),
        Plot("shift_plot", 1.5),
        Written("reading_the_shift", 2),
        Derivation(
            Number(
                "pooled_slope",
                1,
                lambda: pooled(GROUP_SHARES * GROUP_VARIANCES),
                method="Write the mean squared error of the mixture as a function of w, and set"
                " its derivative to zero.",
                mistakes=[
                    Mistake(
                        "shares alone",
                        lambda: pooled(GROUP_SHARES),
                        "The slopes were weighted by the groups' shares alone. A group whose x"
                        " varies more has more say.",
                    )
                ],
            ),
            Number(
                "group_errors",
                1,
                lambda: group_errors(pooled(GROUP_SHARES * GROUP_VARIANCES)),
                form="positive",
                follows=lambda pooled_slope: group_errors(pooled_slope),
                method="Within a group, the error is the noise plus x times the gap between the"
                " slopes. The two are independent.",
                mistakes=[
                    Mistake(
                        "noise forgotten",
                        lambda: group_errors(pooled(GROUP_SHARES * GROUP_VARIANCES), 0),
                        "Even the right slope makes errors: the noise is missing.",
                    )
                ],
            ),
            Number(
                "minimax_slope",
                1,
                lambda: pooled(np.sqrt(GROUP_VARIANCES)),
                method="Sketch each group's error against w. The worst mix is all of one group, so"
                " look at the higher of the two curves.",
                mistakes=[
                    Mistake(
                        "an even mix",
                        lambda: pooled(GROUP_VARIANCES),
                        "This is best for an even mix, and still leaves one group worse off than"
                        " the other.",
                    )
                ],
            ),
        ),
        Plot("ozone_analysis", 5),
        Written("ozone_report", 5),
    ],
    personal=personal,
)
