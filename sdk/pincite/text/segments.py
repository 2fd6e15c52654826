"""Paragraphs and sentences, as spans of cleaned text."""

import re
from itertools import pairwise

from pincite.text.cleaning import Span, clean
from pincite.text.furniture import ENDS_SENTENCE

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
PARAGRAPH_NUMBER = re.compile(r"(\d{1,4})\.(?:\s+|(?=[A-Z]))")

_NUMBERED_LINE = re.compile(r"^ *(\d{1,4})\.\s+[A-Z]", re.MULTILINE)
_LEAST_NUMBERED = 2
_LONGEST_NUMBERED = 6000
_LARGEST_GAP = 3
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


def numbered_paragraphs(text: str) -> list[Span]:
    """Where paragraphs are numbered in order, a quotation or a list belongs to the numbered one before it."""
    blocks = paragraphs(text)
    starts = sorted({start for start, _ in blocks} | {match.start(1) for match in _NUMBERED_LINE.finditer(text)})
    numbers = {start: int(match[1]) for start in starts if (match := PARAGRAPH_NUMBER.match(text, start))}
    openings = [list(numbers)[place] for place in counting_run(list(numbers.values()))]
    if len(openings) < _LEAST_NUMBERED or len(text) > _LONGEST_NUMBERED * len(openings):
        return blocks
    before = [(start, min(end, openings[0])) for start, end in blocks if start < openings[0]]
    spans = before + list(pairwise([*openings, len(text)]))
    return [(start, start + len(text[start:end].rstrip())) for start, end in spans]


def counting_run(numbers: list[int]) -> list[int]:
    """The places of the longest run that counts up. It passes over the numbers of quoted texts, and small gaps."""
    best: dict[int, tuple[int, int]] = {}
    previous = []
    for place, number in enumerate(numbers):
        length, before = max(best.get(number - gap, (0, -1)) for gap in range(1, _LARGEST_GAP + 1))
        previous.append(before)
        if length + 1 > best.get(number, (0, -1))[0]:
            best[number] = (length + 1, place)
    run, place = [], max(best.values(), default=(0, -1))[1]
    while place >= 0:
        run.append(place)
        place = previous[place]
    return run[::-1]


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
