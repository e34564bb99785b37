"""Poisson regression, overdispersion, the negative binomial and zero inflation."""

import random
from collections.abc import Callable
from functools import cache

import numpy as np
import scipy
from numpy.linalg import inv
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

X = with_ones(np.array([0.0, 0, 1, 1]))
YEARS = np.array([2.0, 4, 3, 5])
Y = np.array([2.0, 10, 0, 6])
SMALL_X = with_ones(np.array([-1.0, 0, 1, 2]))
SMALL_Y = np.array([0.0, 3, 1, 7])
SMALL_MU = np.array([0.5, 2, 2.5, 4])
FROM_A_FIT = Tolerance(relative=3e-3)

FROM_A_TAIL = Tolerance(relative=5e-3)
# At its defaults, Powell's method stops 0.03 from the biochemists' weights, and 0.07 with zero
# inflation. The Poisson and negative binomial weights differ by 0.05, and must be told apart.
BY_SEARCH, BY_SEARCH_INFLATED = Tolerance(absolute=0.04), Tolerance(absolute=0.08)
FROM_A_SEARCH = Tolerance(relative=1e-2)

LogPmf = Callable[[Array, Array, float], Array]


def hand_fit() -> ref.GlmFit:
    return ref.poisson(X, Y, np.log(YEARS))


def covariance(X: Array, mu: Array) -> Array:
    return np.asarray(inv((X.T * mu) @ X))


def pearson(y: Array, mu: Array, df: float = 1) -> float:
    return ref.pearson_dispersion(y, mu, 1) / df


def without_zeros(y: Array, mu: Array) -> float:
    return ref.poisson_deviance(y[y > 0], mu[y > 0])


def negbin_log_pmf(y: Array, mu: Array, alpha: float) -> Array:
    r = 1 / alpha
    ways = log_factorial(y + r - 1) - scipy.special.gammaln(r) - log_factorial(y)
    return np.asarray(ways + y * np.log(alpha * mu) - (y + r) * np.log1p(alpha * mu))


def zip_log_pmf(y: Array, mu: Array, q: float) -> Array:
    in_the_game = np.log1p(-q) + scipy.special.xlogy(y, mu) - mu - log_factorial(y)
    return np.asarray(np.where(y == 0, np.logaddexp(np.log(q), in_the_game), in_the_game))


def log_factorial(y: Array) -> Array:
    return np.asarray(scipy.special.gammaln(y + 1))


@cache
def ships() -> tuple[Array, Array, Array]:
    data = columns("count_outcomes", "ships.csv")
    levels = {"type": [1, 2, 3, 4], "year": [65, 70, 75], "period": [75]}
    X = with_ones(*(data[name][:, None] == values for name, values in levels.items()))
    return X, data["incidents"], np.log(data["service"])


@cache
def ships_fit() -> ref.GlmFit:
    return ref.poisson(*ships())


def ships_dispersion(df: float) -> float:
    return pearson(ships()[1], ships_fit().fitted, df)


def typeless() -> tuple[Array, Array, Array]:
    X, y, offset = ships()
    return np.delete(X, [1, 2, 3, 4], axis=1), y, offset


def type_rise() -> float:
    return ref.poisson(*typeless()).deviance - ships_fit().deviance


def own_rise(fit: Callable[..., Array], deviance: Callable[..., float]) -> float:
    small, big = (
        deviance(y, np.exp(X @ fit(X, y, offset) + offset))
        for X, y, offset in (typeless(), ships())
    )
    return small - big


def chi_square(rise: float, df: int = 4) -> tuple[float, float]:
    return rise, float(scipy.special.chdtrc(df, max(rise, 0)))


def quasi_f(rise: float, dispersion: float) -> tuple[float, float]:
    F = rise / 4 / dispersion
    return F, float(scipy.special.fdtrc(4, 25, max(F, 0)))


def interval(w: Array, cov: Array, inflation: float) -> Array:
    return np.asarray(np.exp(w[-1] + Z_95 * np.sqrt(inflation * cov[-1, -1]) * np.array([-1, 1])))


