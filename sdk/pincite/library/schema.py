"""The library's file format."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pincite.errors import LibraryError

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"Pinc")

# Offsets count code points. The word indexes are contentless: the text is stored once.
# The facts of Strasbourg cases have an index of their own, so that neither law crowds the other out of a search.
# `body` is NULL for an id that no body of law knows, and `title` for a provision outside any numbered title.
# `tree` is NULL where the source did not mark its subdivisions.
_TABLES = """
CREATE TABLE provisions (
    id TEXT PRIMARY KEY, body TEXT, title INTEGER, heading TEXT NOT NULL, status TEXT NOT NULL, as_of TEXT, url TEXT,
    edition TEXT, tree TEXT, text TEXT NOT NULL);
CREATE TABLE fetched (url TEXT PRIMARY KEY);
CREATE TABLE clauses (id INTEGER PRIMARY KEY, provision TEXT NOT NULL, start INTEGER, stop INTEGER);
CREATE INDEX clauses_by_provision ON clauses (provision);
CREATE VIRTUAL TABLE clause_words USING fts5(heading, text, content='', tokenize='porter unicode61');
CREATE TABLE opinions (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL, case_id TEXT NOT NULL, digest BLOB NOT NULL,
    details TEXT NOT NULL, text TEXT NOT NULL);
CREATE INDEX opinions_by_case ON opinions (case_id);
CREATE INDEX opinions_by_digest ON opinions (digest);
CREATE TABLE reports (report TEXT, opinion INTEGER, PRIMARY KEY (report, opinion)) WITHOUT ROWID;
CREATE VIRTUAL TABLE opinion_words USING fts5(name, text, content='', tokenize='porter unicode61');
CREATE TABLE passages (
    id INTEGER PRIMARY KEY, opinion INTEGER NOT NULL, start INTEGER, stop INTEGER, kind TEXT, fingerprint INTEGER);
CREATE INDEX passages_by_opinion ON passages (opinion);
CREATE TABLE cites (
    passage INTEGER, provision TEXT, subsection TEXT, PRIMARY KEY (passage, provision, subsection)) WITHOUT ROWID;
CREATE INDEX cites_by_provision ON cites (provision, subsection);
CREATE VIRTUAL TABLE passage_words USING fts5(text, content='', tokenize='porter unicode61');
CREATE VIRTUAL TABLE fact_words USING fts5(text, content='', tokenize='porter unicode61')
"""
# `cited` is a key such as those of `reports`.
NEW_IN_FORMAT_2 = """
CREATE INDEX provisions_by_title ON provisions (title, body, as_of);
CREATE TABLE whole_titles (body TEXT, title INTEGER, as_of TEXT NOT NULL, PRIMARY KEY (body, title));
CREATE TABLE case_citations (
    opinion INTEGER, start INTEGER, stop INTEGER NOT NULL, cited TEXT NOT NULL, pin INTEGER,
    PRIMARY KEY (opinion, start)) WITHOUT ROWID;
CREATE INDEX case_citations_by_cited ON case_citations (cited)
"""


def create(connection: sqlite3.Connection) -> None:
    """Make the tables in a blank file."""
    run_script(connection, _TABLES)
    run_script(connection, NEW_IN_FORMAT_2)
    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def run_script(connection: sqlite3.Connection, script: str) -> None:
    """Run statements inside the open transaction, which `executescript` would commit."""
    for statement in script.split(";"):
        connection.execute(statement)


def stored_format(connection: sqlite3.Connection, path: Path) -> int | None:
    """Return the file's format, or None for the empty file that an interrupted first import leaves.

    Raises:
        LibraryError: if it is another program's database, or has a format that this Pincite does not read.
    """
    if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        return None
    if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise LibraryError(f"{path} is not a Pincite library.")
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if not 1 <= version <= FORMAT_VERSION:
        raise LibraryError(f"{path} has format {version}; this Pincite reads {FORMAT_VERSION}. Upgrade Pincite.")
    return version


@contextmanager
def worded_errors(path: Path) -> Iterator[None]:
    """Turn SQLite's and the system's errors into a LibraryError."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if is_busy(error):
            raise LibraryError(f"Another import is writing to {path}. Try again when it ends.") from error
        raise LibraryError(f"Cannot use the library at {path}: {error}.") from error


def is_busy(error: Exception) -> bool:
    """Whether another connection's lock caused the error."""
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
