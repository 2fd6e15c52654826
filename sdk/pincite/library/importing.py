"""Bring files into the library."""

from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from pincite.library.writing import Outcome, Writer, writing
from pincite.places import library_path
from pincite.progress import Progress, silent


@dataclass(frozen=True)
class Changes:
    """Counts of "added", "replaced", "removed", and "kept": the library already had the same or a newer text."""

    provisions: Counter[Outcome] = field(default_factory=Counter)
    opinions: Counter[Outcome] = field(default_factory=Counter)
    skipped: list[str] = field(default_factory=list)
    """What could not be read or fetched, and why."""

    def include(self, writer: Writer) -> None:
        self.provisions.update(writer.provisions)
        self.opinions.update(writer.opinions)
        self.skipped.extend(writer.skipped)


def import_files(
    files: Iterable[str | PathLike[str]], library: str | PathLike[str] | None = None, progress: Progress = silent
) -> Changes:
    """Import files and folders. After any failure the library is as it was."""
    from pincite.library.sources import read_sources  # its parsers are slow to import

    records = read_sources([Path(files)] if isinstance(files, str | PathLike) else map(Path, files), progress)
    changes = Changes()
    with closing(records), writing(Path(library) if library else library_path()) as writer:
        writer.add_all(records)
    changes.include(writer)
    return changes
