import numpy as np

from autograder.questions import Assignment, Formula, Function, Number, Written

ASSIGNMENT = Assignment(
    [
        Number("slope", 2),
        Number("prediction", 1),
        Function(
            "fit",
            2,
            examples=[{"x": np.array([1.0, 3.0]), "y": np.array([2.0, 5.0])}],
            cases={"five points": lambda rng: [rng.normal(size=5), rng.normal(size=5)]},
        ),
        Number("mean_height", 1),
        Number("scaled", 1),
        Formula("slope_variance", 1),
        Formula("slope_error", 1),
        Written("trust", 2),
    ]
)
