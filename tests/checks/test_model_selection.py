import numpy as np
import pytest
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from autograder.answers.namespace import Namespace
from autograder.catalog import load_assignment
from autograder.checks.model_selection import hitters
from autograder.questions.question import Sitting

STEPS = load_assignment("model_selection").steps


def graded(name):
    return np.squeeze(STEPS[name].scheme(None).reference[0])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("cv_hand", 1127 / 45),
        ("lasso_weights", [2.5, 0, -0.7]),
        ("ridge_weights", [2, -4 / 15, -0.8]),
        ("first_sweep", [2, 1.5]),
    ],
)
def test_the_hand_calculations_have_their_exact_values(name, value):
    np.testing.assert_allclose(graded(name), value)


@pytest.mark.parametrize(
    ("name", "model"),
    [("cv_least_squares", LinearRegression()), ("cv_lasso", Lasso(0.02, tol=1e-8, max_iter=10**5))],
)
def test_the_salary_errors_are_those_of_a_scikit_learn_pipeline(name, model):
    X, y = hitters()
    folds = PredefinedSplit(np.arange(len(y)) % 5)
    predicted = cross_val_predict(make_pipeline(StandardScaler(), model), X, y, cv=folds)
    np.testing.assert_allclose(graded(name), np.mean((y - predicted) ** 2), rtol=1e-5)


def test_the_greedy_search_misses_the_best_pair():
    assert set(graded("greedy_pair")) != set(graded("best_pair"))


def test_a_lasso_on_the_summed_loss_is_named():
    def lasso(X, y, lam):
        return Lasso(lam / len(y), fit_intercept=False, tol=1e-8, max_iter=10**5).fit(X, y).coef_

    verdict = STEPS["lasso"].judge(Sitting(Namespace({"lasso": lasso})))
    assert (verdict.score, verdict.mistakes) == (0, ("lasso: summed loss",))
