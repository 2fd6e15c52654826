"""The act that a provision belongs to, which is the name by which a lawyer knows a claim."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from pincite.common.paths import ASSETS

_ID = re.compile(r"(?P<title>\d+ \S+) § (?P<section>\d.*)")
_SECTION = re.compile(r"(?P<number>\d+)(?P<letters>[A-Za-z]*)(?:-(?P<suffix>\d+))?")
_IDS_KEPT = 16384


class _Place(NamedTuple):
    """These sort as the Code does: § 77z, § 77aa, § 77aa-1. A regulation's place is that of its part."""

    number: int
    letter_count: int
    letters: str
    suffix: int


class _Range(NamedTuple):
    first: _Place
    last: _Place
    act: str


@lru_cache(maxsize=_IDS_KEPT)
def act_of(provision: str) -> str:
    """Return the name of the act that a provision is part of or carries out, or "" if none is listed."""
    parts = _ID.fullmatch(provision)
    if parts is None:
        return ""
    place = _place(parts["section"])
    holding = [found for found in _ranges().get(parts["title"], []) if found.first <= place <= found.last]
    if not holding:
        return ""
    # Of nested ranges, the inner one starts later or, failing that, ends sooner.
    holding.sort(key=lambda found: found.last)
    return max(holding, key=lambda found: found.first).act


def claim_of(provision: str) -> str:
    """Return what the provisions of one claim have in common: their act, or else the provision's own id."""
    return act_of(provision) or provision


def _place(section: str) -> _Place:
    parts = _SECTION.match(section)
    assert parts  # every section starts with a digit
    letters = parts["letters"].lower()
    return _Place(int(parts["number"]), len(letters), letters, int(parts["suffix"] or 0))


@cache
def _ranges() -> dict[str, list[_Range]]:
    by_title = defaultdict(list)
    for line in (ASSETS / "law/act-ranges.tsv").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            title, first, last, act = line.split("\t")
            by_title[title].append(_Range(_place(first), _place(last), act))
    return dict(by_title)
