"""A corpus's passages on disk, so that training's memory does not grow with it."""

import json
import sqlite3
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pincite.datasets.passages import Passage
from pincite.datasets.records import LabelledText
from pincite.law.cases.records import KIND_ORDER, Case, OpinionRow
from pincite.text.terms import TermIds, stem_ids

# A decision is all of one case's opinions. Among its passages on a section, the lowest `place` is the best.
_TABLES = """
CREATE TABLE IF NOT EXISTS decisions (number INTEGER PRIMARY KEY, case_id TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, decision INTEGER, stems BLOB, focus BLOB, details TEXT, labels TEXT, text TEXT);
CREATE INDEX IF NOT EXISTS passages_by_decision ON passages (decision);
CREATE TABLE IF NOT EXISTS cites (
    label TEXT, decision INTEGER, passage INTEGER, place INTEGER, worth REAL,
    PRIMARY KEY (label, decision, passage)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS cites_by_passage ON cites (passage, worth);
CREATE TABLE IF NOT EXISTS samples (decision INTEGER, text TEXT)
"""
_CHUNK = 1000


@dataclass(frozen=True)
class Cited:
    case: Case
    decision: int
    text: str
    labels: tuple[str, ...]


class Worded(NamedTuple):
    """A passage as evidence for one section."""

    passage: int
    label: str
    worth: float
    stems: TermIds
    focus: TermIds
    """The stems of the citing sentence and the one before it."""


class PassageStore:
    def __init__(self, path: Path | str) -> None:
        self._db = sqlite3.connect(path)
        self._db.executescript(_TABLES)

    def close(self) -> None:
        self._db.close()

    def add(self, opinion: OpinionRow, passages: Iterable[Passage], in_force: Container[str], sample: str = "") -> None:
        """`sample` is the opinion's negative example."""
        db = self._db
        db.execute("INSERT OR IGNORE INTO decisions VALUES (NULL, ?)", (opinion.case_id,))
        [(decision,)] = db.execute("SELECT number FROM decisions WHERE case_id = ?", (opinion.case_id,))
        if sample:
            db.execute("INSERT INTO samples VALUES (?, ?)", (decision, sample))
        for passage in passages:
            if labels := [label for label in passage.labels if label in in_force]:
                words = (stem_ids(text).tobytes() for text in (passage.text, passage.text[slice(*passage.focus)]))
                row = (decision, *words, opinion.case(passage.kind).model_dump_json(), json.dumps(labels), passage.text)
                number = db.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0
                place = (2 * KIND_ORDER[passage.kind] + (not passage.in_full) << 48) + number
                worth = (1 if passage.in_full else 0.5) / len(labels) ** 0.5
                cites = [(label, decision, number, place, worth) for label in labels]
                db.executemany("INSERT INTO cites VALUES (?, ?, ?, ?, ?)", cites)

    def finish(self) -> None:
        """A case's repeated citations count for less, so that no one long opinion speaks for a section."""
        self._db.create_function("root", 1, lambda count: count**0.5, deterministic=True)
        self._db.execute(
            """UPDATE cites SET worth = worth / root(repeats)
            FROM (SELECT label, decision, count(*) AS repeats FROM cites GROUP BY 1, 2) AS own
            WHERE cites.label = own.label AND cites.decision = own.decision"""
        )
        self._db.commit()

    def __len__(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(id), 0) FROM passages").fetchone()[0])

    def passage_counts(self) -> Counter[str]:
        return Counter(dict(self._db.execute("SELECT label, count(*) FROM cites GROUP BY 1")))

    def case_counts(self) -> Counter[str]:
        return Counter(dict(self._db.execute("SELECT label, count(DISTINCT decision) FROM cites GROUP BY 1")))

    def representatives(self, labels: Iterable[str], cases_a_section: int) -> np.ndarray:
        """For each section, the best passage of each case that cites it. The sections take turns."""
        # A case that returns to a section again and again is about that section.
        query = """SELECT passage, min(place) FROM cites WHERE label = ?
            GROUP BY decision ORDER BY count(*) DESC, decision LIMIT ?"""
        found = [
            np.array([passage for passage, _ in self._db.execute(query, (label, cases_a_section))], dtype=np.int64)
            for label in sorted(labels)
        ]
        if not found:
            return np.zeros(0, dtype=np.int64)
        in_turn = np.concatenate(found)[np.concatenate([np.arange(len(own)) for own in found]).argsort(kind="stable")]
        return in_turn[np.sort(np.unique(in_turn, return_index=True)[1])]

    def cited(self, passages: Iterable[int]) -> list[Cited]:
        query = "SELECT details, decision, text, labels FROM passages WHERE id = ?"
        rows = (self._db.execute(query, (int(passage),)).fetchone() for passage in passages)
        return [
            Cited(Case.model_validate_json(own), n, text, tuple(json.loads(labels))) for own, n, text, labels in rows
        ]

    def negatives(self, labels: Iterable[str], count: int) -> list[LabelledText]:
        """Random sentences from decisions that cite none of the labels."""
        query = """SELECT text FROM samples WHERE decision NOT IN (
            SELECT decision FROM cites WHERE label IN (SELECT value FROM json_each(?))) ORDER BY decision * 7919 % 1009
            LIMIT ?"""
        rows = self._db.execute(query, (json.dumps(list(labels)), count))
        return [LabelledText(text=text, labels=()) for (text,) in rows]

    def by_decision(self) -> Iterator[list[TermIds]]:
        rows = self._db.execute("SELECT decision, stems FROM passages ORDER BY decision")
        return ([_stems(stems) for _, stems in own] for _, own in groupby(rows, itemgetter(0)))

    def citing(self, label: str) -> Iterator[list[Worded]]:
        """In chunks."""
        rows = self._worded("label = ?", label)
        while chunk := list(islice(rows, _CHUNK)):
            yield chunk

    def cites_of(self, passages: Sequence[int]) -> list[Worded]:
        return list(self._worded("passage IN (SELECT value FROM json_each(?))", json.dumps(passages)))

    def worth(self, labels: Container[str]) -> np.ndarray:
        """By passage id: what it counts for, over those sections."""
        sums = np.zeros(len(self) + 1, dtype=np.float32)
        for label, passage, worth in self._db.execute("SELECT label, passage, worth FROM cites"):
            sums[passage] += worth * (label in labels)
        return sums

    def _worded(self, condition: str, value: str) -> Iterator[Worded]:
        query = f"SELECT passage, label, worth, stems, focus FROM cites JOIN passages ON id = passage WHERE {condition}"
        for passage, label, worth, stems, focus in self._db.execute(query, (value,)):
            yield Worded(passage, label, worth, _stems(stems), _stems(focus))


def _stems(stored: bytes) -> TermIds:
    return np.frombuffer(stored, dtype=np.uint32)
