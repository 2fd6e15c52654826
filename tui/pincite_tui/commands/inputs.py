"""Read the text that a command is given."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pydantic import BaseModel, StrictInt, ValidationError

from pincite import InputError
from pincite.corpus.reading import describe, stream_lines, text_lines
from pincite.documents import MAX_FILE_BYTES, decode, read_document
from pincite.progress import silent
from pincite.reports import report_format
from pincite_tui.terminal import tell


class _Line(BaseModel):
    text: str
    id: str | StrictInt | None = None


@dataclass(frozen=True)
class Entry:
    """One text among many. Any fault in it is raised by `read`."""

    source: str
    read: Callable[[], str] = field(repr=False)
    line: int | None = None
    id: str | int | None = None

    @property
    def place(self) -> str:
        return ("Standard input" if self.source == "-" else self.source) + f", line {self.line}" * bool(self.line)


def is_json_lines(file: str) -> bool:
    return file.lower().removesuffix(".xz").removesuffix(".bz2").endswith((".jsonl", ".ndjson"))


def entries(files: list[str], json_lines: bool) -> Iterator[Entry]:
    for file in files:
        try:
            yield from _rows(file) if json_lines or is_json_lines(file) else [Entry(file, partial(read_text, file))]
        except InputError as error:
            yield Entry(file, partial(_refuse, str(error)))


def _rows(file: str) -> Iterator[Entry]:
    lines = stream_lines(sys.stdin.buffer, "Standard input") if file == "-" else text_lines(Path(file), silent)
    empty = True
    for number, line in enumerate(lines, start=1):
        if line.strip():
            empty = False
            try:
                row = _Line.model_validate_json(line)
                yield Entry(file, partial(str, row.text), number, row.id)
            except ValidationError as error:
                yield Entry(file, partial(_refuse, f"{describe(error)}."), number)
    if empty:
        raise InputError("It is empty.")


def _refuse(message: str) -> str:
    raise InputError(message)


def read_text(file: str) -> str:
    """A file's text, or standard input for "-"."""
    if file == "-":
        if sys.stdin.isatty():
            tell("Paste the text, then press Enter and Ctrl+D (on Windows, Ctrl+Z and Enter).")
        return decode(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "Standard input")
    document = read_document(file)
    if document.unread:
        tell(document.unread)
    return document.text


def require_writable(reports: list[Path] | None, sources: list[Path], overwrite: bool) -> None:
    for path in reports or ():
        report_format(path)
        if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
            raise InputError(f"{path} is the document being read. Give the report another name.")
        if path.exists() and not overwrite:
            raise InputError(f"{path} already exists. Give another name, or add --overwrite.")
