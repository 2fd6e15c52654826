"""Add up weights by term over a stream, in bounded memory."""

import numpy as np

from pincite.text.terms import TermIds, TermVector

_MOST_TERMS = 2_000_000
_MOST_WAITING = 500_000


class Tally:
    """Running sums by term. Past two million terms, those with the least weight so far are forgotten."""

    def __init__(self) -> None:
        self._parts = [TermVector(np.zeros(0, dtype=np.uint32), np.zeros(0, dtype=np.float32))]
        self._waiting = 0

    def add(self, ids: TermIds, weights: np.ndarray | None = None) -> None:
        """Add a weight to each term; by default, 1."""
        if weights is None:
            weights = np.ones(len(ids), dtype=np.float32)
        self._parts.append(TermVector(ids, weights))
        self._waiting += len(ids)
        if self._waiting > _MOST_WAITING:
            self.sums()

    def sums(self) -> TermVector:
        """Return each term's sum so far."""
        all_ids = np.concatenate([part.ids for part in self._parts])
        all_weights = np.concatenate([part.weights for part in self._parts])
        ids, places = np.unique(all_ids, return_inverse=True)
        weights = np.bincount(places, all_weights, len(ids)).astype(np.float32)
        sums = heaviest(TermVector(ids, weights), _MOST_TERMS)
        self._parts = [sums]
        self._waiting = 0
        return sums


def heaviest(terms: TermVector, count: int) -> TermVector:
    """Return the `count` terms with the most weight."""
    if len(terms.ids) <= count:
        return terms
    kept = np.sort(np.argpartition(-terms.weights, count)[:count])
    return TermVector(terms.ids[kept], terms.weights[kept])
