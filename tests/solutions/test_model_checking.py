import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from autograder.selfcheck.namespace import Namespace
from tests.shipped import ROOT, shipped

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
        ("curved_weights", [4 / 7, -0.4, 2]),
        ("summer_slope", 1.5),
        ("vaccine_effect", -0.6),
        ("negative_control", 29 / 35),
        ("pooled_slope", 2.6),
        ("group_errors", [1.14, 23.54]),
        ("minimax_slope", 1.8),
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
    verdict = STEPS[name].judge(Namespace({name: 1.5}))
    assert (verdict.score, verdict.mistakes) == (0, (f"{name}: direct effect",))


def test_the_rise_with_age_keeps_its_sign_without_the_four():
    np.testing.assert_allclose(graded("rise_slopes"), [0.00191, 0.00146], atol=5e-6)


def test_simulation_agrees_on_the_curved_confounder():
    Z, e_T = np.sqrt([[2], [3]]) * np.random.default_rng(0).normal(size=(2, 200_000))
    T = Z + 0.5 * Z**2 + e_T
    design, Y = np.column_stack([np.ones(len(T)), T, Z, Z**2]), 2 * T + Z - 3 * Z**2
    weights = [np.linalg.lstsq(design[:, :d], Y)[0][1] for d in (2, 3, 4)]
    np.testing.assert_allclose(graded("curved_weights"), weights, atol=0.05)


def test_the_model_report_on_ozone_quotes_the_interval_of_statsmodels():
    air = pd.read_csv(ROOT / "assignments/model_checking/data/ozone.csv")
    fit = smf.ols("np.log(ozone) ~ temperature + wind + sun", air).fit(cov_type="HC0")
    low, high = 100 * np.expm1(10 * fit.conf_int().loc["temperature"])
    report = shipped("model_checking").solution["ozone_report"].answer
    assert f"{low:.0f}% to {high:.0f}%" in " ".join(report.split())
