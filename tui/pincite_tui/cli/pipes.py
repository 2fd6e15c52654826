"""Keep a command's own exit code when its reader leaves early, as `head` does."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

# Windows reports a closed pipe as an invalid argument.
_CLOSED = (errno.EPIPE, errno.EINVAL)


class ClosablePipe:
    """Stands in for a stream, and discards what is written once the other end has closed."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        """Write the text, if anyone still reads it."""
        with self._discarding_if_closed():
            self._stream.write(text)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        """Write each line, if anyone still reads it."""
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        """Flush the stream, if anyone still reads it."""
        with self._discarding_if_closed():
            self._stream.flush()

    def close(self) -> None:
        """Leave the stream open: it belongs to the process."""

    @contextmanager
    def _discarding_if_closed(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno not in _CLOSED:
                raise
            # Python flushes the stream again as it exits, and would fail again.
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, self._stream.fileno())
            os.close(nowhere)
