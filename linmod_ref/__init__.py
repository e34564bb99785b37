"""The mathematics of the course, on NumPy and SciPy.

X is the n by d design, y the n responses and w the d coefficients. N(m, v) has a variance
second. Bad input raises a ValueError that names the argument.
"""

from linmod_ref.bayes import Predictive, posterior, predictive, update
from linmod_ref.binary import (
    GlmFit,
    logistic,
    logistic_gradient,
    logistic_hessian,
    logistic_loss,
    logistic_profile_interval,
    sigmoid,
)
from linmod_ref.clusters import GeeFit, gee, working_correlation
from linmod_ref.contrasts import contrast_intervals, linear_hypothesis
from linmod_ref.counts import (
    NegativeBinomialFit,
    negative_binomial,
    negative_binomial_log_likelihood,
    pearson_dispersion,
    poisson,
    poisson_deviance,
    poisson_log_likelihood,
)
from linmod_ref.design import (
    dummies,
    linear_spline_design,
    polynomial_design,
    standardise,
    with_intercept,
)
from linmod_ref.diagnostics import (
    cooks_distance,
    leave_one_out_residuals,
    leverage,
    omitted_variable_bias,
    sandwich,
    studentised_residuals,
    vif,
)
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
from linmod_ref.hazards import cox, cox_log_likelihood
from linmod_ref.inference import (
    FTest,
    Interval,
    TTest,
    confidence_interval,
    correlation,
    f_test,
    prediction_interval,
    simple_regression,
    t_test,
)
from linmod_ref.interpolation import (
    gradient_descent,
    min_norm,
    min_norm_risk,
    optimal_ridge_penalty,
    ridge_risk,
)
from linmod_ref.likelihood import (
    Estimate,
    log_likelihood,
    log_likelihood_gradient,
    log_likelihood_hessian,
    mle,
    mle_covariance,
)
from linmod_ref.newton import LikelihoodFit
from linmod_ref.noise import bootstrap, gls
from linmod_ref.nominal import MultinomialFit, multinomial, multinomial_probabilities
from linmod_ref.ordinal import OrdinalFit, ordinal_probabilities, proportional_odds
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
from linmod_ref.sparsity import lasso, lasso_lam_max, lasso_loss, lasso_path, soft_threshold
from linmod_ref.subsets import Subset, backward_stepwise, best_subset, forward_stepwise
from linmod_ref.survival import SurvivalCurve, kaplan_meier, log_rank
from linmod_ref.triangular import back_solve, cholesky, forward_solve
from linmod_ref.validation import (
    BiasVariance,
    bias_variance,
    cross_validation,
    fold_labels,
    leave_one_out,
)
from linmod_ref.zero_inflation import (
    ZeroInflatedFit,
    zero_inflated_log_likelihood,
    zero_inflated_poisson,
)

__all__ = [
    "BiasVariance",
    "ConvergenceError",
    "Estimate",
    "EvidenceTerms",
    "FTest",
    "Fit",
    "FitError",
    "Gaussian",
    "GeeFit",
    "GlmFit",
    "Interval",
    "LikelihoodFit",
    "LinearFit",
    "MultinomialFit",
    "NegativeBinomialFit",
    "Normal",
    "OrdinalFit",
    "Predictive",
    "RankDeficientError",
    "SeparationError",
    "Subset",
    "SurvivalCurve",
    "TTest",
    "ZeroInflatedFit",
    "affine",
    "back_solve",
    "backward_stepwise",
    "best_subset",
    "bias_variance",
    "bootstrap",
    "cholesky",
    "conditional",
    "confidence_interval",
    "contrast_intervals",
    "cooks_distance",
    "correlation",
    "cox",
    "cox_log_likelihood",
    "cross_validation",
    "density",
    "dummies",
    "evidence_terms",
    "f_test",
    "fold_labels",
    "forward_solve",
    "forward_stepwise",
    "gee",
    "gls",
    "gradient_descent",
    "hat_matrix",
    "kaplan_meier",
    "lasso",
    "lasso_lam_max",
    "lasso_loss",
    "lasso_path",
    "least_squares",
    "leave_one_out",
    "leave_one_out_residuals",
    "leverage",
    "linear_combination",
    "linear_hypothesis",
    "linear_spline_design",
    "log_density",
    "log_evidence",
    "log_likelihood",
    "log_likelihood_gradient",
    "log_likelihood_hessian",
    "log_rank",
    "logistic",
    "logistic_gradient",
    "logistic_hessian",
    "logistic_loss",
    "logistic_profile_interval",
    "marginal",
    "mean_squared_error",
    "min_norm",
    "min_norm_risk",
    "mle",
    "mle_covariance",
    "model_probabilities",
    "multinomial",
    "multinomial_probabilities",
    "negative_binomial",
    "negative_binomial_log_likelihood",
    "ols",
    "omitted_variable_bias",
    "optimal_ridge_penalty",
    "ordinal_probabilities",
    "pearson_dispersion",
    "poisson",
    "poisson_deviance",
    "poisson_log_likelihood",
    "polynomial_design",
    "posterior",
    "prediction_interval",
    "predictive",
    "proportional_odds",
    "r_squared",
    "ridge_cholesky",
    "ridge_degrees_of_freedom",
    "ridge_path",
    "ridge_risk",
    "sandwich",
    "sigmoid",
    "simple_regression",
    "soft_threshold",
    "standardise",
    "studentised_residuals",
    "t_test",
    "tail_probability",
    "update",
    "vif",
    "whitening",
    "with_intercept",
    "working_correlation",
    "zero_inflated_log_likelihood",
    "zero_inflated_poisson",
]
