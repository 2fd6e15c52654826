"""Whether a cited provision and its subsection exist."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import product

from pincite.checking.findings import Status, Verdict
from pincite.checking.mention import Mention
from pincite.datasets.records import IN_FORCE, ProvisionRow
from pincite.law.citation import is_convention, section_number
from pincite.law.subdivisions import Subdivision, label_of, path_of
from pincite.library import Library, store

_LAST_TITLE = 54
_MOST_LABELS = 8
_MISPRINTED = "No section of the Code is numbered in this way. It may be a misprint, or a regulation's number."
_REPEALED_LINE = re.compile(r"\[?(?:\(\w+\),? ?)+\[?Repealed\b")
_STATUSES: dict[str, Status] = {
    "repealed": "repealed",
    "omitted": "omitted",
    "transferred": "transferred",
    "renumbered": "transferred",
}


@dataclass(frozen=True)
class KnownCode:
    """The sections that the pack's edition of the Code has."""

    sections: frozenset[str]
    as_of: str | None


class ProvisionChecker:
    """Compares each citation of a provision with the library's text of it."""

    def __init__(self, library: Library | None, holdings: store.Status, known: KnownCode) -> None:
        self._library = library
        self._titles = holdings.titles
        self._known = known
        self.row = cache(self._row)
        self.tree = cache(library.subdivisions if library else lambda _: [])

    def check(self, mention: Mention) -> Verdict:
        """The verdict on a provision as a document cites it."""
        if mention.unreadable:
            return Verdict("no such section", _MISPRINTED)
        verdict = self._in_any_case(mention.key, mention)
        return self._between_readings(mention, verdict) if mention.alternative else verdict

    def _in_any_case(self, provision: str, mention: Mention) -> Verdict:
        verdict = self.verdict(provision, mention.subsection)
        if verdict.status != "no such subsection" or not mention.in_capitals:
            return verdict
        labels = path_of(mention.subsection)[:_MOST_LABELS]
        for path in product(*({label.lower(), label.upper()} for label in labels)):
            if (other := self.verdict(provision, label_of(path))).outcome == "ok":
                return other
        return verdict

    def _between_readings(self, mention: Mention, likelier: Verdict) -> Verdict:
        """An act's number with two meanings is found only if one alone exists, and at fault only if neither can."""
        other = self._in_any_case(mention.alternative, mention)
        readings = f"These words can mean {mention.key} or {mention.alternative}."
        if likelier.outcome == "ok" and other.outcome == "fault":
            if other.status == "no such subsection":
                return Verdict("found", f"{likelier.detail} {readings} Only the first has {mention.subsection}.")
            return Verdict("found", f"{likelier.detail} {readings} An older source may mean the second.")
        if likelier.status == other.status == "no such subsection":
            return Verdict(likelier.status, f"{readings} Neither has {mention.subsection}.")
        return Verdict("not checked", f"{readings} Add the Code's number to say which.")

    def verdict(self, provision: str, subsection: str) -> Verdict:
        """Whether the provision is in force, and has the subsection."""
        row = self.row(provision)
        if row is None:
            return self._absent(provision)
        dated = f"as of {row.as_of}" if row.as_of else "in the library's undated text"
        if row.status != IN_FORCE:
            note = row.heading if row.heading.lower().rstrip(".") != row.status else ""
            return Verdict(
                _STATUSES.get(row.status, "not in force"), f"{row.status.capitalize()}, {dated}. {note}".strip()
            )
        path = path_of(subsection)
        if is_convention(provision):
            if not re.search("".join(rf"(?ms:^\(?{label}[.)].*?)" for label in path), row.text):
                return Verdict("no such subsection", f"The article has no {subsection} ({row.edition or dated}).")
            return Verdict("found", f"{row.heading} ({row.edition or dated}).")
        reached, parts = self.locate(row, path)
        if len(reached) < len(path):
            if _is_irregular(row.text, self.tree(row.id), path):
                return Verdict("not checked", "The section exists, but its numbering is too irregular to follow.")
            inside = dict.fromkeys(f"({p.path[len(reached)]})" for p in parts if len(p.path) > len(reached))
            has = f"has only {_run(list(inside))}" if inside else "has no subdivisions"
            return Verdict("no such subsection", f"{row.id}{label_of(reached)} {has}, {dated}.")
        if parts and _REPEALED_LINE.match(row.text, parts[0].start, parts[0].end):
            return Verdict("repealed", f"The subsection is repealed, {dated}.")
        return Verdict("found", f"{row.heading}, {dated}.")

    def locate(self, row: ProvisionRow, path: tuple[str, ...]) -> tuple[tuple[str, ...], list[Subdivision]]:
        """How much of the path exists, and the subdivisions at and below the deepest one that has its own line."""
        depth, parts = _descend(row.text, self.tree(row.id), path, 0, 0)
        return path[:depth], parts

    def _row(self, provision: str) -> ProvisionRow | None:
        return self._library.provision(self._library.spelling(provision)) if self._library else None

    def _absent(self, provision: str) -> Verdict:
        if is_convention(provision):
            return Verdict("not in the library", "The library does not hold this article.")
        number = section_number(provision)
        if number is None:
            return Verdict("not checked", "The library holds no notes or appendices of the Code.")
        title = number[0]
        held = self._titles.get(title)
        if held is None:
            if title > _LAST_TITLE:
                return Verdict("no such section", f"The U.S. Code has no title {title}.")
            return Verdict("title not in the library", f"The library does not hold title {title}.")
        # A library may hold part of a title, or an old one. Only a section that the pack lacks too does not exist.
        if provision in self._known.sections and (held.whole_as_of or "") < (self._known.as_of or "9999"):
            return Verdict(
                "not in the library", f"The library's title {title} is incomplete or older than this section."
            )
        return Verdict(
            "no such section", f"Title {title} has no such section, as of {held.newest or 'the library’s date'}."
        )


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
