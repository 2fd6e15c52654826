"""Precedent prototypes: cosine k-means, then each centre moved onto its nearest real passage."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pincite.text.terms import Floats

UNMATCHED = -1
_STARTS = 3
_STEPS = 20
_TIE = 1e-3


@dataclass(frozen=True)
class Clustered:
    """Prototypes in order of section."""

    vectors: Floats
    sections: NDArray[np.int64]
    sources: NDArray[np.int64]
    """The row that each was projected onto, or UNMATCHED for a centre near no real passage."""


def cluster(
    vectors: Floats, labels: Sequence[Sequence[int]], k: int, least_cosine: float, random: np.random.Generator
) -> Clustered:
    members = defaultdict(list)
    for row, sections in enumerate(labels):
        for section in sections:
            members[section].append(row)
    prototypes, owners, sources = [], [], []
    for section, rows in sorted(members.items()):
        own = vectors[rows]
        taken = set()
        for centre in own if len(rows) <= k else _k_means(own, k, random):
            nearest = _first_best(own @ centre)
            matched = own[nearest] @ centre > least_cosine
            if matched and nearest in taken:
                continue
            if matched:
                taken.add(nearest)
            prototypes.append(own[nearest] if matched else centre)
            owners.append(section)
            sources.append(rows[nearest] if matched else UNMATCHED)
    stacked = np.array(prototypes, dtype=np.float32).reshape(len(prototypes), vectors.shape[1])
    return Clustered(stacked, np.array(owners, dtype=np.int64), np.array(sources, dtype=np.int64))


def _k_means(vectors: Floats, k: int, random: np.random.Generator) -> Floats:
    """The best of several k-means++ starts: one bad start can collapse training."""
    runs = [_converged(vectors, _spread_start(vectors, k, random)) for _ in range(_STARTS)]
    return runs[_first_best(np.array([(vectors @ centres.T).max(1).mean() for centres in runs]))]


def _first_best(cosines: Floats) -> int:
    """A centre of two passages is equally near both. Rounding, which differs by machine, must not choose."""
    return int(np.argmax(cosines >= cosines.max() - _TIE))


def _spread_start(vectors: Floats, k: int, random: np.random.Generator) -> Floats:
    chosen = [int(random.integers(len(vectors)))]
    distance = np.full(len(vectors), np.inf)
    while len(chosen) < k:
        distance = np.minimum(distance, np.maximum(1 - vectors @ vectors[chosen[-1]], 1e-9))
        chosen.append(int(random.choice(len(vectors), p=distance / distance.sum())))
    return vectors[chosen]


def _converged(vectors: Floats, centres: Floats) -> Floats:
    for _ in range(_STEPS):
        nearest = (vectors @ centres.T).argmax(1)
        sums = (np.unique(nearest)[:, None] == nearest).astype(np.float32) @ vectors
        moved = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        if np.array_equal(moved, centres):
            break
        centres = moved
    return centres
