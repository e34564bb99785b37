"""The ladder below an answer's value: its kind, its shape, finite, sensible."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, TypeAlias

import numpy as np

from .plain import NONE, is_blank, members
from .work import Array, Failure, Opaque, Plain, Reply

Sense: TypeAlias = Literal[
    "any", "probability", "positive", "nonnegative", "symmetric", "covariance", "lower", "set"
]
Form: TypeAlias = Mapping[str, Sense]
"""The named parts of an answer such as `(mean, cov)`. An answer in one piece has one part, ""."""

Outcome: TypeAlias = Sequence["Array | Failure"]
"""An answer taken apart: one entry for each part of its form."""


def _symmetric(a: Array) -> bool:
    return a.ndim == 2 and a.shape == a.T.shape and bool(np.all(abs(a - a.T) <= _slack(a)))


def _slack(a: Array) -> float:
    """What rounding each entry to four figures can do to a structural property."""
    return 2e-3 * float(abs(a).max(initial=0))


_SENSES: dict[Sense, tuple[Callable[[Array], object], str]] = {
    "any": (lambda a: True, ""),
    "set": (lambda a: True, ""),
    "probability": (
        lambda a: np.all((a >= -1e-9) & (a <= 1 + 1e-9)),
        "A probability lies between 0 and 1.",
    ),
    "positive": (lambda a: np.all(a > 0), "It must be positive."),
    "nonnegative": (lambda a: np.all(a >= -1e-9), "It cannot be negative."),
    "symmetric": (_symmetric, "It must be a symmetric matrix."),
    "covariance": (
        lambda a: _symmetric(a) and np.linalg.eigvalsh(a).min() >= -_slack(a),
        "A covariance matrix is symmetric and has no negative eigenvalue.",
    ),
    "lower": (
        lambda a: np.all(abs(np.triu(a, 1)) <= 1e-6 * _slack(a)),
        "It must be lower triangular: zeros above the diagonal.",
    ),
}
SENSES = tuple(_SENSES)


def take_apart(reply: Reply, form: Form) -> Outcome:
    if isinstance(reply, Failure):
        return [reply] * len(form)
    if len(form) == 1:
        return [_numbers(reply, *form.values())]
    if isinstance(reply, np.ndarray) and reply.shape == (1, len(form)):
        reply = reply[0]
    is_sequence = isinstance(reply, list) or (isinstance(reply, np.ndarray) and reply.ndim > 0)
    if is_sequence and members(reply) is None and len(reply) == len(form):  # type: ignore[arg-type]
        return list(map(_numbers, reply, form.values()))  # type: ignore[arg-type]
    wanted = f"Expected {len(form)} things, `({', '.join(form)})`, but it is {_kind(reply)}."
    return [Failure("wrong", wanted)] * len(form)


def _numbers(value: Plain, sense: Sense) -> Array | Failure:
    if sense == "set" and (inside := members(value)) is not None:
        value = inside
    if isinstance(value, (np.ndarray, np.generic)):
        return np.asarray(value)
    if is_blank(value):
        return Failure("blank", "It is still `...`.")
    if isinstance(value, list):
        singles = [item.item() for item in value if isinstance(item, np.ndarray) and item.size == 1]
        if len(singles) == len(value):
            return np.array(singles)
    return Failure("wrong", f"Expected numbers, but it is {_kind(value)}.")


def _kind(value: Plain) -> str:
    if isinstance(value, np.ndarray):
        return shape_in_words(value.shape)
    if isinstance(value, Opaque):
        return value.description + (" (is a `return` missing?)" if value == NONE else "")
    if isinstance(value, str):
        return f"the text {value[:40]!r}"
    if any(members(each) is not None for each in (value, *value)):
        return "written with a set, `{ }`, which keeps no order. Use a list, `[ ]`"
    odd = [item for item in value if isinstance(item, (str, Opaque))]
    return f"a list that holds {_kind(odd[0])}" if odd else f"a list of {len(value)} unequal pieces"


def shape_in_words(shape: Sequence[int]) -> str:
    if not shape:
        return "a single number"
    if len(shape) == 1:
        return f"a vector of length {shape[0]}"
    return f"a {' by '.join(map(str, shape))} {'matrix' if len(shape) == 2 else 'array'}"


def fitted(value: Array, shape: Sequence[int]) -> Array | None:
    """The value in that shape, if only axes of length 1 differ. A row is never a column."""
    shape = tuple(shape)
    if value.ndim == len(shape):
        return value if value.shape == shape else None
    same = [size for size in value.shape if size != 1] == [size for size in shape if size != 1]
    return value.reshape(shape) if same else None


def climb(value: Array | Failure, shape: Sequence[int], sense: Sense) -> Array | Failure:
    """The value in its proper shape, or the first rung that it fails."""
    if isinstance(value, Failure):
        return value
    shaped = fitted(value, shape)
    if shaped is None:
        got = shape_in_words(value.shape)
        turned = " Is it transposed?" if value.shape == tuple(shape)[::-1] else ""
        return Failure("wrong", f"Expected {shape_in_words(shape)}, but it is {got}.{turned}")
    if not np.isfinite(shaped).all():
        return Failure(
            "wrong", "Expected finite numbers, but it holds `nan`, `inf` or an overflow."
        )
    holds, message = _SENSES[sense]
    return shaped if holds(shaped) else Failure("wrong", message)


def about(part: str, message: str) -> str:
    return f"`{part}`: {message}" if part else message


def brief(outcome: Outcome) -> str:
    """The numbers, short enough for one line of feedback."""
    texts = ["?" if isinstance(part, Failure) else _brief(part) for part in outcome]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def _brief(value: Array) -> str:
    if value.ndim == 0:
        return f"{float(value):.7g}"
    most = 8 if value.ndim == 1 else 4
    return f"[{', '.join(map(_brief, value[:most]))}{', ...' if len(value) > most else ''}]"
