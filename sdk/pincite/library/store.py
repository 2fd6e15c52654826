"""Read the library."""

import json
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Self

from pincite.common.paths import library_path
from pincite.datasets.records import IN_FORCE, Case, OpinionRow, ProvisionRow, without_footnote_links
from pincite.errors import LibraryError
from pincite.law.bluebook import report_key
from pincite.law.citation import section_number
from pincite.law.jurisdictions import Law
from pincite.law.subdivisions import Subdivision, subdivisions
from pincite.library import schema
from pincite.library.readers import Readers

HOW_TO_GET_TEXT = "pincite library fetch (or import)"

_IS_OWN_FILE = "json_extract(details, '$.kind') = 'document'"
_IS_STRASBOURG = "case_id GLOB 'echr:*'"
_SAME_DECISION = """
    SELECT number FROM opinions WHERE case_id = ?
    UNION SELECT opinion FROM reports WHERE report IN (SELECT value FROM json_each(?))"""


@dataclass(frozen=True)
class Clause:
    """A run of a provision's lines that a search found."""

    provision: str
    heading: str
    text: str
    relevance: float


@dataclass(frozen=True)
class StoredPassage:
    """A stretch of an opinion or an imported file that cites a provision."""

    case: Case
    """Its kind is that of the passage's own part of the decision."""
    start: int
    text: str
    fingerprint: int
    provisions: tuple[str, ...]


@dataclass(frozen=True)
class Holding:
    """What the library has of one title of the Code."""

    sections: int
    oldest: str | None
    newest: str | None
    whole_as_of: str | None
    """Set when the publisher's file of the whole title was imported."""


@dataclass(frozen=True)
class Status:
    """Counts of what a library holds."""

    format: int = schema.FORMAT_VERSION
    titles: dict[int, Holding] = field(default_factory=dict)
    convention_articles: int = 0
    decisions: int = 0
    opinions: int = 0
    own_files: int = 0
    strasbourg_cases: int = 0

    @property
    def code_as_of(self) -> str | None:
        """One date, or the range of the titles' dates."""
        dates = sorted({date for held in self.titles.values() for date in (held.oldest, held.newest) if date})
        return " to ".join(dict.fromkeys(dates[:1] + dates[-1:])) or None


