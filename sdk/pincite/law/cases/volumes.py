"""The federal reporters' series: how many volumes each has, of which years, and from which courts."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Literal, NamedTuple

from pincite.common.paths import ASSETS
from pincite.common.toml import read_toml

CourtLevel = Literal["supreme", "circuit", "district"]

LAST_VOLUME_OF_DALLAS = 4
"""The first volumes of the United States Reports span many years, and also hold the decisions of other courts."""
LAST_PAGE_WITHOUT_ORDERS = 800
"""In a volume of the United States Reports, the orders begin on a later page."""

_PARTS = re.compile(r"(\d{1,4}) (?!.* at )(\D.{0,30}?) (\d{1,9})")
# The first ninety volumes of the United States Reports are also cited by their reporters' names.
_NOMINATIVE_VOLUMES = {
    "Dall.": range(1, 5),
    "Cranch": range(5, 14),
    "Wheat.": range(14, 26),
    "Pet.": range(26, 42),
    "How.": range(42, 66),
    "Black": range(66, 68),
    "Wall.": range(68, 91),
}


class Place(NamedTuple):
    """A reporter citation, taken apart."""

    volume: int
    reporter: str
    page: int

    def __str__(self) -> str:
        """Return it as a citation: "436 U.S. 658"."""
        return f"{self.volume} {self.reporter} {self.page}"


@dataclass(frozen=True)
class Series:
    """A row of `reporters.toml`, which explains the fields."""

    name: str
    courts: list[CourtLevel]
    first_year: int
    last_year: int
    last_volume: int
    volumes_a_year: int = 0
    listed_to_volume: int = 0

    @property
    def is_open(self) -> bool:
        """Whether volumes are still being added."""
        return self.volumes_a_year > 0

    @property
    def is_supreme(self) -> bool:
        """Whether it prints the Supreme Court's decisions, and no other court's."""
        return self.courts == ["supreme"]

    def highest_volume(self) -> int:
        """Return a number that no volume can have passed by today."""
        years_since = max(date.today().year - self.last_year, 0) + 1
        return self.last_volume + self.volumes_a_year * years_since


def place_of(citation: str) -> Place | None:
    """Take a citation in Bluebook form apart. "1 Cranch 137" is read as "5 U.S. 137". None for a docket number."""
    parts = _PARTS.fullmatch(citation)
    if parts is None:
        return None
    place = Place(int(parts[1]), parts[2], int(parts[3]))
    official_volumes = _NOMINATIVE_VOLUMES.get(place.reporter, range(0))
    if 1 <= place.volume <= len(official_volumes):
        return Place(official_volumes[place.volume - 1], "U.S.", place.page)
    return place


@cache
def federal_series() -> dict[str, Series]:
    """Return each series by its Bluebook name."""
    rows = read_toml(ASSETS / "law" / "reporters.toml")["series"]
    return {row["name"]: Series(**row) for row in rows}
