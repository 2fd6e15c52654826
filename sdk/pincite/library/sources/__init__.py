"""Tell which format each file is in, and read it as records for the library."""

import json
import zipfile
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from pincite import documents
from pincite.common.archives import file_errors, open_zip, read_file
from pincite.common.json_lines import first_fields, read_rows
from pincite.common.progress import Progress
from pincite.datasets import judgments
from pincite.datasets.records import JudgmentRow, read_provisions
from pincite.errors import InputError
from pincite.law.cases.records import OpinionRow
from pincite.library.records import Record, Source
from pincite.library.sources import caselaw, courtlistener, law_files, own_files
from pincite.library.sources.listing import FORMATS, Listing, is_litter, list_files
from pincite.library.sources.markup import markers_after_words

MAX_JSON_BYTES = 200_000_000

_COMPRESSED = (".xz", ".bz2")
_DATA = (".jsonl", ".ndjson", ".json", ".xml", ".zip", ".csv", *_COMPRESSED)
# The Caselaw Access Project's lists of cases, volumes and reporters, which hold no text.
_LIST_OF_CASES = "Metadata.json"


@dataclass(frozen=True)
class _Member:
    """An XML or JSON file, on disk or in a zip."""

    file: IO[bytes]
    name: str
    size: int
    page: bytes | None
    """The same case as a web page, where the Caselaw Access Project's layout has one."""


def read_sources(paths: Iterable[Path], progress: Progress) -> Generator[Source, None, None]:
    """Return a source for each file. A missing file is refused now, before any long import begins."""
    return _sources(list_files(paths, (*_DATA, *documents.SUFFIXES, *law_files.suffixes())), progress)


def read_published(path: Path, progress: Progress) -> Source:
    """Return the source for a file that a body's publisher gave. It is never taken for one of the firm's own."""
    return Source(_published(path, progress), in_folder=False)


def _published(path: Path, progress: Progress) -> Generator[Record, None, None]:
    if path.suffix.lower() in _DATA:
        with courtlistener.Tables() as tables:
            yield from _data_file(path, False, tables, progress)
    elif file_format := law_files.format_at(path):
        yield from law_files.read(path, file_format)


def _sources(listing: Listing, progress: Progress) -> Generator[Source, None, None]:
    yield Source((skipped for skipped in listing.unreadable), in_folder=True)
    with courtlistener.Tables() as tables:
        for done, (path, in_folder) in enumerate(listing.files.items(), start=1):
            if path.suffix.lower() in _DATA:
                yield Source(_data_file(path, in_folder, tables, progress), in_folder)
            else:
                yield Source(_document(path), in_folder)
                progress("Reading documents", done, len(listing.files))
        yield Source(tables.opinions(progress), in_folder=False)


def _document(path: Path) -> Generator[Record, None, None]:
    if file_format := law_files.format_at(path):
        yield from law_files.read(path, file_format)
    elif path.suffix.lower() in documents.SUFFIXES:
        yield from own_files.read(path)
    else:
        raise InputError(f"{path} is not in a format that can be imported ({FORMATS}).")


def _data_file(
    path: Path, in_folder: bool, tables: courtlistener.Tables, progress: Progress
) -> Generator[Record, None, None]:
    suffix = path.suffix.lower()
    unpacked = Path(path.stem) if suffix in _COMPRESSED else path
    with tables.reading(str(path), in_folder):
        if unpacked.suffix.lower() == ".csv":
            tables.add_csv(path, progress)
        elif suffix == ".zip":
            with file_errors(path), path.open("rb") as file:
                yield from _archive(file, str(path), tables, progress)
        elif suffix in (".json", ".xml"):
            page_path = Path(caselaw.page_beside(path))
            page = read_file(page_path, MAX_JSON_BYTES) if suffix == ".json" and page_path.is_file() else None
            with file_errors(path), path.open("rb") as file:
                yield from _member(_Member(file, str(path), path.stat().st_size, page), tables, progress)
        else:
            yield from _json_lines(path, progress)


