import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.outliers_influence import variance_inflation_factor

from autograder.questions.question import Sitting
from autograder.selfcheck.namespace import Namespace
from tests.shipped import shipped

STEPS = shipped("least_squares").assignment.steps


def graded(name):
    return np.squeeze(STEPS[name].scheme(None).reference[0])


def judge(name, answer):
    return STEPS[name].judge(Sitting(Namespace({name: answer})))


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
    verdict = judge("what_is_best", "abd")
    assert verdict.score == 0
    assert "linear unbiased" in verdict.feedback


def test_the_normal_equations_pass_for_qr_only_when_well_conditioned():
    verdict = judge("fit_qr", lambda X, y: np.linalg.solve(X.T @ X, X.T @ y))
    assert verdict.score == 0.5
    assert "Right on: a well-conditioned design." in verdict.feedback
