"""A user's text, read once: its citations, and the passages that are scored."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np

from pincite.citations import Citation, take_citations
from pincite.errors import InputError
from pincite.text.cleaning import Traced, clean, printable
from pincite.text.segments import sentences
from pincite.text.terms import WORD

MAX_CHARACTERS = 1_000_000

# Confidence is calibrated on passages of up to this length, and a longer text mixes its subjects.
_LONGEST_PASSAGE_WORDS = 280
_SPLIT_PASSAGE_WORDS = 160
_PIECE = re.compile(r"\S{1,60}")


@dataclass(frozen=True, repr=False)
class Draft:
    text: str
    citations: list[Citation]
    passages: list[Traced]
    """Cleaned, and without citations. Together they hold every word."""

    @staticmethod
    def require_usable(text: str) -> None:
        if not isinstance(text, str):
            raise InputError(f"The passage must be a str, not {type(text).__name__}.")
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"The text is over the limit of {MAX_CHARACTERS:,} characters. Analyze it in parts.")
        if not printable(text).strip():
            raise InputError("The text is empty. Paste or type a passage to analyze.")

    @classmethod
    def read(cls, text: str) -> "Draft":
        cls.require_usable(text)
        citations, stripped = take_citations(clean(text))
        return cls(text, citations, [part for part in _passages(stripped) if WORD.search(part.text)])


def _passages(stripped: Traced) -> Iterator[Traced]:
    pieces = [match.span() for match in _PIECE.finditer(stripped.text)]
    cuts = [0]
    if len(pieces) > _LONGEST_PASSAGE_WORDS:
        starts = [start for start, _ in pieces]
        openings = np.searchsorted(starts, [start for start, _ in sentences(stripped.text)])
        count = ceil(len(pieces) / _SPLIT_PASSAGE_WORDS)
        for even_cut in (len(pieces) * index // count for index in range(1, count)):
            nearest = int(openings[np.abs(openings - even_cut).argmin()])
            cuts.append(nearest if abs(nearest - even_cut) < _SPLIT_PASSAGE_WORDS / 3 else even_cut)
    for first, last in zip(cuts, [*cuts[1:], len(pieces)], strict=True):
        if first < last:
            yield stripped.part(pieces[first][0], pieces[last - 1][1])
