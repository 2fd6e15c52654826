"""Read JSON Lines files, plain, .xz or .bz2, a row at a time."""

import bz2
import io
import lzma
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, BinaryIO, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, TypeAdapter, ValidationError

from pincite.common.archives import file_errors, require_modest_expansion
from pincite.common.progress import Progress, silent
from pincite.errors import InputError

MAX_LINE_CHARACTERS = 20_000_000
# A run of blank lines costs more time than its few bytes suggest.
_LEAST_LINE_COST = 50
_UNPACKERS: dict[str, Any] = {".xz": lzma.LZMAFile, ".bz2": bz2.BZ2File}

Required = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
"""A field that may not be blank."""


class Row(BaseModel):
    """One line of a JSON Lines file."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


R = TypeVar("R", bound=Row)
_ANY_ROW = TypeAdapter(dict[str, object])


def read_rows(path: Path, row_type: type[R], progress: Progress = silent) -> Iterator[R]:
    """Each line as a `row_type`. A bad line raises an `InputError` that gives its number."""
    for number, line in _lines(path, progress):
        try:
            yield row_type.model_validate_json(line)
        except ValidationError as error:
            raise InputError(f"{path}, line {number}: {describe(error)}.") from None


def first_fields(path: Path) -> set[str]:
    """The names in a file's first row, which tell its format."""
    with closing(_lines(path, silent)) as lines:
        number, line = next(lines)
    try:
        return set(_ANY_ROW.validate_json(line))
    except ValidationError as error:
        raise InputError(f"{path}, line {number}: {describe(error)}.") from None


def describe(error: ValidationError) -> str:
    """Name the first fault without repeating the input, which may be confidential."""
    fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        return "not valid JSON"
    field = ".".join(map(str, fault["loc"]))
    if field:
        return f"field '{field}': {fault['msg'].lower()}"
    return fault["msg"].lower() if fault["type"] == "value_error" else "not a JSON object"


def _lines(path: Path, progress: Progress) -> Generator[tuple[int, str], None, None]:
    empty = True
    for number, line in enumerate(text_lines(path, progress), start=1):
        if line.strip():
            empty = False
            yield number, line
    if empty:
        raise InputError(f"{path} is empty.")


def text_lines(path: Path, progress: Progress) -> Generator[str, None, None]:
    """The lines of a plain or compressed file, with their line ends as written."""
    with file_errors(path), path.open("rb") as raw:
        size = path.stat().st_size
        characters = 0
        unpack = _UNPACKERS.get(path.suffix.lower())
        for line in stream_lines(unpack(raw) if unpack else raw, str(path)):
            characters += max(len(line), _LEAST_LINE_COST)
            yield line
            if raw.seekable():
                progress(f"Reading {path.name}", raw.tell(), size)
                require_modest_expansion(raw.tell(), characters, str(path))


def stream_lines(stream: BinaryIO, name: str) -> Iterator[str]:
    """The lines of a UTF-8 stream. An `InputError` names any that is too long, damaged or not UTF-8."""
    number = 0
    text = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="")
    try:
        while line := text.readline(MAX_LINE_CHARACTERS + 1):
            number += 1
            if len(line) > MAX_LINE_CHARACTERS:
                raise InputError(f"{name}, line {number}: over {MAX_LINE_CHARACTERS:,} characters.")
            line.encode()  # raises on the bytes that did not decode, now that their line is known
            yield line
    except UnicodeError:
        raise InputError(f"{name}, line {number}: not UTF-8. Save the file as UTF-8.") from None
    except (lzma.LZMAError, EOFError, OSError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise
        raise InputError(f"{name} is damaged or cut off after line {number}.") from None
