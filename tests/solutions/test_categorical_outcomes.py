import numpy as np
import pytest
import sympy as sp

from autograder.questions.marker import Marker
from autograder.questions.personal import Table
from autograder.questions.question import Sitting
from autograder.selfcheck.namespace import Namespace
from tests.shipped import shipped

STEPS = shipped("categorical_outcomes").assignment.steps


def graded(name):
    return STEPS[name].scheme(None).reference[0]


def judged(name, answer):
    return STEPS[name].judge(Sitting(Namespace({name: answer})))


def test_the_orings_fit_is_the_published_one():
    np.testing.assert_allclose(graded("w_orings")[0], [15.0429, -0.23216], rtol=2e-5)


def test_the_weights_of_influence_are_the_published_ones():
    np.testing.assert_allclose(graded("ordinal_fit")[0][:2], [0.5664, 1.2888], atol=5e-5)


@pytest.mark.parametrize("name", ["loss_01", "loss_pm", "slope"])
def test_a_loss_is_tried_on_both_labels(name):
    assert {trial.inputs["y"] for trial in STEPS[name].scheme(None).trials} == {0, 1}


def test_labels_in_the_wrong_form_of_the_loss_are_named():
    verdict = judged("logistic_loss", lambda X, y, w: np.logaddexp(0, -y * (X @ w)).sum())
    assert (verdict.score, verdict.mistakes) == (0, ("logistic_loss: wrong labels",))


def test_a_loss_that_overflows_keeps_most_of_its_marks():
    def loss(X, y, w):
        with np.errstate(all="ignore"):
            return np.sum(np.log(1 + np.exp(X @ w)) - y * (X @ w))

    verdict = judged("logistic_loss", loss)
    assert (verdict.score, verdict.mistakes) == (1.5, ("logistic_loss: overflow",))


def marked(**variables):
    marker = Marker(shipped("categorical_outcomes").assignment, Table())
    marker.finish(Namespace(variables))
    return marker


def test_a_sign_slip_in_the_loss_is_not_charged_again_by_hand():
    z, y = sp.symbols("z y", real=True)
    slope = y - 1 / (1 + sp.exp(-z))
    marker = marked(
        slope=slope,
        curvature=slope.diff(z),
        hand_gradient=[-0.4, -0.3],
        hand_hessian=[[-0.715, -0.18], [-0.18, -0.735]],
        hand_step=[-0.4867, 0.8096],
    )
    assert marker.result("hand_step").score == 3


def test_equal_probabilities_for_every_class_carry_nothing_forward():
    marker = marked(
        multinomial_probabilities=lambda X, W: np.full((len(X), len(W.T) + 1), 1 / (len(W.T) + 1)),
        aic_multinomial=2 * 1681 * np.log(3) + 2 * 14,
    )
    assert marker.result("aic_multinomial").score == 0
