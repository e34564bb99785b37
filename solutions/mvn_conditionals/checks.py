"""The multivariate normal and its conditionals."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.linalg import det, eigh, inv, solve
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
    Tolerance,
    Written,
)

Law = tuple[float, float]
Lent = Callable[..., Any]

EXAMS = np.array([70.0, 60]), np.array([[100.0, 90], [90, 225]])
THREE = np.array([5.0, 3, 7]), np.array([[4.0, -1, 0], [-1, 4, 2], [0, 2, 9]])
OBSERVED = (*THREE, [1, 2], np.array([1.0, 10]))
WEIGHTS = np.array([4.0, -3, 5])
EXAMPLE = {"mu": np.array([1.0, -2, 4]), "Sigma": np.array([[5.0, 2, 1], [2, 3, -1], [1, -1, 6]])}

WHOLE = {name: value.astype(int) for name, value in EXAMPLE.items()}

# A normal table takes z to two decimals, which moves a probability by up to 0.002.
ANY_TABLE = Tolerance(absolute=0.0021)
TABLE = Tolerance(relative=0.006)


def law(pair: tuple[Any, Any]) -> Law:
    return np.asarray(pair[0]).item(), np.asarray(pair[1]).item()


def above(threshold: float, pair: tuple[Any, Any]) -> float:
    return ref.tail_probability(threshold, *pair)


def above_with_variance_as_scale(threshold: float, pair: tuple[Any, Any]) -> float:
    return above(threshold, (pair[0], pair[1] ** 2))


def exam_given(index: int, score: float) -> Law:
    return law(ref.conditional(*EXAMS, [index], [score]))


def exam_by_formula(cond_mean: Lent, cond_var: Lent, index: int, score: float) -> Law:
    mu, sd, other = EXAMS[0], np.sqrt(np.diag(EXAMS[1])), 1 - index
    point = {"x": score, "y": mu[other], "mu_x": mu[index], "mu_y": mu[other], "rho": 0.6}
    point |= {"sigma_x": sd[index], "sigma_y": sd[other]}
    return cond_mean(**point), cond_var(**point)


def combined(model: tuple[Array, Array], weights: Any, cross: float = 1) -> Law:
    """The law of a weighted sum, with the covariances multiplied by `cross`."""
    mu, Sigma = model
    variances = np.diag(np.diag(Sigma))
    return ref.linear_combination(mu, variances + cross * (Sigma - variances), weights)


def right_gain(S_ab: Array, S_bb: Array, **_: Any) -> Array:
    return np.asarray(solve(S_bb, S_ab.T).T, dtype=float)


def right_cov(S_aa: Array, S_ab: Array, S_bb: Array, **_: Any) -> Array:
    return S_aa - right_gain(S_ab, S_bb) @ S_ab.T


def by_blocks(
    gain: Lent, residual_cov: Lent, mu: Array, Sigma: Array, given: list[int], values: Array
) -> tuple[Array, Array]:
    """The conditional law by the student's own rule, or by a mistaken one."""
    a, b = [i for i in range(len(mu)) if i not in given], given
    blocks = {"S_aa": Sigma[a][:, a], "S_ab": Sigma[a][:, b], "S_bb": Sigma[b][:, b]}
    point = blocks | {"p": len(a), "q": len(b)}
    return mu[a] + gain(**point) @ (values - mu[b]), residual_cov(**point)


def one_at_a_time(*problem: Any) -> tuple[Array, Array]:
    def gain(S_ab: Array, S_bb: Array, **_: Any) -> Array:
        return S_ab / np.diag(S_bb)

    return by_blocks(gain, lambda **S: S["S_aa"] - gain(**S) @ S["S_ab"].T, *problem)


def uncentred(mu: Array, Sigma: Array, given: list[int], values: Array) -> tuple[Array, Array]:
    return ref.conditional(mu, Sigma, given, values + mu[given])


def unreduced(*problem: Any) -> tuple[Array, Array]:
    return by_blocks(right_gain, lambda S_aa, **_: S_aa, *problem)


