"""Choosing a model: bias and variance, cross-validation, subsets, and the lasso against ridge."""

import random
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import combinations

import numpy as np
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
    Tolerance,
    Written,
)

ONES, Y_HAND = np.ones((5, 1)), np.array([2.0, 4, 9, 5, 12])
FOLDS_HAND = np.array([0.0, 0, 1, 1, 2])
CORRELATIONS = np.array([3, -0.4, -1.2])
X_TOY = np.array([[2.0, 1], [0, -1], [-2, -1], [0, 3]])
TOY_SQUARES = np.mean(X_TOY**2, axis=0)
Y_TOY = np.array([5.0, -1, -4, 6])
LAM = 0.5
RIDGE_DOUBLED = CORRELATIONS / (1 + 2 * LAM)

RIDGE_LAMS = np.array([0.005, 0.02, 0.05, 0.2, 0.5, 2, 5, 20])

EITHER_MEAN = Tolerance(relative=1.5e-3)
"""Admits the mean of the five folds' errors, a slip that `cv_error` has already charged for."""

Fit = Callable[[Array, Array], Array]


def hitters() -> tuple[Array, Array]:
    *records, salary = columns("model_selection", "hitters.csv").values()
    return np.column_stack(records), np.log(salary)


@cache
def splits() -> list[tuple[Array, Array, Array, Array]]:
    """Five folds, each put on the scale of its training rows, which come first."""
    X, y = hitters()
    found = []
    for fold in range(5):
        out = np.arange(len(y)) % 5 == fold
        scaled, target = (X - X[~out].mean(axis=0)) / X[~out].std(axis=0), y - y[~out].mean()
        found.append((scaled[~out], target[~out], scaled[out], target[out]))
    return found


def salary_squares(fit: Fit) -> list[Array]:
    return [(y_out - X_out @ fit(X, y)) ** 2 for X, y, X_out, y_out in splits()]


def salary_error(fit: Fit) -> float:
    return float(np.concatenate(salary_squares(fit)).mean())


def ridge(lam: float) -> Fit:
    return lambda X, y: ref.ridge_cholesky(X, y, len(y) * lam)


@cache
def ridge_error(lam: float) -> float:
    return salary_error(ridge(lam))


def ridge_errors(strength: float = 1) -> Array:
    return np.array([ridge_error(strength * lam) for lam in RIDGE_LAMS])


def ridge_se() -> float:
    folds = salary_squares(ridge(RIDGE_LAMS[ridge_errors().argmin()]))
    return float(np.std([fold.mean() for fold in folds], ddof=1) / np.sqrt(5))


def within(errors: Array, reach: float) -> Array:
    return np.asarray(RIDGE_LAMS[errors <= errors.min() + reach])


def size_errors(search: Callable[[Array, Array, int], Array | list[int]]) -> Array:
    total = np.zeros(6)
    for X, y, X_out, y_out in splits():
        order = np.asarray(search(X, y, 6), int)
        for k in range(6):
            kept = order[: k + 1]
            total[k] += np.sum((y_out - X_out[:, kept] @ ref.least_squares(X[:, kept], y)) ** 2)
    return total / len(hitters()[1])


def leaked_errors() -> Array:
    order = forward(*hitters(), 6)
    return size_errors(lambda X, y, k: order)


def squared_errors(X: Array, y: Array, folds: Array, swapped: bool = False) -> Iterator[Array]:
    for fold in np.unique(folds):
        out = (folds == fold) != swapped
        yield (y[out] - X[out] @ np.linalg.lstsq(X[~out], y[~out])[0]) ** 2


def mean_of_folds(X: Array, y: Array, folds: Array) -> float:
    return float(np.mean([each.mean() for each in squared_errors(X, y, folds)]))


def in_sample(X: Array, y: Array) -> float:
    return ref.ols(X, y).rss / len(y)


def residuals(X: Array, y: Array, chosen: list[int], intercept: bool = True) -> Array:
    design = np.column_stack([np.full(len(y), float(intercept)), X[:, chosen]])
    return np.asarray(y - design @ np.linalg.lstsq(design, y)[0])


def rss_through_origin(X: Array, y: Array, chosen: list[int]) -> float:
    return float(np.sum(residuals(X, y, chosen, intercept=False) ** 2))


