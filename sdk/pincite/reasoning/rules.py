"""A rule as a tree of conditions, whether it came from a card or from the rule's own text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pincite.text.cleaning import Span

Logic = Literal["all", "any", "factors"]

MAX_CONDITIONS = 100


@dataclass(frozen=True, repr=False)
class Condition:
    """An element, an exception or a part of one. docs/cards.md explains the fields that a card sets."""

    text: str
    logic: Logic | None = None
    parts: tuple["Condition", ...] = ()
    such_as: tuple[str, ...] = ()
    unless: tuple["Condition", ...] = ()
    tolled_by: tuple["Condition", ...] = ()
    starts: tuple[str, ...] = ()
    ends: tuple[str, ...] = ()
    """For a period, the events that start it and those that end it."""
    cite: str | None = None
    judge_made: bool = False
    must_be_addressed: bool = False
    whole_section: bool = False
    span: Span | None = None
    """Where it stands in the rule's text."""
    asked: str = ""
    """What the reader is asked, if that is not the text: the same, with a party's name in place of its role."""
    inverted: bool = False
    """It is met when its text is false."""

    @property
    def wording(self) -> str:
        """As the user sees it, and names it in a finding of their own."""
        return f"This was not done: {self.text}" if self.inverted else self.text

    def walk(self) -> Iterator["Condition"]:
        """This condition, and every one inside it."""
        yield self
        for inner in (*self.parts, *self.unless, *self.tolled_by):
            yield from inner.walk()


@dataclass(frozen=True, repr=False)
class Rule:
    """What follows from which conditions."""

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
    raised_by: tuple[str, ...] = ()
    omits: tuple[str, ...] = ()
    whole_section: bool = False
    one_issue: bool = False

    def walk(self) -> Iterator[Condition]:
        """Every condition, at any depth."""
        for condition in self.elements + self.exceptions:
            yield from condition.walk()

    @property
    def is_too_long(self) -> bool:
        """Whether it has more than MAX_CONDITIONS conditions to read."""
        return sum(not condition.parts for condition in self.walk()) > MAX_CONDITIONS
