"""The names of reporters, session laws and journals, as reporters-db lists them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

ReporterKind = Literal["case", "law", "journal"]

SUPREME_COURT_REPORTERS = frozenset({"U.S.", "S. Ct.", "L. Ed.", "L. Ed. 2d", "U.S.L.W.", "U.S. LEXIS"})

# A word of a reporter's name, or its series ("3d"), after any stops and spaces.
_PIECE = re.compile(
    r"(?:[\s.'’&()\[\]-]|,(?=\s?\d)){0,4}?(?P<piece>[A-Za-z]+|\d{1,2}\s?(?i:d|nd|rd|th|st)(?![A-Za-z]))"
)
_CLOSING = re.compile(r"\s?\.?[)\]]?")
_SECOND_OR_THIRD = re.compile(r"(?<=\d)[nr]d")
_NOT_LETTER_OR_DIGIT = re.compile(r"[^a-z\d]")
_FEDERAL_TYPES = ("federal", "scotus_early", "specialty_west")


@dataclass(frozen=True)
class Reporter:
    """One series of a publication that is cited by volume and page."""

    name: str
    """As the Bluebook spells it: "F. Supp. 2d"."""
    kind: ReporterKind
    is_federal: bool


@dataclass(frozen=True)
class _Index:
    by_spelling: dict[str, list[Reporter]]
    by_letters: dict[str, list[Reporter]]
    beginnings: frozenset[str]
    """Every way in which a key of `by_letters` can begin."""


def reporters_at(text: str, start: int) -> list[tuple[Reporter, int]]:
    """Each reporter whose name starts at `start`, with where the name ends. The longest comes first.

    Stops, spaces and capitals may be wrong: "F. Supp 2d" and "F.SUPP.2D" are both "F. Supp. 2d".
    """
    index = _index()
    found = []
    letters = ""
    position = start
    while piece := _PIECE.match(text, position):
        letters += _letters(piece["piece"])
        if letters not in index.beginnings:
            break
        position = piece.end()
        if letters in index.by_letters:
            end = _after_closing(text, position)
            found.append((_reporter_written(text[start:end]), end))
    return found[::-1]


@cache
def name_abbreviations() -> frozenset[str]:
    """The words that case names abbreviate, in lower case with their stops: "dept.", "cal."."""
    import reporters_db

    phrases = [*reporters_db.CASE_NAME_ABBREVIATIONS, *reporters_db.STATE_ABBREVIATIONS]
    return frozenset(word.lower() for phrase in phrases for word in phrase.split())


@cache
def state_names() -> frozenset[str]:
    """Each state's name and its abbreviation: "Texas", "Tex."."""
    import reporters_db

    return frozenset([*reporters_db.STATE_ABBREVIATIONS, *reporters_db.STATE_ABBREVIATIONS.values()])


def _after_closing(text: str, position: int) -> int:
    closing = _CLOSING.match(text, position)
    return position + len(closing[0].rstrip()) if closing else position


def _reporter_written(written: str) -> Reporter:
    index = _index()
    candidates = index.by_spelling.get(_spelling(written)) or index.by_letters[_letters(written)]
    first = candidates[0]
    rivals = {reporter.name for reporter in candidates if reporter.kind == first.kind}
    if len(rivals) == 1 or _spelling(first.name) == _spelling(written):
        return first
    # Several reporters are abbreviated this way, so the writer's own spelling stands.
    return Reporter(" ".join(written.split()), first.kind, first.is_federal)


def _spelling(written: str) -> str:
    return "".join(written.split()).replace("’", "'")


def _letters(written: str) -> str:
    letters = _NOT_LETTER_OR_DIGIT.sub("", written.lower())
    return _SECOND_OR_THIRD.sub("d", letters)


@cache
def _index() -> _Index:
    # A case reporter comes before a law or a journal, and a proper name before a variation.
    spellings = sorted(_spellings(), key=lambda pair: (pair[1].kind != "case", pair[0] != pair[1].name))
    by_letters = _grouped(spellings, _letters)
    for letters, reporters in by_letters.items():
        proper = [reporter for reporter in reporters if _letters(reporter.name) == letters]
        by_letters[letters] = proper or reporters
    beginnings = frozenset(key[:length] for key in by_letters for length in range(1, len(key) + 1))
    return _Index(_grouped(spellings, _spelling), by_letters, beginnings)


def _grouped(spellings: list[tuple[str, Reporter]], key: Callable[[str], str]) -> dict[str, list[Reporter]]:
    groups = defaultdict(list)
    for spelling, reporter in spellings:
        groups[key(spelling)].append(reporter)
    return dict(groups)


def _spellings() -> Iterator[tuple[str, Reporter]]:
    import reporters_db  # it reads its data as it is imported

    for entries in reporters_db.REPORTERS.values():
        for entry in entries:
            is_federal = entry["cite_type"] in _FEDERAL_TYPES
            for name in entry["editions"]:
                yield name, Reporter(name, "case", is_federal)
            for variation, name in entry["variations"].items():
                yield variation, Reporter(name, "case", is_federal)
    kind: ReporterKind
    for kind, table in (("law", reporters_db.LAWS), ("journal", reporters_db.JOURNALS)):
        for name, entries in table.items():
            for entry in entries:
                reporter = Reporter(name, kind, entry.get("jurisdiction") == "United States")
                for spelling in (name, *entry["variations"]):
                    yield spelling, reporter
