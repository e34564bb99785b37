"""The spread of a sample."""

import numpy as np

from autograder.questions import (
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

X = np.array([2.0, 3.0, 5.0, 8.0, 13.0, 6.0, 4.0])

BIASED = "This divides by the size of the sample, as NumPy does unless told otherwise."

ASSIGNMENT = Assignment(
    [
        Number(
            "variance",
            1,
            lambda: X.var(ddof=1),
            form="positive",
            mistakes=[
                Mistake("biased", lambda: X.var(), BIASED),
                Mistake("not squared", lambda: X.std(ddof=1), "This is the standard deviation."),
                Mistake("undivided", lambda: X.var() * len(X), "This is a sum, not an average."),
            ],
        ),
        Derivation(
            Number(
                "my_variance",
                1,
                lambda my: my.x.var(ddof=1),
                form="positive",
                mistakes=[Mistake("biased", lambda my: my.x.var(), BIASED)],
            ),
            Number(
                "my_error",
                1,
                lambda my: my.x.std(ddof=1) / np.sqrt(len(my.x)),
                form="positive",
                follows=lambda my, my_variance: np.sqrt(my_variance / len(my.x)),
                mistakes=[
                    Mistake(
                        "one draw",
                        lambda my: my.x.std(ddof=1),
                        "This is the spread of one observation. A mean varies less.",
                    )
                ],
            ),
        ),
        Function(
            "standardise",
            2,
            lambda x: (x - x.mean()) / x.std(ddof=1),
            examples=[{"x": np.array([1.0, 2.0, 6.0])}],
            cases={
                "a short sample": lambda rng: [rng.normal(1, 3, size=3)],
                "a sample far from zero": lambda rng: [rng.normal(50, 0.2, size=12)],
            },
            mistakes=[
                Mistake("biased", lambda x: (x - x.mean()) / x.std(), BIASED),
                Mistake("not centred", lambda x: x / x.std(ddof=1), "The mean was not removed."),
                Mistake(
                    "variance as scale",
                    lambda x: (x - x.mean()) / x.var(ddof=1),
                    "The variance was used as the scale, but it is in squared units.",
                ),
            ],
        ),
        Formula(
            "variance_of_mean",
            1,
            lambda sigma, n: sigma**2 / n,
            symbols=lambda rng: {"sigma": rng.uniform(1.5, 3), "n": rng.integers(3, 30)},
            mistakes=[
                Mistake("a sum", lambda sigma, n: n * sigma**2, "This is the variance of the sum."),
                Mistake("a root", lambda sigma, n: sigma / n**0.5, "This is the standard error."),
            ],
        ),
        Choice("halving", 1, right="b", wrong={"a": "That halves the variance, not its root."}),
        Plot("scores_plot", 1),
        Written("why_one_fewer", 2),
    ],
    personal=lambda rng: {"x": [rng.randint(1, 12) for _ in range(4)]},
)
