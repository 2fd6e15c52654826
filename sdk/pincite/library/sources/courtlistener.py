"""CourtListener's JSON and bulk CSV. An opinion's name, date and citations are in other tables, given in any order."""

import csv
import html
import json
import re
import sqlite3
from collections.abc import Generator, Iterator, Set
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from pincite.common.json_lines import MAX_LINE_CHARACTERS, text_lines
from pincite.common.progress import Progress, silent
from pincite.errors import InputError
from pincite.law.cases.bluebook import report_key
from pincite.law.cases.records import Kind, OpinionRow
from pincite.library.records import Record, Skipped
from pincite.library.sources.captions import read_caption
from pincite.library.sources.markup import markup_text
from pincite.text.segments import reflowed

NO_CASE = "holds no case in the Caselaw Access Project's or CourtListener's format"

_Fields = dict[str, Any]

# Best first: the first four have the reporter's page markers.
_TEXTS = ("xml_harvard", "html_lawbox", "html_columbia", "html_anon_2020", "html", "plain_text", "html_with_citations")
_ID = frozenset({"id", "resource_uri"})
_CLUSTER = frozenset({"cluster", "cluster_id"})


@dataclass(frozen=True)
class _Table:
    signature: tuple[Set[str], ...]
    """A row has a column from each set. One set alone would take a firm's export with an "html" column for a case."""
    kept: tuple[str, ...]


_TABLES = {
    "opinion": _Table((set(_TEXTS), _CLUSTER | {"resource_uri"}), ("type", "author_str", "absolute_url")),
    "cluster": _Table(
        ({"precedential_status"}, _ID), ("case_name", "slug", "date_filed", "precedential_status", "citations")
    ),
    "docket": _Table(({"docket_number"}, {"court", "court_id"}, _ID), ("docket_number", "court_id")),
    "citation": _Table(({"reporter"}, _CLUSTER), ("volume", "reporter", "page", "type")),
    "court": _Table(({"citation_string"}, _ID), ("citation_string",)),
}
_KINDS: dict[str, Kind] = {
    "015unamimous": "majority",  # sic
    "020lead": "majority",
    "025plurality": "other",
    "030concurrence": "concurrence",
    "035concurrenceinpart": "other",
    "040dissent": "dissent",
}
_SAMPLED_LINES = 5000
_SITE = "https://www.courtlistener.com"


