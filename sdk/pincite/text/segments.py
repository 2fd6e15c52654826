"""Paragraphs and sentences, as spans of cleaned text."""

import re
from itertools import pairwise

from pincite.text.cleaning import Span, clean
from pincite.text.furniture import ENDS_SENTENCE

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_WIDEST_WRAPPED_LINE = 130
_NARROWEST_WRAPPED_LINE = 30


def paragraphs(text: str) -> list[Span]:
    """A blank line ends a paragraph, and so does a line end that is not hard wrapping."""
    lines = list(_LINE.finditer(text))
    gaps = [text[line.end() : following.start()] for line, following in pairwise(lines)]
    closed = [ENDS_SENTENCE.search(line[0][-12:]) is not None for line in lines]
    # A line that stops in the middle of a sentence shows how wide the text is wrapped, and how it is spaced.
    wrapped = [
        n
        for n in range(len(gaps))
        if not closed[n] and lines[n + 1][0][0].islower() and len(lines[n][0]) <= _WIDEST_WRAPPED_LINE
    ]
    widths = sorted(len(lines[n][0]) for n in wrapped)
    width = widths[len(widths) // 2] if len(wrapped) * 8 >= len(lines) > 0 else 0
    double_spaced = width and sum(gaps[n].count("\n") > 1 for n in wrapped) * 2 > len(wrapped) > 2

    def ends_paragraph(n: int) -> bool:
        line, following = lines[n][0], lines[n + 1][0]
        if following[0] == "§" or (following[0].islower() and not closed[n]):
            return False
        if gaps[n].count("\n") > 1 and not (double_spaced and len(line) <= _WIDEST_WRAPPED_LINE):
            return True
        if following[0].islower() or (following[0].isdigit() and not re.match(r"\d+[.)] ", following)):
            return False
        if len(line) > _WIDEST_WRAPPED_LINE or width < _NARROWEST_WRAPPED_LINE:
            return closed[n] and not line.endswith(" v.")
        indented = _indent(gaps[n]) > 1 + (_indent(gaps[n - 1]) if n else 0)
        filled = (len(line) + len(following.split(maxsplit=1)[0])) / width
        return filled < 0.5 or (closed[n] and (indented or filled < 0.85))

    spans, first = [], 0
    for n, line in enumerate(lines):
        if n == len(gaps) or ends_paragraph(n):
            spans.append((lines[first].start(), line.end()))
            first = n + 1
    return spans


def sentences(text: str) -> list[Span]:
    return [span for start, end in paragraphs(text) for span in sentences_within(text, start, end)]


def sentences_within(text: str, start: int, end: int) -> list[Span]:
    import nupunkt  # slow to import, and a short passage is never split

    spans = nupunkt.sent_spans(text[start:end].replace("\n", " "))
    pieces = ((start + first, text[start + first : start + last]) for first, last in spans)
    return [
        (first + len(piece) - len(piece.lstrip()), first + len(piece.rstrip()))
        for first, piece in pieces
        if piece.strip()
    ]


def reflowed(text: str) -> str:
    """A line for each paragraph, with a blank line between."""
    cleaned = clean(text).text
    return "\n\n".join(" ".join(cleaned[start:end].split()) for start, end in paragraphs(cleaned))


def _indent(gap: str) -> int:
    return len(gap) - gap.rfind("\n") - 1
