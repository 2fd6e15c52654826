"""Lets an editor skip the paragraphs that have not changed."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """What was computed for the latest draft. It lives in memory, and only as long as its owner keeps it."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}
        self._used: set[Hashable] = set()

    def recall(self, key: Hashable, compute: Callable[[], T]) -> T:
        self._used.add(key)
        value: T | None = self._kept.get(key)
        if value is None:
            value = self._kept[key] = compute()
        return value

    def copy(self) -> "Memo":
        other = Memo()
        other._kept = dict(self._kept)
        return other

    def forget_unused(self) -> None:
        used, self._used = self._used, set()
        self._kept = {key: value for key, value in list(self._kept.items()) if key in used}