class Tables(AbstractContextManager["Tables"]):
    """CourtListener's rows, gathered from every file of an import and then joined."""

    def __init__(self) -> None:
        # A temporary file, since the bulk tables are larger than memory.
        self._db = sqlite3.connect("", isolation_level=None)
        self._files: dict[str, bool] = {}
        self._db.execute("CREATE TABLE rows (name TEXT, key TEXT, fields TEXT)")
        self._db.execute("CREATE INDEX rows_by_key ON rows (name, key)")

    def __exit__(self, *_: object) -> None:
        self._db.close()

    @contextmanager
    def reading(self, name: str, in_folder: bool) -> Iterator[None]:
        """Keep the rows that the block adds from one file, but only if all of it could be read."""
        before = self._db.total_changes
        self._db.execute("BEGIN")
        with self._db:
            yield
        if self._db.total_changes > before:
            self._files[name] = in_folder

    def add_json(self, fields: _Fields, name: str) -> None:
        """Add one record of the API."""
        table = _table(fields)
        if table is None:
            raise InputError(f"{name} {NO_CASE}.")
        self._add(table, fields)

    def add_csv(self, path: Path, progress: Progress) -> None:
        """Add a bulk table."""
        csv.field_size_limit(MAX_LINE_CHARACTERS)
        with closing(text_lines(path, progress)) as lines:
            rows = csv.DictReader(lines, strict=True, skipinitialspace=True, **_dialect(path))
            try:
                self._add_rows(rows, path)
            except csv.Error:
                raise InputError(f"{path}, line {rows.line_num}: the row is damaged or cut off.") from None

    def opinions(self, progress: Progress) -> Generator[Record, None, None]:
        """Yield each opinion, with what the other tables say of it."""
        [(total,)] = self._db.execute("SELECT count(*) FROM rows WHERE name = 'opinion'")
        strays = {} if total else self._files
        for name, in_folder in strays.items():
            reason = f"{name} holds no opinion's text. If it is CourtListener's, import it together with the opinions."
            if not in_folder:
                raise InputError(reason)
            yield Skipped(reason)
        for done, (fields,) in enumerate(self._db.execute("SELECT fields FROM rows WHERE name = 'opinion'"), start=1):
            yield self._opinion(json.loads(fields))
            progress("Reading CourtListener's opinions", done, total)

    def _add_rows(self, rows: "csv.DictReader[str]", path: Path) -> None:
        rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or ()]
        table = _table(dict.fromkeys(rows.fieldnames))
        if table is None:
            raise InputError(
                f"{path} is not CourtListener's bulk CSV: its first line must name, with commas between, "
                "the columns of the opinions, clusters, dockets, citations or courts table."
            )
        for row in rows:
            if not any(str(value or "").strip() for value in row.values()):
                continue
            if not _is_whole(row):
                raise csv.Error
            self._add(table, row)

    def _add(self, table: str, fields: _Fields) -> None:
        kept = {column: fields.get(column) for column in _TABLES[table].kept}
        kept["id"] = _number(fields.get("id") or fields.get("resource_uri"))
        for link in ("cluster", "docket"):
            kept[link] = _number(fields.get(f"{link}_id") or fields.get(link))
        key = kept["id"]
        if table == "opinion":
            kept["text"] = _best_text(fields)
        elif table == "citation":
            key = kept["cluster"]
        elif table == "court":
            key = fields.get("id")  # a word, such as "ca4"
        self._db.execute("INSERT INTO rows VALUES (?, ?, ?)", (table, str(key), json.dumps(kept)))

    def _find(self, table: str, key: object) -> list[_Fields]:
        rows = self._db.execute("SELECT fields FROM rows WHERE name = ? AND key = ?", (table, str(key)))
        return [json.loads(fields) for (fields,) in rows]

    def _opinion(self, opinion: _Fields) -> Record:
        if not opinion["text"] or not opinion["id"]:
            return Skipped(f"CourtListener's opinion {opinion['id']} has no text or no id.")
        form, stored = opinion["text"]
        text = html.unescape(str(stored)) if form == "plain_text" else markup_text(str(stored))
        caption = read_caption(text)
        cluster = next(iter(self._find("cluster", opinion["cluster"])), {})
        docket = next(iter(self._find("docket", cluster.get("docket"))), {})
        court = next(iter(self._find("court", docket.get("court_id"))), {})
        reports = self._reports(opinion, cluster)
        path = re.fullmatch(r"/opinion/\d+/([\w-]*)/", str(opinion["absolute_url"]))
        slug = path[1] if path else cluster.get("slug") or ""
        filed = re.match(r"(\d{4})(?:-\d\d-\d\d)?", str(cluster.get("date_filed")))
        citation = caption.citation
        if reports:
            citation = reports[0]
        elif docket.get("docket_number"):
            citation = f"No. {docket['docket_number']}"
        decision = opinion["cluster"] or opinion["id"]
        return OpinionRow(
            id=f"courtlistener:{decision}#{opinion['id']}",
            case_id=f"courtlistener:{decision}",
            name=str(cluster.get("case_name") or "").strip() or _name(slug) or f"CourtListener opinion {opinion['id']}",
            citation=citation,
            parallel=tuple(reports[1:]),
            court=str(court.get("citation_string") or "") or caption.court,
            year=int(filed[1]) if filed else caption.year,
            date=filed[0] if filed else caption.date,
            kind=_KINDS.get(str(opinion["type"]), "unsplit"),
            author=str(opinion["author_str"] or "") or None,
            unpublished=cluster.get("precedential_status") == "Unpublished" or caption.unpublished,
            url=_SITE + path[0] if path else f"{_SITE}/opinion/{decision}/{slug or '-'}/",
            text=reflowed(text),
        )

    def _reports(self, opinion: _Fields, cluster: _Fields) -> list[str]:
        """The decision's reporter citations, the official one first."""
        listed = cluster.get("citations")
        cites = [cite for cite in listed if isinstance(cite, dict)] if isinstance(listed, list) else []
        cites += self._find("citation", opinion["cluster"])
        cites.sort(key=_authority)
        reports = [f"{cite.get('volume')} {cite.get('reporter')} {cite.get('page')}" for cite in cites]
        return list(dict.fromkeys(filter(report_key, reports)))


def _table(fields: _Fields) -> str | None:
    for name, table in _TABLES.items():
        if all(columns & fields.keys() for columns in table.signature):
            return name
    return None


def _best_text(fields: _Fields) -> tuple[str, object] | None:
    """The name and the value of the best column of text that is not blank."""
    for column in _TEXTS:
        if str(fields.get(column) or "").strip():
            return column, fields[column]
    return None


def _number(value: object) -> str | None:
    """An id, given as such or as the address of its record."""
    match = re.search(r"(\d+)(?:\.0|/)?\s*$", str(value))
    return match[1] if match else None


def _authority(cite: _Fields) -> tuple[bool, str]:
    return cite.get("reporter") != "U.S.", str(cite.get("type"))


def _name(slug: str) -> str:
    """Without its cluster, only the page's address names the case."""
    small_words = {"v": "v.", "of": "of", "re": "re"}
    return " ".join(small_words.get(word, word.title()) for word in slug.split("-")).strip()


def _is_whole(row: dict[Any, Any]) -> bool:
    return None not in row and None not in row.values()


def _dialect(path: Path) -> _Fields:
    """The publisher has quoted its CSV in three ways over the years."""
    with closing(text_lines(path, silent)) as lines:
        sample = "".join(islice(lines, _SAMPLED_LINES))
    if re.search(r"^`|,`", sample[: sample.find("\n") + 200], re.MULTILINE):
        return {"quotechar": "`"}
    doubled = len(re.findall(r'[^,\\"\n]""[^,"\r\n]', sample))
    escaped = sample.count('\\"')
    return {} if doubled > escaped else {"escapechar": "\\", "doublequote": False}
