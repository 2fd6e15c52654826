"""Search the library by words, and look a text up by its citation."""

import re
from dataclasses import dataclass, field

from pincite.errors import InputError
from pincite.law.bluebook import provision_name
from pincite.law.bodies import authority_id
from pincite.law.cases.bluebook import decision_citation
from pincite.law.cases.grammar import read_cases
from pincite.law.cases.judges import authorship
from pincite.law.cases.opinion_parts import Part, part_at
from pincite.law.cases.records import KIND_ORDER, LATER_HISTORY, Case, OpinionRow, case_labels
from pincite.law.citation import Citation
from pincite.law.finding import find_citations
from pincite.law.subdivisions import Subdivision, label_of, path_of
from pincite.library.store import Library
from pincite.text.cleaning import clean
from pincite.text.terms import WORD, stem_id

MAX_QUERY_WORDS = 60

_EXCERPT_WORDS = 45
_LEAD_IN_WORDS = 10
_NEAR_WORDS = 30
# Several of the best clauses can be one provision's.
_CLAUSES_A_PROVISION = 10


@dataclass(frozen=True)
class Hit:
    """A provision, an opinion or an imported file that a search found."""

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
    """A provision or an opinion, ready to be shown."""

    title: str
    notes: tuple[str, ...]
    parts: tuple[tuple[int, str], ...] = field(repr=False)
    """Exact spans of the stored text, each with its depth in the subsection tree."""


def look_up(library: Library, citation: str) -> list[StoredText]:
    """Return the provisions, or the opinions of the case, that a citation names."""
    if cited := find_citations(citation):
        return [text for found in cited for text in _provisions(library, found)]
    cases = [case for case in read_cases(" ".join(clean(citation).text.split())) if case.form == "full"]
    if not cases:
        raise InputError('That is not a citation that Pincite reads. Try "42 USC 1983" or "436 U.S. 658".')
    opinions = sorted(library.decision(cases[0].citation), key=lambda opinion: KIND_ORDER[opinion.kind])
    if not opinions:
        raise InputError(f"The library does not hold {cases[0].citation}. That does not mean that it does not exist.")
    return [_opinion(opinion) for opinion in opinions]


def _opinion(opinion: OpinionRow) -> StoredText:
    opening = part_at(opinion, 1)
    labels = case_labels(opening.kind, opinion.unpublished)
    notes = (*labels, *map(str, opinion.history), opinion.url or "", LATER_HISTORY)
    return StoredText(part_name(opinion, opening), notes, ((0, opinion.text),))


def _provisions(library: Library, cited: Citation) -> list[StoredText]:
    """An amendment or an article that is cited whole is shown with all its sections."""
    authority = authority_id(cited.provision)
    sections = authority.body.sections_of(cited.whole) if authority and cited.whole else []
    return [_provision(library, library.spelling(id_), cited.subsection) for id_ in sections or [cited.provision]]


def _provision(library: Library, provision: str, subsection: str) -> StoredText:
    row = library.provision(provision)
    if row is None:
        raise InputError(_not_held(library, provision))
    path = path_of(subsection)
    tree = library.subdivisions(provision)
    if row.text and not tree:  # its body of law shows each provision whole
        path = ()
        tree = [Subdivision((), 0, len(row.text))]
    missing = ""
    while path and not any(part.is_within(path) for part in tree):
        path = path[:-1]
        missing = f"No subdivision {subsection} stands on a line of its own."
    parts = [part for part in tree if part.is_within(path) or part.leads_to(path)]
    dated = f"{row.status.capitalize()}, as of {row.as_of or 'an unknown date'}."
    if row.edition and not row.as_of:
        dated = f"{row.status.capitalize()}."
    return StoredText(
        f"{provision_name(provision, label_of(path))}. {row.heading}",
        tuple(filter(None, [dated, row.edition, row.url, missing])),
        tuple((len(part.path), row.text[part.start : part.end]) for part in parts),
    )


def _not_held(library: Library, provision: str) -> str:
    authority = authority_id(provision)
    assert authority is not None  # a body's grammar gave the id
    return authority.body.not_held(authority, library.status().holding(authority.body))


def search(library: Library, query: str, limit: int = 10, *, own_files: bool = True) -> list[Hit]:
    """Return up to `limit` provisions, then as many opinions, that hold every word.

    Double quotes keep a phrase together. `own_files=False` leaves out the firm's imported files.
    """
    phrases = _phrases(query)
    stems = {stem_id(word) for word in WORD.findall(" ".join(phrases))}
    provisions: dict[str, Hit] = {}
    for clause in library.search_provisions(phrases, _CLAUSES_A_PROVISION * limit, every=True):
        if len(provisions) == limit:
            break
        if clause.provision not in provisions and (row := library.provision(clause.provision)):
            excerpt = clause.text[slice(*_densest(clause.text, stems))]
            provisions[row.id] = Hit(row.id, provision_name(row.id), row.heading, excerpt, row.url, is_case=False)
    opinions = library.search_opinions(phrases, limit, own_files=own_files)
    return [*provisions.values(), *(_case_hit(opinion, stems) for opinion in opinions)]


def case_name(case: Case, pin: str = "") -> str:
    """Return a stored case's citation. A `pin` is a page of the stored copy's reporter, so that one is then cited."""
    shown = case.as_known()
    if not pin:
        shown = shown.model_copy(update={"citation": case.best_citation})
    return decision_citation(shown, pin)


def part_name(opinion: OpinionRow, part: Part, pin: str = "") -> str:
    """Return the citation of one part of a stored decision. A concurrence or a dissent names its author."""
    author = authorship(part.kind, part.author, opinion.best_citation, opinion.court, opinion.year)
    return f"{case_name(opinion, pin)} {author}".rstrip()


def _phrases(query: str) -> list[str]:
    pieces = re.split(r'["“”]', clean(query).text)
    quoted = [" ".join(re.findall(r"\w+", piece)) for piece in pieces[1::2]]
    words = re.findall(r"\w+", " ".join(pieces[::2]))
    phrases = [*filter(None, quoted), *words]
    if not 0 < sum(len(phrase.split()) for phrase in phrases) <= MAX_QUERY_WORDS:
        raise InputError(f"Give from 1 to {MAX_QUERY_WORDS} words to search for.")
    return phrases


def _case_hit(opinion: OpinionRow, stems: set[int]) -> Hit:
    start, end = _densest(opinion.text, stems)
    part = part_at(opinion, end)
    labels = ", ".join(case_labels(part.kind, opinion.unpublished, opinion.history))
    return Hit(opinion.id, part_name(opinion, part), labels, opinion.text[start:end], opinion.url, is_case=True)


def _densest(text: str, stems: set[int]) -> tuple[int, int]:
    """The span of an excerpt, around the place where most of the stems stand close together."""
    words = list(WORD.finditer(text))
    if not words:
        return 0, 0
    found = [(place, stem) for place, word in enumerate(words) if (stem := stem_id(word[0])) in stems]

    def variety(first: int) -> int:
        limit = found[first][0] + _NEAR_WORDS
        return len({stem for place, stem in found[first : first + _NEAR_WORDS] if place < limit})

    first = 0
    if found:
        best = max(range(len(found)), key=variety)
        first = max(found[best][0] - _LEAD_IN_WORDS, 0)
    shown = words[first : first + _EXCERPT_WORDS]
    return shown[0].start(), shown[-1].end()
