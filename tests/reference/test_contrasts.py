import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import linmod_ref as ref

C = np.array([[0, 1, -1, 0], [1, 0, 2, 0.5]])


def test_the_general_linear_hypothesis_matches_statsmodels(X, y):
    test = ref.linear_hypothesis(ref.ols(X, y), C, [0.5, 1])
    other = sm.OLS(y, X).fit().f_test((C, [0.5, 1]))
    assert_allclose(test, [other.fvalue, other.pvalue, other.df_num, other.df_denom])


def test_a_hypothesis_that_repeats_an_equation_is_refused(X, y):
    with pytest.raises(ValueError, match=r"^C must have linearly independent rows"):
        ref.linear_hypothesis(ref.ols(X, y), [C[0], 3 * C[0]], [0, 0])


@pytest.mark.parametrize(("method", "alpha"), [("pointwise", 0.1), ("bonferroni", 0.05)])
def test_intervals_for_contrasts_match_statsmodels(X, y, method, alpha):
    ends = ref.contrast_intervals(ref.ols(X, y), C, 0.9, method)
    assert_allclose(np.transpose(ends), sm.OLS(y, X).fit().t_test(C).conf_int(alpha))


def test_scheffes_intervals_count_dimensions_and_not_rows(X, y):
    rows = np.vstack([C, C[0] - C[1]])
    lower, upper = ref.contrast_intervals(ref.ols(X, y), rows, method="scheffe")
    k = np.sqrt(2 * stats.f.ppf(0.95, 2, len(y) - 4))
    assert_allclose(upper - lower, 2 * k * sm.OLS(y, X).fit().t_test(rows).sd)


def test_gls_matches_statsmodels(X, y):
    scales = 1 + abs(X[:, 1])
    V = np.outer(scales, scales) * 0.6 ** abs(np.subtract.outer(range(200), range(200)))
    fit, other = ref.gls(X, y, V), sm.GLS(y, X, V).fit()
    assert_allclose(fit.coef, other.params)
    assert_allclose(fit.cov, other.cov_params())


def test_each_bootstrap_is_a_refit_of_its_own_resample(X, y, rng):
    rows, fit = rng.integers(200, size=(3, 200)), sm.OLS(y, X).fit()
    cases = [sm.OLS(y[each], X[each]).fit().params for each in rows]
    residuals = [sm.OLS(fit.fittedvalues + fit.resid[each], X).fit().params for each in rows]
    assert_allclose(ref.bootstrap(X, y, rows), cases)
    assert_allclose(ref.bootstrap(X, y, rows, residuals=True), residuals)


@pytest.mark.parametrize("row", [-1, 2, 0.5])
def test_a_resample_must_name_rows_that_exist(row):
    with pytest.raises(ValueError, match=r"^rows must hold whole numbers from 0 to 1"):
        ref.bootstrap([[1], [2]], [1, 3], [[0, row]])
