"""Take out what a page carries in its top and bottom margins: heads, footers, page numbers and filing stamps."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from pincite.documents.pdf.page import SLACK, Line, Page, is_prose, usual_size, usual_spacing
from pincite.text.furniture import CITES, PAGE_LABEL

_ROMAN = r"\b(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})\b(?![.’'])"
_NUMBER = re.compile(rf"[0-9]{{1,12}}|{_ROMAN}")
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10}
_TYPED_NOTE = re.compile(r"(?:\d{1,3}\.?|\*+)? ?(?:Id\.|Ibid|See |Cf\. )")
_TITLE_AND_PAGE = re.compile(r" [-–—|] (?:Page |PAGE )?\d{1,3}(?: [A-Z]|$)|^(?:Page |PAGE )?\d{1,3} [-–—|] [A-Z]{3}")
_LEADER = re.compile(r"(?:\. ?){5}")

# Shares of the page's height, from its top or bottom.
_MARGIN = 0.2
_FOOTER_MARGIN = 0.12
_OUTER_MARGIN = 0.075

_MOST_MARGIN_LINES = 10
_PAGES_APART = (-2, -1, 1, 2)  # facing pages can have different heads
_MOST_DRIFT = 30  # in points
_SMALLER = 0.7
_WIDE_GAP = 1.4  # times the usual spacing


@dataclass(frozen=True, repr=False)
class _Candidate:
    """A line near the top or the bottom of a page."""

    line: Line
    page: Page
    at_top: bool
    depth: float
    """How far it is from that edge."""
    wording: str
    """Its text without numbers and spaces."""
    numbers: list[int]
    stands_apart: bool
    """Whether a wide gap parts it from the text further in."""


def without_running_heads(pages: list[Page]) -> list[Page]:
    """A running head recurs at the same height on a page nearby, changed only in numbers that count the pages."""
    body_size = usual_size(line for page in pages for line in page.lines)
    candidates = [candidate for page in pages for candidate in _candidates(page)]
    by_page = defaultdict(list)
    pages_with = defaultdict(set)
    for candidate in candidates:
        by_page[candidate.page.number, candidate.wording].append(candidate)
        pages_with[candidate.wording].add(candidate.page.number)

    heads = []
    for candidate in candidates:
        nearby = (by_page.get((candidate.page.number + step, candidate.wording), []) for step in _PAGES_APART)
        repeats = [other for others in nearby for other in others if _repeats(candidate, other)]
        on_most_pages = 2 * len(pages_with[candidate.wording]) > len(pages)
        if _is_label(candidate) or _is_running(candidate, repeats, body_size, on_most_pages):
            heads.append(candidate)

    dropped = {head.line for head in heads} | _companions(heads, candidates)
    return [replace(page, lines=[line for line in page.lines if line not in dropped]) for page in pages]


def _candidates(page: Page) -> list[_Candidate]:
    from_top = sorted(page.lines, key=lambda line: -line.baseline)
    spacing = usual_spacing([from_top])
    notes = _note_lines(from_top)
    candidates = []
    for at_top, lines in ((True, from_top), (False, from_top[::-1])):
        for index, line in enumerate(lines[:_MOST_MARGIN_LINES]):
            depth = page.height - line.baseline if at_top else line.baseline
            if depth > _MARGIN * page.height or line in notes or _LEADER.search(line.text):
                continue
            inner = lines[min(index + 1, len(lines) - 1)]
            stands_apart = abs(line.baseline - inner.baseline) > _WIDE_GAP * min(spacing, 2 * line.size)
            wording = "".join(_NUMBER.sub("", line.text).split())
            numbers = [_value(number) for number in _NUMBER.findall(line.text)]
            candidates.append(_Candidate(line, page, at_top, depth, wording, numbers, stands_apart))
    return candidates


def _note_lines(from_top: list[Line]) -> set[Line]:
    """The same short footnote can recur at the foot of several pages."""
    notes = set()
    above = None
    for line in from_top:
        runs_on = above in notes and above and above.baseline - line.baseline < 1.5 * line.size
        if line.note or _TYPED_NOTE.match(line.text) or (runs_on and above and not above.ends_sentence):
            notes.add(line)
        above = line
    return notes


def _value(number: str) -> int:
    if number.isdecimal():
        return int(number)
    total = sum(_ROMAN_VALUES[letter] for letter in number)
    return total - 2 if number.endswith(("iv", "ix")) else total


def _repeats(candidate: _Candidate, other: _Candidate) -> bool:
    if candidate.at_top != other.at_top or len(candidate.numbers) != len(other.numbers):
        return False
    # A number that counts the pages is evidence enough to allow for a footer that moves a little.
    drift = SLACK if candidate.numbers == other.numbers else _MOST_DRIFT
    if abs(candidate.depth - other.depth) > drift:
        return False
    pages_apart = other.page.number - candidate.page.number
    # Facing pages put the page number at opposite ends of the line.
    return any(
        all(second - first in (0, pages_apart) for first, second in zip(candidate.numbers, numbers, strict=True))
        for numbers in (other.numbers, _rotated(other.numbers, 1), _rotated(other.numbers, -1))
    )


def _rotated(numbers: list[int], steps: int) -> list[int]:
    return numbers[steps:] + numbers[:steps]


def _is_label(candidate: _Candidate) -> bool:
    """Stamps and page numbers are known by their form, so one page is enough."""
    if PAGE_LABEL.fullmatch(candidate.line.text):
        return True
    is_low = not candidate.at_top and candidate.depth < _FOOTER_MARGIN * candidate.page.height
    if is_low and _TITLE_AND_PAGE.search(candidate.line.text) and not is_prose(candidate.line.text):
        return True
    is_bare_number = not candidate.wording and len(candidate.numbers) == 1
    if not is_bare_number:
        return False
    is_indented = candidate.line.left > candidate.page.width / 3
    return is_indented or candidate.numbers == [candidate.page.number]


def _is_running(candidate: _Candidate, repeats: list[_Candidate], body_size: float, on_most_pages: bool) -> bool:
    if not repeats:
        return False
    line = candidate.line
    if candidate.depth < _OUTER_MARGIN * candidate.page.height:
        return True
    # A line of the body can recur by chance, above all in a form pleading.
    is_small = line.size < body_size - _SMALLER
    if is_prose(line.text) and not is_small and (line.ends_sentence or candidate.at_top):
        return on_most_pages and candidate.stands_apart and not line.ends_sentence
    if any(other.numbers != candidate.numbers for other in repeats):
        return True
    if is_prose(line.text) or CITES.search(line.text) or line.ends_sentence:
        return on_most_pages and (candidate.stands_apart or is_small)
    # The court's name heads both a cover and the page after it.
    return on_most_pages or is_small or len(repeats) > 1 or not candidate.at_top


def _companions(heads: list[_Candidate], candidates: list[_Candidate]) -> set[Line]:
    """Lines that do not recur exactly: a head where the numbering starts again, or a title beside a page number."""
    depths_by_wording = defaultdict(set)
    depths_by_page = defaultdict(list)
    for head in heads:
        depths_by_wording[head.wording, head.at_top].add(round(head.depth))
        depths_by_page[head.page.number, head.at_top].append(head.depth)
    companions = set()
    for candidate in candidates:
        text = candidate.line.text
        if CITES.search(text) or is_prose(text) or not candidate.wording:
            continue
        known_depths = depths_by_wording[candidate.wording, candidate.at_top]
        is_known = any(abs(candidate.depth - depth) < SLACK for depth in known_depths)
        innermost = max(depths_by_page[candidate.page.number, candidate.at_top], default=0)
        is_in_footer = candidate.depth < min(innermost + SLACK, _FOOTER_MARGIN * candidate.page.height)
        if is_known or (is_in_footer and innermost and not candidate.at_top):
            companions.add(candidate.line)
    return companions
