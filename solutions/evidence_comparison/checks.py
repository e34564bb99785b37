"""Comparing models by their evidence."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.linalg import det, slogdet, solve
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
    Tolerance,
    Written,
)

Evidence = Callable[..., Any]

X_HAND = np.array([[1.0], [2.0]])
Y_HAND = np.array([1.0, 3.0])
X = np.array([[1.0, 2.0], [3.0, 1.0], [2.0, 4.0]])
Y = np.array([5.0, 8.0, 11.0])
WILD = np.array([5.0, -8.0, 1.0])
COLUMN = X[:, 0]
Y_SIM = np.array(
    [-0.25, -0.32, -0.17, -0.57, 0.61, 0.56, 0.3, 0.69, 0.68, 0.59, 1.09, 0.88, 0.99, 0.99, 1.41]
)

FROM_LOGS = Tolerance(relative=0.01, typed=True)
"""For a probability, which may be worked from log evidences rounded to two decimals."""


def covariance(X: Array, noise_var: float, prior_var: float) -> Array:
    return prior_var * X @ X.T + noise_var * np.eye(len(X))


def log_density(C: Array, y: Array, constant: float = 1, log_det: float = 1) -> float:
    """The normal log-density, with weights on two of its terms."""
    y = y.ravel()
    terms = constant * len(y) * np.log(2 * np.pi) + log_det * slogdet(C)[1] + y @ solve(C, y)
    return float(-terms / 2)


def reweighted(X: Array, y: Array, s: float, t: float, /, **weights: float) -> float:
    return log_density(covariance(X, s, t), y, **weights)


def by_hand(**weights: float) -> float:
    return reweighted(X_HAND, Y_HAND, 0.5, 2, **weights)


def by_determinant(X: Array, y: Array, s: float, t: float) -> Any:
    return reweighted(X, y, s, t, log_det=0) - np.log(det(covariance(X, s, t))) / 2


def lost_in_det(X: Array, s: float, t: float) -> Any:
    """Zero, unless the determinant of the posterior precision overflows."""
    precision = X.T @ X / s + np.eye(X.shape[1]) / t
    return slogdet(precision)[1] - np.log(det(precision))


def both(y: Array, evidence: Evidence = ref.log_evidence, first_var: float = 0.01) -> Array:
    return np.array([evidence(X, y, noise_var, 100.0) for noise_var in (first_var, 1.0)])


def tie(u: Array, evidence: Evidence = ref.log_evidence, first_var: float = 0.01) -> Any:
    """The log Bayes factor at y = c u is linear in the square of c."""
    at_0, at_10 = (np.diff(both(c * u, evidence, first_var))[0] for c in (0, 10))
    return 10 * np.sqrt(at_0 / (at_0 - at_10))


def as_before(recipe: Evidence, y: Array) -> Evidence:
    """Follows the student's function, and the noise variance that they gave M1 in `log_ev_m1`."""

    def follows(log_evidence: Evidence, log_ev_m1: float) -> Any:
        took_sd = abs(log_ev_m1 - log_evidence(X, Y, 0.1, 100.0)) < 0.01
        return recipe(y, log_evidence, 0.1 if took_sd else 0.01)

    return follows


def mine(my: Any, evidence: Evidence = ref.log_evidence) -> Array:
    return np.array([evidence(my.x[:, None], my.y, each, my.prior_var) for each in my.noise_vars])


def first_wins(log_evidences: Array, prior: float = 0.5) -> float:
    return float(ref.model_probabilities(log_evidences, [prior, 1 - prior])[0])


def polynomials(measure: Evidence, noise_var: float = 0.0625) -> Array:
    designs = [np.vander(np.linspace(-1, 1, 15), k + 1, increasing=True) for k in (1, 5)]
    return np.array([measure(design, Y_SIM, noise_var, 100.0) for design in designs])


def best_fit(X: Array, y: Array, noise_var: float, prior_var: float) -> float:
    return ref.log_likelihood(X, y, ref.least_squares(X, y), noise_var)


def occam_plus(extra: Callable[[Array, Array, float], Any]) -> Evidence:
    """A mistake that adds `extra(m, S, prior_var)` to the log Occam factor."""

    def terms(X: Array, y: Array, s: float, t: float) -> tuple[float, float]:
        fit, occam = ref.evidence_terms(X, y, s, t)
        return fit, occam + extra(*ref.posterior(X, y, s, t), t)

    return terms


