"""What is known of a body's provisions, and what follows for a citation of one."""

from dataclasses import dataclass, field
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
    """The provisions that existed when a pack was trained. They tell a gap in a library from a wrong citation."""

    ids: frozenset[str] = frozenset()
    as_of: str | None = None
