"""A corpus's passages on disk, so that training's memory does not grow with it."""

import json
import sqlite3
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from math import sqrt
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pincite.datasets.passages import Passage
from pincite.datasets.records import LabelledText
from pincite.law.cases.records import KIND_ORDER, Case, OpinionRow
from pincite.text.terms import TermIds, stem_ids

# A decision is all of one case's opinions. Among its passages on a section, the lowest `preference` is the best.
_TABLES = """
CREATE TABLE IF NOT EXISTS decisions (number INTEGER PRIMARY KEY, case_id TEXT UNIQUE, year INTEGER, recency REAL);
CREATE TABLE IF NOT EXISTS mentions (
    label TEXT, decision INTEGER, count INTEGER, PRIMARY KEY (label, decision)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, decision INTEGER, stems BLOB, focus BLOB, details TEXT, labels TEXT, text TEXT);
CREATE INDEX IF NOT EXISTS passages_by_decision ON passages (decision);
CREATE TABLE IF NOT EXISTS cites (
    label TEXT, decision INTEGER, passage INTEGER, preference INTEGER, weight REAL,
    PRIMARY KEY (label, decision, passage)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS cites_by_passage ON cites (passage, weight);
CREATE TABLE IF NOT EXISTS negatives (decision INTEGER, text TEXT)
"""
_CHUNK = 1000
_SHORT_FORM_WEIGHT = 0.5
_PASSAGE_ID_BITS = 48
# An opinion on the Fourteenth Amendment may name it a hundred times.
_MOST_PASSAGES_AN_OPINION = 6
# A decision counts in full until it is this much older than the corpus's latest, and then fades by this half-life.
_RECENT_YEARS = 20
_HALF_LIFE_YEARS = 30
# Where not every case can have a passage encoded, a section's share grows as this power of its cases.
_SHARE_POWER = 0.6


@dataclass(frozen=True)
class CitingPassage:
    """A stored passage, with its case and the sections that it cites."""

    case: Case
    decision: int
    text: str
    labels: tuple[str, ...]


class PassageTerms(NamedTuple):
    """A passage's words, as evidence for one section."""

    passage: int
    label: str
    weight: float
    """How much the passage counts for that section."""
    stems: TermIds
    focus: TermIds
    """The stems of the citing sentence and the one before it."""


