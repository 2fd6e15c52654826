"""Attributions that only ask a model what it makes of a text with some words deleted."""

from collections.abc import Callable, Mapping
from math import ceil

import numpy as np

from pincite.common.progress import Progress, silent
from pincite.text.terms import Floats

Predict = Callable[[np.ndarray], Floats]
"""From masks of the words that are kept, a row each, to the probability of the class being explained."""

SAMPLES = 500

_BATCH = 32
_KERNEL_WIDTH = 0.25


def predict_all(predict: Predict, masks: np.ndarray, step: str = "", progress: Progress = silent) -> Floats:
    """An exception raised by `progress` cancels it."""
    order = np.argsort(masks.sum(1), kind="stable")  # texts of one length make a batch without padding
    outputs = np.zeros(len(masks), dtype=np.float32)
    for done, rows in enumerate(np.array_split(order, ceil(len(masks) / _BATCH))):
        progress(step, done * _BATCH, len(masks))
        outputs[rows] = predict(masks[rows])
    progress(step, len(masks), len(masks))
    return outputs


def leave_one_out(predict: Predict, count: int, progress: Progress = silent) -> Floats:
    outputs = predict_all(predict, ~np.eye(count + 1, count, dtype=bool), "Leaving out each word", progress)
    differences: Floats = outputs[-1] - outputs[:-1]
    return differences


def lime(predict: Predict, count: int, samples: int = SAMPLES, seed: int = 0, progress: Progress = silent) -> Floats:
    """Ribeiro et al. (2016): ridge regression on random deletions, weighted by nearness to the whole text."""
    random = np.random.default_rng(seed)
    masks = _masks(np.append(count, random.integers(1, count + 1, samples - 1)), count, random)
    outputs = predict_all(predict, masks, "LIME", progress)
    nearness = np.exp(-(((1 - np.sqrt(masks.mean(1))) / _KERNEL_WIDTH) ** 2) / 2)
    inputs = masks - np.average(masks, 0, nearness)
    return _ridge(inputs, outputs - np.average(outputs, weights=nearness), nearness, 1.0)


def shap(predict: Predict, count: int, samples: int = SAMPLES, seed: int = 0, progress: Progress = silent) -> Floats:
    """Kernel SHAP (Lundberg and Lee, 2017), sampled in pairs of complements. The values sum to the whole effect."""
    random, sizes = np.random.default_rng(seed), np.arange(1, max(count, 2))
    chances = 1 / (sizes * (max(count, 2) - sizes))
    half = _masks(random.choice(sizes, max(samples // 2 - 1, 1), p=chances / chances.sum()), count, random)
    masks = np.concatenate([half, ~half, np.zeros((1, count), dtype=bool), np.ones((1, count), dtype=bool)])
    outputs = predict_all(predict, masks, "SHAP", progress)
    even_share = (outputs[-1] - outputs[-2]) / count
    centred = masks - masks.mean(1, keepdims=True)
    values: Floats = even_share + _ridge(
        centred, outputs - outputs[-2] - even_share * masks.sum(1), np.ones(len(masks)), 0.1
    )
    return values


def ensemble(scores: Mapping[str, Floats], weights: Mapping[str, float] | None = None) -> Floats:
    """The mean of the methods' scores, each brought to the same scale."""
    scaled = [own / (np.abs(own).max() or 1) for own in scores.values()]
    shares = np.array([max(weights[name], 0) if weights else 1 for name in scores]) + 1e-6
    return np.asarray(np.average(scaled, 0, shares), dtype=np.float32)


def ranks(scores: Floats) -> Floats:
    """Above 0 and up to 1, the best highest."""
    return np.asarray(np.sort(scores).searchsorted(scores, "right") / len(scores), dtype=np.float32)


def _masks(sizes: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    masks: np.ndarray = random.random((len(sizes), count)).argsort(1) < sizes[:, None]
    return masks


def _ridge(inputs: np.ndarray, outputs: np.ndarray, weights: np.ndarray, penalty: float) -> Floats:
    """Solved over the samples, which may be far fewer than the words."""
    scaled = inputs * np.sqrt(weights)[:, None]
    dual = np.linalg.solve(scaled @ scaled.T + penalty * np.eye(len(scaled)), outputs * np.sqrt(weights))
    return np.asarray(scaled.T @ dual, dtype=np.float32)
