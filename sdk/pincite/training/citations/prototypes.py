"""Precedent prototypes: cosine k-means, then each centre moved onto its nearest real passage."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pincite.text.terms import Floats

UNMATCHED = -1
"""The source of a centre that is near no real passage."""

_RESTARTS = 3
_MOST_ITERATIONS = 20
_TIE = 1e-3
_LEAST_DISTANCE = 1e-9


@dataclass(frozen=True)
class Clustered:
    """Prototypes in order of section."""

    vectors: Floats
    sections: NDArray[np.int64]
    sources: NDArray[np.int64]
    """The row that each was projected onto, or UNMATCHED."""


def cluster(
    vectors: Floats, labels: Sequence[Sequence[int]], k: int, least_cosine: float, random: np.random.Generator
) -> Clustered:
    """Find up to `k` prototypes for each section.

    Args:
        vectors: A unit vector for each passage.
        labels: The sections of each passage.
        k: The most prototypes that a section gets.
        least_cosine: A centre is moved onto its nearest passage only if their cosine is over this.
        random: It chooses where k-means starts.
    """
    rows_by_section = defaultdict(list)
    for row, row_sections in enumerate(labels):
        for section in row_sections:
            rows_by_section[section].append(row)

    prototypes = []
    sections = []
    sources = []
    for section, rows in sorted(rows_by_section.items()):
        members = vectors[rows]
        centres = members if len(rows) <= k else _k_means(members, k, random)
        for prototype, member in _projected(centres, members, least_cosine):
            prototypes.append(prototype)
            sections.append(section)
            sources.append(UNMATCHED if member == UNMATCHED else rows[member])
    stacked = np.array(prototypes, dtype=np.float32).reshape(len(prototypes), vectors.shape[1])
    return Clustered(stacked, np.array(sections, dtype=np.int64), np.array(sources, dtype=np.int64))


def _projected(centres: Floats, members: Floats, least_cosine: float) -> Iterator[tuple[Floats, int]]:
    """Each centre's prototype, and the member that it is. No member is taken twice."""
    taken = set()
    for centre in centres:
        nearest = _first_best(members @ centre)
        if members[nearest] @ centre <= least_cosine:
            yield centre, UNMATCHED
        elif nearest not in taken:
            taken.add(nearest)
            yield members[nearest], nearest


def _k_means(vectors: Floats, k: int, random: np.random.Generator) -> Floats:
    """The best of several runs, since one bad start can collapse training. scikit-learn has no cosine k-means."""
    runs = [_converged(vectors, _k_means_plus_plus(vectors, k, random)) for _ in range(_RESTARTS)]
    mean_cosines = [(vectors @ centres.T).max(1).mean() for centres in runs]
    return runs[_first_best(np.array(mean_cosines))]


def _first_best(cosines: Floats) -> int:
    """A centre of two passages is equally near both. Rounding, which differs by machine, must not choose."""
    return int(np.argmax(cosines >= cosines.max() - _TIE))


def _k_means_plus_plus(vectors: Floats, k: int, random: np.random.Generator) -> Floats:
    """Centres to start from. A vector is the likelier to be drawn, the further it is from those drawn so far."""
    chosen = [int(random.integers(len(vectors)))]
    distances = np.full(len(vectors), np.inf)
    while len(chosen) < k:
        to_latest = np.maximum(1 - vectors @ vectors[chosen[-1]], _LEAST_DISTANCE)
        distances = np.minimum(distances, to_latest)
        chosen.append(int(random.choice(len(vectors), p=distances / distances.sum())))
    return vectors[chosen]


def _converged(vectors: Floats, centres: Floats) -> Floats:
    """Lloyd's algorithm on the unit sphere. A centre that loses all its members is dropped."""
    for _ in range(_MOST_ITERATIONS):
        nearest = (vectors @ centres.T).argmax(1)
        membership = np.unique(nearest)[:, None] == nearest
        sums = membership.astype(np.float32) @ vectors
        moved = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        if np.array_equal(moved, centres):
            break
        centres = moved
    return centres
