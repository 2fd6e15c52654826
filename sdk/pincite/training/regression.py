"""Logistic regression, for the few small models that calibrate the scorer."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from pincite.text.terms import Floats


def logistic(inputs: np.ndarray, truth: np.ndarray, penalty: float, *, balanced: bool = False) -> Floats:
    """The weights, with the intercept last. `balanced` gives the two classes the same weight in all."""
    inputs = np.column_stack([inputs, np.ones(len(inputs))])
    counts = np.where(truth, 2 * truth.sum(), 2 * (~truth).sum()) if balanced else len(truth)
    penalties = np.append(np.full(inputs.shape[1] - 1, penalty), 1e-6)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = inputs @ weights
        value = ((np.logaddexp(0, logits) - truth * logits) / counts).sum() + penalties @ weights**2
        return value, inputs.T @ ((expit(logits) - truth) / counts) + 2 * penalties * weights

    fitted: Floats = minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x.astype(np.float32)
    return fitted
