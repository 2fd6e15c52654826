"""Read-only connections to the library's file: one for each thread that is reading at the time."""

import re
import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from threading import Lock


class Readers:
    def __init__(self, path: Path) -> None:
        path = path.resolve()
        self._uri = f"{sqlite_uri(path)}?mode=ro"
        if not Path(f"{path}-wal").exists() and self._is_on_a_read_only_share():
            self._uri += "&immutable=1"
        self._lock = Lock()
        self._idle: list[sqlite3.Connection] = []
        self._closings = 0
        weakref.finalize(self, _close_all, self._idle)

    def connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._uri, uri=True, check_same_thread=False)
        # Searches hold the draft's words, which must not spill into temporary files.
        db.execute("PRAGMA temp_store = MEMORY")
        return db

    @contextmanager
    def borrowed(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            db, closings = self._idle.pop() if self._idle else self.connect(), self._closings
        try:
            yield db
        finally:
            with self._lock:
                if closings == self._closings:
                    self._idle.append(db)
                else:
                    db.close()

    def close(self) -> None:
        """A connection that is in use is closed when its query ends."""
        with self._lock:
            self._closings += 1
            _close_all(self._idle)

    def _is_on_a_read_only_share(self) -> bool:
        """SQLite cannot make its write-ahead log there. It is asked itself: Windows calls every folder writable."""
        try:
            with closing(self.connect()) as db:
                db.execute("PRAGMA schema_version")
        except sqlite3.Error as error:
            return error.sqlite_errorname.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY"))
        return False


def sqlite_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a Windows share's server goes into the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def _close_all(connections: list[sqlite3.Connection]) -> None:
    while connections:
        connections.pop().close()
