"""Tests and intervals for linear combinations C w of the coefficients, under normal noise."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Literal

import numpy as np
import scipy

from linmod_ref import arguments as arg
from linmod_ref.inference import FTest, Interval, require_noise, t_multiplier
from linmod_ref.regression import LinearFit
from linmod_ref.triangular import positive_definite_factor, substitute

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def linear_hypothesis(fit: LinearFit, C: ArrayLike, r: ArrayLike) -> FTest:
    """The F test of C w = r, for C (q, d) with independent rows and r (q,).

    With u = C coef - r, F = u' (C cov C')^-1 u / q, on q and n - d degrees of freedom.

    >>> from linmod_ref import ols
    >>> round(linear_hypothesis(ols([[1], [2]], [1, 3]), [[1]], [1]).statistic, 6)
    4.0
    """
    C = arg.matrix("C", C, columns=len(fit.coef))
    q = len(C)
    if np.linalg.matrix_rank(C * fit.stderr) < q:
        raise ValueError("C must have linearly independent rows, and the fit some noise")
    require_noise("fit", fit.residuals, fit.fitted)
    L = positive_definite_factor("C cov C'", C @ fit.cov @ C.T, q)
    z = substitute(L, C @ fit.coef - arg.vector("r", r, q), lower=True)
    F = float(z @ z) / q
    return FTest(F, float(scipy.special.fdtrc(q, fit.df, F)), q, fit.df)


def contrast_intervals(
    fit: LinearFit,
    C: ArrayLike,
    level: float = 0.95,
    method: Literal["pointwise", "bonferroni", "scheffe"] = "pointwise",
) -> Interval:
    """c'coef -+ k sqrt(c' cov c) for each row c of C (m, d).

    "pointwise" takes k from t, and each interval covers with probability `level`. "bonferroni"
    shares 1 - level among the m rows. "scheffe" takes k^2 = q F, with q the rank of C, which covers
    every combination of the rows at once.

    >>> from linmod_ref import ols
    >>> contrast_intervals(ols([[1], [2]], [1, 3]), [[5]], level=0.5)
    Interval(lower=array([6.]), upper=array([8.]))
    """
    C = arg.matrix("C", C, columns=len(fit.coef))
    k = t_multiplier(fit.df, level)
    if method == "bonferroni":
        k = t_multiplier(fit.df, 1 - (1 - level) / len(C))
    elif method == "scheffe":
        q = max(int(np.linalg.matrix_rank(C * fit.stderr)), 1)
        k = math.sqrt(q * scipy.special.fdtri(q, fit.df, level))
    elif method != "pointwise":
        raise ValueError(f"method must be pointwise, bonferroni or scheffe, but is {method!r}")
    centre, half = C @ fit.coef, k * np.sqrt((C @ fit.cov * C).sum(axis=1))
    return Interval(centre - half, centre + half)
