"""Read a list of numbers with their labels, such as "12(b)(1), (6) and 56", for a body that says what a number is."""

import re
from dataclasses import dataclass

from pincite.law.labels import PROSE, Path, read_labels, read_sibling

_RANGE = r"\s?[-\u2010-\u2015\u2212]\s?|\s(?:to|through)\s"
LINK = re.compile(rf"\s*,\s*(?:(?:and|or|&)\s+)?|\s+(?:and/or|and|or)\s+|\s*&\s*|{_RANGE}", re.IGNORECASE)
"""What joins two items. A range gives its two ends, since the numbers between may not exist."""
OTHER_NUMBER = re.compile(
    r"\s+(?:(?!(?:AND|OR|OF|TO|IS|ARE)\b)[A-Z]|(?:day|week|month|year|hour|dollar|count|time|other)s?\b|percent|more\b)"
    r"|,\d{3}\b|[.:/]\d|%"
)
"""A number before a reporter, a code, a month or a unit starts something else."""
EDITION = re.compile(r"\s?\((?:West\s|Supp\.\s)?\d{4}(?:\s[^()]{0,20})?\)")
"""The year in "29 C.F.R. § 825.220 (2018)"."""


@dataclass(frozen=True)
class Item:
    """One provision of a list, with the labels of its subsection."""

    number: str
    path: Path
    start: int
    end: int


def read_list(text: str, position: int, number: re.Pattern[str], *, plural: bool) -> list[Item]:
    """Return the items of the list that starts at `position`. `plural` says that "Rules" or "§§" announced several."""
    items: list[Item] = []
    item = _item(text, position, number)
    while item:
        items.append(item)
        item = _next_item(text, item, number, plural)
    return items


def _item(text: str, position: int, number: re.Pattern[str]) -> Item | None:
    match = number.match(text, position)
    if match is None:
        return None
    path, end = read_labels(text, match.end())
    # Scanners read the 1 of "(b)(1)" as a letter, where no letter can stand.
    if path[1:2] == ("l",) and path[0].islower():
        path = (path[0], "1", *path[2:])
    return Item(match[0], path, position, end)


def _next_item(text: str, last: Item, number: re.Pattern[str], plural: bool) -> Item | None:
    link = LINK.match(text, last.end)
    if link is None:
        return None
    if sibling := read_sibling(text, link.end(), last.path):
        path, end = sibling
        return Item(last.number, path, link.end(), end)
    item = _item(text, link.end(), number)
    if item is None or item.path:
        return item
    if OTHER_NUMBER.match(text, item.end):
        return None
    # "Under Rule 23, 400 workers sued."
    may_be_a_count = item.number.isdigit() and not plural and link[0].strip() == ","
    return None if may_be_a_count and PROSE.match(text, item.end) else item
