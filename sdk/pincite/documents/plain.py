"""Plain text and Markdown."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from markdown_it import MarkdownIt

from pincite.documents.document import Block, Document, Paragraph, call_to
from pincite.text.cleaning import clean
from pincite.text.segments import paragraphs

_NOTE = re.compile(r"^\[\^([^\]\s]{1,30})\]:", re.MULTILINE)
_NOTE_CALL = re.compile(r"\[\^([^\]\s]{1,30})\]")
_BLOCK_INDENT = 4


def read_text(text: str, name: str) -> Document:
    """The text is kept as given. A form feed starts a page."""
    cleaned = clean(text)
    feeds = [match.start() for match in re.finditer("\f", text)]
    spans = paragraphs(cleaned.text)
    indents = [_least_indent(cleaned.text, *span) for span in spans]
    margin = min((indent for indent in indents if indent is not None), default=0)
    found = []
    for number, (span, indent) in enumerate(zip(spans, indents, strict=True), start=1):
        start, end = cleaned.original(*span)
        page = bisect_left(feeds, start) + 1 if feeds else None
        found.append(Paragraph(number, start, end, page, set_off=(indent or 0) >= margin + _BLOCK_INDENT))
    return Document(name, text, tuple(found))


def read_markdown(text: str, name: str) -> Document:
    return Document.of(name, _markdown_blocks(clean(text).text))


def _least_indent(text: str, start: int, end: int) -> int | None:
    """Of the lines after the first, which is often indented for its own sake."""
    lines = [line for line in text[start:end].split("\n")[1:] if line.strip()]
    return min((len(line) - len(line.lstrip()) for line in lines), default=None)


def _markdown_blocks(text: str) -> Iterator[Block]:
    # Link definitions would swallow footnotes, and a brief's indented paragraphs are not code.
    parser = MarkdownIt("js-default").disable(["reference", "code"])
    quoting = 0
    for token in parser.parse(text):
        if token.tag == "blockquote":
            quoting += token.nesting
        elif token.type == "fence":
            yield Block(token.content)
        elif token.type == "inline":
            words = "".join("\n" if child.type.endswith("break") else child.content for child in token.children or [])
            body, *notes = _NOTE.split(words)
            yield Block(_NOTE_CALL.sub(lambda call: call_to(f"footnote {call[1]}"), body), set_off=quoting > 0)
            for label, note in zip(notes[::2], notes[1::2], strict=True):
                yield Block(note, footnote=f"footnote {label}")
