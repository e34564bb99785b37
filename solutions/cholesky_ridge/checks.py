"""Ridge regression by Cholesky factorisation."""

import random
from collections.abc import Callable

import numpy as np
from numpy.linalg import solve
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
    Written,
)

X = np.array([[1.0, 2.0], [3.0, 1.0], [2.0, 4.0]])
Y = np.array([5.0, 8.0, 11.0])
B = X.T @ Y


def gram(X: Array, lam: float) -> Array:
    return X.T @ X + lam * np.eye(X.shape[1])


def factor(X: Array, lam: float) -> Array:
    return ref.cholesky(gram(X, lam))


def recurrence(
    A: Array,
    root: Callable[[Array], Array] = np.sqrt,
    diagonal: float = 1,
    below: float = 1,
    divide: bool = True,
) -> Array:
    """Cholesky's recurrence with a piece left out."""
    L = np.zeros_like(A)
    for j in range(len(A)):
        L[j, j] = root(A[j, j] - diagonal * L[j, :j] @ L[j, :j])
        column = A[j + 1 :, j] - below * L[j + 1 :, :j] @ L[j, :j]
        L[j + 1 :, j] = column / L[j, j] if divide else column
    return L


def with_sums_added(T: Array, b: Array) -> Array:
    return np.asarray(solve(2 * np.diag(np.diag(T)) - T, b), dtype=float)


def undivided(T: Array, b: Array) -> Array:
    return np.asarray(solve(T - np.diag(np.diag(T) - 1), b), dtype=float)


def personal(rng: random.Random) -> dict[str, object]:
    return {
        "X": [[rng.choice([-2, -1, 1, 2, 3]) for _ in range(2)] for _ in range(3)],
        "y": [rng.randint(1, 9) for _ in range(3)],
        "lam": rng.randint(2, 5),
    }


def definite(rng: Generator, d: int, shared: float = 0) -> Array:
    return gram(rng.normal(size=(d + 3, d)) + shared * rng.normal(size=(d + 3, 1)), 0.3)


def lower_system(rng: Generator, d: int) -> tuple[Array, Array]:
    return ref.cholesky(definite(rng, d, 1)), rng.normal(size=d)


def upper_system(rng: Generator, d: int) -> tuple[Array, Array]:
    L, b = lower_system(rng, d)
    return L.T, b


def regression(rng: Generator, n: int, d: int, shared: float = 0) -> tuple[Array, Array, float]:
    design = rng.normal(size=(n, d)) + shared * rng.normal(size=(n, 1))
    return design, rng.normal(1, 2, size=n), rng.uniform(1.5, 6)


def symbols(rng: Generator) -> dict[str, object]:
    n, d = int(rng.integers(4, 7)), int(rng.integers(2, 4))
    matrices = {"X": (n, d), "y": (n, 1), "w": (d, 1)}
    scales = {"sigma": rng.uniform(1.3, 2), "tau": rng.uniform(0.3, 0.7)}
    return (
        {name: rng.normal(size=size) for name, size in matrices.items()} | scales | {"n": n, "d": d}
    )


def sqnorm(v: Array) -> float:
    return float(np.sum(v**2))


UPPER = "This is the upper factor, which is SciPy's default. The question asks for the lower one."
NO_PENALTY = "This is what least squares gives: the penalty never reached the matrix."
EVERY_ENTRY = "The penalty was added to every entry of the matrix. It belongs on the diagonal only."
UNSUBTRACTED = "On the diagonal, the squares of the row's earlier entries were not taken off."
SAME_FACTOR = "Both substitutions used `L`. The second one uses its transpose."
ADDED = "The terms already known were added. They change sign on crossing the equals sign."
UNDIVIDED = "Each unknown still has to be divided by its coefficient on the diagonal."
DIAGONAL_ONLY = "Only the diagonal was used: the unknowns already found were never substituted."

SOLVE_MISTAKES = [
    Mistake("known terms added", with_sums_added, ADDED),
    Mistake("not divided", undivided, UNDIVIDED),
    Mistake("diagonal only", lambda T, b: b / np.diag(T), DIAGONAL_ONLY),
]

