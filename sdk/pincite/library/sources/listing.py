"""List the files that an import is to read."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from pincite.errors import InputError
from pincite.library.records import Skipped
from pincite.library.sources.caselaw import page_beside

FORMATS = "JSON Lines, official XML, Caselaw Access Project, CourtListener or HUDOC files, zips, documents, e-mail"

_LITTER = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


@dataclass
class Listing:
    """The files under some paths."""

    files: dict[Path, bool] = field(default_factory=dict)
    """For each, whether it was only found in a folder, and not named by the user."""
    unreadable: list[Skipped] = field(default_factory=list)
    """The folders that could not be looked into."""


def list_files(paths: Iterable[Path], suffixes: Collection[str]) -> Listing:
    """List files and the contents of folders. A folder must hold a file with one of the suffixes."""
    listing = Listing()
    for path in paths:
        if path.is_dir():
            inside = _walk(path, listing.unreadable)
            if not any(file.suffix.lower() in suffixes for file in inside):
                raise InputError(f"{path} holds nothing to import. Pincite reads {FORMATS}.")
            for file in inside:
                listing.files.setdefault(file, True)
        elif path.exists():
            listing.files[path] = False
        else:
            raise InputError(f"Cannot read {path}: No such file or directory.")
    # A case's web page is read with its JSON, and is not a file of the firm's own.
    for file in list(listing.files):
        if file.suffix.lower() == ".json":
            listing.files.pop(Path(page_beside(file)), None)
    return listing


def is_litter(name: str) -> bool:
    """Whether a file or folder is hidden, or is one of Word's lock files or Windows' thumbnails."""
    return name.startswith(_LITTER)


def _walk(folder: Path, unreadable: list[Skipped]) -> list[Path]:
    def refused(error: OSError) -> None:
        unreadable.append(Skipped(f"Cannot read {error.filename}: {error.strerror}."))

    found = []
    for parent, folders, names in os.walk(folder, onerror=refused):
        folders[:] = [name for name in folders if not is_litter(name)]
        for file in (Path(parent, name) for name in names if not is_litter(name)):
            # Unlike Path.is_file, this does not raise in a folder that may be listed but not entered.
            if os.path.isfile(file):  # noqa: PTH113
                found.append(file)
            else:
                unreadable.append(Skipped(f"Cannot read {file}: it is a broken link, or not a plain file."))
    return sorted(found)
