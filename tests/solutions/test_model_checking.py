import numpy as np
import pytest

from autograder.questions.question import Sitting
from autograder.selfcheck.namespace import Namespace
from tests.shipped import shipped

STEPS = shipped("model_checking").assignment.steps


def graded(name):
    return np.squeeze(STEPS[name].scheme(None).reference[0])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("h_hand", [0.38, 0.28, 0.22, 0.2, 0.92]),
        ("deleted_residual", -13),
        ("cook_hand", 155.48 / 9.48),
        ("total_effect", 2.5),
        ("unadjusted", -3.5),
        ("with_confounder", 2.5),
        ("with_mediator", -0.75),
    ],
)
def test_the_hand_calculations_have_their_exact_values(name, value):
    np.testing.assert_allclose(graded(name), value)


def test_four_centres_reverse_the_slope_though_no_single_one_does():
    np.testing.assert_allclose(graded("salt_slopes"), [0.0377, -0.0447], atol=5e-5)
    assert graded("slope_range").min() > 0
    assert graded("largest_cook") < 1


def test_the_shift_reverses_the_ranking_of_the_two_fits():
    line, quintic = graded("shift_errors")
    assert quintic[0] < line[0] < line[1] < quintic[1]


@pytest.mark.parametrize("name", ["total_effect", "with_mediator"])
def test_giving_the_direct_effect_is_named(name):
    verdict = STEPS[name].judge(Sitting(Namespace({name: 1.5})))
    assert (verdict.score, verdict.mistakes) == (0, (f"{name}: direct effect",))
