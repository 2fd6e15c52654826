"""A file's text, and where each paragraph stands in it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pincite.text.cleaning import printable


@dataclass(frozen=True)
class Paragraph:
    number: int
    start: int
    end: int
    page: int | None = None
    """The page of the file on which it starts, counted from 1."""
    footnote: str | None = None
    """The label of the note that it is part of, such as "footnote 3"."""
    set_off: bool = False
    """Laid out as a block quotation."""

    @property
    def place(self) -> str:
        within = self.footnote or f"¶ {self.number}"
        return f"p. {self.page}, {within}" if self.page else within


@dataclass(frozen=True, repr=False)
class Block:
    """A paragraph as a reader finds it."""

    text: str
    page: int | None = None
    footnote: str | None = None
    set_off: bool = False


@dataclass(frozen=True)
class Document:
    name: str
    text: str = field(repr=False)
    """Notes come after the body, so that none interrupts a sentence or an "Id."."""
    paragraphs: tuple[Paragraph, ...] = field(repr=False)
    unread: str | None = None
    """Says which pages could not be read, and why."""

    @classmethod
    def of(cls, name: str, blocks: Iterable[Block], unread: str | None = None) -> "Document":
        texts: list[str] = []
        paragraphs, start = [], 0
        for block in sorted(blocks, key=lambda block: block.footnote is not None):
            if text := " ".join(printable(block.text).split()):
                texts.append(text)
                end = start + len(text)
                paragraphs.append(Paragraph(len(texts), start, end, block.page, block.footnote, block.set_off))
                start = end + 2
        return cls(name, "\n\n".join(texts), tuple(paragraphs), unread)
