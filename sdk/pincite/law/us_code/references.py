"""Find every mention of a section number, whatever law it belongs to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pincite.law.us_code.numbers import MARK, Item, read_items

# U.S.C., U.S.C.A. and U.S.C.S., with or without stops and spaces, or the name in full.
CODE = (
    r"(?i:U\.?\s?S\.?\s?C(?:ode\b(?:\s+Ann\.)?|\.?\s?[AS]\.(?=\s*(?:§|sec|app))|\.?[AS]\b\.?|\b\.?|(?=\d))"
    r"|United\s+States\s+Code(?:\s+Annotated)?)"
)
# A reporter's page number, which may fall anywhere in a citation.
_STAR_PAGE = r"(?:\*\d{1,5}\s+)?"
TITLE = r"(?<![\d§$*])(?P<title>[1-9]\d?)"
_APPENDIX = r"(?i:app(?:endix|x)?\b\.?)"
# The ".2" of "§ 1630.2". Before a new sentence, a stop and digits are a footnote's call.
DECIMAL_PART = r"\.\d{1,4}(?=[.,;:()]|\s[a-z(])|\.\d{3,4}"
# Up to the first digit of "42 U.S.C. § 1983", "Title 42, section 1983" or "§ 1983".
_OPENING = re.compile(
    r"(?=[\d§U]|[Ss][EeUu][CcBb]|[Tt][Ii][Tt])"  # lets the search skip most characters cheaply
    rf"(?:(?:\b(?i:title)\s+)?{TITLE},?\s*{_STAR_PAGE}(?:of\s+the\s+)?(?P<appendix_before>{_APPENDIX}\s*)?{CODE}"
    rf"(?P<appendix>,?\s*{_APPENDIX}(?:\s*\d\b,?(?=\s*§))?)?(?:,|:(?=\s*§))?\]?\s*{_STAR_PAGE}(?:at\s+(?=§))?"
    rf"(?P<mark>{MARK}|(?i:ss?\b\.?)|[$'’]{{1,2}}|¶)?"  # scanners and old fonts turn § into $, ¶ or '
    rf"|(?P<code_first>\b{CODE},?\s+)?\b(?i:title|(?(code_first)tit\.|title))\s+(?P<bare_title>[1-9]\d?),?\s+"
    rf"(?P<title_mark>{MARK})"
    rf"|(?P<lone_mark>{MARK}))\s*{_STAR_PAGE}\]?(?=\d)"
)
# "of title 28", ", title 28, United States Code" or "of 28 U.S.C.", unless that has a section of its own.
_OF_TITLE = re.compile(
    rf"(?:,?\s+(?i:of|in)|,)\s+(?:(?P<word>(?i:title))\s+)?(?P<title>[1-9]\d?)\b"
    rf"(?P<code>,?\s*(?i:of\s+the\s+)?{CODE})?"
)
# "of the United States Code", after a title and section or before the title.
_OF_THE_CODE = re.compile(rf",?\s+(?i:of\s+the\s+)?{CODE}(?:,?\s+(?i:title)\s+(?P<title>[1-9]\d?)\b)?")
_OWN_SECTION = re.compile(rf"\.?,?\s*(?:{_APPENDIX}\s*)?(?:{MARK}|[\d$¶]|[lI]\d|(?i:ss?\b))")
_DECIMAL_PART = re.compile(DECIMAL_PART)
_OF_OTHER_CODE = re.compile(r",?\s+of\s+(?:the\s+)?[A-Z]")
_PLURAL = re.compile(r"§\s?§|(?i:(?:sections|secs|ss)\b)")
_DECIMALS = re.compile(r"(?:[.:]\d[\w-]*)+(?:\(\w{1,4}\))*")
# "(2018)", "(West 2004)" or "(Supp. V 1999)".
_EDITION = re.compile(r"\s?\((?=[^()]{0,40}\b(?:1[89]|20)\d\d\b|Supp)(?:West|Lexis|Supp|\d{4})[^()]{0,40}\)")


@dataclass(frozen=True)
class Reference:
    """A section sign with its numbers, before it is known which law they belong to."""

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
    """Each section sign or title of the Code, with the numbers that follow it."""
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
    end = items[-1].end
    title = opening["title"] or opening["bare_title"]
    names_code = opening["title"] is not None or opening["code_first"] is not None
    # A dot and digits after a bracket is a footnote call, not part of the number.
    decimals = None if text[end - 1] == ")" else _DECIMALS.match(text, end)
    if names_code and not _DECIMAL_PART.match(text, end):
        decimals = None
    if decimals:
        end = decimals.end()
    elif not names_code and (of_title := _title_after(text, end)):
        title = of_title["title"]
        end = of_title.end()
        names_code = of_title["code"] is not None
    elif not names_code and (of_code := _OF_THE_CODE.match(text, end)) and (title or of_code["title"]):
        title = title or of_code["title"]
        end = of_code.end()
        names_code = True
    is_of_other_code = bool(title) and not names_code and _OF_OTHER_CODE.match(text, end) is not None
    items[0] = replace(items[0], start=opening.start())
    items[-1] = replace(items[-1], end=end)
    edition = _EDITION.match(text, end)
    return Reference(
        start=opening.start(),
        end=edition.end() if edition else end,
        items=tuple(items),
        title=int(title) if title else None,
        appendix=bool(opening["appendix"] or opening["appendix_before"]),
        names_code=names_code,
        foreign=decimals is not None or is_of_other_code,
    )


def _title_after(text: str, position: int) -> re.Match[str] | None:
    match = _OF_TITLE.match(text, position)
    if match is None:
        return None
    if match["code"] is None:
        says_of = match[0].lstrip(", \n").lower().startswith("of")
        return match if match["word"] and says_of else None
    return None if _OWN_SECTION.match(text, match.end()) else match
