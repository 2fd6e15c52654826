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
    directions: list[tuple[Traced, Floats]]
    """Each passage whose meaning counted, and the vector that it was compared with."""

    @classmethod
    def of(cls, pieces: list["Piece"], base: float, scored: Span) -> "WordParts":
        return cls(
            [span for split, *_ in pieces for span in split.spans],
            np.concatenate([wording[:-1] for _, wording, _ in pieces]),
            np.concatenate([split.of_direction(direction)[:-1] for split, _, direction in pieces]),
            base,
            scored,
            [(split.passage, direction) for split, _, direction in pieces if direction.any()],
        )

    @property
    def scores(self) -> Floats:
        return self.by_wording + self.by_meaning


class SplitPassage:
    """Each method gives a part for every word and, last, one for what belongs to no word."""

    def __init__(self, passage: Traced, encoder: OnnxEncoder, tokens: Floats | None = None) -> None:
        self.passage, self._text, self._encoder, self._tokens = passage, passage.text, encoder, tokens
        self._words = word_spans(passage.text)
        self.spans = [passage.original(*span) for span in self._words]

    @cached_property
    def _vectors(self) -> Floats:
        shares, tokens = self._encoder.shares(self._text, self._tokens)
        sums = np.zeros((len(self._words) + 1, shares.shape[1]), dtype=np.float32)
        np.add.at(sums, owners(self._words, tokens), shares)
        return sums

    def of_direction(self, direction: Floats) -> Floats:
        parts: Floats = self._vectors @ direction if direction.any() else np.zeros(len(self._words) + 1, np.float32)
        return parts

    @cached_property
    def _occurrences(self) -> tuple[TermIds, np.ndarray, np.ndarray]:
        """The distinct terms and, for each occurrence, which of them it is and which word it falls to."""
        stems = stem_ids(self._text)
        words = owners(self._words, [match.span() for match in WORD.finditer(self._text)])
        pairs = runs(stems, 2)
        terms, places = np.unique(np.concatenate([stems, pairs, pairs]), return_inverse=True)
        return terms, places, np.concatenate([words, words[:-1], words[1:]])

    def of_terms(self, worth: Callable[[TermIds], Floats]) -> Floats:
        """A term's worth is shared among its occurrences, and a pair's between its two words."""
        terms, places, words = self._occurrences
        shares = (worth(terms) / np.bincount(places))[places]
        return np.bincount(words, shares, len(self._words) + 1).astype(np.float32)


Piece = tuple[SplitPassage, Floats, Floats]
"""A passage, its words' parts by wording, and the direction that gives their parts by meaning."""


def top_share(scores: Floats, share: float = HIGHLIGHTED_SHARE) -> np.ndarray:
    """A mask of the best-scoring words: at least one."""
    mask = np.zeros(len(scores), dtype=bool)
    mask[np.argsort(-scores, kind="stable")[: max(round(share * len(scores)), 1)]] = True
    return mask


def highlighted(scores: Floats) -> np.ndarray:
    """A word that was not scored, or that counts against the provision, is never highlighted."""
    share = HIGHLIGHTED_SHARE * np.count_nonzero(scores) / max(len(scores), 1)
    mask: np.ndarray = top_share(scores, share) & (scores > 0)
    return mask