def greedy(d: int, k: int, cost: Callable[[list[int], int], float]) -> list[int]:
    chosen: list[int] = []
    for _ in range(k):
        chosen.append(min(set(range(d)) - set(chosen), key=lambda j: cost(chosen, j)))
    return chosen


def best_subset(X: Array, y: Array, k: int) -> list[int]:
    return list(ref.best_subset(X, y, k).columns)


def forward(X: Array, y: Array, k: int) -> list[int]:
    return list(ref.forward_stepwise(X, y)[k].columns)


def best_through_origin(X: Array, y: Array, k: int) -> list[int]:
    subsets = map(list, combinations(range(X.shape[1]), k))
    return min(subsets, key=lambda chosen: rss_through_origin(X, y, chosen))


def forward_through_origin(X: Array, y: Array, k: int) -> list[int]:
    return greedy(X.shape[1], k, lambda chosen, j: rss_through_origin(X, y, [*chosen, j]))


def forward_as(search: Callable[..., Array], X: Array, y: Array, k: int) -> list[int]:
    """The two searches usually share one RSS, so a missing intercept is one error."""
    no_intercept = np.array_equal(search(X, y, k), best_through_origin(X, y, k))
    return (forward_through_origin if no_intercept else forward)(X, y, k)


def best_alone(X: Array, y: Array, k: int) -> list[int]:
    return greedy(X.shape[1], k, lambda chosen, j: -abs(ref.correlation(X[:, j], y)))


def not_refitted(X: Array, y: Array, k: int) -> list[int]:
    return greedy(
        X.shape[1], k, lambda chosen, j: -abs(ref.correlation(X[:, j], residuals(X, y, chosen)))
    )


def sweep(X: Array, y: Array, lam: float, standardised: bool = False) -> Array:
    w = np.zeros(X.shape[1])
    for j, column in enumerate(X.T):
        scale = len(y) if standardised else column @ column
        w[j] = ref.soft_threshold(column @ (y - X @ w), len(y) * lam) / scale
    return w


def loss_reached(w: Array, X: Array, y: Array, lam: float) -> float:
    return float(np.mean((y - X @ w) ** 2) / 2 + lam * np.sum(np.abs(w)))


def threshold_unscaled(X: Array, y: Array, lam: float) -> Array:
    """Thresholding after dividing by a column's mean square multiplies its penalty by that."""
    squares = np.mean(X**2, axis=0)
    return np.asarray(ref.lasso(X / squares, y, lam) / squares)


def simulated(rng: Generator, repeats: int, m: int) -> tuple[Array, Array]:
    truth = rng.normal(1, 2, size=m)
    return truth + rng.normal(size=m) + rng.normal(0, 1.7, size=(repeats, m)), truth


def folded(rng: Generator, n: int, d: int, k: int, ones: bool = True) -> tuple[Array, Array, Array]:
    X = rng.normal(1, 1.5, size=(n, d))
    X[:, 0] = 1 if ones else X[:, 0]
    y = 2 + X @ rng.normal(size=d) + rng.normal(0, 1.5, size=n)
    return X, y, rng.permutation(np.arange(n) % k)


def candidates(rng: Generator, n: int, d: int, k: int) -> tuple[Array, Array, int]:
    """Redrawn until each shortcut picks other columns, since indices often agree by chance."""
    while True:
        X = rng.normal(size=(n, d)) @ rng.normal(size=(d, d)) + rng.normal(0, 4, size=d)
        y = 6 + X @ rng.normal(size=d) + rng.normal(size=n)
        best, steps = best_subset(X, y, k), forward(X, y, k)
        slips = [forward_through_origin, best_alone, not_refitted] if k > 1 else []
        if (
            best != best_through_origin(X, y, k)
            and (k == 1 or best != sorted(steps) != steps)
            and all(sorted(slip(X, y, k)) != best and slip(X, y, k) != steps for slip in slips)
        ):
            return X, y, k


