"""Choosing columns of X (n, d) by residual sum of squares.

Every model has an intercept, which is not counted: leave the column of ones out of X.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from linmod_ref import arguments as arg
from linmod_ref.arguments import Array
from linmod_ref.design import with_intercept
from linmod_ref.qr import r_factor, require_full_rank

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

MAX_SEARCHED_COLUMNS = 30


class Subset(NamedTuple):
    """Zero-based columns, and the residual sum of squares on them and an intercept."""

    columns: tuple[int, ...]
    rss: float


def best_subset(X: ArrayLike, y: ArrayLike, size: int) -> Subset:
    """The `size` columns, in ascending order, with the least rss. X has at most 30 columns.

    The search is exact. It skips a family of subsets when even their union fits worse than
    the best subset so far.

    >>> best_subset([[1, 0], [0, 1], [0, 2], [1, 3]], [0, 1, 2, 4], 1).columns
    (1,)
    """
    R = _reduce(X, y)
    d = len(R) - 1
    size = arg.integer("size", size, 0, d)
    if d > MAX_SEARCHED_COLUMNS:
        raise ValueError(f"X has {d} columns; the search takes at most {MAX_SEARCHED_COLUMNS}")

    def search(kept: tuple[int, ...], free: tuple[int, ...], best: Subset) -> Subset:
        if len(kept) == size:
            free = ()
        union = _fit(R, kept + free)
        if union.rss >= best.rss:
            return best
        if len(union.columns) == size:
            return union
        return search(kept, free[1:], search(kept + free[:1], free[1:], best))

    # Trying the most useful columns first finds a tight bound early.
    columns, rss = search((), _forward(R)[-1].columns, Subset((), math.inf))
    return Subset(tuple(sorted(columns)), rss)


def forward_stepwise(X: ArrayLike, y: ArrayLike) -> tuple[Subset, ...]:
    """The d + 1 models met by adding the column that lowers rss most. Entry k has k columns.

    Columns are listed in the order in which they entered.

    >>> forward_stepwise([[1, 0], [0, 1], [0, 2], [1, 3]], [0, 1, 2, 4])[2].columns
    (1, 0)
    """
    return _forward(_reduce(X, y))


def backward_stepwise(X: ArrayLike, y: ArrayLike) -> tuple[Subset, ...]:
    """The d + 1 models met by dropping the column that raises rss least. Entry k has k columns.

    >>> backward_stepwise([[1, 0], [0, 1], [0, 2], [1, 3]], [0, 1, 2, 4])[1].columns
    (1,)
    """
    R = _reduce(X, y)
    path = [_fit(R, tuple(range(len(R) - 1)))]
    while kept := path[-1].columns:
        smaller = (_fit(R, kept[:i] + kept[i + 1 :]) for i in range(len(kept)))
        path.append(min(smaller, key=lambda subset: subset.rss))
    return tuple(reversed(path))


def _forward(R: Array) -> tuple[Subset, ...]:
    d = len(R) - 1
    path = [_fit(R, ())]
    for _ in range(d):
        kept = path[-1].columns
        larger = (_fit(R, (*kept, j)) for j in range(d) if j not in kept)
        path.append(min(larger, key=lambda subset: subset.rss))
    return tuple(path)


def _reduce(X: ArrayLike, y: ArrayLike) -> Array:
    """d + 1 rows with the inner products of the centred [X y], so with every subset's rss."""
    X, y = arg.data(X, y)
    R = r_factor(with_intercept(X), y)
    require_full_rank(R[:-1, :-1], len(X), constant=True)
    return R[1:, 1:]


def _fit(R: Array, columns: tuple[int, ...]) -> Subset:
    return Subset(columns, float(r_factor(R[:, [*columns, -1]])[-1, -1]) ** 2)
