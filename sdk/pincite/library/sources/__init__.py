"""Tell which format each file is in, and read it as records for the library."""

import json
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from pincite import documents
from pincite.archives import file_errors, open_zip
from pincite.corpus import judgments
from pincite.corpus.reading import first_fields, read_rows
from pincite.corpus.records import JudgmentRow, OpinionRow, ProvisionRow
from pincite.errors import InputError
from pincite.library.records import Record, Skipped
from pincite.library.sources import caselaw, convention, courtlistener, own_files, uslm
from pincite.progress import Progress

MAX_JSON_BYTES = 200_000_000

_FORMATS = "JSON Lines, USLM XML, Caselaw Access Project, CourtListener or HUDOC files, their zips, PDF, DOCX, text"
_DATA = (".jsonl", ".ndjson", ".json", ".xml", ".zip", ".csv", ".xz", ".bz2")


def read_sources(paths: Iterable[Path], progress: Progress) -> Generator[Record, None, None]:
    """A missing file is refused now, before any long import begins."""
    files: dict[Path, bool] = {}
    for path in paths:
        if path.is_dir():
            inside = [file for file in sorted(path.rglob("*")) if file.is_file() and not _is_litter(file, path)]
            if not any(file.suffix.lower() in _DATA + documents.SUFFIXES for file in inside):
                raise InputError(f"{path} holds nothing to import. Pincite reads {_FORMATS}.")
            files |= dict.fromkeys(inside, True)
        elif path.exists():
            files[path] = False
        else:
            raise InputError(f"Cannot read {path}: No such file or directory.")
    return _records(files, progress)


def _is_litter(file: Path, folder: Path) -> bool:
    """Hidden files, Word's lock files and Windows' thumbnails."""
    return any(
        part.startswith((".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")) for part in file.relative_to(folder).parts
    )


def _records(files: dict[Path, bool], progress: Progress) -> Generator[Record, None, None]:
    with courtlistener.Tables() as tables:
        for done, (path, in_folder) in enumerate(files.items(), start=1):
            suffix = path.suffix.lower()
            if suffix in _DATA:
                yield from _data_file(path, tables, progress)
                continue
            try:
                if suffix not in documents.SUFFIXES:
                    raise InputError(f"{path} is not in a format that can be imported ({_FORMATS}).")
                yield from convention.read(path) or own_files.read(path)
            except InputError as error:
                if not in_folder:
                    raise
                yield Skipped(str(error))  # one scan must not hold back a folder of thousands
            progress("Reading documents", done, len(files))
        yield from tables.opinions(progress)


def _data_file(path: Path, tables: courtlistener.Tables, progress: Progress) -> Iterator[Record]:
    kind = Path(path.stem).suffix.lower() if path.suffix.lower() in (".xz", ".bz2") else path.suffix.lower()
    if kind == ".csv":
        tables.add_csv(path, progress)
    elif path.suffix.lower() not in (".json", ".xml", ".zip"):
        yield from _json_lines(path, progress)
    else:
        with file_errors(path):
            file = path.open("rb")
        with file:
            if kind == ".zip":
                yield from _archive(file, str(path), tables, progress)
            else:
                yield from _member(file, str(path), path.stat().st_size, tables, progress)


def _json_lines(path: Path, progress: Progress) -> Iterator[Record]:
    fields = first_fields(path)
    if "casebody" in fields:
        for number, case in enumerate(read_rows(path, caselaw.CaseFile, progress), start=1):
            yield from case.opinions(f"{path}, case {number}")
    elif "facts" in fields:
        yield from read_rows(path, JudgmentRow, progress)
    elif fields & {"name", "court"}:
        yield from read_rows(path, OpinionRow, progress)
    elif fields & {"heading", "status"}:
        yield from read_rows(path, ProvisionRow, progress)
    else:
        raise InputError(f"{path}, line 1: neither a provision (no heading) nor an opinion (no name).")


def _archive(file: IO[bytes], name: str, tables: courtlistener.Tables, progress: Progress) -> Iterator[Record]:
    with open_zip(file, name) as archive:
        members = [
            member
            for member in archive.infolist()
            if member.filename.lower().endswith((".xml", ".json")) and not _is_litter(Path(member.filename), Path())
        ]
        members = [member for member in members if not member.filename.endswith("Metadata.json")]
        if splits := [split for split in judgments.SPLITS if judgments.split_member(archive, split)]:
            yield from (row for split in splits for row in judgments.zipped_judgments(archive, name, split))
            return
        if not members:
            raise InputError(f"{name} holds no USLM XML or case JSON. Unzip it and import the folder.")
        total, done = sum(member.file_size for member in members), 0
        for member in members:

            def overall(step: str, read: int, size: int, before: int = done) -> None:
                progress(f"Reading {Path(name).name}", before + read, total)

            with archive.open(member) as inner:
                yield from _member(inner, f"{name}: {member.filename}", member.file_size, tables, overall)
            done += member.file_size


def _member(
    file: IO[bytes], name: str, size: int, tables: courtlistener.Tables, progress: Progress
) -> Iterator[Record]:
    step = f"Reading {Path(name).name}"
    if name.lower().endswith(".xml"):
        for record in uslm.read(file, name):
            yield record
            progress(step, file.tell(), size)
    elif not name.endswith("Metadata.json"):
        for item in _json_objects(file, name, size):
            if "casebody" in item:
                yield from caselaw.read(item, name)
            elif "text_paragraphs" in item:
                yield judgments.from_hudoc(item, name)
            else:
                tables.add_json(item, name)
        progress(step, size, size)


def _json_objects(file: IO[bytes], name: str, size: int) -> list[dict[str, Any]]:
    """One object, a list of them, or a page of an API's results."""
    if size > MAX_JSON_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_JSON_BYTES // 10**6} MB for one JSON file.")
    try:
        value = json.loads(file.read())
    except json.JSONDecodeError as error:
        hint = " If it has an object on each line, name it .jsonl." if error.msg == "Extra data" else ""
        raise InputError(f"{name}, line {error.lineno}: not valid JSON.{hint}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{name} is not UTF-8 JSON, or is nested too deeply.") from None
    items = value.get("results", [value]) if isinstance(value, dict) else value
    if not isinstance(items, list) or not items or not all(isinstance(item, dict) for item in items):
        raise InputError(f"{name} {courtlistener.NO_CASE}.")
    return items
