"""Least squares: projection, designs, nested models, Gauss-Markov and collinearity."""

import random
from collections.abc import Callable

import numpy as np
import scipy
from numpy.linalg import inv, qr, solve
from numpy.random import Generator

import linmod_ref as ref
from autograder.checks._data import columns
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

X = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 3.0], [1.0, 4.0]])
Y = np.array([1.0, 4.0, 4.0, 9.0])
SIGMA = 3
KEPT = [0, 3, 4, 6]
"""The columns of Longley's design in the smaller model: ones, unemployed, armed forces, year."""

Hat = Callable[[Array], Array]


def predictors() -> Array:
    table = columns("least_squares", "longley.csv")
    return np.column_stack([values for name, values in table.items() if name != "employed"])


def employed() -> Array:
    return columns("least_squares", "longley.csv")["employed"]


def longley_models(kept: list[int]) -> tuple[Array, Array, Array]:
    design = ref.with_intercept(predictors())
    return design[:, kept], design, employed()


def gnp_slopes(design: Callable[[Array], Array]) -> tuple[float, float]:
    """Counted from the last column, so that the design may have an intercept or not."""
    alone = ref.least_squares(design(predictors()[:, [1]]), employed())
    return alone[-1], ref.least_squares(design(predictors()), employed())[-5]


def rss(X: Array, y: Array, hat: Hat = ref.hat_matrix) -> float:
    return float(np.sum((y - hat(X) @ y) ** 2))


def tss(y: Array) -> float:
    return float(len(y) * y.var())


def r_squared(X: Array, y: Array) -> float:
    return ref.r_squared(y, ref.ols(X, y).fitted)


def adjusted(X: Array, y: Array) -> float:
    return 1 - ref.ols(X, y).noise_var / float(y.var(ddof=1))


def f_test(small: Array, big: Array, y: Array) -> tuple[float, float]:
    return ref.f_test(small, big, y)[:2]


def degrees(small: Array, big: Array) -> tuple[int, int]:
    return big.shape[1] - small.shape[1], len(big) - big.shape[1]


def with_tail(F: float, df: tuple[int, int]) -> tuple[float, float]:
    return F, float(scipy.special.fdtrc(*df, max(F, 0)))


def f_from(
    small: Array, big: Array, y: Array, df: tuple[int, int], hat: Hat = ref.hat_matrix
) -> tuple[float, float]:
    left = rss(big, y, hat)
    return with_tail((rss(small, y, hat) - left) / df[0] / (left / df[1]), df)


def f_times(small: Array, big: Array, y: Array, factor: float) -> tuple[float, float]:
    return with_tail(factor * f_test(small, big, y)[0], degrees(small, big))


def inflation(
    P: Array,
    r2: Callable[[Array, Array], float],
    design: Callable[[Array], Array] = ref.with_intercept,
) -> Array:
    shares = [r2(design(np.delete(P, j, axis=1)), P[:, j]) for j in range(P.shape[1])]
    return np.array([1 / (1 - share) for share in shares])


def uncentred_vif(P: Array) -> Array:
    return np.asarray(np.diag(inv(P.T @ P)) * np.diag(P.T @ P))


def lines(t: Array, dummies: Array, times: Array | None = None) -> Array:
    products = dummies * (t if times is None else times)[:, None]
    return np.column_stack([ref.with_intercept(t), dummies, products])


def group_design(x: Array, group: Array) -> Array:
    return lines(np.log(x), ref.dummies(group))


def enzyme_weights(design: Callable[[Array, Array], Array]) -> Array:
    table = columns("least_squares", "puromycin.csv")
    X = design(table["concentration"], table["treated"].astype(int))
    return ref.min_norm(X, table["rate"])


def crash_weights(design: Callable[[Array, Array], Array]) -> Array:
    table = columns("least_squares", "mcycle.csv")
    X = design(table["time"], np.array([14.0, 21, 31, 40]))
    return ref.min_norm(X, table["acceleration"])


def indicators(group: Array) -> Array:
    return np.asarray(group[:, None] == np.unique(group), float)


def bent(x: Array, knots: Array, column: Callable[[Array, Array], Array]) -> Array:
    return np.column_stack([ref.with_intercept(x), column(x[:, None], np.asarray(knots))])


