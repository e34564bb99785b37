import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.outliers_influence import variance_inflation_factor

import linmod_ref as ref


def exact_ols(X, y):
    with mpmath.workdps(80):
        A, b = mpmath.matrix(X.tolist()), mpmath.matrix(y.tolist())
        inverse = (A.T * A) ** -1
        w = inverse * (A.T * b)
        noise_var = mpmath.norm(b - A * w) ** 2 / (A.rows - A.cols)
        stderr = [mpmath.sqrt(noise_var * inverse[j, j]) for j in range(A.cols)]
    return np.array(list(w), float), np.array(stderr, float)


def test_ols_and_its_inference_match_statsmodels(X, y):
    fit, other = ref.ols(X, y), sm.OLS(y, X).fit()
    assert_allclose(fit.coef, other.params)
    assert_allclose(fit.cov, other.cov_params())
    assert_allclose(fit.residuals, other.resid)
    assert_allclose(ref.hat_matrix(X) @ y, other.fittedvalues)
    assert_allclose(ref.r_squared(y, fit.fitted), other.rsquared)
    assert_allclose(ref.t_test(fit).p_value, other.pvalues)
    assert_allclose(ref.t_test(fit, other.params - other.bse).statistic, 1)
    assert_allclose(ref.confidence_interval(fit, 0.9), other.conf_int(0.1).T)
    for noise in True, False:
        expected = other.get_prediction(X[:3] + 1).conf_int(obs=noise).T
        assert_allclose(ref.prediction_interval(X, y, X[:3] + 1, noise=noise), expected)
    nested = other.compare_f_test(sm.OLS(y, X[:, :2]).fit())
    assert_allclose(ref.f_test(X[:, :2], X, y), [*nested, 196])


def test_f_test_refuses_models_that_are_not_nested(X, y):
    with pytest.raises(ValueError, match="not nested"):
        ref.f_test(X[:, 3:], X[:, :3], y)


def test_an_exact_fit_gives_no_test_statistic(X, eta):
    with pytest.raises(ValueError, match="exactly"):
        ref.t_test(ref.ols(X, eta))
    with pytest.raises(ValueError, match="exactly"):
        ref.cooks_distance(X, eta)


def test_galton(table):
    heights = table("simple_regression", "galton")
    fit = ref.simple_regression(heights.parent, heights.child)
    other = stats.linregress(heights.parent, heights.child)
    assert_allclose(fit.coef, [23.9415, 0.64629], rtol=3e-6)
    assert_allclose(fit.stderr, [other.intercept_stderr, other.stderr])
    assert_allclose(ref.correlation(heights.parent, heights.child), other.rvalue)


def test_intersalt_slope_turns_without_the_four_lowest(table):
    centres = table("model_checking", "intersalt").sort_values("sodium")
    slopes = [ref.simple_regression(c.sodium, c.pressure).coef[1] for c in (centres, centres[4:])]
    assert_allclose(slopes, [0.0377, -0.0447], atol=5e-5)


def test_longley_matches_exact_arithmetic(table):
    ours, published = table("least_squares", "longley"), sm.datasets.longley.load()
    assert_allclose(1000 * ours.employed, published.endog)
    X, y = ref.with_intercept(published.exog), published.endog.to_numpy()
    fit = ref.ols(X, y)
    assert_allclose([fit.coef, fit.stderr], exact_ols(X, y), rtol=1e-9)


@pytest.mark.parametrize("noise", [0, 1, 1e3, 1e6])
def test_quintic_is_recovered_under_noise_that_is_orthogonal_to_it(noise, rng):
    X = ref.polynomial_design(np.arange(21), 5)
    # Sixth differences annihilate a quintic, so the solution is exactly all ones.
    residuals = np.diff(np.eye(21), 6) @ rng.integers(-9, 9, 15) * noise / 8
    assert_allclose(ref.ols(X, X.sum(axis=1) + residuals).coef, 1, rtol=1e-7)


