import doctest
import inspect
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

import linmod_ref as ref

FUNCTIONS = [name for name in ref.__all__ if inspect.isfunction(getattr(ref, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_docstring_example_runs(name):
    (example,) = doctest.DocTestFinder().find(getattr(ref, name))
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted
    assert not failed


def test_import_leaves_scipys_subpackages_unloaded():
    code = "import sys, linmod_ref; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "linmod_ref" in loaded
    assert not loaded & {"scipy.linalg", "scipy.special", "scipy.optimize", "scipy.stats"}


def test_no_fit_builds_an_n_by_n_matrix(rng):
    n = 4000
    P = rng.normal(size=(n, 2))
    X, y = ref.with_intercept(P), rng.normal(size=n)
    counts = rng.poisson(3 * rng.gamma(2, size=n)) * (rng.random(n) < 0.7)
    separated = pytest.raises(ref.SeparationError)
    with separated:
        ref.logistic(X[:20], P[:20, 0] > 0)
    tracemalloc.start()
    try:
        for fit in ref.ols, ref.sandwich, ref.cooks_distance, ref.leave_one_out, ref.min_norm:
            fit(X, y)
        ref.ridge_path(X, y, [1, 2])
        ref.posterior(X, y, 2, 3)
        ref.log_evidence(X, y, 2, 3)
        ref.f_test(X[:, :2], X, y)
        ref.lasso(X, y, 0.001)
        ref.best_subset(P, y, 1)
        ref.logistic(X, y > 0)
        ref.multinomial(X, counts % 3)
        ref.proportional_odds(P, counts % 3)
        ref.negative_binomial(X, counts)
        ref.zero_inflated_poisson(X, counts)
        ref.gee(X, counts, np.arange(n) % 2, "poisson", alpha=0.1)
        ref.cox(P, y**2, counts > 0)
        with separated:
            ref.cox(P, np.exp(P[:, 0]), counts > 0)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < n * n / 2