def increased(*problem: Any) -> tuple[Array, Array]:
    return by_blocks(right_gain, lambda **S: 2 * S["S_aa"] - right_cov(**S), *problem)


def bell(x: float, mean: float, var: float) -> float:
    return ref.density([x], [mean], [[var]])


def whitened(W: Array, Sigma: Array) -> Array:
    return W @ Sigma @ W.T


def mine(my: Any) -> tuple[Array, Array, list[int], Array]:
    return my.mu, my.Sigma, [0, 2], np.array([my.x1, my.x3])


def personal(rng: random.Random) -> dict[str, object]:
    while True:
        a, b, c = (rng.choice([-3, -2, -1, 1, 2, 3]) for _ in range(3))
        Sigma = [[rng.randint(4, 9), a, b], [a, rng.randint(5, 9), c], [b, c, rng.randint(4, 9)]]
        mu = rng.sample(range(2, 10), 3)
        x1, threshold, x3 = (mean + rng.choice([-3, -2, -1, 1, 2, 3]) for mean in mu)
        # With a zero in the gain, ignoring one of the two observations would be right.
        if a * Sigma[2][2] == b * c or c * Sigma[0][0] == a * b:
            continue
        # Far in a tail, the allowance for a normal table would swallow the answer.
        if np.linalg.eigvalsh(Sigma)[0] > 1 and (
            0.05 < above(threshold, ref.conditional(mu, Sigma, [0, 2], [x1, x3])) < 0.95
        ):
            return {"mu": mu, "Sigma": Sigma, "x1": x1, "x3": x3, "threshold": threshold}


def gaussian(rng: Generator, d: int, shared: float = 1) -> tuple[Array, Array]:
    root = rng.normal(size=(d + 3, d)) + shared * rng.normal(size=(d + 3, 1))
    return rng.normal(2, 3, size=d), root.T @ root / 3 + 0.3 * np.eye(d)


def whole(rng: Generator, d: int) -> tuple[Any, Any]:
    root = rng.integers(-2, 3, size=(d + 1, d))
    return rng.integers(2, 6, size=d), root.T @ root + 1 + 2 * np.eye(d, dtype=int)


def at_a_point(rng: Generator, d: int, shared: float = 1) -> tuple[Array, Array, Array]:
    mu, Sigma = gaussian(rng, d, shared)
    return mu + ref.cholesky(Sigma) @ rng.uniform(-1.2, 1.2, size=d), mu, Sigma


def mapped(rng: Generator, m: int, d: int) -> tuple[Array, ...]:
    return *gaussian(rng, d), rng.normal(size=(m, d)), rng.normal(1, 2, size=m)


def observed(rng: Generator, d: int, given: list[int]) -> tuple[Array, Array, list[int], Array]:
    return *gaussian(rng, d), given, rng.normal(2, 3, size=len(given))


def bivariate(rng: Generator) -> dict[str, object]:
    ranges = {"x": (2, 3), "y": (-1, 0), "mu_x": (0.3, 0.9), "mu_y": (-3, -2)}
    ranges |= {"sigma_x": (1.4, 1.9), "sigma_y": (2.5, 3.5)}
    point = {name: rng.uniform(*ends) for name, ends in ranges.items()}
    # A rule that holds for one sign of the correlation alone should not pass.
    return {**point, "rho": rng.uniform(0.3, 0.8) * rng.choice([-1, 1])}


def blocks(rng: Generator) -> dict[str, object]:
    p, q = rng.permutation([2, 3])
    S = gaussian(rng, p + q)[1]
    return {"S_aa": S[:p, :p], "S_ab": S[:p, p:], "S_bb": S[p:, p:], "p": p, "q": q}


def precision_blocks(rng: Generator) -> dict[str, object]:
    return {name.replace("S", "P"): value for name, value in blocks(rng).items()}


