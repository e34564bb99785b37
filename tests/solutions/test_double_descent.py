import numpy as np
import pytest
import sympy as sp

from autograder.questions.marker import Marker
from autograder.selfcheck.namespace import Namespace
from tests.shipped import shipped

STEPS = shipped("double_descent").assignment.steps


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("null_vector", [-1, -2, 1]),
        ("w_short", [-1 / 2, 2, 7 / 2]),
        ("w_two_steps", [0.36, 1.29, 2.94]),
        ("rate_limit", 2 / 3),
        ("best_gamma", 5 / 3),
        ("lowest_risk", 2.56),
    ],
)
def test_the_graded_values_are_the_exact_ones(name, value):
    np.testing.assert_allclose(STEPS[name].scheme(None).reference[0][0], value)


@pytest.mark.parametrize(("gamma", "risk"), [(0.25, 3 * 0.25 / 0.75), (4, 5 * 0.75 + 3 / 3)])
def test_the_limiting_risk_is_that_of_hastie_and_others(gamma, risk):
    assert STEPS["limiting_risk"].reference(gamma, 5, 3) == pytest.approx(risk)


@pytest.mark.parametrize(("n", "d"), [(14, 4), (4, 14)])
def test_the_exact_risks_agree_with_a_simulation(n, d):
    rng = np.random.default_rng(0)
    X, w = rng.normal(size=(4000, n, d)), np.full((d, 1), 2 / d**0.5)
    estimates = np.linalg.pinv(X) @ (X @ w + rng.normal(scale=3, size=(4000, n, 1)))
    if n > d:
        exact = STEPS["risk_tall"].reference(n=n, d=d, sigma=3)
    else:
        exact = STEPS["bias_wide"].reference(n=n, d=d, r=2)
        exact += STEPS["variance_wide"].reference(n=n, d=d, sigma=3)
    assert np.sum((estimates - w) ** 2) / 4000 == pytest.approx(exact, rel=0.04)


def marks(**answers):
    homework = shipped("double_descent")
    marker = Marker(homework.assignment, homework.table)
    marker.finish(Namespace(answers))
    return {name: result.score for name, result in marker.results.items()}


@pytest.mark.parametrize(("last", "score"), [(3.36, 1), (3, 0)])
def test_half_the_rate_limit_is_forgiven_only_after_doubled_steps(last, score):
    assert marks(w_two_steps=[0.24, 1.56, last], rate_limit=1 / 3)["rate_limit"] == score


@pytest.mark.parametrize(("averaged", "score"), [(False, 1.5), (True, 0)])
def test_the_best_penalty_is_judged_on_the_scale_of_the_students_ridge(averaged, score):
    def ridge(X, y, lam):
        penalty = lam * len(y) if averaged else lam
        return np.linalg.solve(X.T @ X + penalty * np.eye(X.shape[1]), X.T @ y)

    d, r, sigma = sp.symbols("d r sigma")
    assert marks(ridge=ridge, best_lam=d * sigma**2 / r**2)["best_lam"] == score


@pytest.mark.parametrize("d", [10, 100])
def test_columns_left_out_act_as_noise(d):
    rng = np.random.default_rng(0)
    w = 1 / np.sqrt(np.arange(1, 161))
    w *= 2 / np.linalg.norm(w)
    X, missed = rng.normal(size=(300, 40, 160)), w[d:] @ w[d:]
    y = X @ w + rng.normal(scale=0.8, size=(300, 40))
    errors = (np.linalg.pinv(X[:, :, :d]) @ y[..., None])[..., 0] - w[:d]
    limit = STEPS["limiting_risk"].reference(d / 40, 4 - missed, 0.64 + missed)
    assert np.sum(errors**2) / 300 == pytest.approx(limit, rel=0.1)
