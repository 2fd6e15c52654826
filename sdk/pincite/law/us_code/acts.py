"""The common acts' own names and numbering."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from pincite.common.paths import ASSETS
from pincite.law.us_code.numbers import stem
from pincite.law.us_code.signs import STATES

_YEAR = r"(?:\s+(?i:of)\s+(?P<year>(?:17|18|19|20)\d\d))?"
_YEAR_BEFORE = re.compile(r"\b[Tt]he\s+((?:17|18|19|20)\d\d)\s$")
# A judge's initials end a docket number: "6:30-cv-00012-ADA", "No. 30-12 (ADA)".
_JOINED_BEFORE = re.compile(
    r"(?:\d(?:-[A-Z]{1,4})?[-–/]|(?i:-c[vr]-|\bciv\.\s|\bno\.\s)[\d:-]+\s?\(?|@|www\.|//)$",
)
_JOINED_AFTER = re.compile(r"@|[\w-]{0,20}\.(?:gov|com|org|net)\b")
_CAPITALISED_WORD = r"(?: (?:[A-Z][\w'’.-]{0,20}|&))"
_FIRM = (
    r"(?=[A-Z])(?i:lawyers|attorneys(?!['’]|\s+fees)|law\s+(?:firm|group|offices?|center)|legal\s+(?:group|services)"
    r"|associates|advocates|foundation|institute|center|clinic|consultants|consulting|solutions"
    r"|inc|llc|llp|pllc|l\.l\.[cp]|p\.[ac])\b"
)
_ROLE = r"(?:Plaintiff|Defendant|Petitioner|Respondent|Appell(?:ant|ee)|Esq|an\sindividual)s?(?:[,.\n]|$)"
_REST_OF_NAME = re.compile(
    rf"{_CAPITALISED_WORD}{{0,3}},? (?:v\.\s|{_FIRM})|{_CAPITALISED_WORD}{{1,3}},\s+{_ROLE}",
)
# "Title VII" means the Civil Rights Act's, unless the text says that it is another act's.
_PARENT_ACT = r"(?:\s+of\s+the\s+(?:1964\s+)?(?:Civil\s+Rights\s+Act|Education(?:al)?\s+Amendments(?:\s+Act)?))"
_OTHER_PARENT = re.compile(r"\s+of\s+(?:the\s+)?(?!Act\b)[A-Z\d]")
_LONGER_NAME = re.compile(r"\s+(?:Amendments?|Reform|Improvements?)\b")
_WORD_BEFORE = re.compile(r"\b([A-Z][\w.]*)(?:['’]s)?\s$")
# After one of these words, a federal act's name is that of another law modelled on it.
_NOT_FEDERAL = {
    *(state.split()[-1] for state in STATES),
    *(
        "Columbia",
        "Rico",
        "State",
        "Uniform",
        "Model",
        "Rosenthal",
        "Canadian",
        "British",
        "English",
        "Australian",
        "UK",
    ),
}
_CHARACTERS_READ_BEFORE = 30
_FEWEST_DIGITS_OF_A_NEIGHBOUR = 4


@dataclass(frozen=True)
class Place:
    """Where in the Code one of an act's sections stands."""

    title: int
    section: str
    alternative: str = ""
    labels_spent: int = 0


