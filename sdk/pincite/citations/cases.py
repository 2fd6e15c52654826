"""Case citations, and the other authorities that eyecite knows."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from eyecite import get_citations, models

from pincite.citations.case_names import name_before

# Its warnings quote the text that it was given.
_log = logging.getLogger("eyecite")
_log.propagate = False
_log.addHandler(logging.NullHandler())

_PAGES = r"\*?\d{1,5}(?:\s?[-–]\s?\d{1,5})?(?!\d|\s[A-Z])"
_PIN = rf"(?:,\s?(?:at\s|and\s|&\s)?{_PAGES}|,?\s(?:&\s|and\s)?nn?\.\s?\d+)*"
_TAIL = re.compile(
    rf"(?:\s?[-–]\s?\d+)?(?P<pin>{_PIN})(?:\s?\((?P<court>[^()]{{0,50}}?)\s?(?P<year>1[7-9]\d\d|20\d\d)\))?"
)
# eyecite's time grows faster than the text, so a long paragraph is read in overlapping pieces.
_PIECE, _OVERLAP = 4000, 120


@dataclass(frozen=True)
class Found:
    form: Literal["full", "short", "supra", "law", "journal"]
    start: int
    end: int
    citation: str
    """Without a pin: "436 U.S. 658", or for a short form "436 U.S."."""
    name: str = ""
    page: int | None = None
    """The first page of a full citation; the pin of a short one."""
    court: str = ""
    year: int | None = None


def read_cases(text: str) -> Iterator[Found]:
    """`text` is one paragraph, on one line."""
    for offset in range(0, len(text), _PIECE):
        first = max(offset - _OVERLAP, 0)
        piece = text[first : offset + _PIECE + _OVERLAP]
        for citation in get_citations(piece) if re.search(r"\d|supra", piece) else ():
            start, end = first + citation.token.start, first + citation.token.end
            if offset <= start < offset + _PIECE and (found := _found(citation, text, start, end)):
                yield found


def _found(citation: models.CitationBase, text: str, start: int, end: int) -> Found | None:
    if isinstance(citation, models.FullLawCitation):
        return Found("law", start, end, text[start:end])
    if isinstance(citation, models.FullJournalCitation):
        return Found("journal", start, end, text[start:end])
    if not isinstance(citation, models.CaseCitation | models.SupraCitation):
        return None
    is_full = isinstance(citation, models.FullCaseCitation)
    begins, name = name_before(text, start, short=not is_full) or (start, "")
    if isinstance(citation, models.SupraCitation):
        end = start + len(text[start:end].rstrip(",.;)"))
    tail = _TAIL.match(text, end)
    assert tail  # every part of it is optional
    if isinstance(citation, models.SupraCitation):
        return Found("supra", begins, tail.end(), "", name)
    page = citation.groups.get("page") or "___"
    volume = f"{citation.groups.get('volume') or ''} {citation.corrected_reporter()}".strip()
    return Found(
        "full" if is_full else "short",
        begins,
        tail.end(),
        f"{volume} {page}" if is_full else volume,
        name,
        int(page) if page.isdecimal() else None,
        (tail["court"] or "").strip(),
        int(tail["year"]) if tail["year"] else None,
    )
