import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, stats

import linmod_ref as ref


@pytest.fixture
def gehan(table):
    return table("survival", "gehan")


@pytest.fixture
def cohort(X, eta, rng):
    return X[:, 1:], np.ceil(8 * rng.exponential(np.exp(-eta))), rng.random(200) < 0.7


def test_kaplan_meier_matches_statsmodels(gehan):
    treated = gehan[gehan.control == 0]
    curve = ref.kaplan_meier(treated.time, treated.event)
    other = sm.SurvfuncRight(treated.time, treated.event)
    assert_allclose([curve.times, curve.at_risk], [other.surv_times, other.n_risk])
    assert_allclose([curve.survival, curve.stderr], [other.surv_prob, other.surv_prob_se])
    assert curve.median == other.quantile(0.5)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.sampled_from([-0.0, 0, 0.5, 2, 1e300]), st.booleans()), min_size=1))
def test_kaplan_meier_matches_scipy_under_any_ties(subjects):
    time, event = np.transpose(subjects)
    other, grid = stats.ecdf(stats.CensoredData.right_censored(time, event == 0)), [-1, 0, 1, 2, 9]
    assert_allclose(ref.kaplan_meier(time, event).at(grid), other.sf.evaluate(grid))


@pytest.mark.parametrize(("ties", "expected"), [("breslow", 1.5092), ("efron", 1.5721)])
def test_gehan(ties, expected, gehan):
    assert round(ref.cox(gehan[["control"]], gehan.time, gehan.event, ties).coef[0], 4) == expected


@pytest.mark.parametrize("ties", ["breslow", "efron"])
def test_cox_matches_statsmodels(ties, cohort):
    X, time, event = cohort
    fit, model = ref.cox(*cohort, ties), sm.PHReg(time, X, event, ties=ties)
    other = model.fit()
    assert_allclose(fit.coef, other.params, rtol=1e-6)
    assert_allclose(fit.cov, other.cov_params(), rtol=1e-6)
    assert_allclose(fit.log_likelihood, other.llf)
    assert_allclose(ref.cox_log_likelihood(*cohort, [1, 2, 3], ties), model.loglike([1, 2, 3]))


def test_an_extreme_risk_that_fails_first_changes_nothing(cohort):
    X, time, event = cohort
    far = ref.cox(np.vstack([X, [1e4, 0, 0]]), np.append(time, 0.5), np.append(event, 1))
    assert_allclose(far.coef, ref.cox(*cohort).coef, rtol=1e-6)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.integers(0, 10**6), st.sampled_from(["breslow", "efron"]))
def test_separation_is_raised_exactly_when_all_pairs_show_it(seed, ties):
    rng = np.random.default_rng(seed)
    X = np.vstack([np.eye(3, 2), rng.integers(-1, 2, size=(rng.integers(1, 5), 2))])
    time, event = rng.integers(1, 5, len(X)), rng.random(len(X)) < 0.6
    time[-1], event[-1] = 1, True
    A = np.vstack([X[i] - X[time >= time[i]] for i in np.flatnonzero(event)])
    found = optimize.linprog(-A.sum(axis=0), A_ub=-A, b_ub=np.zeros(len(A)), bounds=(-1, 1))
    if found.fun < -1e-6:
        with pytest.raises(ref.SeparationError):
            ref.cox(X, time, event, ties)
    else:
        fit = ref.cox(X, time, event, ties)
        model = sm.PHReg(time, X, event, ties=ties)
        assert_allclose(model.score(fit.coef), 0, atol=1e-8)


def test_a_column_that_varies_only_before_the_first_event_is_not_estimable():
    with pytest.raises(ref.RankDeficientError, match="at risk"):
        ref.cox([[1], [0], [0], [0]], [1, 2, 3, 4], [0, 1, 1, 1])


def test_the_log_rank_test_matches_statsmodels(cohort):
    X, time, event = cohort
    group = (X[:, 0] > np.median(X[:, 0])).astype(int)
    assert_allclose(ref.log_rank(time, event, group), sm.duration.survdiff(time, event, group))


def test_the_log_rank_test_refuses_a_single_group():
    with pytest.raises(ValueError, match="group gives nothing to compare"):
        ref.log_rank([1, 2, 3], [1, 1, 0], [1, 1, 1])