def ships_interval(power: float = 1) -> Array:
    fit = ships_fit()
    return interval(fit.coef, fit.cov, ships_dispersion(fit.df) ** power)


@cache
def phd() -> tuple[Array, Array]:
    data = columns("count_outcomes", "biochemists.csv")
    background = [data[name] for name in ("female", "married", "children", "prestige")]
    return with_ones(*background, data["mentor"] / 10), data["articles"]


def phd_means(w: Array) -> Array:
    return np.exp(phd()[0] @ w)


@cache
def poisson_fit() -> Array:
    return ref.poisson(*phd()).coef


@cache
def negbin_fit() -> tuple[Array, float]:
    fit = ref.negative_binomial(*phd())
    return fit.coef, fit.alpha


@cache
def zip_fit() -> tuple[Array, float]:
    fit = ref.zero_inflated_poisson(*phd())
    return fit.coef, float(fit.pi[0])


def own_fit(log_pmf: LogPmf, link: Callable[[Array], Array]) -> tuple[Array, Array]:
    b = maximiser(lambda b: log_pmf(phd()[1], phd_means(b[:6]), float(link(b[6]))).sum(), 7)
    return b[:6], link(b[6])


def zeros(log_pmf: LogPmf, w: Array, shape: float) -> float:
    return float(np.exp(log_pmf(0 * phd()[1], phd_means(w), shape)).sum())


def counts(rng: Generator, X: Array, exposed: bool = True) -> tuple[Array, Array, Array]:
    offset = np.log(rng.uniform(1, 6, len(X))) * exposed
    w = rng.uniform(0.3, 0.6, X.shape[1]) * (-1) ** np.arange(X.shape[1])
    return X, rng.poisson(np.exp(X @ w + offset)).astype(float), offset


def one_sign(rng: Generator, sign: int) -> tuple[Array, Array, Array]:
    """A stopping rule that forgets the absolute value ends after the first step on one sign."""
    X, offset = with_ones(np.arange(30.0) % 2), np.log(rng.uniform(20, 60, 30))
    return X, rng.poisson(np.exp(sign * X @ [1, 0.6] + offset)).astype(float), offset


def whole(rng: Generator) -> tuple[Array, Array, Array]:
    X, y, offset = counts(rng, with_ones(rng.integers(-2, 3, 25).astype(float)))
    return X.astype(int), y.astype(int), offset


def means(rng: Generator, low: float, high: float, zeros: int = 0) -> tuple[Array, Array]:
    mu = rng.uniform(low, high, 7)
    return np.r_[np.zeros(zeros), 1 + rng.poisson(mu[zeros:])], mu


def shaped(low: float, high: float) -> dict[str, Callable[[Generator], list[object]]]:
    return {
        "small counts with zeros": lambda rng: [*means(rng, 0.3, 3, 3), rng.uniform(low, high)],
        "large means with a zero": lambda rng: [*means(rng, 4, 12, 1), rng.uniform(low, high)],
        "y as integers": lambda rng: [
            np.r_[0, rng.integers(1, 9, 6)],
            rng.uniform(1, 9, 7),
            rng.uniform(low, high),
        ],
        "counts in the hundreds": lambda rng: [
            *np.hstack([means(rng, 0.5, 2, 1), means(rng, 200, 400)]),
            rng.uniform(low, high),
        ],
    }


def symbols(rng: Generator) -> dict[str, object]:
    ranges = {"z": (0.3, 0.9), "t": (1.5, 4), "mu": (2.2, 5), "alpha": (0.2, 0.7), "q": (0.1, 0.4)}
    return {name: rng.uniform(*ends) for name, ends in ranges.items()} | {"y": rng.integers(2, 9)}


