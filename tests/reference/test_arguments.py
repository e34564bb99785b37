import inspect
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import linmod_ref as ref

N = 40
RNG = np.random.default_rng(3)
DESIGN = RNG.normal(size=(N, 2))
SPD = np.array([[2.0, 0.5], [0.5, 1.0]])
COUNTS = RNG.poisson(4 * RNG.gamma(2, size=N)) * (np.arange(N) % 4 > 0)
PAIR = [0.5, 1.5]
BY_ROW = RNG.random(N) + 0.5
VALID = {
    **dict.fromkeys(["X", "X_big", "X_new", "Z", "predictions"], DESIGN),
    **dict.fromkeys(["X_small", "X_zero"], DESIGN[:, :1]),
    **dict.fromkeys(["A", "Sigma", "cov", "W"], SPD),
    **dict.fromkeys(["mu", "w", "b", "a", "mean", "truth", "lams", "knots", "thresholds"], PAIR),
    **dict.fromkeys(["log_evidences", "priors", "start", "z"], PAIR),
    **dict.fromkeys(["x", "fitted", "time", "weights", "offset"], BY_ROW),
    **dict.fromkeys(["noise_var", "prior_var", "var", "lam", "gamma", "signal", "threshold"], 2.0),
    **dict.fromkeys(["alpha", "pi", "level", "rate", "null"], 0.3),
    **dict.fromkeys(["size", "degree", "steps", "df", "k"], 2),
    **dict.fromkeys(["labels", "folds", "groups"], np.arange(N) % 5),
    **dict.fromkeys(["given", "keep", "values"], (1,)),
    "y": np.arange(N) % 2,
    "event": np.arange(N) % 2,
    "group": np.arange(N) % 3 % 2,
    "L": np.tril(SPD),
    "U": np.triu(SPD),
    "n": N,
    "ddof": 1,
}
SPECIAL = {
    "density": {"x": PAIR},
    "log_density": {"x": PAIR},
    "logistic_profile_interval": {"x": PAIR},
    "update": {"x": PAIR, "y": 1.0},
    "tail_probability": {"mean": 1.0},
    "omitted_variable_bias": {"gamma": PAIR},
    "negative_binomial": {"y": COUNTS},
    "zero_inflated_poisson": {"y": COUNTS},
    "linear_hypothesis": {"fit": ref.ols(DESIGN, BY_ROW), "C": SPD, "r": PAIR},
    "contrast_intervals": {"fit": ref.ols(DESIGN, BY_ROW), "C": SPD},
    "gls": {"V": np.diag(BY_ROW)},
    "bootstrap": {"rows": [np.arange(N) // 2]},
    "t_test": {"fit": ref.ols(DESIGN, BY_ROW)},
    "confidence_interval": {"fit": ref.ols(DESIGN, BY_ROW)},
}


def valid_call(name):
    parameters = inspect.signature(getattr(ref, name)).parameters
    values = VALID | SPECIAL.get(name, {})
    if "y" in parameters and "mu" in parameters:
        values["mu"] = BY_ROW
    return {p: values[p] for p in parameters if p in values}


FUNCTIONS = [name for name in ref.__all__ if inspect.isfunction(getattr(ref, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_argument_is_named_when_it_is_spoilt(name):
    function, call = getattr(ref, name), valid_call(name)
    function(**call)
    for argument in call.keys() - {"fit"}:
        holed = np.array(call[argument], float)
        holed.flat[-1] = np.nan
        spoilt = [holed, "text", [[1, 2], [3]], np.asarray(call[argument]) + 1j]
        if argument != "z":
            spoilt.append(np.ones((2, 2, 2)))
        for value in spoilt:
            with pytest.raises(ValueError, match=rf"^{argument}\b"):
                function(**call | {argument: value})


@pytest.mark.parametrize("name", FUNCTIONS)
def test_no_function_writes_to_its_arguments(name):
    call = valid_call(name)
    arrays = {k: np.array(v, float) for k, v in call.items() if isinstance(v, np.ndarray | list)}
    getattr(ref, name)(**call | arrays)
    for argument, array in arrays.items():
        assert np.array_equal(array, call[argument]), argument


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ref.ols(DESIGN, BY_ROW[1:]), "y must have length 40"),
        (lambda: ref.ols(DESIGN, BY_ROW[:, None]), "y must be one-dimensional"),
        (lambda: ref.ols(SPD, PAIR), "X needs more rows"),
        (lambda: ref.whitening([[1, 2], [2, 1]]), "Sigma must be positive definite"),
        (lambda: ref.whitening(np.outer([0.1, 0.7], [0.1, 0.7])), "Sigma must be positive def"),
        (lambda: ref.whitening([[2, 1], [0, 2]]), "Sigma must be symmetric"),
        (lambda: ref.conditional(PAIR, SPD, [0, 0], PAIR), "given must hold distinct"),
        (lambda: ref.conditional(PAIR, SPD, [2], [1]), "given must hold distinct"),
        (lambda: ref.conditional(PAIR, SPD, [True, False], PAIR), "given must list indices"),
        (lambda: ref.forward_solve(SPD, PAIR), "L must be lower"),
        (lambda: ref.back_solve([[1, 1], [0, 0]], PAIR), "U must be upper"),
        (lambda: ref.posterior(SPD, PAIR, 0, 1), "noise_var must be positive"),
        (lambda: ref.ridge_cholesky(SPD, PAIR, -1), "lam must not be negative"),
        (lambda: ref.logistic(SPD, [-1, 1]), "y must hold only 0 and 1"),
        (lambda: ref.poisson(SPD, PAIR), "y must hold whole numbers"),
        (lambda: ref.multinomial(SPD, [1, 2]), "y must hold each of the classes"),
        (lambda: ref.cox(SPD, PAIR, [0, 0]), "event must hold at least one"),
        (lambda: ref.sandwich(DESIGN, BY_ROW, "hc9"), "kind must be one of"),
    ],
)
def test_meaningless_input_is_refused_with_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_fractions_and_data_frames_are_numbers():
    fit = ref.ols(pd.DataFrame({"x": [1, 2]}), [Fraction(1), Fraction(3)])
    assert_allclose(fit.coef, [1.4])
