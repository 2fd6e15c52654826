"""Amounts, shares, durations and counts in text, each as the range of values that its words allow."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from pincite.reasoning.dates import dates
from pincite.text.terms import COMMON_WORDS, stem_id

Kind = Literal["money", "percent", "duration", "age", "count"]

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
_UNITS = {word: value for value, word in enumerate((_SMALL + "seventeen eighteen nineteen").split())} | {
    word: 10 * value
    for value, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2)
}
_SCALES = {"hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "m": 10**6, "billion": 10**9, "dozen": 12}
_WORD = "|".join(sorted(_UNITS, key=len, reverse=True))
_SCALE = "hundred|thousand|million|billion|dozen"
# In digits, in words, or the "a" of "a year". A fraction or a time of day is none of these.
_NUMBER = (
    rf"(?:\d{{1,3}}(?:,\d{{3}}){{1,5}}|\d{{1,15}})(?:\.\d{{1,6}})?(?:[ -](?:{_SCALE})\b|[km]\b)?(?![\d/]|,\d{{3}}|:\d)"
    rf"|(?:{_WORD}|an?(?= (?:{_SCALE})))\b(?:(?:[ -]|(?<=hundred) and "
    rf"|(?<=thousand) and )(?:{_WORD}|{_SCALE})\b){{0,9}}"
    r"(?!-(?:half|third|fourth|quarter))|an?(?= (?:day|week|month|year|hour)\b)"
)
_TIME = r"(?:(?:consecutive|calendar|full|continuous|straight|(?P<working>business|working)) )?"
_QUANTITY = re.compile(
    rf"(?<![\w.,/§(-])(?P<aged>(?:aged?|the age of) )?(?P<currency>(?:US)?\$ ?|[€£] ?|USD |EUR )?(?P<number>{_NUMBER})"
    r"(?: \(\$?[\d,.]+%?\))?(?P<later> or (?:more|fewer|less)(?= [a-z]))?"
    rf"(?:(?P<percent> ?%| per ?cent\b)|(?P<dollars> (?:dollars?|euros?)\b)"
    rf"|[ -]{_TIME}(?P<period>minute|hour|day|week|month|year)s?\b(?P<old>[ -]old\b| of age)?)?",
    re.IGNORECASE,
)
_BOUNDS = {
    ">=": r"at least|(?:no|not) (?:less|fewer|earlier|younger) than|a minimum of|equals? or exceeds?|reache[sd]",
    "<=": r"at most|(?:no|not) (?:more|later|greater|longer|older) than|within|up to|a maximum of|not over"
    r"|(?:does|do|did|shall|may|must) not exceed|not (?:to exceed|exceeding|in excess of)",
    ">": r"(?:more|greater|longer|older|later|higher|larger) than|over|above|exceed(?:s|ed|ing)?|in excess of",
    "<": r"(?:less|fewer|shorter|younger|lower|smaller) than|under|below",
    "~": r"about|approximately|around|roughly|nearly|almost|some",
}
_BEFORE = re.compile(rf"\b(?:{'|'.join(f'({words})' for words in _BOUNDS.values())}) (?:the (?:sum|value) of )?$", re.I)
_AFTER = re.compile(r",? or (?:(more|older|longer|greater|higher|above|over)|less|fewer|younger|lower|below|under)\b")
# The number after it names something, and counts nothing.
_LABEL = re.compile(r"(?i)(?:§|\b(?:section|rule|article|chapter|title|no\.|number|form|flight|paragraph|unit)s?) ?$")
# What stands before a bare age: "Lior, 17," or "she turned 18".
_APPOSED_AGE = re.compile(
    r"(?:[A-Z]\w+|client), (?:(?:who|now) (?:is |was )?)?$|\b(?:is|was|turned|at) (?:now |only )?$"
)
_SAME_NOUN = dict.fromkeys(("people", "person", "persons", "individuals", "worker", "workers", "staff"), "employees")
_MINUTES = {"minute": 1, "hour": 60, "day": 1440, "week": 10080}
_MONTHS = {"month": 1, "year": 12}
# Makes "more than" a closed range.
HAIR = Fraction(1, 10**9)
_BOUNDLESS = Fraction(10**30)


@dataclass(frozen=True)
class Range:
    low: Fraction
    high: Fraction

    def within(self, allowed: "Range") -> bool | None:
        """None when some of its values are allowed and some are not."""
        if allowed.low <= self.low and self.high <= allowed.high:
            return True
        return False if self.high < allowed.low or self.low > allowed.high else None


@dataclass(frozen=True, repr=False)
class Quantity:
    kind: Kind
    value: Fraction
    unit: str
    """A currency or a period."""
    relation: str
    """One of >=, <=, >, < and ~, or "" for an exact figure."""
    start: int
    end: int
    """With the words of its relation."""
    figure: str
    nouns: frozenset[int] = frozenset()
    """The stems of the words that say what is counted."""

    @property
    def is_threshold(self) -> bool:
        return self.relation not in ("", "~")

    @property
    def range(self) -> Range:
        value = self.value
        return {
            ">=": Range(value, _BOUNDLESS),
            ">": Range(value + HAIR, _BOUNDLESS),
            "<=": Range(-_BOUNDLESS, value),
            "<": Range(-_BOUNDLESS, value - HAIR),
            "~": Range(value * Fraction(9, 10), value * Fraction(11, 10)),
        }.get(self.relation, Range(value, value))

    def range_in(self, other: "Quantity") -> Range | None:
        """Its values in the other's unit; None if the two cannot be compared."""
        if self.kind != other.kind or (self.kind == "count" and not self.nouns & other.nouns):
            return None
        own = self.range
        if self.unit == other.unit:
            return own
        units = {self.unit, other.unit}
        # Hours are hours worked, and say nothing of months that have passed.
        if self.kind == "money" or "business day" in units or (units & {"minute", "hour"} and units & _MONTHS.keys()):
            return None
        if self.unit in _MONTHS and other.unit in _MONTHS:
            scale = Fraction(_MONTHS[self.unit], _MONTHS[other.unit])
            return Range(own.low * scale, own.high * scale)
        (shortest, longest), (other_shortest, other_longest) = _lengths(self.unit), _lengths(other.unit)
        return Range(own.low * shortest / other_longest, own.high * longest / other_shortest)


