import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize
from statsmodels.miscmodels.ordinal_model import OrderedModel

import linmod_ref as ref
from linmod_ref import newton


@pytest.fixture
def grades(eta, rng):
    return np.digitize(eta + rng.logistic(size=len(eta)), [-0.5, 0.5, 1.5])


@pytest.fixture
def housing(table):
    rows = table("categorical_outcomes", "housing")
    X = np.hstack([ref.dummies(rows[name]) for name in ("influence", "type", "contact")])
    return X, rows.satisfaction.to_numpy(), rows["count"].to_numpy()


def test_logistic_matches_statsmodels(X, grades):
    y, model = grades > 1, sm.Logit(grades > 1, X)
    fit, other = ref.logistic(X, y), model.fit(disp=0)
    assert_allclose(fit.coef, other.params)
    assert_allclose(fit.cov, other.cov_params(), rtol=1e-6)
    assert_allclose(fit.fitted, other.predict())
    assert_allclose([fit.log_likelihood, fit.deviance], [other.llf, -2 * other.llf])
    w = fit.coef + 0.3
    assert_allclose(ref.logistic_loss(X, y, w), -model.loglike(w))
    assert_allclose(ref.logistic_gradient(X, y, w), -model.score(w))
    assert_allclose(ref.logistic_hessian(X, w), -model.hessian(w))


def test_o_rings(table):
    flights = table("categorical_outcomes", "orings")
    fit = ref.logistic(ref.with_intercept(flights.temperature), flights.damaged)
    assert_allclose(fit.coef, [15.0429, -0.23216], rtol=2e-5)


def test_multinomial_matches_statsmodels(X, grades):
    fit, other = ref.multinomial(X, grades), sm.MNLogit(grades, X).fit(disp=0)
    assert_allclose([fit.coef, fit.stderr], [other.params, other.bse], rtol=1e-6)
    assert_allclose(fit.log_likelihood, other.llf)
    assert_allclose(ref.multinomial_probabilities(X, fit.coef), other.predict())


def test_proportional_odds_matches_statsmodels(X, grades):
    X = X[:, 1:]
    fit, model = ref.proportional_odds(X, grades), OrderedModel(grades, X, distr="logit")
    other = model.fit(method="newton", disp=0)
    assert_allclose([fit.coef, fit.stderr], [other.params[:3], other.bse[:3]], rtol=1e-4)
    assert_allclose(fit.thresholds, model.transform_threshold_params(other.params)[1:-1], 1e-4)
    assert_allclose(fit.threshold_stderr[0], other.bse[3], rtol=1e-4)
    assert_allclose(fit.log_likelihood, other.llf)
    assert_allclose(ref.ordinal_probabilities(X, fit.coef, fit.thresholds), other.predict(), 1e-4)


def test_housing(housing):
    assert_allclose(ref.proportional_odds(*housing).coef[:2], [0.5664, 1.2888], atol=5e-5)


@pytest.mark.parametrize("fit", [ref.multinomial, ref.proportional_odds])
def test_weights_stand_for_repeated_rows(fit, housing):
    X, y, count = housing
    count = count * (np.arange(72) != 4)
    weighted, repeated = fit(X, y, count), fit(X.repeat(count, axis=0), y.repeat(count))
    assert_allclose([weighted.coef, weighted.stderr], [repeated.coef, repeated.stderr], 1e-6)


def has_direction(A):
    """Whether some b has A b >= 0 and A b != 0, by linear programming."""
    found = optimize.linprog(-A.sum(axis=0), A_ub=-A, b_ub=np.zeros(len(A)), bounds=(-1, 1))
    return found.fun < -1e-6


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.integers(0, 10**6), st.sampled_from([0, 1e4]))
def test_separation_is_raised_exactly_when_a_linear_programme_finds_it(seed, shift):
    rng = np.random.default_rng(seed)
    P = np.vstack([np.eye(3, 2), rng.integers(-2, 3, size=(rng.integers(1, 9), 2))])
    y = np.append([0, 1], rng.integers(0, 2, len(P) - 2))
    separated = has_direction(ref.with_intercept(P) * (2 * y - 1)[:, None])
    P = P / 10 + shift
    X = ref.with_intercept(P)
    for fit, design in (ref.logistic, X), (ref.multinomial, X), (ref.proportional_odds, P):
        if separated:
            with pytest.raises(ref.SeparationError):
                fit(design, y)
        else:
            assert_allclose(fit(design, y).log_likelihood, ref.logistic(X, y).log_likelihood)


def test_one_row_with_its_own_dummy_is_separation(rng):
    X = np.c_[np.ones(20_000), rng.normal(size=20_000), np.arange(20_000) == 9]
    with pytest.raises(ref.SeparationError):
        ref.logistic(X, rng.random(20_000) < 0.4)


def test_one_class_apart_separates_the_multinomial_but_not_the_ordinal_model():
    x, y = np.arange(8.0)[:, None], [0, 1, 0, 1, 0, 2, 2, 2]
    with pytest.raises(ref.SeparationError):
        ref.multinomial(ref.with_intercept(x), y)
    assert 0 < ref.proportional_odds(x, y).coef[0] < 3
    with pytest.raises(ref.SeparationError):
        ref.proportional_odds(x, sorted(y))


@pytest.mark.parametrize("overlap", [1e-2, 1e-5, 1e-8])
def test_the_slightest_overlap_still_fits(overlap):
    x, y = np.array([-2, -1, overlap, -overlap, 1, 2]), [0, 0, 0, 1, 1, 1]
    sign = 2 * np.array(y) - 1
    slope = optimize.brentq(lambda b: (sign * x) @ ref.sigmoid(-sign * x * b), 0, 99)
    assert_allclose(ref.logistic(ref.with_intercept(x), y).coef, [0, slope], 1e-6, atol=1e-6)


def test_a_far_outlier_and_an_ill_conditioned_design_still_fit(X, grades):
    y = grades > 1
    plain = ref.logistic(X, y)
    far = ref.logistic(np.vstack([X, [1, 1e6, 0, 0]]), np.append(y, 1))
    assert_allclose([far.coef, far.stderr], [plain.coef, plain.stderr], rtol=1e-6)
    cubics = [ref.logistic(ref.polynomial_design(X[:, 1] + s, 3), y) for s in (0, 500)]
    assert_allclose(cubics[0].fitted, cubics[1].fitted, atol=1e-5)


def test_running_out_of_steps_is_not_called_separation(X, grades, monkeypatch):
    monkeypatch.setattr(newton, "MAX_STEPS", 1)
    with pytest.raises(ref.ConvergenceError):
        ref.logistic(X, grades > 1)


def test_statsmodels_just_rejects_each_end_of_a_profile_interval(table):
    flights = table("categorical_outcomes", "orings")
    X, y = ref.with_intercept(flights.temperature), flights.damaged
    ends = ref.logistic_profile_interval(X, y, [1, 31])
    family = sm.families.Binomial()
    fixed = [sm.GLM(y, X[:, 1] - 31, family, offset=np.full(23, end)).fit() for end in ends]
    least = sm.GLM(y, X, family).fit().deviance
    assert ends[0] < ends[1]
    assert_allclose([fit.deviance - least for fit in fixed], 3.841459, rtol=1e-6)
