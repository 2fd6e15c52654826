"""Rule cards: a provision's elements and exceptions in plain words. docs/cards.md describes the format."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from pincite.common.json_lines import Required, describe
from pincite.common.paths import ASSETS, cards_path
from pincite.common.toml import read_toml
from pincite.errors import InputError
from pincite.law.bluebook import provision_name
from pincite.law.finding import provision_id
from pincite.reasoning.rules import MAX_CONDITIONS, Condition, Logic, Rule

FORMAT_VERSION = 2


class _Strict(BaseModel):
    # A misspelt key would otherwise drop an element in silence.
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class _Element(_Strict):
    text: Required
    cite: str | None = None
    judge_made: bool = False
    such_as: tuple[Required, ...] = ()
    any: tuple["Required | _Element", ...] = ()
    all: tuple["Required | _Element", ...] = ()
    factors: tuple["Required | _Element", ...] = ()
    unless: tuple["Required | _Element", ...] = ()
    tolled_by: tuple["Required | _Element", ...] = ()
    starts: Annotated[tuple[Required, ...], Field(alias="from")] = ()
    ends: Annotated[tuple[Required, ...], Field(alias="to")] = ()
    must_be_addressed: bool = False
    whole_section: bool = False

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if bool(self.any) + bool(self.all) + bool(self.factors) > 1:
            raise ValueError("give one of 'any', 'all' and 'factors', and nest the others inside it")
        if bool(self.starts) != bool(self.ends):
            raise ValueError("a period needs both 'from' and 'to'")
        return self

    def condition(self, provision: str) -> Condition:
        def conditions(parts: tuple[str | _Element, ...]) -> tuple[Condition, ...]:
            return tuple(Condition(part) if isinstance(part, str) else part.condition(provision) for part in parts)

        groups: dict[Logic, tuple[str | _Element, ...]] = {"any": self.any, "all": self.all, "factors": self.factors}
        cites_this_section = self.cite is not None and self.cite[:1] in ("", "(", "§")
        return Condition(
            text=self.text,
            logic=next((logic for logic, parts in groups.items() if parts), None),
            parts=conditions(self.any or self.all or self.factors),
            such_as=self.such_as,
            unless=conditions(self.unless),
            tolled_by=conditions(self.tolled_by),
            starts=self.starts,
            ends=self.ends,
            cite=provision_name(provision, self.cite or "") if cites_this_section else self.cite,
            judge_made=self.judge_made,
            must_be_addressed=self.must_be_addressed,
            whole_section=self.whole_section,
        )


class _Card(_Strict):
    provision: Annotated[Required, AfterValidator(provision_id)]
    subsection: str = ""
    title: Required
    claim: Required
    note: str = ""
    raised_by: tuple[Required, ...] = ()
    omits: tuple[Required, ...] = ()
    whole_section: bool = False
    one_issue: bool = False
    element: Annotated[tuple[_Element, ...], Field(min_length=1)]
    exception: tuple[_Element, ...] = ()


class _File(_Strict):
    format: Literal[1, 2] = 2
    card: tuple[_Card, ...]


def all_cards() -> list[Rule]:
    """The user's own cards, and Pincite's for every provision that the user has none for."""
    files = sorted(file for file in cards_path().glob("[!.]*") if file.suffix.lower() == ".toml")
    users = [card for file in files for card in read_cards(file, "user")]
    replaced = {card.provision for card in users}
    return users + [card for card in starter_cards() if card.provision not in replaced]


@cache
def starter_cards() -> tuple[Rule, ...]:
    """The model-written cards that come with Pincite."""
    return tuple(card for file in sorted((ASSETS / "cards").glob("*.toml")) for card in read_cards(file, "model"))


def read_cards(path: Path, author: Literal["model", "user"]) -> Iterator[Rule]:
    """The cards in one file. Raises `InputError` if it is not a file of cards."""
    try:
        cards = _File.model_validate(read_toml(path)).card
    except ValidationError as error:
        raise InputError(f"{path} is not a file of rule cards in format {FORMAT_VERSION}: {describe(error)}.") from None
    for card in cards:
        rule = Rule(
            outcome=card.claim,
            elements=tuple(element.condition(card.provision) for element in card.element),
            exceptions=tuple(exception.condition(card.provision) for exception in card.exception),
            summary_by=author,
            notes=(card.note,) if card.note else (),
            **card.model_dump(exclude={"claim", "note", "element", "exception"}),
        )
        if rule.is_too_long:
            raise InputError(f"{path}: the card for {card.provision} is over the limit of {MAX_CONDITIONS} conditions.")
        yield rule
