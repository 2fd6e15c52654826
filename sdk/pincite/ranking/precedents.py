"""Choose the real cases to show for a suggestion."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from pincite.citations import take_citations
from pincite.citations.bluebook import pin_pages
from pincite.corpus.records import KIND_ORDER, Case
from pincite.laws import Law
from pincite.library import Library
from pincite.library.store import StoredPassage
from pincite.ranking.evidence import Query
from pincite.ranking.index import SectionIndex
from pincite.ranking.searching import search_words
from pincite.results import Precedent
from pincite.text.cleaning import clean
from pincite.text.terms import Floats, key_terms, stem_ids, term_ids

SHOWN = 3

_SEPARATE_OPINION_PENALTY = 0.06
_SHARED_TERMS_BONUS = 0.25
_MOST_COMPARED = 4
_SHORTLIST_A_CASE = 5
_SEPARATE = ("concurrence", "dissent", "other")


@dataclass(frozen=True)
class Candidate:
    case: Case
    similarity: float
    key_terms: tuple[str, ...]
    row: int | None = None
    """Its place among the pack's prototypes, if it is one."""
    passage: StoredPassage | None = None


@dataclass(frozen=True)
class PrecedentFinder:
    index: SectionIndex
    library: Library | None
    encode: Callable[[str], Floats]

    def find(
        self,
        provision: str,
        query: Query,
        found: list[StoredPassage],
        count: int = SHOWN,
        wanted: Callable[[Case], bool] = lambda _: True,
    ) -> tuple[Precedent, ...]:
        """`found` holds the library's passages nearest in wording, best first."""
        candidates = [item for item in self.prototypes(provision, query) if wanted(item.case)]
        found = [passage for passage in found if wanted(passage.case)]
        candidates += self._imported(provision, query, found, [item.case for item in candidates], count)
        nearest = sorted(candidates, key=lambda item: -item.similarity)[: _SHORTLIST_A_CASE * count]
        weights = dict(zip(query.terms.ids.tolist(), query.terms.weights.tolist(), strict=True))
        ranked = sorted(nearest, key=lambda item: -_merit(item, weights))
        chosen = [ranked[place] for place in islice(_distinct((item.case for item in ranked), set()), count)]
        shown = [self.precedent(provision, item) for item in chosen]
        return tuple(sorted(shown, key=lambda precedent: (KIND_ORDER[precedent.kind], -precedent.similarity)))

    def search(self, query: Query, law: Law) -> list[StoredPassage]:
        found = self.library.search_passages(search_words(query.text, query.terms), 60, law) if self.library else []
        vocabulary = self.index.terms.vocabulary
        return sorted(found, key=lambda passage: -query.terms.cosine(vocabulary.vector(stem_ids(passage.text))))

    def precedent(self, provision: str, item: Candidate) -> Precedent:
        passage = item.passage or self._stored_passage(provision, item)
        # The stored copy may have a reporter citation, and know its part of the decision, where the pack does not.
        case = passage.case if passage else item.case
        opinion = self.library.opinion(case.id) if self.library and passage else None
        pin = ""
        if passage and opinion:
            pin = pin_pages(opinion.text, case.citation, passage.start, passage.start + len(passage.text))
        return Precedent(
            **case.model_dump(include={"name", "citation", "court", "year", "kind", "unpublished", "url"}),
            similarity=round(item.similarity, 4),
            key_terms=item.key_terms,
            passage=passage.text if passage else None,
            pin=pin,
            opinion_id=opinion.id if opinion else None,
        )

    def prototypes(self, provision: str, query: Query) -> Iterator[Candidate]:
        index = self.index
        if provision not in index.numbers:
            return
        rows = index.precedents.rows(index.numbers[provision])
        own = zip(
            index.precedent_cases[rows].tolist(), (index.precedents.vectors[rows] @ query.vector).tolist(), strict=True
        )
        for row, (case, cosine) in enumerate(own, start=rows.start):
            if case >= 0:
                yield Candidate(index.cases[case], cosine, tuple(filter(None, index.key_terms[row].split(","))), row)

    def _imported(
        self, provision: str, query: Query, found: list[StoredPassage], known: list[Case], count: int
    ) -> list[Candidate]:
        """Cases that the pack has no prototype from. Each costs a pass of the encoder, so only the best are tried."""
        citing = [passage for passage in found if provision in passage.provisions]
        if not citing:
            return []
        fresh = _distinct((passage.case for passage in citing), {key for case in known for key in _keys(case)})
        return [
            Candidate(
                citing[place].case,
                float(self._vector(citing[place]) @ query.vector),
                key_terms(citing[place].text, self.index.terms.vocabulary),
                passage=citing[place],
            )
            for place in islice(fresh, max(count - len(known), count // SHOWN))
        ]

    def _stored_passage(self, provision: str, prototype: Candidate) -> StoredPassage | None:
        """The opinion's passage nearest to the prototype, so that any faithful copy of the opinion serves."""
        if self.library is None or prototype.row is None:
            return None
        passages = self.library.passages_citing(provision, prototype.case)
        same = [passage for passage in passages if passage.fingerprint == self.index.fingerprints[prototype.row]]
        passages = same or [p for p in passages if (p.case.kind in _SEPARATE) == (prototype.case.kind in _SEPARATE)]
        if same or len(passages) < 2:
            return next(iter(passages), None)
        passages.sort(key=lambda passage: -sum(term in passage.text for term in prototype.key_terms))
        vector = self.index.precedents.vectors[prototype.row]
        return max(passages[:_MOST_COMPARED], key=lambda passage: float(self._vector(passage) @ vector))

    def _vector(self, passage: StoredPassage) -> Floats:
        return self.encode(take_citations(clean(passage.text))[1].text)


def _keys(case: Case) -> set[str]:
    return {case.case_id, *case.reports} | ({f"{case.court} {case.citation}"} if case.citation else set())


def _distinct(cases: Iterable[Case], seen: set[str]) -> Iterator[int]:
    """The place of each decision's first appearance, whichever source each copy came from."""
    for place, case in enumerate(cases):
        if seen.isdisjoint(keys := _keys(case)):
            yield place
        seen |= keys


def _merit(candidate: Candidate, weights: dict[int, float]) -> float:
    shared = sum(weights.get(term, 0) for term in set(term_ids(stem_ids(" ".join(candidate.key_terms))).tolist()))
    separate = candidate.case.kind in _SEPARATE
    return candidate.similarity + _SHARED_TERMS_BONUS * shared - _SEPARATE_OPINION_PENALTY * separate
