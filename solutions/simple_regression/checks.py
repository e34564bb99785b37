"""Simple regression."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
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

X = np.array([1.0, 2, 4, 6, 7])
Y = np.array([3.0, 2, 7, 6, 12])
EXAMPLE = {"x": np.array([0.0, 1, 3, 8]), "y": np.array([9.0, 4, 5, 1])}
WHOLE = {"x": np.array([1, 2, 4, 8]), "y": np.array([2, 5, 4, 8])}
TALL = 72

MAGNIFIED = Tolerance(relative=4e-3, typed=True)
"""For an intercept or a tail probability, which magnify the rounding of earlier steps."""


def galton() -> tuple[Array, Array]:
    """The mid-parents' heights, and the children's."""
    table = columns("simple_regression", "galton.csv")
    return table["parent"], table["child"]


def sums(x: Array, y: Array) -> Array:
    return np.cov(x, y)[[0, 1, 0], [0, 1, 1]] * (len(x) - 1)


def line(x: Array, y: Array) -> Array:
    return ref.simple_regression(x, y).coef


def through_means(x: Array, y: Array, slope: float) -> Array:
    return np.array([y.mean() - slope * x.mean(), slope])


def height(coef: Array, at: float) -> float:
    return float(coef[0] + coef[1] * at)


def two_sided(t: float, df: float) -> float:
    return float(2 * scipy.special.stdtr(df, -abs(t)))


def stderr(x: Array, y: Array) -> float:
    return float(ref.simple_regression(x, y).stderr[1])


def slope_test(x: Array, y: Array, b0: float) -> tuple[float, float, float]:
    fit = ref.simple_regression(x, y)
    test = ref.t_test(fit, b0)
    return fit.stderr[1], test.statistic[1], test.p_value[1]


def statistics(error: float, se: float, df: float) -> tuple[float, float, float]:
    return se, error / se, two_sided(error / se, df)


def slipped_test(
    x: Array, y: Array, b0: float, *, divisor: int = 2, df: float = 2, tails: float = 2
) -> tuple[float, float, float]:
    """The test with n - `divisor` under the residual sum of squares, read from t on n - `df`."""
    n = len(x)
    se = stderr(x, y) * np.sqrt((n - 2) / (n - divisor))
    se, t, p = statistics(line(x, y)[1] - b0, se, n - df)
    return se, t, p * tails / 2


def slope_interval(x: Array, y: Array, level: float) -> Array:
    return np.array(ref.confidence_interval(ref.simple_regression(x, y), level))[:, 1]


def around(slope: float, se: float, df: float, level: float) -> Array:
    half = se * scipy.special.stdtrit(df, (1 + level) / 2)
    return np.array([slope - half, slope + half])


def hand_rss() -> float:
    return ref.simple_regression(X, Y).rss


def own_line(
    slope_formula: Lent, intercept_formula: Lent, x: Array, y: Array, S: Array, rho: float
) -> list[float]:
    s_x, s_y = np.sqrt(S[:2] / (len(x) - 1))
    point = {"x_bar": x.mean(), "y_bar": y.mean(), "rho": rho, "s_x": s_x, "s_y": s_y}
    slope = slope_formula(**point)
    return [intercept_formula(**point, b=slope), slope]


def own_test(
    fit_line: Lent, slope_variance: Lent, x: Array, y: Array, b0: float
) -> tuple[float, float, float]:
    (intercept, slope), df = fit_line(x, y), len(x) - 2
    s = np.sqrt(np.sum((y - intercept - slope * x) ** 2) / df)
    return statistics(slope - b0, np.sqrt(slope_variance(sigma=s, S_xx=sums(x, y)[0])), df)


def personal(rng: random.Random) -> dict[str, object]:
    s_x, s_y = rng.sample(range(2, 10), 2)
    # With these signs the intercept is a sum, in which a rounded slope does little harm.
    sign = rng.choice([-1, 1])
    return {
        "n": rng.randint(8, 30),
        "x_bar": -sign * rng.randint(2, 9),
        "y_bar": rng.randint(10, 40),
        "s_x": s_x,
        "s_y": s_y,
        "rho": sign * rng.randint(3, 8) / 10,
    }


def reported_line(my: Any, slope: float) -> list[float]:
    return [my.y_bar - slope * my.x_bar, slope]


def reported_rss(my: Any) -> float:
    return float((my.n - 1) * my.s_y**2 * (1 - my.rho**2))


def sample(rng: Generator, n: int, slope: float, centre: float = 2) -> tuple[Array, Array]:
    x = rng.normal(centre, 2, size=n)
    return x, 3 + slope * x + rng.normal(0, 3, size=n)


def samples(*extra: Callable[[Generator], float]) -> dict[str, Callable[[Generator], list[Any]]]:
    kinds = {
        "three points": (3, 1.0, 2),
        "eight points": (8, 1.2, 2),
        "a falling line": (12, -2.5, -3),
        "many points, far from the origin": (60, 0.3, 50),
    }

    def case(*shape: Any) -> Callable[[Generator], list[Any]]:
        return lambda rng: [*sample(rng, *shape), *(draw(rng) for draw in extra)]

    def whole(rng: Generator) -> list[Any]:
        return [rng.permutation(11)[:7], rng.integers(20, size=7), *(draw(rng) for draw in extra)]

    return {kind: case(*shape) for kind, shape in kinds.items()} | {"arrays of integers": whole}


def symbols(rng: Generator) -> dict[str, object]:
    ranges = {"b": (1.5, 2.5), "x_i": (5, 7), "x_bar": (2, 4), "y_bar": (-3, -1)}
    ranges |= {"rho": (-0.8, -0.3), "s_x": (1.3, 1.9), "s_y": (2.5, 4)}
    ranges |= {"S_xx": (10, 30), "sigma": (2.2, 3)}
    return {name: rng.uniform(*ends) for name, ends in ranges.items()}


def law(name: str, right: str, family: str, near: dict[str, str]) -> Choice:
    """`family` is the hint for a law of the wrong kind, and `near` those for near misses."""
    wrong = {letter: near.get(letter, family) for letter in "abcdefgh" if letter != right}
    return Choice(name, 0.5, right=right, wrong=wrong)


ORDER = "The slope came first, as `np.polyfit` has it. Give the intercept first."
SWAPPED = "This is the line for x on y. The variable to be predicted is y."
RHO_AS_SLOPE = "The correlation was used as the slope. It has no units, and a slope has."
EXCHANGED = "The spreads of x and y have changed places in the slope. Check its units."
BY_N = "The residual sum of squares was divided by n. Fitting the line uses up degrees of freedom."
BY_N_LESS_1 = (
    "The divisor is that of a sample variance, for which one parameter is fitted. A line has more."
)
ONE_TAIL = "This is the probability of one tail. The test is two-sided."
NORMAL = "This uses the normal distribution, which is right only if sigma is known."
WRONG_DF = "The t distribution has the wrong degrees of freedom. It takes those of the residuals."
AGAINST_ZERO = "This tests a slope of zero, whatever the hypothesis says."
CONSTRAINTS = "Count the equations that the residuals satisfy: one for each fitted parameter."

LINE_SLIPS: list[tuple[str, Callable[[Array, Array], Array], str]] = [
    ("slope first", lambda x, y: line(x, y)[::-1], ORDER),
    ("x on y", lambda x, y: line(y, x), SWAPPED),
    ("correlation as slope", lambda x, y: through_means(x, y, ref.correlation(x, y)), RHO_AS_SLOPE),
    ("spreads exchanged", lambda x, y: through_means(x, y, line(y, x)[1]), EXCHANGED),
]


def line_mistakes(data: Callable[[], tuple[Array, Array]]) -> list[Mistake]:
    return [Mistake(name, lambda slip=slip: slip(*data()), hint) for name, slip, hint in LINE_SLIPS]


FITTERS = ["corrcoef", "pearsonr", "polyfit", "linregress", "lstsq", "OLS", "LinearRegression"]
THE_CORRELATION = (
    "Subtract each variable's mean, form the three sums, and put them into the definition."
)
THE_LINE = (
    "Find the slope first. Then choose the intercept so that the line passes through the point"
    " of means."
)
THE_STATISTIC = (
    "Subtract the slope of the hypothesis from the estimate, and divide by the standard error."
)
THE_INTERVAL = (
    "Find the slopes at which the statistic equals the two t quantiles that leave equal tails."
)


ASSIGNMENT = Assignment(
    [
        Derivation(
            Number(
                "sums_hand",
                1,
                lambda: sums(X, Y),
                mistakes=[
                    Mistake(
                        "not centred",
                        lambda: [X @ X, Y @ Y, X @ Y],
                        "These sums use the raw values. Subtract the means first.",
                    ),
                    Mistake(
                        "variances",
                        lambda: sums(X, Y) / 4,
                        "These are the variances and the covariance. The sums have no divisor.",
                    ),
                ],
                method="List the deviations of x and of y from their means. Each list should add"
                " up to zero.",
            ),
            Number(
                "rho_hand",
                0.5,
                lambda: ref.correlation(X, Y),
                follows=lambda sums_hand: sums_hand[2] / np.sqrt(sums_hand[0] * sums_hand[1]),
                mistakes=[
                    Mistake(
                        "squared",
                        lambda: ref.correlation(X, Y) ** 2,
                        "This is the square of the correlation.",
                    )
                ],
                method=THE_CORRELATION,
            ),
        ),
        Derivation(
            Formula(
                "intercept_formula",
                1,
                lambda b, x_bar, y_bar: y_bar - b * x_bar,
                symbols=symbols,
                mistakes=[
                    Mistake(
                        "sign",
                        lambda b, x_bar, y_bar: y_bar + b * x_bar,
                        "Check a sign: with the best intercept, the residuals add up to zero.",
                    )
                ],
                method="Differentiate the sum of squares in the intercept, set the result to"
                " zero, and divide by n.",
            ),
            Formula(
                "slope_formula",
                1.5,
                lambda rho, s_x, s_y: rho * s_y / s_x,
                symbols=symbols,
                mistakes=[
                    Mistake(
                        "ratio inverted",
                        lambda rho, s_x, s_y: rho * s_x / s_y,
                        "Check the units. If y were measured in smaller units, would this grow?",
                    ),
                    Mistake(
                        "variances",
                        lambda rho, s_x, s_y: rho * s_y**2 / s_x**2,
                        "Check the units. Doubling every y should only double the slope.",
                    ),
                ],
                method="With the best intercept, the sum of squares is a parabola in b whose"
                " coefficients are the three sums. Find its vertex, then rewrite the sums.",
            ),
        ),
        Derivation(
            Number(
                "line_hand",
                1,
                lambda: line(X, Y),
                tolerance=MAGNIFIED,
                follows=lambda slope_formula, intercept_formula, sums_hand, rho_hand: own_line(
                    slope_formula, intercept_formula, X, Y, sums_hand, rho_hand
                ),
                mistakes=line_mistakes(lambda: (X, Y)),
                method=THE_LINE,
            ),
            Number(
                "line_centred",
                0.5,
                lambda: line(X - X.mean(), Y),
                follows=lambda line_hand: [Y.mean(), line_hand[1]],
                mistakes=[
                    Mistake(
                        "both centred",
                        lambda: [0, line(X, Y)[1]],
                        "This centres the response too. Only the predictor is centred here.",
                    )
                ],
                method="Shifting x slides the picture sideways. What happens to the slope, and"
                " which height is now above zero?",
            ),
            Number(
                "line_standardised",
                0.5,
                lambda: [0, ref.correlation(X, Y)],
                follows=lambda rho_hand: [0, rho_hand],
                mistakes=[
                    Mistake(
                        "slope unchanged",
                        lambda: [0, line(X, Y)[1]],
                        "Shifting a variable leaves the slope alone, but rescaling it does not.",
                    )
                ],
                method="Apply the formulas for the slope and the intercept to two variables with"
                " mean 0 and standard deviation 1.",
            ),
        ),
        Derivation(
            Function(
                "correlation",
                1,
                ref.correlation,
                examples=[EXAMPLE, WHOLE],
                cases=samples(),
                mistakes=[
                    Mistake(
                        "mixed divisors",
                        lambda x, y: ref.correlation(x, y) * len(x) / (len(x) - 1),
                        "Two divisors were mixed: `np.cov` divides by n - 1, and `np.std` by n.",
                    ),
                    Mistake(
                        "not centred",
                        lambda x, y: x @ y / np.sqrt((x @ x) * (y @ y)),
                        "The means were not subtracted, so shifting x would change the result.",
                    ),
                ],
                barred=FITTERS,
                method=THE_CORRELATION,
            ),
            Function(
                "fit_line",
                1.5,
                line,
                examples=[EXAMPLE, WHOLE],
                cases=samples(),
                follows=lambda slope_formula, intercept_formula, correlation, x, y: own_line(
                    slope_formula, intercept_formula, x, y, sums(x, y), correlation(x, y)
                ),
                mistakes=[Mistake(*slip) for slip in LINE_SLIPS],
                barred=FITTERS,
                method=THE_LINE,
            ),
        ),
        Derivation(
            Number(
                "galton_rho",
                0.5,
                lambda: ref.correlation(*galton()),
                follows=lambda correlation: correlation(*galton()),
                mistakes=[
                    Mistake(
                        "squared",
                        lambda: ref.correlation(*galton()) ** 2,
                        "This is the square of the correlation.",
                    ),
                    Mistake(
                        "slope",
                        lambda: line(*galton())[1],
                        "This is the slope. It equals the correlation only if the two spreads"
                        " are equal.",
                    ),
                ],
                method=THE_CORRELATION,
            ),
            Number(
                "galton_line",
                1,
                lambda: line(*galton()),
                follows=lambda fit_line: fit_line(*galton()),
                mistakes=line_mistakes(galton),
                method=THE_LINE,
            ),
            Number(
                "child_of_tall",
                0.5,
                lambda: height(line(*galton()), TALL),
                follows=lambda galton_line: height(galton_line, TALL),
                mistakes=[
                    Mistake(
                        "no intercept",
                        lambda: line(*galton())[1] * TALL,
                        "The intercept was left out of the prediction.",
                    )
                ],
                method="Put 72 into the line that predicts the child's height.",
            ),
            Number(
                "parent_of_tall",
                1,
                lambda: height(line(*galton()[::-1]), TALL),
                follows=lambda fit_line: height(fit_line(*galton()[::-1]), TALL),
                mistakes=[
                    Mistake(
                        "line inverted",
                        lambda: (TALL - line(*galton())[0]) / line(*galton())[1],
                        "This solves the first line for the parent. That line minimises errors in"
                        " the child's height, so predicting the parent takes another fit.",
                    ),
                    Mistake(
                        "same line",
                        lambda: height(line(*galton()), TALL),
                        "This is the prediction for a child again. Exchange the two roles.",
                    ),
                ],
                method="Fit a second line, with the child's height as the predictor, and put 72"
                " into it.",
            ),
        ),
        Plot("galton_plot", 2),
        Written("regression_to_the_mean", 2),
        Derivation(
            Formula(
                "slope_weight",
                1,
                lambda x_i, x_bar, S_xx: (x_i - x_bar) / S_xx,
                symbols=symbols,
                mistakes=[
                    Mistake(
                        "not centred",
                        lambda x_i, S_xx: x_i / S_xx,
                        "Adding a constant to every y leaves the slope alone. What must the weights"
                        " add up to?",
                    )
                ],
                method="Write the slope as a ratio of two sums, and split the upper one in two."
                " The part with the mean of y adds up to zero.",
            ),
            Formula(
                "slope_variance",
                1,
                lambda sigma, S_xx: sigma**2 / S_xx,
                symbols=symbols,
                follows=lambda slope_weight, sigma, S_xx: (
                    # Two points, either side of a mean of zero, that have this sum of squares.
                    sigma**2
                    * sum(slope_weight(x_i=s * (S_xx / 2) ** 0.5, x_bar=0.0) ** 2 for s in (-1, 1))
                ),
                mistakes=[
                    Mistake(
                        "standard deviation",
                        lambda sigma, S_xx: sigma / S_xx**0.5,
                        "This is the slope's standard deviation, not its variance.",
                    ),
                    Mistake(
                        "numerators not summed",
                        lambda sigma, S_xx: sigma**2 / S_xx**2,
                        "The weights' numerators were lost. What do their squares add up to?",
                    ),
                ],
                method="The responses are independent, so the variance of their weighted sum is"
                " a sum. Square each weight first.",
            ),
        ),
        Choice(
            "best_design",
            1,
            right="d",
            wrong={
                "a": "Even spacing helps to detect a curve. But how much does a point near the"
                " mean of x say about the slope?",
                "b": "A point at the mean of x has no weight in the slope.",
                "c": "The slope then rests on a single noisy point at one end. Work out the sum"
                " of squares about the mean.",
            },
        ),
        Derivation(
            law(
                "law_of_Z",
                "e",
                "Z is linear in the responses, and its denominator is not random.",
                {"h": "Z has already been divided by its own standard deviation."},
            ),
            law(
                "law_of_V",
                "f",
                "V is a sum of squares, and not a ratio of two.",
                {"g": CONSTRAINTS},
            ),
            law(
                "law_of_T",
                "b",
                "T can be negative. Write it in terms of Z and V.",
                {
                    "e": "The standard error is random too, which fattens the tails.",
                    "a": CONSTRAINTS,
                },
            ),
            law(
                "law_of_T_squared",
                "c",
                "Write the square of T in terms of Z and V. What is the law of Z squared?",
                {"d": "The numerator's degrees of freedom come first."},
            ),
        ),
        Derivation(
            Number(
                "s2_hand",
                1,
                lambda: ref.simple_regression(X, Y).noise_var,
                form="positive",
                follows=lambda line_hand: np.sum((Y - line_hand[0] - line_hand[1] * X) ** 2) / 3,
                mistakes=[
                    Mistake("divided by n", lambda: hand_rss() / 5, BY_N),
                    Mistake("divided by n - 1", lambda: hand_rss() / 4, BY_N_LESS_1),
                    Mistake(
                        "variance of y",
                        lambda: Y.var(ddof=1),
                        "This is the spread of y about its mean, not about the line.",
                    ),
                ],
                method="List the residuals of the fitted line, add their squares, and divide by"
                " their degrees of freedom.",
            ),
            Number(
                "se_hand",
                0.5,
                lambda: stderr(X, Y),
                form="positive",
                follows=lambda slope_variance, s2_hand, sums_hand: np.sqrt(
                    slope_variance(sigma=s2_hand**0.5, S_xx=sums_hand[0])
                ),
                mistakes=[
                    Mistake(
                        "no square root",
                        lambda: stderr(X, Y) ** 2,
                        "This is an estimated variance. A standard error has the slope's units.",
                    )
                ],
                method="Put s in the place of sigma in the slope's variance, and take the root.",
            ),
            Number(
                "t_hand",
                0.5,
                lambda: slope_test(X, Y, 0)[1],
                follows=lambda line_hand, se_hand: line_hand[1] / se_hand,
                mistakes=[
                    Mistake(
                        "divided by s",
                        lambda: line(X, Y)[1] / np.sqrt(hand_rss() / 3),
                        "The slope was divided by s, the spread of one point. Divide by its own"
                        " standard error.",
                    )
                ],
                method=THE_STATISTIC,
            ),
            Number(
                "p_hand",
                1,
                lambda: slope_test(X, Y, 0)[2],
                form="probability",
                tolerance=MAGNIFIED,
                follows=lambda t_hand: two_sided(t_hand, 3),
                mistakes=[
                    Mistake("one tail", lambda: slipped_test(X, Y, 0, tails=1)[2], ONE_TAIL),
                    Mistake("normal", lambda: slipped_test(X, Y, 0, df=-np.inf)[2], NORMAL),
                    Mistake("n - 1 degrees", lambda: slipped_test(X, Y, 0, df=1)[2], WRONG_DF),
                ],
                method="Sketch the t density with the residuals' degrees of freedom, and shade"
                " everything at least as far from zero as your statistic.",
            ),
        ),
        Derivation(
            Number(
                "my_line",
                1,
                lambda my: reported_line(my, my.rho * my.s_y / my.s_x),
                tolerance=MAGNIFIED,
                method=THE_LINE,
                mistakes=[
                    Mistake(
                        "correlation as slope", lambda my: reported_line(my, my.rho), RHO_AS_SLOPE
                    ),
                    Mistake(
                        "spreads exchanged",
                        lambda my: reported_line(my, my.rho * my.s_x / my.s_y),
                        EXCHANGED,
                    ),
                ],
            ),
            Number(
                "my_s2",
                1,
                lambda my: reported_rss(my) / (my.n - 2),
                form="positive",
                method="Recover the three sums of squares from the summaries, and put the best"
                " slope into the sum of squared residuals.",
                mistakes=[
                    Mistake("divided by n", lambda my: reported_rss(my) / my.n, BY_N),
                    Mistake(
                        "divided by n - 1", lambda my: reported_rss(my) / (my.n - 1), BY_N_LESS_1
                    ),
                ],
            ),
            Number(
                "my_t",
                1,
                lambda my: my.rho * np.sqrt((my.n - 2) / (1 - my.rho**2)),
                method=THE_STATISTIC,
                follows=lambda my, my_line, my_s2: (
                    my_line[1] * my.s_x * np.sqrt((my.n - 1) / my_s2)
                ),
                mistakes=[
                    Mistake(
                        "variance for sum of squares",
                        lambda my: my.rho * np.sqrt((my.n - 2) / (1 - my.rho**2) / (my.n - 1)),
                        "The standard error uses the variance of x where it needs the sum of"
                        " squares. More data should make the slope more precise.",
                    )
                ],
            ),
        ),
        Derivation(
            Function(
                "slope_test",
                2.25,
                slope_test,
                form={"se": "positive", "t": "any", "p": "probability"},
                examples=[{**EXAMPLE, "b0": 0.5}, {**WHOLE, "b0": 0.5}],
                cases=samples(lambda rng: rng.uniform(0.2, 0.7)),
                follows=own_test,
                mistakes=[
                    Mistake("divided by n", lambda *given: slipped_test(*given, divisor=0), BY_N),
                    Mistake(
                        "divided by n - 1",
                        lambda *given: slipped_test(*given, divisor=1),
                        BY_N_LESS_1,
                    ),
                    Mistake("one tail", lambda *given: slipped_test(*given, tails=1), ONE_TAIL),
                    Mistake("normal", lambda *given: slipped_test(*given, df=-np.inf), NORMAL),
                    Mistake("n - 1 degrees", lambda *given: slipped_test(*given, df=1), WRONG_DF),
                    Mistake(
                        "hypothesis ignored", lambda x, y, b0: slope_test(x, y, 0), AGAINST_ZERO
                    ),
                    Mistake(
                        "no absolute value",
                        lambda *given: (
                            *(right := slope_test(*given))[:2],
                            right[2] if right[1] > 0 else 2 - right[2],
                        ),
                        "The p-value exceeds 1 when the statistic is negative. Only its distance"
                        " from zero counts.",
                    ),
                ],
                barred=["linregress", "OLS"],
                method="Work in order: the line, the residuals, their variance estimate, the"
                " standard error, the statistic and both tails. Print each for a small"
                " example.",
            ),
            Function(
                "slope_interval",
                1.75,
                slope_interval,
                examples=[{**EXAMPLE, "level": 0.9}, {**WHOLE, "level": 0.9}],
                cases=samples(lambda rng: rng.uniform(0.7, 0.93)),
                follows=lambda fit_line, slope_test, x, y, level: around(
                    fit_line(x, y)[1], slope_test(x, y, 0.0)[0], len(x) - 2, level
                ),
                mistakes=[
                    Mistake(
                        "one tail",
                        lambda x, y, level: slope_interval(x, y, 2 * level - 1),
                        "The probability left out must be shared between the two tails.",
                    ),
                    Mistake(
                        "normal",
                        lambda x, y, level: around(line(x, y)[1], stderr(x, y), np.inf, level),
                        NORMAL,
                    ),
                    Mistake(
                        "level ignored",
                        lambda x, y, level: slope_interval(x, y, 0.95),
                        "The argument `level` is not used: this is always the 95% interval.",
                    ),
                ],
                barred=["linregress", "OLS"],
                method=THE_INTERVAL,
            ),
        ),
        Derivation(
            Number(
                "galton_t",
                0.5,
                lambda: slope_test(*galton(), 1)[1],
                follows=lambda slope_test: slope_test(*galton(), 1.0)[1],
                mistakes=[
                    Mistake("against zero", lambda: slope_test(*galton(), 0)[1], AGAINST_ZERO)
                ],
                method=THE_STATISTIC,
            ),
            Number(
                "galton_interval",
                0.5,
                lambda: slope_interval(*galton(), 0.95),
                follows=lambda slope_interval: slope_interval(*galton(), 0.95),
                mistakes=[
                    Mistake(
                        "one tail",
                        lambda: slope_interval(*galton(), 0.9),
                        "This leaves 5% in each tail. The two tails share the 5%.",
                    )
                ],
                method=THE_INTERVAL,
            ),
            Choice(
                "interval_meaning",
                1.5,
                right="ade",
                wrong={
                    "b": "In this model the true slope is fixed, and so now are the two numbers."
                    " What is left to be random?",
                    "c": "Future estimates scatter about the true slope, not about this estimate.",
                    "f": "The interval is about one parameter, and shrinks as n grows. The"
                    " variation among families does not.",
                },
            ),
        ),
        Plot("coverage_plot", 2),
        Written("reading_the_intervals", 3),
        Proof(
            "slope_clt",
            2,
            steps={"h": "", "c": "h", "f": "c", "d": "", "a": "df"},
            false={
                "b": "The exact t law needs normal errors.",
                "e": "Collecting more data does not change the law of one error. It is their"
                " weighted sum that becomes normal.",
                "g": "The weights differ from point to point. Do the terms then have the same"
                " variance?",
            },
        ),
        Plot("clt_plot", 2),
    ],
    personal=personal,
)
