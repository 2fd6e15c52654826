"""A document, cleaned for reading, that still knows where each character came from."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from pincite.documents import Document
from pincite.text.cleaning import Span, Traced, clean

_LOOSE_SPACE = re.compile(r"\s{2,}|[^\S ]")


@dataclass(frozen=True, repr=False)
class Brief:
    document: Document
    traced: Traced
    """All on one line, with single spaces."""
    paragraphs: list[Span]

    @classmethod
    def of(cls, document: Document) -> "Brief":
        traced = clean(document.text).sub(_LOOSE_SPACE, lambda _: " ")
        places = traced.positions(*(offset for p in document.paragraphs for offset in (p.start, p.end)))
        return cls(document, traced, list(zip(places[::2], places[1::2], strict=True)))

    @property
    def text(self) -> str:
        return self.traced.text

    @cached_property
    def _starts(self) -> list[int]:
        return [start for start, _ in self.paragraphs]

    def paragraph_at(self, position: int) -> int:
        return max(bisect_right(self._starts, position) - 1, 0)

    def note_at(self, position: int) -> str | None:
        return self.document.paragraphs[self.paragraph_at(position)].footnote
