"""Generalised estimating equations (Liang and Zeger, 1986) for outcomes correlated in groups."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import scipy

from linmod_ref import arguments as arg
from linmod_ref.arguments import EPS, Array, Indices
from linmod_ref.binary import logistic_optimum
from linmod_ref.counts import poisson_optimum
from linmod_ref.errors import ConvergenceError, FitError
from linmod_ref.qr import orthonormalise
from linmod_ref.regression import Fit, residual_df

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

FAMILIES = ("gaussian", "poisson", "binomial")
STRUCTURES = ("independence", "exchangeable", "ar1")
MAX_STEPS = 200


@dataclass(frozen=True)
class GeeFit(Fit):
    """`cov` is the robust sandwich. `naive_cov` trusts the working correlation and `scale`."""

    naive_cov: Array
    fitted: Array
    alpha: float
    scale: float

    @property
    def naive_stderr(self) -> Array:
        return np.sqrt(self.naive_cov.diagonal())


def working_correlation(size: int, alpha: float, structure: str = "exchangeable") -> Array:
    """R (size, size). Off the diagonal: 0 (independence), alpha (exchangeable), alpha^|j-k| (ar1).

    >>> working_correlation(3, 0.5, "ar1")[0].tolist()
    [1.0, 0.5, 0.25]
    """
    arg.option("structure", structure, STRUCTURES)
    visits, alpha = np.arange(arg.integer("size", size, 1)), arg.number("alpha", alpha)
    if structure == "independence":
        return np.eye(size)
    if not _valid(alpha, size, structure):
        raise ValueError(f"alpha = {alpha:g} does not give a positive definite correlation")
    lag = np.abs(visits[:, None] - visits)
    return np.asarray(alpha ** (lag if structure == "ar1" else np.minimum(lag, 1)), float)


def gee(
    X: ArrayLike,
    y: ArrayLike,
    groups: ArrayLike,
    family: str = "gaussian",
    structure: str = "exchangeable",
    offset: ArrayLike | None = None,
    alpha: float | None = None,
) -> GeeFit:
    """Solve sum_g D_g' V_g^-1 (y_g - mu_g) = 0, with V_g = A_g^1/2 R(alpha) A_g^1/2.

    X is (n, d) as given; y, `groups` and `offset` are (n,). `family` is gaussian, poisson or
    binomial, with its canonical link and variances A. `structure` is as in
    `working_correlation`; under ar1 a group's rows are equally spaced visits in the order
    given. From the Pearson residuals e, unless `alpha` is fixed,

    scale = sum e^2 / (n - d)
    alpha = sum e_j e_k / ((pairs - d) scale), over all pairs in a group (ar1: adjacent pairs)
    cov = B^-1 (sum_g u_g u_g') B^-1, with B = sum_g D_g' V_g^-1 D_g and u_g the terms above

    >>> fit = gee([[1]] * 6, [1, 3, 2, 4, 5, 9], groups=[0, 0, 1, 1, 2, 2])
    >>> fit.coef, round(fit.alpha, 4), fit.stderr.round(4)
    (array([4.]), 0.5, array([1.2472]))
    """
    arg.option("family", family, FAMILIES)
    arg.option("structure", structure, STRUCTURES)
    X, y = arg.data(X, y)
    n, d = X.shape
    groups = arg.labels("groups", groups, n)
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    if len(sizes) < 2:
        raise ValueError("groups must hold at least two different labels")
    if alpha is not None and not _valid(arg.number("alpha", alpha), sizes.max(), structure):
        raise ValueError(f"alpha = {alpha:g} does not give a positive definite correlation")
    Z, T = orthonormalise(X[order])
    y, offset, df = y[order], arg.offsets(offset, n)[order], residual_df(X)
    b = _independent_fit(Z, T, y, offset, family)
    for _ in range(MAX_STEPS):
        eta = Z @ b + offset
        mu, sd = _mean_and_sd(eta, family)
        if not (np.isfinite(sd).all() and sd.all()):
            break
        e = (y - mu) / sd
        scale = float(e @ e) / df
        if scale <= (8 * EPS) ** 2 * np.mean((y / sd) ** 2):
            raise FitError("X reproduces y exactly, so the residuals have no correlation")
        rho = 0.0
        if structure != "independence":
            rho = _moment(e / math.sqrt(scale), sizes, d, structure) if alpha is None else alpha
        # Under a canonical link A^-1/2 D = A^1/2 X, so a scoring step is least squares.
        D, e = _whiten(Z.T * sd, sizes, rho, structure), _whiten(e, sizes, rho, structure)
        try:
            bread = scipy.linalg.cho_solve(scipy.linalg.cho_factor(D @ D.T), np.eye(d))
        except ValueError:
            break
        step = bread @ (D @ e)
        b = b + step
        if np.linalg.norm(step) <= 1e-10 * math.sqrt(np.mean(e**2) / np.mean(sd**2)) + (
            100 * EPS * np.linalg.norm(b)
        ):
            influence = T @ bread @ np.add.reduceat(D * e, sizes.cumsum() - sizes, axis=1)
            fitted = np.empty(n)
            fitted[order] = mu
            naive_cov = scale * (T @ bread @ T.T)
            return GeeFit(T @ b, influence @ influence.T, naive_cov, fitted, rho, scale)
    raise ConvergenceError("the estimating equations did not converge")


def _independent_fit(Z: Array, T: Array, y: Array, offset: Array, family: str) -> Array:
    if family == "poisson":
        return poisson_optimum(Z, T, arg.whole("y", y), offset).point
    if family == "binomial":
        return logistic_optimum(Z, T, arg.binary("y", y, len(y)), offset).point
    return Z.T @ (y - offset) / len(y)


def _mean_and_sd(eta: Array, family: str) -> tuple[Array, Array]:
    if family == "poisson":
        with np.errstate(over="ignore"):
            return np.exp(eta), np.exp(eta / 2)
    if family == "binomial":
        p = scipy.special.expit(eta)
        return p, np.sqrt(p * scipy.special.expit(-eta))
    return eta, np.ones(len(eta))


def _moment(e: Array, sizes: Indices, d: int, structure: str) -> float:
    """alpha from residuals of unit scale, sorted by group."""
    starts = sizes.cumsum() - sizes
    if structure == "ar1":
        products, pairs = np.delete(e[1:] * e[:-1], starts[1:] - 1).sum(), (sizes - 1).sum()
    else:
        products = ((np.add.reduceat(e, starts) ** 2).sum() - e @ e) / 2
        pairs = (sizes * (sizes - 1)).sum() // 2
    if pairs <= d:
        raise FitError(f"groups has {pairs} pairs of rows, too few to estimate a correlation")
    alpha = float(products / (pairs - d))
    if not _valid(alpha, sizes.max(), structure):
        raise ConvergenceError(
            f"the estimate alpha = {alpha:g} does not give a positive definite correlation"
        )
    return alpha


def _valid(alpha: float, size: int, structure: str) -> bool:
    return abs(alpha) < 1 and (structure != "exchangeable" or 1 + (size - 1) * alpha > 0)


def _whiten(v: Array, sizes: Indices, alpha: float, structure: str) -> Array:
    """W v along the last axis, where W'W = R^-1 in each group, without forming R."""
    if not alpha:
        return v
    starts = sizes.cumsum() - sizes
    if structure == "ar1":
        white: Array = v - alpha * np.roll(v, 1, axis=-1)
        white /= math.sqrt(1 - alpha**2)
        white[..., starts] = v[..., starts]
        return white
    # R has the eigenvalue 1 + (m - 1) alpha along a group's mean and 1 - alpha across it.
    shrink = (1 - np.sqrt((1 - alpha) / (1 + (sizes - 1) * alpha))) / sizes
    shift: Array = np.repeat(np.add.reduceat(v, starts, axis=-1) * shrink, sizes, axis=-1)
    return (v - shift) / math.sqrt(1 - alpha)
