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
    Proof,
    Written,
)

X = np.array([2.0, 3.0, 5.0, 8.0, 13.0, 6.0, 4.0])
BIASED = "This divides by the size of the sample."
INPUTS = {
    "examples": [{"x": np.array([1.0, 2.0, 7.0])}],
    "cases": {
        "a short sample": lambda rng: [rng.normal(1, 3, size=4)],
        "a long sample": lambda rng: [rng.normal(5, 2, size=12)],
    },
}


def symbols(rng):
    shapes = {"X": (5, 2), "y": (5, 1), "w": (2, 1)}
    return {name: rng.normal(size=shape) for name, shape in shapes.items()} | {"n": 5, "d": 2}


ASSIGNMENT = Assignment(
    [
        Number(
            "variance",
            1,
            lambda: X.var(ddof=1),
            mistakes=[Mistake("biased", lambda: X.var(), BIASED)],
        ),
        Derivation(
            Number(
                "my_variance",
                1,
                lambda my: my.x.var(ddof=1),
                mistakes=[Mistake("biased", lambda my: my.x.var(), BIASED)],
            ),
            Number("my_error", 1, lambda my: my.x.std(ddof=1) / 2),
        ),
        Function("centre", 1, lambda x: x - x.mean(), **INPUTS),
        Function("standardise", 2, lambda x: (x - x.mean()) / x.std(ddof=1), **INPUTS),
        Formula("gradient", 1, lambda X, y, w: X.T @ (X @ w - y), symbols=symbols),
        Choice("halving", 1, right="b", wrong={"a": "That halves the variance.", "c": "Too many."}),
        Proof("deviations", 1, steps={"b": "", "d": "b", "a": "d"}, false={"c": "Try a sample."}),
        Plot("picture", 1),
        Written("one_fewer", 1),
    ],
    personal=lambda rng: {"x": [rng.randint(1, 40) for _ in range(4)]},
)