NO_EXPOSURE = "The exposure was left out, as if every unit had been watched for as long."
RATES_AVERAGED = (
    "This averages the ships' own rates. A ship watched for longer should count for more."
)
BY_N = "This divides by the number of rows, though the fit used some of them up."
ONE_RATE = (
    "Write the log-likelihood of one fleet's two ships in terms of their common rate, and set its"
    " derivative to zero."
)
TWO_LIKELIHOODS = (
    "Write each row's log-likelihood twice, with its own count as the mean and with the fitted"
    " mean, and subtract."
)
TOTAL_VARIANCE = (
    "Condition on the hidden variable. Add the mean of the conditional variance to the variance of"
    " the conditional mean."
)
SEARCH = (
    "Search over the six weights and one unconstrained number. Transform that number inside the"
    " loss, and again at the end."
)
CHANCES = "Find each student's own probability of a zero under that fit, and add them up."
HALF = "This is the difference of the log-likelihoods. The deviance is twice that."
PEARSON = "This is Pearson's statistic, which only approximates the deviance."
RECIPROCAL = "`alpha` is acting as its reciprocal, r. A larger `alpha` should mean more variance."
NO_FACTORIAL = "The factorial was dropped. It does not move a fit, but a probability needs it."
STRUCTURAL = "This counts only the units that are out of the game. The others can give a 0 too."
BY_MEAN = "This differentiates with respect to the mean. The variable is `z`."
COMPLEMENT = "`q` is acting as the chance of being in the game. It is that of being out of it."
AVERAGE = "This gives everyone the average mean. Find each student's own chance of a zero."


def fleet_rates(y: Array, t: Array) -> Array:
    return np.asarray(y.reshape(2, 2).sum(axis=1) / t.reshape(2, 2).sum(axis=1))


def ratio(rates: Array) -> float:
    return float(rates[1] / rates[0])


def fleet_means(my: Numbers) -> Array:
    return np.asarray(my.t * fleet_rates(my.y, my.t).repeat(2))


def personal(rng: random.Random) -> dict[str, object]:
    a, b = rng.randint(1, 9), rng.randint(1, 7)
    return {"t": [a, 10 - a, b, 8 - b], "y": [rng.randint(2, 14) for _ in range(4)]}


