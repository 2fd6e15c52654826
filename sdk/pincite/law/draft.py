"""A user's text, read once: its citations, its paragraphs, and the passages that are scored."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from math import ceil

import numpy as np

from pincite.errors import InputError
from pincite.law.citation import Citation
from pincite.law.finding import take_citations
from pincite.text.cleaning import Span, Traced, clean, printable
from pincite.text.segments import PARAGRAPH_NUMBER, numbered_paragraphs, sentences
from pincite.text.terms import WORD

MAX_CHARACTERS = 1_000_000

# Confidence is calibrated on passages of up to this length, and a longer text mixes its subjects.
_LONGEST_PASSAGE_WORDS = 280
_SPLIT_PASSAGE_WORDS = 160
_FEWEST_WORDS = 25
_FEWEST_WORDS_IN_SHORT = 6
_PIECE = re.compile(r"\S{1,60}")


@dataclass(frozen=True, repr=False)
class DraftParagraph:
    start: int
    end: int
    words: Traced
    """Cleaned, and without its number or its citations."""


@dataclass(frozen=True, repr=False)
class Passage:
    words: Traced
    paragraphs: range
    repeated: bool = False
    """Its words are also part of an earlier passage."""


@dataclass(frozen=True, repr=False)
class Draft:
    text: str
    citations: list[Citation]
    cleaned: Traced
    stripped: Traced
    """Cleaned, and without citations."""
    given_spans: list[Span] | None = None

    @staticmethod
    def require_usable(text: str) -> None:
        if not isinstance(text, str):
            raise InputError(f"The passage must be a str, not {type(text).__name__}.")
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"The text is over the limit of {MAX_CHARACTERS:,} characters. Analyze it in parts.")
        if not printable(text).strip():
            raise InputError("The text is empty. Paste or type a passage to analyze.")

    @classmethod
    def read(cls, text: str, spans: list[Span] | None = None) -> "Draft":
        cls.require_usable(text)
        cleaned = clean(text)
        citations, stripped = take_citations(cleaned)
        return cls(text, citations, cleaned, stripped, spans)

    @classmethod
    def of_paragraphs(cls, paragraphs: Sequence[str]) -> "Draft":
        """For a corpus, whose paragraphs are known."""
        starts = accumulate((len(paragraph) + 2 for paragraph in paragraphs), initial=0)
        spans = [(start, start + len(paragraph)) for start, paragraph in zip(starts, paragraphs, strict=False)]
        return cls.read("\n\n".join(paragraphs), spans)

    @cached_property
    def passages(self) -> list[Passage]:
        """Together they hold every word. A short text is scored whole, and then each of its paragraphs again."""
        is_short = len(_PIECE.findall(self.stripped.text)) <= _LONGEST_PASSAGE_WORDS
        groups = self._groups(_FEWEST_WORDS_IN_SHORT if is_short else _FEWEST_WORDS)
        found = [Passage(part, range(len(self.paragraphs))) for part in _split(self.stripped)] if is_short else []
        for group in groups if len(groups) > 1 or not is_short else ():
            first, last = self.stripped.positions(self.paragraphs[group[0]].start, self.paragraphs[group[-1]].end)
            found += [Passage(part, group, is_short) for part in _split(self.stripped.part(first, last))]
        return [passage for passage in found if WORD.search(passage.words.text)]

    @cached_property
    def paragraphs(self) -> list[DraftParagraph]:
        spans = self.given_spans or [self.cleaned.original(*span) for span in numbered_paragraphs(self.cleaned.text)]
        found = []
        for start, end in spans:
            first, last = self.stripped.positions(start, end)
            number = PARAGRAPH_NUMBER.match(self.stripped.text, first, last)
            found.append(DraftParagraph(start, end, self.stripped.part(number.end() if number else first, last)))
        return found

    def _groups(self, fewest_words: int) -> list[range]:
        """A heading or a scrap goes with what follows it."""
        cuts, words = [0], 0
        for place, paragraph in enumerate(self.paragraphs, start=1):
            words += len(paragraph.words.text.split())
            if words >= fewest_words:
                cuts.append(place)
                words = 0
        return [range(*pair) for pair in pairwise([*(cuts[:-1] or [0]), len(self.paragraphs)]) if pair[0] < pair[1]]


def _split(stripped: Traced) -> Iterator[Traced]:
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
