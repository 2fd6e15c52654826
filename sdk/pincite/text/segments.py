"""Paragraphs and sentences, as spans of cleaned text."""

import re

import nupunkt

from pincite.text.cleaning import Span

_CLOSED = r"""[.!?:]["'”’)\]]*"""
_BREAK = re.compile(r"\n(?: *\n)*")
_ENDS_SENTENCE = re.compile(rf"{_CLOSED}\d{{0,3}} *$")
_WIDEST_WRAPPED_LINE = 130


def paragraphs(text: str) -> list[Span]:
    """A blank line ends a paragraph, and so does a line end that is not hard wrapping."""
    spans = []
    start = line_start = 0
    for match in _BREAK.finditer(text):
        line = text[line_start : match.start()]
        closed = _ENDS_SENTENCE.search(line[-12:]) is not None
        if match[0] == "\n":
            ends = closed and len(line) > _WIDEST_WRAPPED_LINE
        else:
            # Double spacing and page breaks leave blank lines inside a sentence.
            following = text[match.end() : match.end() + 8].lstrip()[:1]
            ends = following != "§" and (closed or not following.islower())
        if ends:
            spans.append((start, match.start()))
            start = match.end()
        line_start = match.end()
    return _trimmed(text, [*spans, (start, len(text))])


def sentences(text: str) -> list[Span]:
    spans = [
        (start + first, start + last)
        for start, end in paragraphs(text)
        for first, last in nupunkt.sent_spans(text[start:end].replace("\n", " "))
    ]
    return _trimmed(text, spans)


def _trimmed(text: str, spans: list[Span]) -> list[Span]:
    pieces = ((start, text[start:end]) for start, end in spans)
    return [
        (start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip()))
        for start, piece in pieces
        if piece.strip()
    ]