def quantities(text: str) -> list[Quantity]:
    taken = [(date.start, date.end) for date in dates(text)]
    found = [
        quantity
        for match in _QUANTITY.finditer(text)
        if not any(start <= match.start("number") < end for start, end in taken) and (quantity := _read(text, match))
    ]
    return list(_with_ranges(text, found))


def _read(text: str, match: re.Match[str]) -> Quantity | None:
    start, end = match.span()
    window = (max(start - 40, 0), start)
    bound, after = _BEFORE.search(text, *window), _AFTER.match(text, end)
    relation = list(_BOUNDS)[(bound.lastindex or 1) - 1] if bound else ""
    if _LABEL.search(text, *window) or (match["number"].lower() in ("a", "an") and _is_rate(text, start, relation)):
        return None
    if after or match["later"]:
        relation = ">=" if (after and after[1]) or (match["later"] or "").lower() == " or more" else "<="
    following = re.match(r"(?:[ -][A-Za-z][\w'’]*){0,3}", text[end : end + 80])
    words = (following[0] if following else "").replace("-", " ").lower().split()
    nouns = words[: next((n for n, word in enumerate(words) if word in COMMON_WORDS and (n, word) != (0, "of")), 3)]
    value, unit = _value(match["number"]), ""
    kind: Kind = "count"
    if match["currency"] or match["dollars"]:
        sign = (match["currency"] or match["dollars"]).lower()
        kind, unit = "money", "€" if "€" in sign or "eur" in sign else "£" if "£" in sign else "$"
    elif match["percent"]:
        kind = "percent"
    elif match["period"]:
        kind = "age" if match["old"] or match["aged"] else "duration"
        period = match["period"].lower()
        unit = "business day" if match["working"] and period == "day" else period
    elif match["aged"] or (
        not nouns and value < 120 and (_APPOSED_AGE.search(text, *window) or _is_aged(bound, after))
    ):
        kind, unit = "age", "year"
    elif not nouns or re.fullmatch(r"(?:19|20)\d\d", match["number"]):
        return None
    figure = (match[0].replace(match["later"], "") if match["later"] else match[0]).strip()
    span = bound.start() if bound else start, after.end() if after else end
    stems = frozenset(stem_id(_SAME_NOUN.get(noun, noun)) for noun in nouns if noun != "of")
    return Quantity(kind, value, unit, relation, *span, figure, stems)


def _is_rate(text: str, start: int, relation: str) -> bool:
    """In "$40 a day", "a day" is not a duration."""
    return not relation and not re.search(r"\b(?:for|after|than) $", text[max(start - 8, 0) : start])


def _is_aged(bound: re.Match[str] | None, after: re.Match[str] | None) -> bool:
    return any(words and re.search("older|younger|over|under", words[0]) for words in (bound, after))


def _with_ranges(text: str, found: list[Quantity]) -> Iterator[Quantity]:
    """ "Between 5 days and 10 days" is two bounds."""
    closes = False
    for quantity in found:
        opens = text.endswith("between ", 0, quantity.start)
        if opens:
            yield replace(quantity, relation=">=", start=quantity.start - len("between "))
        else:
            yield replace(quantity, relation="<=") if closes and text.endswith(" and ", 0, quantity.start) else quantity
        closes = opens


def _value(number: str) -> Fraction:
    total, current = Fraction(0), Fraction(0)
    for word in re.findall(r"[\d.]+|[a-z]+", number.lower().replace(",", "")):
        if word in ("hundred", "dozen"):
            current *= _SCALES[word]
        elif word in _SCALES:
            total, current = total + current * _SCALES[word], Fraction(0)
        elif word != "and":
            current += Fraction(word) if word[0].isdigit() else _UNITS.get(word, 1)
    return total + current


def _lengths(unit: str) -> tuple[int, int]:
    """The fewest and the most minutes in a period."""
    days = {"month": (28, 31), "year": (365, 366)}.get(unit)
    return (days[0] * 1440, days[1] * 1440) if days else (_MINUTES[unit], _MINUTES[unit])
