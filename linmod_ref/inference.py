"""Correlation, the straight line, and t and F inference under normal noise."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import scipy

from linmod_ref import arguments as arg
from linmod_ref.arguments import EPS, Array
from linmod_ref.design import with_intercept
from linmod_ref.qr import orthonormalise
from linmod_ref.regression import LinearFit, ols, project, residual_df

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class TTest(NamedTuple):
    """A statistic (d,) and two-sided p-value (d,) for each coefficient."""

    statistic: Array
    p_value: Array
    df: int


class FTest(NamedTuple):
    """The statistic, its p-value, and its numerator and denominator degrees of freedom."""

    statistic: float
    p_value: float
    df_num: int
    df_den: int


class Interval(NamedTuple):
    """The ends of one interval for each coefficient or point."""

    lower: Array
    upper: Array


def correlation(x: ArrayLike, y: ArrayLike) -> float:
    """Pearson's Sxy / sqrt(Sxx Syy), for x (n,) and y (n,).

    >>> round(correlation([1, 2, 3], [1, 3, 2]), 6)
    0.5
    """
    x = arg.vector("x", x)
    y = arg.vector("y", y, len(x))
    for name, values in ("x", x), ("y", y):
        if values.min() == values.max():
            raise ValueError(f"{name} is constant, so it has no correlation")
    return float(np.corrcoef(x, y)[0, 1])


def simple_regression(x: ArrayLike, y: ArrayLike) -> LinearFit:
    """The line through x (n,) and y (n,): coef is (mean(y) - slope mean(x), slope = Sxy / Sxx).

    >>> simple_regression([1, 2, 3], [1, 3, 2]).coef
    array([1. , 0.5])
    """
    return ols(with_intercept(arg.vector("x", x)), y)


def t_test(fit: LinearFit, null: ArrayLike = 0.0) -> TTest:
    """t = (coef - null) / stderr on n - d degrees of freedom; `null` is a number or (d,).

    >>> t_test(ols([[1], [2]], [1, 3])).statistic
    array([7.])
    """
    null = arg.finite("null", null)
    if null.ndim:
        arg.vector("null", null, len(fit.coef))
    require_noise("fit", fit.residuals, fit.fitted)
    t = (fit.coef - null) / fit.stderr
    return TTest(t, 2 * scipy.special.stdtr(fit.df, -np.abs(t)), fit.df)


def confidence_interval(fit: LinearFit, level: float = 0.95) -> Interval:
    """coef -+ t stderr, each end (d,), with t the (1 + level) / 2 quantile on n - d df.

    >>> confidence_interval(ols([[1], [2]], [1, 3]), level=0.5)
    Interval(lower=array([1.2]), upper=array([1.6]))
    """
    return _interval(fit.coef, fit.stderr, fit.df, level)


def prediction_interval(
    X: ArrayLike, y: ArrayLike, X_new: ArrayLike, level: float = 0.95, *, noise: bool = True
) -> Interval:
    """x'w -+ t s sqrt(1 + x'(X'X)^-1 x) for a new observation at each row x of X_new (m, d).

    With noise=False the 1 is dropped, which gives the interval for the mean response.

    >>> prediction_interval([[1], [2]], [1, 3], [[5]], level=0.5, noise=False)
    Interval(lower=array([6.]), upper=array([8.]))
    """
    X, y = arg.data(X, y)
    X_new = arg.matrix("X_new", X_new, columns=X.shape[1])
    coef, root, r = project(X, y)
    df = residual_df(X)
    var = (r @ r) / df * (noise + ((X_new @ root) ** 2).sum(axis=1))
    return _interval(X_new @ coef, np.sqrt(var), df, level)


def f_test(X_small: ArrayLike, X_big: ArrayLike, y: ArrayLike) -> FTest:
    """F = ((rss_small - rss_big) / (d - q)) / (rss_big / (n - d)), for nested models.

    The columns of X_small (n, q) must lie in the span of those of X_big (n, d).

    >>> test = f_test([[1], [1], [1]], [[1, 1], [1, 2], [1, 3]], [1, 3, 2])
    >>> round(test.statistic, 4), round(test.p_value, 4)
    (0.3333, 0.6667)
    """
    X_big = arg.matrix("X_big", X_big)
    n, d = X_big.shape
    X_small, y = arg.matrix("X_small", X_small, rows=n), arg.vector("y", y, n)
    q = X_small.shape[1]
    if not q < d < n:
        raise ValueError("X_big must have more columns than X_small, and more rows than columns")
    small, big = orthonormalise(X_small, "X_small")[0], orthonormalise(X_big, "X_big")[0]
    if np.linalg.norm(small - big @ (big.T @ small) / n) > 1e-4 * math.sqrt(n):
        raise ValueError("X_small is not nested in X_big: it has a column outside that span")
    r_small, r_big = project(X_small, y).residuals, project(X_big, y).residuals
    require_noise("X_big", r_big, y)
    # By Pythagoras this is rss_small - rss_big, without the cancellation.
    gain = float(((r_small - r_big) ** 2).sum())
    F = gain / (d - q) / (float(r_big @ r_big) / (n - d))
    return FTest(F, float(scipy.special.fdtrc(d - q, n - d, F)), d - q, n - d)


def t_multiplier(df: int, level: float) -> float:
    if not 0 < arg.number("level", level) < 1:
        raise ValueError(f"level must lie strictly between 0 and 1, but is {level}")
    return float(scipy.special.stdtrit(df, (1 + level) / 2))


def _interval(centre: Array, stderr: Array, df: int, level: float) -> Interval:
    half = t_multiplier(df, level) * stderr
    return Interval(centre - half, centre + half)


def require_noise(name: str, residuals: Array, y: Array) -> None:
    if np.linalg.norm(residuals) <= 8 * EPS * np.linalg.norm(y):
        raise ValueError(f"{name} reproduces y exactly, so there is no noise to test against")
