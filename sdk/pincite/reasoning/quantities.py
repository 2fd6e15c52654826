"""Amounts, shares, durations and counts in text, each as the range of values that its words allow."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from pincite.reasoning.dates import dates

Kind = Literal["money", "percent", "duration", "age", "number"]

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
_UNITS = {word: value for value, word in enumerate((_SMALL + "seventeen eighteen nineteen").split())} | {
    word: 10 * value
    for value, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES |= {"k": 10**3, "m": 10**6, "mm": 10**6, "mil": 10**6, "b": 10**9, "bn": 10**9}
_PERIODS = {"hr": "hour", "wk": "week", "mo": "month", "yr": "year"}
_WORD = "|".join(sorted(_UNITS, key=len, reverse=True))
_SCALE = "hundred|thousand|million|billion|dozen"
# In digits, in words, or the "a" of "a year". A fraction or a time of day is none of these.
_NUMBER = (
    rf"(?:\d{{1,3}}(?:,\d{{3}}){{1,5}}|\d{{1,15}})(?:\.\d{{1,6}})?(?:[ -](?:{_SCALE})\b| ?(?:mm|mil|bn|k)\b|[mb]\b)?"
    r"(?!\d|/\d|[,.]\d|:\d|[a-z])"
    rf"|(?:{_WORD}|an?(?= (?:{_SCALE})))\b(?:(?:[ -]|(?<=hundred) and "
    rf"|(?<=thousand) and )(?:{_WORD}|{_SCALE})\b){{0,9}}"
    r"(?!-(?:half|third|fourth|quarter))|an?(?= (?:day|week|month|year|hour)\b)"
)
_TIME = r"(?:(?:consecutive|calendar|full|continuous|straight|(?P<working>business|working)) )?"
_QUANTITY = re.compile(
    # Not a label such as "(2)" or "(a)(12)", but "Lopez (58)" is a figure.
    r"(?<![\w.,/§-])(?<!\S\()(?!(?<=\()\d\))"
    rf"(?P<aged>(?:aged?|the age of) )?(?P<currency>(?:US)?\$ ?|[€£] ?|USD |EUR )?(?P<number>{_NUMBER})"
    r"(?:(?:[-–]| to )\$?(?P<upper>\d{1,15}(?:,\d{3}){0,4}(?:\.\d{1,6})?))?(?P<plus>\+)?"
    r"(?: \(\$?[\d,.]+%?\))?(?P<later> or (?:more|fewer|less)(?= [a-z]))?"
    rf"(?:(?P<percent> ?%| per ?cent\b)|(?P<dollars> (?:dollars?|euros?)\b)"
    rf"|[ -]{_TIME}(?P<period>minute|hour|hr|day|week|wk|month|mo|year|yr)s?\b(?P<old>[ -]old\b| of age)?)?",
    re.IGNORECASE,
)
_BOUNDS = {
    ">=": r"at least|(?:no|not) (?:less|fewer|earlier|younger) than|a minimum of|equals? or exceeds?|reache[sd]",
    "<=": r"at most|(?:no|not) (?:more|later|greater|longer|older) than|within|up to|a maximum of|not over"
    r"|(?:does|do|did|shall|may|must) not exceed|not (?:to exceed|exceeding|in excess of)",
    ">": r"(?:more|greater|longer|older|later|higher|larger) than|over|above|exceed(?:s|ed|ing)?|in excess of",
    "<": r"(?:less|fewer|shorter|younger|lower|smaller) than|under|below",
    "~": r"about|approximately|approx\.?|around|roughly|nearly|almost|some|like|maybe",
}
_BEFORE = re.compile(rf"\b(?:{'|'.join(f'({words})' for words in _BOUNDS.values())}) (?:the (?:sum|value) of )?$", re.I)
_AFTER = re.compile(r",? or (?:(more|older|longer|greater|higher|above|over)|less|fewer|younger|lower|below|under)\b")
# The number after it names something, and counts nothing.
_LABEL = re.compile(r"(?i)(?:§|\b(?:section|rule|article|chapter|title|no\.|number|form|flight|paragraph|unit)s?) ?$")
# As in "50-hour weeks", "60 hrs" and "aged 58", which are spelt out for the reader.
_CLIPPED = re.compile(r"-[a-z]+$|[ -](?:hr|wk|mo|yr)s?\b|^age")
_OLDEST = 120
_CHARACTERS_BEFORE = 40
_MINUTES = {"minute": 1, "hour": 60, "day": 1440, "week": 10080}
_DAYS = {"month": (28, 31), "year": (365, 366)}
_MONTHS = {"month": 1, "year": 12}
# Makes "more than" a closed range.
_HAIR = Fraction(1, 10**9)
BOUNDLESS = Fraction(10**30)


@dataclass(frozen=True)
class Range:
    """The values from `low` to `high`, with both ends."""

    low: Fraction
    high: Fraction

    def __add__(self, other: "Range") -> "Range":
        return Range(self.low + other.low, self.high + other.high)

    def within(self, allowed: "Range") -> bool | None:
        """None when some of its values are allowed and some are not."""
        if allowed.low <= self.low and self.high <= allowed.high:
            return True
        return False if self.high < allowed.low or self.low > allowed.high else None


@dataclass(frozen=True, repr=False)
class Quantity:
    """A figure in a text."""

    kind: Kind
    value: Fraction
    unit: str
    """A currency or a period."""
    relation: str
    """One of >=, <=, >, < and ~, or "" for an exact figure."""
    start: int
    end: int
    """With the words of its relation."""
    written: str
    """With its relation, and as it would read after a verb: "about 50 hours"."""
    upper: Fraction | None = None
    """For a range such as "55-60", its other end."""

    @property
    def is_bound(self) -> bool:
        """Whether it is a least or a most, and not a value."""
        return self.relation not in ("", "~")

    def as_kind_of(self, other: "Quantity") -> "Quantity":
        """A bare number, as in "Lior, 17,", worded as an age if the other is one."""
        is_bare_age = self.kind == "number" and other.kind == "age"
        return replace(self, written=f"{self.written} years old") if is_bare_age else self

    @property
    def range(self) -> Range:
        """The values that its words allow."""
        value = self.value
        return {
            ">=": Range(value, BOUNDLESS),
            ">": Range(value + _HAIR, BOUNDLESS),
            "<=": Range(-BOUNDLESS, value),
            "<": Range(-BOUNDLESS, value - _HAIR),
            "~": Range(value * Fraction(9, 10), value * Fraction(11, 10)),
        }.get(self.relation, Range(value, self.upper or value))

    def range_in(self, other: "Quantity") -> Range | None:
        """Its values in the other's unit; None if the two cannot be compared."""
        if {self.kind, other.kind} == {"age", "number"}:
            return self.range if self.value < _OLDEST and {self.unit, other.unit} == {"year", ""} else None
        if self.kind != other.kind:
            return None
        values = self.range
        if self.unit == other.unit:
            return values
        units = {self.unit, other.unit}
        # Hours are hours worked, and say nothing of months that have passed.
        if self.kind == "money" or "business day" in units or (units & {"minute", "hour"} and units & _MONTHS.keys()):
            return None
        if self.unit in _MONTHS and other.unit in _MONTHS:
            scale = Fraction(_MONTHS[self.unit], _MONTHS[other.unit])
            return Range(values.low * scale, values.high * scale)
        shortest, longest = _lengths(self.unit)
        other_shortest, other_longest = _lengths(other.unit)
        return Range(values.low * shortest / other_longest, values.high * longest / other_shortest)


