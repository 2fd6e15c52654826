"""Lets an editor skip the paragraphs that have not changed."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """What was computed for the latest draft, so that a call on an edited draft repeats only what has changed.

    Make one with `Memo()`, and pass it each time to `Pincite.analyze`, `explain` or `reason`. It lives in memory, and
    only as long as its owner keeps it. Keep one for each pack, since its entries do not say which pack made them.
    """

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}
        self._used: set[Hashable] = set()

    def recall(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return what is kept under the key, computing it first if need be."""
        self._used.add(key)
        value: T | None = self._kept.get(key)
        if value is None:
            value = self._kept[key] = compute()
        return value

    def copy(self) -> "Memo":
        """Return a memo that starts with the same entries, and whose additions this one never sees."""
        other = Memo()
        other._kept = dict(self._kept)
        return other

    def forget_unused(self) -> None:
        """Drop what has not been recalled since the last call of this method."""
        used = self._used
        self._used = set()
        self._kept = {key: value for key, value in list(self._kept.items()) if key in used}