class PassageStore:
    """One SQLite file. `add` every opinion and `finish` before reading from it."""

    def __init__(self, path: Path | str) -> None:
        self._db = sqlite3.connect(path)
        self._db.executescript(_TABLES)

    def __len__(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(id), 0) FROM passages").fetchone()[0])

    def close(self) -> None:
        """Close the file."""
        self._db.close()

    def add(
        self, opinion: OpinionRow, passages: Iterable[Passage], allowed: Container[str], negative: str = ""
    ) -> None:
        """Store the passages of an opinion that cite any `allowed` section, and its negative example."""
        self._db.execute("INSERT OR IGNORE INTO decisions VALUES (NULL, ?, ?, 1)", (opinion.case_id, opinion.year))
        [(decision,)] = self._db.execute("SELECT number FROM decisions WHERE case_id = ?", (opinion.case_id,))
        if negative:
            self._db.execute("INSERT INTO negatives VALUES (?, ?)", (decision, negative))
        mentions: Counter[str] = Counter()
        for passage in passages:
            labels = [label for label in passage.labels if label in allowed]
            mentions.update(labels)
            if any(mentions[label] <= _MOST_PASSAGES_AN_OPINION for label in labels):
                self._add_passage(decision, opinion.case(passage.kind), passage, labels)
        self._db.executemany(
            "INSERT INTO mentions VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count",
            [(label, decision, count) for label, count in mentions.items()],
        )

    def finish(self) -> None:
        """Make old cases count for less, and repeated citations too, so that no one opinion speaks for a section."""
        self._db.create_function("root", 1, sqrt, deterministic=True)
        self._db.create_function("recency_at", 1, _recency, deterministic=True)
        self._db.execute("UPDATE decisions SET recency = recency_at((SELECT max(year) FROM decisions) - year)")
        self._db.execute(
            """UPDATE cites SET weight = weight * recency / root(repeats)
            FROM (SELECT label, decision, count(*) AS repeats FROM cites GROUP BY 1, 2) AS counted
            JOIN decisions ON number = counted.decision
            WHERE cites.label = counted.label AND cites.decision = counted.decision"""
        )
        self._db.commit()

    def passage_counts(self) -> Counter[str]:
        """Return how many passages cite each section."""
        return Counter(dict(self._db.execute("SELECT label, count(*) FROM cites GROUP BY 1")))

    def case_counts(self) -> Counter[str]:
        """Return how many decisions cite each section."""
        return Counter(dict(self._db.execute("SELECT label, count(DISTINCT decision) FROM cites GROUP BY 1")))

    def recent_case_counts(self) -> dict[str, float]:
        """Return how many decisions cite each section, where an old one counts for only a part of one."""
        query = "SELECT label, sum(recency) FROM mentions JOIN decisions ON number = decision GROUP BY 1"
        return dict(self._db.execute(query))

    def representatives(self, labels: Iterable[str], cases_a_section: int) -> np.ndarray:
        """Return, for each section, the id of the best passage of each case that cites it.

        The sections take turns, and a much cited one has its turn more often. So any first part is a fair sample.
        """
        # A case that returns to a section again and again is about that section.
        query = """SELECT passage, min(preference), recency FROM cites
            JOIN mentions USING (label, decision) JOIN decisions ON number = decision WHERE label = ?
            GROUP BY decision ORDER BY count * recency * recency DESC, decision"""
        passages = []
        turns = []
        for label in sorted(labels):
            cases = self._db.execute(query, (label,)).fetchall()
            share = sum(recency for _, _, recency in cases) ** _SHARE_POWER
            for place, (passage, _, _) in enumerate(cases[:cases_a_section]):
                passages.append(passage)
                turns.append(place / share)
        in_turn = np.array(passages, dtype=np.int64)[np.argsort(turns, kind="stable")]
        _, firsts = np.unique(in_turn, return_index=True)
        return in_turn[np.sort(firsts)]

    def cited(self, passages: Iterable[int]) -> list[CitingPassage]:
        """Return the passages with these ids."""
        query = "SELECT details, decision, text, labels FROM passages WHERE id = ?"
        found = []
        for passage in passages:
            [(details, decision, text, labels)] = self._db.execute(query, (int(passage),))
            found.append(CitingPassage(Case.model_validate_json(details), decision, text, tuple(json.loads(labels))))
        return found

    def negatives(self, labels: Iterable[str], count: int) -> list[LabelledText]:
        """Return random sentences from decisions that cite none of the labels."""
        # The two primes shuffle the decisions, in the same way each time.
        query = """SELECT text FROM negatives WHERE decision NOT IN (
            SELECT decision FROM cites WHERE label IN (SELECT value FROM json_each(?))) ORDER BY decision * 7919 % 1009
            LIMIT ?"""
        rows = self._db.execute(query, (json.dumps(list(labels)), count))
        return [LabelledText(text=text, labels=()) for (text,) in rows]

    def by_decision(self) -> Iterator[list[TermIds]]:
        """Yield the stems of each decision's passages."""
        rows = self._db.execute("SELECT decision, stems FROM passages ORDER BY decision")
        for _, passages in groupby(rows, itemgetter(0)):
            yield [_stems(stems) for _, stems in passages]

    def citing(self, label: str) -> Iterator[list[PassageTerms]]:
        """Yield the passages that cite a section, in chunks."""
        rows = self._terms_where("label = ?", label)
        while chunk := list(islice(rows, _CHUNK)):
            yield chunk

    def cites_of(self, passages: Sequence[int]) -> list[PassageTerms]:
        """Return each of these passages once for every section that it cites."""
        return list(self._terms_where("passage IN (SELECT value FROM json_each(?))", json.dumps(passages)))

    def weights(self, labels: Container[str]) -> np.ndarray:
        """Return, by passage id, how much each passage counts for these sections together."""
        sums = np.zeros(len(self) + 1, dtype=np.float32)
        for label, passage, weight in self._db.execute("SELECT label, passage, weight FROM cites"):
            if label in labels:
                sums[passage] += weight
        return sums

    def _add_passage(self, decision: int, case: Case, passage: Passage, labels: list[str]) -> None:
        stems = stem_ids(passage.text).tobytes()
        focus = stem_ids(passage.text[slice(*passage.focus)]).tobytes()
        row = (decision, stems, focus, case.model_dump_json(), json.dumps(labels), passage.text)
        passage_id = self._db.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0

        # The court's own opinion is preferred to a separate one, then a full citation, and then the earlier.
        tier = 2 * KIND_ORDER[passage.kind]
        weight = 1 / sqrt(len(labels))
        if not passage.in_full:
            tier += 1
            weight *= _SHORT_FORM_WEIGHT
        preference = (tier << _PASSAGE_ID_BITS) + passage_id
        cites = [(label, decision, passage_id, preference, weight) for label in labels]
        self._db.executemany("INSERT INTO cites VALUES (?, ?, ?, ?, ?)", cites)

    def _terms_where(self, condition: str, value: str) -> Iterator[PassageTerms]:
        query = (
            f"SELECT passage, label, weight, stems, focus FROM cites JOIN passages ON id = passage WHERE {condition}"
        )
        for passage, label, weight, stems, focus in self._db.execute(query, (value,)):
            yield PassageTerms(passage, label, weight, _stems(stems), _stems(focus))


def _recency(age: int | None) -> float:
    """How much a decision of this age counts, from 0 to 1. One of no known year counts in full."""
    fading_years = max((age or 0) - _RECENT_YEARS, 0)
    return float(0.5 ** (fading_years / _HALF_LIFE_YEARS))


def _stems(stored: bytes) -> TermIds:
    return np.frombuffer(stored, dtype=np.uint32)