def quantities(text: str) -> list[Quantity]:
    """Every figure in the text that is not part of a date, in order."""
    days = dates(text)
    found = []
    for match in _QUANTITY.finditer(text):
        is_in_a_date = any(day.start <= match.start("number") < day.end for day in days)
        if not is_in_a_date and (quantity := _read(text, match)):
            found.append(quantity)
    return list(_with_ranges(text, found))


def _read(text: str, match: re.Match[str]) -> Quantity | None:
    start, end = match.span()
    lookback = max(start - _CHARACTERS_BEFORE, 0)
    before = _BEFORE.search(text, lookback, start)
    after = _AFTER.match(text, end)
    relation = list(_BOUNDS)[(before.lastindex or 1) - 1] if before else ""
    is_article = match["number"].lower() in ("a", "an")
    if _LABEL.search(text, lookback, start) or (is_article and _is_rate(text, start, relation)):
        return None
    if after or match["later"] or match["plus"]:
        is_least = match["plus"] or (after and after[1]) or (match["later"] or "").lower() == " or more"
        relation = ">=" if is_least else "<="
    start = before.start() if before else start
    end = after.end() if after else end

    kind, unit = _kind_and_unit(match)
    written = text[start:end]
    if kind in ("age", "duration") and not relation and _CLIPPED.search(written):
        number = f"{match['number']} to {match['upper']}" if match["upper"] else match["number"]
        written = f"{number} {unit}s old" if kind == "age" else f"{number} {unit}s"
    value = _value(match["number"])
    upper = max(_value(match["upper"]), value) if match["upper"] else None
    return Quantity(kind, value, unit, relation, start, end, written, upper)


def _kind_and_unit(match: re.Match[str]) -> tuple[Kind, str]:
    if currency := (match["currency"] or match["dollars"] or "").lower():
        if "€" in currency or "eur" in currency:
            return "money", "€"
        return "money", "£" if "£" in currency else "$"
    if match["percent"]:
        return "percent", ""
    if not match["period"] and not match["aged"]:
        return "number", ""
    period = (match["period"] or "year").lower()
    unit = "business day" if match["working"] and period == "day" else _PERIODS.get(period, period)
    return "age" if match["old"] or match["aged"] else "duration", unit


def _is_rate(text: str, start: int, relation: str) -> bool:
    """In "$40 a day", "a day" is not a duration."""
    return not relation and not re.search(r"\b(?:for|after|than) $", text[max(start - 8, 0) : start])


def _with_ranges(text: str, found: list[Quantity]) -> Iterator[Quantity]:
    """ "Between 5 days and 10 days" is two bounds."""
    closes = False
    for quantity in found:
        opens = text.endswith("between ", 0, quantity.start)
        if opens:
            yield replace(quantity, relation=">=", start=quantity.start - len("between "))
        elif closes and text.endswith(" and ", 0, quantity.start):
            yield replace(quantity, relation="<=")
        else:
            yield quantity
        closes = opens


def _value(number: str) -> Fraction:
    total = Fraction(0)
    current = Fraction(0)
    for word in re.findall(r"[\d.]+|[a-z]+", number.lower().replace(",", "")):
        if word in ("hundred", "dozen"):
            current *= _SCALES[word]
        elif word in _SCALES:
            total += current * _SCALES[word]
            current = Fraction(0)
        elif word != "and":
            current += Fraction(word) if word[0].isdigit() else _UNITS.get(word, 1)
    return total + current


def _lengths(unit: str) -> tuple[int, int]:
    """The fewest and the most minutes in a period."""
    if unit not in _DAYS:
        return _MINUTES[unit], _MINUTES[unit]
    fewest, most = _DAYS[unit]
    return fewest * _MINUTES["day"], most * _MINUTES["day"]