def _json_lines(path: Path, progress: Progress) -> Iterator[Record]:
    fields = first_fields(path)
    if "casebody" in fields:
        for number, case in enumerate(read_rows(path, caselaw.CaseFile, progress), start=1):
            yield from case.opinions(f"{path}, case {number}")
    elif "facts" in fields:
        yield from read_rows(path, JudgmentRow, progress)
    elif fields & {"name", "court"}:
        for row in read_rows(path, OpinionRow, progress):
            yield row.model_copy(update={"text": markers_after_words(row.text)})
    elif fields & {"heading", "status"}:
        yield from read_provisions(path, progress)
    else:
        raise InputError(f"{path}, line 1: neither a provision (no heading) nor an opinion (no name).")


def _archive(file: IO[bytes], name: str, tables: courtlistener.Tables, progress: Progress) -> Iterator[Record]:
    with open_zip(file, name) as archive:
        if splits := [split for split in judgments.SPLITS if judgments.split_member(archive, split)]:
            for split in splits:
                yield from judgments.zipped_judgments(archive, name, split)
            return
        entries = [entry for entry in archive.infolist() if _holds_text(entry.filename)]
        if not entries:
            raise InputError(f"{name} holds no USLM XML or case JSON. Unzip it and import the folder.")
        total = sum(entry.file_size for entry in entries)
        done = 0
        for entry in entries:

            def overall(step: str, read: int, size: int, before: int = done) -> None:
                progress(f"Reading {Path(name).name}", before + read, total)

            with archive.open(entry) as inner:
                member = _Member(inner, f"{name}: {entry.filename}", entry.file_size, _zipped_page(archive, entry))
                yield from _member(member, tables, overall)
            done += entry.file_size


def _holds_text(name: str) -> bool:
    is_data = name.lower().endswith((".xml", ".json"))
    return is_data and not name.endswith(_LIST_OF_CASES) and not any(map(is_litter, PurePosixPath(name).parts))


def _zipped_page(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes | None:
    try:
        page = archive.getinfo(caselaw.page_beside(PurePosixPath(entry.filename)).as_posix())
    except KeyError:
        return None
    return archive.read(page) if page.file_size <= MAX_JSON_BYTES else None


def _member(member: _Member, tables: courtlistener.Tables, progress: Progress) -> Iterator[Record]:
    name = member.name
    step = f"Reading {Path(name).name}"
    if file_format := law_files.format_of(member.file, name):
        for record in file_format.read(member.file, name):
            yield record
            progress(step, member.file.tell(), member.size)
    elif name.lower().endswith(".xml"):
        expected = " or ".join(known.description for known in law_files.formats_for(name))
        raise InputError(f"{name} is not {expected}.")
    elif not name.endswith(_LIST_OF_CASES):
        items = _json_objects(member)
        for item in items:
            if "casebody" in item:
                yield from caselaw.read(item, name, member.page if len(items) == 1 else None)
            elif "text_paragraphs" in item:
                yield judgments.from_hudoc(item, name)
            else:
                tables.add_json(item, name)
        progress(step, member.size, member.size)


def _json_objects(member: _Member) -> list[dict[str, Any]]:
    """One object, a list of them, or a page of an API's results."""
    name = member.name
    if member.size > MAX_JSON_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_JSON_BYTES // 10**6} MB for one JSON file.")
    try:
        value = json.loads(member.file.read())
    except json.JSONDecodeError as error:
        hint = " If it has an object on each line, name it .jsonl." if error.msg == "Extra data" else ""
        raise InputError(f"{name}, line {error.lineno}: not valid JSON.{hint}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{name} is not UTF-8 JSON, or is nested too deeply.") from None
    items = value.get("results", [value]) if isinstance(value, dict) else value
    if not isinstance(items, list) or not items or not all(isinstance(item, dict) for item in items):
        raise InputError(f"{name} {courtlistener.NO_CASE}.")
    return items
