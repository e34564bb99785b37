import numpy as np
import pytest
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from autograder.questions.marker import Marker
from autograder.questions.personal import Table
from autograder.questions.question import Sitting
from autograder.selfcheck.namespace import Namespace
from tests.shipped import checks_of, shipped

STEPS = shipped("model_selection").assignment.steps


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
    X, y = checks_of("model_selection").hitters()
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


def marks(**answers):
    marker = Marker(shipped("model_selection").assignment, Table())
    marker.finish(Namespace(answers))
    return {name: marker.verdicts[name].score for name in answers}


def test_an_intercept_missing_from_both_searches_is_charged_once():
    scores = marks(
        best_subset=checks_of("model_selection").best_through_origin,
        forward_stepwise=checks_of("model_selection").forward_through_origin,
    )
    assert scores == {"best_subset": 0, "forward_stepwise": 2}


def test_a_doubled_ridge_penalty_is_charged_once():
    scores = marks(ridge_weights=[1.5, -0.2, -0.6], cv_ridge=0.4066)
    assert scores == {"ridge_weights": 0, "cv_ridge": 1}


def test_the_mean_of_five_nearly_equal_folds_passes():
    X, y = checks_of("model_selection").hitters()
    pipeline = make_pipeline(StandardScaler(), Lasso(0.02, tol=1e-8, max_iter=10**5))
    folds = PredefinedSplit(np.arange(len(y)) % 5)
    errors = -cross_val_score(pipeline, X, y, cv=folds, scoring="neg_mean_squared_error")
    assert marks(cv_lasso=errors.mean()) == {"cv_lasso": 1}


@pytest.mark.parametrize(
    ("weights", "mistake"), [([4, 2.5], "scale ignored"), ([1.75, 1.25], "threshold not scaled")]
)
def test_a_sweep_for_standardised_columns_is_named(weights, mistake):
    verdict = STEPS["first_sweep"].judge(Sitting(Namespace({"first_sweep": weights})))
    assert verdict.mistakes == (f"first_sweep: {mistake}",)
