"""The mathematics of the course, on NumPy and SciPy.

X is the n by d design, y the n responses and w the d coefficients. N(m, v) has a variance
second. Bad input raises a ValueError that names the argument.
"""

from linmod_ref.bayes import Predictive, posterior, predictive, update
from linmod_ref.errors import ConvergenceError, FitError, RankDeficientError, SeparationError
from linmod_ref.evidence import EvidenceTerms, evidence_terms, log_evidence, model_probabilities
from linmod_ref.gaussian import (
    Gaussian,
    Normal,
    affine,
    conditional,
    density,
    linear_combination,
    log_density,
    marginal,
    tail_probability,
    whitening,
)
from linmod_ref.likelihood import (
    Estimate,
    log_likelihood,
    log_likelihood_gradient,
    log_likelihood_hessian,
    mle,
    mle_covariance,
)
from linmod_ref.regression import (
    Fit,
    LinearFit,
    hat_matrix,
    least_squares,
    mean_squared_error,
    ols,
    r_squared,
)
from linmod_ref.ridge import ridge_cholesky, ridge_degrees_of_freedom, ridge_path
from linmod_ref.triangular import back_solve, cholesky, forward_solve

__all__ = [
    "ConvergenceError",
    "Estimate",
    "EvidenceTerms",
    "Fit",
    "FitError",
    "Gaussian",
    "LinearFit",
    "Normal",
    "Predictive",
    "RankDeficientError",
    "SeparationError",
    "affine",
    "back_solve",
    "cholesky",
    "conditional",
    "density",
    "evidence_terms",
    "forward_solve",
    "hat_matrix",
    "least_squares",
    "linear_combination",
    "log_density",
    "log_evidence",
    "log_likelihood",
    "log_likelihood_gradient",
    "log_likelihood_hessian",
    "marginal",
    "mean_squared_error",
    "mle",
    "mle_covariance",
    "model_probabilities",
    "ols",
    "posterior",
    "predictive",
    "r_squared",
    "ridge_cholesky",
    "ridge_degrees_of_freedom",
    "ridge_path",
    "tail_probability",
    "update",
    "whitening",
]
