"""Counts of what a library holds."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pincite.law.body import Body, Law
from pincite.law.holdings import Holding, TitleHolding
from pincite.law.jurisdictions import bodies_of
from pincite.library import schema


class ProvisionCount(NamedTuple):
    """Some provisions of one body. Those of one title are always counted together."""

    body: str
    title: int | None
    provisions: int
    oldest: str | None
    newest: str | None
    whole_as_of: str | None


@dataclass(frozen=True)
class Status:
    """Counts of what a library holds. `pincite library status --json` prints these fields."""

    format: int = schema.FORMAT_VERSION
    bodies: dict[str, Holding] = field(default_factory=dict)
    """By each body's key, for those that the library has something of."""
    decisions: int = 0
    opinions: int = 0
    own_files: int = 0
    strasbourg_cases: int = 0
    listed_volumes: int = 0
    """Reporters' volumes whose lists of cases it holds."""
    titles: dict[int, TitleHolding] = field(init=False)
    """Those of the U.S. Code."""
    convention_articles: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "titles", self.bodies.get("code", Holding()).titles)
        object.__setattr__(self, "convention_articles", self.bodies.get("convention", Holding()).provisions)

    @property
    def code_as_of(self) -> str | None:
        """One date, or the range of the titles' dates."""
        return _date_range(self.titles.values())

    def holding(self, body: Body) -> Holding:
        """Return what the library has of one body of law."""
        return self.bodies.get(body.key, Holding())

    def as_of(self, law: Law) -> str | None:
        """Return the date, or the range of dates, of the text that a pack for this law would quote."""
        return _date_range(self.holding(body) for body in bodies_of(law))


def holdings(counts: Iterable[ProvisionCount]) -> dict[str, Holding]:
    """Add the counts up for each body."""
    by_body: dict[str, list[ProvisionCount]] = {}
    for count in counts:
        by_body.setdefault(count.body, []).append(count)
    return {body: _holding(by_body[body]) for body in sorted(by_body)}


def _holding(counts: list[ProvisionCount]) -> Holding:
    titles = {}
    for count in counts:
        if count.title is not None:
            titles[count.title] = TitleHolding(count.provisions, count.oldest, count.newest, count.whole_as_of)
    return Holding(
        provisions=sum(count.provisions for count in counts),
        oldest=min((count.oldest for count in counts if count.oldest), default=None),
        newest=max((count.newest for count in counts if count.newest), default=None),
        titles=titles,
    )


def _date_range(held: Iterable[Holding | TitleHolding]) -> str | None:
    dates = sorted({date for part in held for date in (part.oldest, part.newest) if date})
    if len(dates) > 1:
        return f"{dates[0]} to {dates[-1]}"
    return dates[0] if dates else None