def gradient(w: Array, X: Array, y: Array) -> Array:
    return np.asarray(-2 * X.T @ (y - X @ w) / len(y))


def loss_reached(w: Array, X: Array, y: Array) -> float:
    return float(np.mean((y - X @ w) ** 2))


def slope_variances(noise_var: float) -> Array:
    return np.array([noise_var * inv(X.T @ X)[1, 1], 2 * noise_var / np.ptp(X[:, 1]) ** 2])


def design(rng: Generator, n: int, d: int, shared: float = 0) -> Array:
    return rng.normal(0.4, 1.3, size=(n, d)) + shared * rng.normal(size=(n, 1))


def regression(rng: Generator, n: int, d: int, shared: float = 0) -> tuple[Array, Array]:
    X = design(rng, n, d, shared)
    return X, X @ rng.uniform(0.5, 1.5, size=d) + rng.normal(0, 1.5, size=n)


def falling(rng: Generator) -> tuple[Array, Array]:
    """The first step lowers every weight, which fools a stopping rule with no absolute value."""
    X, y = regression(rng, 30, 2, shared=1)
    return X * -np.sign(X.T @ y), y


def with_ones(rng: Generator, n: int, d: int, shared: float = 0) -> tuple[Array, Array]:
    X = ref.with_intercept(design(rng, n, d - 1, shared))
    return X, 4 + X @ rng.normal(0, 0.4, size=d) + rng.normal(0, 2, size=n)


def nested(rng: Generator, n: int, kept: list[int], d: int) -> tuple[Array, Array, Array]:
    X, y = with_ones(rng, n, d, 1)
    return X[:, kept], X, y


def grouped(rng: Generator, K: int) -> tuple[Array, Array]:
    return rng.uniform(0.3, 9, size=3 * K + 1), rng.permutation(np.arange(3 * K + 1.0) % K).astype(
        int
    )


def knotted(rng: Generator, knots: list[float]) -> tuple[Array, Array]:
    return rng.permutation(np.linspace(-4, 6, 11)) + rng.random(11), knots + rng.random(len(knots))


def conditioned(rng: Generator, d: int, digits: float) -> tuple[Array, Array]:
    """With no residual, since one would make even QR's error grow as the squared condition."""
    U, V = qr(rng.normal(size=(15, d))).Q, qr(rng.normal(size=(d, d))).Q
    X = U * np.logspace(0, -digits, d) @ V
    return X, X @ rng.uniform(1, 3, size=d)


def whole(rng: Generator, n: int, d: int) -> tuple[Array, Array]:
    """An integer design and responses, whose type a result must not inherit."""
    X, y = regression(rng, n, d)
    return np.rint(2 * X).astype(int), np.rint(y).astype(int)


def symbols(rng: Generator) -> dict[str, object]:
    n, d = int(rng.integers(5, 8)), int(rng.integers(2, 4))
    X = rng.normal(size=(n, d))
    # DX = 0, as unbiasedness demands, so that every form that uses it or not agrees.
    D = rng.normal(size=(d, n)) @ (np.eye(n) - ref.hat_matrix(X))
    return {"X": X, "D": D, "sigma": rng.uniform(1.3, 2), "n": n, "d": d}


SMALL = np.array([[1.0, -1, 2], [1, 0, 0], [1, 2, 1], [1, 3, 5], [1, 5, 2], [1, 6, 4]])
SMALL_Y = np.array([2.0, 1, 5, 4, 9, 6])

SLOPE_FIRST = "The order is reversed. The weights follow the columns: intercept first."
MEANS_LEFT_IN = "The predictors' means were never taken out, so they count as collinearity."
UNCENTRED = "The baseline here predicts zero. The model with an intercept alone predicts the mean."
UNEXPLAINED = "This is the share that the fit leaves, and not the share that it removes."
ADJUSTED = "This is the adjusted version. The question asks for the plain ratio of sums of squares."
NO_DF = "The two sums of squares were compared as they are. Each needs its degrees of freedom."
SMALL_NOISE = "The noise was estimated from the smaller model. Use what the bigger one leaves."
BY_N = "The residuals do not have n degrees of freedom: the fit has used some up."
SD = "The noise's standard deviation stands where its variance belongs."


