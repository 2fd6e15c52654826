"""From a page's words to its lines, without line numbers, footnote calls, running heads or page numbers."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from pincite.documents.document import call_to
from pincite.text.furniture import PAGE_LABEL

_NOTE_CALL = re.compile(r"(?:\d{1,3}|[*†‡∗]{1,3}),?/?")
# A short footnote can recur at the foot of several pages.
_CITES = re.compile(r"§|\bat \d|\d U\.S|^Id\.")
_LEAST_LINE_NUMBERS = 10
_MARGIN_SHARE = 0.16
_MARGIN_LINES = 4


@dataclass(frozen=True, repr=False)
class PlacedWord:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    spaced: bool
    """Whether white space comes before it."""


@dataclass(frozen=True, repr=False)
class Line:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    first_word_width: float
    note: str | None
    """The raised number with which it opens, as a footnote does."""


@dataclass(frozen=True)
class Rule:
    left: float
    height: float


@dataclass(frozen=True, repr=False)
class Page:
    number: int
    height: float
    lines: list[Line]
    rules: list[Rule]
    pictured: float
    """The share of it that images cover."""


def lines_of(words: list[PlacedWord]) -> list[Line]:
    """In the file's own order, which is the reading order even in columns."""
    rows: list[list[PlacedWord]] = []
    for word in _without_line_numbers(words):
        last = rows[-1][-1] if rows else None
        if last and abs(word.baseline - last.baseline) < 0.7 * max(word.size, last.size) and word.left >= last.left:
            rows[-1].append(word)
        else:
            rows.append([word])
    return [_line(row) for row in rows]


def without_furniture(pages: list[Page]) -> list[Page]:
    """Furniture is what recurs in the top or bottom margin, its numbers aside."""
    margins = [_margin_lines(page) for page in pages]
    repeats = Counter(key for lines in margins for key in {_recurring_part(line) for line in lines})
    least = 2 if len(pages) < 8 else 3

    def is_furniture(line: Line, page: Page) -> bool:
        if PAGE_LABEL.fullmatch(line.text) or (line.text == str(page.number) and not line.note):
            return True
        return repeats[_recurring_part(line)] >= least and not _CITES.search(line.text)

    return [
        replace(page, lines=[line for line in page.lines if not (line in margin and is_furniture(line, page))])
        for page, margin in zip(pages, margins, strict=True)
    ]


def _margin_lines(page: Page) -> list[Line]:
    lines = sorted(page.lines, key=lambda line: line.baseline)
    return [
        line
        for line in lines[:_MARGIN_LINES] + lines[-_MARGIN_LINES:]
        if not _MARGIN_SHARE < line.baseline / max(page.height, 1) < 1 - _MARGIN_SHARE
    ]


def _recurring_part(line: Line) -> tuple[str, int]:
    return re.sub(r"[\d\s]|\b[ivx]+\b", "", line.text), round(line.baseline / 8)


def _line(row: list[PlacedWord]) -> Line:
    main = max(row, key=lambda word: (round(word.size), len(word.text)))
    calls = [word.baseline - main.baseline > 0.15 * main.size and bool(_NOTE_CALL.fullmatch(word.text)) for word in row]
    pieces = [main.text] if len(row) == 1 else [row[0].text * (not calls[0])]
    for (before, word), is_call in zip(pairwise(row), calls[1:], strict=True):
        # PDFium puts a line break after a raised "th" or a call, where the page shows no space.
        apart = word.spaced and (
            abs(word.baseline - before.baseline) < 1 or word.text[0].isalnum() or word.text[0] in "(“§"
        )
        pieces.append(call_to(f"footnote {word.text.rstrip(',/')}") if is_call else " " * apart + word.text)
    note = row[0].text.rstrip(",/") if calls[0] else None
    width = row[0].right - row[0].left
    return Line("".join(pieces).strip(), row[0].left, row[-1].right, main.baseline, main.size, width, note)


def _without_line_numbers(words: list[PlacedWord]) -> list[PlacedWord]:
    """Pleading paper: a column of numbers, left of all the text, that count up down the page."""
    lefts = sorted(word.left for word in words if word.text[0].isalpha())
    margin = lefts[len(lefts) // 50] if lefts else 0
    column = [word for word in words if word.text.isdecimal() and len(word.text) < 3 and word.right < margin]
    numbers = [int(word.text) for word in sorted(column, key=lambda word: -word.baseline)]
    if sum(second == first + 1 for first, second in pairwise(numbers)) < _LEAST_LINE_NUMBERS:
        return words
    numbering = set(column)
    return [word for word in words if word not in numbering]
