"""Follow a cited subsection, such as "(a)(2)", through a provision's text."""

import re

from pincite.law.holdings import Finding
from pincite.law.records import ProvisionRow
from pincite.law.subdivisions import Subdivision, label_of, path_of

_REPEALED_LINE = re.compile(r"\[?(?:\(\w+\),? ?)+\[?Repealed\b")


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
    if parts and _REPEALED_LINE.match(row.text, parts[0].start, parts[0].end):
        return Finding("repealed", f"The subsection is repealed, {dated(row)}.")
    return Finding("found", f"{row.heading}, {dated(row)}.")


def locate(text: str, tree: list[Subdivision], path: tuple[str, ...]) -> tuple[tuple[str, ...], list[Subdivision]]:
    """How much of the path exists, and the subdivisions at and below the deepest one that has its own line."""
    depth, parts = _descend(text, tree, path, 0, 0)
    return path[:depth], parts


def _descend(
    text: str, parts: list[Subdivision], path: tuple[str, ...], level: int, position: int
) -> tuple[int, list[Subdivision]]:
    """How many of the labels can be followed from the parts at `level`, each on a line or within a sentence."""
    if not path:
        return 0, parts
    routes = []
    if below := [part for part in parts if part.path[level : level + 1] == path[:1]]:
        routes.append(_descend(text, below, path[1:], level + 1, 0))
    if not routes or routes[0][0] < len(path) - 1:
        # "..., but does not include (1) the United States, or (2) ...". Lines may hang from the last such label.
        words = " ".join(text[part.start : part.end] for part in parts if len(part.path) == level)
        inline = re.compile(rf"(?<=[\s—:])(?:\(\w+\))*?\({path[0]}\)(?=\s|\()")
        labels = (label for label in inline.finditer(words, position) if not _is_reference(words, label.start()))
        if match := next(labels, None):
            routes.append(_descend(text, parts, path[1:], level, match.start()))
    depth, reached = max(routes, key=lambda route: route[0], default=(-1, parts))
    return depth + 1, reached


def _is_irregular(text: str, tree: list[Subdivision], path: tuple[str, ...]) -> bool:
    """Whether the subsection gives two lines one label, and has the path's labels somewhere in that order."""
    labelled = [part.path for part in tree if text[part.start] == "(" and part.path[:1] == path[:1]]
    labels = (label for line_path in labelled for label in line_path)
    return len(set(labelled)) < len(labelled) and all(label in labels for label in path)


def _is_reference(text: str, position: int) -> bool:
    """In "under paragraph (2)", the label points elsewhere."""
    before = text[max(position - 60, 0) : position]
    return (
        re.search(r"(?:section|paragraph|clause|item)s? (?:(?:\(\w+\))+,? (?:and |or |through |to )?)*$", before)
        is not None
    )


def _run(labels: list[str]) -> str:
    return f"{labels[0]} to {labels[-1]}" if len(labels) > 3 else ", ".join(labels)