def personal(rng: random.Random) -> dict[str, object]:
    x = sorted(rng.sample(range(-2, 8), 4))
    # The last point makes the mean a whole number, which keeps the arithmetic short.
    x.append(next(last for last in range(x[-1] + 1, 13) if (sum(x) + last) % 5 == 0))
    return {"x": x, "y": [each + rng.randint(2, 8) for each in x]}


ASSIGNMENT = Assignment(
    [
        Derivation(
            Number(
                "w_hand",
                1,
                lambda: ref.least_squares(X, Y),
                mistakes=[
                    Mistake(
                        "slope first",
                        lambda: ref.least_squares(X, Y)[::-1],
                        SLOPE_FIRST,
                    ),
                    Mistake(
                        "one column at a time",
                        lambda: X.T @ Y / np.diag(X.T @ X),
                        "Each column was fitted by itself, which works only for perpendicular"
                        " columns. Solve the two equations together.",
                    ),
                ],
                method="Set the inner product of the residuals with each column to zero, and solve"
                " the two equations together.",
            ),
            Number(
                "residuals",
                1,
                lambda: ref.ols(X, Y).residuals,
                follows=lambda w_hand: Y - X @ w_hand,
                mistakes=[
                    Mistake(
                        "fitted minus observed",
                        lambda: -ref.ols(X, Y).residuals,
                        "This is fitted minus observed. A point above the line has a positive"
                        " residual.",
                    ),
                    Mistake(
                        "fitted values",
                        lambda: ref.ols(X, Y).fitted,
                        "These are the fitted values. The residuals are what they leave of `y`.",
                    ),
                ],
                method="Evaluate your line at each of the four values of x, and compare with the"
                " responses.",
            ),
        ),
        Derivation(
            Number(
                "my_line",
                1,
                lambda my: ref.simple_regression(my.x, my.y).coef,
                method="Find the sums of x, y, x squared and x times y. They are all that the two"
                " normal equations need.",
                mistakes=[
                    Mistake(
                        "slope first",
                        lambda my: ref.simple_regression(my.x, my.y).coef[::-1],
                        SLOPE_FIRST,
                    ),
                    Mistake(
                        "x on y",
                        lambda my: ref.simple_regression(my.y, my.x).coef,
                        "This line predicts `my.x` from `my.y`. The response is `my.y`.",
                    ),
                ],
            ),
            Number(
                "my_rss",
                1,
                lambda my: ref.simple_regression(my.x, my.y).rss,
                form="positive",
                follows=lambda my_line, my: np.sum(
                    (my.y - ref.with_intercept(my.x) @ my_line) ** 2
                ),
                method="The squared length of y splits into that of the fitted values and that of"
                " the residuals.",
                mistakes=[
                    Mistake(
                        "explained part",
                        lambda my: tss(my.y) - ref.simple_regression(my.x, my.y).rss,
                        "This is the sum of squares that the line explains. Give the part that it"
                        " leaves.",
                    ),
                    Mistake(
                        "mean for sum",
                        lambda my: ref.simple_regression(my.x, my.y).rss / 5,
                        "This is the mean of the squared residuals. RSS is their sum.",
                    ),
                ],
            ),
        ),
        Function(
            "hat_matrix",
            2,
            ref.hat_matrix,
            form="symmetric",
            examples=[{"X": np.array([[1.0, 2], [1, -1], [1, 4]])}],
            cases={
                "several columns": lambda rng: [design(rng, 7, 3)],
                "one column": lambda rng: [design(rng, 4, 1)],
                "correlated columns": lambda rng: [design(rng, 9, 4, shared=4)],
                "an array of integers": lambda rng: whole(rng, 8, 3)[:1],
            },
            mistakes=[
                Mistake(
                    "columns taken as orthonormal",
                    lambda X: X @ X.T,
                    "This is a projection only if the columns are orthonormal. Try squaring it.",
                ),
                Mistake(
                    "reciprocals of the entries",
                    lambda X: X @ (X.T @ X) ** -1 @ X.T,
                    "On an array, `** -1` and `1 /` act on each entry. That is no matrix inverse.",
                ),
                Mistake(
                    "gives the weights",
                    lambda X: solve(X.T @ X, X.T),
                    "This matrix takes `y` to the weights. One more step gives the fitted values.",
                ),
                Mistake(
                    "gives the residuals",
                    lambda X: np.eye(len(X)) - ref.hat_matrix(X),
                    "This matrix takes `y` to its residuals, and not to its fitted values.",
                ),
            ],
            method="Solve the normal equations for the weights, multiply by the design, and read"
            " off what acts on y.",
        ),
        Choice(
            "hat_facts",
            1,
            right="bcf",
            wrong={
                "a": "Work out the corner entry for a straight line through three equally spaced"
                " points.",
                "d": "That needs the vector of ones to lie in the column space. Must it?",
                "e": "What does it do to a vector of residuals?",
            },
        ),
        Derivation(
            Function(
                "group_design",
                2,
                group_design,
                examples=[{"x": np.array([2.0, 5, 3, 8]), "group": np.array([1, 0, 2, 1])}],
                cases={
                    "two groups": lambda rng: grouped(rng, 2),
                    "three groups": lambda rng: grouped(rng, 3),
                    "five groups": lambda rng: grouped(rng, 5),
                    "x as integers": lambda rng: [rng.integers(2, 30, 10), grouped(rng, 3)[1]],
                },
                mistakes=[
                    Mistake(
                        "a dummy for every group",
                        lambda x, group: lines(np.log(x), indicators(group)),
                        "Every group has a dummy, so the columns are dependent. The baseline"
                        " has none.",
                    ),
                    Mistake(
                        "last group as baseline",
                        lambda x, group: lines(np.log(x), indicators(group)[:, :-1]),
                        "The last group was left out. The baseline is group 0.",
                    ),
                    Mistake(
                        "group by group",
                        lambda x, group: np.hstack(
                            [ref.with_intercept(np.log(x))]
                            + [
                                ref.with_intercept(np.log(x)) * dummy[:, None]
                                for dummy in ref.dummies(group).T
                            ]
                        ),
                        "These are the right columns in another order. All the dummies come"
                        " before the first interaction.",
                    ),
                    Mistake(
                        "labels as numbers",
                        lambda x, group: lines(np.log(x), group[:, None]),
                        "The labels went in as one numeric column, which forces the groups to be"
                        " evenly spaced.",
                    ),
                    Mistake(
                        "interaction not transformed",
                        lambda x, group: lines(np.log(x), ref.dummies(group), x),
                        "The interactions use `x` itself. Each group's line is in its logarithm.",
                    ),
                ],
                method="Print your design for the example, and check it a column at a time against"
                " the order in the question.",
            ),
            Function(
                "spline_design",
                2,
                ref.linear_spline_design,
                examples=[{"x": np.array([0.0, 3, 4, 7]), "knots": np.array([2.0, 5])}],
                cases={
                    "one knot": lambda rng: knotted(rng, [1]),
                    "several knots": lambda rng: knotted(rng, [0.5, 2, 4]),
                    "negative knots": lambda rng: knotted(rng, [-3, -1.5]),
                    "x as integers": lambda rng: [
                        rng.permutation(8),
                        np.add([1, 4], rng.random(2)),
                    ],
                },
                mistakes=[
                    Mistake(
                        "a step",
                        lambda x, knots: bent(x, knots, np.greater),
                        "A knot's column is a step, which changes the level and not the slope.",
                    ),
                    Mistake(
                        "a jump at the knot",
                        lambda x, knots: bent(x, knots, lambda x, knot: x * (x > knot)),
                        "A knot's column jumps at the knot, so the fit would not be continuous.",
                    ),
                    Mistake(
                        "not zero on the left",
                        lambda x, knots: bent(x, knots, np.maximum),
                        "A knot's column bends in the right place, but is not zero to its left.",
                    ),
                ],
                method="Sketch one knot's column against x: it must be flat at zero, then rise"
                " with slope 1, with no jump.",
            ),
        ),
        Derivation(
            Number(
                "enzyme_slopes",
                1,
                lambda: enzyme_weights(group_design)[[1, 3]].cumsum(),
                follows=lambda group_design: enzyme_weights(group_design)[[1, 3]].cumsum(),
                method="Write out the fitted line once with the dummy at 0 and once with it at 1,"
                " and collect the terms in log concentration.",
                mistakes=[
                    Mistake(
                        "interaction for slope",
                        lambda: enzyme_weights(group_design)[[1, 3]],
                        "The second is the weight of the interaction, which is a difference"
                        " between slopes.",
                    )
                ],
            ),
            Number(
                "crash_slopes",
                1,
                lambda: crash_weights(ref.linear_spline_design)[1:].cumsum(),
                follows=lambda spline_design: crash_weights(spline_design)[1:].cumsum(),
                method="On each piece, ask which columns of the design are changing with time.",
                mistakes=[
                    Mistake(
                        "changes for slopes",
                        lambda: crash_weights(ref.linear_spline_design)[1:],
                        "These are the weights. A knot's weight is the change in slope there, not"
                        " the new slope.",
                    )
                ],
            ),
        ),
        Derivation(
            Function(
                "loss_gradient",
                1.5,
                gradient,
                examples=[{"w": np.array([1.0, -2]), "X": SMALL[:, :2], "y": SMALL_Y}],
                cases={
                    "several columns": lambda rng: [rng.normal(size=3), *regression(rng, 9, 3)],
                    "one column": lambda rng: [rng.normal(size=1), *regression(rng, 5, 1)],
                    "arrays of integers": lambda rng: [rng.integers(1, 4, 3), *whole(rng, 7, 3)],
                },
                mistakes=[
                    Mistake(
                        "downhill",
                        lambda w, X, y: -gradient(w, X, y),
                        "This points downhill, and a gradient points uphill. Check the chain rule.",
                    ),
                    Mistake(
                        "sum for mean",
                        lambda w, X, y: len(y) * gradient(w, X, y),
                        "This is the gradient of the sum of squares. The loss is their mean.",
                    ),
                    Mistake(
                        "half the loss",
                        lambda w, X, y: gradient(w, X, y) / 2,
                        "Differentiating a square brings down a factor, and nothing in this loss"
                        " cancels it.",
                    ),
                ],
                method="Expand the squared length, differentiate term by term, and compare with a"
                " finite difference of the loss.",
            ),
            Function(
                "minimise_loss",
                1.5,
                ref.least_squares,
                judged_by=loss_reached,
                tolerance=ITERATED,
                examples=[{"X": SMALL[:, :2] - [0, 2], "y": SMALL_Y}],
                cases={
                    "an intercept and two predictors": lambda rng: with_ones(rng, 25, 3),
                    "one column": lambda rng: regression(rng, 12, 1),
                    "correlated columns": lambda rng: regression(rng, 30, 3, shared=1),
                    "five columns": lambda rng: regression(rng, 40, 5),
                    "responses that fall with every column": falling,
                    "arrays of integers": lambda rng: whole(rng, 30, 2),
                },
                mistakes=[
                    Mistake(
                        "never moved",
                        lambda X, y: np.zeros(X.shape[1]),
                        "The weights are still at the start. Is the update stored? If you gave"
                        " SciPy a gradient, does it belong to your loss?",
                    )
                ],
                barred=["lstsq", "solve", "inv", "pinv", "qr", "LinearRegression", "OLS"],
                method="Print the loss as you iterate. If it rises, shorten the step. If it is"
                " still falling at the end, stop only when every entry of the gradient is small in"
                " size.",
            ),
        ),
        Derivation(
            Number(
                "r2_hand",
                0.5,
                lambda: r_squared(X, Y),
                follows=lambda residuals: 1 - residuals @ residuals / tss(Y),
                mistakes=[
                    Mistake("not centred", lambda: 1 - rss(X, Y) / (Y @ Y), UNCENTRED),
                    Mistake("share unexplained", lambda: 1 - r_squared(X, Y), UNEXPLAINED),
                    Mistake("adjusted", lambda: adjusted(X, Y), ADJUSTED),
                ],
                method="Find two residual sums of squares: about the line, and about the mean.",
            ),
            Function(
                "r_squared",
                1.5,
                r_squared,
                examples=[{"X": SMALL, "y": SMALL_Y}],
                cases={
                    "one predictor": lambda rng: with_ones(rng, 8, 2),
                    "several predictors": lambda rng: with_ones(rng, 14, 4),
                    "correlated predictors": lambda rng: with_ones(rng, 12, 5, shared=3),
                },
                follows=lambda hat_matrix, X, y: 1 - rss(X, y, hat_matrix) / tss(y),
                mistakes=[
                    Mistake("not centred", lambda X, y: 1 - rss(X, y) / (y @ y), UNCENTRED),
                    Mistake("share unexplained", lambda X, y: 1 - r_squared(X, y), UNEXPLAINED),
                    Mistake("adjusted", adjusted, ADJUSTED),
                ],
                method="Find two residual sums of squares: of the fit, and of the mean alone.",
            ),
        ),
        Derivation(
            Number(
                "F_hand",
                1,
                lambda: f_test(X[:, :1], X, Y)[0],
                follows=lambda r2_hand: 2 * r2_hand / (1 - r2_hand),
                mistakes=[
                    Mistake("no degrees of freedom", lambda: tss(Y) / rss(X, Y) - 1, NO_DF),
                    Mistake("divided by n", lambda: f_from(X[:, :1], X, Y, (1, 4))[0], BY_N),
                    Mistake(
                        "divided by n - 1",
                        lambda: f_from(X[:, :1], X, Y, (1, 3))[0],
                        "Count the residual degrees of freedom again: the intercept uses one too.",
                    ),
                ],
                method="Split the sum of squares about the mean in two, and count the dimensions"
                " that each part lives in.",
            ),
            Function(
                "f_test",
                2,
                f_test,
                form={"F": "nonnegative", "p": "probability"},
                examples=[{"X_small": SMALL[:, :1], "X_big": SMALL, "y": SMALL_Y}],
                cases={
                    "one extra column": lambda rng: nested(rng, 11, [0, 1], 3),
                    "an intercept against three predictors": lambda rng: nested(rng, 13, [0], 4),
                    "two extra columns": lambda rng: nested(rng, 16, [0, 1, 2], 5),
                    "extra columns in the middle": lambda rng: nested(rng, 20, [0, 2, 6], 7),
                },
                follows=lambda hat_matrix, X_small, X_big, y: f_from(
                    X_small, X_big, y, degrees(X_small, X_big), hat_matrix
                ),
                mistakes=[
                    Mistake(
                        "no degrees of freedom",
                        lambda s, b, y: f_times(s, b, y, np.divide(*degrees(s, b))),
                        NO_DF,
                    ),
                    Mistake(
                        "noise from the smaller model",
                        lambda s, b, y: f_times(s, b, y, rss(b, y) / rss(s, y)),
                        SMALL_NOISE,
                    ),
                    Mistake(
                        "intercept counted twice",
                        lambda s, b, y: f_from(s, b, y, (degrees(s, b)[0], degrees(s, b)[1] - 1)),
                        "The residuals are a degree of freedom short. The intercept is already"
                        " among the columns.",
                    ),
                    Mistake(
                        "lower tail",
                        lambda s, b, y: (f_test(s, b, y)[0], 1 - f_test(s, b, y)[1]),
                        "The p-value is from the wrong tail. A large statistic should give a"
                        " small one.",
                    ),
                    Mistake(
                        "degrees of freedom swapped",
                        lambda s, b, y: with_tail(f_test(s, b, y)[0], degrees(s, b)[::-1]),
                        "`stats.f` takes the numerator's degrees of freedom first.",
                    ),
                ],
                method="Fit both models. Count degrees of freedom from the shapes of the two"
                " designs, and take the upper tail.",
            ),
        ),
        Proof(
            "chi_square_split",
            3,
            steps={"c": "", "h": "c", "f": "c", "b": "c", "i": "b", "e": "fhi"},
            false={
                "a": "Perpendicular vectors can be dependent: scale both by one random factor."
                " Independence here needs the normal distribution.",
                "d": "The residuals satisfy d linear constraints, so they cannot be independent.",
                "g": "One of these sums of squares is a part of the other.",
            },
        ),
        Derivation(
            Number(
                "slope_variances",
                1,
                lambda: tuple(slope_variances(SIGMA**2)),
                form={"least_squares": "positive", "rival": "positive"},
                mistakes=[
                    Mistake("sigma not squared", lambda: slope_variances(SIGMA), SD),
                    Mistake(
                        "standard errors",
                        lambda: np.sqrt(slope_variances(SIGMA**2)),
                        "These are standard deviations. The question asks for variances.",
                    ),
                    Mistake(
                        "one noisy end",
                        lambda: slope_variances(SIGMA**2) * [1, 0.5],
                        "The rival uses two observations, and both are noisy.",
                    ),
                ],
                method="Write each slope as a weighted sum of the four responses, which are"
                " uncorrelated.",
            ),
            Formula(
                "cov_ols",
                1,
                lambda X, sigma: sigma**2 * inv(X.T @ X),
                symbols=symbols,
                mistakes=[
                    Mistake("sigma not squared", lambda X, sigma: sigma * inv(X.T @ X), SD),
                    Mistake(
                        "no inverse",
                        lambda X, sigma: sigma**2 * X.T @ X,
                        "With this covariance, more data would make the estimate more variable.",
                    ),
                ],
                method="Write the estimate as a fixed matrix times y, and use the rule for the"
                " covariance of a linear map.",
            ),
            Formula(
                "excess",
                1,
                lambda D, sigma: sigma**2 * D @ D.T,
                symbols=symbols,
                # The student's multiple of the inverse stands for the noise's variance.
                follows=lambda cov_ols, X, D: np.trace(cov_ols() @ X.T @ X) / len(D) * D @ D.T,
                mistakes=[
                    Mistake(
                        "transpose on the left",
                        lambda D, sigma: sigma**2 * D.T @ D,
                        "This is n by n. The covariance of d weights is d by d.",
                    ),
                    Mistake(
                        "whole covariance",
                        lambda X, D, sigma: sigma**2 * (inv(X.T @ X) + D @ D.T),
                        "This is the rival's whole covariance. Give only its excess.",
                    ),
                    Mistake(
                        "noise forgotten",
                        lambda D: D @ D.T,
                        "The noise level is missing. With no noise, neither estimator would vary.",
                    ),
                ],
                method="Take the rival's expectation to find the condition on D. Then expand its"
                " covariance, and use that condition on the cross terms.",
            ),
        ),
        Proof(
            "gauss_markov",
            3,
            steps={"b": "", "h": "b", "d": "", "i": "", "e": "dh", "g": "ei"},
            false={
                "a": "An orthogonal projection is not an orthogonal matrix: it shortens every"
                " vector outside its range.",
                "c": "Both estimators are made from the same responses. Take the rival to be least"
                " squares itself.",
                "f": "Adding to `a` any vector perpendicular to the columns leaves the estimator's"
                " mean as it was.",
                "j": "Only the mean and the covariance of the noise were assumed, and not its"
                " shape.",
            },
        ),
        Plot("three_estimators", 2),
        Choice(
            "what_is_best",
            1,
            right="adf",
            wrong={
                "b": "The theorem compares least squares only with linear unbiased estimators."
                " With uniform noise the midrange is unbiased, not linear, and far better.",
                "c": "The proof needed the rival to be unbiased. Shrinking, as ridge does, can"
                " save more in variance than it costs in bias.",
                "e": "An estimator that uses only the first few observations can be linear and"
                " unbiased. Does more data improve it?",
            },
        ),
        Function(
            "vif",
            2,
            ref.vif,
            form="positive",
            examples=[{"P": np.column_stack([SMALL[:, 1:], SMALL_Y])}],
            cases={
                "two predictors": lambda rng: [design(rng, 9, 2, shared=1)],
                "strongly correlated predictors": lambda rng: [design(rng, 15, 4, shared=5)],
                "unequal means and scales": lambda rng: [(design(rng, 12, 3, 1) + 4) * [1, 8, 0.3]],
                "five predictors": lambda rng: [design(rng, 20, 5, shared=1)],
                "an array of integers": lambda rng: whole(rng, 12, 3)[:1],
            },
            follows=lambda r_squared, P: inflation(P, r_squared),
            mistakes=[
                Mistake(
                    "no intercept",
                    lambda P: inflation(P, r_squared, np.asarray),
                    "The regression of one predictor on the others has no intercept.",
                ),
                Mistake("nothing centred", uncentred_vif, MEANS_LEFT_IN),
                Mistake(
                    "reciprocal",
                    lambda P: 1 / ref.vif(P),
                    "The ratio is upside down. Correlation can only raise the variance.",
                ),
                Mistake(
                    "squared twice",
                    lambda P: inflation(P, lambda X, y: r_squared(X, y) ** 2),
                    "What `r_squared` returns is a square already, and was squared again.",
                ),
            ],
            method="Make each column in turn the response, with an intercept and the other columns"
            " as the design.",
        ),
        Derivation(
            Number(
                "longley_vif",
                1,
                lambda: ref.vif(predictors()),
                follows=lambda vif: vif(predictors()),
                mistakes=[
                    Mistake("nothing centred", lambda: uncentred_vif(predictors()), MEANS_LEFT_IN)
                ],
                method="Pass the six predictors alone, with no column of ones and no response.",
            ),
            Number(
                "gnp_slopes",
                1,
                lambda: gnp_slopes(ref.with_intercept),
                form={"alone": "any", "among_six": "any"},
                mistakes=[
                    Mistake(
                        "no intercept",
                        lambda: gnp_slopes(np.asarray),
                        "These fits go through the origin. Both models have an intercept.",
                    ),
                    Mistake(
                        "column before",
                        lambda: (
                            gnp_slopes(ref.with_intercept)[0],
                            ref.least_squares(*longley_models(KEPT)[1:])[1],
                        ),
                        "The second is the weight of `gnp_deflator`. The ones shift every column"
                        " along by one.",
                    ),
                ],
                method="Fit two regressions, each with a column of ones, and find where `gnp`"
                " stands in each design.",
            ),
            Number(
                "longley_test",
                1,
                lambda: f_test(*longley_models(KEPT)),
                form={"F": "nonnegative", "p": "probability"},
                follows=lambda f_test: f_test(*longley_models(KEPT)),
                mistakes=[
                    Mistake(
                        "kept the three",
                        lambda: f_test(*longley_models([0, 1, 2, 5])),
                        "Your smaller model keeps the three predictors that were to be dropped.",
                    ),
                    Mistake(
                        "intercept dropped",
                        lambda: f_test(*longley_models(KEPT[1:])),
                        "Your smaller model has lost its intercept too.",
                    ),
                ],
                method="The smaller design keeps the ones and the three predictors that are not"
                " named.",
            ),
        ),
        Function(
            "fit_qr",
            2,
            ref.least_squares,
            examples=[
                {"X": SMALL, "y": SMALL_Y},
                {
                    "X": np.array([[1, 1.000001], [2, 1.999999], [3, 3.000002]]),
                    "y": np.array([5.000003, 9.999997, 15.000006]),
                },
            ],
            cases={
                "a well-conditioned design": lambda rng: regression(rng, 9, 3),
                "three columns, condition number 1e7": lambda rng: conditioned(rng, 3, 7),
                "two columns, condition number 1e7": lambda rng: conditioned(rng, 2, 7),
                "four columns, condition number 3e6": lambda rng: conditioned(rng, 4, 6.5),
                "six columns, condition number 1e7": lambda rng: conditioned(rng, 6, 7),
                "arrays of integers": lambda rng: whole(rng, 9, 3),
            },
            mistakes=[
                Mistake(
                    "R never used",
                    lambda X, y: qr(X).Q.T @ y,
                    "These are the weights of the columns of Q. Those of X need one more step.",
                ),
                Mistake(
                    "R transposed",
                    lambda X, y: solve(qr(X).R.T, qr(X).Q.T @ y),
                    "The system was solved with the transpose of R, which is the factor that"
                    " cancels.",
                ),
            ],
            barred=["lstsq", "pinv", "LinearRegression", "OLS"],
            method="After the substitution both sides begin with the same invertible factor."
            " Cancel it on paper, and never form it in code.",
        ),
        Plot("digits_lost", 2),
        Written("two_troubles", 3),
    ],
    personal=personal,
)
