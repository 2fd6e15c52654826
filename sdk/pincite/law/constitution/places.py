"""Read the section and the clause that stand beside an article or an amendment, in any constitution."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pincite.law.citation import Citation, Form
from pincite.law.constitution.contents import PROVISIONS, Kind, clause_label, provision_id, usual_section
from pincite.law.lists import LINK, OTHER_NUMBER
from pincite.law.surroundings import before

UNITED_STATES = r"(?:\bU\.?\s?S\.?(?:\s?C\.?\s?[AS]\.?)?|\b(?i:United\s+States|federal|fed\.))"
OF_THE_UNITED_STATES = r"\s+(?i:of\s+the\s+United\s+States(?:\s+of\s+America)?)"
OF_THE_CONSTITUTION = re.compile(
    rf",?\s+(?i:of|to|in)\s+(?i:the|our)\s+(?:(?P<federal>{UNITED_STATES}\s*(?i:const(?:itution\b|\.))"
    rf"|(?i:constitution){OF_THE_UNITED_STATES})|(?i:constitution)\b(?!\s+(?i:of)\s))"
)
"""It follows an article or amendment. Without the group `federal`, it may be a state's."""
INSTRUMENT = (
    r"(?i:agreements?|contract|lease|sublease|indenture|mortgage|deed|by-?laws|treaty|convention|covenant|protocol"
    r"|compact|decree|charter|plan|trust|license|declaration)\b"
)
"""Other papers that have articles and amendments."""

_SECTION_MARK = r"(?:§|(?i:section|sec\.))"
_CLAUSE_MARK = r"(?:(?i:clause|cl\b\.?|para\.)|¶)"
_NUMBER = r"\s*(?P<number>\d{1,2})(?!\w|\.\d)"
_SECTION = re.compile(
    rf"\.?,?\s*(?:(?P<plural>§\s?§|(?i:sections|secs\.))|{_SECTION_MARK}|(?=\d,\s*cl\.))(?<=[\s§.A-Za-z]){_NUMBER}"
)
_CLAUSE = re.compile(rf"\.?,?\s*(?:(?P<plural>(?i:clauses|cls\.))|{_CLAUSE_MARK}){_NUMBER}")
_NEXT_SECTION = re.compile(rf"(?P<mark>{_SECTION_MARK})?{_NUMBER}(?!\s+of\s+the\s+(?:\w+\s+){{0,5}}Act\b)")
_NEXT_CLAUSE = re.compile(rf"(?P<mark>{_CLAUSE_MARK})?{_NUMBER}")
_LEADING = re.compile(
    rf"(?:(?i:clause)\s+(?P<clause>\d\d?)(?:,|\s+of)\s+)?{_SECTION_MARK}\s*(?P<section>\d\d?)"
    rf"(?:,\s*{_CLAUSE_MARK}\s*(?P<later_clause>\d\d?))?,?\s+(?i:of\s+(?:the\s+)?)$"
)


@dataclass(frozen=True)
class Place:
    """An article or an amendment as a text gives it, before it is known to be the Constitution's."""

    kind: Kind
    numeral: str
    start: int
    end: int
    section: int | None = None
    clause: int | None = None

    def citation(self, form: Form) -> Citation:
        """Return what it cites, if it is the Constitution's."""
        whole = provision_id(self.kind, self.numeral)
        usual = usual_section(whole)
        if usual and self.section is None:
            return Citation(usual, "", self.start, self.end, form, whole=whole)
        section = self.section
        clause = self.clause
        if whole in PROVISIONS and section is not None:
            # Courts often write the clauses of article VI as sections, and give an undivided amendment a § 1.
            if PROVISIONS[whole].clauses:
                clause = clause or section
                section = None
            elif section == 1:
                section = None
        provision = provision_id(self.kind, self.numeral, section)
        return Citation(provision, clause_label(clause), self.start, self.end, form)

    @property
    def exists(self) -> bool:
        """Whether the Constitution has such a provision."""
        return self.citation("full").provision in PROVISIONS


def with_sections(text: str, place: Place) -> list[Place]:
    """Return a place for each section and clause that follows an article or amendment, or else the place itself."""
    sections = _numbers(text, place, _SECTION, _NEXT_SECTION)
    places = []
    for number, start, end in sections:
        places.append(replace(place, section=number, start=start, end=end))
    *earlier, last = places or [place]
    clauses = [
        replace(last, clause=number, start=start, end=end)
        for number, start, end in _numbers(text, last, _CLAUSE, _NEXT_CLAUSE)
    ]
    return [*earlier, *(clauses or [last])]


def with_leading_section(text: str, place: Place) -> Place:
    """Read the section in "§ 5 of the Fourteenth Amendment"."""
    leading = before(text, place.start, _LEADING) if place.section is None else None
    if leading is None:
        return place
    clause = leading["clause"] or leading["later_clause"]
    return replace(
        place, start=leading.start(), section=int(leading["section"]), clause=int(clause) if clause else None
    )


def _numbers(
    text: str, place: Place, first: re.Pattern[str], following: re.Pattern[str]
) -> Iterator[tuple[int, int, int]]:
    """Each number of a list, with its span. The first span takes in the place."""
    match = first.match(text, place.end)
    if match is None:
        return
    is_plural = match["plural"] is not None
    yield int(match["number"]), place.start, match.end()
    while link := LINK.match(text, match.end()):
        match = following.match(text, link.end())
        if match is None or not (is_plural or match["mark"]) or OTHER_NUMBER.match(text, match.end()):
            return
        yield int(match["number"]), match.start(), match.end()
