import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import optimize
from statsmodels.stats.outliers_influence import variance_inflation_factor

from autograder.selfcheck.namespace import Namespace
from tests.shipped import ROOT, shipped

STEPS = shipped("least_squares").assignment.steps


def graded(name):
    return np.squeeze(STEPS[name].scheme(None).reference[0])


def judge(name, answer):
    return STEPS[name].judge(Namespace({name: answer}))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("w_hand", [1.3, 1.6]),
        ("residuals", [-0.3, 1.1, -2.1, 1.3]),
        ("r2_hand", 128 / 165),
        ("F_hand", 256 / 37),
        ("slope_variances", [9 / 10, 9 / 8]),
    ],
)
def test_the_hand_calculations_have_their_exact_values(name, value):
    np.testing.assert_allclose(graded(name), value)


def test_longleys_values_are_those_of_statsmodels_on_its_own_copy():
    data = sm.datasets.longley.load_pandas()
    design = sm.add_constant(data.exog)
    fit = sm.OLS(data.endog, design).fit()
    test = fit.f_test("GNPDEFL = 0, GNP = 0, POP = 0")
    factors = [variance_inflation_factor(design.to_numpy(), j) for j in range(1, 7)]
    np.testing.assert_allclose(graded("longley_vif"), factors, rtol=1e-6)
    np.testing.assert_allclose(graded("longley_test"), [test.fvalue, test.pvalue], rtol=1e-6)
    np.testing.assert_allclose(graded("gnp_slopes")[1], fit.params["GNP"], rtol=1e-6)


def test_fitted_minus_observed_is_named():
    verdict = judge("residuals", [0.3, -1.1, 2.1, -1.3])
    assert (verdict.score, verdict.mistakes) == (0, ("residuals: fitted minus observed",))


def test_best_among_all_unbiased_estimators_is_corrected():
    verdict = judge("what_is_best", "abdf")
    assert verdict.score == 0
    assert "linear unbiased" in verdict.feedback


def test_the_normal_equations_pass_for_qr_only_when_well_conditioned():
    verdict = judge("fit_qr", lambda X, y: np.linalg.solve(X.T @ X, X.T @ y))
    assert verdict.score == 0.5
    assert "two columns, condition number 1e7" in verdict.feedback


def test_the_designs_give_the_slopes_of_separate_fits_and_of_a_fit_by_corners():
    data = ROOT / "assignments/least_squares/data"
    groups = pd.read_csv(data / "puromycin.csv").groupby("treated")
    slopes = [np.polyfit(np.log(rows.concentration), rows.rate, 1)[0] for _, rows in groups]
    np.testing.assert_allclose(graded("enzyme_slopes"), slopes)
    crash, corners = pd.read_csv(data / "mcycle.csv"), [0, 14, 21, 31, 40, 60]
    tents = np.column_stack([np.interp(crash.time, corners, unit) for unit in np.eye(6)])
    heights = sm.OLS(crash.acceleration, tents).fit().params
    np.testing.assert_allclose(graded("crash_slopes"), np.diff(heights) / np.diff(corners))


@pytest.mark.parametrize("method", ["BFGS", "Powell", "CG"])
def test_an_optimiser_at_its_defaults_minimises_the_loss(method):
    def answer(X, y):
        start = np.zeros(X.shape[1])
        return optimize.minimize(lambda w: np.mean((y - X @ w) ** 2), start, method=method).x

    assert judge("minimise_loss", answer).status == "correct"


def test_a_design_that_inherits_an_integer_type_loses_marks():
    def answer(x, knots):
        design = np.ones((len(x), 2 + len(knots)), dtype=x.dtype)
        design[:, 1], design[:, 2:] = x, np.maximum(x[:, None] - knots, 0)
        return design

    assert judge("spline_design", answer).status == "partial"


@pytest.mark.parametrize(
    ("size", "right"), [(abs, True), (np.positive, False), (np.negative, False)]
)
def test_the_promised_step_descends_if_the_stopping_rule_has_its_absolute_value(size, right):
    def answer(X, y):
        w = np.zeros(X.shape[1])
        while np.max(size(step := 0.01 * 2 * X.T @ (y - X @ w) / len(y))) > 1e-6:
            w += step
        return w

    assert (judge("minimise_loss", answer).status == "correct") == right
