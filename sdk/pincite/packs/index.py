"""What a pack knows of each section: prototypes and term weights, but none of the law's text."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pincite.law.bodies import authority_id
from pincite.law.cases.records import Case
from pincite.text.terms import Floats, TermVector, Vocabulary, lookup

Ints = NDArray[np.int64]

TERM_SOURCES = ("case_words", "telling_words", "statute_words", "example_words")


def unit(vectors: NDArray[np.number]) -> Floats:
    vectors = vectors.astype(np.float32)
    vectors /= np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-12)[..., None]
    return vectors


def cosines(vectors: Floats, vector: Floats) -> Floats:
    """Not `@`, which would wake BLAS's threads. They spin on afterwards, and take the cores from the encoder."""
    products: Floats = np.vecdot(vectors, vector)
    return products


@dataclass(frozen=True)
class Prototypes:
    vectors: Floats
    starts: Ints
    """Section s owns the rows from starts[s] up to starts[s + 1]."""

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def _sums(self) -> Floats:
        return np.stack([self.vectors[start:end].sum(0) for start, end in pairwise(self.starts.tolist())])

    @cached_property
    def _sum_lengths(self) -> Floats:
        lengths: Floats = np.maximum(np.linalg.norm(self._sums, axis=1), 1e-12)
        return lengths

    @cached_property
    def means(self) -> Floats:
        return self._sums / self._sum_lengths[:, None]

    def rows(self, section: int) -> slice:
        return slice(self.starts[section], self.starts[section + 1])

    def by_section(self, values: Floats, combine: np.ufunc) -> Floats:
        """Combine each section's rows. A section with none gets 0."""
        combined = np.zeros((len(self.counts), *values.shape[1:]), dtype=np.float32)
        combined[self.counts > 0] = combine.reduceat(values, self.starts[:-1][self.counts > 0])
        return combined

    def typical(self, to_each: Floats) -> Floats:
        """From the cosine with each prototype, the cosine with each section's mean prototype."""
        return self.by_section(to_each, np.add) / self._sum_lengths


@dataclass(frozen=True)
class TermTable:
    """For each term, the sections that it is evidence for, with a weight from each of TERM_SOURCES."""

    vocabulary: Vocabulary
    starts: Ints
    sections: NDArray[np.int32]
    codes: NDArray[np.int8]
    """Square roots of the weights, with their signs: eight bits then serve small weights as well as large."""
    scales: Floats

    @classmethod
    def of_vocabulary(cls, vocabulary: Vocabulary) -> "TermTable":
        """With no entries, for a pack that keeps its word evidence elsewhere."""
        starts, sources = np.zeros(len(vocabulary.ids) + 1, dtype=np.int64), len(TERM_SOURCES)
        return cls(vocabulary, starts, np.zeros(0, np.int32), np.zeros((0, sources), np.int8), np.ones(sources, "f4"))

    def matches(self, terms: TermVector, section: int | None = None) -> tuple[Ints, NDArray[np.int32], Floats]:
        """For every entry that the passage touches: which of its terms, which section, and the products."""
        places, known = lookup(self.vocabulary.ids, terms.ids)
        firsts = self.starts[places]
        counts = (self.starts[places + 1] - firsts) * known
        own_terms = np.repeat(np.arange(len(places)), counts)
        entries = np.arange(counts.sum()) + (firsts - np.cumsum(counts) + counts)[own_terms]
        if section is not None:
            own = self.sections[entries] == section
            own_terms, entries = own_terms[own], entries[own]
        # A row for each source: NumPy is slow along an axis of four.
        products = self.codes.take(entries, axis=0).T.astype(np.float32, order="C")
        products *= np.abs(products)
        products *= self.scales[:, None]
        products *= terms.weights[own_terms]
        return own_terms, self.sections[entries], products.T


@dataclass(frozen=True)
class SectionIndex:
    code: frozenset[str]
    """Every section that the Code had at training. It tells a gap in a library from a section that does not exist."""
    ids: list[str]
    headings: list[str]
    case_counts: Ints
    provisions: Floats
    precedents: Prototypes
    precedent_cases: Ints
    """A place in `cases`, or -1 for a centre that matched no real passage and is never shown."""
    fingerprints: Ints
    key_terms: list[str]
    """For each precedent, its most telling terms, with commas between them."""
    cases: list[Case]
    examples: Prototypes
    """Model-written fact patterns."""
    outside: Floats
    """Model-written texts that raise no federal statute."""
    federal_direction: Floats
    terms: TermTable

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {provision: number for number, provision in enumerate(self.ids)}

    @cached_property
    def places(self) -> Ints:
        return positions(self.ids)

    @cached_property
    def decisions(self) -> Ints:
        """For each precedent, a number that it shares with the others from the same decision."""
        numbers = np.unique([case.case_id for case in self.cases], return_inverse=True)[1]
        unmatched = len(self.cases) + np.arange(len(self.precedent_cases))
        return np.where(self.precedent_cases < 0, unmatched, np.append(numbers, 0)[self.precedent_cases])


def positions(provisions: list[str]) -> Ints:
    """Numbers that are close for provisions that stand close together in their body of law."""
    authorities = map(authority_id, provisions)
    return np.array([authority.position if authority else 0 for authority in authorities], dtype=np.int64)
