"""Add up weights by term over a stream, in bounded memory."""

import numpy as np

from pincite.text.terms import TermIds, TermVector

_MOST_TERMS = 2_000_000
_MOST_WAITING = 500_000


class Tally:
    """Past two million terms, those with the least weight so far are forgotten."""

    def __init__(self) -> None:
        self._parts = [TermVector(np.zeros(0, dtype=np.uint32), np.zeros(0, dtype=np.float32))]
        self._waiting = 0

    def add(self, ids: TermIds, weights: np.ndarray | None = None) -> None:
        self._parts.append(TermVector(ids, np.ones(len(ids), dtype=np.float32) if weights is None else weights))
        self._waiting += len(ids)
        if self._waiting > _MOST_WAITING:
            self.sums()

    def sums(self) -> TermVector:
        ids, places = np.unique(np.concatenate([part.ids for part in self._parts]), return_inverse=True)
        weights = np.bincount(places, np.concatenate([part.weights for part in self._parts]), len(ids))
        self._parts, self._waiting = [heaviest(TermVector(ids, weights.astype(np.float32)), _MOST_TERMS)], 0
        return self._parts[0]


def heaviest(terms: TermVector, count: int) -> TermVector:
    if len(terms.ids) <= count:
        return terms
    kept = np.sort(np.argpartition(-terms.weights, count)[:count])
    return TermVector(terms.ids[kept], terms.weights[kept])
