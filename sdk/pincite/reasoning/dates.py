"""Dates in text, each as the days that it could mean, and the time between two of them."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from fractions import Fraction

import numpy as np

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t(?:ember)?)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_YEAR = r"(?:1[89]|2[01])\d\d\b"
_DATE = re.compile(
    rf"\b(?:(?P<month>{_MONTH}) (?P<day>{_DAY})(?:,? (?P<year>{_YEAR}))?"
    rf"|(?:(?P<day2>{_DAY}) (?:of )?)?(?P<month2>{_MONTH}),? (?:of )?(?P<year2>{_YEAR})"
    rf"|(?P<day3>{_DAY}) (?P<month3>{_MONTH})"
    rf"|(?P<iso>{_YEAR}-\d\d-\d\d)|(?P<slashed>\d\d?/\d\d?/(?:{_YEAR}|\d\d\b))"
    rf"|(?<![$€£.,/-])(?<!§ )(?<!section )(?P<alone>{_YEAR})(?![,.]\d| (?:hours|employees|dollars|square)))"
)
# A leap year and a common one, for dates that give no year.
_ANY_YEARS = (2023, 2024)


@dataclass(frozen=True, repr=False)
class Day:
    year: int | None
    readings: tuple[tuple[int | None, int | None], ...]
    """Month and day. 3/4/2020 has two readings."""
    start: int
    end: int

    @property
    def is_one_day(self) -> bool:
        """False for a month or a year."""
        return self.readings[0][1] is not None

    def bounds(self, year: int) -> list[date]:
        """The first and last days that it could mean, in `year` if it names none."""
        year, days = self.year or year, []
        for month, day in self.readings:
            with suppress(ValueError):
                last = calendar.monthrange(year, month or 12)[1]
                days += [date(year, month or 1, day or 1), date(year, month or 12, day or last)]
        return [min(days), max(days)] if days else []


def dates(text: str) -> list[Day]:
    found = []
    for match in _DATE.finditer(text):
        year, name, day = (
            next(filter(None, (match.groupdict().get(field + n) for n in ("", "2", "3"))), None)
            for field in ("year", "month", "day")
        )
        readings = [(_MONTHS.index(name[:3].lower()) + 1 if name else None, int(day.rstrip("stndrh")) if day else None)]
        if match["iso"]:
            year, month, day = match["iso"].split("-")
            readings = [(int(month), int(day))]
        elif match["slashed"]:
            first, second, year = match["slashed"].split("/")
            year = year if len(year) == 4 else str(datetime.strptime(year, "%y").year)
            readings = [(int(first), int(second)), (int(second), int(first))]
        year = year or match["alone"]
        read = Day(int(year) if year else None, tuple(readings), *match.span())
        if read.bounds(_ANY_YEARS[1]):
            found.append(read)
    return found


def elapsed(first: Day, second: Day, unit: str) -> tuple[Fraction, Fraction] | None:
    """The least and the most time from one day to the other, in that unit."""
    known = first.year or second.year
    spans = []
    for year in [known] if known else _ANY_YEARS:
        starts, ends = first.bounds(year), second.bounds(year)
        # A date without a year follows the other: 20 December, then 5 January.
        if starts and ends and (starts[0] - ends[1]).days > 183 and not (first.year and second.year):
            starts, ends = (starts, second.bounds(year + 1)) if second.year is None else (first.bounds(year - 1), ends)
        spans += [length for start in starts for end in ends for length in _between(start, end, unit)]
    return (min(spans), max(spans)) if spans else None


def _between(start: date, end: date, unit: str) -> list[Fraction]:
    days = (end - start).days
    if unit == "business day":
        weekdays = int(np.busday_count(start + timedelta(1), end + timedelta(1)))
        return [Fraction(weekdays), Fraction(weekdays - 1 - weekdays // 20)]  # holidays are not known
    if unit in ("hour", "minute"):
        return [Fraction((days + slack) * (24 if unit == "hour" else 1440)) for slack in (-1, 1)]
    if unit in ("day", "week"):
        return [Fraction(days, 7 if unit == "week" else 1)]
    anniversary = min(start.day, calendar.monthrange(end.year, end.month)[1])
    months = 12 * (end.year - start.year) + end.month - start.month + Fraction(end.day - anniversary, 31)
    return [months / (12 if unit == "year" else 1)]
