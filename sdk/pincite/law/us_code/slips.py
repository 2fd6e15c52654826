"""What is meant for a citation of the Code, but cannot be read as one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pincite.law.us_code.numbers import MARK, is_section_number
from pincite.law.us_code.references import CODE, DECIMAL_PART, TITLE, references
from pincite.text.cleaning import Span

# A scanner or a typist may put l, I or O for a digit.
_NUMBER = r"(?P<number>(?:[lIO]{1,2}(?=\d))?\d[A-Za-z\d]{0,12}(?:[-–][lI]?\d[A-Za-z\d]{0,6}){0,2})"
_PATH = r"(?:\(\w{1,4}\)){0,8}"
_FIRST = re.compile(
    rf"(?=\d){TITLE},?\s*{CODE},?\s*(?P<mark>{MARK}|\$)?\s*{_NUMBER}(?P<decimal>{DECIMAL_PART}|,\d{{3}}\b)?{_PATH}"
)
_NEXT = re.compile(rf"(?:,\s|,?\s(?:and|or|&)\s){_NUMBER}{_PATH}")
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_STRAY = re.compile(
    rf"(?=[\d§U])(?P<sign>(?<!\d)\d{{1,3}}\s?{CODE}(?:\s?(?:§+|¶|ch(?:apter|\.)))?|§+"
    r"|(?:(?<!\d)\d{1,2}\sU\.?\s?C\.?\s?S\.?|\bU\.\s?S\.\s?C\.)(?=\s?\d))"  # letters out of order, or no title
    rf"(?:\s?[\w(\[](?:[\w()\[\]-]|\.(?=\d)){{0,20}})?"
)


@dataclass(frozen=True)
class Misprint:
    """A section number of a shape that the Code never uses: "1983ab", "l983", "1983.5"."""

    start: int
    end: int
    title: int
    number: str


def misprinted_sections(text: str) -> Iterator[Misprint]:
    """Only those whose title is given, since other codes number their sections in other ways."""
    for match in _FIRST.finditer(text):
        decimal = match["decimal"] or ""
        if decimal.startswith(",") and len(match["number"]) > 2:
            decimal = ""  # a list without spaces, not a comma among the thousands
        if decimal.startswith(",") and (match["mark"] or "").endswith(("§§", "s")):
            decimal = ""
        if decimal or not _is_well_formed(match["number"]):
            yield Misprint(match.start(), match.end(), int(match["title"]), match["number"] + decimal)
    for reference in references(text):
        following = _NEXT.match(text, reference.end)
        if reference.title and following and not _is_well_formed(following["number"]):
            yield Misprint(following.start("number"), following.end(), reference.title, following["number"])


def stray_signs(text: str) -> Iterator[Span]:
    """Each section sign and each title of the Code, first with the word after it and then alone."""
    for match in _STRAY.finditer(text):
        yield match.span()
        yield match.span("sign")


def _is_well_formed(number: str) -> bool:
    return bool(_ORDINAL.fullmatch(number)) or all(is_section_number(part) for part in re.split("[-–]", number))
