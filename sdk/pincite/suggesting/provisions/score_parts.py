"""Split a section's score into what a lawyer can be shown: kinds of evidence, and single words."""

from collections.abc import Callable
from dataclasses import fields

import numpy as np

from pincite.library import Library
from pincite.packs.index import TERM_SOURCES, Prototypes, SectionIndex
from pincite.suggesting.provisions.evidence import evidence_names
from pincite.suggesting.provisions.scorer import Scored
from pincite.suggesting.provisions.searching import CLAUSE_EVIDENCE, PASSAGE_EVIDENCE
from pincite.suggesting.query import Query
from pincite.suggesting.results import ScoreParts
from pincite.suggesting.word_parts import SplitPassage
from pincite.text.terms import Floats, TermVector, stem_ids

_PART_OF = (
    dict.fromkeys(TERM_SOURCES, "words")
    | dict.fromkeys(("nearest_case", "typical_case", "same_decision", *PASSAGE_EVIDENCE), "cases")
    | dict.fromkeys(("statute_meaning", *CLAUSE_EVIDENCE), "statute")
    | dict.fromkeys(("nearest_example", "typical_example"), "examples")
    | {"neighbours": "neighbours"}
)
_LONGEST_COMPARED = 60_000


def score_parts(scored: Scored, row: int) -> ScoreParts:
    sums = {part.name: 0.0 for part in fields(ScoreParts)} | {"prior": float(scored.priors[row])}
    for name, product in _products(scored, row).items():
        sums[_PART_OF[name]] += product
    return ScoreParts(**sums)


def wording_parts(
    split: SplitPassage, scored: Scored, row: int, query: Query, index: SectionIndex, library: Library | None
) -> Floats:
    """Term weights split exactly. A search's evidence is shared by the wording that the texts found have in common."""
    provision, products = scored.evidence.provisions[row], _products(scored, row)
    terms, _, weighed = index.terms.matches(query.terms, index.numbers.get(provision, -1))
    added = np.bincount(terms, weighed @ scored.weights[row, : len(TERM_SOURCES)], len(query.terms.ids))
    unshared = float(scored.priors[row]) + products["neighbours"]
    for kinds in (CLAUSE_EVIDENCE, PASSAGE_EVIDENCE):
        if library and (total := sum(products.get(kind, 0) for kind in kinds)):
            texts = [passage.text for passage in scored.evidence.passages if provision in passage.provisions]
            stored = library.provision(provision) if kinds is CLAUSE_EVIDENCE else None
            text = f"{stored.heading}\n{stored.text}" if stored else "\n".join(texts)
            found = index.terms.vocabulary.vector(stem_ids(text[:_LONGEST_COMPARED]))
            common = found.weights_of(query.terms.ids) * query.terms.weights
            added = added + total * common / (common.sum() or 1)
            unshared += total * (not common.any())
    parts = split.of_terms(TermVector(query.terms.ids, added.astype(np.float32)).weights_of)
    parts[-1] += unshared
    return parts


def meaning_direction(
    scored: Scored, row: int, query: Query, index: SectionIndex, opening: Callable[[str], Floats]
) -> Floats:
    """The weighted sum of the prototypes that the passage was compared with."""
    provision = scored.evidence.provisions[row]
    weights = dict(zip(evidence_names(with_library=True), scored.weights[row], strict=False))
    number = index.numbers.get(provision)
    if number is None:
        was_encoded = _products(scored, row)["statute_meaning"] != 0
        return weights["statute_meaning"] * opening(provision) if was_encoded else np.zeros_like(query.vector)

    def nearest(prototypes: Prototypes, rows: slice | np.ndarray) -> Floats:
        vectors = prototypes.vectors[rows]
        best: Floats = vectors[(vectors @ query.vector).argmax()] if len(vectors) else np.zeros_like(query.vector)
        return best

    same_decisions = np.isin(index.decisions, index.decisions[index.precedents.rows(number)], kind="table")
    directions = {
        "nearest_case": nearest(index.precedents, index.precedents.rows(number)),
        "typical_case": index.precedents.means[number],
        "same_decision": nearest(index.precedents, same_decisions),
        "statute_meaning": index.provisions[number],
        "nearest_example": nearest(index.examples, index.examples.rows(number)),
        "typical_example": index.examples.means[number],
    }
    direction: Floats = np.sum([weights[name] * vector for name, vector in directions.items()], axis=0)
    return direction


def _products(scored: Scored, row: int) -> dict[str, float]:
    products = (scored.weights[row] * scored.evidence.values[row]).tolist()
    return dict(zip(evidence_names(with_library=True), products, strict=False))
