"""Word evidence for articles: linear models over the terms of whichever paragraphs they are given."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from pincite.text.terms import Floats


@dataclass(frozen=True)
class WordModel:
    """Term by column. A text's terms are scaled, brought to unit length and weighed, for each column apart."""

    scales: Floats
    weights: Floats
    """With the scales multiplied in."""

    @classmethod
    def unpacked(cls, parameters: Mapping[str, np.ndarray]) -> "WordModel":
        return cls(*(parameters[name].T * parameters[f"{name}_step"] for name in ("scales", "weights")))

    def packed(self) -> dict[str, np.ndarray]:
        arrays: dict[str, np.ndarray] = {}
        for name, values in (("scales", self.scales), ("weights", self.weights)):
            step = np.maximum(np.abs(values).max(0), 1e-9).astype(np.float32) / (15 if name == "scales" else 127)
            arrays |= {name: np.round(values / step).astype(np.int8).T.copy(), f"{name}_step": step}
        return arrays

    @cached_property
    def _squares(self) -> Floats:
        return np.ascontiguousarray(self.scales**2)

    @cached_property
    def _weights(self) -> Floats:
        return np.ascontiguousarray(self.weights)

    def score(self, counts: sparse.csr_array) -> Floats:
        damped = counts.log1p()
        scores: Floats = damped @ self._weights / np.sqrt(damped.power(2) @ self._squares + 1e-9)
        return scores

    def by_term(self, counts: Floats, column: int) -> Floats:
        """What each term adds to one text's score."""
        damped = np.log1p(counts)
        length = np.sqrt(damped**2 @ self._squares[:, min(column, self.scales.shape[1] - 1)] + 1e-9)
        parts: Floats = damped * self.weights[:, column] / length
        return parts