def sparse(rng: Generator, n: int, d: int, shared: float = 0) -> tuple[Array, Array, float]:
    X = (rng.normal(size=(n, d)) + shared * rng.normal(size=(n, 1))) * rng.uniform(1.4, 2.5, size=d)
    y = X @ np.resize([-2, 1.5, 0, 0, 0.7], d) + rng.normal(size=n)
    return X, y, rng.uniform(0.2, 0.3) * ref.lasso_lam_max(X, y)


def one_sign(rng: Generator, sign: int) -> tuple[Array, Array, float]:
    """A stopping rule that forgets the absolute value ends after the first sweep on one sign."""
    X, _, _ = sparse(rng, 25, 3, shared=1.2)
    y = sign * X @ [1, 2, 3] + rng.normal(size=25)
    return X, y, 0.05 * ref.lasso_lam_max(X, y)


def whole(X: Array, y: Array, *rest: object) -> list[object]:
    """As integers, a type that the result must not inherit."""
    return [np.rint(X).astype(int), np.rint(y).astype(int), *rest]


def symbols(rng: Generator) -> dict[str, object]:
    n, d = int(rng.integers(7, 12)), int(rng.integers(2, 6))
    mu, c, sigma = rng.uniform(0.4, 0.8), rng.uniform(0.2, 0.8), rng.uniform(2, 3)
    return {"mu": mu, "c": c, "sigma": sigma, "n": n, "d": d}


def vertex(risk: Callable[..., float]) -> float:
    """Where a quadratic in `c` is least, from three of its values."""
    below, at, above = risk(c=-1.0), risk(c=0.0), risk(c=1.0)
    return (below - above) / (2 * (below - 2 * at + above))


SMALL = np.array([[1.0, -1], [1, 0], [1, 2], [1, 3], [1, 5], [1, 6], [1, 9]])
SMALL_Y = np.array([2.0, 1, 5, 4, 9, 6, 8])
CANDIDATES = {
    "X": np.array(
        [
            [1, 2, 5, 4, 4, 7, 7],
            [5, 6, 4, 6, 5, 3, 2],
            [5, 5, 4, 6, 7, 0, 2],
            [8, 4, 0, 7, 3, 4, 0],
        ],
        float,
    ).T,
    "y": np.array([7, 5, 5, 1, 11, 4, 11], float),
    "k": 2,
}
SEARCHES: dict[str, Callable[[Generator], tuple[Array, Array, int]]] = {
    "one column of four": lambda rng: candidates(rng, 12, 4, 1),
    "two columns of five": lambda rng: candidates(rng, 15, 5, 2),
    "three columns of six": lambda rng: candidates(rng, 18, 6, 3),
    "four columns of six": lambda rng: candidates(rng, 20, 6, 4),
    "five columns of seven": lambda rng: candidates(rng, 20, 7, 5),
}

THROUGH_ZERO = "One weight has crossed zero, against the sign that you assumed for it."
BY_SIGN = (
    "Write the loss in one weight. Look for a stationary point on each side of zero, and check"
    " that it lies on that side."
)
SMOOTH = "Write the loss in one weight, with its penalty, and set the derivative to zero."
HELD_OUT = (
    "Fit on each split's training rows, predict its held-out rows, and average the 263 squared"
    " errors."
)
PAIRS = "Pass `records` as it is, with `log_salary` as the response and a size of two."
PER_ROW = "This is the expected sum of squares. The question asks for it per row."
DOUBLED = "The pull is twice what it should be. The penalty has a half in front."
UNSCALED = (
    "The threshold was applied after dividing by the column's scale, which is right only for"
    " standardised columns."
)
FOLD_MEANS = "The folds' own means were averaged, so a row in a small fold counts for too much."
IN_SAMPLE = "This is the training error: each row helped to make the fit that predicts it."
NO_INTERCEPT = "These models have no intercept. Add a column of ones to each before you fit it."
FROM_ONE = "The columns were counted from one. Number them from zero."
BEST_ALONE = "These columns are the best one at a time. Together they may say the same thing twice."
SUMMED_LOSS = (
    "The penalty is too weak by a factor of the number of rows. Compare the loss's scaling."
)


def personal(rng: random.Random) -> dict[str, object]:
    lam = rng.randint(2, 5)
    z = [lam + rng.randint(2, 12), -lam - rng.randint(2, 12), rng.choice([-1, 1]) * (lam - 1)]
    return {"a": rng.sample([2, 3, 4, 5, 8], 3), "z": rng.sample(z, 3), "lam": lam}


