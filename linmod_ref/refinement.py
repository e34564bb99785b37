"""Win back the digits that QR loses on an ill-conditioned least-squares problem."""

from __future__ import annotations

import numpy as np

from linmod_ref.arguments import Array
from linmod_ref.triangular import inverse


def refine(X: Array, y: Array, w: Array, T: Array) -> tuple[Array, Array, Array]:
    """Better w, T and residuals, from an approximate solution w and T with T T' = (X'X)^-1.

    Z = X T is nearly orthonormal, so regressing the residuals on it loses nothing. All the
    cancellation is in forming Z, the residuals and their inner products, and those are formed
    in extra precision.
    """
    scale = np.ldexp(1.0, np.frexp(np.abs(X).max(axis=0))[1])
    head, tail = _product(X / scale, np.column_stack([T, w]) * scale[:, None])
    Z = head[:, :-1] + tail[:, :-1]
    residuals = (y - head[:, -1]) - tail[:, -1]
    S = inverse(np.asarray(np.linalg.cholesky(Z.T @ Z).T, float))
    head, tail = _product(Z.T, residuals[:, None])
    correction = S @ (S.T @ (head + tail)[:, 0])
    return w + T @ correction, T @ S, residuals - Z @ correction


def _product(A: Array, B: Array) -> tuple[Array, Array]:
    """A B as an exact leading part and a small remainder: Ozaki's splitting."""
    # Sums of products of numbers this short fit in a double's 53 bits without rounding.
    bits = (53 - len(B).bit_length()) // 2
    A_head, B_head = _leading(A, bits, axis=1), _leading(B, bits, axis=0)
    return A_head @ B_head, A_head @ (B - B_head) + (A - A_head) @ B


def _leading(A: Array, bits: int, axis: int) -> Array:
    exponent = np.frexp(np.abs(A).max(axis=axis, keepdims=True))[1]
    unit = np.ldexp(1.0, np.maximum(exponent - bits, -1074))
    head: Array = np.rint(A / unit) * unit
    return head
