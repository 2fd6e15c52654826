"""Recover a provision's subsections from its text, which has a line for each and no indentation."""

import re
from collections import deque
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

_LABELS = re.compile(r"\[?((?:\((?:\d{1,3}[A-Z]?|[a-z]{1,6}|[A-Z]{1,6})\))+)")
# A line, or its parts where a heading runs straight into a label: "(b) Waiver.—(1) A court may ...".
_PIECE = re.compile(r"[^\n]+?(?:(?<=\.—)(?=\(\w{1,4}\))|$)", re.MULTILINE)
_WORD = re.compile(r"\w+")
_ROMAN = [
    tens + units
    for tens in ("", "x", "xx", "xxx", "xl", "l")
    for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
# Laws repeal a subdivision now and then without leaving a line for it.
_LARGEST_GAP = 3
_DEEPEST = 12


@dataclass(frozen=True)
class Subdivision:
    """A span of a provision's text, with its place in the tree."""

    path: tuple[str, ...]
    """Its labels from the top down, such as ("a", "2")."""
    start: int
    end: int
    """The end of its own words, before any subdivision of it."""

    @property
    def label(self) -> str:
        """Its path as it is cited, such as "(a)(2)"."""
        return label_of(self.path)

    def is_within(self, path: tuple[str, ...]) -> bool:
        """Whether it is at the path, or below it."""
        return self.path[: len(path)] == path

    def leads_to(self, path: tuple[str, ...]) -> bool:
        """Whether it is at the path, or above it."""
        return self.path == path[: len(self.path)]

    def overlaps(self, start: int, end: int) -> bool:
        """Whether it shares a character with the span."""
        return self.start < end and start < self.end


class _Label(NamedTuple):
    text: str
    readings: dict[str, int]
    """Its place in each style that it can belong to: (i) is the ninth letter, or the first numeral."""


class _Level(NamedTuple):
    """One of the lists that are open at some point in the text."""

    style: str
    """The first label of such a list: "1", "a", "A", "i", "I", "aa" and so on."""
    place: int
    """How far the list has got, counted from 1."""
    label: str


def label_of(path: Iterable[str]) -> str:
    """Return a path as it is cited, such as "(a)(2)". A label that names its kind, as "cl. 3" does, has no brackets."""
    return "".join(part if " " in part else f"({part})" for part in path)


def path_of(subsection: str) -> tuple[str, ...]:
    """Return the labels in "(a)(2)", without their brackets."""
    return tuple(re.findall(r"(?:[a-z]+\. )?\w+", subsection))


def subdivisions(text: str, italic: Container[int] = ()) -> list[Subdivision]:
    """Return spans that cover the text in order. Words before the first label have the empty path.

    Args:
        italic: The offsets at which italics start. An italic (1) and an upright one belong to different lists.
    """
    lines = list(_PIECE.finditer(text))
    labels_by_line = [_opening_labels(line, italic) for line in lines]
    upcoming = deque(label for labels in labels_by_line for label in labels)
    found: list[Subdivision] = []
    levels: list[_Level] = []
    for line, labels in zip(lines, labels_by_line, strict=True):
        ending = text[found[-1].end - 1] if found else ""
        if labels or not found:
            for position in range(len(labels)):
                label = upcoming.popleft()
                following = upcoming[0].text if upcoming else ""
                if position == 0:
                    levels = _placed(levels, label, following, opens_list=ending in ("—", ":"))
                else:
                    levels = _placed_beneath(levels, label, following)
                del levels[_DEEPEST:]
            found.append(Subdivision(tuple(level.label for level in levels), *line.span()))
            continue

        # "shall be fined ..." after a list goes on with the sentence that opened the list.
        goes_on = line[0][0].islower() and ending in (",", ";")
        # So does "This subsection does not apply—", and a new list then hangs from the same parent.
        ends_in_dash = line[0].endswith("—")
        opens_another_list = ends_in_dash and ending in (".", ";") and len(levels) > 1
        if goes_on or opens_another_list:
            if ends_in_dash:
                levels = levels[: len(found[-1].path) - 1]
            found.append(Subdivision(found[-1].path[:-1], *line.span()))
        else:
            found[-1] = replace(found[-1], end=line.end())
    return found


def _opening_labels(line: re.Match[str], italic: Container[int]) -> list[_Label]:
    run = _LABELS.match(line.string, *line.span())
    labels = []
    for word in _WORD.finditer(line.string, *run.span()) if run else ():
        readings = _readings(word[0])
        if word.start() in italic:
            readings = {f"italic {style}": place for style, place in readings.items()}
        labels.append(_Label(word[0], readings))
    return labels


def _readings(label: str) -> dict[str, int]:
    if label[0].isdigit():
        return {"1": int(label.rstrip(ascii_uppercase))}
    lower = label.lower()
    in_same_case = str.lower if label.islower() else str.upper
    readings = {}
    if len(set(lower)) == 1:
        place = ascii_lowercase.index(lower[0]) + 1
        # (aa) may follow (z), or open a list of its own.
        readings[in_same_case("a")] = place + len(ascii_lowercase) * (len(lower) - 1)
        if len(lower) > 1:
            readings[in_same_case("a" * len(lower))] = place
    if lower in _ROMAN:
        readings[in_same_case("i")] = _ROMAN.index(lower)
    return readings


def _placed(levels: list[_Level], label: _Label, following: str, *, opens_list: bool) -> list[_Level]:
    """The lists that are open after the label. `opens_list` says that the words before it announced a list."""
    deeper = _with_new_list(levels, label)
    # (i) after (h) is a clause only if (ii), or a subclause, comes next.
    is_first_clause = label.text.lower() == "i" and following in (label.text * 2, "I")
    if deeper and (opens_list or is_first_clause):
        return deeper
    # A list that a clause announces may be lettered like the top level.
    if opens_list and label.text == "a" and levels and levels[-1].style == "i":
        return [*levels, _Level("a", 1, label.text)]
    if next_in_list := _continued(levels, label, steps=[1]):
        return next_in_list
    if deeper:
        return deeper
    if after_gap := _continued(levels, label, steps=range(_LARGEST_GAP + 1)):
        return after_gap
    if out_of_order := _continued(levels, label, steps=None):
        return out_of_order
    style = min(label.readings, key=lambda style: label.readings[style], default="?")
    return [*levels, _Level(style, label.readings.get(style, 0), label.text)]


def _placed_beneath(levels: list[_Level], label: _Label, following: str) -> list[_Level]:
    """A label that follows another on its line is beneath it, even in a style that is used higher up."""
    placed = _placed(levels, label, following, opens_list=True)
    if len(placed) > len(levels):
        return placed
    return [*levels, *_placed([], label, "", opens_list=True)]


def _with_new_list(levels: list[_Level], label: _Label) -> list[_Level] | None:
    in_use = {level.style for level in levels}
    for style, place in label.readings.items():
        if place == 1 and style not in in_use:
            return [*levels, _Level(style, place, label.text)]
    return None


def _continued(levels: list[_Level], label: _Label, steps: Container[int] | None) -> list[_Level] | None:
    """Put the label in the deepest list that it would advance by one of `steps`, or by any number if that is None."""
    for depth, level in reversed(list(enumerate(levels))):
        place = label.readings.get(level.style)
        if place is not None and (steps is None or place - level.place in steps):
            return [*levels[:depth], _Level(level.style, place, label.text)]
    return None