SCALE = (
    "This is what SciPy gives when the variance is passed as `scale`. It expects the standard"
    " deviation, which is also what a z-score divides by."
)
SLIDE = f"{SCALE} The lecture slide that prints 0.2725755 makes the same slip, and is wrong."
OTHER_TAIL = "This is the probability of the opposite event. Sketch the tail that is asked for."
SD = "The second entry is the standard deviation. A law is given by its mean and its variance."
UNREDUCED = "The spread is what it was before observing anything. Observing should reduce it."
INCREASED = "Your spread grows on conditioning. Observing a normal variable can only reduce it."
UNCENTRED = "The observed values were used as they stand. What counts is how surprising they are."
ONE_AT_A_TIME = (
    "Each observation was used as if it were the only one. They are correlated with each other,"
    " so their whole covariance matrix matters."
)
INDEPENDENT = "The variances were added as if the variables were independent. They are correlated."
ONCE = "Each covariance was counted once. Expand the square to see how often it appears."
NO_RATIO = "A deviation in X has to be converted from the units of X into those of Y."
INVERTED = "The two standard deviations have changed places. Check the units of each term."
ONE_MINUS_RHO = "Check how the correlation enters: its sign cannot affect how much you learn."
TAIL = (
    "Find the mean and the variance of the one normal variable in question. Then standardise the"
    " threshold, and sketch the tail."
)
BLOCKS = (
    "Write out the blocks for the observed and the unobserved coordinates. Find the matrix B"
    " first: the mean and the covariance both use it."
)
LAW: Any = {"mean": "any", "variance": "positive"}
MEAN_AND_COV: Any = {"mean": "any", "cov": "covariance"}


def tail(
    name: str,
    points: float,
    threshold: float,
    right: Callable[[], tuple[Any, Any]],
    *mistakes: Mistake,
    scale_hint: str = SCALE,
    **options: Any,
) -> Number:
    """The probability of exceeding the threshold, with the two slips that any such sum invites."""
    slips = [
        Mistake(
            "variance as scale",
            lambda: above_with_variance_as_scale(threshold, right()),
            scale_hint,
        ),
        Mistake("other tail", lambda: 1 - above(threshold, right()), OTHER_TAIL),
    ]
    return Number(
        name,
        points,
        lambda: above(threshold, right()),
        form="probability",
        mistakes=[*slips, *mistakes],
        method=TAIL,
        **options,
    )


