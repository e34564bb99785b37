import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, stats
from sklearn.linear_model import Ridge

import linmod_ref as ref

SMALL = [[1, 2], [3, 1], [2, 4]]


def test_likelihood_and_its_maximum_match_statsmodels(X, y):
    other = sm.OLS(y, X).fit()
    w, noise_var = ref.mle(X, y)
    assert_allclose(w, other.params)
    assert ref.log_likelihood(X, y, w, noise_var) == pytest.approx(other.llf)
    assert_allclose(ref.mle_covariance(X, other.scale), other.cov_params())


def test_likelihood_derivatives_match_finite_differences(X, y):
    w = np.array([1.0, -1, 0.5, 2])
    slope = optimize.approx_fprime(w, lambda w: ref.log_likelihood(X, y, w, 3))
    bend = optimize.approx_fprime(w, lambda w: ref.log_likelihood_gradient(X, y, w, 3), 1e-3)
    assert_allclose(ref.log_likelihood_gradient(X, y, w, 3), slope, rtol=1e-5)
    assert_allclose(ref.log_likelihood_hessian(X, 3), bend, rtol=1e-6)


@pytest.mark.parametrize("shape", [(30, 4), (4, 30), (5, 1), (3000, 3)])
def test_ridge_matches_scikit_learn(shape, rng):
    X, y, lams = rng.normal(size=shape), rng.normal(size=shape[0]), [1e-9, 0.3, 40]
    expected = [Ridge(lam, fit_intercept=False, solver="svd").fit(X, y).coef_ for lam in lams]
    assert_allclose([ref.ridge_cholesky(X, y, lam) for lam in lams], expected, atol=1e-9)
    assert_allclose(ref.ridge_path(X, y, lams), expected, atol=1e-9)
    s = np.linalg.svd(X, compute_uv=False)
    assert ref.ridge_degrees_of_freedom(X, 3) == pytest.approx(sum(s**2 / (s**2 + 3)))


def test_course_posterior_and_both_predictive_variances():
    mean, cov = ref.posterior([[1], [2]], [1, 3], noise_var=0.5, prior_var=2)
    assert_allclose([mean[0], cov[0, 0]], [4 / 3, 2 / 21])
    assert_allclose(ref.predictive(mean, cov, [[3]]), [[4], [6 / 7]])
    assert_allclose(ref.predictive(mean, cov, [[3]], 0.5), [[4], [19 / 14]])


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(1, 7), st.integers(1, 5), st.floats(0.05, 20), st.floats(0.05, 20))
def test_batch_sequential_and_joint_gaussian_agree(n, d, noise_var, prior_var):
    rng = np.random.default_rng([n, d])
    X, y = rng.normal(size=(n, d)), rng.normal(size=n)
    C = prior_var * X @ X.T + noise_var * np.eye(n)
    gain = prior_var * np.linalg.solve(C, X).T
    belief = np.zeros(d), prior_var * np.eye(d)
    for row, response in zip(X, y, strict=True):
        belief = ref.update(*belief, row, response, noise_var)
    for mean, cov in belief, ref.posterior(X, y, noise_var, prior_var):
        assert_allclose(mean, gain @ y, atol=1e-9)
        assert_allclose(cov, prior_var * (np.eye(d) - gain @ X), atol=1e-9)
    expected = stats.multivariate_normal(cov=C).logpdf(y)
    assert ref.log_evidence(X, y, noise_var, prior_var) == pytest.approx(expected)
    occam = (np.linalg.slogdet(cov / prior_var)[1] - mean @ mean / prior_var) / 2
    assert ref.evidence_terms(X, y, noise_var, prior_var).occam == pytest.approx(occam)


@pytest.mark.parametrize(
    ("y", "quiet", "noisy", "places"),
    [
        ([5, 8, 11], -17.509491, -9.913444, 6),
        ([50, -80, 10], -81016.5, -828.8, 1),
        ([100, 300, 200], -57.47, -59.69, 2),
    ],
)
def test_course_evidences(y, quiet, noisy, places):
    assert round(ref.log_evidence(SMALL, y, 0.01, 100), places) == quiet
    assert round(ref.log_evidence(SMALL, y, 1, 100), places) == noisy


def test_evidence_is_accurate_where_the_n_by_n_covariance_is_singular_to_rounding(rng):
    X, y = ref.polynomial_design(np.linspace(0, 30, 12), 5), rng.normal(size=12)
    with mpmath.workdps(60):
        A, b = mpmath.matrix(X.tolist()), mpmath.matrix(y.tolist())
        C = 100 * A * A.T + mpmath.eye(12) / 64
        exact = mpmath.log(mpmath.det(2 * mpmath.pi * C)) + (b.T * mpmath.lu_solve(C, b))[0]
    assert ref.log_evidence(X, y, 1 / 64, 100) == pytest.approx(-float(exact) / 2, rel=1e-11)


def test_model_probabilities_survive_underflow_and_a_zero_prior():
    logs = [-81000, -81000 + np.log(3), 0]
    assert_allclose(ref.model_probabilities(logs, [2, 1, 0]), [0.4, 0.6, 0])
