"""Read the text that a command is given."""

import sys
from pathlib import Path

from pincite import InputError
from pincite.documents import MAX_FILE_BYTES, decode, read_document
from pincite.reports import report_format
from pincite_tui.terminal import tell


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