class Library:
    """The law's text in one file, open for reading. Several threads may read through one Library at once.

    Example:
        with Library("library.sqlite") as library:
            print(library.provision("42 U.S.C. § 1983"))
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path)
        if not self.path.is_file():
            raise LibraryError(f"There is no library at {self.path}. Make one with: {HOW_TO_GET_TEXT}")
        self._readers = Readers(self.path)
        # Not one from the pool: a file that is refused must be left free for the user to remove.
        with schema.worded_errors(self.path), closing(self._readers.connect()) as db:
            self.is_blank = schema.is_blank(db, self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @classmethod
    def default(cls) -> "Library | None":
        """Open the user's own library, if they have one."""
        return cls(library_path()) if library_path().exists() else None

    def close(self) -> None:
        """Let go of the file. A later read opens it again."""
        self._readers.close()

    def verify(self) -> None:
        """Raise a LibraryError if SQLite finds the file damaged."""
        if self._rows("PRAGMA quick_check(1)") not in ([], [("ok",)]):
            raise LibraryError(f"The library at {self.path} is damaged. Remove it, then fetch or import again.")

    def status(self) -> Status:
        """Count what the library holds."""
        if self.is_blank:
            return Status()
        rows = self._rows(
            """SELECT title, count(*), min(as_of), max(as_of), (SELECT as_of FROM whole_titles WHERE title = p.title)
               FROM provisions AS p GROUP BY title"""
        )
        titles = {title: Holding(*held) for title, *held in rows}
        articles = titles.pop(None).sections if None in titles else 0
        [(decisions, opinions)] = self._rows(
            f"SELECT count(DISTINCT case_id), count(*) FROM opinions WHERE NOT {_IS_OWN_FILE} AND NOT {_IS_STRASBOURG}"
        )
        [(own_files,)] = self._rows(f"SELECT count(*) FROM opinions WHERE {_IS_OWN_FILE}")
        [(strasbourg,)] = self._rows(f"SELECT count(*) FROM opinions WHERE {_IS_STRASBOURG}")
        return Status(schema.FORMAT_VERSION, titles, articles, decisions, opinions, own_files, strasbourg)

    def own_files(self) -> list[Case]:
        """Return the firm's own imported files, without their text. The `id` of each is the URI of its path."""
        rows = self._rows(f"SELECT details FROM opinions WHERE {_IS_OWN_FILE} ORDER BY id")
        return [Case.model_validate_json(details) for (details,) in rows]

    def provision(self, provision: str) -> ProvisionRow | None:
        """Return a provision by its id, such as "42 U.S.C. § 1983"."""
        fields = ("id", "heading", "text", "status", "as_of", "url", "edition")
        rows = self._rows(f"SELECT {', '.join(fields)} FROM provisions WHERE id = ?", provision)
        if not rows:
            return None
        stored = dict(zip(fields, rows[0], strict=True))
        # The first release stored footnote links as they came.
        stored["heading"] = without_footnote_links(stored["heading"])
        stored["text"] = without_footnote_links(stored["text"])
        return ProvisionRow.model_construct(**stored)

    def spelling(self, provision: str) -> str:
        """The id as the library has it: "§ 2339A" for "§ 2339a"."""
        number = section_number(provision)
        if number is None or self._rows("SELECT 1 FROM provisions WHERE id = ?", provision):
            return provision
        query = "SELECT id FROM provisions WHERE title = ? AND id = ? COLLATE NOCASE"
        return next((str(stored) for (stored,) in self._rows(query, number[0], provision)), provision)

    def subdivisions(self, provision: str) -> list[Subdivision]:
        """The provision's tree: as its publisher marked it, or else as its lines' labels show it."""
        for tree, text in self._rows("SELECT tree, text FROM provisions WHERE id = ?", provision):
            marked = [Subdivision(tuple(path), *span) for path, *span in json.loads(tree or "[]")]
            return marked or subdivisions(without_footnote_links(text))
        return []

    def in_force(self, provisions: Iterable[str]) -> dict[str, bool]:
        """Whether each provision is in force. One that the library lacks is left out."""
        query = "SELECT id, status FROM provisions WHERE id IN (SELECT value FROM json_each(?))"
        return {id_: status == IN_FORCE for id_, status in self._rows(query, json.dumps(list(provisions)))}

    def subsection_counts(self, provision: str) -> dict[str, int]:
        """How often the stored opinions cite each subsection."""
        return dict(self._rows("SELECT subsection, count(*) FROM cites WHERE provision = ? GROUP BY 1", provision))

    def decision(self, citation: str) -> list[OpinionRow]:
        """Return the stored opinions at a reporter citation, such as "436 U.S. 658". A firm's own file is never one."""
        condition = f"number IN (SELECT opinion FROM reports WHERE report = ?) AND NOT {_IS_OWN_FILE}"
        return self._opinions(condition, report_key(citation))

    def opinion(self, id_: str) -> OpinionRow | None:
        """Return an opinion or an imported file by its id."""
        return next(iter(self._opinions("id = ?", id_)), None)

    def has_decision(self, case: Case) -> bool:
        """Whether any copy of the decision is stored."""
        return bool(self._rows(_SAME_DECISION, case.case_id, json.dumps(list(case.reports))))

    def has_fetched(self, url: str) -> bool:
        """Whether the publisher's file at that address has been stored."""
        return bool(self._rows("SELECT 1 FROM fetched WHERE url = ?", url))

    def search_provisions(self, phrases: Sequence[str], limit: int, *, every: bool = False) -> list[Clause]:
        """Return the clauses that best match any of the phrases, or `every` one."""
        query = """
            SELECT provision, heading, substr(text, start + 1, stop - start), -score
            FROM (SELECT rowid, bm25(clause_words, 2, 1) AS score FROM clause_words
                  WHERE clause_words MATCH ? ORDER BY score LIMIT ?) AS found
            CROSS JOIN clauses ON clauses.id = found.rowid
            CROSS JOIN provisions ON provisions.id = provision"""
        rows = self._rows(query, _match(phrases, every), limit) if phrases else []
        return [
            Clause(provision, without_footnote_links(heading), without_footnote_links(text), relevance)
            for provision, heading, text, relevance in rows
        ]

    def search_passages(self, words: Sequence[str], limit: int, law: Law = "us") -> list[StoredPassage]:
        """Return the passages that best match any of the words."""
        index = "passage_words" if law == "us" else "fact_words"
        found = f"SELECT rowid FROM {index} WHERE {index} MATCH ? ORDER BY bm25({index}) LIMIT ?"
        return self._passages(f"passages.id IN ({found})", _match(words, every=False), limit) if words else []

    def search_opinions(self, phrases: Sequence[str], limit: int, *, own_files: bool = True) -> list[OpinionRow]:
        """Return the opinions that hold every phrase, the best first."""
        query = f"""
            SELECT number FROM opinion_words CROSS JOIN opinions ON number = opinion_words.rowid
            WHERE opinion_words MATCH ? AND (? OR NOT {_IS_OWN_FILE})
            ORDER BY bm25(opinion_words, 20, 1) LIMIT ?"""
        found = self._rows(query, _match(phrases, every=True), own_files, limit) if phrases else []
        return [opinion for (number,) in found for opinion in self._opinions("number = ?", number)]

    def passages_citing(self, provision: str, case: Case) -> list[StoredPassage]:
        """From any stored copy of the decision."""
        cites = "SELECT 1 FROM cites WHERE passage = passages.id AND provision = ?"
        condition = f"opinion IN ({_SAME_DECISION}) AND EXISTS ({cites})"
        return self._passages(condition, case.case_id, json.dumps(list(case.reports)), provision)

    def _opinions(self, condition: str, *values: object) -> list[OpinionRow]:
        rows = self._rows(f"SELECT details, text FROM opinions WHERE {condition}", *values)
        return [OpinionRow(**json.loads(details), text=text) for details, text in rows]

    def _passages(self, condition: str, *values: object) -> list[StoredPassage]:
        query = f"""
            SELECT details, kind, start, substr(text, start + 1, stop - start), fingerprint,
                   (SELECT json_group_array(DISTINCT provision) FROM cites WHERE passage = passages.id)
            FROM passages CROSS JOIN opinions ON opinions.number = opinion WHERE {condition}"""
        return [
            StoredPassage(Case(**json.loads(details) | {"kind": kind}), start, text, mark, tuple(json.loads(cited)))
            for details, kind, start, text, mark, cited in self._rows(query, *values)
        ]

    def _rows(self, query: str, *values: object) -> list[Any]:
        if self.is_blank:
            return []
        with schema.worded_errors(self.path), self._readers.borrowed() as db:
            return db.execute(query, values).fetchall()


def _match(phrases: Sequence[str], every: bool) -> str:
    """Quoted, so that a user's words are never read as search syntax."""
    return (" AND " if every else " OR ").join('"' + phrase.replace('"', '""') + '"' for phrase in phrases)
