"""Logistic regression, for the few small models that calibrate the scorer."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from pincite.text.terms import Floats

_CERTAIN_LOGIT = 20
_MOST_ITERATIONS = 2000


def logistic(inputs: np.ndarray, truth: np.ndarray, penalty: float, *, balanced: bool = False) -> Floats:
    """Fit a logistic regression, and return its weights with the intercept last.

    Args:
        inputs: A row for each example.
        truth: Whether each is positive. If all are alike, the result always gives that answer.
        penalty: The factor of the squared weights, beside the mean loss.
        balanced: Give the two classes the same weight in all.
    """
    if truth.all() or not truth.any():
        intercept = _CERTAIN_LOGIT if truth.all() else -_CERTAIN_LOGIT
        return np.append(np.zeros(inputs.shape[1]), intercept).astype(np.float32)
    model = LogisticRegression(
        C=1 / (2 * penalty * len(truth)),  # scikit-learn sums the loss, and halves the squared weights
        class_weight="balanced" if balanced else None,
        max_iter=_MOST_ITERATIONS,
        tol=1e-6,
    )
    model.fit(inputs.astype(np.float64), truth)
    return np.append(model.coef_[0], model.intercept_).astype(np.float32)
