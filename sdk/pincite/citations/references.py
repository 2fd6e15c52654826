"""Find every mention of a section number, whatever law it belongs to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pincite.citations.numbers import MARK, Item, read_items

# U.S.C., U.S.C.A. and U.S.C.S., with or without stops and spaces, or the name in full.
_CODE = (
    r"(?i:U\.?\s?S\.?\s?C(?:ode\b(?:\s+Ann\.)?|\.?\s?[AS]\.(?=\s*(?:§|sec|app))|\.?[AS]\b\.?|\b\.?|(?=\d))"
    r"|United\s+States\s+Code(?:\s+Annotated)?)"
)
# Up to the first digit of "42 U.S.C. § 1983", "Title 42, section 1983" or "§ 1983".
_OPENING = re.compile(
    r"(?=[\d§]|[Ss][EeUu][CcBb]|[Tt][Ii][Tt])"  # lets the search skip most characters cheaply
    rf"(?:(?:\b(?i:title)\s+)?(?<![\d§$])(?P<title>[1-9]\d?),?\s*(?:of\s+the\s+)?{_CODE}"
    rf"(?P<appendix>,?\s*(?i:app(?:endix|x)?\b\.?)(?:\s*\d\b,?(?=\s*§))?)?,?\]?\s*(?:at\s+(?=§))?"
    rf"(?P<mark>{MARK}|(?i:ss?\b\.?))?"
    rf"|\b(?i:title)\s+(?P<bare_title>[1-9]\d?),?\s+(?P<title_mark>{MARK})"
    rf"|(?P<lone_mark>{MARK}))\s*\]?(?=\d)"
)
_OF_TITLE = re.compile(rf",?\s+of\s+(?i:title)\s+([1-9]\d?)\b(?:,?\s+(?:of\s+the\s+)?({_CODE}))?")
_OF_OTHER_CODE = re.compile(r",?\s+of\s+(?:the\s+)?[A-Z]")
_PLURAL = re.compile(r"§\s?§|(?i:(?:sections|secs|ss)\b)")
_DECIMALS = re.compile(r"(?:[.:]\d[\w-]*)+(?:\(\w{1,4}\))*")
# "(2018)", "(West 2004)" or "(Supp. V 1999)".
_EDITION = re.compile(r"\s?\((?=[^()]{0,40}\b(?:1[89]|20)\d\d\b|Supp)(?:West|Lexis|Supp|\d{4})[^()]{0,40}\)")


@dataclass(frozen=True)
class Reference:
    start: int
    end: int
    items: tuple[Item, ...]
    title: int | None
    """Set when the words themselves name a title."""
    appendix: bool = False
    names_code: bool = False
    foreign: bool = False
    """Numbered as the Code never is (§ 1630.2), or a title of some other code."""


def references(text: str) -> Iterator[Reference]:
    position = 0
    while opening := _OPENING.search(text, position):
        mark = opening["mark"] or opening["title_mark"] or opening["lone_mark"] or ""
        items = read_items(text, opening.end(), plural=_PLURAL.search(mark) is not None)
        position = opening.end()
        if items:
            reference = _reference(text, opening, items)
            position = reference.end
            yield reference


def _reference(text: str, opening: re.Match[str], items: list[Item]) -> Reference:
    end, title = items[-1].end, opening["title"] or opening["bare_title"]
    names_code, foreign = opening["title"] is not None, False
    if not names_code:
        if decimals := _DECIMALS.match(text, end):
            # A dot and digits after a bracket is a footnote call, not part of the number.
            foreign = text[end - 1] != ")"
            end = decimals.end() if foreign else end
        elif of_title := _OF_TITLE.match(text, end):
            title, end, names_code = of_title[1], of_title.end(), of_title[2] is not None
        foreign |= bool(title and not names_code and _OF_OTHER_CODE.match(text, end))
    items[0] = replace(items[0], start=opening.start())
    items[-1] = replace(items[-1], end=end)
    edition = _EDITION.match(text, end)
    return Reference(
        opening.start(),
        edition.end() if edition else end,
        tuple(items),
        int(title) if title else None,
        opening["appendix"] is not None,
        names_code,
        foreign,
    )
