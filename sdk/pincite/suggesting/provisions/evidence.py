"""Find the candidate sections for a passage, and measure the evidence for each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pincite.law.body import Law
from pincite.library import Library
from pincite.library.store import StoredPassage
from pincite.packs.index import TERM_SOURCES, SectionIndex, cosines, positions
from pincite.suggesting.provisions.searching import LIBRARY_EVIDENCE, LibraryMatches, search_library
from pincite.suggesting.query import Query
from pincite.text.terms import Floats

PACK_EVIDENCE = (
    *TERM_SOURCES,
    "nearest_case",
    "typical_case",
    "same_decision",
    "statute_meaning",
    "nearest_example",
    "typical_example",
    "neighbours",
)
_CANDIDATES = {
    "case_words": 30, "telling_words": 5, "statute_words": 12, "example_words": 8, "nearest_case": 12,
    "typical_case": 15, "statute_meaning": 10, "nearest_example": 8, "typical_example": 12,
}  # fmt: skip
_NEIGHBOURS = 25
_NEIGHBOUR_REACH = 15
_ENCODED_ON_DEMAND = 3
_LENGTHS = (8, 300)


@dataclass(frozen=True, repr=False)
class Evidence:
    provisions: list[str]
    values: Floats
    """A row for each candidate; the columns are PACK_EVIDENCE and, with a library, LIBRARY_EVIDENCE."""
    section_traits: Floats
    """What is known of each candidate whatever the passage, such as how often it is cited."""
    passage_traits: Floats
    """The passage's length, and the best value of each kind of evidence."""
    scope_traits: Floats
    passages: list[StoredPassage]
    """The library's passages nearest in wording, best first."""

    def best(self, kind: str) -> float:
        """The best value of one kind of evidence; 0 if it was not gathered."""
        return float(dict(zip(evidence_names(with_library=True), self.passage_traits[1:], strict=False)).get(kind, 0))


def evidence_names(with_library: bool) -> tuple[str, ...]:
    return PACK_EVIDENCE + LIBRARY_EVIDENCE if with_library else PACK_EVIDENCE


def gather_evidence(
    query: Query, index: SectionIndex, law: Law, library: Library | None, encode: Callable[[str], Floats] | None
) -> Evidence:
    """`encode` serves the few candidates that only the library knows. Without it, the library is not searched."""
    columns = _pack_columns(query, index)
    best = {name: np.argsort(-columns[name], kind="stable")[:count] for name, count in _CANDIDATES.items()}
    found = {index.ids[number] for numbers in best.values() for number in numbers}
    matches = LibraryMatches({}, [])
    if library and encode:
        matches = search_library(library, law, query.text, query.terms, index.terms.vocabulary)
        found |= matches.values.keys()
    if library:
        status = library.in_force(found)
        found = {provision for provision in found if status.get(provision, provision in index.numbers)}
    provisions = sorted(found)
    numbers = np.array([index.numbers.get(provision, -1) for provision in provisions], dtype=np.int64)
    known = numbers >= 0

    values = {name: column[numbers] * known for name, column in columns.items()}
    values["neighbours"] = _neighbours(provisions, numbers, columns["case_words"], index)
    encoded = known.copy()
    if library and encode:
        rows = [matches.values.get(provision, np.zeros(len(LIBRARY_EVIDENCE))) for provision in provisions]
        values |= dict(zip(LIBRARY_EVIDENCE, np.reshape(rows, (-1, len(LIBRARY_EVIDENCE))).T, strict=True))
        promise = values["clause_words"] + values["clause_quotation"] + values["neighbours"] / 2
        for row in [row for row in np.argsort(-promise, kind="stable") if not known[row]][:_ENCODED_ON_DEMAND]:
            if provision := library.provision(provisions[row]):
                values["statute_meaning"][row] = encode(provision.opening) @ query.vector
                encoded[row] = True

    table = np.stack([values[name] for name in evidence_names(bool(library and encode))], axis=1).astype(np.float32)
    cases, examples = index.case_counts[numbers] * known, index.examples.counts[numbers] * known
    section_traits = [np.log1p(cases) / 3, cases > 0, np.log1p(examples) / 2, examples > 0, known, encoded]
    length = np.log(np.clip(len(query.text.split()), *_LENGTHS)) - 4
    tops = table.max(0, initial=0)
    scope = [query.vector @ index.federal_direction, cosines(index.outside, query.vector).max(initial=0), length]
    return Evidence(
        provisions,
        table,
        np.stack(section_traits, axis=1).astype(np.float32),
        np.array([length, *tops], dtype=np.float32),
        np.array([*scope, *(columns[name].max() for name in _CANDIDATES)], dtype=np.float32),
        matches.passages,
    )


def _pack_columns(query: Query, index: SectionIndex) -> dict[str, Floats]:
    _, sections, products = index.terms.matches(query.terms)
    columns = {
        name: np.bincount(sections, column, len(index.ids)).astype(np.float32)
        for name, column in zip(TERM_SOURCES, products.T, strict=True)
    }
    to_cases, to_examples = (cosines(own.vectors, query.vector) for own in (index.precedents, index.examples))
    to_decisions = np.zeros(index.decisions.max(initial=0) + 1, dtype=np.float32)
    np.maximum.at(to_decisions, index.decisions, to_cases)
    return columns | {
        "nearest_case": index.precedents.by_section(to_cases, np.maximum),
        "typical_case": index.precedents.typical(to_cases),
        "same_decision": index.precedents.by_section(to_decisions[index.decisions], np.maximum),
        "statute_meaning": cosines(index.provisions, query.vector),
        "nearest_example": index.examples.by_section(to_examples, np.maximum),
        "typical_example": index.examples.typical(to_examples),
    }


def _neighbours(provisions: list[str], numbers: np.ndarray, case_words: Floats, index: SectionIndex) -> Floats:
    """How well the sections beside each candidate match: a rarely cited section belongs to an act that is not."""
    leaders = np.argsort(-case_words, kind="stable")[:_NEIGHBOURS]
    closeness = np.exp(-np.abs(positions(provisions)[:, None] - index.places[leaders]) / _NEIGHBOUR_REACH)
    strongest: Floats = (closeness * case_words[leaders] * (numbers[:, None] != leaders)).max(1)
    return strongest
