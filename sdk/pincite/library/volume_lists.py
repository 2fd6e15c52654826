"""A publisher's lists of the cases in whole volumes, without their text."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pincite.law.cases.facts import KnownCase

# Most libraries never fetch a list, so the table is only made with the first.
_TABLE = """
    CREATE TABLE IF NOT EXISTS listed_cases (
        volume TEXT, id TEXT, citations TEXT NOT NULL, name TEXT NOT NULL, caption TEXT NOT NULL, court TEXT,
        year INTEGER, last_page INTEGER, PRIMARY KEY (volume, id)) WITHOUT ROWID"""


@dataclass(frozen=True)
class ListedVolume:
    """Every case that a publisher lists in one volume."""

    volume: int
    reporter: str
    """As the Bluebook spells it."""
    cases: tuple[KnownCase, ...]


def store_volume(db: sqlite3.Connection, listed: ListedVolume) -> None:
    """Add a volume's cases. Some volumes are bound in two parts, so what is there already stays."""
    db.execute(_TABLE)
    volume = f"{listed.volume} {listed.reporter}"
    rows = [
        (volume, case.key, json.dumps(case.citations), case.name, case.caption, case.court, case.year, case.last_page)
        for case in listed.cases
    ]
    db.executemany("INSERT OR REPLACE INTO listed_cases VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


def read_volume(db: sqlite3.Connection, volume: int, reporter: str) -> Iterator[KnownCase]:
    """Yield a volume's cases, if its list has been stored."""
    query = "SELECT id, citations, name, caption, court, year, last_page FROM listed_cases WHERE volume = ?"
    for key, citations, name, caption, court, year, last_page in _rows(db, query, f"{volume} {reporter}"):
        citation, *parallel = json.loads(citations)
        yield KnownCase(
            key=key,
            name=name,
            citation=citation,
            parallel=tuple(parallel),
            court=court,
            year=year,
            last_page=last_page,
            page_limit=last_page,
            caption=caption,
        )


def count_volumes(db: sqlite3.Connection) -> int:
    """Return how many volumes' lists are stored."""
    counts = _rows(db, "SELECT count(DISTINCT volume) FROM listed_cases")
    return sum(count for (count,) in counts)


def _rows(db: sqlite3.Connection, query: str, *values: str) -> Iterable[sqlite3.Row]:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'listed_cases'").fetchall():
        return []
    return db.execute(query, values).fetchall()
