"""Write a file or a folder whole or not at all."""

import os
import secrets
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pincite.errors import InputError

PRIVATE_MODE = 0o600
"""Only the owner may read or write."""

_USUAL_MODE = 0o666
_WRITE_BITS = 0o222
_PARTIAL = ".partial-"
_PARTIAL_FILE_SUFFIX = ".pincite-tmp"
# No write takes this long, so an older temporary file belongs to a program that was killed.
_STALE_SECONDS = 300


def require_vacant(folder: Path) -> None:
    """Refuse a folder that already holds something."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists. Choose a new folder, or remove that one first.")


def protection(path: Path) -> str | None:
    """Why a file must not be replaced without asking, as words that follow its name. None if it may be."""
    if path.is_symlink():
        return f"is a link to {os.path.realpath(path)}"
    if not path.exists():
        return None
    if not path.stat().st_mode & _WRITE_BITS or not os.access(path, os.W_OK):
        return "is read-only"
    return None


def write_file(path: Path, data: bytes, *, private: bool = True, confirmed: bool = False) -> None:
    """Put `data` at `path` in one step, so that a crash leaves the old file or the new one.

    A private file is for its owner alone. A file that is replaced never gains a permission.
    A link or a read-only file is refused unless the user has `confirmed` it. A link then stays,
    and the file that it leads to is replaced.
    """
    try:
        if confirmed:
            path = Path(os.path.realpath(path))
        elif reason := protection(path):
            raise InputError(f"Cannot write {path}: it {reason}. Give another name.")
        mode = PRIVATE_MODE if private else _USUAL_MODE
        if path.exists():
            if not path.is_file():
                raise InputError(f"Cannot write {path}: it is not a file.")
            mode &= stat.S_IMODE(path.stat().st_mode)
        _remove_leftovers(path.parent)
        _replace(path, data, mode)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder that takes the name `folder` only if the block ends well."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_PARTIAL, dir=folder.parent) as scratch:
        draft = Path(scratch, "folder")
        draft.mkdir()
        yield draft
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)


def _replace(path: Path, data: bytes, mode: int) -> None:
    partial = path.with_name(f"{_PARTIAL}{secrets.token_hex(8)}{_PARTIAL_FILE_SUFFIX}")
    try:
        if not _write_then_name(partial, data, mode):
            with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                _write_to_disk(file, data)
        if os.name == "nt" and path.exists():
            path.chmod(stat.S_IWRITE)  # Windows will not replace a read-only file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    _flush_folder(path.parent)


def _write_then_name(path: Path, data: bytes, mode: int) -> bool:
    """Write a file that has no name until it is whole, so that a kill leaves nothing.

    False where the system or the disk has no such files.
    """
    nameless = getattr(os, "O_TMPFILE", None)
    if nameless is None:
        return False
    try:
        descriptor = os.open(path.parent, nameless | os.O_WRONLY, mode)
    except OSError:
        return False
    with os.fdopen(descriptor, "wb") as file:
        _write_to_disk(file, data)
        try:
            # Python follows the link in /proc only when it is given a folder's descriptor, which it then ignores.
            os.link(f"/proc/self/fd/{descriptor}", path, src_dir_fd=descriptor)
        except OSError:
            return False
    return True


def _write_to_disk(file: BinaryIO, data: bytes) -> None:
    file.write(data)
    file.flush()
    os.fsync(file.fileno())


def _flush_folder(folder: Path) -> None:
    """Make a new name outlast a power cut. Windows and some network disks cannot, and the file is whole anyway."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _remove_leftovers(folder: Path) -> None:
    """Remove what a killed write left in a folder: a temporary file, or a folder that holds only one."""
    for leftover in folder.glob(f"{_PARTIAL}*"):
        with suppress(OSError):
            if leftover.is_symlink() or time.time() - leftover.stat().st_mtime < _STALE_SECONDS:
                continue
            if leftover.suffix == _PARTIAL_FILE_SUFFIX:
                leftover.unlink()
            elif [entry.name for entry in leftover.iterdir()] == ["file"]:
                (leftover / "file").unlink()
                leftover.rmdir()
