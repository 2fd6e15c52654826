"""Find the subsection of a provision that a passage is about."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

import numpy as np

from pincite.library.subdivisions import Subdivision
from pincite.text.terms import TermVector, stem_ids, term_ids

Path = tuple[str, ...]

# Chosen against the pinpoints in dev opinions.
_FROM_BELOW = 0.8
_CITED_BONUS = 2.0
_CLEAR_LEAD = 1.3
_LEAST_SHARE_OF_PARENT = 0.3


def best_subsection(
    text: str, parts: list[Subdivision], terms: TermVector, cited: Mapping[str, int]
) -> tuple[str, tuple[str, ...]]:
    """Its label and the spans to quote. `cited` counts the library's citations of each subsection."""
    own: dict[Path, float] = defaultdict(float)
    children: dict[Path, set[Path]] = defaultdict(set)
    for part in parts:
        stems = stem_ids(text[part.start : part.end])
        shared = float(np.square(terms.weights_of(np.unique(term_ids(stems)))).sum())
        own[part.path] = max(own[part.path], shared / (len(stems) + 30) ** 0.3)
        for depth in range(len(part.path)):
            children[part.path[:depth]].add(part.path[: depth + 1])
    shares = _cited_shares(cited)

    @cache
    def worth(path: Path) -> float:
        return own[path] + _FROM_BELOW * max(map(worth, children[path]), default=0)

    # Go down only while one branch clearly leads: a wrong pinpoint is worse than a broad one.
    path: Path = ()
    while children[path]:
        ranked = sorted((worth(child) * (1 + _CITED_BONUS * shares[child]), child) for child in children[path])
        (rival, _), (best, child) = [(0.0, ()), *ranked][-2:]
        if best <= _CLEAR_LEAD * rival or best < _LEAST_SHARE_OF_PARENT * own[path]:
            break
        path = child
    return Subdivision(path, 0, 0).label, _quoted(text, parts, path)


def _cited_shares(cited: Mapping[str, int]) -> dict[Path, float]:
    shares: dict[Path, float] = defaultdict(float)
    total = sum(cited.values()) + 3
    for label, count in cited.items():
        path = tuple(label[1:-1].split(")(")) if label else ()
        for depth in range(len(path)):
            shares[path[: depth + 1]] += count / total
    return shares


def _quoted(text: str, parts: list[Subdivision], path: Path) -> tuple[str, ...]:
    spans: list[list[int]] = []
    follows = False
    for part in parts:
        wanted = part.path[: len(path)] == path or part.path == path[: len(part.path)]
        if wanted and follows:
            spans[-1][1] = part.end
        elif wanted:
            spans.append([part.start, part.end])
        follows = wanted
    return tuple(text[start:end] for start, end in spans)
