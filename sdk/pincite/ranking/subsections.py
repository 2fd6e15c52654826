"""Find the subsection of a provision that a passage is about."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from pincite.library.subdivisions import Subdivision
from pincite.text.terms import TermVector, stem_ids, term_ids

_INHERITED = 0.5
_CITED_BONUS = 1.0
_CLEAR_LEAD = 1.25


def best_subsection(
    text: str, parts: list[Subdivision], terms: TermVector, cited: Mapping[str, int]
) -> tuple[str, tuple[str, ...]]:
    """Its label and the spans to quote. `cited` counts the library's citations of each subsection."""
    if not parts:
        return "", ()
    shares = _cited_shares(cited)
    inherited: dict[tuple[str, ...], float] = {}
    scores = np.zeros(len(parts))
    for index, part in enumerate(parts):
        stems = stem_ids(text[part.start : part.end])
        own = np.square(terms.weights_of(np.unique(term_ids(stems)))).sum() / (len(stems) + 30) ** 0.3
        above = next(
            (inherited[part.path[:n]] for n in reversed(range(len(part.path))) if part.path[:n] in inherited), 0
        )
        inherited.setdefault(part.path, own + _INHERITED * above)
        scores[index] = (own + _INHERITED * above) * (
            1 + _CITED_BONUS * (shares[part.path[:1]] + shares[part.path[:2]])
        )
    path = _deepest_clear_path(parts, scores)
    return Subdivision(path, 0, 0).label, _quoted(text, parts, path)


def _cited_shares(cited: Mapping[str, int]) -> Counter[tuple[str, ...]]:
    shares: Counter[tuple[str, ...]] = Counter()
    for label, count in cited.items():
        path = tuple(label[1:-1].split(")(")) if label else ()
        for prefix in {path[:1], path[:2]} - {()}:
            shares[prefix] += count / (sum(cited.values()) + 3)  # type: ignore[assignment]
    return shares


def _deepest_clear_path(parts: list[Subdivision], scores: np.ndarray) -> tuple[str, ...]:
    """Go down only while one branch clearly leads: a wrong pinpoint is worse than a broad one."""
    best = parts[int(scores.argmax())].path
    for depth in range(1, len(best) + 1):
        rivals = [
            score
            for part, score in zip(parts, scores, strict=True)
            if part.path[:depth] != best[:depth] and part.path[: depth - 1] == best[: depth - 1]
        ]
        if scores.max() <= _CLEAR_LEAD * max(rivals, default=0):
            return best[: depth - 1]
    return best


def _quoted(text: str, parts: list[Subdivision], path: tuple[str, ...]) -> tuple[str, ...]:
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
