"""The common acts' own names and numbering."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from pincite.citations.numbers import stem
from pincite.places import ASSETS

_YEAR = r"(?:\s+of\s+(?:18|19|20)\d\d)?"
# "Title VII" means the Civil Rights Act's, unless the text says that it is another act's.
_PARENT_ACT = r"(?:\s+of\s+the\s+(?:1964\s+)?(?:Civil\s+Rights\s+Act|Education(?:al)?\s+Amendments(?:\s+Act)?))"
_OTHER_PARENT = re.compile(r"\s+of\s+(?:the\s+)?(?!Act\b)[A-Z\d]")
_LONGER_NAME = re.compile(r"\s+(?:Amendments?|Reform|Improvements?)\b")
_WORD_BEFORE = re.compile(r"\b([A-Z][\w.]*)(?:['’]s)?\s$")
# After one of these words, a federal act's name is that of another law modelled on it.
_NOT_FEDERAL = re.compile(
    r"Alabama|Alaska|Arizona|Arkansas|California|Colorado|Connecticut|Delaware|Florida|Georgia|Hawaii|Idaho"
    r"|Illinois|Indiana|Iowa|Kansas|Kentucky|Louisiana|Maine|Maryland|Massachusetts|Michigan|Minnesota"
    r"|Mississippi|Missouri|Montana|Nebraska|Nevada|Hampshire|Jersey|Mexico|York|Carolina|Dakota|Ohio|Oklahoma"
    r"|Oregon|Pennsylvania|Island|Tennessee|Texas|Utah|Vermont|Virginia|Washington|Wisconsin|Wyoming|Columbia"
    r"|Rico|State|Uniform|Model|Rosenthal|Canadian|British|English|Australian|UK"
)


@dataclass(frozen=True)
class Act:
    names: list[str]
    title: int
    first: str | None = None
    sections: dict[str, str] = field(default_factory=dict)
    same_numbers: bool = False
    short: list[str] = field(default_factory=list)

    def locate(self, number: str) -> tuple[int, str] | None:
        """The title and Code section of one of the act's numbers, or of a Code number used in its place."""
        if target := self.sections.get(number.upper()) or self.sections.get(number):
            title, _, section = target.rpartition(":")
            return int(title or self.title), section
        digits = stem(number)
        if self.same_numbers:
            # A shorter number belongs to the act as first passed: "section 10 of the APA" is not 5 U.S.C. § 10.
            return (self.title, number) if len(digits) >= len(stem(self.first or "")) else None
        known = {*self.sections.values(), self.first}
        near_first = self.first and len(digits) >= 4 and digits[:-2] == stem(self.first)[:-2]
        return (self.title, number) if number in known or near_first else None


@dataclass(frozen=True)
class ActName:
    act: Act
    start: int
    end: int
    stands_alone: bool
    """False for an abbreviation such as FAA, which is an act only beside a section number."""


def act_names(text: str) -> Iterator[ActName]:
    pattern, by_name = _table()
    for match in pattern.finditer(text):
        act, stands_alone = by_name[_key(match["name"])]
        before = _WORD_BEFORE.search(text, max(match.start() - 20, 0), match.start())
        if (before and _NOT_FEDERAL.fullmatch(before[1])) or _LONGER_NAME.match(text, match.end()):
            continue
        if not (_key(match[0]).startswith("title ") and _OTHER_PARENT.match(text, match.end())):
            yield ActName(act, match.start(), match.end(), stands_alone)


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