@dataclass(frozen=True)
class Act:
    """A row of `acts.toml`, which explains the fields."""

    names: list[str]
    title: int
    years: list[int] = field(default_factory=list)
    first: str | None = None
    subsection: str = ""
    namesake: str = ""
    sections: dict[str, str] = field(default_factory=dict)
    alternatives: dict[str, str] = field(default_factory=dict)
    same_numbers: bool = False
    short: list[str] = field(default_factory=list)

    def locate(self, number: str, path: tuple[str, ...] = ()) -> Place | None:
        """The place of one of the act's numbers, or of a Code number used in its place."""
        if path and (target := self.sections.get(f"{number}({path[0]})")):
            return Place(self.title, target, labels_spent=1)
        if target := self.sections.get(number.upper()) or self.sections.get(number):
            title, _, section = target.rpartition(":")
            return Place(int(title or self.title), section, self.alternatives.get(number.upper(), ""))
        return Place(self.title, number) if self._has_code_number(number) else None

    def _has_code_number(self, number: str) -> bool:
        digits = stem(number)
        first = stem(self.first or "")
        if self.same_numbers:
            # A shorter number belongs to the act as first passed: "section 10 of the APA" is not 5 U.S.C. § 10.
            return len(digits) >= len(first)
        is_near_first = bool(first) and len(digits) >= _FEWEST_DIGITS_OF_A_NEIGHBOUR and digits[:-2] == first[:-2]
        return is_near_first or number == self.first or number in self.sections.values()


@dataclass(frozen=True)
class ActName:
    """A place where a text names an act."""

    act: Act
    start: int
    end: int
    stands_alone: bool
    """False for an abbreviation such as FAA, which is an act only beside a section number."""


def act_names(text: str) -> Iterator[ActName]:
    """Each listed act that the text names. One of another year has no sections that can be found."""
    pattern, by_name = _table()
    for match in pattern.finditer(text):
        act, stands_alone = by_name[_key(match["name"])]
        if _is_another_law(text, match) or _is_part_of_a_name(text, match):
            continue
        year = _year(match)
        if year and year not in act.years:
            act = Act(act.names, act.title)
        yield ActName(act, match.start(), match.end(), stands_alone)


def _is_another_law(text: str, match: re.Match[str]) -> bool:
    before = _just_before(_WORD_BEFORE, match)
    if (before and before[1] in _NOT_FEDERAL) or _LONGER_NAME.match(text, match.end()):
        return True
    return _key(match[0]).startswith("title ") and _OTHER_PARENT.match(text, match.end()) is not None


def _is_part_of_a_name(text: str, match: re.Match[str]) -> bool:
    """Whether an abbreviation belongs to a docket number, an address on the internet, a firm or a party."""
    if " " in match["name"]:
        return False
    joined_before = _just_before(_JOINED_BEFORE, match)
    return bool(joined_before or _JOINED_AFTER.match(text, match.end()) or _REST_OF_NAME.match(text, match.end()))


def _year(match: re.Match[str]) -> int | None:
    """As in "the Copyright Act of 1909", or "the 1909 Copyright Act"."""
    if match["year"]:
        return int(match["year"])
    before = _just_before(_YEAR_BEFORE, match)
    return int(before[1]) if before and match["name"].endswith(("Act", "Code")) else None


def _just_before(pattern: re.Pattern[str], name: re.Match[str]) -> re.Match[str] | None:
    return pattern.search(name.string, max(name.start() - _CHARACTERS_READ_BEFORE, 0), name.start())


def _key(name: str) -> str:
    return " ".join(name.lower().replace("’", "'").replace("–", "-").split())


@cache
def _table() -> tuple[re.Pattern[str], dict[str, tuple[Act, bool]]]:
    acts = [Act(**row) for row in tomllib.loads((ASSETS / "law/acts.toml").read_text("utf-8"))["act"]]
    by_name = {_key(name): (act, name in act.names) for act in acts for name in act.names + act.short}
    names = sorted((name for act in acts for name in act.names + act.short), key=len, reverse=True)
    spellings = "|".join(_spelling(name) for name in names)
    return re.compile(rf"(?=[A-Z])\b(?P<name>{spellings})(?!\w){_PARENT_ACT}?{_YEAR}"), by_name


def _spelling(name: str) -> str:
    rest = re.escape(name[1:]).replace(r"\ ", r"\s+").replace("'", "['’]").replace(r"\-", "[-–]")
    return f"{name[0]}(?i:{rest})" if " " in name else name[0] + rest
