"""The two bodies of law, and how to tell that a text plainly belongs to one of them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal

from pincite.common.paths import ASSETS
from pincite.law.citation import Citation, is_convention

Law = Literal["us", "echr"]

LAW_NAMES: dict[Law, str] = {"us": "U.S. Code", "echr": "European Convention on Human Rights"}

US_STATES = (
    "Alabama", "Alaska", "Arizona", "Arkansas", "California", "Colorado", "Connecticut", "Delaware", "Florida",
    "Georgia", "Hawaii", "Idaho", "Illinois", "Indiana", "Iowa", "Kansas", "Kentucky", "Louisiana", "Maine",
    "Maryland", "Massachusetts", "Michigan", "Minnesota", "Mississippi", "Missouri", "Montana", "Nebraska", "Nevada",
    "New Hampshire", "New Jersey", "New Mexico", "New York", "North Carolina", "North Dakota", "Ohio", "Oklahoma",
    "Oregon", "Pennsylvania", "Rhode Island", "South Carolina", "South Dakota", "Tennessee", "Texas", "Utah",
    "Vermont", "Virginia", "Washington", "West Virginia", "Wisconsin", "Wyoming",
)  # fmt: skip
_MEMBER_STATES = (
    "Albania|Andorra|Armenia|Austria|Azerbaijan|Belgi|Bosnia|Bulgaria|Croatia|Cypr|Czech|Denmark|Danish|Estonia|Finland|"
    "Finnish|France|French|German|Greece|Greek|Hungar|Iceland|Ireland|Irish|Ital|Latvia|Liechtenstein|Lithuania|"
    "Luxembourg|Malt[ae]|Moldova|Monaco|Montenegr|Netherlands|Dutch|Macedonia|Norw|Poland|Polish|Portug|Romania|Russia|"
    "San Marino|Serbia|Slovak|Slovenia|Spain|Spanish|Swed|Switzerland|Swiss|Turk|Türk|Ukrain|United Kingdom"
)
# Each sign counts once, with its weight: a text is plain only when it shows several, or a strong one.
_SIGNS: dict[Law, list[tuple[int, str]]] = {
    "us": [
        (3, r"\bU\.? ?S\.? ?C\b|\d F\.(?: ?Supp\.)? ?[23]d\b|\d U\. ?S\.,? (?:at )?\d|\bCir\.|\bC\.?F\.?R\b"),
        (3, r"\b(?:First|Fourth|Fifth|Sixth|Eighth|Fourteenth) Amendment|\bTitle (?:VII|IX)\b|\bCircuit\b"),
        (3, r"\b(?:EEOC|FLSA|FMLA|FDCPA|ERISA|ADEA|IRS|OSHA|USCIS|NLRB|PTO|Medicare|Medicaid|Chapter (?:7|11|13))\b"),
        (2, r"\bCongress\b(?! of)"),
        (2, r"\b[Ff]ederal (?:law|statute|district|agency|claim)"),
        (2, rf"\b(?:{'|'.join(state for state in US_STATES if state != 'Georgia')})\b"),
        (2, r"(?i:\b(?:sheriff|county deput|grand jury|felony|summary judgment|certiorari|district attorney))"),
        (1, r"\bUnited States\b|\bU\.S\."),
        (1, r"\$\d"),
        (1, r"\bdistrict court\b|\b[Pp]etitioner|\b[Pp]laintiff"),
    ],
    "echr": [
        (4, r"\bECHR\b|\bECtHR\b|European (?:Court|Convention|Commission) o[fn] Human Rights|\bStrasbourg\b"),
        (2, r"\b[Tt]he applicants? (?:was|were) born\b"),
        (2, r"\b(?:Regional|Constitutional|Administrative|Assize|Crown|Town) Court\b|Court of Cassation"),
        (2, r"\bdomestic (?:courts?|remed|authorit)|\b[Pp]ublic [Pp]rosecutor|\binvestigating judge"),
        (1, rf"\b(?:{_MEMBER_STATES})"),
        (1, r"\b[Tt]he applicants?\b"),
        (1, r"\b\d\d? (?:Jan|Febr?|Mar|Apr|May|June|July|Aug|Sept|Oct|Nov|Dec)[a-z]* \d{4}"),
        (1, r"\bEUR\b|€|\beuros\b|£"),
    ],
}
_PLAIN = 3


def plain_law(text: str, citations: Sequence[Citation]) -> Law | None:
    """None unless the signs of one law clearly outweigh those of the other."""
    weights = {law: sum(weight for weight, sign in signs if re.search(sign, text)) for law, signs in _SIGNS.items()}
    for convention in {is_convention(citation.provision) for citation in citations}:
        weights["echr" if convention else "us"] += _PLAIN + 1
    leader = max(weights, key=lambda law: weights[law])
    rival = min(weights.values())
    return leader if weights[leader] >= max(_PLAIN + rival, 3 * rival) else None


def is_procedural(provision: str) -> bool:
    return provision in _procedural()


@cache
def _procedural() -> frozenset[str]:
    lines = (ASSETS / "law/procedural.txt").read_text("utf-8").splitlines()
    return frozenset(line for line in lines if line and not line.startswith("#"))
