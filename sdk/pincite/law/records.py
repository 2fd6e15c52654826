"""What a body's sources yield for the library."""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from pincite.common.json_lines import Required, Row
from pincite.law.subdivisions import Subdivision

IN_FORCE = "in force"

_OPENING_CHARACTERS = 1500
_OPENING_WORDS = 70

# Copies of the Code that were made from its web pages keep each footnote call as a Markdown link.
_FOOTNOTE_LINK = r"\[[\w*, ]{0,9}\]\(#[^()\s]{1,60}\)"
_FOOTNOTE_LINKS = re.compile(rf"^(?:{_FOOTNOTE_LINK}[^\S\n]?)+|[^\S\n]?{_FOOTNOTE_LINK}", re.MULTILINE)


def without_footnote_links(text: str) -> str:
    """Take out links such as "[1](#523_1_target)", which are not words of the law."""
    return _FOOTNOTE_LINKS.sub("", text) if "](#" in text else text


def sortable_date(written: str) -> str:
    """Return a date as year-month-day, so that dates compare as text. 01/02/2025 could be either of two."""
    match = re.fullmatch(r"(\d{4}(?:-\d\d-\d\d)?)(?:[T ][\d:.+Z-]+)?", written.strip())
    if match is None:
        raise ValueError("write the date as year-month-day, such as 2025-12-29")
    return match[1]


class ProvisionRow(Row):
    """A provision's text, with a line for each subdivision."""

    id: Required
    heading: Annotated[str, AfterValidator(without_footnote_links)]
    text: Annotated[str, AfterValidator(without_footnote_links)]
    status: Annotated[Required, StringConstraints(to_lower=True)]
    as_of: Annotated[str, AfterValidator(sortable_date)] | None = None
    url: str | None = None
    edition: str | None = None

    @property
    def opening(self) -> str:
        """What a provision prototype encodes: the heading and the first words, which say what it is for."""
        words = self.text[:_OPENING_CHARACTERS].split()[:_OPENING_WORDS]
        return f"{self.heading}. {' '.join(words)}"


@dataclass(frozen=True)
class OutlinedProvision:
    """A provision whose publisher marked its subdivisions."""

    row: ProvisionRow
    tree: list[Subdivision]


@dataclass(frozen=True)
class WholeTitle:
    """Follows the sections of a title that came complete: any other section is no longer in it."""

    body: str
    """The key of the body of law that it is a title of."""
    title: int
    as_of: str
    sections: frozenset[str]


ProvisionRecord = ProvisionRow | OutlinedProvision | WholeTitle
