"""Case citations, and the other authorities that eyecite knows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from eyecite.models import CitationToken, SupraToken
from eyecite.tokenizers import default_tokenizer

from pincite.citations.bluebook import BLANK
from pincite.citations.case_names import name_before

# A number before a capital is the volume of a parallel citation, not a pin.
_PAGES = r"(?:\*?\d{1,5}(?:\s?[-–]\s?\d{1,5})?(?!\d|\s[A-Z])|_+|-{2,})"
_PIN = rf"(?:,\s?(?:at\s|and\s|&\s)?{_PAGES}|,?\s(?:&\s|and\s)?nn?\.\s?\d+)*"
# The pins and the court-and-year parenthetical after a citation's first page.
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
    """`text` is one paragraph, on one line.

    Only eyecite's tokenizer is used. Its get_citations spends most of its time guessing courts, and logs the text.
    """
    for offset in range(0, len(text), _PIECE):
        first = max(offset - _OVERLAP, 0)
        piece = text[first : offset + _PIECE + _OVERLAP]
        for _, token in default_tokenizer.tokenize(piece)[1] if re.search(r"\d|supra", piece) else ():
            start, end = first + token.start, first + token.end
            if not offset <= start < offset + _PIECE:
                continue
            if isinstance(token, CitationToken):
                yield _citation(token, text, start, end)
            elif isinstance(token, SupraToken):
                begins, name = name_before(text, start, short=True) or (start, "")
                yield Found("supra", begins, _tail(text, start + len(text[start:end].rstrip(",.;:)"))).end(), "", name)


def _citation(token: CitationToken, text: str, start: int, end: int) -> Found:
    editions = token.exact_editions or token.variation_editions
    sources = {edition.reporter.source for edition in editions}
    if "reporters" not in sources:
        return Found("law" if "laws" in sources else "journal", start, end, text[start:end])
    spellings = {edition.short_name for edition in editions}
    reporter = spellings.pop() if len(spellings) == 1 else token.groups["reporter"]
    volume, page = f"{token.groups.get('volume') or ''} {reporter}".strip(), token.groups.get("page") or BLANK
    begins, name = name_before(text, start, short=token.short) or (start, "")
    tail = _tail(text, end)
    return Found(
        "short" if token.short else "full",
        begins,
        tail.end(),
        volume if token.short else f"{volume} {page}",
        name,
        int(page) if page.isdecimal() and len(page) < 10 else None,
        (tail["court"] or "").strip(),
        int(tail["year"]) if tail["year"] else None,
    )


def _tail(text: str, position: int) -> re.Match[str]:
    match = _TAIL.match(text, position)
    assert match  # every part of it is optional
    return match
