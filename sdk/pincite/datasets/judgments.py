"""Read Strasbourg cases: rows of the ecthr_cases format, its zip, or whole HUDOC judgments."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from pydantic import ValidationError

from pincite.common.archives import open_zip
from pincite.common.json_lines import MAX_LINE_CHARACTERS, Row, describe, read_rows
from pincite.common.progress import Progress, silent
from pincite.datasets.hudoc import derive
from pincite.datasets.records import JudgmentRow
from pincite.errors import InputError

SPLITS = ("train", "dev", "test")


class HudocFile(Row):
    """A whole judgment, as JSON."""

    text_paragraphs: tuple[str, ...]


def read_judgments(path: Path, split: str, progress: Progress = silent) -> list[JudgmentRow]:
    """Read the cases in a file or a folder. `split` chooses the file inside the ecthr_cases zip."""
    suffix = path.suffix.lower()
    try:
        if path.is_dir():
            files = sorted(path.glob("[!.]*.json"))
            if not files:
                raise InputError(f"{path} holds no HUDOC judgment (.json).")
            return [_hudoc(file) for file in files]
        if suffix == ".zip":
            with path.open("rb") as file, open_zip(file, str(path)) as archive:
                return list(zipped_judgments(archive, str(path), split))
        if suffix == ".json":
            return [_hudoc(path)]
        return list(read_rows(path, JudgmentRow, progress))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error


def split_member(archive: ZipFile, split: str) -> str | None:
    """The name of a split's file in the ecthr_cases zip, if it has one."""
    for member in archive.namelist():
        if Path(member).name == f"{split}.jsonl":
            return member
    return None


def zipped_judgments(archive: ZipFile, name: str, split: str) -> Iterator[JudgmentRow]:
    """Read one split of the ecthr_cases zip, which errors call `name`."""
    member = split_member(archive, split)
    if member is None:
        raise InputError(f"{name} holds no {split}.jsonl, so it is not the ecthr_cases download.")
    with io.TextIOWrapper(archive.open(member), "utf-8-sig", "surrogateescape") as text:
        lines = iter(lambda: text.readline(MAX_LINE_CHARACTERS), "")
        for number, line in enumerate(lines, start=1):
            if not line.strip():
                continue
            try:
                yield JudgmentRow.model_validate_json(line)
            except ValidationError as error:
                raise InputError(f"{name}: {member}, line {number}: {describe(error)}.") from None


def from_hudoc(fields: Any, name: str) -> JudgmentRow:
    """Make a row of a HUDOC judgment's parsed JSON. Raises `InputError` if it is not one."""
    try:
        return derive(HudocFile.model_validate(fields).text_paragraphs, name)
    except ValidationError as error:
        raise InputError(f"{name} is not a HUDOC judgment: {describe(error)}.") from None


def _hudoc(path: Path) -> JudgmentRow:
    if path.stat().st_size > MAX_LINE_CHARACTERS:
        raise InputError(f"{path} is over the limit of {MAX_LINE_CHARACTERS // 10**6} MB for one judgment.")
    try:
        return from_hudoc(json.loads(path.read_bytes()), str(path))
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not one JSON object. If it has a case on each line, name it .jsonl.") from None
