"""Read a place as a State or a foreign country."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

from pincite.laws import US_STATES
from pincite.places import ASSETS

# 28 U.S.C. § 1332(e) counts these as States.
STATES = (*US_STATES, "District of Columbia", "Puerto Rico", "Guam")
_COUNTRIES = {
    "Argentina": "Argentine", "Australia": "Australian", "Austria": "Austrian", "Belgium": "Belgian",
    "Brazil": "Brazilian", "Canada": "Canadian", "Cayman Islands": "Cayman", "Chile": "Chilean", "China": "Chinese",
    "Colombia": "Colombian", "Denmark": "Danish", "Egypt": "Egyptian", "England": "English", "France": "French",
    "Germany": "German", "Greece": "Greek", "India": "Indian", "Ireland": "Irish", "Israel": "Israeli",
    "Italy": "Italian", "Japan": "Japanese", "Kenya": "Kenyan", "Mexico": "Mexican", "Netherlands": "Dutch",
    "Nigeria": "Nigerian", "Norway": "Norwegian", "Peru": "Peruvian", "Philippines": "Filipino", "Poland": "Polish",
    "Portugal": "Portuguese", "Russia": "Russian", "Singapore": "Singaporean", "South Africa": "South African",
    "South Korea": "South Korean", "Spain": "Spanish", "Sweden": "Swedish", "Switzerland": "Swiss",
    "Taiwan": "Taiwanese", "Turkey": "Turkish", "United Kingdom": "British", "Vietnam": "Vietnamese",
}  # fmt: skip


@dataclass(frozen=True)
class Place:
    name: str
    foreign: bool


@cache
def _known() -> dict[str, Place]:
    cities = tomllib.loads((ASSETS / "law/cities.toml").read_text("utf-8"))
    return (
        {state: Place(state, False) for state in STATES}
        | {city: Place(state, False) for state, own in cities.items() for city in own}
        | dict.fromkeys(("Washington, D.C", "Washington, DC", "Washington D.C", "D.C"), Place(STATES[-3], False))
        | {word: Place(country, True) for country, adjective in _COUNTRIES.items() for word in (country, adjective)}
    )


@cache
def place_pattern() -> str:
    """A known place, with any town before it."""
    regions = "|".join([r"Washington,? D\.?C", *sorted((*STATES, *_COUNTRIES), key=len, reverse=True)])
    known = "|".join(map(re.escape, sorted(_known(), key=len, reverse=True)))
    town = r"(?:(?:St\. |Ft\. )?[A-Z][\w'’-]+(?: [A-Z][\w'’-]+){0,2})"
    listed = rf"(?!(?:{regions}), (?:{regions})(?:, | and )(?:and )?(?:{regions}))"
    return (
        rf"(?:the )?(?:(?:[Ss]tate|Commonwealth) of )?(?:{listed}{town}, "
        rf"(?:{regions})|{known})\b(?! City\b| [A-Z][a-z])"
    )


def read_place(words: str) -> Place | None:
    words = re.sub(r"^(?:the )?(?:(?:[Ss]tate|Commonwealth) of )?", "", words)
    return _known().get(words) or _known().get(words.partition(", ")[2])
