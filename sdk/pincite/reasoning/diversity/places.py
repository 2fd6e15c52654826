"""The States and the countries that a text names."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

import pycountry

from pincite.common.paths import ASSETS

_UNITED_STATES = "US"
# Everyday names that ISO 3166 lacks.
_OTHER_COUNTRY_NAMES = ("England", "Scotland", "Wales", "Russia", "Turkey")


@dataclass(frozen=True)
class Place:
    """A foreign country, or a State as 28 U.S.C. § 1332(e) has it, which takes in the District and the Territories."""

    name: str
    is_foreign: bool


def places_in(text: str) -> dict[Place, str]:
    """Each place, with the words that name it: a large city stands for its State."""
    return {_known()[words]: words for words in _pattern().findall(text)[::-1]}


def without_places(text: str) -> str:
    """The text without its places, nor the town in "Provo, Utah"."""
    return re.sub(
        rf"(?:(?<=in )|(?<=of )|(?<=from ))(?:[A-Z][\w.]+ ?)+, (?={_pattern().pattern})|{_pattern().pattern}", "-", text
    )


@cache
def _known() -> dict[str, Place]:
    countries = [getattr(country, "common_name", country.name) for country in pycountry.countries]
    known = {name: Place(name, True) for name in (*countries, *_OTHER_COUNTRY_NAMES) if name != "United States"}
    states = [area.name for area in pycountry.subdivisions if area.country_code == _UNITED_STATES]
    known |= {name: Place(name, False) for name in states}
    for state, cities in tomllib.loads((ASSETS / "law/cities.toml").read_text("utf-8")).items():
        known |= dict.fromkeys(cities, known[state])
    capital = ("Washington, D.C", "Washington, DC", "Washington D.C", "Washington DC", "D.C")
    return known | dict.fromkeys(capital, known["District of Columbia"])


@cache
def _pattern() -> re.Pattern[str]:
    """A place's name inside a longer name, as in "Virginia Hale" or "Kansas City", is not that place."""
    longest_first = sorted(_known(), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b(?! [A-Z][a-z])")
