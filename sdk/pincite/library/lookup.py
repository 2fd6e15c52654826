"""Search the library by words, and look a text up by its citation."""

import re
from dataclasses import dataclass, field

from pincite.citations import find_citations
from pincite.citations.bluebook import case_citation, provision_name
from pincite.citations.cases import read_cases
from pincite.citations.citation import section_number
from pincite.corpus.passages import kind_at
from pincite.corpus.records import KIND_ORDER, Case, OpinionRow, case_labels
from pincite.errors import InputError
from pincite.library.store import Library
from pincite.library.subdivisions import Subdivision, label_of, path_of
from pincite.results import LATER_HISTORY
from pincite.text.cleaning import clean
from pincite.text.terms import WORD, stem_id

MAX_QUERY_WORDS = 60

_EXCERPT_WORDS = 45


@dataclass(frozen=True)
class Hit:
    id: str
    """The provision's, or the opinion's."""
    citation: str
    title: str
    """A provision's heading, or the labels that must stand beside a case."""
    excerpt: str = field(repr=False)
    """An exact span of the stored text."""
    url: str | None
    is_case: bool


@dataclass(frozen=True)
class StoredText:
    title: str
    notes: tuple[str, ...]
    parts: tuple[tuple[int, str], ...] = field(repr=False)
    """Exact spans of the stored text, each with its depth in the subsection tree."""


def look_up(library: Library, citation: str) -> list[StoredText]:
    if cited := find_citations(citation):
        return [_provision(library, library.spelling(found.provision), found.subsection) for found in cited]
    cases = [case for case in read_cases(" ".join(clean(citation).text.split())) if case.form == "full"]
    if not cases:
        raise InputError('That is not a citation that Pincite reads. Try "42 USC 1983" or "436 U.S. 658".')
    opinions = sorted(library.decision(cases[0].citation), key=lambda opinion: KIND_ORDER[opinion.kind])
    if not opinions:
        raise InputError(f"The library does not hold {cases[0].citation}. That does not mean that it does not exist.")
    return [
        StoredText(case_name(o), (*case_labels(o.kind, o.unpublished), o.url or "", LATER_HISTORY), ((0, o.text),))
        for o in opinions
    ]


def _provision(library: Library, provision: str, subsection: str) -> StoredText:
    row, number = library.provision(provision), section_number(provision)
    if row is None:
        held = number and library.status().titles.get(number[0])
        lacks = f"title {number[0]}" if number and not held else provision_name(provision)
        raise InputError(f"The library does not hold {lacks}" + (f" (title as of {held.newest})." if held else "."))
    path = path_of(subsection) if number else ()
    tree = library.subdivisions(provision) if number else [Subdivision((), 0, len(row.text))]
    missing = ""
    while path and not any(part.is_within(path) for part in tree):
        path, missing = path[:-1], f"No subdivision {subsection} stands on a line of its own."
    parts = [part for part in tree if part.is_within(path) or part.leads_to(path)]
    dated = f"{row.status.capitalize()}, as of {row.as_of or 'an unknown date'}."
    return StoredText(
        f"{provision_name(provision)}{label_of(path)}. {row.heading}",
        tuple(filter(None, [dated, row.edition, row.url, missing])),
        tuple((len(part.path), row.text[part.start : part.end]) for part in parts),
    )


def search(library: Library, query: str, limit: int = 10) -> list[Hit]:
    """Up to `limit` provisions, then as many opinions, that hold every word. Double quotes keep a phrase together."""
    pieces = re.split(r'["“”]', clean(query).text)
    phrases = [" ".join(re.findall(r"\w+", piece)) for piece in pieces[1::2]]
    phrases = [*filter(None, phrases), *re.findall(r"\w+", " ".join(pieces[::2]))]
    if not 0 < sum(len(phrase.split()) for phrase in phrases) <= MAX_QUERY_WORDS:
        raise InputError(f"Give from 1 to {MAX_QUERY_WORDS} words to search for.")
    stems = {stem_id(word) for word in WORD.findall(" ".join(phrases))}
    hits: dict[str, Hit] = {}
    for clause in library.search_provisions(phrases, 10 * limit, every=True):
        if len(hits) < limit and clause.provision not in hits and (row := library.provision(clause.provision)):
            excerpt = clause.text[slice(*_densest(clause.text, stems))]
            hits[row.id] = Hit(row.id, provision_name(row.id), row.heading, excerpt, row.url, is_case=False)
    return [*hits.values(), *(_case_hit(opinion, stems) for opinion in library.search_opinions(phrases, limit))]


def case_name(case: Case, pin: str = "") -> str:
    return case.name if case.kind == "document" else case_citation(case.name, case.citation, case.court, case.year, pin)


def _case_hit(opinion: OpinionRow, stems: set[int]) -> Hit:
    start, end = _densest(opinion.text, stems)
    labels = ", ".join(case_labels(kind_at(opinion, end), opinion.unpublished))
    return Hit(opinion.id, case_name(opinion), labels, opinion.text[start:end], opinion.url, is_case=True)


def _densest(text: str, stems: set[int]) -> tuple[int, int]:
    words = list(WORD.finditer(text))
    found = [(place, stem) for place, word in enumerate(words) if (stem := stem_id(word[0])) in stems]

    def variety(first: int) -> int:
        return len({stem for place, stem in found[first : first + 30] if place < found[first][0] + 30})

    first = max(found[max(range(len(found)), key=variety)][0] - 10, 0) if found else 0
    shown = words[first : first + _EXCERPT_WORDS]
    return (shown[0].start(), shown[-1].end()) if shown else (0, 0)
