"""Win back the digits that QR loses on an ill-conditioned least-squares problem."""

from __future__ import annotations

import numpy as np

from linmod_ref.arguments import EPS, Array
from linmod_ref.qr import row_blocks
from linmod_ref.triangular import inverse

WANTED_ERROR = 1e-9


def loses_digits(R: Array, w: Array, T: Array, kappa: float) -> bool:
    """Whether rounding could move a coefficient or standard error by more than WANTED_ERROR.

    R is the factor of [X y]. These are the first-order perturbation bounds of least squares.
    """
    lengths, residual = np.sqrt((R * R).sum(axis=0)), abs(R[-1, -1])
    size = lengths[-1] + lengths[:-1] @ np.abs(w)
    coef_error = np.sqrt((T * T).sum(axis=1)) * (size + kappa * residual)
    slack = WANTED_ERROR / EPS
    return bool(kappa > slack or size > slack * residual or (coef_error > slack * np.abs(w)).any())


def refine(X: Array, y: Array, w: Array, T: Array) -> tuple[Array, Array, Array]:
    """Better w, T and residuals, from an approximate solution w and T with T T' = (X'X)^-1.

    Z = X T is nearly orthonormal, so regressing the residuals on it loses nothing. All the
    cancellation is in forming Z, the residuals and their inner products. Each of those products
    is therefore split, after Ozaki, into a leading part that is exact and a small remainder.
    """
    n, d = X.shape
    B = np.vstack([T.T, w])
    gram, moments, residuals = np.zeros((d, d)), np.zeros(d), np.empty(n)
    for rows in row_blocks(n):
        X_head, X_tail, scale = _split(np.ascontiguousarray(X[rows].T), d)
        B_head = _split(B * scale, d)[0] / scale
        exact, rest = B_head @ X_head, (B - B_head) @ X_head + B @ X_tail
        Zt = exact[:d] + rest[:d]
        residuals[rows] = r = (y[rows] - exact[d]) - rest[d]
        Z_head, Z_tail, _ = _split(Zt, len(r))
        r_head, r_tail, _ = _split(r[None], len(r))
        moments += Z_head @ r_head[0] + (Z_head @ r_tail[0] + Z_tail @ r)
        gram += Zt @ Zt.T
    S = inverse(np.asarray(np.linalg.cholesky(gram).T, float))
    correction = T @ (S @ (S.T @ moments))
    return w + correction, T @ S, residuals - X @ correction


def _split(A: Array, terms: int) -> tuple[Array, Array, Array]:
    """The leading bits of each row of A, the rest, and the power of two that bounds the row."""
    # A sum of `terms` products of numbers this short fits a double's 53 bits without rounding.
    bits = (53 - terms.bit_length()) // 2
    scale = np.ldexp(1.0, np.frexp(np.maximum(A.max(axis=1), -A.min(axis=1)))[1])
    shift = scale[:, None] * 1.5 * 2.0 ** (52 - bits)
    head = A + shift
    head -= shift
    return head, A - head, scale
