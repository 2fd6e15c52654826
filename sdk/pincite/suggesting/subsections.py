"""Find the subsection of a provision that a passage is about."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from math import log

from pincite.law.subdivisions import Subdivision, label_of, path_of
from pincite.text.terms import COMMON_WORDS, WORD

Path = tuple[str, ...]

# Chosen against the pinpoints in dev opinions, and on a few model-written passages.
_FROM_BELOW = 0.8
_CITED_BONUS = 4.0
_CLEAR_LEAD = 1.4
_DOUBT = 0.4
_STEM_LETTERS = 5


def best_subsection(
    text: str, parts: list[Subdivision], passage: str, cited: Mapping[str, int]
) -> tuple[str, tuple[str, ...]]:
    """Its label and the spans to quote. `cited` counts the library's citations of each subsection."""
    wanted = _terms(passage)
    lines = [_terms(text[part.start : part.end]) for part in parts]
    # A term tells the more, the fewer of the section's own subdivisions have it.
    spread = Counter(term for line in lines for term in line & wanted)
    own: dict[Path, float] = defaultdict(float)
    children: dict[Path, set[Path]] = defaultdict(set)
    for part, line in zip(parts, lines, strict=True):
        shared = sum(log((len(parts) + 1) / spread[term]) for term in line & wanted) / log(len(parts) + 1)
        own[part.path] = max(own[part.path], shared / (len(line) / 30 + 0.5) ** 0.3)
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
        if best <= _CLEAR_LEAD * rival + _DOUBT:
            break
        path = child
    return label_of(path), _quoted(text, parts, path)


def subsection_text(text: str, parts: list[Subdivision], label: str) -> tuple[str, ...]:
    """The spans to quote for a subsection; none if the tree lacks it."""
    path = path_of(label)
    return _quoted(text, parts, path) if any(part.is_within(path) for part in parts) else ()


def _terms(text: str) -> set[str]:
    """Words cut short, so that "threatened" meets "threat", and pairs of them."""
    stems = [word[:_STEM_LETTERS] for word in WORD.findall(text.lower()) if word not in COMMON_WORDS and len(word) > 2]
    return {*stems, *map(" ".join, pairwise(stems))}


def _cited_shares(cited: Mapping[str, int]) -> dict[Path, float]:
    shares: dict[Path, float] = defaultdict(float)
    total = sum(cited.values()) + 3
    for label, count in cited.items():
        path = path_of(label)
        for depth in range(len(path)):
            shares[path[: depth + 1]] += count / total
    return shares


def _quoted(text: str, parts: list[Subdivision], path: Path) -> tuple[str, ...]:
    spans: list[list[int]] = []
    follows = False
    for part in parts:
        wanted = part.is_within(path) or part.leads_to(path)
        if wanted and follows:
            spans[-1][1] = part.end
        elif wanted:
            spans.append([part.start, part.end])
        follows = wanted
    return tuple(text[start:end] for start, end in spans)
