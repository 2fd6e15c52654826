"""Read JSON Lines files, plain or .xz, a row at a time."""

import io
import lzma
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from pincite.corpus.records import Row
from pincite.errors import InputError
from pincite.progress import Progress, silent

MAX_LINE_CHARACTERS = 20_000_000

R = TypeVar("R", bound=Row)
_ANY_ROW = TypeAdapter(dict[str, object])


def read_rows(path: Path, row_type: type[R], progress: Progress = silent) -> Iterator[R]:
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
    return f"field '{field}': {fault['msg'].lower()}" if field else "not a JSON object"


def _lines(path: Path, progress: Progress) -> Generator[tuple[int, str], None, None]:
    number = rows = 0
    try:
        size = path.stat().st_size
        with path.open("rb") as raw:
            data = lzma.LZMAFile(raw) if path.suffix.lower() == ".xz" else raw
            text = io.TextIOWrapper(data, encoding="utf-8-sig", errors="surrogateescape")
            while line := text.readline(MAX_LINE_CHARACTERS + 1):
                number += 1
                if len(line) > MAX_LINE_CHARACTERS:
                    raise InputError(f"{path}, line {number}: over {MAX_LINE_CHARACTERS:,} characters.")
                line.encode()  # raises on the bytes that did not decode, now that their line is known
                if line.strip():
                    rows += 1
                    yield number, line
                if raw.seekable():
                    progress(f"Reading {path.name}", raw.tell(), size)
    except UnicodeError:
        raise InputError(f"{path}, line {number}: not UTF-8. Save the file as UTF-8.") from None
    except (lzma.LZMAError, EOFError):
        raise InputError(f"{path} is damaged or cut off after line {number}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if not rows:
        raise InputError(f"{path} is empty.")
