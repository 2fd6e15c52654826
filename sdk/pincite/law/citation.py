"""A citation, and the spelling of a section's id."""

import re
from dataclasses import dataclass
from typing import Literal

Form = Literal["full", "short", "name"]

CONVENTION_LINK = "https://www.echr.coe.int/european-convention-on-human-rights"

_SECTION_ID = re.compile(r"(?P<title>\d+) U\.S\.C\. § (?P<section>(?P<number>\d+)\S*)")


@dataclass(frozen=True)
class Citation:
    """A provision that a text cites. Offsets count code points in the text as given."""

    provision: str
    """"42 U.S.C. § 1983"; for the Convention, "8" or "P1-1"."""
    subsection: str
    start: int
    end: int
    form: Form = "full"
    """"short" leans on another citation in the text; "name" is an act's name, read as its first section."""
    alternative: str = ""
    """Another provision that the same words can mean, where an act's number is ambiguous."""


def section_id(title: int, section: str, *, appendix: bool = False, note: bool = False) -> str:
    """The id of a section of the Code, which is also its citation."""
    return f"{title} U.S.C. {'app. ' if appendix else ''}§ {section}{' note' if note else ''}"


def section_link(provision: str) -> str | None:
    if is_convention(provision):
        return CONVENTION_LINK
    match = _SECTION_ID.fullmatch(provision)
    return f"https://www.law.cornell.edu/uscode/text/{match['title']}/{match['section']}" if match else None


def is_convention(provision: str) -> bool:
    return "U.S.C." not in provision


def section_number(provision: str) -> tuple[int, int] | None:
    """The title and the section's number without its letters; None for what is not a section of the Code."""
    match = _SECTION_ID.fullmatch(provision)
    return (int(match["title"]), int(match["number"])) if match else None
