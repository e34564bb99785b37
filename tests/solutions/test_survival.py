import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize

import linmod_ref as ref
from autograder.selfcheck.namespace import Namespace
from tests.shipped import checks_of, shipped

STEPS = shipped("survival").assignment.steps


def graded(name):
    return STEPS[name].scheme(None).reference[0]


def judged(name, answer):
    return STEPS[name].judge(Namespace({name: answer}))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("w_breslow", 1.5092),
        ("w_efron", 1.5721),
        ("medians", [23, 8]),
        ("hand_survival", [8 / 9, 40 / 63, 10 / 21, 5 / 21]),
        ("hand_ratio", 3**0.5),
        ("gehan_log_rank", 16.79294),
    ],
)
def test_the_graded_values_are_the_independent_ones(name, value):
    np.testing.assert_allclose(graded(name)[0], value, rtol=0, atol=5e-5)


def test_one_rule_for_ties_does_not_pass_for_the_other():
    verdict = judged("w_efron", 1.5092)
    assert (verdict.score, verdict.mistakes) == (0, ("w_efron: Breslow",))


def test_a_curve_that_ignores_censoring_earns_only_the_uncensored_share():
    verdict = judged("kaplan_meier", lambda time, event, t: (time > t[:, None]).mean(axis=1))
    assert (verdict.score, verdict.mistakes) == (0.5, ("kaplan_meier: censored as failures",))


def test_the_two_tests_are_those_of_statsmodels():
    X, time, event = checks_of("survival").gehan()
    fit = sm.PHReg(time, X, event, ties="efron").fit()
    expected = [fit.tvalues[0] ** 2, 2 * (fit.llf - fit.model.loglike(np.zeros(1)))]
    np.testing.assert_allclose(np.ravel(graded("cox_tests")), expected, rtol=1e-6)


def test_powells_method_at_its_defaults_fits_coxs_model():
    def answer(X, time, event, ties):
        def loss(w):
            return -ref.cox_log_likelihood(X, time, event, w, ties)

        return optimize.minimize(loss, np.zeros(X.shape[1]), method="Powell").x

    assert judged("fit_cox", answer).status == "correct"


def test_the_logarithm_of_a_product_that_underflows_loses_marks():
    def answer(*arguments):
        with np.errstate(all="ignore"):
            return np.log(np.exp(ref.cox_log_likelihood(*arguments)))

    assert judged("cox_log_likelihood", answer).status == "partial"


@pytest.mark.parametrize("name", ["kaplan_meier", "log_rank", "fit_cox"])
def test_a_case_has_tied_failures_unless_its_name_says_otherwise(name):
    for trial in STEPS[name].scheme(None).trials:
        failures = trial.inputs["time"][trial.inputs["event"] == 1]
        assert (len(set(failures)) == len(failures)) == trial.kind.startswith(
            ("no ties", "distinct")
        )
