"""Why a fit has no answer. Each is a ValueError, as is all other bad input."""


class FitError(ValueError):
    """The arguments are well formed, but they do not determine an estimate."""


class RankDeficientError(FitError):
    """A column of the design is a linear combination of the others."""


class SeparationError(FitError):
    """The likelihood keeps rising as the coefficients go to infinity."""


class ConvergenceError(FitError):
    """The iteration did not reach an interior optimum."""
