import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import linmod_ref as ref

EXAMS = [70, 60], [[100, 90], [90, 225]]
THREE = [5, 3, 7], [[4, -1, 0], [-1, 4, 2], [0, 2, 9]]


@pytest.mark.parametrize(
    ("law", "threshold", "expected"),
    [
        (lambda: ref.conditional(*EXAMS, [0], [80]), 75, 0.3085375),
        (lambda: ref.conditional(*EXAMS, [0], [66]), 75, 0.0605708),
        (lambda: ref.conditional(*EXAMS, [1], [70]), 80, 0.2266274),
        (lambda: ref.linear_combination(*EXAMS, [1, 1]), 150, 0.1867361),
        (lambda: ref.linear_combination(*EXAMS, [2, 3]), 350, 0.3061719),
        (lambda: ref.affine(*EXAMS, [[1, -1]], [5]), 5, 0.7968592),
        (lambda: ref.marginal(*THREE, [0]), 8, 0.0668072),
        (lambda: ref.conditional(*THREE, [2, 1], [10, 1]), 8, 0.1216523),
        (lambda: ref.linear_combination(*THREE, [-4, 3, -5]), -63, 0.8413447),
    ],
)
def test_course_probabilities(law, threshold, expected):
    assert ref.tail_probability(threshold, *law()) == pytest.approx(expected, abs=5e-8)


def test_far_tail_keeps_its_digits():
    assert_allclose(ref.tail_probability(61, 1, 4), stats.norm.sf(30), rtol=1e-11)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 10**6), st.integers(2, 6))
def test_joint_density_is_marginal_times_conditional(seed, d):
    rng = np.random.default_rng(seed)
    A, (mu, x) = rng.normal(size=(d, d + 2)), rng.normal(size=(2, d))
    Sigma, known = A @ A.T, rng.permutation(d)[: rng.integers(1, d)]
    parts = ref.log_density(x[known], *ref.marginal(mu, Sigma, known))
    parts += ref.log_density(np.delete(x, known), *ref.conditional(mu, Sigma, known, x[known]))
    assert parts == pytest.approx(stats.multivariate_normal(mu, Sigma).logpdf(x))
    assert_allclose(ref.affine(mu, Sigma, ref.whitening(Sigma)).cov, np.eye(d), atol=1e-10)


def test_conditioning_on_nothing_or_everything():
    assert_allclose(ref.conditional(*THREE, [], []).cov, THREE[1], atol=1e-14)
    assert ref.conditional(*EXAMS, [0, 1], [1, 2]).cov.shape == (0, 0)


def test_cholesky_and_both_solves_match_exact_arithmetic():
    A, b = sympy.Matrix([[15, 13], [13, 22]]), sympy.Matrix([51, 62])
    L = ref.cholesky(A)
    z = ref.forward_solve(L, [51, 62])
    assert_allclose(L, np.array(A.cholesky(), float))
    assert_allclose(z, np.array(A.cholesky().solve(b), float).ravel())
    assert_allclose(ref.back_solve(L.T, z), [316 / 161, 267 / 161])
