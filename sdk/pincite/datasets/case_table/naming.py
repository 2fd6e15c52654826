"""Put a case's name, as an opinion or a list spells it, into Bluebook form."""

import re
from functools import cache

from pincite.law.cases.name_abbreviations import abbreviated
from pincite.law.cases.reporters import name_abbreviations

# The Supreme Court's own style, and the older reports', differ from the Bluebook's.
_SPELLINGS = (
    (re.compile("’"), "'"),
    (re.compile(r"\*\d+ ?"), ""),
    (re.compile(r" (?:vs?\.?|versus),? | v\.(?=[A-Z])"), " v. "),
    # Beside a small "v.", a capital one is an initial.
    (re.compile(r"^(?!.* v\. )(.+?) V[Ss]?\.? "), r"\1 v. "),
    (re.compile(r",+ v\. "), " v. "),
    (re.compile(r"(?<=\b[A-Z]\.) (?=[A-Z]\.)"), ""),
    (re.compile(r"\bAssn\b\.?"), "Ass'n"),
    (re.compile(r"\bDept\b\.?"), "Dep't"),
    (re.compile(r"\bCty\."), "Cnty."),
    (re.compile(r"\bNat\.(?= Bank| Life| Ins)"), "Nat'l"),
    (re.compile(r"\b(Co|Corp|Inc|Ltd|Bros|Mfg|Ins|Ry)\b(?![.'\w-])"), r"\1."),
    (re.compile(r"(?<![.\w])R Co\."), "R. Co."),
    (re.compile(r"(^| v\. )(?:National )?Labor (?:Relations )?(?:Board|Bd\.)(?=$| v\. )"), r"\1NLRB"),
    (re.compile(r"(^| v\. )(?:U ?S|U\.S\.)($| v\. )"), r"\1United States\2"),
    (re.compile(r"(^| v\. )(?:The )?(?:People of (?:the )?)?(?:State|Commonwealth|Com\.) of (?=[A-Z])"), r"\1"),
    (re.compile(r"^(.+), Ex [Pp]arte$"), r"Ex parte \1"),
    (re.compile(r"^(.+), In [Rr]e$"), r"In re \1"),
    (re.compile(r"\b[Ee]x [Rr]el\b\.?"), "ex rel."),
    (re.compile(r",? [Ee]t\.? (?:[Aa]l|[Uu]x|[Vv]ir)\b\.?"), ""),
    (re.compile(r"^The (?=.* v\. )|(?<= v\. )The "), ""),
)
_SMALL_WORDS = frozenset({"of", "the", "and", "for", "in", "on", "by", "to", "at", "de", "ex", "rel", "v"})
_INITIALISMS = frozenset(
    """ACLU AFL AFSCME CIA CIO CSX EEOC EPA FAA FBI FCC FDA FDIC FEC FERC FLRA FMC FPC FTC HEW HHS HUD ICC INS IRS LLC
    NAACP NCAA NLRB SEC TVA UAW USA""".split()  # noqa: SIM905
)
_CAPITALS = re.compile(r"[A-Z][A-Z']+")
_FEWEST_CAPITALS = 0.75
_PAGE_HEADING = "U.S. Supreme Court "


@cache
def bluebook_name(written: str) -> str:
    """Return "Motor Vehicle Mfrs. Ass'n v. State Farm" for "MOTOR VEHICLE MANUFACTURERS ASSN. v. STATE FARM"."""
    name = " ".join(written.split()).removeprefix(_PAGE_HEADING)
    if is_in_capitals(name):
        name = _CAPITALS.sub(_in_title_case, name)
        name = name[0].upper() + name[1:]
    for pattern, spelling in _SPELLINGS:
        name = pattern.sub(spelling, name)
    return _without_final_stop(abbreviated(name).strip(" ,"))


def is_in_capitals(name: str) -> bool:
    """Whether a name is printed in capitals, and is not only made of initials such as "FTC v. AT&T"."""
    letters = [letter for letter in name.removeprefix(_PAGE_HEADING) if letter.isalpha()]
    capitals = [letter for letter in letters if letter.isupper()]
    has_a_word = any(word not in _INITIALISMS for word in re.findall(r"[A-Z]{4,}", name))
    return has_a_word and len(capitals) >= _FEWEST_CAPITALS * len(letters)


def _in_title_case(capitals: re.Match[str]) -> str:
    word = capitals[0]
    if word in _INITIALISMS:
        return word
    if word.lower() in _SMALL_WORDS:
        return word.lower()
    # "McCluney" and "O'Brien" have a second capital.
    return re.sub(r"^(Mc|[OD]')(\w)", lambda start: start[1] + start[2].upper(), word.capitalize())


def _without_final_stop(name: str) -> str:
    last_word = name.rpartition(" ")[2]
    is_whole_word = re.fullmatch(r"[A-Z][a-z]{7,}\.", last_word) and last_word.lower() not in name_abbreviations()
    return name.removesuffix(".") if is_whole_word else name
