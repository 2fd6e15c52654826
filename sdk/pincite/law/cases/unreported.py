"""Cases that are cited without a reporter, or with one that cannot be read."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from pincite.law.cases.parties import name_before
from pincite.text.cleaning import Span

# "(5th Cir. 2010)", "(D. Md. Jan. 3, 2022)", or in New York's style "[2d Dept 2009]".
DATED = (
    r"[(\[](?P<court>(?:[A-Z\d][^()\[\]§“”\"]{0,60}?)?)\s?(?<![\d/-])(?<!Act\sof\s)(?P<year>1[6-9]\d\d|20\d\d)\s?[)\]]"
)

_DATE = re.compile(rf",?\s?{DATED}")
_DOCKET_LABEL = r"(?:(?:Civ(?:\.|il)|Crim\.|Case|Adv\.|Bankr\.|C\.\s?A\.)\s(?:A\.\s|Action\s)?)?N[Oo][Ss]?\.\s?"
_DOCKET_NUMBER = (
    r"(?:[A-Z][A-Za-z.]{0,6}[\s-]){0,2}[A-Z]{0,3}\d[\w:]{0,12}(?:(?:\s?[-–]\s?|\s(?:C|Civ|CV|Cr|CR)\.?\s)\w{1,12}){1,6}"
    r"(?:\s?\([A-Z/-]{2,8}\))?"
)
_DOCKET = re.compile(rf"(?=[NCAB])\b{_DOCKET_LABEL}{_DOCKET_NUMBER}")
_DOCKET_TO_DATE = re.compile(r"(?:,[^()]{0,50}?)?(?=\s?\()")
# Where a citation may begin after a name: at a number, a docket number or a year.
_AFTER_NAME = re.compile(rf",\s(?=\S{{0,3}}\d|{_DOCKET_LABEL}|[A-Z][\w.]{{0,6}}\.\s?\d)|,?\s(?={DATED})")
_VERSUS = re.compile(r"\s(?:vs?\.?|V\.)\s|\bIn\s[Rr]e\b|\bEx\s[Pp]arte\b")
# Numbers and abbreviations, with no words of prose among them.
_NOT_PROSE = r"(?:[A-Z\d_—–§¶&*][^\s()\[\];]{0,24}|l\d+,?|at|slip|op\.,?|[a-z]{1,6}\.\S{0,3})"
_UP_TO_DATE = re.compile(rf"{_NOT_PROSE}(?:\s{_NOT_PROSE}){{0,12}}?(?=,?\s?{DATED})")
_VOLUME_AND_PAGE = re.compile(
    r"(?:\[\d{4}\]\s(?:\d{1,2}\s)?|\d{1,4}\s)(?:[A-Z][A-Za-z.'’]{0,12}\s?){1,4}(?:\d{1,2}(?:d|th)\s)?(?:at\s)?\d{1,6}\b"
)
_DOCKET_OR_REPORT = re.compile(rf"{_DOCKET.pattern}|(?=\d)\b{_VOLUME_AND_PAGE.pattern}")
# An abbreviation that is not a month or a supplement, or the Supreme Court's way of naming a court: "CA9", "ED La".
_COURT = re.compile(
    r"\b(?!Jan|Feb|Mar|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec|Supp)[A-Z][A-Za-z]{0,8}\.|Cir\b|\b[NSEWMC]D\b|\bCA\w{1,3}\b"
)
_PINS = re.compile(r"(?:,\s(?:slip\sop\.,?\s)?(?:at\s)?\*?\d{1,5}(?:[-–]\d{1,5})?|,\sslip\sop\.)+$")
_LONGEST_PARTY = 160


@dataclass(frozen=True)
class Unreported:
    """A case that a library cannot look up by its citation."""

    start: int
    end: int
    name: str
    number: str
    """As written: a docket number, or whatever stands in a reporter's place. It may be empty."""
    court: str = ""
    year: int | None = None


