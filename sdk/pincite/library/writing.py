"""Write to the library, all or nothing."""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Literal

from pincite.citations.citation import section_number
from pincite.corpus.passages import CutOpinion, Passage, fact_passages
from pincite.corpus.records import IN_FORCE, Case, JudgmentRow, OpinionRow, ProvisionRow
from pincite.library import schema
from pincite.library.records import OpinionInPassages, OutlinedProvision, Record, Skipped, WholeTitle

_CLAUSE_CHARACTERS = 1200
# Merging the word indexes makes searches faster, but rewrites them whole.
_CHANGES_BEFORE_MERGING = 1000

Outcome = Literal["added", "replaced", "kept", "removed"]


@contextmanager
def writing(path: Path) -> Iterator["Writer"]:
    """One transaction. Readers see the old library until it ends, and so does everyone if it is killed."""
    with schema.worded_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            schema.is_blank(db, path)  # refuses another program's database before anything is changed
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA cache_size = -65536")
            db.execute("BEGIN IMMEDIATE")
            if schema.is_blank(db, path):
                schema.create(db)
            writer = Writer(db)
            yield writer
            for index, counts in (("clause_words", writer.provisions), ("passage_words", writer.opinions)):
                if counts.total() - counts["kept"] >= _CHANGES_BEFORE_MERGING:
                    db.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
            db.execute("COMMIT")
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


