"""Authorities that Pincite cannot check but must count, and citations of the record."""

import re
from collections.abc import Iterator
from typing import Literal

OtherKind = Literal["regulation", "court rule", "constitution", "state law", "other", "record"]

_SUBDIVISIONS = r"(?:\(\w{1,4}\))*"
_NUMBER = rf"\d[\w.:/–-]*(?<![.:/–-]){_SUBDIVISIONS}"
_NUMBERS = rf"{_NUMBER}(?:(?:, ?|,? and |,? & )\d+[.:-]\d[\w.-]*(?<![.-]){_SUBDIVISIONS})*"
_SECTION = r",? ?(?:§§?|[Ss]ections?|[Ss]ecs?\.|[Pp]arts?|pts?\.) ?"
STATES = (
    r"Ala|Alaska|Ariz|Ark|Cal|Colo|Conn|Del|D\. ?C|Fla|Ga|Haw|Idaho|Ill|Ind|Iowa|Kan|Ky|La|Me|Md|Mass|Mich|Minn|Miss|Mo"
    r"|Mont|Neb|Nev|N\. ?[CDHJMY]|Ohio|Okla|Or|Ore|Pa|P\. ?R|R\. ?I|S\. ?[CD]|Tenn|Tex|Utah|Vt|Va|Wash|W\. ?Va|Wis|Wyo"
    r"|California|Florida|Illinois|Massachusetts|Michigan|New Jersey|New York|Pennsylvania|Texas|Virginia"
)
"""A pattern for each state's abbreviation, and for the names that are most often written out."""
_PATTERNS: dict[OtherKind, str] = {
    "regulation": (
        rf"\d+ ?C\.? ?F\.? ?R\b\.?(?:{_SECTION}| ){_NUMBERS}|\d+ (?:Fed\.? ?Reg\b\.?|FR),? (?:at )?\d[\d,]*\d"
        rf"|(?:Treas\. ?Reg\.|FAR|DFARS|MPEP|U\.?S\.?S\.?G\b\.?)(?:{_SECTION}| ){_NUMBERS}"
    ),
    "court rule": (
        rf"(?:(?:Fed\.? ?(?:R|Rules?)\b\.? ?(?:(?:Civ|Crim|App|Bankr)\.? ?P(?:roc?)?|Evid)\b\.?"
        rf"|F\.?R\.?[CA]\.?P\b\.?|FRE|RCFC|Federal Rules? of (?:\w+ Procedure|Evidence)"
        rf"|(?:Sup\. ?Ct|Fed\. ?Cir|\d+\w\w? Cir|L(?:oc)?)\. ?R\.),?(?: Rule)?"
        rf"|(?:Local )?Rules?) ?{_NUMBER}"
    ),
    "constitution": (
        rf"(?:U\.? ?S\.?|(?:{STATES})\.?) Const(?:\.|itution),? (?i:art|amend|amdt)\w*\.? [IVXL\d]+\b"
        r"(?:,? (?:§|cl\.) ?\d+)*"
    ),
    "state law": (
        rf"(?:\d+ )?(?:{STATES})\b\.? ?(?:(?:[A-Z][\w'’.]*|&) ?){{1,6}}(?:,? ?(?:tit|ch|art|c)\. ?\d[\w.]*)?"
        rf"{_SECTION}{_NUMBERS}|(?:{STATES})\b\.? (?:[A-Z][\w'’]*\.? ){{0,3}}(?:Code|Stat|Laws|Admin|Regs?)\b\.?"
        rf"(?: [A-Z][\w'’]*\.){{0,3}},? (?:art\.?|r\.|ch\.|tit\.) ?{_NUMBER}"
        rf"|\d+ (?:ILCS|Ill\. Comp\. Stat\.) {_NUMBER}"
        rf"|(?:CPLR|RCW|ORS|MCL|NRS|O\.C\.G\.A\.|N\.J\.S\.A\.)(?:{_SECTION}| ){_NUMBER}"
    ),
    "other": (
        r"(?:P(?:ub|vt)\. ?L\.|P\. ?L\.|(?:Public|Private) Law)(?: No\.)? ?\d+ ?[-–] ?\d+"
        r"|(?:ASBCA|CBCA|CFPB|CFTC|SBA) Nos?\. [A-Z\d][\w-]+|Rev\. (?:Rul|Proc)\. \d+[-–]\d+"
        r"|\d{4} U\.? ?S\.? ?C\.? ?C\.? ?A\.? ?N\.? \d+"
        r"|\d+ Stat\. \d+|Exec(?:\.|utive) Order(?: No\.)? \d[\d,]*\d"
        r"|(?:H\. ?R|S)\. ?(?:Conf\. ?)?(?:Rep|Doc)\. ?No\. ?\d+(?:[-–]\d+)?|\d+ Cong\. ?Rec\. \w+"
        rf"|Restatement (?:\(\w+\) )?of (?:[A-Z]\w+ ?){{1,4}}{_SECTION}{_NUMBER}|U\.?C\.?C\.?{_SECTION}{_NUMBER}"
    ),
    "record": (
        r"(?:J\.? ?A\.|App(?:x|’x)?\.?|R\.|Tr\.|E\.?R\.|Ex(?:h)?\.|Dkt\.|ECF|Doc\.|(?:Am\. )?Compl\.|Br\."
        r"|Decl\.|Aff\.|Dep\.|Pet\.|Mot\.|Op\.|[Ss]lip op\.|col\.|[Aa]nte,|[Pp]ost,)"
        r"(?: No\.)?,? ?(?:at |¶¶? ?)?\d+"
        r"|Exs?\. [A-Z]\b|(?:JA|AR|ER|SA|Appx)[ -]?\d+|Brief for \w+|App\. to Pet|Tr\. of"
        r"|ROA[. ]{1,2}\d+|\d-(?:[A-Z]?ER|AA|RT|CT)-\d+|PageID\W{0,3}\d+|Exhibit [A-Z\d]\b"
        r"|(?:Dep|Depo|Decl|Aff|Tr|Compl)\.(?:,? passim|(?= of [A-Z])|\))"
        # A patent or a registered mark is evidence, not an authority.
        r"|(?:U\.? ?S\.? )?(?:Patent|Pat\.|Registration) Nos?\. ?[A-Z]{0,2}\d[\d,]*\d"
    ),
}
_UNKNOWN_REPORT = re.compile(
    r"(?=\d)(?<![\w.§-])\d{1,4} (?:[A-Z][A-Za-z'’]{0,12}\. ?|[A-Z][A-Za-z'’]{0,12} |& ){0,5}[A-Z][A-Za-z'’]{0,12}\. ?"
    r"(?:\d{1,2}(?:d|th) ?)?(?:at \d{1,5}|\d{1,5}(?=(?:, ?[\d–-]{1,11}){0,3} \([^()]{0,30}\d{4}\)))"
)
_KINDS = list(_PATTERNS)
_ANY = re.compile("(?<![\\w.])(?:" + "|".join(f"({pattern})" for pattern in _PATTERNS.values()) + ")")


def unknown_reports(text: str) -> Iterator[tuple[int, int]]:
    """Find what has the shape of a volume and page, in an unlisted publication: "12 Ex. L.J. 40 (1990)"."""
    for match in _UNKNOWN_REPORT.finditer(text):
        yield match.span()


def other_authorities(text: str) -> Iterator[tuple[OtherKind, int, int]]:
    """Yield the kind, start and end of each authority that is not a provision or a case."""
    for match in _ANY.finditer(text):
        assert match.lastindex is not None  # each kind is a group
        yield _KINDS[match.lastindex - 1], match.start(), match.end()
