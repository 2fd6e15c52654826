"""Paragraphs and sentences, as spans of cleaned text."""

import re
from itertools import pairwise
from statistics import median_high

from pincite.text.cleaning import Span, clean
from pincite.text.furniture import ends_sentence

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
PARAGRAPH_NUMBER = re.compile(r"(\d{1,4})\.(?:\s+|(?=[A-Z]))")

_NUMBERED_LINE = re.compile(r"^ *(\d{1,4})\.\s+[A-Z]", re.MULTILINE)
_LEAST_NUMBERED = 2
_LONGEST_NUMBERED = 6000
_LARGEST_GAP = 3
_WIDEST_WRAPPED_LINE = 130
_NARROWEST_WRAPPED_LINE = 30
# A text counts as wrapped if at least one line in this many stops in the middle of a sentence.
_LINES_FOR_EACH_WRAPPED = 8
_FEWEST_DOUBLE_SPACED_LINES = 3
# The shares of the width below which a line ends its paragraph: any line, and one that ends a sentence.
_SHORT_LINE = 0.5
_SHORT_CLOSED_LINE = 0.85
_NUMBERED_ITEM = re.compile(r"\d+[.)] ")
_NO_RUN = (0, -1)


def paragraphs(text: str) -> list[Span]:
    """A blank line ends a paragraph, and so does a line end that is not hard wrapping."""
    lines = list(_LINE.finditer(text))
    wrapping = _Wrapping(text, lines)
    spans = []
    first = 0
    for number, line in enumerate(lines):
        if number == len(lines) - 1 or wrapping.ends_paragraph(number):
            spans.append((lines[first].start(), line.end()))
            first = number + 1
    return spans


class _Wrapping:
    """How wide a text is wrapped and how it is spaced, as the lines that stop in the middle of a sentence show."""

    def __init__(self, text: str, lines: list[re.Match[str]]) -> None:
        self._lines = [line[0] for line in lines]
        self._gaps = [text[line.end() : following.start()] for line, following in pairwise(lines)]
        self._width = 0
        self._is_double_spaced = False

        wrapped = [number for number in range(len(self._gaps)) if self._is_wrapped(number)]
        if wrapped and len(wrapped) * _LINES_FOR_EACH_WRAPPED >= len(lines):
            self._width = median_high(len(self._lines[number]) for number in wrapped)
            spaced = [number for number in wrapped if self._precedes_blank_line(number)]
            self._is_double_spaced = len(wrapped) >= _FEWEST_DOUBLE_SPACED_LINES and len(spaced) > len(wrapped) / 2

    def ends_paragraph(self, number: int) -> bool:
        """Whether a paragraph ends with this line, which is not the last."""
        line = self._lines[number]
        following = self._lines[number + 1]
        initial = following[0]
        is_closed = ends_sentence(line)
        is_too_wide = len(line) > _WIDEST_WRAPPED_LINE
        if initial == "§" or (initial.islower() and not is_closed):
            return False
        if self._precedes_blank_line(number) and (is_too_wide or not self._is_double_spaced):
            return True
        if initial.islower() or (initial.isdigit() and not _NUMBERED_ITEM.match(following)):
            return False
        if is_too_wide or self._width < _NARROWEST_WRAPPED_LINE:
            return is_closed and not line.endswith(" v.")

        # If the next word would have fitted, the writer ended the line.
        next_word = following.split(maxsplit=1)[0]
        filled = (len(line) + len(next_word)) / self._width
        if filled < _SHORT_LINE:
            return True
        next_is_indented = self._indent(number + 1) > self._indent(number) + 1
        return is_closed and (next_is_indented or filled < _SHORT_CLOSED_LINE)

    def _is_wrapped(self, number: int) -> bool:
        line = self._lines[number]
        goes_on = self._lines[number + 1][0].islower()
        return goes_on and not ends_sentence(line) and len(line) <= _WIDEST_WRAPPED_LINE

    def _precedes_blank_line(self, number: int) -> bool:
        return self._gaps[number].count("\n") > 1

    def _indent(self, number: int) -> int:
        if number == 0:
            return 0
        return len(self._gaps[number - 1].rpartition("\n")[2])


def numbered_paragraphs(text: str) -> list[Span]:
    """Where paragraphs are numbered in order, a quotation or a list belongs to the numbered one before it."""
    blocks = paragraphs(text)
    starts = sorted({start for start, _ in blocks} | {match.start(1) for match in _NUMBERED_LINE.finditer(text)})
    numbers = {start: int(match[1]) for start in starts if (match := PARAGRAPH_NUMBER.match(text, start))}
    numbered_starts = list(numbers)
    openings = [numbered_starts[place] for place in counting_run(list(numbers.values()))]
    if len(openings) < _LEAST_NUMBERED or len(text) > _LONGEST_NUMBERED * len(openings):
        return blocks
    before = [(start, min(end, openings[0])) for start, end in blocks if start < openings[0]]
    spans = before + list(pairwise([*openings, len(text)]))
    return [(start, start + len(text[start:end].rstrip())) for start, end in spans]


def counting_run(numbers: list[int]) -> list[int]:
    """The places of the longest run that counts up. It passes over the numbers of quoted texts, and small gaps."""
    # For each number, the length of the longest run that ends with it, and the place where that run ends.
    best: dict[int, tuple[int, int]] = {}
    previous = []
    for place, number in enumerate(numbers):
        length, before = max(best.get(number - gap, _NO_RUN) for gap in range(1, _LARGEST_GAP + 1))
        previous.append(before)
        if length + 1 > best.get(number, _NO_RUN)[0]:
            best[number] = (length + 1, place)
    run = []
    _, place = max(best.values(), default=_NO_RUN)
    while place >= 0:
        run.append(place)
        place = previous[place]
    return run[::-1]


def sentences(text: str) -> list[Span]:
    """The span of each sentence. None runs from one paragraph into the next."""
    return [span for start, end in paragraphs(text) for span in sentences_within(text, start, end)]


def sentences_within(text: str, start: int, end: int) -> list[Span]:
    """The sentences of one paragraph, without the space around them."""
    import nupunkt  # slow to import, and a short passage is never split

    paragraph = text[start:end].replace("\n", " ")
    spans = []
    for first, last in nupunkt.sent_spans(paragraph):
        sentence = paragraph[first:last]
        if sentence.strip():
            leading_space = len(sentence) - len(sentence.lstrip())
            spans.append((start + first + leading_space, start + first + len(sentence.rstrip())))
    return spans


def reflowed(text: str) -> str:
    """A line for each paragraph, with a blank line between."""
    cleaned = clean(text).text
    return "\n\n".join(" ".join(cleaned[start:end].split()) for start, end in paragraphs(cleaned))
