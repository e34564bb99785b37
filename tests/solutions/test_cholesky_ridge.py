import numpy as np
import pytest

from tests.shipped import shipped


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("ridge_system", [[[15, 13], [13, 22]], [51, 62]]),
        ("L", [[[15**0.5, 0], [13 / 15**0.5, (161 / 15) ** 0.5]]]),
        ("w_ridge", [[316 / 161, 267 / 161]]),
        ("w_ols", [[53 / 25, 41 / 25]]),
    ],
)
def test_the_graded_values_are_the_exact_ones(name, parts):
    graded = shipped("cholesky_ridge").assignment.steps[name].scheme(None).reference[0]
    for got, exact in zip(graded, parts, strict=True):
        np.testing.assert_allclose(got, exact)