def unreported_cases(text: str, taken: list[Span]) -> Iterator[Unreported]:
    """Those outside the spans that are `taken`, which are in order and do not overlap."""
    gaps = _Gaps(taken, len(text))
    named = list(_named(text, gaps))
    yield from named
    gaps = _Gaps(sorted([*taken, *((case.start, case.end) for case in named)]), len(text))
    yield from _nameless(text, gaps)


def is_docket_number(number: str) -> bool:
    """Whether it is such as "No. 21-1234"."""
    return re.match(rf"{_DOCKET_LABEL}|{_DOCKET_NUMBER}(?:,|$)", number) is not None


class _Gaps:
    """The stretches of a text that no citation has taken."""

    def __init__(self, taken: list[Span], length: int) -> None:
        self._starts = [0, *(end for _, end in taken)]
        self._ends = [*(start for start, _ in taken), length]

    def around(self, position: int) -> Span | None:
        place = bisect_right(self._starts, position) - 1
        return (self._starts[place], self._ends[place]) if position < self._ends[place] else None


def _named(text: str, gaps: _Gaps) -> Iterator[Unreported]:
    done = 0
    for versus in _VERSUS.finditer(text):
        gap = gaps.around(versus.start())
        if gap is None or versus.start() < done:
            continue
        floor, limit = gap
        for after_name in _AFTER_NAME.finditer(text, versus.end(), min(versus.end() + _LONGEST_PARTY, limit)):
            case = _case_at(text, after_name.end(), max(floor, done), limit)
            if case and case.start <= versus.start():
                done = case.end
                if not _is_caption(case):
                    yield case
                break


def _is_caption(case: Unreported) -> bool:
    """A filing names its own case in capitals, with a docket number and no date."""
    return case.year is None and is_docket_number(case.number) and case.name.replace(" v", "").isupper()


def _case_at(text: str, position: int, floor: int, limit: int) -> Unreported | None:
    """The case whose name ends at `position`, if what follows looks like a citation."""
    end = _end_of_number(text, position, limit)
    named = None if end is None else name_before(text, position, floor=floor)
    if end is None or named is None:
        return None
    start, name = named
    docket = _DOCKET.match(text, position, end)
    return _dated(text, Unreported(start, end, name, _tidy(docket[0] if docket else text[position:end])), limit)


def _end_of_number(text: str, position: int, limit: int) -> int | None:
    if docket := _DOCKET.match(text, position, limit):
        to_date = _DOCKET_TO_DATE.match(text, docket.end(), limit)
        return to_date.end() if to_date and _DATE.match(text, to_date.end(), limit) else docket.end()
    if number := _UP_TO_DATE.match(text, position, limit) or _VOLUME_AND_PAGE.match(text, position, limit):
        return number.end()
    return position if _DATE.match(text, position, limit) else None


def _nameless(text: str, gaps: _Gaps) -> Iterator[Unreported]:
    """A number with a court and a date is a case, even with one party's name or none."""
    done = 0
    for docket in _DOCKET_OR_REPORT.finditer(text):
        gap = gaps.around(docket.start())
        if gap is None or docket.start() < done:
            continue
        floor, limit = gap
        to_date = _DOCKET_TO_DATE.match(text, docket.end(), limit)
        date = _DATE.match(text, to_date.end(), limit) if to_date else None
        # A report of Congress has a number and a year too, but no court.
        if date and _COURT.search(date["court"]):
            named = name_before(text, docket.start(), short=True, floor=max(floor, done))
            start, name = named if named and text.endswith(", ", 0, docket.start()) else (docket.start(), "")
            done = date.end()
            yield _dated(text, Unreported(start, date.start(), name, _tidy(docket[0])), limit)


def _dated(text: str, case: Unreported, limit: int) -> Unreported:
    date = _DATE.match(text, case.end, limit)
    if date is None:
        return case
    return Unreported(case.start, date.end(), case.name, case.number, _tidy(date["court"]), int(date["year"]))


def _tidy(written: str) -> str:
    return _PINS.sub("", " ".join(written.split()))
