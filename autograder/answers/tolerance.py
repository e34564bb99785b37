"""How near is near enough."""

from dataclasses import dataclass

import numpy as np

from .forms import fitted
from .work import Array, Failure


@dataclass(frozen=True)
class Tolerance:
    """An entry may be off by `absolute`, plus `relative` times its size.

    An entry near zero counts as a thousandth of the largest one, since cancellation leaves errors
    in proportion to the whole. With `typed`, the value rounded to four or more figures passes too.
    """

    relative: float = 0.0
    absolute: float = 1e-12
    typed: bool = False

    def used(self, got: Array | Failure, expected: Array | Failure) -> float:
        """The share of the tolerance that the worst entry uses: at most 1 if it is right."""
        if isinstance(got, Failure) or isinstance(expected, Failure):
            return np.inf
        shaped = fitted(got, expected.shape)
        if shaped is None:
            return np.inf
        size = abs(expected)
        with np.errstate(all="ignore"):
            allowed = self.absolute + self.relative * (size + 1e-3 * size.max(initial=0))
            used = abs(shaped - expected) / (allowed + 1e-300)
            worst = float(used.max(initial=0))
            if worst > 1 and self.typed:
                typed = np.any([is_rounding(shaped, expected, n) for n in (4, 5, 6, 7)], axis=0)
                worst = float(np.where(typed, np.minimum(used, 1), used).max())
        return np.inf if np.isnan(worst) else worst

    def accepts(self, got: Array | Failure, expected: Array | Failure) -> bool:
        return self.used(got, expected) <= 1


def rounded(value: Array, figures: int) -> Array:
    with np.errstate(all="ignore"):
        unit = 10.0 ** (np.floor(np.log10(np.where(value == 0, 1, abs(value)))) + 1 - figures)
        return np.asarray(np.round(value / unit) * unit)


def is_rounding(got: Array, exact: Array, figures: int) -> "np.typing.NDArray[np.bool_]":
    return np.asarray(abs(got - rounded(exact, figures)) <= 1e-12 * abs(exact))


TYPED = Tolerance(relative=1e-3, typed=True)
"""Four significant figures are off by at most 5e-4; the rest is for rounded intermediates."""

LOG = Tolerance(absolute=0.01, typed=True)
"""For a logarithm, whose relative error says nothing: one percent in the quantity itself."""

COMPUTED = Tolerance(relative=1e-6)
"""For a direct method in double precision."""

ITERATED = Tolerance(relative=2e-3, absolute=1e-4)
"""For the optimum of an iterative fit, under any usual stopping rule."""