@pytest.mark.parametrize("copies", [1, 40])
def test_degree_ten_polynomial_far_from_zero_matches_exact_arithmetic(copies, rng):
    x = rng.uniform(-9, -3, 60)
    X, y = ref.polynomial_design(x, 10), np.tanh(x + 6) + rng.normal(size=60) / 100
    coef, stderr = exact_ols(X, y)
    fit = ref.ols(np.tile(X, (copies, 1)), np.tile(y, copies))
    assert_allclose(fit.coef, coef, rtol=1e-10)
    assert_allclose(fit.stderr, stderr * np.sqrt(49 / fit.df), rtol=1e-10)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.integers(-60, 60), min_size=1, max_size=5))
def test_units_of_the_columns_do_not_matter(powers):
    rng, units = np.random.default_rng(0), 10.0 ** np.array(powers)
    X, y = rng.normal(size=(12, len(units))), rng.normal(size=12)
    plain, scaled = ref.ols(X, y), ref.ols(X * units, y)
    assert_allclose(scaled.coef * units, plain.coef)
    assert_allclose(scaled.stderr * units, plain.stderr)


@pytest.mark.parametrize("n", [6, 300, 50_000])
@pytest.mark.parametrize(
    "fit",
    [
        ref.ols,
        ref.logistic,
        ref.poisson,
        ref.multinomial,
        lambda X, y: ref.ridge_cholesky(X, y, 0),
        lambda X, y: ref.ridge_path(X, y, [0]),
        lambda X, y: ref.lasso(X, y, 0),
    ],
)
def test_dependent_column_is_named(fit, n, rng):
    a, b = rng.normal(size=n), np.arange(n) % 3 == 0
    for X in np.c_[a, a**2, a / 3 - 0.7 * a**2, b], np.c_[np.ones(n), b, ~b, a]:
        with pytest.raises(ref.RankDeficientError, match="column 2 is a linear combination"):
            fit(X, np.arange(n) % 2)


def test_other_causes_of_rank_deficiency_are_told_apart(X, y):
    with pytest.raises(ref.RankDeficientError, match="2 rows cannot determine 4"):
        ref.ols(X[:2], y[:2])
    with pytest.raises(ref.RankDeficientError, match="column 1 is zero"):
        ref.ols(X * [1, 0, 1, 1], y)
    with pytest.raises(ref.RankDeficientError, match=r"column 0 .* leave any column of ones out"):
        ref.vif(X)


def test_diagnostics_match_statsmodels(X, y):
    other = sm.OLS(y, X).fit()
    influence = other.get_influence()
    assert_allclose(ref.leverage(X), influence.hat_matrix_diag)
    assert_allclose(ref.cooks_distance(X, y), influence.cooks_distance[0])
    assert_allclose(ref.leave_one_out_residuals(X, y), influence.resid_press)
    assert_allclose(ref.studentised_residuals(X, y), influence.resid_studentized_internal)
    external = ref.studentised_residuals(X, y, external=True)
    assert_allclose(external, influence.resid_studentized_external)
    assert_allclose(ref.vif(X[:, 1:]), [variance_inflation_factor(X, j) for j in (1, 2, 3)])
    for kind in "HC0", "HC1", "HC2", "HC3":
        assert_allclose(ref.sandwich(X, y, kind).stderr, getattr(other, f"{kind}_se"))


def test_a_row_that_fits_itself_has_no_influence_measure(X, y):
    with pytest.raises(ValueError, match="leverage 1 in row 5"):
        ref.cooks_distance(np.c_[X, np.arange(200) == 5], y)


def test_short_regression_is_long_regression_plus_bias(X, y):
    long = sm.OLS(y, X).fit().params
    bias = ref.omitted_variable_bias(X[:, :2], X[:, 2:], long[2:])
    assert_allclose(long[:2] + bias, sm.OLS(y, X[:, :2]).fit().params)
