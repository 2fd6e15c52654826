"""From a page's words to its lines, with footnote calls marked."""

import re
from itertools import pairwise

from pincite.documents.document import call_to
from pincite.documents.pdf.page import Line, Word

_NOTE_CALL = re.compile(r"(?:\d{1,3}|[*†‡∗]{1,3}),?/?")

# In multiples of the type's size.
_SAME_LINE = 0.7
_RAISED = 0.15
_WIDEST_KERN = 0.15
_FULL_SIZE = 0.85


def lines_of(words: list[Word]) -> list[Line]:
    """The lines in the file's own order."""
    rows: list[list[Word]] = []
    for word in words:
        if rows and _follows(word, rows[-1][-1]):
            rows[-1].append(word)
        else:
            rows.append([word])
    return [line_of(row) for row in rows]


def line_of(words: list[Word]) -> Line:
    """One line of these words. A raised number opens a footnote if it comes first, and calls one otherwise."""
    main = max(words, key=lambda word: (round(word.size), len(word.text)))
    note = _raised_label(words[0], words[1], main) if len(words) > 1 else None
    pieces = [] if note else [words[0].text]
    neighbour = words[1] if note else words[0]
    for before, word in pairwise(words):
        if label := _raised_label(word, neighbour, main):
            pieces.append(call_to(f"footnote {label}"))
            continue
        if _is_spaced(word, before):
            pieces.append(" ")
        pieces.append(word.text)
        neighbour = word
    # On a crooked scan the baseline climbs, so every line's is taken at the same end.
    baseline = next(word.baseline for word in words if word.size >= _FULL_SIZE * main.size)
    return Line(words, "".join(pieces).strip(), baseline, main.size, note)


def _follows(word: Word, last: Word) -> bool:
    rise = word.baseline - last.baseline
    # A drop is measured by the word's own size: the next footnote's small, raised number is not far below.
    is_level = -_SAME_LINE * word.size < rise < _SAME_LINE * max(word.size, last.size)
    return is_level and word.left >= last.left


def _raised_label(word: Word, neighbour: Word, main: Word) -> str | None:
    if _NOTE_CALL.fullmatch(word.text) and _is_raised(word, neighbour) and _is_raised(word, main):
        return word.text.rstrip(",/")
    return None


def _is_raised(word: Word, other: Word) -> bool:
    """OCR sets words of one line a little above and below each other, but does not make them smaller."""
    least = _RAISED if word.size < _FULL_SIZE * other.size else 2 * _RAISED
    return word.baseline - other.baseline > least * other.size


def _is_spaced(word: Word, before: Word) -> bool:
    # PDFium puts a line break before or after a raised "th" or a call, whether or not the page shows a space.
    if word.left - before.right > _WIDEST_KERN * word.size and word.baseline != before.baseline:
        return True
    if _is_raised(word, before):
        return False
    if _is_raised(before, word):
        return word.spaced and word.text[0].isalnum()
    return word.spaced
