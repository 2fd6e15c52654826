"""Word evidence for articles: linear models over the terms of whichever paragraphs they are given."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from pincite.text.terms import Floats

WORD_SCALE = 0.5
"""It brings word scores to about the size of the other kinds of evidence."""

# The largest whole number that stands for a scale, and for a weight, in a pack.
_SCALE_LEVELS = 15
_WEIGHT_LEVELS = 127
_EPSILON = 1e-9


@dataclass(frozen=True)
class WordModel:
    """Term by column. A text's terms are scaled, brought to unit length and weighed, for each column apart."""

    scales: Floats
    weights: Floats
    """With the scales multiplied in."""

    @classmethod
    def unpacked(cls, parameters: Mapping[str, np.ndarray]) -> "WordModel":
        """Restore a model from the arrays that `packed` made."""
        scales = parameters["scales"].T * parameters["scales_step"]
        weights = parameters["weights"].T * parameters["weights_step"]
        return cls(scales, weights)

    def packed(self) -> dict[str, np.ndarray]:
        """The model in int8, as a pack stores it."""
        scales, scales_step = _quantised(self.scales, _SCALE_LEVELS)
        weights, weights_step = _quantised(self.weights, _WEIGHT_LEVELS)
        return {"scales": scales, "scales_step": scales_step, "weights": weights, "weights_step": weights_step}

    @cached_property
    def _squares(self) -> Floats:
        return np.ascontiguousarray(self.scales**2)

    @cached_property
    def _weights(self) -> Floats:
        return np.ascontiguousarray(self.weights)

    def score(self, counts: sparse.csr_array) -> Floats:
        """From text-by-term counts to text-by-column scores."""
        damped = counts.log1p()
        norms = np.sqrt(damped.power(2) @ self._squares + _EPSILON)
        scores: Floats = damped @ self._weights / norms
        return scores

    def by_term(self, counts: Floats, column: int) -> Floats:
        """What each term adds to one text's score."""
        damped = np.log1p(counts)
        scale_column = min(column, self.scales.shape[1] - 1)  # all the columns may share one set of scales
        norm = np.sqrt(damped**2 @ self._squares[:, scale_column] + _EPSILON)
        parts: Floats = damped * self.weights[:, column] / norm
        return parts


@dataclass(frozen=True)
class WordModels:
    """The two ways in which terms are weighed."""

    naive_bayes: WordModel
    """Terms scaled by their log-count ratio for each article."""
    tf_idf: WordModel
    """Terms scaled by their rarity. Its last column is for being a rationale."""

    def of_paragraphs(self, counts: sparse.csr_array) -> Floats:
        """For each paragraph: a score for each article and, last, one for being a rationale."""
        for_articles = self.naive_bayes.score(counts)
        for_rationale = self.tf_idf.score(counts)[:, -1]
        return np.column_stack([for_articles, for_rationale]) * WORD_SCALE


def _quantised(values: Floats, levels: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, column by term, and the size of each column's step."""
    largest = np.maximum(np.abs(values).max(0), _EPSILON).astype(np.float32)
    step = largest / levels
    return np.round(values / step).astype(np.int8).T.copy(), step
