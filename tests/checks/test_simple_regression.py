import numpy as np
import pytest
from scipy import stats

from autograder.answers.namespace import Namespace
from autograder.catalog import load_assignment
from autograder.checks._data import columns
from autograder.questions.question import Sitting

STEPS = load_assignment("simple_regression").steps


def graded(name):
    return STEPS[name].scheme(None).reference[0][0]


def judged(name, answer):
    return STEPS[name].judge(Sitting(Namespace({name: answer})))


def test_galtons_line_is_the_known_one():
    np.testing.assert_allclose(graded("galton_line"), [23.9415, 0.64629], rtol=2e-6, atol=1e-6)


def test_the_hand_problem_agrees_with_scipy():
    fit = stats.linregress([1, 2, 4, 6, 7], [3, 2, 7, 6, 12])
    got = [graded("rho_hand"), *graded("line_hand"), graded("se_hand"), graded("p_hand")]
    np.testing.assert_allclose(got, [fit.rvalue, fit.intercept, fit.slope, fit.stderr, fit.pvalue])


def test_galtons_test_and_interval_agree_with_scipy():
    galton = columns("simple_regression", "galton.csv")
    fit = stats.linregress(galton["parent"], galton["child"])
    interval = stats.t.interval(0.95, 926, fit.slope, fit.stderr)
    np.testing.assert_allclose(graded("galton_t"), (fit.slope - 1) / fit.stderr)
    np.testing.assert_allclose(graded("galton_interval"), interval)


def test_dividing_by_n_is_wrong_and_named():
    verdict = judged("s2_hand", (62 - 35**2 / 26) / 5)
    assert (verdict.score, verdict.mistakes) == (0, ("s2_hand: divided by n",))


@pytest.mark.parametrize("answer", ["abe", "b"])
def test_the_meaning_of_the_interval_is_all_or_nothing(answer):
    assert judged("interval_meaning", answer).score == 0
