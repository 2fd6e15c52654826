"""A file's text, and where each paragraph stands in it."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from pincite.text.cleaning import printable

# Private-use characters, which no brief needs.
_CALL = re.compile("\U000f0000([^\U000f0001]*)\U000f0001")


def without_calls(text: str) -> str:
    return _CALL.sub("", text)


def call_to(note: str) -> str:
    """What a reader puts in a block's text where a note, such as "footnote 3", is called."""
    return f"\U000f0000{note}\U000f0001"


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
    called_at: int | None = None
    """For a note's first paragraph, where its call stood in the text."""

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
        paragraphs: list[Paragraph] = []
        # A separate opinion numbers its notes afresh, so a label can be called more than once.
        calls: dict[str | None, deque[int]] = defaultdict(deque)
        start = 0
        for block in sorted(blocks, key=lambda block: block.footnote is not None):
            text, *rest = _CALL.split(" ".join(printable(block.text).split()))
            for note, words in zip(rest[::2], rest[1::2], strict=True):
                text = text.rstrip() if not words or words[0] == " " else text
                calls[note].append(start + len(text))
                text += words if text else words.lstrip()
            if text:
                opens = calls[block.footnote] and not (paragraphs and paragraphs[-1].footnote == block.footnote)
                called_at = calls[block.footnote].popleft() if opens else None
                texts.append(text)
                place = (len(texts), start, start + len(text), block.page)
                paragraphs.append(Paragraph(*place, block.footnote, block.set_off, called_at))
                start += len(text) + 2
        return cls(name, "\n\n".join(texts), tuple(paragraphs), unread)