class Writer:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._whole_titles: dict[int, str] = dict(db.execute("SELECT title, as_of FROM whole_titles"))
        self.provisions: Counter[Outcome] = Counter()
        self.opinions: Counter[Outcome] = Counter()
        self.skipped: list[str] = []

    def add_all(self, records: Iterable[Record]) -> None:
        for record in records:
            self.add(record)

    def add(self, record: Record) -> None:
        match record:
            case ProvisionRow():
                self.provisions[self._provision(record, None)] += 1
            case OutlinedProvision(row, tree):
                self.provisions[self._provision(row, json.dumps([astuple(part) for part in tree]))] += 1
            case WholeTitle():
                self._close_title(record)
            case OpinionRow():
                self.opinions[self._opinion(record, lambda: CutOpinion(record).passages())] += 1
            case OpinionInPassages(opinion, passages):
                self.opinions[self._opinion(opinion, lambda: passages)] += 1
            case JudgmentRow():
                facts = OpinionRow(**record.case.model_dump(), text="\n\n".join(record.facts))
                self.opinions[self._opinion(facts, lambda: fact_passages(record))] += 1
            case Skipped(reason):
                self.skipped.append(reason)

    def mark_fetched(self, url: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO fetched VALUES (?)", (url,))

    def _provision(self, row: ProvisionRow, tree: str | None) -> Outcome:
        db, number = self._db, section_number(row.id)
        title = number[0] if number else None
        new = (row.heading, row.status, row.as_of, row.url, row.edition, tree, row.text)
        columns = "heading, status, as_of, url, edition, tree, text"
        old = db.execute(f"SELECT {columns} FROM provisions WHERE id = ?", (row.id,)).fetchone()
        newest = max(old[2] or "" if old else "", self._whole_titles.get(title or 0, ""))
        if old == new or newest > (row.as_of or ""):
            return "kept"
        if old:
            self._remove_provision(row.id)
        db.execute(f"INSERT INTO provisions (id, title, {columns}) VALUES (?{', ?' * 8})", (row.id, title, *new))
        if row.status == IN_FORCE:
            for start, stop in _clauses(row.text):
                clause = db.execute("INSERT INTO clauses VALUES (NULL, ?, ?, ?)", (row.id, start, stop)).lastrowid
                self._index("clause_words", clause, heading=row.heading, text=row.text[start:stop])
        return "replaced" if old else "added"

    def _remove_provision(self, provision: str) -> None:
        db = self._db
        [(heading, text)] = db.execute("DELETE FROM provisions WHERE id = ? RETURNING heading, text", (provision,))
        clauses = db.execute("DELETE FROM clauses WHERE provision = ? RETURNING id, start, stop", (provision,))
        for clause, start, stop in clauses.fetchall():
            self._unindex("clause_words", clause, heading=heading, text=text[start:stop])

    def _close_title(self, whole: WholeTitle) -> None:
        if whole.as_of < self._whole_titles.get(whole.title, ""):
            return
        query = "SELECT id FROM provisions WHERE title = ? AND coalesce(as_of, '') < ?"
        for (provision,) in self._db.execute(query, (whole.title, whole.as_of)).fetchall():
            if provision not in whole.sections:
                self._remove_provision(provision)
                self.provisions["removed"] += 1
        self._whole_titles[whole.title] = whole.as_of
        self._db.execute("INSERT OR REPLACE INTO whole_titles VALUES (?, ?)", (whole.title, whole.as_of))

    def _opinion(self, row: OpinionRow, cut_passages: Callable[[], list[Passage]]) -> Outcome:
        db, details = self._db, row.model_dump_json(exclude={"text"})
        digest = hashlib.blake2b(row.text.encode(errors="replace"), digest_size=16).digest()
        old = db.execute("SELECT number, details, digest FROM opinions WHERE id = ?", (row.id,)).fetchone()
        if old and old[1:] == (details, digest):
            return "kept"
        if old:
            self._remove_opinion(old[0])
        elif row.kind == "document" and db.execute("SELECT 1 FROM opinions WHERE digest = ?", (digest,)).fetchone():
            return "kept"  # a copy, or the same folder in a new place
        values = (row.id, row.case_id, digest, details, row.text)
        number = db.execute("INSERT INTO opinions VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid
        db.executemany("INSERT INTO reports VALUES (?, ?)", [(report, number) for report in row.reports])
        self._index("opinion_words", number, name=row.name, text=row.text)
        for cut in cut_passages():
            place = (number, cut.start, cut.end, cut.kind, cut.fingerprint)
            passage = db.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?)", place).lastrowid
            db.executemany("INSERT INTO cites VALUES (?, ?, ?)", [(passage, *cite) for cite in cut.cites])
            self._index(_passage_index(row), passage, text=row.text[cut.start : cut.end])
        return "replaced" if old else "added"

    def _remove_opinion(self, number: int) -> None:
        db = self._db
        [(details, text)] = db.execute("DELETE FROM opinions WHERE number = ? RETURNING details, text", (number,))
        case = Case.model_validate_json(details)
        db.executemany("DELETE FROM reports WHERE report = ? AND opinion = ?", [(r, number) for r in case.reports])
        self._unindex("opinion_words", number, name=case.name, text=text)
        passages = db.execute("DELETE FROM passages WHERE opinion = ? RETURNING id, start, stop", (number,))
        for passage, start, stop in passages.fetchall():
            db.execute("DELETE FROM cites WHERE passage = ?", (passage,))
            self._unindex(_passage_index(case), passage, text=text[start:stop])

    def _index(self, index: str, row: int | None, **columns: str) -> None:
        statement = f"INSERT INTO {index} (rowid, {', '.join(columns)}) VALUES (?{', ?' * len(columns)})"
        self._db.execute(statement, (row, *columns.values()))

    def _unindex(self, index: str, row: int, **columns: str) -> None:
        """A contentless index forgets a row only when it is given the same words again."""
        self._index(index, row, **{index: "delete"}, **columns)


def _passage_index(case: Case) -> str:
    return "fact_words" if case.kind == "facts" else "passage_words"


def _clauses(text: str) -> Iterator[tuple[int, int]]:
    """Runs of whole lines, so that one subsection of a long section can be found by its own words."""
    start = 0
    while len(text) - start > 1.5 * _CLAUSE_CHARACTERS and (stop := text.find("\n", start + _CLAUSE_CHARACTERS)) > 0:
        yield start, stop
        start = stop + 1
    yield start, len(text)
