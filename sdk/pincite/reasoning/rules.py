"""A rule as a tree of conditions, whether it came from a card or from the rule's own text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pincite.text.cleaning import Span

Logic = Literal["all", "any"]

MAX_CONDITIONS = 100


@dataclass(frozen=True, repr=False)
class Condition:
    text: str
    logic: Logic | None = None
    parts: tuple["Condition", ...] = ()
    such_as: tuple[str, ...] = ()
    """Each is enough to meet it, and there may be other ways."""
    cite: str | None = None
    judge_made: bool = False
    span: Span | None = None
    """Where it stands in the rule's text."""
    by_actor: bool = False
    """Its subject is the person whom the outcome is about."""
    inverted: bool = False
    """Met when its text is false."""

    def leaves(self) -> Iterator["Condition"]:
        yield from (leaf for part in self.parts for leaf in part.leaves()) if self.parts else [self]


@dataclass(frozen=True, repr=False)
class Rule:
    outcome: str
    """What follows when every element is met and no exception is."""
    elements: tuple[Condition, ...]
    exceptions: tuple[Condition, ...] = ()
    title: str = ""
    provision: str | None = None
    subsection: str = ""
    summary_by: Literal["model", "user"] | None = None
    """Who wrote the card; None for a rule that was split from its own text."""
    notes: tuple[str, ...] = ()

    @property
    def is_too_long(self) -> bool:
        return sum(1 for condition in self.elements + self.exceptions for _ in condition.leaves()) > MAX_CONDITIONS
