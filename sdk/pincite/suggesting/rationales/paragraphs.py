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

# Paragraphs attend to each other only within a chunk of this many, so time grows in line with length.
CONTEXT_PARAGRAPHS = 64

# These bring the features to about one size. They are part of the pack format, since a model is trained on them.
_USUAL_LOG_LENGTH = 4
_USUAL_LOG_COUNT = 3
_EDGE_DECAY = 1.5
_CENTRALITY_SCALE = 3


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
        """Describe a draft whose paragraphs are already encoded."""
        stems = [stem_ids(paragraph.words.text) for paragraph in draft.paragraphs]
        word_counts = np.array([len(paragraph) for paragraph in stems])
        return cls(vectors, _term_counts(stems, vocabulary), _cited_articles(draft, articles), word_counts)

    def __len__(self) -> int:
        return len(self.words)

    def features(self, word_scores: Floats) -> tuple[Floats, Floats]:
        """Each paragraph's content, which is what it says by itself, and its context, among the others."""
        log_lengths = np.log1p(self.words) - _USUAL_LOG_LENGTH
        content = np.column_stack([word_scores, self.cites, log_lengths])

        count = len(self)
        indices = np.arange(count)
        position = (indices + 0.5) / count
        near_start = np.exp(-indices / _EDGE_DECAY)
        near_end = np.exp(-indices[::-1] / _EDGE_DECAY)
        log_count = np.log(min(count, 2 * CONTEXT_PARAGRAPHS))
        text_size = np.full(count, log_count / _USUAL_LOG_COUNT - 1)
        relative_length = log_lengths - log_lengths.mean()
        centrality = self.vectors @ unit(self.vectors.mean(0))
        relative_centrality = _CENTRALITY_SCALE * (centrality - centrality.mean())
        context = np.column_stack([position, near_start, near_end, text_size, relative_length, relative_centrality])
        return content.astype(np.float32), context.astype(np.float32)


def chunks(count: int) -> list[slice]:
    """Split so many paragraphs into equal runs of at most `CONTEXT_PARAGRAPHS`."""
    parts = ceil(count / CONTEXT_PARAGRAPHS)
    boundaries = [count * part // parts for part in range(parts + 1)]
    return [slice(start, end) for start, end in pairwise(boundaries)]


def _term_counts(stems: Sequence[TermIds], vocabulary: TermIds) -> sparse.csr_array:
    columns = []
    for paragraph in stems:
        indices, is_known = lookup(vocabulary, term_ids(paragraph))
        columns.append(indices[is_known])
    rows = np.repeat(np.arange(len(stems)), [len(terms) for terms in columns])
    ones = np.ones(len(rows), dtype=np.float32)
    return sparse.csr_array((ones, (rows, np.concatenate(columns))), shape=(len(stems), len(vocabulary)))


def _cited_articles(draft: Draft, articles: Sequence[str]) -> NDArray[np.bool_]:
    cites = np.zeros((len(draft.paragraphs), len(articles)), dtype=bool)
    starts = np.array([paragraph.start for paragraph in draft.paragraphs])
    for citation in draft.citations:
        if citation.provision in articles:
            paragraph = starts.searchsorted(citation.start, "right") - 1
            cites[paragraph, articles.index(citation.provision)] = True
    return cites
