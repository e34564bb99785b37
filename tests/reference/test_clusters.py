import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import linmod_ref as ref

FAMILIES = {
    "gaussian": sm.families.Gaussian,
    "poisson": sm.families.Poisson,
    "binomial": sm.families.Binomial,
}
STRUCTURES = {
    "independence": sm.cov_struct.Independence,
    "exchangeable": sm.cov_struct.Exchangeable,
}


@pytest.fixture
def trial(table, rng):
    """The epilepsy trial, shuffled, with visits missing so that groups differ in size."""
    visits = table("correlated_outcomes", "epil").sample(200, random_state=rng)
    X = ref.with_intercept(np.c_[np.log(visits.baseline), visits.treated, visits.period])
    return X, visits.seizures.to_numpy(), visits.subject.to_numpy()


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("structure", STRUCTURES)
def test_gee_matches_statsmodels(family, structure, trial, rng):
    X, y, groups = trial
    y, offset = 1.0 * (y > 4 if family == "binomial" else y), rng.normal(size=200) / 5
    fit = ref.gee(X, y, groups, family, structure, offset)
    working = STRUCTURES[structure]()
    model = sm.GEE(y, X, groups, family=FAMILIES[family](), cov_struct=working, offset=offset)
    other = model.fit(ctol=1e-10, scale="X2")
    assert_allclose([fit.coef, fit.stderr], [other.params, other.bse], rtol=1e-6)
    assert_allclose(fit.naive_stderr, other.standard_errors("naive"), rtol=1e-6)
    assert_allclose([fit.alpha, fit.scale], [working.dep_params or 0, other.scale], rtol=1e-6)
    assert_allclose(fit.fitted, other.fittedvalues, rtol=1e-6)


@pytest.mark.parametrize(("structure", "alpha"), [("ar1", None), ("exchangeable", -0.2)])
def test_gee_solves_the_equations_written_with_full_matrices(structure, alpha, trial):
    X, y, groups = trial
    fit = ref.gee(X, y, groups, "poisson", structure, alpha=alpha)
    bread, scores, neighbours = 0, [], []
    for group in set(groups):
        mu, rows = fit.fitted[groups == group], groups == group
        D, e = X[rows] * mu[:, None], (y[rows] - mu) / np.sqrt(mu)
        V = ref.working_correlation(len(mu), fit.alpha, structure) * np.sqrt(np.outer(mu, mu))
        bread += D.T @ np.linalg.solve(V, D)
        scores.append(D.T @ np.linalg.solve(V, y[rows] - mu))
        neighbours.extend(e[1:] * e[:-1])
    influence = np.linalg.solve(bread, np.transpose(scores))
    assert_allclose(influence.sum(axis=1), 0, atol=1e-8)
    assert_allclose(fit.cov, influence @ influence.T)
    assert_allclose(fit.alpha, alpha or sum(neighbours) / (len(neighbours) - 4) / fit.scale)


def test_gee_refuses_what_it_cannot_estimate(trial):
    X, y, groups = trial
    with pytest.raises(ref.SeparationError):
        ref.gee(X, X[:, 2], groups, "binomial")
    with pytest.raises(ref.FitError, match="0 pairs"):
        ref.gee(X, y, np.arange(200))
    with pytest.raises(ref.ConvergenceError, match="positive definite"):
        ref.gee(np.ones((6, 1)), [1, 1, 5, 5, 9, 9], [0, 0, 1, 1, 2, 2])
    with pytest.raises(ValueError, match="alpha"):
        ref.gee(X, y, groups, alpha=-0.5)
