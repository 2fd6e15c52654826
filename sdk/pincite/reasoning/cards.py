"""Rule cards: a provision's elements and exceptions in plain words."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from pincite.citations.bluebook import provision_name
from pincite.corpus.reading import describe
from pincite.corpus.records import Required, provision_id
from pincite.documents.toml import read_toml
from pincite.errors import InputError
from pincite.places import ASSETS, cards_path
from pincite.reasoning.rules import MAX_CONDITIONS, Condition, Rule

FORMAT_VERSION = 1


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

    @model_validator(mode="after")
    def _has_one_logic(self) -> Self:
        if self.any and self.all:
            raise ValueError("give 'any' or 'all', and nest the other inside it")
        return self

    def condition(self, provision: str) -> Condition:
        own = self.cite is not None and self.cite[:1] in ("", "(", "§")
        parts = [_Element(text=part) if isinstance(part, str) else part for part in self.any or self.all]
        return Condition(
            self.text,
            "any" if self.any else "all" if self.all else None,
            tuple(part.condition(provision) for part in parts),
            self.such_as,
            provision_name(provision, self.cite or "") if own else self.cite,
            self.judge_made,
        )


class _Card(_Strict):
    provision: Annotated[Required, AfterValidator(provision_id)]
    subsection: str = ""
    title: Required
    claim: Required
    note: str = ""
    element: Annotated[tuple[_Element, ...], Field(min_length=1)]
    exception: tuple[_Element, ...] = ()


class _File(_Strict):
    format: Literal[1] = 1
    card: tuple[_Card, ...]


def cards_for(provision: str) -> list[Rule]:
    """The user's own cards for a provision take the place of Pincite's."""
    own = (card for file in sorted(cards_path().glob("[!.]*.toml")) for card in read_cards(file, "user"))
    preferred = [card for card in own if card.provision == provision]
    return preferred or [card for card in starter_cards() if card.provision == provision]


@cache
def starter_cards() -> tuple[Rule, ...]:
    return tuple(card for file in sorted((ASSETS / "cards").glob("*.toml")) for card in read_cards(file, "model"))


def read_cards(path: Path, author: Literal["model", "user"]) -> Iterator[Rule]:
    try:
        cards = _File.model_validate(read_toml(path)).card
    except ValidationError as error:
        raise InputError(f"{path} is not a file of rule cards in format {FORMAT_VERSION}: {describe(error)}.") from None
    for card in cards:
        elements, exceptions = (
            tuple(element.condition(card.provision) for element in group) for group in (card.element, card.exception)
        )
        notes = (card.note,) if card.note else ()
        rule = Rule(card.claim, elements, exceptions, card.title, card.provision, card.subsection, author, notes)
        if rule.is_too_long:
            raise InputError(f"{path}: the card for {card.provision} is over the limit of {MAX_CONDITIONS} conditions.")
        yield rule
