import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import linmod_ref as ref


@pytest.fixture
def articles(table):
    students = table("count_outcomes", "biochemists")
    return ref.with_intercept(students.loc[:, "female":"mentor"]), students.articles.to_numpy()


def test_ships_match_statsmodels(table):
    ships = table("count_outcomes", "ships")
    X = ref.with_intercept(np.hstack([ref.dummies(ships[c]) for c in ("type", "year", "period")]))
    y, offset = ships.incidents.to_numpy(), np.log(ships.service.to_numpy())
    fit = ref.poisson(X, y, offset)
    other = sm.GLM(y, X, sm.families.Poisson(), offset=offset).fit(tol=1e-13)
    assert (round(fit.deviance, 3), fit.df) == (38.695, 25)
    assert_allclose([fit.coef, fit.stderr], [other.params, other.bse], rtol=1e-6)
    assert_allclose([fit.log_likelihood, ref.poisson_log_likelihood(y, fit.fitted)], other.llf)
    assert_allclose(ref.poisson_deviance(y, fit.fitted), other.deviance)
    assert_allclose(ref.pearson_dispersion(y, fit.fitted, 25), other.pearson_chi2 / 25)


def test_negative_binomial_matches_statsmodels(articles, rng):
    X, y = articles
    offset = rng.normal(size=len(y)) / 5
    fit = ref.negative_binomial(X, y, offset)
    other = sm.NegativeBinomial(y, X, offset=offset).fit(disp=0, gtol=1e-8, maxiter=200)
    assert_allclose([*fit.coef, fit.alpha], other.params, atol=1e-6)
    assert_allclose([*fit.stderr, fit.alpha_stderr], other.bse, rtol=1e-5)
    direct = ref.negative_binomial_log_likelihood(y, fit.fitted, fit.alpha)
    assert_allclose([fit.log_likelihood, direct], other.llf)
    family = sm.families.NegativeBinomial(alpha=fit.alpha)
    assert_allclose(fit.deviance, family.deviance(y, fit.fitted))


def test_zero_inflated_poisson_matches_statsmodels(articles):
    X, y = articles
    fit, model = ref.zero_inflated_poisson(X, y, X), sm.ZeroInflatedPoisson(y, X, exog_infl=X)
    other = model.fit(disp=0, gtol=1e-8, maxiter=500)
    assert_allclose([*fit.zero_coef, *fit.coef], other.params, atol=1e-5)
    direct = ref.zero_inflated_log_likelihood(y, fit.mu, fit.pi)
    assert_allclose([fit.log_likelihood, direct], other.llf)
    hessian = sm.tools.numdiff.approx_hess(other.params, model.loglike)
    stderr = np.sqrt(np.linalg.inv(-hessian).diagonal())
    assert_allclose([*fit.zero_stderr, *fit.stderr], stderr, rtol=1e-3)


@pytest.mark.parametrize("fit", [ref.poisson, ref.negative_binomial, ref.zero_inflated_poisson])
def test_a_group_with_only_zeros_is_separation(fit, articles):
    X, y = articles
    with pytest.raises(ref.SeparationError):
        fit(X, y * X[:, 1])
    with pytest.raises(ref.SeparationError):
        fit(X, 0 * y)


def test_zeros_on_both_sides_of_one_count_are_not_separation():
    fit = ref.poisson(ref.with_intercept([-1, 0, 1]), [0, 6, 0])
    assert_allclose(fit.fitted, 2)


@pytest.mark.parametrize("size", [1e3, 1e7, 1e12])
def test_huge_counts_fit(size, X, eta, rng):
    truth = np.linalg.lstsq(X, eta + np.log(size))[0]
    for fit, spread in (ref.poisson, 1), (ref.negative_binomial, rng.gamma(5, 0.2, 200)):
        result = fit(X, rng.poisson(size * np.exp(eta) * spread))
        assert (np.abs(result.coef - truth) < 4 * result.stderr).all()


def test_negative_binomial_recovers_from_a_poisson_start_ruled_by_one_count():
    for seed in range(40):
        rng = np.random.default_rng(seed)
        X = ref.with_intercept(rng.standard_cauchy((150, 4)))
        y = rng.poisson(np.exp(np.clip(X @ rng.normal(size=5), -30, 12)) * rng.gamma(2, 0.5, 150))
        fit = ref.negative_binomial(X, y)
        score = X.T @ ((y - fit.fitted) / (1 + fit.alpha * fit.fitted))
        assert_allclose(score * fit.stderr, 0, atol=1e-6)


def test_negative_binomial_fits_exactly_when_there_is_overdispersion(rng):
    for y in rng.poisson(5, size=(40, 300)):
        if y.var() <= y.mean():
            with pytest.raises(ref.ConvergenceError, match="not overdispersed"):
                ref.negative_binomial(np.ones((300, 1)), y)
        else:
            t = (
                1
                / ref.negative_binomial(np.ones((300, 1)), y).alpha
                * np.array([[0.9], [1], [1.1]])
            )
            assert stats.nbinom.logpmf(y, t, t / (t + y.mean())).sum(axis=1).argmax() == 1


def test_zero_inflation_on_the_boundary_is_refused(articles, rng):
    X, y = articles
    with pytest.raises(ref.ConvergenceError, match="no excess zeros"):
        ref.zero_inflated_poisson(X, rng.binomial(4, 0.5, len(y)))
    with pytest.raises(ref.ConvergenceError):
        ref.zero_inflated_poisson(X, y + 1)
    with pytest.raises(ref.ConvergenceError):
        ref.zero_inflated_poisson(X, y, ref.with_intercept(y > 5))
