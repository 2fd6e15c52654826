"""Between scores and probabilities. SciPy has these, but importing it takes a fifth of a cold start."""

from typing import Any

import numpy as np


def expit(scores: Any) -> Any:
    """The logistic function, from log-odds to probabilities."""
    return np.exp(-np.logaddexp(0, -scores))


def logit(shares: Any) -> Any:
    """From probabilities to log-odds."""
    with np.errstate(divide="ignore"):
        return np.log(shares) - np.log1p(-shares)


def softmax(scores: Any) -> Any:
    """Probabilities that sum to 1 over the whole array."""
    raised = np.exp(scores - scores.max())
    return raised / raised.sum()
