import numpy as np
import pytest

from autograder.selfcheck.namespace import Namespace
from tests.shipped import shipped

STEPS = shipped("bayes_posterior").assignment.steps


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("mu_1d", 1),
        ("var_1d", 1 / 2),
        ("mean_at_2", 2),
        ("var_f_at_2", 2),
        ("var_y_at_2", 3),
        ("two_point_posterior", [4 / 3, 2 / 21]),
        ("mean_at_3", 4),
        ("var_f_at_3", 6 / 7),
        ("var_y_at_3", 19 / 14),
    ],
)
def test_the_graded_values_are_the_exact_ones(name, value):
    np.testing.assert_allclose(STEPS[name].scheme(None).reference[0], value)


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("var_f_at_2", 3, "noise included"),
        ("var_y_at_2", 2, "noise forgotten"),
        ("var_f_at_3", 1.357, "noise included"),
        ("var_y_at_3", 0.8571, "noise forgotten"),
    ],
)
def test_confusing_the_function_value_with_a_new_observation_is_named(name, answer, mistake):
    verdict = STEPS[name].judge(Namespace({name: answer}))
    assert (verdict.score, verdict.mistakes) == (0, (f"{name}: {mistake}",))


def test_updating_point_by_point_ends_at_the_batch_posterior():
    scheme = STEPS["point_by_point"].scheme(None)
    for trial, (means, cov) in zip(scheme.trials, scheme.reference, strict=True):
        batch = STEPS["posterior"].reference(**trial.inputs)
        np.testing.assert_allclose(means[-1], batch.mean)
        np.testing.assert_allclose(cov, batch.cov)


def test_the_drop_in_variance_is_that_between_the_two_precisions():
    S, u, x = np.array([[2, 0.5], [0.5, 3]]), np.array([[1], [4]]), np.array([[2], [-1]])
    after = np.linalg.inv(np.linalg.inv(S) + x @ x.T / 1.5**2)
    drop = STEPS["variance_drop"].reference(u, x, S, 1.5)
    np.testing.assert_allclose(drop, u.T @ (S - after) @ u)
