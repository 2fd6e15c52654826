"""Notice that someone else has changed a file since the app read or wrote it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from pincite.common.atomic import protection


@dataclass(frozen=True)
class KnownFile:
    """A file, and what it held when the app last saw it."""

    path: Path
    digest: bytes | None
    agreed_link: Path | None = None
    """If `path` is a link, the file behind it that the user has agreed to replace."""

    @classmethod
    def as_read(cls, path: Path) -> "KnownFile":
        """Call this before reading, so that a change in between is asked about."""
        return cls(path, _digest(path))

    @classmethod
    def as_written(cls, path: Path) -> "KnownFile":
        """Call this after a write that the user has agreed to."""
        return cls(path, _digest(path), path.resolve())

    def reason_to_ask(self) -> str | None:
        """Why writing it again could lose something, as words that follow its name. None if it could not."""
        if self.path.exists() and _digest(self.path) != self.digest:
            return "has changed on disk since you opened or saved it"
        if self.agreed_link == self.path.resolve():
            return protection(self.path.resolve())
        return protection(self.path)


def _digest(path: Path) -> bytes | None:
    """Of the contents, since a sync program may keep a file's size and time, or touch it and change nothing."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return None
