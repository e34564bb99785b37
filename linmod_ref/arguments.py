"""Turn arguments into finite float arrays, or raise a ValueError that names the argument."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Collection

    from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = "NDArray[np.float64]"
Indices: TypeAlias = "NDArray[np.intp]"

EPS = float(np.finfo(float).eps)


def finite(name: str, value: ArrayLike) -> Array:
    try:
        raw = np.asarray(value)
        if raw.dtype.kind not in "biufO":
            raise TypeError(f"its type is {raw.dtype}")
        array = raw.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from None
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinity")
    return array


def number(name: str, value: ArrayLike) -> float:
    array = finite(name, value)
    if array.size != 1:
        raise ValueError(f"{name} must be one number, but has shape {array.shape}")
    return float(array.item())


def positive(name: str, value: ArrayLike) -> float:
    result = number(name, value)
    if result <= 0:
        raise ValueError(f"{name} must be positive, but is {result:g}")
    return result


def non_negative(name: str, value: ArrayLike) -> float:
    result = number(name, value)
    if result < 0:
        raise ValueError(f"{name} must not be negative, but is {result:g}")
    return result


def integer(name: str, value: int, low: int, high: float = np.inf) -> int:
    try:
        result = operator.index(value)
    except TypeError:
        raise ValueError(f"{name} must be an integer, but is {value!r}") from None
    if not low <= result <= high:
        raise ValueError(f"{name} must be between {low} and {high}, but is {result}")
    return result


def option(name: str, value: str, allowed: Collection[str]) -> None:
    if value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(allowed)}, but is {value!r}")


def vector(name: str, value: ArrayLike, length: int | None = None) -> Array:
    array = finite(name, value)
    if array.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, but has shape {array.shape}")
    if length is None and not array.size:
        raise ValueError(f"{name} is empty")
    if length is not None and len(array) != length:
        raise ValueError(f"{name} must have length {length}, but has length {len(array)}")
    return array


def matrix(
    name: str, value: ArrayLike, rows: int | None = None, columns: int | None = None
) -> Array:
    array = finite(name, value)
    if array.ndim != 2 or not array.size:
        raise ValueError(f"{name} must be a non-empty matrix, but has shape {array.shape}")
    expected = (rows or array.shape[0], columns or array.shape[1])
    if array.shape != expected:
        raise ValueError(f"{name} must have shape {expected}, but has shape {array.shape}")
    return array


def square(name: str, value: ArrayLike, size: int | None = None) -> Array:
    array = matrix(name, value, size, size)
    if array.shape[0] != array.shape[1]:
        raise ValueError(f"{name} must be square, but has shape {array.shape}")
    return array


def data(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    X = matrix("X", X)
    return X, vector("y", y, len(X))


def offsets(offset: ArrayLike | None, n: int) -> Array:
    return np.zeros(n) if offset is None else vector("offset", offset, n)


def whole(name: str, value: ArrayLike, length: int | None = None) -> Array:
    array = vector(name, value, length)
    if (array < 0).any() or (array != np.floor(array)).any():
        raise ValueError(f"{name} must hold whole numbers, none negative")
    return array


def binary(name: str, value: ArrayLike, length: int) -> Array:
    array = vector(name, value, length)
    if not ((array == 0) | (array == 1)).all():
        raise ValueError(f"{name} must hold only 0 and 1")
    return array


def indices(name: str, value: ArrayLike, size: int) -> Indices:
    """Distinct zero-based positions among `size`."""
    if finite(name, value).size and np.asarray(value).dtype == bool:
        raise ValueError(f"{name} must list indices, not booleans")
    array = whole(name, value, np.size(value))
    if (array >= size).any() or len(set(array.tolist())) != len(array):
        raise ValueError(f"{name} must hold distinct indices from 0 to {size - 1}")
    return array.astype(np.intp)


def labels(name: str, value: ArrayLike, length: int | None = None) -> Indices:
    """Numbers or strings, recoded as 0, 1, ... in sorted order."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must be one-dimensional: {error}") from None
    if array.dtype.kind != "U" and not (
        array.dtype.kind == "O" and all(isinstance(label, str) for label in array.flat)
    ):
        finite(name, array)
    codes = np.unique(array, return_inverse=True)[1].reshape(array.shape)
    vector(name, codes, length)
    return codes


def classes(
    X: ArrayLike, y: ArrayLike, weights: ArrayLike | None
) -> tuple[Array, Indices, Array, int]:
    """The rows of positive weight, with y in 0, ..., K - 1, and K."""
    X = matrix("X", X)
    y = whole("y", y, len(X))
    K = int(y.max()) + 1
    weights = np.ones(len(X)) if weights is None else vector("weights", weights, len(X))
    if (weights < 0).any():
        raise ValueError("weights must not be negative")
    if not weights.all():
        X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
    if K < 2 or len(np.unique(y)) != K:
        raise ValueError("y must hold each of the classes 0, 1, ..., K - 1, with K at least 2")
    return X, y.astype(np.intp), weights, K
