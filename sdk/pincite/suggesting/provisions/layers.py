"""A draft is scored several times over: by passage, by paragraph if it is short, and by groups of sentences."""

from dataclasses import dataclass
from functools import cached_property

from pincite.law.draft import Draft, Passage
from pincite.packs.features import Confidence
from pincite.suggesting.provisions.scorer import Scored
from pincite.suggesting.provisions.sentences import sentence_groups
from pincite.suggesting.query import Query
from pincite.text.cleaning import Span


@dataclass(frozen=True, repr=False)
class ScoredPassage:
    """A stretch of a draft, with its candidates' scores."""

    passage: Passage
    query: Query
    scored: Scored

    @property
    def span(self) -> Span:
        """Where it stands in the draft."""
        words = self.passage.words
        return words.original(0, len(words.text))

    @cached_property
    def word_count(self) -> int:
        """How many words it has."""
        return len(self.passage.words.text.split())

    def row(self, provision: str) -> int | None:
        """Return a provision's row among the candidates, or None if it is not one."""
        return self.scored.evidence.rows.get(provision)

    def confidence(self, provision: str) -> float:
        """Return how likely it is that the provision is the one to cite for this stretch alone."""
        row = self.row(provision)
        return 0.0 if row is None else float(self.scored.confidences[row])


Layer = list[ScoredPassage]
"""Stretches that together hold each word of a draft once."""


def cut_layers(draft: Draft, confidence: Confidence | None) -> list[list[Passage]]:
    """Return the stretches to score, from the coarsest layer to the finest.

    Sentences are scored only for a pack with a confidence model, and only in a draft that is not too long.
    """
    passages = [passage for passage in draft.passages if not passage.repeated]
    paragraphs = [passage for passage in draft.passages if passage.repeated]
    layers = [passages, paragraphs] if paragraphs else [passages]
    if confidence is None or len(draft.stripped.text.split()) > confidence.most_words_by_sentence:
        return layers
    sentences = []
    for passage in layers[-1]:
        sentences += sentence_groups(draft, passage, confidence)
    if len(sentences) > len(layers[-1]):
        layers.append(sentences)
    return layers
