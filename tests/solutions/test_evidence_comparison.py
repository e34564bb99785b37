import math

import numpy as np
import pytest

from autograder.course.homework import load_homework
from autograder.course.settings import load_course
from autograder.questions.marker import Marker
from autograder.questions.question import Sitting
from autograder.selfcheck.namespace import Namespace
from tests.shipped import shipped

STEPS = shipped("evidence_comparison").assignment.steps


def graded(name):
    return STEPS[name].scheme(None).reference[0][0]


def judged(name, answer):
    return STEPS[name].judge(Sitting(Namespace({name: answer})))


@pytest.mark.parametrize(
    ("name", "value", "within"),
    [
        ("log_ev_hand", -math.log(2 * math.pi * 5.25**0.5) - 2 / 3, 1e-12),
        ("log_ev_m1", -17.509491, 1e-6),
        ("log_ev_m2", -9.913444, 1e-6),
        ("log_bayes_factor", 17.509491 - 9.913444, 1e-6),
        ("p_m1", 1 / (1 + math.exp(17.509491 - 9.913444)), 1e-9),
        ("log_evs_wild", [-81016.5, -828.8], 0.05),
        ("log_evs_scaled", [-57.47, -59.69], 0.005),
        ("tie_scaled", 527, 0.5),
    ],
)
def test_the_graded_values_are_the_independent_ones(name, value, within):
    np.testing.assert_allclose(graded(name), value, rtol=0, atol=within)


def test_the_best_fit_prefers_the_quintic_and_the_evidence_the_line():
    assert (graded("best_log_liks").argmax(), graded("poly_log_evs").argmax()) == (1, 0)


@pytest.mark.parametrize(("answer", "hint"), [("acd", "direction"), ("bd", "`tie_scaled`")])
def test_each_simple_rule_for_high_variance_data_is_refuted(answer, hint):
    verdict = judged("who_wins", answer)
    assert verdict.score == 0
    assert hint in verdict.feedback


def test_the_noise_sd_taken_for_a_variance_is_named():
    def log_density(noise_var):
        X, y = np.array([[1, 2], [3, 1], [2, 4]]), np.array([5, 8, 11])
        C = 100 * X @ X.T + noise_var * np.eye(3)
        return -(np.log(np.linalg.det(2 * np.pi * C)) + y @ np.linalg.solve(C, y)) / 2

    assert judged("log_ev_m1", log_density(0.01)).status == "correct"
    assert judged("log_ev_m1", log_density(0.1)).mistakes == ("log_ev_m1: sd for variance",)


@pytest.mark.parametrize(("first_var", "score"), [(0.1, 1), (0.01, 0)])
def test_the_noise_sd_taken_for_a_variance_is_charged_once(tmp_path, first_var, score):
    X, evidence = np.array([[1, 2], [3, 1], [2, 4]]), STEPS["log_evidence"].reference
    answers = {
        "log_ev_m1": evidence(X, [5, 8, 11], first_var, 100),
        "log_evs_wild": [evidence(X, [50, -80, 10], each, 100) for each in (0.1, 1)],
    }
    homework = load_homework("evidence_comparison", load_course(tmp_path))
    marker = Marker(homework.assignment, homework.table)
    marker.finish(Namespace(answers))
    assert marker.verdicts["log_evs_wild"].score == score
