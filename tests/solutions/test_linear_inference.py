import itertools

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

from autograder.selfcheck.namespace import Namespace
from tests.shipped import ROOT, checks_of, shipped

STEPS = shipped("linear_inference").assignment.steps


def table(name):
    return pd.read_csv(ROOT / "assignments" / "linear_inference" / "data" / f"{name}.csv")


def graded(name):
    return np.concatenate([part.ravel() for part in STEPS[name].scheme(None).reference[0]])


def examples(name):
    scheme = STEPS[name].scheme(None)
    return [
        (trial.inputs, parts) for trial, parts in zip(scheme.trials, scheme.reference, strict=True)
    ]


@pytest.fixture(scope="module")
def house():
    return smf.ols("gas ~ temperature * insulated", table("whiteside")).fit()


def test_the_saving_agrees_with_statsmodels(house):
    test = house.t_test("-insulated - 5 * temperature:insulated")
    assert_allclose(graded("saving_estimate"), test.effect)
    assert_allclose(graded("saving_interval"), test.conf_int()[0])


def test_the_two_claims_agree_with_comparisons_of_nested_fits(house):
    data = table("whiteside").assign(kept=lambda data: 1 - 0.3 * data.insulated)
    same = smf.ols("gas ~ temperature", data).fit()
    cut = smf.ols("gas ~ 0 + kept + kept:temperature", data).fit()
    assert_allclose(graded("no_effect_F"), house.compare_f_test(same)[0])
    assert_allclose(graded("fixed_share_test"), house.compare_f_test(cut)[:2])


def test_the_share_and_its_interval_agree_with_a_line_for_each_period():
    z, t, gas = table("whiteside").to_numpy().T

    def share(rows):
        periods = [rows[z[rows] == period] for period in (0, 1)]
        before, after = (np.polyval(np.polyfit(t[each], gas[each], 1), 5) for each in periods)
        return 1 - after / before

    shares = [share(rows) for rows in np.random.RandomState(7).randint(56, size=(1000, 56))]
    assert_allclose(graded("share_estimate"), share(np.arange(56)))
    for method in ("linear", "inverted_cdf", "higher", "hazen", "weibull"):
        ends = np.quantile(shares, [0.025, 0.975], method=method)
        assert STEPS["share_interval"].tolerance.accepts(ends, graded("share_interval"))


def test_the_pairs_of_feeds_agree_with_statsmodels():
    fit = smf.ols("weight ~ 0 + feed", table("chicks")).fit()
    tests = fit.t_test([a - b for a, b in itertools.combinations(np.eye(6), 2)])
    chances = [tests.pvalue, 15 * tests.pvalue, stats.f.sf(tests.tvalue**2 / 5, 5, 65)]
    assert_allclose(graded("pairs_found"), [np.sum(each < 0.05) for each in chances])
    assert_allclose(graded("multipliers"), [1.997138, 3.047553, 3.432221], rtol=1e-6)


@pytest.mark.parametrize(("name", "correlation"), [("lake_ols", 0), ("lake_gls", 0.8)])
def test_the_trend_of_the_lake_agrees_with_statsmodels(name, correlation):
    year, level = table("huron").to_numpy().T
    V = correlation ** abs(np.subtract.outer(year, year))
    fit = sm.GLS(level, sm.add_constant(year), V).fit()
    assert_allclose(graded(name), [fit.params[1], fit.bse[1]])


def test_the_weighted_fit_is_the_exact_one():
    assert_allclose([*graded("wls_slope"), *graded("wls_variance")], [127 / 43, 6 / 43])


def test_both_intervals_agree_with_statsmodels():
    for given, (mean, new) in examples("intervals"):
        at = sm.OLS(given["y"], given["X"]).fit().get_prediction([given["x_new"]])
        assert_allclose(mean, at.conf_int(alpha=1 - given["level"])[0])
        assert_allclose(new, at.conf_int(obs=True, alpha=1 - given["level"])[0])


def test_the_formula_for_F_agrees_with_statsmodels():
    for at, [F] in examples("f_statistic"):
        assert_allclose(F, sm.OLS(at["y"], at["X"]).fit().f_test((at["C"], at["r"])).fvalue)


@pytest.mark.parametrize(
    "method", ["lower", "higher", "hazen", "weibull", "median_unbiased", "inverted_cdf"]
)
def test_any_usual_sample_quantile_gives_the_percentile_interval(method):
    ends = np.quantile(checks_of("linear_inference").shares(), [0.025, 0.975], method=method)
    assert STEPS["share_interval"].judge(Namespace({"share_interval": ends})).status == "correct"


def test_residuals_added_to_the_responses_give_the_same_bootstrap_weights():
    def answer(X, y, rows):
        P = np.linalg.pinv(X)
        cases = [np.linalg.pinv(X[each]) @ y[each] for each in rows]
        return cases, (y + (y - X @ P @ y)[rows]) @ P.T

    assert STEPS["bootstrap_fits"].judge(Namespace({"bootstrap_fits": answer})).status == "correct"
