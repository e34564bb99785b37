import numpy as np
import pytest

from autograder.questions.question import Sitting
from autograder.selfcheck.namespace import Namespace
from tests.shipped import shipped

STEPS = shipped("survival").assignment.steps


def graded(name):
    return STEPS[name].scheme(None).reference[0]


def judged(name, answer):
    return STEPS[name].judge(Sitting(Namespace({name: answer})))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("w_breslow", 1.5092),
        ("w_efron", 1.5721),
        ("medians", [23, 8]),
        ("hand_survival", [8 / 9, 40 / 63, 10 / 21, 5 / 21]),
        ("hand_ratio", 3**0.5),
    ],
)
def test_the_graded_values_are_the_independent_ones(name, value):
    np.testing.assert_allclose(graded(name)[0], value, rtol=0, atol=5e-5)


def test_one_rule_for_ties_does_not_pass_for_the_other():
    verdict = judged("w_efron", 1.5092)
    assert (verdict.score, verdict.mistakes) == (0, ("w_efron: Breslow",))


def test_a_curve_that_ignores_censoring_earns_only_the_uncensored_share():
    verdict = judged("kaplan_meier", lambda time, event, t: (time > t[:, None]).mean(axis=1))
    assert (verdict.score, verdict.mistakes) == (0.75, ("kaplan_meier: censored as failures",))
