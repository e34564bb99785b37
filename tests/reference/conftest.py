from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ASSIGNMENTS = Path(__file__).parents[2] / "assignments"


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def table():
    return lambda assignment, name: pd.read_csv(ASSIGNMENTS / assignment / "data" / f"{name}.csv")


@pytest.fixture
def X(rng):
    """An intercept and three correlated predictors in different units."""
    predictors = rng.normal(size=(200, 3)) @ [[1, 0.6, 0], [0, 2, 0.1], [0, 0, 0.3]]
    return np.column_stack([np.ones(200), predictors + np.array([0, 1, -2])])


@pytest.fixture
def eta(X):
    return X @ [1.5, 0.5, -0.2, 0.4]


@pytest.fixture
def y(X, eta, rng):
    """A linear response whose noise grows with the first predictor."""
    return eta + rng.normal(size=len(X)) * (0.5 + np.abs(X[:, 1]))
