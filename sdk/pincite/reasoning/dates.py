"""Dates in text, each as the days that it could mean, and the time between two of them."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from fractions import Fraction
from itertools import product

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
_LEAP_YEAR = 2024
_ANY_YEARS = (2023, _LEAP_YEAR)
_HALF_A_YEAR = timedelta(183)
_WEEKDAYS_TO_A_HOLIDAY = 20
_IN_A_DAY = {"hour": 24, "minute": 1440}
_LONGEST_MONTH = 31


@dataclass(frozen=True, repr=False)
class Day:
    """A date in a text. It may lack its year, or be only a month or a year."""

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
        year = self.year or year
        days = []
        for month, day in self.readings:
            with suppress(ValueError):
                last = calendar.monthrange(year, month or 12)[1]
                days += [date(year, month or 1, day or 1), date(year, month or 12, day or last)]
        return [min(days), max(days)] if days else []


def dates(text: str) -> list[Day]:
    """Every date in the text that the calendar has, in order."""
    days = [_read(match) for match in _DATE.finditer(text)]
    return [day for day in days if day.bounds(_LEAP_YEAR)]


def elapsed(first: Day, second: Day, unit: str) -> tuple[Fraction, Fraction] | None:
    """The least and the most time from one day to the other, in that unit."""
    known = first.year or second.year
    lacks_a_year = not (first.year and second.year)
    spans = []
    for year in [known] if known else _ANY_YEARS:
        starts = first.bounds(year)
        ends = second.bounds(year)
        # A date without a year follows the other: 20 December, then 5 January.
        if lacks_a_year and starts and ends and starts[0] - ends[1] > _HALF_A_YEAR:
            if second.year is None:
                ends = second.bounds(year + 1)
            else:
                starts = first.bounds(year - 1)
        for start, end in product(starts, ends):
            spans += _between(start, end, unit)
    return (min(spans), max(spans)) if spans else None


def _read(match: re.Match[str]) -> Day:
    if match["iso"]:
        year, month, day = map(int, match["iso"].split("-"))
        return Day(year, ((month, day),), *match.span())
    if match["slashed"]:
        *numbers, digits = match["slashed"].split("/")
        first, second = map(int, numbers)
        year = datetime.strptime(digits, "%Y" if len(digits) == 4 else "%y").year
        return Day(year, ((first, second), (second, first)), *match.span())
    year_words = match["year"] or match["year2"] or match["alone"]
    month_words = match["month"] or match["month2"] or match["month3"]
    day_words = match["day"] or match["day2"] or match["day3"]
    reading = (
        _MONTHS.index(month_words[:3].lower()) + 1 if month_words else None,
        int(day_words.rstrip("stndrh")) if day_words else None,
    )
    return Day(int(year_words) if year_words else None, (reading,), *match.span())


def _between(start: date, end: date, unit: str) -> list[Fraction]:
    days = (end - start).days
    if unit == "business day":  # holidays are not known
        weekdays = int(np.busday_count(start + timedelta(1), end + timedelta(1)))
        most_holidays = 1 + weekdays // _WEEKDAYS_TO_A_HOLIDAY
        return [Fraction(weekdays), Fraction(weekdays - most_holidays)]
    if unit in _IN_A_DAY:  # nor are the times of day
        return [Fraction((days + slack) * _IN_A_DAY[unit]) for slack in (-1, 1)]
    if unit in ("day", "week"):
        return [Fraction(days, 7 if unit == "week" else 1)]
    anniversary = min(start.day, calendar.monthrange(end.year, end.month)[1])
    whole_months = 12 * (end.year - start.year) + end.month - start.month
    months = whole_months + Fraction(end.day - anniversary, _LONGEST_MONTH)
    return [months / 12 if unit == "year" else months]