ASSIGNMENT = Assignment(
    [
        Number(
            "ridge_system",
            2,
            lambda: (gram(X, 1), B),
            form={"A": "symmetric", "b": "any"},
            mistakes=[
                Mistake("no penalty", lambda: (gram(X, 0), B), "`A` lacks the penalty."),
                Mistake("penalty on every entry", lambda: (gram(X, 0) + 1, B), EVERY_ENTRY),
            ],
        ),
        Number(
            "L",
            2,
            lambda: factor(X, 1),
            form="lower",
            follows=lambda ridge_system: ref.cholesky(ridge_system[0]),
            mistakes=[
                Mistake("upper factor", lambda: factor(X, 1).T, UPPER),
                Mistake(
                    "nothing subtracted", lambda: recurrence(gram(X, 1), diagonal=0), UNSUBTRACTED
                ),
                Mistake(
                    "roots of the entries",
                    lambda: np.tril(np.sqrt(gram(X, 1))),
                    "These are the square roots of the entries of `A`. Multiply your factor by its"
                    " transpose to see that it does not give `A` back.",
                ),
            ],
        ),
        Number(
            "z",
            1,
            lambda: ref.forward_solve(factor(X, 1), B),
            follows=lambda L, ridge_system: solve(L, ridge_system[1]),
            mistakes=[
                Mistake("known terms added", lambda: with_sums_added(factor(X, 1), B), ADDED),
                Mistake("diagonal only", lambda: B / np.diag(factor(X, 1)), DIAGONAL_ONLY),
            ],
        ),
        Number(
            "w_ridge",
            2,
            lambda: ref.ridge_cholesky(X, Y, 1),
            follows=lambda L, z: solve(L.T, z),
            mistakes=[
                Mistake("no penalty", lambda: ref.least_squares(X, Y), NO_PENALTY),
                Mistake(
                    "same factor twice", lambda: solve(factor(X, 1) @ factor(X, 1), B), SAME_FACTOR
                ),
            ],
        ),
        Number(
            "w_ols",
            1,
            lambda: ref.least_squares(X, Y),
            follows=lambda ridge_system: solve(ridge_system[0] - np.eye(2), ridge_system[1]),
            mistakes=[
                Mistake(
                    "penalty kept",
                    lambda: ref.ridge_cholesky(X, Y, 1),
                    "These are the ridge weights. Least squares has no penalty in its matrix.",
                )
            ],
        ),
        Derivation(
            Number(
                "my_L",
                1,
                lambda my: factor(my.X, my.lam),
                form="lower",
                mistakes=[
                    Mistake("upper factor", lambda my: factor(my.X, my.lam).T, UPPER),
                    Mistake("no penalty", lambda my: factor(my.X, 0), NO_PENALTY),
                    Mistake(
                        "penalty of 1",
                        lambda my: factor(my.X, 1),
                        "This uses a penalty of 1. Yours is `my.lam`.",
                    ),
                    Mistake(
                        "penalty squared",
                        lambda my: factor(my.X, my.lam**2),
                        "The penalty was squared. In `J` only the norm is.",
                    ),
                    Mistake(
                        "penalty on every entry",
                        lambda my: ref.cholesky(gram(my.X, 0) + my.lam),
                        EVERY_ENTRY,
                    ),
                ],
            ),
            Number(
                "my_z",
                1,
                lambda my: ref.forward_solve(factor(my.X, my.lam), my.X.T @ my.y),
                follows=lambda my, my_L: solve(my_L, my.X.T @ my.y),
            ),
            Number(
                "my_w",
                1,
                lambda my: ref.ridge_cholesky(my.X, my.y, my.lam),
                follows=lambda my_L, my_z: solve(my_L.T, my_z),
            ),
        ),
        Function(
            "cholesky_factor",
            3,
            ref.cholesky,
            form="lower",
            examples=[{"A": np.array([[4.0, 1.0, 2.0], [1.0, 10.0, 5.0], [2.0, 5.0, 21.0]])}],
            cases={
                "a 1 by 1 or 2 by 2 matrix": lambda rng: [definite(rng, int(rng.integers(1, 3)))],
                "a 3 by 3 matrix": lambda rng: [definite(rng, 3)],
                "a 6 by 6 matrix": lambda rng: [definite(rng, 6)],
                "strongly correlated columns": lambda rng: [definite(rng, 4, shared=5)],
            },
            mistakes=[
                Mistake("upper factor", lambda A: ref.cholesky(A).T, UPPER),
                Mistake("nothing subtracted", lambda A: recurrence(A, diagonal=0), UNSUBTRACTED),
                Mistake(
                    "no sum below the diagonal",
                    lambda A: recurrence(A, below=0),
                    "Below the diagonal, the earlier columns' products were not taken off. That"
                    " first shows in a 3 by 3 matrix.",
                ),
                Mistake(
                    "no square root",
                    lambda A: recurrence(A, root=np.positive),
                    "The equation for a diagonal entry gives its square, not the entry itself.",
                ),
            ],
        ),
        Function(
            "forward_solve",
            2,
            ref.forward_solve,
            examples=[
                {"L": np.array([[2.0, 0, 0], [1, 3, 0], [-1, 2, 4]]), "b": np.array([4.0, 5, 2])}
            ],
            cases={
                "one unknown": lambda rng: lower_system(rng, 1),
                "two unknowns": lambda rng: lower_system(rng, 2),
                "four unknowns": lambda rng: lower_system(rng, 4),
                "seven unknowns": lambda rng: lower_system(rng, 7),
            },
            mistakes=SOLVE_MISTAKES,
        ),
        Function(
            "back_solve",
            2,
            ref.back_solve,
            examples=[
                {"U": np.array([[2.0, 1, -1], [0, 3, 2], [0, 0, 4]]), "z": np.array([1.0, 7, 8])}
            ],
            cases={
                "one unknown": lambda rng: upper_system(rng, 1),
                "two unknowns": lambda rng: upper_system(rng, 2),
                "four unknowns": lambda rng: upper_system(rng, 4),
                "seven unknowns": lambda rng: upper_system(rng, 7),
            },
            mistakes=[
                *SOLVE_MISTAKES[:2],
                Mistake(
                    "diagonal only",
                    lambda U, z: z / np.diag(U),
                    "Only the diagonal had any effect. Does the loop start at the bottom row, and"
                    " read the entries to the right of the diagonal?",
                ),
                Mistake(
                    "top row skipped",
                    lambda U, z: np.append(0, ref.back_solve(U, z)[1:]),
                    "The first unknown is never worked out. A `range` stops before its end, also"
                    " when it counts down.",
                ),
            ],
        ),
        Function(
            "ridge_cholesky",
            3,
            ref.ridge_cholesky,
            examples=[
                {"X": np.array([[1.0, 0], [1, 1], [1, 3]]), "y": np.array([1.0, 2, 6]), "lam": 2.0},
                {"X": np.array([[1.0, 2, 0], [0, 1, 3]]), "y": np.array([3.0, -1]), "lam": 0.5},
            ],
            cases={
                "more rows than columns": lambda rng: regression(rng, 12, 3),
                "more columns than rows": lambda rng: regression(rng, 3, 6),
                "one column": lambda rng: regression(rng, 6, 1),
                "correlated columns": lambda rng: regression(rng, 9, 4, shared=4),
            },
            follows=lambda cholesky_factor, forward_solve, back_solve, X, y, lam: back_solve(
                (L := cholesky_factor(gram(X, lam))).T, forward_solve(L, X.T @ y)
            ),
            mistakes=[
                Mistake("no penalty", lambda X, y, lam: ref.least_squares(X, y), NO_PENALTY),
                Mistake(
                    "penalty on every entry",
                    lambda X, y, lam: (
                        solve(gram(X, 0) + lam, X.T @ y) if len(X) > len(X.T) else None
                    ),
                    EVERY_ENTRY,
                ),
                Mistake(
                    "penalty of 1",
                    lambda X, y, lam: ref.ridge_cholesky(X, y, 1),
                    "The argument `lam` is not used: the penalty is always 1.",
                ),
                Mistake(
                    "reciprocal penalty",
                    lambda X, y, lam: ref.ridge_cholesky(X, y, 1 / lam),
                    "The penalty acts as its reciprocal. A larger `lam` should shrink more.",
                ),
                Mistake(
                    "penalty times n",
                    lambda X, y, lam: ref.ridge_cholesky(X, y, lam * len(y)),
                    "This minimises the mean of the squared errors. `J` has their sum.",
                ),
            ],
        ),
        Choice(
            "why_positive_definite",
            1,
            right="c",
            wrong={
                "a": "With more columns than rows, some nonzero v has Xv = 0. What is v'X'Xv then?",
                "b": "A positive diagonal is needed, but is not enough: try [[1, 2], [2, 1]].",
                "d": "Real eigenvalues can still be zero or negative.",
            },
        ),
        Derivation(
            Formula(
                "energy",
                1.5,
                lambda X, y, w, sigma, tau: (sqnorm(y - X @ w) / sigma**2 + sqnorm(w) / tau**2) / 2,
                symbols=symbols,
                mistakes=[
                    Mistake(
                        "standard deviations for variances",
                        lambda X, y, w, sigma, tau: (
                            (sqnorm(y - X @ w) / sigma + sqnorm(w) / tau) / 2
                        ),
                        "`sigma` and `tau` stand where variances belong.",
                    ),
                    Mistake(
                        "no half",
                        lambda X, y, w, sigma, tau: (
                            sqnorm(y - X @ w) / sigma**2 + sqnorm(w) / tau**2
                        ),
                        "The constant factor in the exponent of a normal density was dropped.",
                    ),
                    Mistake(
                        "no prior",
                        lambda X, y, w, sigma: sqnorm(y - X @ w) / sigma**2 / 2,
                        "This is the likelihood's term alone. The prior has one too.",
                    ),
                ],
            ),
            Formula(
                "lam_of_prior",
                1.5,
                lambda sigma, tau: sigma**2 / tau**2,
                symbols=symbols,
                # The ratio of the coefficients of the two squared norms, each seen by itself.
                follows=lambda energy, X, y, w: (
                    energy(y=X @ w) / sqnorm(w) / (energy(w=0 * w) / sqnorm(y))
                ),
                mistakes=[
                    Mistake(
                        "reciprocal",
                        lambda sigma, tau: tau**2 / sigma**2,
                        "With this penalty, a vaguer prior would shrink the weights more.",
                    ),
                    Mistake(
                        "noise forgotten",
                        lambda tau: 1 / tau**2,
                        "The noise is missing. In `J`, the squared error has the coefficient 1.",
                    ),
                ],
            ),
        ),
        Plot("ridge_path", 2),
        Written("reading_the_path", 3),
    ],
    personal=personal,
)