ASSIGNMENT = Assignment(
    [
        Derivation(
            Formula(
                "marginal_density",
                1,
                lambda x, mu_x, sigma_x: bell(x, mu_x, sigma_x**2),
                symbols=bivariate,
                mistakes=[
                    Mistake(
                        "constant not shared out",
                        lambda x, mu_x, sigma_x, rho: (
                            bell(x, mu_x, sigma_x**2) / np.sqrt(1 - rho**2)
                        ),
                        "The exponent is right, but part of your constant belongs to the density"
                        " in `y`. Should the law of X alone depend on the correlation?",
                    ),
                    Mistake(
                        "density of u",
                        lambda x, mu_x, sigma_x: bell((x - mu_x) / sigma_x, 0, 1),
                        "This is the density of the standardised variable. Over `x` it does not"
                        " integrate to 1.",
                    ),
                ],
                method="After completing the square, give the factor in `y` the constant that"
                " makes it integrate to 1. Whatever is left is the marginal.",
            ),
            Formula(
                "cond_mean",
                1,
                lambda x, mu_x, mu_y, sigma_x, sigma_y, rho: (
                    mu_y + rho * sigma_y * (x - mu_x) / sigma_x
                ),
                symbols=bivariate,
                mistakes=[
                    Mistake(
                        "units not converted",
                        lambda x, mu_x, mu_y, rho: mu_y + rho * (x - mu_x),
                        NO_RATIO,
                    ),
                    Mistake(
                        "ratio inverted",
                        lambda x, mu_x, mu_y, sigma_x, sigma_y, rho: (
                            mu_y + rho * sigma_x * (x - mu_x) / sigma_y
                        ),
                        INVERTED,
                    ),
                    Mistake(
                        "standard units",
                        lambda x, mu_x, sigma_x, rho: rho * (x - mu_x) / sigma_x,
                        "This is the mean of `v`. Convert it back to the units of Y.",
                    ),
                ],
                method="Find the value of `v` at which the completed square vanishes, and"
                " convert it to the units of Y.",
            ),
            Formula(
                "cond_var",
                1,
                lambda sigma_y, rho: sigma_y**2 * (1 - rho**2),
                symbols=bivariate,
                mistakes=[
                    Mistake(
                        "standard deviation",
                        lambda sigma_y, rho: sigma_y * np.sqrt(1 - rho**2),
                        "This is the standard deviation. The question asks for the variance.",
                    ),
                    Mistake(
                        "correlation not squared",
                        lambda sigma_y, rho: sigma_y**2 * (1 - rho),
                        ONE_MINUS_RHO,
                    ),
                    Mistake(
                        "standard units",
                        lambda rho: 1 - rho**2,
                        "This is the variance of `v`. Convert it back to the units of Y.",
                    ),
                ],
                method="Write the completed square in `y` itself, and compare its denominator"
                " with that of a normal density.",
            ),
        ),
        Derivation(
            Number(
                "exam2_given_80",
                1,
                lambda: exam_given(0, 80),
                form=LAW,
                follows=lambda cond_mean, cond_var: exam_by_formula(cond_mean, cond_var, 0, 80),
                mistakes=[
                    Mistake("standard deviation", lambda: (69, 12), SD),
                    Mistake("variance not reduced", lambda: (69, 225), UNREDUCED),
                    Mistake("correlation not squared", lambda: (69, 225 * 0.4), ONE_MINUS_RHO),
                    Mistake("units not converted", lambda: (60 + 0.6 * 10, 144), NO_RATIO),
                    Mistake("ratio inverted", lambda: (60 + 0.6 * 10 / 15 * 10, 144), INVERTED),
                ],
                method="Put the first score into standard units, find the conditional law in"
                " standard units, and convert back.",
            ),
            tail(
                "p_exam2_over_75",
                1,
                75,
                lambda: exam_given(0, 80),
                Mistake("variance not reduced", lambda: above(75, (69, 225)), UNREDUCED),
                follows=lambda exam2_given_80: above(75, exam2_given_80),
            ),
        ),
        Derivation(
            tail(
                "p_forwards",
                1,
                75,
                lambda: exam_given(0, 66),
                Mistake(
                    "sign of the deviation",
                    lambda: above(75, exam_given(0, 74)),
                    "A first score of 66 is below the mean. Which way should it move the second?",
                ),
                follows=lambda cond_mean, cond_var: above(
                    75, exam_by_formula(cond_mean, cond_var, 0, 66)
                ),
            ),
            tail(
                "p_backwards",
                1,
                80,
                lambda: exam_given(1, 70),
                Mistake(
                    "line inverted",
                    lambda: above(80, (70 + 10 / 0.9, 64)),
                    "The line for Y given X was solved for x. Predicting X from Y takes a line of"
                    " its own: exchange the roles of the variables.",
                ),
                Mistake(
                    "variance of the other exam",
                    lambda: above(80, (74, 144)),
                    "The mean is right, but the variance is still that of Y given X.",
                ),
                follows=lambda cond_mean, cond_var: above(
                    80, exam_by_formula(cond_mean, cond_var, 1, 70)
                ),
            ),
        ),
        Derivation(
            tail(
                "p_total",
                0.75,
                150,
                lambda: combined(EXAMS, [1, 1]),
                Mistake(
                    "no covariance", lambda: above(150, combined(EXAMS, [1, 1], 0)), INDEPENDENT
                ),
                Mistake("covariance once", lambda: above(150, combined(EXAMS, [1, 1], 0.5)), ONCE),
            ),
            tail(
                "p_weighted",
                0.75,
                350,
                lambda: combined(EXAMS, [2, 3]),
                Mistake(
                    "no covariance", lambda: above(350, combined(EXAMS, [2, 3], 0)), INDEPENDENT
                ),
                Mistake(
                    "weights not squared",
                    lambda: above(350, (320, 2 * 100 + 3 * 225 + 12 * 90)),
                    "Doubling a variable does more than double its variance.",
                ),
                tolerance=TABLE,
            ),
            tail(
                "p_first_higher",
                1,
                0,
                lambda: combined(EXAMS, [1, -1]),
                Mistake(
                    "no covariance", lambda: above(0, combined(EXAMS, [1, -1], 0)), INDEPENDENT
                ),
                Mistake(
                    "covariance added",
                    lambda: above(0, combined(EXAMS, [1, -1], -1)),
                    "This uses the variance of the sum. Scores that rise and fall together have a"
                    " steadier difference.",
                ),
            ),
        ),
        Function(
            "density",
            2,
            ref.density,
            examples=[
                {"x": np.array([2.0, -1, 3]), **EXAMPLE},
                {"x": np.array([3, 0, 2]), **WHOLE},
            ],
            cases={
                "one variable": lambda rng: at_a_point(rng, 1),
                "two variables": lambda rng: at_a_point(rng, 2),
                "four variables": lambda rng: at_a_point(rng, 4),
                "three strongly correlated variables": lambda rng: at_a_point(rng, 3, shared=4),
                "arrays of integers": lambda rng: (rng.integers(2, 6, size=3), *whole(rng, 3)),
            },
            mistakes=[
                Mistake(
                    "constant of one dimension",
                    lambda x, mu, S: ref.density(x, mu, S) * (2 * np.pi) ** ((len(x) - 1) / 2),
                    "The constant is right in one dimension only. What does multiplying a matrix by"
                    " a number do to its determinant?",
                ),
                Mistake(
                    "no root of the determinant",
                    lambda x, mu, S: ref.density(x, mu, S) / np.sqrt(det(S)),
                    "Check the power of the determinant: it plays the part of a variance.",
                ),
                Mistake(
                    "covariance for precision",
                    lambda x, mu, S: ref.density(x, mu, inv(S)) / det(S),
                    "The exponent uses `Sigma` itself, so a larger variance gives a narrower bell.",
                ),
                Mistake("logarithm", ref.log_density, "This is the logarithm of the density."),
                Mistake(
                    "no Jacobian",
                    lambda x, mu, S: ref.density(x, mu, S) * np.sqrt(det(S)),
                    "This is the density of Z at the matching point. A change of variables also"
                    " rescales volume.",
                ),
            ],
            barred=["multivariate_normal"],
            method="Find the z that maps to `x`, multiply the standard normal densities of its"
            " entries, and allow for the change of volume.",
        ),
        Derivation(
            Function(
                "affine",
                2,
                ref.affine,
                form=MEAN_AND_COV,
                examples=[
                    {**EXAMPLE, "A": np.array([[1.0, 2, 0], [0, -1, 3]]), "b": np.array([2.0, 5])},
                    {**EXAMPLE, "A": np.tri(3), "b": np.array([1.0, 0, -2])},
                    {**WHOLE, "A": np.tri(3) / 4, "b": np.array([0.5, 0, -2])},
                ],
                cases={
                    "one output": lambda rng: mapped(rng, 1, 3),
                    "one input": lambda rng: mapped(rng, 2, 1),
                    "a square matrix": lambda rng: mapped(rng, 3, 3),
                    "fewer outputs than inputs": lambda rng: mapped(rng, 2, 5),
                    "an integer mean and covariance": lambda rng: (
                        *whole(rng, 3),
                        *mapped(rng, 3, 3)[2:],
                    ),
                },
                mistakes=[
                    Mistake(
                        "no shift",
                        lambda mu, S, A, b: ref.affine(mu, S, A),
                        "The shift `b` never reaches the mean.",
                    ),
                    Mistake(
                        "transpose on the wrong side",
                        lambda mu, S, A, b: (A @ mu + b, A.T @ S @ A),
                        "The transpose is on the wrong side. The covariance must be m by m.",
                    ),
                    Mistake(
                        "covariance shifted",
                        lambda mu, S, A, b: (A @ mu + b, A @ S @ A.T + b),
                        "Adding a constant moves a distribution without changing its spread.",
                    ),
                ],
                method="Take the expectation of AX + b. Subtract it, and multiply the deviation"
                " by its own transpose.",
            ),
            Function(
                "marginal",
                1,
                ref.marginal,
                form=MEAN_AND_COV,
                examples=[{**EXAMPLE, "keep": [2, 0]}],
                cases={
                    "one coordinate": lambda rng: (*gaussian(rng, 3), [1]),
                    "coordinates in order": lambda rng: (*gaussian(rng, 5), [0, 2, 3]),
                    "coordinates out of order": lambda rng: (*gaussian(rng, 5), [4, 1]),
                    "all coordinates, shuffled": lambda rng: (*gaussian(rng, 3), [1, 2, 0]),
                },
                follows=lambda affine, mu, Sigma, keep: affine(
                    mu, Sigma, np.eye(len(mu))[keep], np.zeros(len(keep))
                ),
                mistakes=[
                    Mistake(
                        "indices sorted",
                        lambda mu, S, keep: ref.marginal(mu, S, sorted(keep)),
                        "The coordinates come back sorted. Keep them in the order listed.",
                    ),
                    Mistake(
                        "diagonal only",
                        lambda mu, S, keep: (mu[keep], S[keep, keep]),
                        "Indexing with two lists pairs them up, which picks out only the diagonal."
                        " Look up `np.ix_`.",
                    ),
                ],
                method="Write the matrix of zeros and ones that picks out `keep`, and see which"
                " entries its products select.",
            ),
        ),
        Function(
            "whitening",
            2,
            ref.whitening,
            judged_by=whitened,
            examples=[{"Sigma": EXAMPLE["Sigma"]}, {"Sigma": WHOLE["Sigma"]}],
            cases={
                "one variable": lambda rng: gaussian(rng, 1)[1:],
                "two variables": lambda rng: gaussian(rng, 2)[1:],
                "three variables": lambda rng: gaussian(rng, 3)[1:],
                "six variables": lambda rng: gaussian(rng, 6)[1:],
                "strongly correlated variables": lambda rng: gaussian(rng, 4, shared=4)[1:],
                "a matrix of integers": lambda rng: whole(rng, 3)[1:],
            },
            mistakes=[
                Mistake(
                    "inverse covariance",
                    inv,
                    "This overshoots. In one dimension, would you divide by the variance?",
                ),
                Mistake(
                    "colouring",
                    ref.cholesky,
                    "This matrix turns white noise into X. You need to go the other way.",
                ),
                Mistake(
                    "transposed",
                    lambda S: ref.whitening(S).T,
                    "The transpose of your matrix would work. SciPy's Cholesky factor is the upper"
                    " one, and NumPy's the lower.",
                ),
                Mistake(
                    "eigenvectors not transposed",
                    lambda S: (pairs := eigh(S)).eigenvectors / np.sqrt(pairs.eigenvalues),
                    "The transpose of your matrix would work. The eigenvectors are columns, and X"
                    " must be resolved along them before it is rescaled.",
                ),
                Mistake(
                    "only standardised",
                    lambda S: np.diag(np.diag(S) ** -0.5),
                    "The variances become 1, but the correlations are still there.",
                ),
            ],
            method="Write the covariance of `W @ X` in terms of W, put a factorisation of"
            " `Sigma` into it, and see what W must cancel.",
        ),
        Derivation(
            tail("p_x1_over_8", 0.5, 8, lambda: ref.marginal(*THREE, [0])),
            Number(
                "combination",
                1,
                lambda: combined(THREE, WEIGHTS),
                form=LAW,
                mistakes=[
                    Mistake("standard deviation", lambda: (46, 17), SD),
                    Mistake("no covariance", lambda: combined(THREE, WEIGHTS, 0), INDEPENDENT),
                    Mistake("covariance once", lambda: combined(THREE, WEIGHTS, 0.5), ONCE),
                    Mistake(
                        "sign of a weight",
                        lambda: (46, combined(THREE, abs(WEIGHTS))[1]),
                        "A negative weight loses its sign in its variance term, but keeps it in"
                        " the covariance terms.",
                    ),
                ],
                method="Put the weights in a vector. The variance has a term for every entry of"
                " the covariance matrix, not only the diagonal.",
            ),
            # Falling below 63 is the negated sum exceeding -63.
            tail(
                "p_combination",
                0.5,
                -63,
                lambda: combined(THREE, -WEIGHTS),
                follows=lambda combination: 1 - above(63, combination),
            ),
        ),
        Derivation(
            Formula(
                "gain",
                1,
                lambda S_ab, S_bb: right_gain(S_ab, S_bb),
                symbols=blocks,
                mistakes=[
                    Mistake(
                        "no inverse",
                        lambda S_ab, S_bb: S_ab @ S_bb,
                        "With this gain, a noisier observation would move the prediction further.",
                    ),
                    Mistake(
                        "wrong block inverted",
                        lambda S_aa, S_ab: solve(S_aa, S_ab),
                        "The wrong block is inverted. Which covariance does B multiply when you"
                        " expand Cov(R, X_b)?",
                    ),
                ],
                method="Covariance is linear in each argument. Expand Cov(R, X_b) in blocks, set"
                " it to zero, and mind the order of the factors.",
            ),
            Formula(
                "residual_cov",
                1,
                lambda S_aa, S_ab, S_bb: right_cov(S_aa, S_ab, S_bb),
                symbols=blocks,
                follows=lambda gain, S_aa, S_ab: S_aa - gain() @ S_ab.T,
                mistakes=[
                    Mistake(
                        "variance increased",
                        lambda S_aa, S_ab, S_bb: 2 * S_aa - right_cov(S_aa, S_ab, S_bb),
                        f"{INCREASED} The two terms of R are not independent of each other.",
                    )
                ],
                method="Expand Cov(R, X_a - B X_b) in its second argument. One of the two terms"
                " is zero by the choice of B.",
            ),
        ),
        Proof(
            "conditional_is_normal",
            2,
            steps={"e": "", "a": "e", "c": "a", "f": "", "b": "cf"},
            false={
                "d": "Take a standard normal Z, and Z times a random sign. Each is normal and"
                " they are uncorrelated, but they have the same size.",
                "g": "R is part of X_a. If B were zero, the two would be equal.",
            },
        ),
        Derivation(
            Formula(
                "precision_cov",
                1,
                lambda P_aa: inv(P_aa),
                symbols=precision_blocks,
                method="Keep the terms of the exponent that have degree two in the unobserved"
                " coordinates, and compare them with a normal density.",
                mistakes=[
                    Mistake(
                        "precision",
                        lambda P_aa: P_aa,
                        "This is the conditional precision. The covariance was asked for.",
                    )
                ],
            ),
            Formula(
                "precision_gain",
                1,
                lambda P_aa, P_ab: -solve(P_aa, P_ab),
                symbols=precision_blocks,
                follows=lambda precision_cov, P_ab: -precision_cov() @ P_ab,
                method="The conditional mean is where the exponent peaks. Set its gradient in"
                " the unobserved coordinates to zero.",
                mistakes=[
                    Mistake(
                        "sign",
                        lambda P_aa, P_ab: solve(P_aa, P_ab),
                        "Check the sign. In two dimensions, a positive correlation gives the"
                        " precision a negative entry off its diagonal.",
                    )
                ],
            ),
        ),
        Derivation(
            Number(
                "x1_given",
                1.5,
                lambda: law(ref.conditional(*OBSERVED)),
                form=LAW,
                follows=lambda gain, residual_cov: law(by_blocks(gain, residual_cov, *OBSERVED)),
                mistakes=[
                    Mistake("standard deviation", lambda: (23 / 4, np.sqrt(119 / 32)), SD),
                    Mistake("variance not reduced", lambda: law(unreduced(*OBSERVED)), UNREDUCED),
                    Mistake("variance increased", lambda: law(increased(*OBSERVED)), INCREASED),
                    Mistake("not centred", lambda: law(uncentred(*OBSERVED)), UNCENTRED),
                    Mistake(
                        "third variable ignored",
                        lambda: law(one_at_a_time(*OBSERVED)),
                        "This conditions on X2 alone. X3 is independent of X1, but not once X2 is"
                        " known: it explains part of X2.",
                    ),
                ],
                method=BLOCKS,
            ),
            tail(
                "p_x1_over_8_given",
                1,
                8,
                lambda: ref.conditional(*OBSERVED),
                scale_hint=SLIDE,
                tolerance=TABLE,
                follows=lambda x1_given: above(8, x1_given),
            ),
        ),
        Choice(
            "what_independence",
            1,
            right="abce",
            wrong={"d": "Look for the observed values in the covariance of the residual R."},
        ),
        Derivation(
            Number(
                "my_law",
                2,
                lambda my: law(ref.conditional(*mine(my))),
                form=LAW,
                follows=lambda my, gain, residual_cov: law(
                    by_blocks(gain, residual_cov, *mine(my))
                ),
                mistakes=[
                    Mistake(
                        "variance not reduced", lambda my: law(unreduced(*mine(my))), UNREDUCED
                    ),
                    Mistake("not centred", lambda my: law(uncentred(*mine(my))), UNCENTRED),
                    Mistake(
                        "one at a time", lambda my: law(one_at_a_time(*mine(my))), ONE_AT_A_TIME
                    ),
                ],
                method=BLOCKS,
            ),
            Number(
                "my_p",
                1,
                lambda my: above(my.threshold, ref.conditional(*mine(my))),
                form="probability",
                tolerance=ANY_TABLE,
                follows=lambda my, my_law: above(my.threshold, my_law),
                mistakes=[
                    Mistake(
                        "variance as scale",
                        lambda my: above_with_variance_as_scale(
                            my.threshold, ref.conditional(*mine(my))
                        ),
                        SCALE,
                    ),
                    Mistake(
                        "other tail",
                        lambda my: 1 - above(my.threshold, ref.conditional(*mine(my))),
                        OTHER_TAIL,
                    ),
                ],
                method=TAIL,
            ),
        ),
        Function(
            "conditional",
            3,
            ref.conditional,
            form=MEAN_AND_COV,
            examples=[
                {**EXAMPLE, "given": [1], "values": np.array([1.0])},
                {**EXAMPLE, "given": [2, 0], "values": np.array([7.0, -1])},
                {**WHOLE, "given": [0], "values": np.array([4])},
            ],
            cases={
                "one coordinate observed": lambda rng: observed(rng, int(rng.integers(2, 5)), [1]),
                "several observed, in order": lambda rng: observed(rng, 5, [0, 3]),
                "several observed, out of order": lambda rng: observed(rng, 10, [9, 1, 4, 2, 0, 5]),
                "all but one observed, out of order": lambda rng: observed(rng, 4, [3, 0, 2]),
                "arrays of integers": lambda rng: (
                    *whole(rng, 4),
                    [1, 2],
                    rng.integers(7, 12, size=2),
                ),
            },
            follows=lambda gain, residual_cov, mu, Sigma, given, values: by_blocks(
                gain, residual_cov, mu, Sigma, given, values
            ),
            mistakes=[
                Mistake("variance not reduced", unreduced, UNREDUCED),
                Mistake("variance increased", increased, INCREASED),
                Mistake("not centred", uncentred, UNCENTRED),
                Mistake("one at a time", one_at_a_time, ONE_AT_A_TIME),
                Mistake(
                    "indices sorted",
                    lambda mu, S, given, values: ref.conditional(mu, S, sorted(given), values),
                    "`given` was sorted, or turned into a mask, while `values` kept its order. Each"
                    " value must stay with its own coordinate.",
                ),
                Mistake(
                    "integer array",
                    lambda mu, S, given, values: (
                        (right := ref.conditional(mu, S, given, values)).mean.astype(mu.dtype),
                        right.cov.astype(S.dtype),
                    ),
                    "With integer input, fractions are cut off. An array made by `zeros_like` or"
                    " `copy` has the type of the original: ask for floats.",
                ),
            ],
            method=BLOCKS,
        ),
        Plot("two_lines", 2),
        Written("reading_the_lines", 3),
    ],
    personal=personal,
)
