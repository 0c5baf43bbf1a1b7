"""The models that measure utility. Importing this loads scikit-learn."""

import warnings
from typing import Any

import numpy as np
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from dbt_understudy.tabular.values import Floats, Ints


def models(is_amount: bool, steps: Ints) -> dict[str, Any]:
    one_hot = FunctionTransformer(lambda x: -(-x // steps)), OneHotEncoder(handle_unknown="ignore")
    tree = {"min_samples_leaf": 20, "random_state": 0}
    forest = {"n_estimators": 50, "min_samples_leaf": 3, "max_features": "sqrt", "random_state": 0}
    boosting = {"early_stopping": False, "max_iter": 60, "random_state": 0}
    if is_amount:
        return {
            "linear_regression": make_pipeline(*one_hot, Ridge()),
            "decision_tree": DecisionTreeRegressor(**tree),
            "random_forest": RandomForestRegressor(**forest),
            "gradient_boosting": HistGradientBoostingRegressor(**boosting),
        }
    return {
        "logistic_regression": make_pipeline(*one_hot, LogisticRegression(max_iter=200)),
        "decision_tree": DecisionTreeClassifier(**tree),
        "random_forest": RandomForestClassifier(**forest),
        "gradient_boosting": HistGradientBoostingClassifier(**boosting),
    }


def row_scores(model: Any, x: Ints, y: Floats, test_x: Ints, truth: Floats, is_amount: bool) -> Floats:
    """Their mean is the accuracy, or R²."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        guesses = model.fit(x, y).predict(test_x) if np.ptp(y) else np.full(len(truth), y[0])
    return np.asarray(1 - (guesses - truth) ** 2 / max(truth.var(), 1e-300) if is_amount else 1.0 * (guesses == truth))
