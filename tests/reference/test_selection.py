from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import KFold, cross_val_predict

import linmod_ref as ref
from linmod_ref import sparsity


@pytest.fixture
def hitters(table):
    players = table("model_selection", "hitters")
    return players.loc[:, "at_bat":"new_league_n"], players.salary


def rss(X, y, columns):
    return np.linalg.lstsq(np.c_[np.ones(len(y)), X[:, list(columns)]], y)[1][0]


def test_cross_validation_matches_scikit_learn(X, y):
    predicted = cross_val_predict(Ridge(3, fit_intercept=False), X, y, cv=KFold(7))
    ours = ref.cross_validation(
        X, y, ref.fold_labels(200, 7), lambda X, y: ref.ridge_cholesky(X, y, 3)
    )
    assert ours == pytest.approx(np.mean((y - predicted) ** 2))


def test_leave_one_out_equals_refitting(X, y):
    assert ref.leave_one_out(X, y) == pytest.approx(ref.cross_validation(X, y, np.arange(200)))


def test_bias_and_variance_sum_to_the_error(rng):
    predictions, truth = rng.normal(size=(9, 4)), rng.normal(size=4)
    total = np.mean((predictions - truth) ** 2)
    assert sum(ref.bias_variance(predictions, truth)) == pytest.approx(total)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 10**6), st.integers(1, 6))
def test_subset_searches_match_refitting(seed, size):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(15, 6)) @ rng.normal(size=(6, 6)), rng.normal(size=15)
    best = min(combinations(range(6), size), key=lambda columns: rss(X, y, columns))
    assert ref.best_subset(X, y, size) == (best, pytest.approx(rss(X, y, best)))
    forward, backward = ref.forward_stepwise(X, y), ref.backward_stepwise(X, y)
    added = ({*forward[size - 1].columns, j} for j in range(6))
    assert forward[size].rss == pytest.approx(min(rss(X, y, columns) for columns in added))
    dropped = combinations(backward[size].columns, size - 1)
    assert backward[size - 1].rss == pytest.approx(min(rss(X, y, columns) for columns in dropped))


def test_forward_stepwise_misses_the_best_seven_on_hitters(hitters):
    forward = ref.forward_stepwise(*hitters)
    assert ref.best_subset(*hitters, 6).columns == tuple(sorted(forward[6].columns))
    assert ref.best_subset(*hitters, 7).rss < 0.999 * forward[7].rss


def test_lasso_matches_scikit_learn_on_hitters(hitters):
    X, y = ref.standardise(hitters[0]), hitters[1] - hitters[1].mean()
    lams = [0.1, 300, 2, 40]
    for lam, w in zip(lams, ref.lasso_path(X, y, lams), strict=True):
        other = Lasso(lam, fit_intercept=False, tol=1e-13, max_iter=10**5).fit(X, y).coef_
        assert_allclose(w, other, atol=1e-6)
        assert np.array_equal(w == 0, other == 0)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(2, 25), st.integers(2, 25), st.floats(-4, 0.1), st.sampled_from([0, 3, 1000]))
def test_lasso_is_optimal_on_wide_correlated_and_repeated_columns(n, d, log_share, common):
    rng = np.random.default_rng([n, d])
    X, y = rng.normal(size=(n, d)) + common * rng.normal(size=(n, 1)), rng.normal(size=n)
    X = np.c_[X, X[:, 0], np.zeros(n)]
    lam = ref.lasso_lam_max(X, y) * 10**log_share
    w = ref.lasso(X, y, lam)
    slope = X.T @ (y - X @ w) / n / lam
    assert np.abs(slope).max() <= 1 + 1e-6
    assert_allclose(slope[w != 0], np.sign(w[w != 0]), atol=1e-6)


def test_lasso_that_runs_out_of_sweeps_says_so(X, y, monkeypatch):
    monkeypatch.setattr(sparsity, "MAX_SWEEPS", 1)
    with pytest.raises(ref.ConvergenceError):
        ref.lasso(X, y, 0.01)
