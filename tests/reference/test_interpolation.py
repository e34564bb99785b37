import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize

import linmod_ref as ref


def test_descent_from_zero_reaches_the_minimum_norm_fit(rng):
    X, y = rng.normal(size=(5, 20)), rng.normal(size=5)
    shortest = X.T @ np.linalg.solve(X @ X.T, y)
    assert_allclose(ref.min_norm(X, y), shortest)
    assert_allclose(ref.gradient_descent(X, y, 0.1, 500), shortest)
    with pytest.raises(ref.ConvergenceError, match="diverges"):
        ref.gradient_descent(X, y, 1, 500)


@pytest.mark.parametrize("gamma", [0.5, 2])
@pytest.mark.parametrize("lam", [0, 0.4])
def test_limiting_risk_matches_a_large_random_design(gamma, lam, rng):
    n, d = 200, int(200 * gamma)
    X = rng.normal(size=(n, d))
    A = np.linalg.solve(X.T @ X + n * lam * np.eye(d), X.T) if lam else np.linalg.pinv(X)
    risk = 5 * np.sum((A @ X - np.eye(d)) ** 2) / d + 3 * np.sum(A**2)
    assert ref.ridge_risk(gamma, 5, 3, lam) == pytest.approx(risk, rel=0.05)


@pytest.mark.parametrize("gamma", [0.3, 1, 4])
def test_optimal_penalty_minimises_the_risk(gamma):
    best = optimize.minimize_scalar(lambda lam: ref.ridge_risk(gamma, 5, 3, lam), bounds=(0, 9))
    assert ref.optimal_ridge_penalty(gamma, 5, 3) == pytest.approx(best.x, abs=1e-4)
