"""Citations by number: "U.S. Const. amend. IV", "Art. I, § 8, cl. 3" and "Article III"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from pincite.law.citation import Citation, Form
from pincite.law.constitution.contents import NUMERALS, Kind
from pincite.law.constitution.places import (
    INSTRUMENT,
    OF_THE_CONSTITUTION,
    OF_THE_UNITED_STATES,
    UNITED_STATES,
    Place,
    with_leading_section,
    with_sections,
)
from pincite.law.lists import LINK, OTHER_NUMBER
from pincite.law.surroundings import before, follows_a_name, is_near

_Source = Literal["federal", "a constitution", "other", "unsaid"]

# Scanners read "Amdt." as "Arndt.".
_OPENING = re.compile(
    r"[Aa](?<![A-Za-z].)(?i:(?P<article>rt(?:icles?|s?\b\.?))|mend(?:ments?|s?\b\.?)|(?P<amdt>mdts?\b\.?|rndts?\.))"
    r"\s{0,2}(?=[IVXivx\d])"
)
_NUMERAL = re.compile(r"(?:(?P<roman>[IVXL]{1,7}|[ivx]{1,7})|\d{1,2})\b(?![-/][A-Z\d]|\.\d\d)")
_CONSTITUTION_BEFORE = re.compile(
    rf"(?P<federal>{UNITED_STATES}\s*)?\b(?i:const(?:itution|\b\.?))(?P<of_federal>{OF_THE_UNITED_STATES})?"
    r"(?:['’]s|[,:])?\s*$"
)
_OTHER_BEFORE = re.compile(
    rf"\b(?:(?=[A-Z]){INSTRUMENT}|Constitution|Const\.|Code|Act|Rights|Laws?|Stat\.|Ann\.|Proc\.|Confederation|UCC"
    r"|(?i:pt|ch|tit)\.\s*\w+)(?:\s+of(?:\s+the)?(?:\s+[A-Z\d]\w+){1,4})?(?:\s\(?\d{4}\)?)?(?:['’]s|,)?\s*$"
)
_OTHER_AFTER = re.compile(r",?\s+(?i:of|hereof|thereof|above|below)\b|\s?\((?:\w|[ivx]+|\d\d|\d{4})\)|\.\d")
_FEDERAL_AFTER = re.compile(
    r"(?:['’]s?)?\s+[“\"']?(?i:standing|cases?\W+(?:or|and)|court|judg|judici|jurisdiction|injury|justiciab|tribunal)"
)
_JUSTICIABILITY = re.compile(r"justiciab|cases?\W+(?:or|and)\W+controvers|\bmoot|injury.in.fact|lacks? standing")
_CLAUSE_BEFORE = re.compile(r"[a-z] Clauses?(?:,|\s+of|\s+in)?\s+\(?$")
_ID_BEFORE = re.compile(r"\b(?:[Ii]d\.|[Ii]bid\.),?\s*(?:at\s+)?$")
_FEDERAL_WORDS = re.compile(
    r"\b(?:Constitution|(?:un)?constitutional|Congress|Framers|Senate|standing\b|case or controversy|federal courts?)"
)
_ANY_INSTRUMENT = re.compile(rf"\b{INSTRUMENT}")
_NAMED_INSTRUMENT = re.compile(rf"\b(?=[A-Z]){INSTRUMENT}|\bDecree|\bWill\b")
# In characters: how far words, an "Id." and another source's article each bear on a bare article.
_WORDS_REACH = 300
_ID_REACH = 300
_RIVAL_REACH = 1500


@dataclass(frozen=True)
class _Reference:
    """The places that one "Art." or "Amend." introduces, and what the words beside them say of their source."""

    opening: re.Match[str]
    places: list[Place]
    source: _Source
    is_roman: bool


def numbered_citations(text: str) -> list[Citation]:
    """Return the articles and amendments that the text cites by number. Another paper's are left out."""
    return list(_Reader(text).read())