ASSIGNMENT = Assignment(
    [
        Derivation(
            Formula(
                "risk",
                1.5,
                lambda c, mu, sigma, n: (1 - c) ** 2 * mu**2 + c**2 * sigma**2 / n,
                symbols=symbols,
                mistakes=[
                    Mistake(
                        "one observation's variance",
                        lambda c, mu, sigma: (1 - c) ** 2 * mu**2 + c**2 * sigma**2,
                        "The variance is that of one observation. A mean varies less.",
                    ),
                    Mistake(
                        "constant not squared",
                        lambda c, mu, sigma, n: (1 - c) ** 2 * mu**2 + c * sigma**2 / n,
                        "Check what multiplying by a constant does to a variance.",
                    ),
                    Mistake(
                        "bias not squared",
                        lambda c, mu, sigma, n: (c - 1) * mu + c**2 * sigma**2 / n,
                        "The bias and the variance are in different units, so cannot be added.",
                    ),
                ],
                method="Find the estimator's expectation and its variance separately. The mean"
                " squared error is made of the two.",
            ),
            Formula(
                "best_c",
                1,
                lambda mu, sigma, n: mu**2 / (mu**2 + sigma**2 / n),
                symbols=symbols,
                follows=lambda risk: vertex(risk),
                mistakes=[
                    Mistake(
                        "share removed",
                        lambda mu, sigma, n: sigma**2 / (n * mu**2 + sigma**2),
                        "With no noise this would shrink the mean to nothing. It is the share"
                        " taken away, and not the share kept.",
                    )
                ],
                method="Your risk is a quadratic in c. Set its derivative to zero.",
            ),
        ),
        Derivation(
            Formula(
                "training_error",
                1,
                lambda sigma, n, d: sigma**2 * (n - d) / n,
                symbols=symbols,
                mistakes=[
                    Mistake("sum for mean", lambda sigma, n, d: sigma**2 * (n - d), PER_ROW),
                    Mistake(
                        "the other projection",
                        lambda sigma, n, d: sigma**2 * d / n,
                        "This is the noise that the fit absorbs. The residuals hold the rest.",
                    ),
                ],
                method="Write the residuals as a projection of the noise, and count that"
                " projection's dimensions.",
            ),
            Formula(
                "test_error",
                1,
                lambda sigma, n, d: sigma**2 * (n + d) / n,
                symbols=symbols,
                follows=lambda training_error, n, d: training_error() * (n + d) / (n - d),
                mistakes=[
                    Mistake("sum for mean", lambda sigma, n, d: sigma**2 * (n + d), PER_ROW),
                    Mistake(
                        "no fresh noise",
                        lambda sigma, n, d: sigma**2 * d / n,
                        "This is the error against the noise-free values. The new responses have"
                        " noise of their own.",
                    ),
                    Mistake(
                        "weights taken as known",
                        lambda sigma: sigma**2,
                        "This is the error of the true weights. Ours carry the old noise.",
                    ),
                ],
                method="Write the test errors as the new noise less a projection of the old. The"
                " two are independent.",
            ),
        ),
        Proof(
            "optimism",
            3,
            steps={"d": "", "f": "d", "b": "", "a": "b", "g": "af", "e": "g"},
            false={
                "c": "That holds for a projection. It fails for a method that shrinks.",
                "h": "Equal marginal distributions do not make equal joint ones. Only one of the"
                " two helped to make the fit.",
            },
        ),
        Function(
            "bias_variance",
            2,
            lambda predictions, truth: tuple(ref.bias_variance(predictions, truth)),
            form={"squared_bias": "nonnegative", "variance": "nonnegative"},
            examples=[
                {"predictions": np.array([[1.0, 6], [2, 3], [6, 6]]), "truth": np.array([1.0, 6])}
            ],
            cases={
                "more fits than inputs": lambda rng: simulated(rng, 9, 4),
                "more inputs than fits": lambda rng: simulated(rng, 3, 7),
                "as many fits as inputs": lambda rng: simulated(rng, 5, 5),
            },
            mistakes=[
                Mistake(
                    "squared before averaging",
                    lambda P, truth: (np.mean((P - truth) ** 2), P.var(axis=0).mean()),
                    "The first number is the whole mean squared error. Bias is the error of the"
                    " average prediction.",
                ),
                Mistake(
                    "biases cancel",
                    lambda P, truth: (np.mean(P - truth) ** 2, P.var(axis=0).mean()),
                    "The biases were averaged over the inputs before squaring, so they cancel.",
                ),
                Mistake(
                    "variance of everything",
                    lambda P, truth: (ref.bias_variance(P, truth)[0], P.var()),
                    "The variance was taken over all the entries, so it counts the curve's own"
                    " shape. Take it at each input.",
                ),
                Mistake(
                    "divisor one short",
                    lambda P, truth: (ref.bias_variance(P, truth)[0], P.var(axis=0, ddof=1).mean()),
                    "The variance divides by one less than the number of rows.",
                ),
            ],
            method="Average down the rows first, to get one mean and one variance for each input."
            " Average over the inputs last.",
        ),
        Plot("trade_off", 2),
        Derivation(
            Number(
                "cv_hand",
                1,
                lambda: ref.cross_validation(ONES, Y_HAND, FOLDS_HAND),
                form="positive",
                mistakes=[
                    Mistake(
                        "mean of the folds",
                        lambda: mean_of_folds(ONES, Y_HAND, FOLDS_HAND),
                        FOLD_MEANS,
                    ),
                    Mistake("training error", lambda: in_sample(ONES, Y_HAND), IN_SAMPLE),
                ],
                method="Predict each fold by the mean of the responses outside it, and keep all"
                " five errors.",
            ),
            Function(
                "cv_error",
                2,
                ref.cross_validation,
                form="nonnegative",
                examples=[{"X": SMALL, "y": SMALL_Y, "folds": np.array([0, 1, 2, 0, 1, 2, 0])}],
                cases={
                    "three unequal folds": lambda rng: folded(rng, 14, 3, 3),
                    "five unequal folds": lambda rng: folded(rng, 23, 4, 5),
                    "one column and no intercept": lambda rng: folded(rng, 9, 1, 4, ones=False),
                    "one row in each fold": lambda rng: folded(rng, 8, 2, 8),
                    "arrays of integers": lambda rng: whole(*folded(rng, 17, 2, 3)),
                },
                mistakes=[
                    Mistake("mean of the folds", mean_of_folds, FOLD_MEANS),
                    Mistake("training error", lambda X, y, folds: in_sample(X, y), IN_SAMPLE),
                    Mistake(
                        "trained on the fold",
                        lambda X, y, folds: np.hstack([*squared_errors(X, y, folds, True)]).mean(),
                        "Each fit used the fold and was tested on the rest. Swap the two.",
                    ),
                    Mistake(
                        "sum for mean",
                        lambda X, y, folds: len(y) * ref.cross_validation(X, y, folds),
                        "The squared errors were summed. The question asks for their mean.",
                    ),
                ],
                barred=["cross_val_predict", "cross_val_score", "cross_validate"],
                method="For each fold, fit on the other rows and store the errors on its own rows."
                " Average once, at the end.",
            ),
        ),
        Function(
            "best_subset",
            2,
            best_subset,
            form="set",
            examples=[CANDIDATES],
            cases=SEARCHES,
            mistakes=[
                Mistake("no intercept", best_through_origin, NO_INTERCEPT),
                Mistake(
                    "greedy",
                    lambda X, y, k: sorted(forward(X, y, k)),
                    "These columns were added one at a time. The best set need not contain the"
                    " best smaller one.",
                ),
                Mistake("best alone", lambda X, y, k: sorted(best_alone(X, y, k)), BEST_ALONE),
                Mistake("counted from one", lambda *data: np.add(best_subset(*data), 1), FROM_ONE),
            ],
            method="For each combination, fit a column of ones together with those columns, and"
            " keep the combination that leaves least.",
        ),
        Function(
            "forward_stepwise",
            2,
            forward,
            examples=[CANDIDATES],
            cases=SEARCHES,
            follows=lambda best_subset, X, y, k: forward_as(best_subset, X, y, k),
            mistakes=[
                Mistake("no intercept", forward_through_origin, NO_INTERCEPT),
                Mistake("best alone", best_alone, BEST_ALONE),
                Mistake(
                    "sorted",
                    lambda X, y, k: sorted(forward(X, y, k)),
                    "These are the right columns, but sorted. Keep their order of entry.",
                ),
                Mistake(
                    "not refitted",
                    not_refitted,
                    "Each candidate was fitted to the current residuals by itself. Refit it"
                    " together with the columns already chosen.",
                ),
            ],
            barred=["SequentialFeatureSelector"],
            method="At each step, try every unused column together with all the chosen ones and an"
            " intercept.",
        ),
        Derivation(
            Number(
                "best_pair",
                0.5,
                lambda: best_subset(*hitters(), 2),
                form="set",
                follows=lambda best_subset: best_subset(*hitters(), 2),
                mistakes=[
                    Mistake(
                        "counted from one", lambda: np.add(best_subset(*hitters(), 2), 1), FROM_ONE
                    )
                ],
                method=PAIRS,
            ),
            Number(
                "greedy_pair",
                0.5,
                lambda: forward(*hitters(), 2),
                follows=lambda forward_stepwise: forward_stepwise(*hitters(), 2),
                mistakes=[
                    Mistake(
                        "counted from one", lambda: np.add(forward(*hitters(), 2), 1), FROM_ONE
                    ),
                    Mistake(
                        "sorted",
                        lambda: sorted(forward(*hitters(), 2)),
                        "These are the right columns, but sorted. Keep their order of entry.",
                    ),
                ],
                method=PAIRS,
            ),
        ),
        Choice(
            "honest_error",
            1,
            right="b",
            wrong={
                "a": "Noise would err in both directions. This estimate is too low every time,"
                " whatever the folds.",
                "c": "A more thorough search finds chance patterns even better.",
                "d": "In every one of those splits, the held-out rows have already helped to pick"
                " the columns.",
                "e": "Most of the overfitting happened before the weights were fitted.",
            },
        ),
        Derivation(
            Number(
                "lasso_weights",
                1,
                lambda: ref.soft_threshold(CORRELATIONS, LAM),
                mistakes=[
                    Mistake(
                        "hard threshold",
                        lambda: CORRELATIONS * (abs(CORRELATIONS) > LAM),
                        "The small weight is gone, but the penalty pulls on the others too.",
                    ),
                    Mistake(
                        "through zero",
                        lambda: CORRELATIONS - LAM * np.sign(CORRELATIONS),
                        THROUGH_ZERO,
                    ),
                    Mistake(
                        "half the penalty",
                        lambda: ref.soft_threshold(CORRELATIONS, LAM / 2),
                        "The pull is too weak. The squared error has a half in front.",
                    ),
                ],
                method=BY_SIGN,
            ),
            Number(
                "ridge_weights",
                0.5,
                lambda: CORRELATIONS / (1 + LAM),
                mistakes=[Mistake("twice the penalty", lambda: RIDGE_DOUBLED, DOUBLED)],
                method=SMOOTH,
            ),
        ),
        Derivation(
            Number(
                "my_lasso",
                1,
                lambda my: ref.soft_threshold(my.z, my.lam) / my.a,
                method=BY_SIGN,
                mistakes=[
                    Mistake(
                        "scale ignored",
                        lambda my: ref.soft_threshold(my.z, my.lam),
                        "These weights are for columns whose mean square is 1.",
                    ),
                    Mistake(
                        "threshold not scaled",
                        lambda my: ref.soft_threshold(my.z / my.a, my.lam),
                        UNSCALED,
                    ),
                    Mistake(
                        "through zero",
                        lambda my: (my.z - my.lam * np.sign(my.z)) / my.a,
                        THROUGH_ZERO,
                    ),
                ],
            ),
            Number(
                "my_ridge",
                1,
                lambda my: my.z / (my.a + my.lam),
                method=SMOOTH,
                mistakes=[
                    Mistake("twice the penalty", lambda my: my.z / (my.a + 2 * my.lam), DOUBLED),
                    Mistake(
                        "one factor for all",
                        lambda my: my.z / my.a / (1 + my.lam),
                        "Every weight was shrunk by the same factor. A longer column resists the"
                        " penalty better.",
                    ),
                ],
            ),
        ),
        Derivation(
            Number(
                "first_sweep",
                1,
                lambda: sweep(X_TOY, Y_TOY, LAM),
                mistakes=[
                    Mistake(
                        "old values used",
                        lambda: [sweep(X_TOY[:, [j]], Y_TOY, LAM)[0] for j in range(2)],
                        "The second update took the first weight to be zero still.",
                    ),
                    Mistake("summed loss", lambda: sweep(X_TOY, Y_TOY, LAM / 4), SUMMED_LOSS),
                    Mistake(
                        "scale ignored",
                        lambda: sweep(X_TOY, Y_TOY, LAM, standardised=True),
                        "This update is for columns whose mean square is 1. On these it"
                        " overshoots, and further sweeps can blow up.",
                    ),
                    Mistake(
                        "threshold not scaled",
                        lambda: sweep(X_TOY / TOY_SQUARES, Y_TOY, LAM) / TOY_SQUARES,
                        UNSCALED,
                    ),
                    Mistake(
                        "run to the end",
                        lambda: ref.lasso(X_TOY, Y_TOY, LAM),
                        "These are the final weights. Stop after one update of each.",
                    ),
                ],
                method="Hold one weight fixed, and write the loss in the other: a parabola plus an"
                " absolute value. Use the new first weight when you update the second.",
            ),
            Function(
                "lasso",
                3,
                ref.lasso,
                judged_by=loss_reached,
                tolerance=ITERATED,
                examples=[{"X": SMALL[:5] * [2, 1], "y": 1 - SMALL_Y[:5], "lam": 1.5}],
                cases={
                    "more rows than columns": lambda rng: sparse(rng, 20, 5, shared=0.7),
                    "more columns than rows": lambda rng: sparse(rng, 6, 9),
                    "one column": lambda rng: sparse(rng, 8, 1),
                    "correlated columns": lambda rng: sparse(rng, 15, 4, shared=1.5),
                    "every weight positive": lambda rng: one_sign(rng, 1),
                    "every weight negative": lambda rng: one_sign(rng, -1),
                    "arrays of integers": lambda rng: whole(*sparse(rng, 20, 4, shared=0.7)),
                },
                mistakes=[
                    Mistake(
                        "summed loss", lambda X, y, lam: ref.lasso(X, y, lam / len(y)), SUMMED_LOSS
                    ),
                    Mistake(
                        "half the penalty",
                        lambda X, y, lam: ref.lasso(X, y, lam / 2),
                        "The penalty acts at half strength. The squared error has a half in front.",
                    ),
                    Mistake("threshold not scaled", threshold_unscaled, UNSCALED),
                    Mistake(
                        "one sweep",
                        sweep,
                        "This stops after one sweep. If you compare old and new weights, did you"
                        " copy the old ones?",
                    ),
                ],
                barred=["Lasso", "ElasticNet", "LassoLars", "lasso_path", "minimize"],
                method="Print the loss after each update: it must never rise. Stop only when every"
                " weight's change is small in size.",
            ),
        ),
        Derivation(
            Number(
                "cv_least_squares",
                0.5,
                lambda: salary_error(ref.least_squares),
                form="positive",
                follows=lambda cv_error: cv_error(
                    ref.with_intercept(hitters()[0]), hitters()[1], np.arange(263) % 5
                ),
                mistakes=[
                    Mistake(
                        "training error",
                        lambda: in_sample(ref.with_intercept(hitters()[0]), hitters()[1]),
                        IN_SAMPLE,
                    )
                ],
                method=HELD_OUT,
            ),
            Number(
                "cv_ridge",
                1,
                lambda: ridge_error(0.3),
                form="positive",
                tolerance=EITHER_MEAN,
                follows=lambda ridge_weights: ridge_error(
                    0.6 if np.allclose(ridge_weights, RIDGE_DOUBLED) else 0.3
                ),
                mistakes=[
                    Mistake(
                        "summed loss",
                        lambda: salary_error(lambda X, y: ref.ridge_cholesky(X, y, 0.3)),
                        SUMMED_LOSS,
                    ),
                    Mistake("twice the penalty", lambda: ridge_error(0.6), DOUBLED),
                ],
                method=HELD_OUT,
            ),
            Number(
                "cv_lasso",
                1,
                lambda: salary_error(lambda X, y: ref.lasso(X, y, 0.02)),
                form="positive",
                tolerance=EITHER_MEAN,
                follows=lambda lasso: salary_error(lambda X, y: lasso(X, y, 0.02)),
                mistakes=[
                    Mistake(
                        "summed loss",
                        lambda: salary_error(lambda X, y: ref.lasso(X, y, 0.02 / len(y))),
                        SUMMED_LOSS,
                    ),
                    Mistake(
                        "ridge's penalty",
                        lambda: salary_error(lambda X, y: ref.lasso(X, y, 0.3)),
                        "This uses the penalty that was meant for ridge.",
                    ),
                ],
                method=HELD_OUT,
            ),
        ),
        Derivation(
            Number(
                "ridge_errors",
                1.5,
                ridge_errors,
                form="positive",
                tolerance=EITHER_MEAN,
                follows=lambda ridge_weights: ridge_errors(
                    2 if np.allclose(ridge_weights, RIDGE_DOUBLED) else 1
                ),
                method=HELD_OUT,
                mistakes=[
                    Mistake("twice the penalty", lambda: ridge_errors(2), DOUBLED),
                    Mistake(
                        "summed loss",
                        lambda: [
                            salary_error(partial(ref.ridge_cholesky, lam=lam)) for lam in RIDGE_LAMS
                        ],
                        SUMMED_LOSS,
                    ),
                ],
            ),
            Number(
                "best_lam",
                0.5,
                lambda: RIDGE_LAMS[ridge_errors().argmin()],
                form="positive",
                follows=lambda ridge_errors: RIDGE_LAMS[ridge_errors.argmin()],
                method="Find where your errors are least, and look that place up in `ridge_lams`.",
                mistakes=[
                    Mistake(
                        "position for penalty",
                        lambda: ridge_errors().argmin(),
                        "This is the position of the least error. Give the penalty at that"
                        " position.",
                    )
                ],
            ),
            Number(
                "one_se_lam",
                1,
                lambda: within(ridge_errors(), ridge_se()).max(),
                form="positive",
                follows=lambda ridge_errors: within(ridge_errors, ridge_se()).max(),
                method="Add one standard error to the least error, and list the penalties whose"
                " errors are no higher than that.",
                mistakes=[
                    Mistake(
                        "smallest penalty",
                        lambda: within(ridge_errors(), ridge_se()).min(),
                        "This is the most flexible fit within reach of the best. The rule takes"
                        " the most rigid.",
                    ),
                    Mistake(
                        "standard deviation",
                        lambda: within(ridge_errors(), ridge_se() * 5**0.5).max(),
                        "This allows one standard deviation of the folds' errors. Their mean"
                        " varies less.",
                    ),
                ],
            ),
        ),
        Derivation(
            Number(
                "size_errors",
                2.5,
                lambda: size_errors(forward),
                form="positive",
                tolerance=EITHER_MEAN,
                follows=lambda forward_stepwise: size_errors(forward_stepwise),
                method="In each split, run the search on the training rows, fit the columns that"
                " it picks, and predict the held-out rows from those same columns.",
                mistakes=[
                    Mistake(
                        "selected on all the rows",
                        leaked_errors,
                        "The columns were picked once, from all the players. The held-out rows"
                        " must have no say in that.",
                    )
                ],
            ),
            Number(
                "chosen_size",
                0.5,
                lambda: size_errors(forward).argmin() + 1,
                follows=lambda size_errors: size_errors.argmin() + 1,
                method="Find where your errors are least, remembering that the first is for one"
                " column.",
                mistakes=[
                    Mistake(
                        "selected on all the rows",
                        lambda: leaked_errors().argmin() + 1,
                        "This is the choice when the columns are picked from all the players,"
                        " which flatters larger models.",
                    )
                ],
            ),
        ),
        Plot("paths", 2),
        Written("lasso_or_ridge", 3),
    ],
    personal=personal,
)
