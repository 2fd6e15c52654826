"""What the rationale model is told of each paragraph. Training and inference share this."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pincite.law.draft import Draft
from pincite.packs.index import unit
from pincite.text.terms import Floats, TermIds, lookup, stem_ids, term_ids

# Paragraphs attend to each other only within a stretch of this many, so time grows in line with length.
CONTEXT_PARAGRAPHS = 64


@dataclass(frozen=True, repr=False)
class Facts:
    """A row for each paragraph of one text."""

    vectors: Floats
    terms: sparse.csr_array
    """Counts, by the vocabulary's places."""
    cites: NDArray[np.bool_]
    """By article."""
    words: NDArray[np.int64]

    @classmethod
    def of(cls, draft: Draft, vectors: Floats, vocabulary: TermIds, articles: Sequence[str]) -> "Facts":
        stems = [stem_ids(paragraph.words.text) for paragraph in draft.paragraphs]
        columns = [places[known] for places, known in (lookup(vocabulary, term_ids(row)) for row in stems)]
        rows = np.repeat(np.arange(len(stems)), [len(row) for row in columns])
        entries = np.ones(len(rows), dtype=np.float32), (rows, np.concatenate(columns))
        cites = np.zeros((len(stems), len(articles)), dtype=bool)
        starts = np.array([paragraph.start for paragraph in draft.paragraphs])
        for citation in draft.citations:
            if citation.provision in articles:
                cites[starts.searchsorted(citation.start, "right") - 1, articles.index(citation.provision)] = True
        terms = sparse.csr_array(entries, shape=(len(stems), len(vocabulary)))
        return cls(vectors, terms, cites, np.array([len(row) for row in stems]))

    def __len__(self) -> int:
        return len(self.words)

    def traits(self, word_scores: Floats) -> tuple[Floats, Floats]:
        """What each paragraph says by itself, and how it stands among the others."""
        count, lengths = len(self), np.log1p(self.words) - 4
        places, centrality = np.arange(count), self.vectors @ unit(self.vectors.mean(0))
        standing = [
            (places + 0.5) / count,
            np.exp(-places / 1.5),
            np.exp(-places[::-1] / 1.5),
            np.full(count, np.log(min(count, 2 * CONTEXT_PARAGRAPHS)) / 3 - 1),
            lengths - lengths.mean(),
            3 * (centrality - centrality.mean()),
        ]
        own = np.column_stack([word_scores, self.cites, lengths])
        return own.astype(np.float32), np.column_stack(standing).astype(np.float32)


def stretches(count: int) -> list[slice]:
    parts = ceil(count / CONTEXT_PARAGRAPHS)
    return [slice(*pair) for pair in pairwise(count * part // parts for part in range(parts + 1))]
