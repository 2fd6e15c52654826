"""Split evidence over a passage's words.

Mean pooling makes a cosine a sum over tokens, and term evidence is one too.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pincite.packs.encoder import OnnxEncoder
from pincite.text.cleaning import Span, Traced
from pincite.text.terms import WORD, Floats, TermIds, runs, stem_ids
from pincite.text.words import owners, word_spans

HIGHLIGHTED_SHARE = 0.2


@dataclass(frozen=True, repr=False)
class WordParts:
    """What each word of a draft added to a provision's score."""

    spans: list[Span]
    by_wording: Floats
    by_meaning: Floats
    base: float
    """What belongs to no word. With the words inside `scored`, it adds up to the score."""
    scored: Span
    """The stretch of the draft that the score is for."""
    directions: list[tuple[Traced, Floats]]
    """Each passage whose meaning counted, and the vector that it was compared with."""

    @classmethod
    def of(cls, pieces: list["Piece"], base: float, scored: Span) -> "WordParts":
        """Join the parts of a draft's passages."""
        spans = []
        by_wording = []
        by_meaning = []
        directions = []
        for split, wording, direction in pieces:
            spans += split.spans
            by_wording.append(wording[:-1])
            by_meaning.append(split.of_direction(direction)[:-1])
            if direction.any():
                directions.append((split.passage, direction))
        return cls(spans, np.concatenate(by_wording), np.concatenate(by_meaning), base, scored, directions)

    @property
    def scores(self) -> Floats:
        """Each word's whole part."""
        return self.by_wording + self.by_meaning


class SplitPassage:
    """A passage, split into words. Each method gives a part for every word and, last, one for no word."""

    def __init__(self, passage: Traced, encoder: OnnxEncoder, tokens: Floats | None = None) -> None:
        self.passage = passage
        self._encoder = encoder
        self._tokens = tokens
        self._words = word_spans(passage.text)
        self.spans = [passage.original(*span) for span in self._words]

    def zeros(self) -> Floats:
        """Return the parts of a passage that added nothing."""
        return np.zeros(len(self._words) + 1, dtype=np.float32)

    def of_direction(self, direction: Floats) -> Floats:
        """Split the product of the passage's vector with a direction."""
        if not direction.any():
            return self.zeros()  # this spares encoding the passage
        parts: Floats = self._vectors @ direction
        return parts

    def of_terms(self, weights_of: Callable[[TermIds], Floats]) -> Floats:
        """Share each term's weight among its occurrences, and a pair's between its two words."""
        terms, places, words = self._occurrences
        shares = weights_of(terms) / np.bincount(places)
        return np.bincount(words, shares[places], len(self._words) + 1).astype(np.float32)

    @cached_property
    def _vectors(self) -> Floats:
        """Rows that add up to the passage's vector."""
        shares, token_spans = self._encoder.shares(self.passage.text, self._tokens)
        sums = np.zeros((len(self._words) + 1, shares.shape[1]), dtype=np.float32)
        np.add.at(sums, owners(self._words, token_spans), shares)
        return sums

    @cached_property
    def _occurrences(self) -> tuple[TermIds, np.ndarray, np.ndarray]:
        """The distinct terms and, for each occurrence, which of them it is and which word it falls to."""
        text = self.passage.text
        stems = stem_ids(text)
        words = owners(self._words, [match.span() for match in WORD.finditer(text)])
        # A pair occurs twice: once for its first word, and once for its second.
        pairs = runs(stems, 2)
        terms, places = np.unique(np.concatenate([stems, pairs, pairs]), return_inverse=True)
        return terms, places, np.concatenate([words, words[:-1], words[1:]])


Piece = tuple[SplitPassage, Floats, Floats]
"""A passage, its words' parts by wording, and the direction that gives their parts by meaning."""


def top_share(scores: Floats, share: float = HIGHLIGHTED_SHARE) -> np.ndarray:
    """Return a mask of the best-scoring words: at least one."""
    count = max(round(share * len(scores)), 1)
    mask = np.zeros(len(scores), dtype=bool)
    mask[np.argsort(-scores, kind="stable")[:count]] = True
    return mask


def highlighted(scores: Floats) -> np.ndarray:
    """Return a mask of the words to highlight: never one that was not scored, or that counts against the provision."""
    share = HIGHLIGHTED_SHARE * np.count_nonzero(scores) / max(len(scores), 1)
    mask: np.ndarray = top_share(scores, share) & (scores > 0)
    return mask
