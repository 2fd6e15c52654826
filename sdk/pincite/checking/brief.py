"""A document, cleaned for reading, that still knows where each character came from."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property

from pincite.documents import Document
from pincite.text.cleaning import Span, Traced, clean

_LOOSE_SPACE = re.compile(r"\s{2,}|[^\S ]")
# An earlier message, pasted from an e-mail, has these at the start of each line, even in the middle of a citation.
_REPLY_MARKS = re.compile(r"^(?:> ?)+(?=[^\s>])", re.MULTILINE)
# The government's printer sets a double quotation mark as two single ones.
_DOUBLED_MARK = re.compile(r"‘‘|’’(?!’)")


@dataclass(frozen=True, repr=False)
class Brief:
    """Positions count in `text`; `traced` leads them back to the document's own."""

    document: Document
    traced: Traced
    """All on one line, with single spaces."""
    paragraphs: list[Span]

    @classmethod
    def of(cls, document: Document) -> "Brief":
        """Clean a document's text, and find its paragraphs again."""
        traced = clean(document.text).sub(_REPLY_MARKS, lambda _: "")
        traced = traced.sub(_LOOSE_SPACE, lambda _: " ")
        if "‘‘" in traced.text:
            traced = traced.sub(_DOUBLED_MARK, lambda mark: "“" if mark == "‘‘" else "”")
        places = traced.positions(*(offset for p in document.paragraphs for offset in (p.start, p.end)))
        return cls(document, traced, list(zip(places[::2], places[1::2], strict=True)))

    @property
    def text(self) -> str:
        """The cleaned text."""
        return self.traced.text

    @cached_property
    def _starts(self) -> list[int]:
        return [start for start, _ in self.paragraphs]

    @cached_property
    def _calls(self) -> list[tuple[int, int]]:
        notes = zip(self.document.paragraphs, self._starts, strict=True)
        return sorted((self.traced.positions(p.called_at)[0], start) for p, start in notes if p.called_at is not None)

    def next_call(self, position: int) -> tuple[int, int] | None:
        """Where the next note is called, and where that note starts."""
        place = bisect_left(self._calls, (position, 0))
        return self._calls[place] if place < len(self._calls) else None

    def paragraph_at(self, position: int) -> int:
        """The number of the paragraph that holds a position, counted from 0."""
        return max(bisect_right(self._starts, position) - 1, 0)

    def note_at(self, position: int) -> str | None:
        """The label of the note that holds a position; None in the body."""
        return self.document.paragraphs[self.paragraph_at(position)].footnote
