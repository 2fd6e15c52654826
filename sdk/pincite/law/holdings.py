"""What is known of a body's provisions, and what follows for a citation of one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

Existence = Literal[
    "found", "no such section", "no such subsection", "repealed",
    "title not in the library", "not in the library", "not checked",
]  # fmt: skip


class Finding(NamedTuple):
    """Whether something that is cited exists, with a sentence that says how that is known."""

    status: Existence
    detail: str


@dataclass(frozen=True)
class TitleHolding:
    """What a library has of one title."""

    sections: int
    oldest: str | None
    newest: str | None
    whole_as_of: str | None
    """Set when the publisher's file of the whole title was imported."""


@dataclass(frozen=True)
class Holding:
    """What a library has of one body of law."""

    provisions: int = 0
    oldest: str | None = None
    newest: str | None = None
    titles: dict[int, TitleHolding] = field(default_factory=dict)


@dataclass(frozen=True)
class KnownProvisions:
    """What a pack knows of the provisions that existed when it was trained.

    It tells a gap in a library from a wrong citation, and lets a citation be checked with no library.
    """

    ids: frozenset[str] = frozenset()
    """Those that are no longer in force are among them."""
    as_of: str | None = None
    subdivisions: Mapping[str, Collection[str]] = field(default_factory=dict)
    """For each id, what `pincite.law.known.subdivision_labels` gave. One with no subdivisions may be left out."""
    statuses: Mapping[str, str] = field(default_factory=dict)
    """For each id that is not in force, its status, such as "repealed"."""
    complete: Collection[str] = ()
    """The keys of the bodies of which it has every provision and subdivision. Only those are checked against it."""

    def spelling(self, provision: str) -> str | None:
        """Return the id as the pack has it, "§ 2339A" for "§ 2339a", or None if it has no such provision."""
        return provision if provision in self.ids else self._by_lower_case.get(provision.lower())

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {provision.lower(): provision for provision in self.ids}
