"""Where a body's text comes from: the files that it is read from, and the publisher that has them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Protocol

from pincite.law.records import ProvisionRecord


@dataclass(frozen=True)
class FileFormat:
    """A publisher's format. Both functions take a file that is open at its start, and its name for messages."""

    description: str
    """It completes "This file is not ..."."""
    suffix: str
    """In lower case, with its dot. No other file is offered to `recognises`."""
    recognises: Callable[[IO[bytes], str], bool]
    read: Callable[[IO[bytes], str], Iterable[ProvisionRecord]]
    """Raises `InputError` for a damaged file."""


class Unavailable(Exception):
    """One file could not be had this time. The fetch goes on with the rest."""


class Downloader(Protocol):
    """Lets a body read its publisher's pages, to learn where the current text is."""

    def get(self, url: str, *, afresh: bool = False) -> Path:
        """Return the file at an address. Raises `Unavailable` if it cannot be had."""

    def release(self, path: Path) -> None:
        """Say that the file has been read."""
