import numpy as np
import pytest
import statsmodels.api as sm

from autograder.selfcheck.namespace import Namespace
from tests.shipped import checks_of, shipped

STEPS = shipped("correlated_outcomes").assignment.steps


def graded(name):
    return STEPS[name].scheme(None).reference[0]


def judged(name, answer):
    return STEPS[name].judge(Namespace({name: answer}))


def test_the_hand_calculation_has_its_exact_values():
    assert graded("hand_mean")[0] == pytest.approx(125 / 23)
    assert graded("hand_variance")[0] == pytest.approx(23306 * 36 / 529**2)


def test_the_epilepsy_fit_agrees_with_statsmodels():
    X, y, groups = checks_of("correlated_outcomes").epil()
    model = sm.GEE(
        y, X, groups, family=sm.families.Poisson(), cov_struct=sm.cov_struct.Exchangeable()
    )
    fit = model.fit()
    np.testing.assert_allclose(graded("w_gee")[0], fit.params, rtol=1e-5)
    np.testing.assert_allclose(graded("se_robust")[0], fit.bse, rtol=1e-5)
    assert graded("alpha_gee")[0] == pytest.approx(model.cov_struct.dep_params, rel=1e-5)


def test_a_fit_that_ignores_the_groups_is_named():
    verdict = judged("fit_gee", lambda X, y, groups: sm.Poisson(y, X).fit(disp=0).params)
    assert (verdict.score, verdict.mistakes) == (0, ("fit_gee: independent",))


def test_the_ar1_fit_agrees_with_statsmodels():
    X, y, groups = checks_of("correlated_outcomes").epil()
    structure = sm.cov_struct.Autoregressive(grid=True)
    structure.dep_params = 0.5
    model = sm.GEE(
        y, X, groups, family=sm.families.Poisson(), cov_struct=structure, update_dep=False
    )
    fit = model.fit()
    np.testing.assert_allclose(graded("w_ar1")[0], fit.params, rtol=1e-5)
    np.testing.assert_allclose(graded("se_ar1")[0], fit.bse, rtol=1e-5)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_stopping_rule_with_no_absolute_value_loses_marks(sign):
    checks = checks_of("correlated_outcomes")

    def answer(X, y, groups):
        w = sm.GLM(y, X, sm.families.Poisson()).fit().params
        for _ in range(50):
            _, alpha = checks.moments(checks.residuals(X, y, w), groups, len(w))
            U, B = checks.terms(X, y, groups, w, alpha)
            step = np.linalg.solve(B, U.sum(axis=0))
            w = w + step
            if np.max(sign * step) < 1e-8:
                break
        return w

    assert judged("fit_gee", answer).status == "partial"
