"""Connections that read the library's file: one for each thread that is reading at the time."""

import os
import re
import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from threading import Lock

# Long enough for a large import to commit.
_WAIT_SECONDS = 30
_CANNOT_SHARE_MEMORY = ("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_IOERR", "SQLITE_PROTOCOL")
_NO_LOCKS = "win32-none" if os.name == "nt" else "unix-none"


class Readers:
    """A pool of connections that cannot change the library."""

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self._lock = Lock()
        self._idle: list[sqlite3.Connection] = []
        self._closings = 0
        weakref.finalize(self, _close_all, self._idle)

    def connect(self) -> sqlite3.Connection:
        """Open a connection outside the pool. The caller closes it."""
        # Only a connection that may write can undo a killed import. SQLite opens a protected file read-only anyway.
        try:
            return self._open("mode=rw")
        except sqlite3.Error as error:
            if not error.sqlite_errorname.startswith(_CANNOT_SHARE_MEMORY) or not self._is_in_wal_mode():
                raise
        # The first release kept a write-ahead log, whose index needs shared memory in a writable, local folder.
        if not Path(f"{self._path}-wal").exists():
            return self._open("mode=ro&immutable=1")
        # The log holds part of the library. A connection that takes itself to be alone indexes it in its own memory.
        return self._open(f"mode=ro&vfs={_NO_LOCKS}", "PRAGMA locking_mode = EXCLUSIVE")

    @contextmanager
    def borrowed(self) -> Iterator[sqlite3.Connection]:
        """Lend a connection for one query."""
        with self._lock:
            db = self._idle.pop() if self._idle else self.connect()
            closings = self._closings
        try:
            yield db
        finally:
            with self._lock:
                if closings == self._closings:
                    self._idle.append(db)
                else:
                    db.close()

    def close(self) -> None:
        """Close every connection. One that is in use is closed when its query ends."""
        with self._lock:
            self._closings += 1
            _close_all(self._idle)

    def _open(self, options: str, *first: str) -> sqlite3.Connection:
        uri = f"{sqlite_uri(self._path)}?{options}"
        db = sqlite3.connect(uri, uri=True, check_same_thread=False, timeout=_WAIT_SECONDS)
        try:
            for statement in first:
                db.execute(statement)
            db.execute("PRAGMA query_only = ON")
            # Searches hold the draft's words, which must not spill into temporary files.
            db.execute("PRAGMA temp_store = MEMORY")
            db.execute("PRAGMA schema_version")  # the first read, which shows whether this way works
        except sqlite3.Error:
            db.close()
            raise
        return db

    def _is_in_wal_mode(self) -> bool:
        """Ask SQLite, since closing a handle of our own on the file would drop this process's locks on it."""
        # Without locks SQLite refuses a file in that mode, and no other.
        uri = f"{sqlite_uri(self._path)}?mode=ro&nolock=1"
        with closing(sqlite3.connect(uri, uri=True)) as db:
            try:
                db.execute("PRAGMA schema_version")
            except sqlite3.Error as error:
                return error.sqlite_errorname == "SQLITE_CANTOPEN"
        return False


def sqlite_uri(path: PurePath) -> str:
    """Return the URI of a path. SQLite refuses a host there, so a Windows share's server goes into the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def _close_all(connections: list[sqlite3.Connection]) -> None:
    while connections:
        connections.pop().close()
