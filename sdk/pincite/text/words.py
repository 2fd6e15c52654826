"""Whole words, in any script."""

import re
from collections.abc import Sequence

import numpy as np

from pincite.text.cleaning import Span

# Python's \w leaves out combining marks: accents, and the vowels of Arabic, Hebrew and the Indic scripts.
_LETTER = r"[\w\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0670\u0900-\u0dff]"
_WORD = re.compile(rf"[$€£]?{_LETTER}+(?:(?:['’-]|(?<=\d)[.,](?=\d)){_LETTER}+)*")

NEGATIONS = frozenset("not no never without nor neither cannot nothing none لا لم لن ليس غير ما بدون مش".split())  # noqa: SIM905


def word_spans(text: str) -> list[Span]:
    """The span of each word. A hyphenated word is one, and so is an amount such as "$1,000.50" with its sign."""
    return [match.span() for match in _WORD.finditer(text)]


def is_negation(word: str) -> bool:
    """Whether it is a word of denial, in English or Arabic."""
    return word.lower() in NEGATIONS or word.lower().endswith(("n't", "n’t"))


def owners(words: Sequence[Span], pieces: Sequence[Span]) -> np.ndarray:
    """For each piece, such as a token, the place of the word that holds its end; len(words) if none does."""
    # The extra span is what a piece before the first word finds, at place -1.
    starts, ends = np.array([*words, (0, 0)], dtype=np.int64).T
    lasts = np.array([end - 1 if end > start else -1 for start, end in pieces], dtype=np.int64)
    places = starts[:-1].searchsorted(lasts, "right") - 1
    return np.where((places >= 0) & (lasts < ends[places]), places, len(words))


def without_words(text: str, words: Sequence[Span], keep: Sequence[bool] | np.ndarray) -> str:
    """The text less each word whose entry in `keep` is false, with the spaces closed up."""
    pieces = []
    position = 0
    for (start, end), is_kept in zip(words, keep, strict=True):
        if not is_kept:
            pieces.append(text[position:start])
            position = end
    pieces.append(text[position:])
    return re.sub(" {2,}", " ", "".join(pieces))
