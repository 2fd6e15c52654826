"""Split a candidate's score into what a lawyer can be shown: cases, statute text and words."""

from dataclasses import fields

import numpy as np

from pincite.ranking.evidence import Query, evidence_names
from pincite.ranking.index import TERM_SOURCES, SectionIndex
from pincite.ranking.scorer import Scored
from pincite.results import ScoreParts
from pincite.text.cleaning import Span
from pincite.text.terms import lookup, phrases, strongest

_PART_OF = dict.fromkeys(TERM_SOURCES, "words") | {
    "nearest_case": "cases",
    "typical_case": "cases",
    "same_decision": "cases",
    "nearest_passage": "cases",
    "passage_votes": "cases",
    "statute_meaning": "statute",
    "clause_search": "statute",
    "clause_words": "statute",
    "clause_quotation": "statute",
    "nearest_example": "examples",
    "typical_example": "examples",
    "neighbours": "neighbours",
}
_WORDS_SHOWN = 8


def score_parts(scored: Scored, row: int) -> ScoreParts:
    sums = {part.name: 0.0 for part in fields(ScoreParts)} | {"prior": float(scored.priors[row])}
    products = scored.weights[row] * scored.evidence.values[row]
    for name, product in zip(evidence_names(with_library=True), products, strict=False):
        sums[_PART_OF[name]] += float(product)
    return ScoreParts(**sums)


def driving_words(scored: Scored, row: int, query: Query, index: SectionIndex) -> list[tuple[Span, float]]:
    """Spans of the query's text, with what each added to the score, the largest first."""
    number = index.numbers.get(scored.evidence.provisions[row], -1)
    terms, _, products = index.terms.matches(query.terms, number)
    added = np.bincount(terms, products @ scored.weights[row, : len(TERM_SOURCES)], len(query.terms.ids))
    by_term = phrases(query.text)
    spans, scores = (
        list(by_term.values()),
        added[lookup(query.terms.ids, np.array(list(by_term), dtype=np.uint32))[0]],
    )
    return [(spans[place], float(scores[place])) for place in strongest(spans, scores.astype(np.float32), _WORDS_SHOWN)]
