"""Puts a right answer in the place of a slipped one. Its text runs inside the confined process."""

from typing import Any

import numpy as np


def number(old: Any, parts: list[Any]) -> Any:
    olds = old if isinstance(old, (tuple, list)) and len(old) == len(parts) else [None] * len(parts)
    return _like(old, parts[0]) if len(parts) == 1 else tuple(map(_like, olds, parts))


def _like(old: Any, right: Any) -> Any:
    """As a column, or as integers, if that is how the student's later code expects it."""
    new = np.array(right)
    try:
        old = np.asarray(old)
    except ValueError:
        return new[()]
    if old.squeeze().shape == new.squeeze().shape and old.ndim != new.ndim:
        new = new.reshape(old.shape)
    whole = old.dtype.kind in "iu" and (new == new.round()).all()
    return (new.astype(int) if whole else new)[()]


def defined_by(code: str, name: str) -> Any:
    variables: dict[str, Any] = {"__name__": "solution"}
    exec(code, variables)
    return variables[name]