class _Reader:
    """Reads a text from left to right, remembering whose each article was."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._is_federal: dict[tuple[Kind, str, int | None], bool] = {}
        self._last_federal: int | None = None
        self._last_other: int | None = None

    def read(self) -> Iterator[Citation]:
        position = 0
        while opening := _OPENING.search(self._text, position):
            position = opening.end()
            reference = _reference(self._text, opening)
            if reference is None:
                continue
            position = reference.places[-1].end
            if self._is_the_constitution(reference):
                self._remember(reference, is_federal=True)
                yield from self._citations(reference)
            elif reference.source == "other":
                self._remember(reference, is_federal=False)

    def _citations(self, reference: _Reference) -> Iterator[Citation]:
        for place in reference.places:
            form: Form = "short" if reference.source == "unsaid" else "full"
            # "Article III" is a name, as in "Article III standing", unless "U.S. Const." stands before it.
            is_bare = place.section is None and place.clause is None
            if is_bare and place.kind == "art." and reference.places[0].start == reference.opening.start():
                form = "name"
            yield place.citation(form)

    def _remember(self, reference: _Reference, *, is_federal: bool) -> None:
        for place in reference.places:
            self._is_federal[place.kind, place.numeral, place.section] = is_federal
            if is_federal:
                self._is_federal[place.kind, place.numeral, None] = True
        if is_federal:
            self._last_federal = reference.places[-1].end
        else:
            self._last_other = reference.places[-1].end

    def _is_the_constitution(self, reference: _Reference) -> bool:
        if reference.source in ("federal", "other"):
            return reference.source == "federal"
        if not all(place.exists for place in reference.places):
            return False
        place = reference.places[0]
        if before(self._text, reference.opening.start(), _ID_BEFORE):
            return self._follows_the_constitution(place)
        if place.kind == "amend.":
            is_abbreviated = reference.opening["amdt"] is not None
            if reference.source == "a constitution" or is_abbreviated:
                return not self._follows_another(place)
            return reference.is_roman and self._follows_the_constitution(place)
        # Treaties, codes and other countries' constitutions number their articles in figures.
        if not reference.is_roman:
            return place.clause is not None and place.section is not None and not self._follows_another(place)
        return self._is_federal_article(reference, place)

    def _is_federal_article(self, reference: _Reference, place: Place) -> bool:
        text = self._text
        if place.numeral == "III" and _FEDERAL_AFTER.match(text, place.end):
            return True
        if place.numeral == "III" and is_near(text, place.start, _JUSTICIABILITY, _WORDS_REACH):
            return True
        if reference.opening[0].islower() and place.numeral == "I" and place.section is None:
            return False  # "the article I wrote"
        for section in (place.section, None):
            if (meaning := self._is_federal.get((place.kind, place.numeral, section))) is not None:
                return meaning
        if place.clause is not None:  # few other papers are cited by clause
            return True
        if self._follows_another(place):
            return False
        if reference.source == "a constitution" or before(text, place.start, _CLAUSE_BEFORE):
            return True
        if is_near(text, place.start, _NAMED_INSTRUMENT, _WORDS_REACH):
            return False
        if is_near(text, place.start, _FEDERAL_WORDS, _WORDS_REACH):
            return True
        is_heading = reference.opening[0].isupper()
        is_telling = place.section is not None or place.numeral == "III"
        return is_telling and not is_heading and not self._speaks_of_an_instrument

    def _follows_the_constitution(self, place: Place) -> bool:
        if self._last_federal is None or self._follows_another(place):
            return False
        return place.start - self._last_federal < _ID_REACH

    def _follows_another(self, place: Place) -> bool:
        if self._last_other is None or self._last_other < (self._last_federal or 0):
            return False
        return place.start - self._last_other < _RIVAL_REACH

    @cached_property
    def _speaks_of_an_instrument(self) -> bool:
        return _ANY_INSTRUMENT.search(self._text) is not None


def _reference(text: str, opening: re.Match[str]) -> _Reference | None:
    numeral = _NUMERAL.match(text, opening.end())
    places = list(_places(text, opening, numeral)) if numeral else []
    if numeral is None or not places:
        return None
    places[0] = with_leading_section(text, places[0])
    start = places[0].start
    end = places[-1].end

    source: _Source = "unsaid"
    if following := OF_THE_CONSTITUTION.match(text, end):
        source = "federal" if following["federal"] else "a constitution"
        places[-1] = replace(places[-1], end=following.end())
    elif leading := before(text, start, _CONSTITUTION_BEFORE):
        source = _source_before(text, leading)
        places[0] = replace(places[0], start=leading.start())
    elif _OTHER_AFTER.match(text, end) or before(text, start, _OTHER_BEFORE):
        source = "other"
    return _Reference(opening, places, source, is_roman=numeral[0].isupper())


def _source_before(text: str, constitution: re.Match[str]) -> _Source:
    if constitution["federal"] or constitution["of_federal"]:
        return "federal"
    is_a_states = text.endswith(("state ", "'s ", "’s "), 0, constitution.start())
    return "other" if is_a_states or follows_a_name(text, constitution.start()) else "a constitution"


def _places(text: str, opening: re.Match[str], numeral: re.Match[str] | None) -> Iterator[Place]:
    kind: Kind = "art." if opening["article"] else "amend."
    is_plural = opening[0].lower().rstrip(". \n").endswith("s")
    start = opening.start()
    while numeral and (roman := _roman(numeral[0])):
        places = with_sections(text, Place(kind, roman, start, numeral.end()))
        yield from places
        link = LINK.match(text, places[-1].end)
        numeral = _NUMERAL.match(text, link.end()) if link else None
        if numeral is None or OTHER_NUMBER.match(text, numeral.end()):
            return
        # In "under Article III, I would dismiss", the letter is a word.
        is_listed = kind == "amend." and numeral[0].isupper() and numeral[0] != "I"
        if not is_plural and not is_listed:
            return
        start = numeral.start()


def _roman(numeral: str) -> str | None:
    if numeral.isdigit():
        return NUMERALS[int(numeral)] if int(numeral) < len(NUMERALS) else None
    return numeral.upper() if numeral.upper() in NUMERALS else None
