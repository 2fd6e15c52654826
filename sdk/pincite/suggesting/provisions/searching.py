"""Evidence from a library: FTS5 finds clauses and passages, and their wording is then compared in full."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from pincite.law.body import Law
from pincite.law.jurisdictions import may_suggest
from pincite.library import Library
from pincite.library.store import StoredPassage
from pincite.text.terms import COMMON_WORDS, WORD, Floats, TermVector, Vocabulary, runs, stem_id, stem_ids

CLAUSE_EVIDENCE = ("clause_search", "clause_words", "clause_quotation")
PASSAGE_EVIDENCE = ("nearest_passage", "passage_votes")
LIBRARY_EVIDENCE = CLAUSE_EVIDENCE + PASSAGE_EVIDENCE

_SEARCH_WORDS = 20
_CLAUSES = 60
_PASSAGES = 60
_QUOTED_RUN = 4


@dataclass(frozen=True, repr=False)
class LibraryMatches:
    values: dict[str, Floats]
    """For each section found, its LIBRARY_EVIDENCE."""
    passages: list[StoredPassage]


def search_library(library: Library, law: Law, text: str, terms: TermVector, vocabulary: Vocabulary) -> LibraryMatches:
    words = search_words(text, terms)
    values: dict[str, Floats] = defaultdict(lambda: np.zeros(len(LIBRARY_EVIDENCE), dtype=np.float32))
    own_runs = np.unique(runs(stem_ids(text), _QUOTED_RUN))

    # The two searches take most of an analysis, and SQLite lets them run side by side.
    with ThreadPoolExecutor(1) as pool:
        searching = pool.submit(library.search_provisions, words, _CLAUSES)
        found = library.search_passages(words, _PASSAGES)
        passages = [(terms.cosine(vocabulary.vector(stem_ids(passage.text))), passage) for passage in found]
    clauses = [clause for clause in searching.result() if may_suggest(law, clause.provision)]
    best = max((clause.relevance for clause in clauses), default=0)
    for clause in clauses:
        stems = stem_ids(f"{clause.heading}\n{clause.text}")
        quoted = np.isin(own_runs, runs(stems, _QUOTED_RUN), kind="sort").sum()
        row = values[clause.provision]
        row[:3] = np.maximum(
            row[:3], [clause.relevance / best, terms.cosine(vocabulary.vector(stems)), np.log1p(quoted) / 5]
        )

    passages.sort(key=lambda pair: -pair[0])
    voted = set()
    for cosine, passage in passages:
        for provision in passage.provisions:
            if not may_suggest(law, provision):
                continue
            row = values[provision]
            row[3] = max(row[3], cosine)
            if (provision, passage.case.case_id) not in voted:  # one vote a case
                voted.add((provision, passage.case.case_id))
                row[4] = np.hypot(row[4], cosine)
    return LibraryMatches(dict(values), [passage for _, passage in passages])


def search_words(text: str, terms: TermVector) -> list[str]:
    words = {stem_id(word): word for word in WORD.findall(text.lower()) if word.isalpha() and word not in COMMON_WORDS}
    weights = terms.weights_of(np.array(list(words), dtype=np.uint32))
    spellings = list(words.values())
    return [spellings[index] for index in np.argsort(-weights, kind="stable")[:_SEARCH_WORDS]]