ASSIGNMENT = Assignment(
    [
        Derivation(
            Formula(
                "log_term",
                1,
                lambda y, t, z: y * (z + np.log(t)) - t * np.exp(z),
                symbols=symbols,
                mistakes=[
                    Mistake("no exposure", lambda y, z: y * z - np.exp(z), NO_EXPOSURE),
                    Mistake(
                        "another constant dropped",
                        lambda y, t, z: y * z - t * np.exp(z),
                        "A second term that is free of `z` was dropped. Leave out only the"
                        " factorial.",
                    ),
                ],
                method="Take the logarithm of the Poisson probability, and write the mean in terms"
                " of t and z.",
            ),
            Formula(
                "slope",
                0.5,
                lambda y, t, z: y - t * np.exp(z),
                symbols=symbols,
                follows=lambda log_term, z: (log_term(z=z + 1e-4) - log_term(z=z - 1e-4)) / 2e-4,
                mistakes=[Mistake("by the mean", lambda y, t, z: y / t / np.exp(z) - 1, BY_MEAN)],
                method="Differentiate your log-likelihood with `.diff(z)`, holding y and t fixed.",
            ),
            Formula(
                "information",
                0.5,
                lambda t, z: t * np.exp(z),
                symbols=symbols,
                follows=lambda slope, z: (slope(z=z - 1e-4) - slope(z=z + 1e-4)) / 2e-4,
                mistakes=[
                    Mistake("by the mean", lambda y, t, z: y / (t * np.exp(z)) ** 2, BY_MEAN)
                ],
                method="Differentiate the slope once more, and change its sign.",
            ),
        ),
        Derivation(
            Number(
                "hand_w",
                1,
                lambda: hand_fit().coef,
                mistakes=[
                    Mistake("no exposure", lambda: ref.poisson(X, Y).coef, NO_EXPOSURE),
                    Mistake(
                        "rates averaged",
                        lambda: np.diff(np.log((Y / YEARS).reshape(2, 2).mean(1)), prepend=0),
                        RATES_AVERAGED,
                    ),
                    Mistake(
                        "two log rates",
                        lambda: hand_fit().coef.cumsum(),
                        "The second number is fleet B's own log rate. Its weight"
                        " compares it with A.",
                    ),
                ],
                method=ONE_RATE,
            ),
            Number(
                "hand_mu",
                1,
                lambda: hand_fit().fitted,
                form="positive",
                follows=lambda hand_w: YEARS * np.exp(X @ hand_w),
                mistakes=[
                    Mistake(
                        "rates for means",
                        lambda: hand_fit().fitted / YEARS,
                        "These are rates per year. A ship's mean covers all the years"
                        " it was watched.",
                    )
                ],
                method="A ship's mean depends on its fleet's rate and on how long it was watched.",
            ),
            Number(
                "hand_deviance",
                1,
                lambda: hand_fit().deviance,
                form="nonnegative",
                follows=lambda hand_mu: ref.poisson_deviance(Y, hand_mu),
                mistakes=[
                    Mistake("not doubled", lambda: hand_fit().deviance / 2, HALF),
                    Mistake("Pearson", lambda: pearson(Y, hand_fit().fitted), PEARSON),
                ],
                method=TWO_LIKELIHOODS,
            ),
        ),
        Derivation(
            Number(
                "my_ratio",
                1,
                lambda my: ratio(fleet_rates(my.y, my.t)),
                form="positive",
                method=ONE_RATE,
                mistakes=[
                    Mistake(
                        "no exposure", lambda my: ratio(fleet_rates(my.y, np.ones(4))), NO_EXPOSURE
                    ),
                    Mistake(
                        "rates averaged",
                        lambda my: ratio(fleet_rates(my.y / my.t, np.ones(4))),
                        RATES_AVERAGED,
                    ),
                ],
            ),
            Number(
                "my_dispersion",
                1,
                lambda my: pearson(my.y, fleet_means(my), 2),
                form="positive",
                method="A ship's fitted mean is its fleet's rate times its own years, and a"
                " Poisson variance equals the mean.",
                mistakes=[
                    Mistake("divided by n", lambda my: pearson(my.y, fleet_means(my), 4), BY_N),
                    Mistake(
                        "one rate counted",
                        lambda my: pearson(my.y, fleet_means(my), 3),
                        "Two rates were fitted, and each uses up a degree of freedom.",
                    ),
                ],
            ),
        ),
        Function(
            "poisson_deviance",
            2,
            ref.poisson_deviance,
            form="nonnegative",
            examples=[{"y": SMALL_Y, "mu": SMALL_MU}, {"y": SMALL_Y[1:], "mu": SMALL_MU[1:]}],
            cases={
                "positive counts": lambda rng: means(rng, 1, 30),
                "one zero": lambda rng: means(rng, 2, 9, 1),
                "many zeros": lambda rng: means(rng, 0.2, 2, 5),
                "y as integers": lambda rng: [
                    np.r_[0, rng.integers(1, 9, 6)],
                    rng.uniform(1, 9, 7),
                ],
                "counts in the hundreds": lambda rng: means(rng, 200, 400),
            },
            mistakes=[
                Mistake("not doubled", lambda y, mu: ref.poisson_deviance(y, mu) / 2, HALF),
                Mistake("Pearson", pearson, PEARSON),
                Mistake(
                    "totals assumed equal",
                    lambda y, mu: ref.poisson_deviance(y, mu) + 2 * (y - mu).sum(),
                    "A term is missing. It cancels when the means add up to the same total as the"
                    " counts, but these means need not.",
                ),
                Mistake(
                    "zeros skipped",
                    without_zeros,
                    "The zero counts were skipped. Only their logarithmic term vanishes.",
                ),
                Mistake(
                    "log of zero",
                    lambda y, mu: 2 * (y * np.log(y / mu) - y + mu).sum(),
                    "A zero count gives `nan`, since NumPy does not take 0 log 0 to be 0.",
                ),
            ],
            barred=["mean_poisson_deviance", "GLM"],
            method=TWO_LIKELIHOODS,
        ),
        Function(
            "poisson_cov",
            2,
            covariance,
            form="covariance",
            examples=[{"X": SMALL_X, "mu": SMALL_MU}],
            cases={
                "an intercept and a slope": lambda rng: [
                    with_ones(predictors(rng, 8, 1)),
                    rng.uniform(0.5, 9, 8),
                ],
                "one column": lambda rng: [predictors(rng, 5, 1), rng.uniform(0.5, 9, 5)],
                "correlated columns": lambda rng: [
                    predictors(rng, 12, 4, 0.7),
                    rng.uniform(0.5, 9, 12),
                ],
                "X as integers": lambda rng: [whole(rng)[0], rng.uniform(0.5, 9, 25)],
            },
            mistakes=[
                Mistake(
                    "not inverted",
                    lambda X, mu: inv(covariance(X, mu)),
                    "This is the information itself. More information should mean less variance.",
                ),
                Mistake(
                    "reciprocal weights",
                    lambda X, mu: covariance(X, 1 / mu),
                    "Rows with large means count for less here. On the log scale they are the"
                    " most precise.",
                ),
                Mistake(
                    "unweighted",
                    lambda X, mu: inv(X.T @ X),
                    "`mu` is not used. Each row counts by its own information.",
                ),
                Mistake(
                    "divided by n",
                    lambda X, mu: covariance(X, mu) / len(mu),
                    "There is no need to divide by n: the information is already a sum"
                    " over the rows.",
                ),
            ],
            method="Each row adds minus the second derivative in its linear predictor, times the"
            " outer product of its row. Invert the total.",
        ),
        Function(
            "fit_poisson",
            3,
            lambda X, y, offset: ref.poisson(X, y, offset).coef,
            tolerance=FITTED,
            examples=[{"X": SMALL_X, "y": SMALL_Y, "offset": np.array([0.5, 1.5, 0.2, 1])}],
            cases={
                "an intercept and a slope": lambda rng: counts(
                    rng, with_ones(predictors(rng, 20, 1))
                ),
                "one column and no intercept": lambda rng: counts(rng, predictors(rng, 15, 1)),
                "correlated columns": lambda rng: counts(
                    rng, with_ones(predictors(rng, 40, 3, 0.6))
                ),
                "an offset of zero": lambda rng: counts(
                    rng, with_ones(predictors(rng, 30, 2)), exposed=False
                ),
                "every weight positive": lambda rng: one_sign(rng, 1),
                "every weight negative": lambda rng: one_sign(rng, -1),
                "X and y as integers": whole,
            },
            follows=lambda poisson_cov, X, y, offset: iterate(
                lambda w: poisson_cov(X, mu := np.exp(X @ w + offset)) @ X.T @ (y - mu),
                np.zeros(X.shape[1]),
                cap=100,
            ),
            mistakes=[
                Mistake("no exposure", lambda X, y, offset: ref.poisson(X, y).coef, NO_EXPOSURE),
                Mistake(
                    "offset subtracted",
                    lambda X, y, offset: ref.poisson(X, y, -offset).coef,
                    "The offset has the wrong sign: a longer exposure should raise the mean.",
                ),
                Mistake(
                    "offset taken for the exposure",
                    lambda X, y, offset: ref.poisson(X, y, np.log(offset)).coef,
                    "`offset` was used as the exposure. It is already the exposure's logarithm.",
                ),
            ],
            barred=["minimize", "PoissonRegressor", "Poisson", "GLM"],
            method="Work out the means afresh at each step, offset included, and stop only when"
            " every entry of the step is small in size.",
        ),
        Derivation(
            Number(
                "w_ships",
                1,
                lambda: ships_fit().coef,
                tolerance=FITTED,
                follows=lambda fit_poisson: fit_poisson(*ships()),
                mistakes=[
                    Mistake("no exposure", lambda: ref.poisson(*ships()[:2]).coef, NO_EXPOSURE)
                ],
                method="The response is `incidents`, and the offset must be on the log scale.",
            ),
            Number(
                "mu_ships",
                0.5,
                lambda: ships_fit().fitted,
                form="positive",
                tolerance=FROM_A_FIT,
                follows=lambda w_ships: np.exp(ships()[0] @ w_ships + ships()[2]),
                mistakes=[
                    Mistake(
                        "rates for means",
                        lambda: np.exp(ships()[0] @ ships_fit().coef),
                        "These are rates per month. A mean covers all of a row's months"
                        " of service.",
                    ),
                    Mistake("no exposure", lambda: ref.poisson(*ships()[:2]).fitted, NO_EXPOSURE),
                ],
                method="Exponentiate the linear predictor together with the offset.",
            ),
            Number(
                "ships_deviance",
                0.5,
                lambda: ships_fit().deviance,
                form="nonnegative",
                follows=lambda poisson_deviance, mu_ships: poisson_deviance(ships()[1], mu_ships),
                mistakes=[
                    Mistake("not doubled", lambda: ships_fit().deviance / 2, HALF),
                    Mistake("Pearson", lambda: ships_dispersion(1), PEARSON),
                ],
                method="Compare the 34 counts with their fitted means, not with the fitted rates.",
            ),
            Number(
                "ships_df",
                0.5,
                lambda: ships_fit().df,
                mistakes=[
                    Mistake(
                        "intercept counted twice",
                        lambda: ships_fit().df - 1,
                        "One too few. The intercept is among the columns, and the offset has no"
                        " weight to estimate.",
                    )
                ],
                method="Count the rows of the design, and the weights that were estimated.",
            ),
        ),
        Derivation(
            Number(
                "dispersion",
                1,
                lambda: ships_dispersion(ships_fit().df),
                form="positive",
                tolerance=FROM_A_FIT,
                follows=lambda mu_ships, ships_df: pearson(ships()[1], mu_ships, ships_df),
                mistakes=[
                    Mistake(
                        "divided by n",
                        lambda: ships_dispersion(34),
                        BY_N,
                    ),
                    Mistake(
                        "from the deviance",
                        lambda: ships_fit().deviance / ships_fit().df,
                        "This estimate uses the deviance. The question asks for"
                        " Pearson's residuals.",
                    ),
                ],
                method="Use the fitted means, exposure included, both in each residual and in its"
                " scale.",
            ),
            Number(
                "period_interval",
                1.5,
                ships_interval,
                tolerance=FROM_A_FIT,
                follows=lambda poisson_cov, w_ships, mu_ships, dispersion: interval(
                    w_ships, poisson_cov(ships()[0], mu_ships), dispersion
                ),
                mistakes=[
                    Mistake(
                        "dispersion unused",
                        lambda: ships_interval(0),
                        "This is the plain Poisson interval, which ignores the overdispersion.",
                    ),
                    Mistake(
                        "standard error times the dispersion",
                        lambda: ships_interval(2),
                        "The dispersion multiplies the variance, not the standard error.",
                    ),
                    Mistake(
                        "left on the log scale",
                        lambda: np.log(ships_interval()),
                        "This is the interval for the weight. Turn it into one for the ratio.",
                    ),
                ],
                method="Take the last weight and its inflated variance, form the interval on the"
                " log scale, and transform its ends.",
            ),
        ),
        Derivation(
            Number(
                "type_test",
                1,
                lambda: chi_square(type_rise()),
                form={"statistic": "any", "p": "probability"},
                tolerance=FROM_A_TAIL,
                follows=lambda fit_poisson, poisson_deviance: chi_square(
                    own_rise(fit_poisson, poisson_deviance)
                ),
                method="Keep the ones, the other predictors and the offset. Count the degrees of"
                " freedom as the columns that were dropped.",
                mistakes=[
                    Mistake(
                        "one degree of freedom",
                        lambda: chi_square(type_rise(), 1),
                        "The p-value is for one weight. The hypothesis sets several to zero.",
                    ),
                    Mistake(
                        "doubled again",
                        lambda: chi_square(2 * type_rise()),
                        "The rise was doubled, but a deviance has the factor of 2 in it already.",
                    ),
                ],
            ),
            Number(
                "type_quasi",
                1,
                lambda: quasi_f(type_rise(), ships_dispersion(25)),
                form={"F": "any", "p": "probability"},
                tolerance=FROM_A_TAIL,
                follows=lambda type_test, dispersion: quasi_f(type_test[0], dispersion),
                method="Compare the rise for each dropped column with the dispersion, which has"
                " the bigger model's residual degrees of freedom.",
                mistakes=[
                    Mistake(
                        "not per column",
                        lambda: quasi_f(4 * type_rise(), ships_dispersion(25)),
                        "An F statistic divides its numerator by that numerator's degrees of"
                        " freedom too.",
                    )
                ],
            ),
        ),
        Choice(
            "without_offset",
            1,
            right="a",
            wrong={
                "b": "Overdispersion alone leaves the weights consistent. Is the mean the same?",
                "c": "That holds only if every row has the same exposure. Look at `service`.",
                "d": "An offset is no weight on a row. Work out each type's incidents per month.",
            },
        ),
        Derivation(
            Formula(
                "negbin_variance",
                1,
                lambda mu, alpha: mu + alpha * mu**2,
                symbols=symbols,
                mistakes=[
                    Mistake("reciprocal", lambda mu, alpha: mu + mu**2 / alpha, RECIPROCAL),
                    Mistake(
                        "factor not squared",
                        lambda mu, alpha: mu + alpha * mu,
                        "What does multiplying a variable by a constant do to its variance?",
                    ),
                    Mistake(
                        "no Poisson noise",
                        lambda mu, alpha: alpha * mu**2,
                        "This is the variance of the conditional mean alone. Given u, the count"
                        " still varies.",
                    ),
                ],
                method=TOTAL_VARIANCE,
            ),
            Formula(
                "zip_mean",
                0.5,
                lambda mu, q: (1 - q) * mu,
                symbols=symbols,
                mistakes=[Mistake("complement", lambda mu, q: q * mu, COMPLEMENT)],
                method="Average the means of the two kinds of unit, each with its probability.",
            ),
            Formula(
                "zip_variance",
                1,
                lambda mu, q: (1 - q) * mu * (1 + q * mu),
                symbols=symbols,
                follows=lambda zip_mean, mu: zip_mean() * (1 + mu - zip_mean()),
                mistakes=[
                    Mistake(
                        "within the groups only",
                        lambda mu, q: (1 - q) * mu,
                        "This is the average variance within the two kinds of unit. Their means"
                        " differ too.",
                    )
                ],
                method=TOTAL_VARIANCE,
            ),
        ),
        Proof(
            "excess_zeros",
            3,
            steps={"i": "", "f": "", "a": "", "h": "a", "d": "h", "c": "dfi"},
            false={
                "b": "An expectation passes through a linear function, not through a curved one.",
                "e": "A count that is always 1 or 1000 can have a huge variance and no zeros.",
                "g": "Adding variables is not mixing their distributions. Compare this count's"
                " variance with its mean.",
                "j": "Try a decreasing straight line. Which property of the curve matters?",
            },
        ),
        Derivation(
            Function(
                "negbin_log_pmf",
                2,
                negbin_log_pmf,
                examples=[{"y": SMALL_Y, "mu": SMALL_MU, "alpha": 0.4}],
                cases=shaped(0.2, 0.8)
                | {"alpha above 1": lambda rng: [*means(rng, 1, 9, 2), rng.uniform(1.5, 3)]},
                mistakes=[
                    Mistake(
                        "reciprocal", lambda y, mu, a: negbin_log_pmf(y, mu, 1 / a), RECIPROCAL
                    ),
                    Mistake(
                        "no factorial",
                        lambda y, mu, a: negbin_log_pmf(y, mu, a) + log_factorial(y),
                        NO_FACTORIAL,
                    ),
                ],
                barred=["pmf", "logpmf"],
                method="Multiply the Poisson probability by the gamma density, collect the powers"
                " of u and the exponents, and integrate. Check that your probabilities add up to"
                " 1.",
            ),
            Function(
                "zip_log_pmf",
                2,
                zip_log_pmf,
                examples=[{"y": SMALL_Y, "mu": SMALL_MU, "q": 0.3}],
                cases=shaped(0.1, 0.4)
                | {"q above a half": lambda rng: [*means(rng, 1, 5, 3), rng.uniform(0.6, 0.9)]},
                mistakes=[
                    Mistake(
                        "structural zeros only",
                        lambda y, mu, q: np.where(y == 0, np.log(q), zip_log_pmf(y, mu, q)),
                        STRUCTURAL,
                    ),
                    Mistake("complement", lambda y, mu, q: zip_log_pmf(y, mu, 1 - q), COMPLEMENT),
                    Mistake(
                        "positive counts not scaled",
                        lambda y, mu, q: zip_log_pmf(y, mu, q) - (y > 0) * np.log1p(-q),
                        "These probabilities add up to more than 1. A positive count needs the unit"
                        " to be in the game.",
                    ),
                    Mistake(
                        "no factorial",
                        lambda y, mu, q: zip_log_pmf(y, mu, q) + log_factorial(y),
                        NO_FACTORIAL,
                    ),
                ],
                barred=["pmf", "logpmf"],
                method="A zero can arise in two ways, and a positive count in one. Keep the"
                " factorial on the log scale.",
            ),
        ),
        Derivation(
            Number(
                "w_phd",
                0.5,
                poisson_fit,
                tolerance=BY_SEARCH,
                follows=lambda fit_poisson: fit_poisson(*phd(), 0 * phd()[1]),
                mistakes=[
                    Mistake(
                        "offset of 1",
                        lambda: poisson_fit() - np.eye(6)[0],
                        "This uses an offset of 1. It is the exposure that is 1, not"
                        " its logarithm.",
                    )
                ],
                method="Fit `articles` on `X_phd`, with the same exposure for everyone.",
            ),
            Number(
                "negbin_fit",
                1.5,
                negbin_fit,
                form={"w": "any", "alpha": "positive"},
                tolerance=BY_SEARCH,
                follows=lambda negbin_log_pmf: own_fit(negbin_log_pmf, np.exp),
                mistakes=[
                    Mistake(
                        "reciprocal", lambda: (negbin_fit()[0], 1 / negbin_fit()[1]), RECIPROCAL
                    ),
                    Mistake(
                        "left on the log scale",
                        lambda: (negbin_fit()[0], np.log(negbin_fit()[1])),
                        "The last number is the optimiser's own parameter. Turn it into `alpha`.",
                    ),
                    Mistake(
                        "Poisson weights",
                        lambda: (poisson_fit(), negbin_fit()[1]),
                        "These are the Poisson weights. Fit the weights together with `alpha`.",
                    ),
                ],
                method=SEARCH,
            ),
            Number(
                "zip_fit",
                1.5,
                zip_fit,
                form={"w": "any", "q": "probability"},
                tolerance=BY_SEARCH_INFLATED,
                follows=lambda zip_log_pmf: own_fit(zip_log_pmf, ref.sigmoid),
                mistakes=[
                    Mistake("complement", lambda: (zip_fit()[0], 1 - zip_fit()[1]), COMPLEMENT)
                ],
                method=SEARCH,
            ),
        ),
        Derivation(
            Number(
                "zeros_poisson",
                0.5,
                lambda: np.exp(-phd_means(poisson_fit())).sum(),
                tolerance=FROM_A_SEARCH,
                follows=lambda w_phd: np.exp(-phd_means(w_phd)).sum(),
                mistakes=[Mistake("average mean", lambda: 915 * np.exp(-phd()[1].mean()), AVERAGE)],
                method=CHANCES,
            ),
            Number(
                "zeros_negbin",
                0.5,
                lambda: zeros(negbin_log_pmf, *negbin_fit()),
                tolerance=FROM_A_SEARCH,
                follows=lambda negbin_log_pmf, negbin_fit: zeros(negbin_log_pmf, *negbin_fit),
                mistakes=[
                    Mistake(
                        "reciprocal",
                        lambda: zeros(negbin_log_pmf, negbin_fit()[0], 1 / negbin_fit()[1]),
                        RECIPROCAL,
                    )
                ],
                method=CHANCES,
            ),
            Number(
                "zeros_zip",
                0.5,
                lambda: zeros(zip_log_pmf, *zip_fit()),
                tolerance=FROM_A_SEARCH,
                follows=lambda zip_log_pmf, zip_fit: zeros(zip_log_pmf, *zip_fit),
                mistakes=[Mistake("structural zeros only", lambda: 915 * zip_fit()[1], STRUCTURAL)],
                method=CHANCES,
            ),
        ),
        Plot("frequencies", 2),
        Written("which_model", 3),
    ],
    personal=personal,
)
