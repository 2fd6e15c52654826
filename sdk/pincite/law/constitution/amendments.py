"""Amendments by name: "the Fourth Amendment", "4th Amendment" and "the Fifth and Fourteenth Amendments"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pincite.law.citation import Citation
from pincite.law.constitution.contents import NUMERALS
from pincite.law.constitution.places import INSTRUMENT, OF_THE_CONSTITUTION, Place, with_leading_section, with_sections
from pincite.law.surroundings import before, is_near

_UNITS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh"]
_ORDINALS = [
    *_UNITS, "eighth", "ninth", "tenth", "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth",
    "seventeenth", "eighteenth", "nineteenth", "twentieth", *(f"twenty-{unit}" for unit in _UNITS),
]  # fmt: skip
_ORDINAL = re.compile(
    rf"(?<![\w-])(?:(?:twenty[-\s]?)?(?:{'|'.join(_ORDINALS)})|\d\d?(?:st|n?d|rd|th))\b", re.IGNORECASE
)
# A reporter's page number may fall anywhere.
_GAP = r"[-\s]+(?:\*\d{1,5}\s+)?"
_LIST = re.compile(
    rf"{_ORDINAL.pattern}(?:(?:-?,?{_GAP}(?:and/or|and|or|&){_GAP}(?:the\s+)?|,{_GAP}|/){_ORDINAL.pattern})*{_GAP}$",
    re.IGNORECASE,
)
_AMENDMENT = re.compile(r"[Aa](?:mendments?|MENDMENTS?)\b")
_ENDS_AN_ORDINAL = re.compile(r"(?i:st|d|th|\*\d+)[-\s]+$")
_LONGEST_ENDING = 12
_RIGHTS_AFTER = re.compile(
    r"(?:['’]s?)?\s+(?i:rights?|claims?|violations?|protect|freedom|privilege|grounds?|challenge|immunity|retaliation"
    r"|guarantee|jurisprudence|scrutiny|search|seizure|free\b|due process|equal protection)"
)
_RIGHTS_WORDS = re.compile(r"onstitution|\b(?:[Vv]iolat|rights\b|protect|police|warrant\b|speech|due process)")
_CONSTITUTION_WORDS = re.compile(r"onstitution")
_OTHER_AFTER = re.compile(
    r",?\s+(?i:to|of)\s+(?:(?i:the|this|that|an?|its|their|his|her|our|said)\s+(?:[a-z]+\s+)??)?"
    rf"(?:(?:[A-Z\d][\w.'’-]*|and)\s+){{0,6}}?(?:{INSTRUMENT}|(?i:constitution|complaint)\b|Will\b|Note\b)"
    r"|,?\s+(?:dated|Effective\s+Date|(?:was|were)\s+(?:signed|executed))\b"
)
_OTHER_BEFORE = re.compile(
    r"(?:\b(?:executed?|sign(?:ed)?|entered\s+into)\s+(?:the|an?)\s+|\b(?:Lease|Agreement|Contract)(?:['’]s)?\s+"
    r"|\((?:the\s+|this\s+)?[“\"])$"
)
_THIS = re.compile(r"\b(?i:this)\s+$")
_ENDS_A_NOUN = re.compile(r"[,.;]|\s+(?:is|shall|may|will|and|\()")
_WORDS_REACH = 150


def named_amendments(text: str) -> Iterator[Citation]:
    """Yield the amendments that the text names. Those of a contract or of a state's constitution are left out."""
    lists = [places for match in _AMENDMENT.finditer(text) if (places := _places(text, match))]
    amends_another_paper = any(_is_another_papers(text, places) for places in lists)
    for places in lists:
        if _is_the_constitutions(text, places, amends_another_paper):
            yield from _citations(text, places)


def _places(text: str, amendment: re.Match[str]) -> list[Place]:
    start = amendment.start()
    # Most amendments have no ordinal, and this is much quicker to rule out than a list.
    if not _ENDS_AN_ORDINAL.search(text, max(start - _LONGEST_ENDING, 0), start):
        return []
    listed = before(text, start, _LIST)
    if listed is None:
        return []
    ordinals = list(_ORDINAL.finditer(text, *listed.span()))
    # In "Second, the ..." or "First, Fourth Amendment law ...", the first word numbers an argument.
    if not amendment[0].lower().endswith("s") and not re.search(r"and|or\b|&|/", listed[0], re.IGNORECASE):
        ordinals = ordinals[-1:]
    places = []
    for ordinal in ordinals:
        number = _value(ordinal[0])
        if number is None:
            return []
        places.append(Place("amend.", NUMERALS[number], *ordinal.span()))
    places[-1] = replace(places[-1], end=amendment.end())
    return places


def _value(ordinal: str) -> int | None:
    if figures := re.match(r"\d+", ordinal):
        return int(figures[0]) if 1 <= int(figures[0]) <= len(_ORDINALS) else None
    word = re.sub(r"^twenty\W?", "twenty-", ordinal.lower())
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else None


def _is_another_papers(text: str, places: list[Place]) -> bool:
    start = places[0].start
    end = places[-1].end
    if OF_THE_CONSTITUTION.match(text, end) or _RIGHTS_AFTER.match(text, end):
        return False
    if before(text, start, _THIS) and _ENDS_A_NOUN.match(text, end):
        return True
    return bool(_OTHER_AFTER.match(text, end) or before(text, start, _OTHER_BEFORE))


def _is_the_constitutions(text: str, places: list[Place], amends_another_paper: bool) -> bool:
    start = places[0].start
    end = places[-1].end
    if OF_THE_CONSTITUTION.match(text, end) or _RIGHTS_AFTER.match(text, end):
        return True
    if amends_another_paper:
        return not _is_another_papers(text, places) and is_near(text, start, _CONSTITUTION_WORDS, _WORDS_REACH)
    # Anything can have a first or a second amendment, in small letters.
    may_be_ordinary_words = text[start:end].islower() and places[-1].numeral in ("I", "II", "III")
    return not may_be_ordinary_words or is_near(text, start, _RIGHTS_WORDS, _WORDS_REACH)


def _citations(text: str, places: list[Place]) -> Iterator[Citation]:
    *earlier, last = places
    for place in earlier:
        yield place.citation("name")
    sections = with_sections(text, last if earlier else with_leading_section(text, last))
    # In "the Fourth Amendment, § 1983 and ...", the section is another law's.
    has_sections = last.citation("name").whole != ""
    if has_sections and sections[0].section is not None and all(section.exists for section in sections):
        yield from (section.citation("full") for section in sections)
    else:
        yield last.citation("name")
