import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from autograder.selfcheck.tolerance import COMPUTED, LOG, TYPED

values = st.floats(1e-6, 1e9) | st.floats(-1e9, -1e-6)


@given(st.lists(values, min_size=1, max_size=5), st.integers(4, 12), st.sampled_from([TYPED, LOG]))
def test_four_or_more_typed_figures_always_pass(exact, figures, tolerance):
    typed = [float(f"{value:.{figures}g}") for value in exact]
    assert tolerance.accepts(np.array(typed), np.array(exact))


@given(values, st.sampled_from([TYPED, COMPUTED]))
def test_an_error_of_one_percent_never_passes(exact, tolerance):
    assert not tolerance.accepts(np.array(exact * 1.01), np.array(exact))


def test_a_large_logarithm_cannot_hide_a_dropped_constant():
    assert not LOG.accepts(np.array(-81016.5 + 2.757), np.array(-81016.5))


def test_a_tie_may_be_rounded_either_way():
    assert LOG.accepts(np.array(-828.7), np.array(-828.75))
    assert LOG.accepts(np.array(-828.8), np.array(-828.75))


def test_nan_passes_for_nothing():
    assert not TYPED.accepts(np.array([np.nan, 1.0]), np.array([1.0, 1.0]))
