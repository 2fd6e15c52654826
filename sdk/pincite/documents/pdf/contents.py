"""Find the entries of tables of contents and authorities, which end in the pages that they refer to."""

import re
from itertools import pairwise

from pincite.documents.pdf.page import SLACK, Frame, Line

_PAGE = r"(?:[0-9]{1,4}|[ivx]{1,6}|passim)"
_PAGES = re.compile(rf"{_PAGE}(?:(?:, ?| ?[-–] ?| ?n\. ?){_PAGE}){{0,40}},?", re.IGNORECASE)
_LEADER = re.compile(r"(?:[.…·_] ?){2,}")
_LONG_LEADER = 5  # an ellipsis has up to four dots
_FEWEST_ENTRIES = 3
_WIDE_GAP = 2  # times the type's size
_MOST_ENTRY_LINES = 8
_FULL_LINE = 0.7  # of the entry's width
_GOES_ON = re.compile(r"(?:[,;&-]|\b(?:v\.|of|the|and|to|for|in|re))$", re.IGNORECASE)


def entries_of(frame: Frame) -> list[list[Line]]:
    """Each entry's lines. The headings between entries belong to none."""
    ends = [index for index, line in enumerate(frame.lines) if _leader_length(line) or _has_gap_before_pages(line)]
    if len(ends) < _FEWEST_ENTRIES:
        ends = [index for index in ends if _leader_length(frame.lines[index]) >= _LONG_LEADER]
    entries = []
    taken = -1
    for end in ends:
        if end <= taken:
            continue
        earliest = max(taken + 1, end - _MOST_ENTRY_LINES)
        start = end
        while start > earliest and _wraps(frame.lines[start - 1], frame.lines[start], frame):
            start -= 1
        # A long list of pages wraps too.
        while end + 1 < len(frame.lines) and _PAGES.fullmatch(frame.lines[end + 1].text.lstrip(". ")):
            end += 1
        entries.append(frame.lines[start : end + 1])
        taken = end
    return entries


def _leader_length(line: Line) -> int:
    """How many dots lead to the pages at the end of the line, or 0."""
    leaders = list(_LEADER.finditer(line.text))
    if not leaders or not _PAGES.fullmatch(line.text, leaders[-1].end()):
        return 0
    return len(leaders[-1][0].replace(" ", "").replace("…", "..."))


def _has_gap_before_pages(line: Line) -> bool:
    gaps = [
        index
        for index, (before, word) in enumerate(pairwise(line.words), start=1)
        if word.left - before.right > _WIDE_GAP * line.size
    ]
    return bool(gaps and _PAGES.fullmatch(" ".join(word.text for word in line.words[gaps[-1] :])))


def _wraps(above: Line, line: Line, frame: Frame) -> bool:
    """Whether a line goes on with the one above, and does not follow a heading such as "Cases"."""
    if line.left < above.left - SLACK or not 0 < above.baseline - line.baseline < 3 * line.size:
        return False
    if _GOES_ON.search(above.text[-8:]) or line.text[:1].islower():
        return True
    if above.is_bold and not line.is_bold:
        return False
    widest_gap = max((word.left - before.right for before, word in pairwise(above.words[1:])), default=0)
    is_spread = widest_gap > _WIDE_GAP * above.size or above.text.endswith(("Page", "Page(s)", "Pages"))
    is_full = above.right - frame.left > _FULL_LINE * (frame.right - frame.left)
    is_named_case = " v. " in above.text and line.left > above.left + SLACK
    return (is_full or is_named_case) and not is_spread
