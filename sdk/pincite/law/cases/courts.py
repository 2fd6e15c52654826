"""Tell whether two ways of naming a federal court name the same one."""

import re

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh")
_DATE = re.compile(r"\s(?:filed\s|decided\s)?(?:Jan|Feb|Mar|Apr|May|June?|July?|Aug|Sep|Oct|Nov|Dec)\w*\.?\s\d.*")
_SUPREME_COURT = re.compile(r"us|scotus|ussupct|(?:us|unitedstates)supremecourt|supremecourtofthe(?:us|unitedstates)")
_CIRCUIT = re.compile(
    r"(?P<before>\d{1,2}|dc|fed)(?:st|nd|rd|th|d|eral)?cir(?:cuit)?(?:unit[ab])?|ca(?P<after>\d{1,2}|dc|fed|fc)"
)
_DISTRICT = re.compile(r"(?P<division>[NSEWMC])?\.?\s?D\.\s?(?P<state>[A-Z][A-Za-z.\s]{1,12})")


def courts_differ(first: str, second: str) -> bool:
    """True only if both are federal courts that can be read, and they are not the same."""
    ours = _court(first)
    theirs = _court(second)
    if ours is None or theirs is None:
        return False
    if ours[0] == theirs[0] == "district":
        return ours[1] != theirs[1] or not _same_state(ours[2], theirs[2])
    return ours != theirs


def _court(written: str) -> tuple[str, ...] | None:
    written = _DATE.sub("", written).strip(", ")
    letters = re.sub(r"[^a-z\d]", "", written.lower())
    for number, ordinal in enumerate(_ORDINALS, start=1):
        letters = letters.replace(ordinal, str(number))
    if _SUPREME_COURT.fullmatch(letters):
        return ("supreme",)
    if circuit := _CIRCUIT.fullmatch(letters):
        name = circuit["before"] or circuit["after"]
        return ("circuit", "fed" if name == "fc" else name)
    district = _DISTRICT.fullmatch(written)
    # "D.C." begins the names of other courts, and older citations put it before any district.
    if district and not letters.startswith("dc"):
        return ("district", district["division"] or "", re.sub(r"[^a-z]", "", district["state"].lower()))
    return None


def _same_state(first: str, second: str) -> bool:
    """A state has several abbreviations: "Pa." and "Penn.", "Cal." and "Calif."."""
    short, long = sorted((first, second), key=len)
    if short == long or long.startswith(short):
        return True
    return len(short) == 2 < len(long) and short[0] == long[0]
