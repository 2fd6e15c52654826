"""Follow a cited subsection, such as "(a)(2)", through a provision's text."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from pincite.law.holdings import Finding
from pincite.law.records import ProvisionRow
from pincite.law.subdivisions import Subdivision, label_of, path_of

REPEALED_LINE = re.compile(r"\[?(?:\(\w+\),? ?)+\[?(?:Repealed|Abrogated)\b")
# In "under paragraph (2)", the label points elsewhere.
_REFERENCE = re.compile(r"(?:section|paragraph|clause|item)s? (?:(?:\(\w+\))+,? (?:and |or |through |to )?)*$")
_REFERENCE_CHARACTERS = 60
_INLINE_RUN = re.compile(r"(?<=[\s—:])(?:\(\w+\))+(?=\s|\()")
_MOST_LABELS_LISTED = 3


class _Route(NamedTuple):
    """How many labels of a path could be followed, and the subdivisions that they led to."""

    depth: int
    parts: list[Subdivision]


def dated(row: ProvisionRow) -> str:
    """Say which text a finding rests on, such as "as of 2025-12-29"."""
    return f"as of {row.as_of}" if row.as_of else "in the library's undated text"


def find_subsection(name: str, row: ProvisionRow, tree: list[Subdivision], subsection: str) -> Finding:
    """Say whether a provision in force has the subsection. `name` is the provision's citation."""
    path = path_of(subsection)
    reached, parts = locate(row.text, tree, path)
    if len(reached) < len(path):
        if _is_irregular(row.text, tree, path):
            return Finding("not checked", "The section exists, but its numbering is too irregular to follow.")
        depth = len(reached)
        inside = dict.fromkeys(f"({part.path[depth]})" for part in parts if len(part.path) > depth)
        has = f"has only {_run(list(inside))}" if inside else "has no subdivisions"
        return Finding("no such subsection", f"{name}{label_of(reached)} {has}, {dated(row)}.")
    if parts and REPEALED_LINE.match(row.text, parts[0].start, parts[0].end):
        return Finding("repealed", f"The subsection is repealed, {dated(row)}.")
    return Finding("found", f"{row.heading}, {dated(row)}.")


def locate(text: str, tree: list[Subdivision], path: tuple[str, ...]) -> tuple[tuple[str, ...], list[Subdivision]]:
    """Return as much of the path as exists, and the subdivisions at and below the deepest one with its own line."""
    route = _descend(text, tree, path, level=0, position=0)
    return path[: route.depth], route.parts


def _descend(text: str, parts: list[Subdivision], path: tuple[str, ...], level: int, position: int) -> _Route:
    """Follow the labels from the parts at `level`, each on a line or within a sentence after `position`."""
    if not path:
        return _Route(0, parts)
    label = path[0]
    rest = path[1:]
    routes = []
    below = [part for part in parts if len(part.path) > level and part.path[level] == label]
    if below:
        routes.append(_descend(text, below, rest, level + 1, 0))
    if not routes or routes[0].depth < len(rest):
        # "..., but does not include (1) the United States, or (2) ...". Lines may hang from the last such label.
        words = " ".join(text[part.start : part.end] for part in parts if len(part.path) == level)
        inline = next((start for found, start in inline_labels(words, position) if found == label), None)
        if inline is not None:
            routes.append(_descend(text, parts, rest, level, inline))
    if not routes:
        return _Route(0, parts)
    farthest = max(routes, key=lambda route: route.depth)
    return _Route(farthest.depth + 1, farthest.parts)


def inline_labels(words: str, position: int = 0) -> Iterator[tuple[str, int]]:
    """Yield each label that numbers a part of a sentence, with the start of the run of labels that it stands in."""
    for run in _INLINE_RUN.finditer(words, position):
        before = words[max(run.start() - _REFERENCE_CHARACTERS, 0) : run.start()]
        if not _REFERENCE.search(before):
            for label in path_of(run[0]):
                yield label, run.start()


def _is_irregular(text: str, tree: list[Subdivision], path: tuple[str, ...]) -> bool:
    """Whether the subsection gives two lines one label, and has the path's labels somewhere in that order."""
    labelled = [part.path for part in tree if text[part.start] == "(" and part.is_within(path[:1])]
    if len(set(labelled)) == len(labelled):
        return False
    # Each search goes on from where the last one ended.
    remaining = chain.from_iterable(labelled)
    return all(label in remaining for label in path)


def _run(labels: list[str]) -> str:
    if len(labels) > _MOST_LABELS_LISTED:
        return f"{labels[0]} to {labels[-1]}"
    return ", ".join(labels)