def personal(rng: random.Random) -> dict[str, object]:
    x = rng.sample([-2, -1, 1, 2, 3], 2)
    # At right angles to x, the quadratic form would not depend on the prior.
    y = rng.choice([[a, b] for a in range(-2, 5) for b in range(-2, 5) if a * x[0] + b * x[1]])
    return {
        "x": x,
        "y": y,
        "prior_var": rng.randint(2, 4),
        "noise_vars": [rng.choice([0.25, 0.5]), rng.choice([2, 3])],
        "prior_m1": rng.choice([0.2, 0.25, 0.75, 0.8]),
    }


def regression(rng: Generator, n: int, d: int, shared: float = 0, size: float = 2) -> list[Any]:
    design = rng.normal(size=(n, d)) + shared * rng.normal(size=(n, 1))
    return [design, rng.normal(1, size, size=n), rng.uniform(0.2, 0.6), rng.uniform(2.5, 5)]


def precise(rng: Generator) -> list[Any]:
    design = rng.normal(size=(130, 2))
    return [design, design @ rng.normal(size=2) + rng.normal(0, 0.03, size=130), 0.001, 2.0]


def wide(rng: Generator) -> list[Any]:
    return [rng.normal(size=(100, 120)), rng.normal(0, 10, size=100), 0.001, 2.0]


def one_column(rng: Generator) -> dict[str, Any]:
    return {"xx": rng.uniform(3, 6), "xy": rng.uniform(8, 12), "sigma": rng.uniform(1.3, 2)}


def contest(rng: Generator, k: int, level: float) -> list[Array]:
    return [rng.normal(level, 1.5, size=k), rng.dirichlet(np.full(k, 3))]


def symbols(rng: Generator) -> dict[str, Any]:
    n, d = rng.integers(4, 7), rng.integers(2, 4)
    matrices = {"X": rng.normal(size=(n, d)), "y": rng.normal(size=(n, 1))}
    return matrices | {"sigma": rng.uniform(1.3, 2), "tau": rng.uniform(0.3, 0.7), "n": n, "d": d}


NO_CONSTANT = "The normalising constant, the one with pi in it, was dropped. Keep every constant."
ONE_CONSTANT = "This has the constant of a normal density in one dimension. Count the responses."
NO_DETERMINANT = "The determinant's term is missing. It is what makes a wide model pay."
WHOLE_DETERMINANT = "The determinant counts double. In the density it stands under a square root."
SWAPPED = "The two variances have changed places. Which of them passes through the inputs?"
SD_FOR_VARIANCE = "0.1 was used as the noise variance of M1. It is the standard deviation."
SCIPY_SCALE = "The noise variance was used as a standard deviation. SciPy's `scale` is one."
EQUAL_PRIORS = "The models were taken to be equally probable beforehand. Use their priors."
OTHER_MODEL = "This is the probability of M2. The question asks about M1."

REGRESSIONS = {
    "more rows than columns": lambda rng: regression(rng, 9, 3),
    "more columns than rows": lambda rng: regression(rng, 3, 5),
    "one column": lambda rng: regression(rng, 5, 1),
    "correlated columns": lambda rng: regression(rng, 8, 4, shared=3),
    "arrays of integers": lambda rng: [
        rng.integers(-3, 4, size=(5, 2)),
        rng.integers(1, 9, size=5),
        0.7,
        3,
    ],
    "120 weights and little noise": wide,
}
EXAMPLE = {
    "X": np.array([[1.0, -2], [1, 1], [2, 3]]),
    "y": np.array([0.0, 2, 6]),
    "noise_var": 0.4,
    "prior_var": 3.0,
}


WHOLE = {
    "X": np.array([[1, 3], [2, -1], [0, 2]]),
    "y": np.array([4, 1, 5]),
    "noise_var": 0.7,
    "prior_var": 3,
}
MANY_WEIGHTS = {
    "X": np.ones((2, 120)),
    "y": np.array([1.0, 3]),
    "noise_var": 0.4,
    "prior_var": 0.001,
}
OVERFLOW = (
    "With many weights, a d by d determinant leaves the range of floating point before its"
    " logarithm is taken."
)
AS_A_DENSITY = (
    "Write down the covariance of the responses, from the variances and not the standard"
    " deviations. Then add up the three terms of a normal log-density."
)
BY_BAYES = (
    "Multiply each evidence by its model's prior probability, and rescale the products to add up"
    " to 1."
)


