"""Change the library's file: all or nothing, with a rollback journal, and readable by its owner alone."""

import os
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from pincite.common.atomic import PRIVATE_MODE
from pincite.common.progress import Progress, silent
from pincite.errors import LibraryError
from pincite.library import format1, schema

_CACHE_KIB = 65_536
# Once changes spill from memory into the file, readers must wait for the commit. The whole Code takes less than this.
_KIB_BEFORE_SPILLING = 524_288
_WAIT_FOR_READERS_MILLISECONDS = 60_000
_OTHERS = stat.S_IRWXG | stat.S_IRWXO


@contextmanager
def connection(path: Path, *, shared: bool = True) -> Iterator[sqlite3.Connection]:
    """Open the library for writing, and create its file if there is none.

    Args:
        shared: whether others may be reading. Changes are then held in memory for longer, so that they can go on.
    """
    with schema.worded_errors(path):
        _create_private(path)
        _leave_wal_mode(path)
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute("PRAGMA secure_delete = ON")  # what is replaced or removed is overwritten
            db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            if shared:
                db.execute(f"PRAGMA cache_spill = -{_KIB_BEFORE_SPILLING}")
                db.execute("PRAGMA cache_spill = ON")  # SQLite also reads the number above as a yes or no
            yield db


@contextmanager
def transaction(db: sqlite3.Connection, path: Path, progress: Progress = silent) -> Iterator[None]:
    """Commit if the block ends well. Readers see the old library until then, and so does everyone after a kill.

    A library of an older format is upgraded first, as part of the same transaction.
    """
    db.execute("BEGIN IMMEDIATE")
    db.execute(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MILLISECONDS}")
    version = schema.stored_format(db, path)
    if version is None:
        schema.create(db)
    elif version == 1:
        format1.upgrade(db, progress)
    yield
    db.execute("COMMIT")
    empty_log(db)


def empty_log(db: sqlite3.Connection) -> bool:
    """Empty the write-ahead log of a library that still has one. Returns False if a reader prevented that."""
    [(blocked, _, _)] = db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return not blocked


def make_private(path: Path) -> None:
    """Take away what others may do with the library. Windows leaves that to the folder's own permissions."""
    if os.name == "nt":
        return
    real = path.resolve()
    for file in (real, Path(f"{real}-journal"), Path(f"{real}-wal"), Path(f"{real}-shm")):
        if not is_readable_by_others(file):
            continue
        try:
            file.chmod(stat.S_IMODE(file.stat().st_mode) & ~_OTHERS)
        except OSError as error:
            raise LibraryError(
                f"Others can read {path} and it cannot be made private ({error.strerror}), so your own files "
                "were not imported. Import them into a library of your own, with --library."
            ) from error


def is_readable_by_others(path: Path) -> bool:
    """Whether the file's mode lets anyone but its owner at it."""
    return os.name != "nt" and path.exists() and bool(path.stat().st_mode & _OTHERS)


def _create_private(path: Path) -> None:
    real = path.resolve()
    real.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        real.touch(PRIVATE_MODE, exist_ok=False)


def _leave_wal_mode(path: Path) -> None:
    """The first release kept a write-ahead log, which does not work on a network share."""
    with closing(sqlite3.connect(path, isolation_level=None, timeout=0)) as db:
        db.execute("PRAGMA locking_mode = EXCLUSIVE")  # needs no shared memory
        try:
            schema.stored_format(db, path)  # refuses another program's database before anything is changed
            db.execute("PRAGMA journal_mode = DELETE")
        except sqlite3.Error as error:
            # Another connection has it open. The log still works here, and a later write will end it.
            if not schema.is_busy(error):
                raise
