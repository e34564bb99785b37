import math

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.stats import multivariate_normal

from autograder.questions.marker import Marker
from autograder.selfcheck.namespace import Namespace
from tests.shipped import shipped

STEPS = shipped("evidence_comparison").assignment.steps


def graded(name):
    return STEPS[name].scheme(None).reference[0][0]


def judged(name, answer):
    return STEPS[name].judge(Namespace({name: answer}))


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


@pytest.mark.parametrize(("answer", "hint"), [("acd", "direction"), ("abce", "absurd")])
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
def test_the_noise_sd_taken_for_a_variance_is_charged_once(first_var, score):
    X, evidence = np.array([[1, 2], [3, 1], [2, 4]]), STEPS["log_evidence"].reference
    answers = {
        "log_ev_m1": evidence(X, [5, 8, 11], first_var, 100),
        "log_evs_wild": [evidence(X, [50, -80, 10], each, 100) for each in (0.1, 1)],
    }
    homework = shipped("evidence_comparison")
    marker = Marker(homework.assignment, homework.table)
    marker.finish(Namespace(answers))
    assert marker.verdicts["log_evs_wild"].score == score


@pytest.mark.filterwarnings("ignore:overflow")
def test_a_determinant_of_the_precision_that_overflows_loses_marks():
    def log_evidence(X, y, noise_var, prior_var):
        precision = X.T @ X / noise_var + np.eye(X.shape[1]) / prior_var
        m = np.linalg.solve(precision, X.T @ y / noise_var)
        distance = np.sum((y - X @ m) ** 2) / noise_var + m @ m / prior_var
        constants = len(y) * np.log(2 * np.pi * noise_var) + len(m) * np.log(prior_var)
        return -(distance + constants + np.log(np.linalg.det(precision))) / 2

    verdict = judged("log_evidence", log_evidence)
    assert verdict.status == "partial"
    assert verdict.mistakes == ("log_evidence: precision overflows",)


def test_the_best_prior_variance_is_where_scipys_density_peaks():
    x, y = np.array([1.0, 2, -1]), np.array([3.0, 5, -4])

    def loss(prior_var):
        return -multivariate_normal(cov=prior_var * np.outer(x, x) + 4 * np.eye(3)).logpdf(y)

    best = STEPS["best_prior_var"].reference(xx=x @ x, xy=x @ y, sigma=2)
    np.testing.assert_allclose(best, minimize_scalar(loss, bounds=(0, 50)).x, rtol=1e-5)
