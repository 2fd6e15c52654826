"""Libraries of format 1, which has no column for the body of law and no table of case-to-case citations.

One is read as it is, since it may be on a read-only share. It becomes format 2 at the first write.
"""

import json
import sqlite3
from collections.abc import Iterator

from pincite.common.progress import Progress
from pincite.law.bodies import authority_id
from pincite.law.cases.records import Case, OpinionRow
from pincite.law.cases.references import case_references
from pincite.library import schema
from pincite.library.case_citations import CitingPlace, store_citations
from pincite.library.status import ProvisionCount

# Format 1 gave a title to the sections of this body, and to nothing else.
_TITLED_BODY = "code"

# With a default, the new column does not rewrite the rows that it is right for, and those are nearly all.
_UPGRADE = f"""
ALTER TABLE provisions ADD COLUMN body TEXT DEFAULT '{_TITLED_BODY}';
DROP INDEX provisions_by_title;
ALTER TABLE whole_titles RENAME TO old_whole_titles;
{schema.NEW_IN_FORMAT_2};
INSERT INTO whole_titles SELECT '{_TITLED_BODY}', title, as_of FROM old_whole_titles;
DROP TABLE old_whole_titles
"""


def upgrade(db: sqlite3.Connection, progress: Progress) -> None:
    """Change the library to format 2, inside the caller's transaction."""
    schema.run_script(db, _UPGRADE)
    for (provision,) in db.execute("SELECT id FROM provisions WHERE title IS NULL").fetchall():
        authority = authority_id(provision)
        if authority is None:
            db.execute("UPDATE provisions SET body = NULL WHERE id = ?", (provision,))
        else:
            place = (authority.body.key, authority.title)
            db.execute("UPDATE provisions SET body = ?, title = ? WHERE id = ?", (*place, provision))

    [(total,)] = db.execute("SELECT count(*) FROM opinions")
    opinions = db.execute("SELECT number, details, text FROM opinions")
    for done, (number, details, text) in enumerate(opinions, start=1):
        store_citations(db, number, OpinionRow(**json.loads(details), text=text))
        progress("Upgrading the library", done, total)
    db.execute("PRAGMA user_version = 2")


def provision_counts(db: sqlite3.Connection) -> Iterator[ProvisionCount]:
    """Count the provisions, telling each one's body from its title or its id."""
    titled = """
        SELECT title, count(*), min(as_of), max(as_of), (SELECT as_of FROM whole_titles WHERE title = p.title)
        FROM provisions AS p WHERE title IS NOT NULL GROUP BY title"""
    for counts in db.execute(titled).fetchall():
        yield ProvisionCount(_TITLED_BODY, *counts)
    for provision, as_of in db.execute("SELECT id, as_of FROM provisions WHERE title IS NULL").fetchall():
        if authority := authority_id(provision):
            yield ProvisionCount(authority.body.key, None, 1, as_of, as_of, None)


def citing_places(db: sqlite3.Connection, key: str) -> Iterator[CitingPlace]:
    """Find a citation by reading each opinion that has both its volume and its page."""
    volume, *_, page = key.split()
    query = "SELECT details, text FROM opinions WHERE instr(text, ?) AND instr(text, ?) ORDER BY number"
    for details, text in db.execute(query, (volume, page)):
        for found in case_references(OpinionRow(**json.loads(details), text=text)):
            if found.cited == key:
                yield CitingPlace(Case.model_validate_json(details), found.start, found.end, found.pin)
