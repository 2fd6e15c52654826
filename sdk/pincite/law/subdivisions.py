"""Recover a provision's subsections from its text, which has a line for each and no indentation."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_LABELS = re.compile(r"\[?((?:\((?:\d{1,3}[A-Z]?|[a-z]{1,6}|[A-Z]{1,6})\))+)")
# A line, or its parts where a heading runs straight into a label: "(b) Waiver.—(1) A court may ...".
_PIECE = re.compile(r"[^\n]+?(?:(?<=\.—)(?=\(\w{1,4}\))|$)", re.MULTILINE)
_ROMAN = [
    tens + units
    for tens in ("", "x", "xx", "xxx", "xl", "l")
    for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
# Laws repeal a subdivision now and then without leaving a line for it.
_LARGEST_GAP = 3
_DEEPEST = 12

_Level = tuple[str, int, str]
"""A style of numbering, the place reached in it, and the label as written."""


@dataclass(frozen=True)
class Subdivision:
    path: tuple[str, ...]
    start: int
    end: int
    """The end of its own words, before any subdivision of it."""

    @property
    def label(self) -> str:
        return label_of(self.path)

    def is_within(self, path: tuple[str, ...]) -> bool:
        return self.path[: len(path)] == path

    def leads_to(self, path: tuple[str, ...]) -> bool:
        return self.path == path[: len(self.path)]

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


def label_of(path: Iterable[str]) -> str:
    return "".join(f"({part})" for part in path)


def path_of(subsection: str) -> tuple[str, ...]:
    """The labels in "(a)(2)", without their brackets."""
    return tuple(re.findall(r"\w+", subsection))


def subdivisions(text: str) -> list[Subdivision]:
    """Spans that cover the text in order. Words before the first label have the empty path."""
    lines = list(_PIECE.finditer(text))
    labels = [re.findall(r"\w+", match[1]) if (match := _LABELS.match(line[0])) else [] for line in lines]
    upcoming = [label for line_labels in labels for label in line_labels][::-1]
    found: list[Subdivision] = []
    levels: list[_Level] = []
    for line, line_labels in zip(lines, labels, strict=True):
        if not line_labels and found:
            # "shall be fined ..." after a list goes on with the sentence that opened the list.
            # So does "This subsection does not apply—", and a new list then hangs from the same parent.
            ending = text[found[-1].end - 1]
            if (line[0][0].islower() and ending in ",;") or (line[0][-1] == "—" and ending in ".;" and len(levels) > 1):
                levels = levels[: len(found[-1].path) - 1] if line[0][-1] == "—" else levels
                found.append(Subdivision(found[-1].path[:-1], *line.span()))
            else:
                found[-1] = Subdivision(found[-1].path, found[-1].start, line.end())
            continue
        for position in range(len(line_labels)):
            label = upcoming.pop()
            opens = position > 0 or (bool(found) and text[found[-1].end - 1] in "—:")
            placed = _placed(levels, label, upcoming[-1] if upcoming else "", opens)
            # A label that follows another on its line is beneath it, even in a style that is used higher up.
            levels = placed if len(placed) > len(levels) or not position else [*levels, *_placed([], label, "", True)]
            del levels[_DEEPEST:]
        found.append(Subdivision(tuple(label for _, _, label in levels), *line.span()))
    return found


def _readings(label: str) -> dict[str, int]:
    if label[0].isdigit():
        return {"1": int(label.rstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ"))}
    lower, cased = label.lower(), str.lower if label.islower() else str.upper
    readings = {}
    if len(set(lower)) == 1:
        place = ord(lower[0]) - ord("a") + 1
        readings[cased("a")] = place + 26 * (len(lower) - 1)
        if len(lower) > 1:
            readings[cased("a" * len(lower))] = place
    if lower in _ROMAN:
        readings[cased("i")] = _ROMAN.index(lower)
    return readings


def _placed(levels: list[_Level], label: str, following: str, opens: bool) -> list[_Level]:
    readings = _readings(label)
    in_use = {style for style, _, _ in levels}
    deeper = next(([*levels, (s, 1, label)] for s, place in readings.items() if place == 1 and s not in in_use), None)
    # (i) after (h) is a clause only if (ii), or a subclause, comes next.
    if deeper and (opens or (label.lower() == "i" and following in (label * 2, "I"))):
        return deeper
    for gaps in ((1,), range(_LARGEST_GAP + 1)):
        for depth in reversed(range(len(levels))):
            style, place, _ = levels[depth]
            if style in readings and readings[style] - place in gaps:
                return [*levels[:depth], (style, readings[style], label)]
        if deeper:
            return deeper
    for depth in reversed(range(len(levels))):
        if (style := levels[depth][0]) in readings:
            return [*levels[:depth], (style, readings[style], label)]
    style, place = min(readings.items(), key=lambda reading: reading[1], default=("?", 0))
    return [*levels, (style, place, label)]
