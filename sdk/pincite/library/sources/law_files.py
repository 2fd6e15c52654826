"""Offer a file to the formats that the bodies of law are published in."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from pincite.common.archives import file_errors
from pincite.law.bodies import BODIES
from pincite.law.records import ProvisionRecord
from pincite.law.sources import FileFormat


def suffixes() -> list[str]:
    """Return the suffix of each format."""
    return [file_format.suffix for file_format in _all_formats()]


def formats_for(name: str) -> list[FileFormat]:
    """Return the formats that a file of this name could be in."""
    return [file_format for file_format in _all_formats() if name.lower().endswith(file_format.suffix)]


def format_of(file: IO[bytes], name: str) -> FileFormat | None:
    """Return the format that an open file is in, if any. The file is left at its start."""
    for file_format in formats_for(name):
        is_recognised = file_format.recognises(file, name)
        file.seek(0)
        if is_recognised:
            return file_format
    return None


def format_at(path: Path) -> FileFormat | None:
    """Return the format that the file at a path is in, if any."""
    if not formats_for(path.name):
        return None
    with file_errors(path), path.open("rb") as file:
        return format_of(file, str(path))


def read(path: Path, file_format: FileFormat) -> Iterator[ProvisionRecord]:
    """Yield the records of a file whose format is known."""
    with file_errors(path), path.open("rb") as file:
        yield from file_format.read(file, str(path))


def _all_formats() -> list[FileFormat]:
    return [file_format for body in BODIES.values() for file_format in body.formats]