def noise_levels(name: str, y: Array) -> Number:
    return Number(
        name,
        1,
        lambda: both(y),
        tolerance=LOG,
        follows=as_before(both, y),
        method=AS_A_DENSITY,
        mistakes=[Mistake("sd for variance", lambda: both(y, first_var=0.1), SD_FOR_VARIANCE)],
    )


def crossing(name: str, u: Array) -> Number:
    return Number(
        name,
        1,
        lambda: tie(u),
        form="positive",
        follows=as_before(tie, u),
        method="Only one term of a normal log-density depends on y. Write the difference of the"
        " two log evidences as a function of c, and set it to zero.",
        mistakes=[
            Mistake("sd for variance", lambda: tie(u, first_var=0.1), SD_FOR_VARIANCE),
            Mistake(
                "square of the scale",
                lambda: tie(u) ** 2,
                "This is the square of the scale. The responses enter the exponent twice.",
            ),
        ],
    )


ASSIGNMENT = Assignment(
    [
        Derivation(
            Number(
                "C_hand",
                1,
                lambda: covariance(X_HAND, 0.5, 2),
                form="covariance",
                mistakes=[
                    Mistake(
                        "responses independent",
                        lambda: np.diag(np.diag(covariance(X_HAND, 0.5, 2))),
                        "The responses are independent only once w is known. Here both contain"
                        " the same unknown w.",
                    ),
                    Mistake(
                        "noise on every entry",
                        lambda: covariance(X_HAND, 0, 2) + 0.5,
                        "The noise was added to the covariance between the responses, but each"
                        " has noise of its own.",
                    ),
                    Mistake("variances swapped", lambda: covariance(X_HAND, 2, 0.5), SWAPPED),
                ],
                method="Write each response as its input times w, plus its own noise, and expand"
                " the covariance of each pair.",
            ),
            Number(
                "log_ev_hand",
                1.5,
                lambda: ref.log_evidence(X_HAND, Y_HAND, 0.5, 2),
                tolerance=LOG,
                follows=lambda C_hand: log_density(C_hand, Y_HAND),
                mistakes=[
                    Mistake("no constant", lambda: by_hand(constant=0), NO_CONSTANT),
                    Mistake(
                        "constant of one dimension", lambda: by_hand(constant=0.5), ONE_CONSTANT
                    ),
                    Mistake("no determinant", lambda: by_hand(log_det=0), NO_DETERMINANT),
                    Mistake(
                        "determinant not halved", lambda: by_hand(log_det=2), WHOLE_DETERMINANT
                    ),
                ],
                method=AS_A_DENSITY,
            ),
        ),
        Proof(
            "evidence_is_normal",
            2,
            steps={"h": "", "g": "", "b": "g", "e": "", "a": "beh"},
            false={
                "c": "Mix two narrow normal laws whose means are far apart. How many peaks has"
                " the result?",
                "d": "The responses are independent given w. The integral averages over the w"
                " that they share.",
                "f": "With more rows than columns, some nonzero v is orthogonal to every column"
                " of X.",
                "i": "An integral depends on the width of a peak as well as on its height.",
            },
        ),
        Derivation(
            Formula(
                "marginal_cov",
                1,
                lambda X, sigma, tau: covariance(X, sigma**2, tau**2),
                symbols=symbols,
                mistakes=[
                    Mistake(
                        "standard deviations for variances",
                        lambda X, sigma, tau: covariance(X, sigma, tau),
                        "`sigma` and `tau` stand where variances belong.",
                    ),
                    Mistake(
                        "variances swapped",
                        lambda X, sigma, tau: covariance(X, tau**2, sigma**2),
                        SWAPPED,
                    ),
                    Mistake(
                        "wrong side",
                        lambda X, sigma, tau: covariance(X.T, sigma**2, tau**2),
                        "This has a row for each weight. It needs one for each response.",
                    ),
                ],
                method="The signal and the noise are independent, so find the covariance of"
                " each. The signal is a linear map of w.",
            ),
            Formula(
                "log_marginal",
                1.5,
                lambda X, y, sigma, tau: ref.log_evidence(X, y[:, 0], sigma**2, tau**2),
                symbols=symbols,
                follows=lambda marginal_cov, y: log_density(marginal_cov(), y),
                mistakes=[
                    Mistake(
                        "no constant",
                        lambda X, y, sigma, tau: reweighted(X, y, sigma**2, tau**2, constant=0),
                        NO_CONSTANT,
                    ),
                    Mistake(
                        "constant of one dimension",
                        lambda X, y, sigma, tau, n: reweighted(
                            X, y, sigma**2, tau**2, constant=1 / n
                        ),
                        ONE_CONSTANT,
                    ),
                    Mistake(
                        "d for n",
                        lambda X, y, sigma, tau, n, d: reweighted(
                            X, y, sigma**2, tau**2, constant=d / n
                        ),
                        "The constant counts the weights. This is a density of the responses.",
                    ),
                    Mistake(
                        "determinant not halved",
                        lambda X, y, sigma, tau: reweighted(X, y, sigma**2, tau**2, log_det=2),
                        WHOLE_DETERMINANT,
                    ),
                ],
                method="Take the logarithm of the normal density in n dimensions. It has three"
                " terms: a constant, a determinant and a quadratic form.",
            ),
        ),
        Formula(
            "best_prior_var",
            2,
            lambda xx, xy, sigma: (xy / xx) ** 2 - sigma**2 / xx,
            symbols=one_column,
            method="Only the coordinate of y along x has a law that depends on the prior. Which"
            " variance makes one observed normal value most probable?",
            mistakes=[
                Mistake(
                    "noise forgotten",
                    lambda xx, xy: (xy / xx) ** 2,
                    "This puts all of the least-squares weight down to the prior. Part of its"
                    " size is noise.",
                ),
                Mistake(
                    "variance along x",
                    lambda xx, xy: xy**2 / xx,
                    "This is the best variance for the coordinate of y along x. Solve for the"
                    " prior variance within it.",
                ),
            ],
        ),
        Function(
            "log_evidence",
            3,
            ref.log_evidence,
            examples=[
                EXAMPLE,
                EXAMPLE | {"y": np.array([90.0, -70, 40])},
                EXAMPLE | {"X": np.ones((120, 1)), "y": np.full(120, 2.0), "noise_var": 0.001},
                WHOLE,
                MANY_WEIGHTS,
            ],
            cases=REGRESSIONS
            | {
                "an evidence too small for floating point": lambda rng: regression(
                    rng, 8, 2, size=60
                ),
                "a determinant too small for floating point": precise,
            },
            mistakes=[
                Mistake("no constant", partial(reweighted, constant=0), NO_CONSTANT),
                Mistake("no determinant", partial(reweighted, log_det=0), NO_DETERMINANT),
                Mistake(
                    "determinant not halved", partial(reweighted, log_det=2), WHOLE_DETERMINANT
                ),
                Mistake(
                    "determinant halved twice",
                    partial(reweighted, log_det=0.5),
                    "The determinant counts half as much as it should. That of a Cholesky factor is"
                    " already a square root.",
                ),
                Mistake(
                    "variances swapped", lambda X, y, s, t: ref.log_evidence(X, y, t, s), SWAPPED
                ),
                Mistake(
                    "variances squared",
                    lambda X, y, s, t: ref.log_evidence(X, y, s**2, t**2),
                    "The two arguments were squared, but they are variances already.",
                ),
                Mistake(
                    "determinant underflows",
                    by_determinant,
                    "With many rows the determinant rounds to zero before its logarithm is taken.",
                ),
                Mistake(
                    "density underflows",
                    lambda X, y, s, t: np.log(np.exp(ref.log_evidence(X, y, s, t))),
                    "For improbable responses the density rounds to zero before its logarithm is"
                    " taken. Work with logarithms from the start.",
                ),
                Mistake(
                    "precision overflows",
                    lambda X, y, s, t: ref.log_evidence(X, y, s, t) + lost_in_det(X, s, t),
                    OVERFLOW,
                ),
            ],
            barred=["multivariate_normal", "GaussianProcessRegressor"],
            method=AS_A_DENSITY,
        ),
        Derivation(
            Number(
                "log_ev_m1",
                1,
                lambda: both(Y)[0],
                tolerance=LOG,
                follows=lambda log_evidence: both(Y, log_evidence)[0],
                mistakes=[
                    Mistake("sd for variance", lambda: both(Y, first_var=0.1)[0], SD_FOR_VARIANCE)
                ],
                method=AS_A_DENSITY,
            ),
            Number(
                "log_ev_m2",
                0.5,
                lambda: both(Y)[1],
                tolerance=LOG,
                follows=lambda log_evidence: both(Y, log_evidence)[1],
                mistakes=[
                    Mistake(
                        "prior sd for variance",
                        lambda: ref.log_evidence(X, Y, 1, 10),
                        "The prior's standard deviation was passed where its variance belongs.",
                    )
                ],
                method=AS_A_DENSITY,
            ),
        ),
        Derivation(
            Number(
                "log_bayes_factor",
                1,
                lambda: both(Y)[1] - both(Y)[0],
                tolerance=LOG,
                follows=lambda log_ev_m1, log_ev_m2: log_ev_m2 - log_ev_m1,
                mistakes=[
                    Mistake(
                        "upside down",
                        lambda: both(Y)[0] - both(Y)[1],
                        "This is for M1 against M2. It should be positive when M2 is favoured.",
                    ),
                    Mistake(
                        "ratio of logarithms",
                        lambda: both(Y)[1] / both(Y)[0],
                        "This is the ratio of the logarithms, not the logarithm of the ratio.",
                    ),
                ],
                method="Take the logarithm of the ratio that defines the Bayes factor, and keep"
                " track of which model is on top.",
            ),
            Number(
                "p_m1",
                1,
                lambda: first_wins(both(Y)),
                form="probability",
                tolerance=FROM_LOGS,
                follows=lambda log_bayes_factor: first_wins(np.array([0, log_bayes_factor])),
                mistakes=[
                    Mistake("other model", lambda: 1 - first_wins(both(Y)), OTHER_MODEL),
                    Mistake(
                        "logarithms normalised",
                        lambda: both(Y)[0] / both(Y).sum(),
                        "The log evidences were scaled to add up to 1. Bayes' rule weighs the"
                        " evidences themselves.",
                    ),
                ],
                method=BY_BAYES,
            ),
        ),
        Derivation(
            Number(
                "my_log_evs",
                1.5,
                lambda my: mine(my),
                tolerance=LOG,
                follows=lambda my, log_evidence: mine(my, log_evidence),
                mistakes=[
                    Mistake(
                        "no constant",
                        lambda my: mine(my, partial(reweighted, constant=0)),
                        NO_CONSTANT,
                    ),
                    Mistake(
                        "determinant not halved",
                        lambda my: mine(my, partial(reweighted, log_det=2)),
                        WHOLE_DETERMINANT,
                    ),
                ],
                method=AS_A_DENSITY,
            ),
            Number(
                "my_p_m1",
                1,
                lambda my: first_wins(mine(my), my.prior_m1),
                form="probability",
                tolerance=FROM_LOGS,
                follows=lambda my, my_log_evs: first_wins(my_log_evs, my.prior_m1),
                mistakes=[
                    Mistake("equal priors", lambda my: first_wins(mine(my)), EQUAL_PRIORS),
                    Mistake(
                        "other model", lambda my: 1 - first_wins(mine(my), my.prior_m1), OTHER_MODEL
                    ),
                    Mistake(
                        "odds",
                        lambda my: 1 / (1 / first_wins(mine(my), my.prior_m1) - 1),
                        "These are the odds on M1. Turn them into a probability.",
                    ),
                ],
                method=BY_BAYES,
            ),
        ),
        Function(
            "model_probabilities",
            2,
            ref.model_probabilities,
            form="probability",
            examples=[
                {"log_evidences": np.array([-3.0, -1, -2]), "priors": np.array([0.5, 0.2, 0.3])},
                {"log_evidences": np.array([-900.0, -901]), "priors": np.array([0.4, 0.6])},
                {"log_evidences": np.array([-4.0, -4000, -5]), "priors": np.array([0.1, 0.6, 0.3])},
            ],
            cases={
                "log evidences of moderate size": lambda rng: contest(rng, 4, -10),
                "log evidences far below zero": lambda rng: contest(rng, 2, -5000),
                "log evidences far above zero": lambda rng: contest(rng, 3, 2000),
                "one model far behind the rest": lambda rng: [
                    rng.normal([-20, -3000, -20, -20], 1.5),
                    rng.dirichlet(np.full(4, 3)),
                ],
            },
            mistakes=[
                Mistake(
                    "equal priors", lambda logs, priors: ref.model_probabilities(logs), EQUAL_PRIORS
                ),
                Mistake(
                    "priors added to logarithms",
                    lambda logs, priors: ref.model_probabilities(logs + priors),
                    "The priors were added to the log evidences, but they are not logarithms.",
                ),
                Mistake(
                    "shift too small",
                    lambda logs, priors: (
                        (joint := np.exp(logs - logs.mean()) * priors) / joint.sum()
                    ),
                    "When one model is far behind the rest, your shift makes the others overflow."
                    " Which shift can never do that?",
                ),
                Mistake(
                    "exponentials out of range",
                    lambda logs, priors: np.exp(logs) * priors / (np.exp(logs) @ priors),
                    "The exponentials underflow or overflow. Only the differences between the log"
                    " evidences matter.",
                ),
            ],
            method="Shift all the log evidences by one number so that no exponential is large."
            " Then apply Bayes' rule.",
        ),
        Derivation(
            noise_levels("log_evs_wild", 10 * WILD), noise_levels("log_evs_scaled", 100 * COLUMN)
        ),
        Derivation(crossing("tie_wild", WILD), crossing("tie_scaled", COLUMN)),
        Choice(
            "who_wins",
            1,
            right="ace",
            wrong={
                "b": "A perfect fit can need weights that the prior finds absurd. Try a thousand"
                " times the first column.",
                "d": "Try (100, 300, 200) and (5, -8, 1). The direction of y matters as well as"
                " its size.",
            },
        ),
        Function(
            "evidence_terms",
            3,
            ref.evidence_terms,
            form={"fit": "any", "log_occam": "any"},
            examples=[EXAMPLE, WHOLE, MANY_WEIGHTS],
            cases=REGRESSIONS,
            follows=lambda log_evidence, X, y, noise_var, prior_var: (
                (fit := ref.evidence_terms(X, y, noise_var, prior_var).fit),
                log_evidence(X, y, noise_var, prior_var) - fit,
            ),
            mistakes=[
                Mistake(
                    "prior's exponent dropped",
                    occam_plus(lambda m, S, t: m @ m / t / 2),
                    "The prior density was taken at its own peak. Take it at the posterior mean.",
                ),
                Mistake(
                    "precision for covariance",
                    occam_plus(lambda m, S, t: -slogdet(S)[1]),
                    "The posterior's determinant has the wrong sign. A tighter posterior should"
                    " make the Occam factor smaller.",
                ),
                Mistake(
                    "prior width counted once",
                    occam_plus(lambda m, S, t: (len(m) - 1) * np.log(t) / 2),
                    "The prior's width is counted once. It has that width along every weight.",
                ),
                Mistake(
                    "variance for sd",
                    lambda X, y, s, t: (
                        ref.log_likelihood(X, y, ref.posterior(X, y, s, t).mean, s**2),
                        ref.evidence_terms(X, y, s, t).occam,
                    ),
                    SCIPY_SCALE,
                ),
                Mistake(
                    "fit at least squares",
                    lambda X, y, s, t: (
                        ref.log_likelihood(X, y, ref.min_norm(X, y), s),
                        ref.evidence_terms(X, y, s, t).occam,
                    ),
                    "The fit is taken at the least-squares weights, not at the posterior mean.",
                ),
                Mistake(
                    "precision overflows",
                    lambda X, y, s, t: np.add(
                        ref.evidence_terms(X, y, s, t), [0, lost_in_det(X, s, t)]
                    ),
                    OVERFLOW,
                ),
            ],
            method="Find the posterior mean and covariance first. Then evaluate each of the"
            " three log-densities at that mean, constants included.",
        ),
        Derivation(
            Number(
                "best_log_liks",
                1,
                lambda: polynomials(best_fit),
                tolerance=LOG,
                mistakes=[
                    Mistake(
                        "noise estimated",
                        lambda: polynomials(
                            lambda X, y, s, t: ref.log_likelihood(X, y, *ref.mle(X, y))
                        ),
                        "The noise variance was fitted as well. Keep it at its known value.",
                    ),
                    Mistake(
                        "sd for variance",
                        lambda: polynomials(best_fit, 0.25),
                        "0.25 was used as the noise variance. It is the standard deviation.",
                    ),
                    Mistake(
                        "variance for sd", lambda: polynomials(best_fit, 0.0625**2), SCIPY_SCALE
                    ),
                ],
                method="Least squares maximises the likelihood. Add up the normal log-densities"
                " of its residuals, with the known variance.",
            ),
            Number(
                "poly_log_evs",
                1,
                lambda: polynomials(ref.log_evidence),
                tolerance=LOG,
                follows=lambda log_evidence: polynomials(log_evidence),
                mistakes=[
                    Mistake(
                        "sd for variance",
                        lambda: polynomials(ref.log_evidence, 0.25),
                        "0.25 was used as the noise variance. It is the standard deviation.",
                    )
                ],
                method=AS_A_DENSITY,
            ),
        ),
        Plot("evidence_by_degree", 2),
        Written("why_the_line", 4),
    ],
    personal=personal,
)
