"""How a claim stands to a rule's outcome: the same, its opposite, or something else."""

import re
from typing import Literal

from pincite.reasoning.evidence import Evidence
from pincite.reasoning.facts import names
from pincite.reasoning.rules import Rule
from pincite.reasoning.wording import content_stems, is_negative, speaks_of_breach, without_negation

Relation = Literal["same", "opposite", "unrelated"]

_ABOUT_THE_RULE = re.compile(
    r"(?i)§|\b(?:section|article|rule|provision|statute|clause|paragraph|elements?|requirements?|conditions?)\b"
    r"|\bha(?:s|ve) (?:an? |no )?(?:\w+ )?(?:claim|case|cause of action)\b|\bcan(?:not)? sue\b"
)
_ABSOLVES = re.compile(r"(?i)\b(?:lawful(?:ly)?|legal(?:ly)?|innocent|compl(?:ied|ies)|in compliance)\b")
_DENIES = re.compile(
    r"(?i)\b(?:in(?:eligible|valid|applicable|admissible)|un(?:enforceable|available)|barred|lacks?|fails?)\b"
)
_LIGHT = content_stems("person act acted one shall must there exist")
_CLOSE_IN_MEANING = 0.55


def relation(claim: str, rule: Rule, evidence: Evidence) -> Relation:
    if not claim:
        return "same"
    outcome = rule.outcome
    wrong = speaks_of_breach(outcome) or (rule.summary_by is not None and speaks_of_breach(claim))
    about_the_rule = _ABOUT_THE_RULE.search(claim) is not None
    stems = content_stems(re.sub(r"\b(?:in|un)(?=eligible|valid|enforce|avail|admiss)", "", claim))
    stems -= content_stems(" ".join(names(claim))) | _LIGHT
    own = content_stems(f"{outcome} {rule.title if rule.summary_by else ''}") - _LIGHT
    shared = len(stems & own) / max(min(len(stems), len(own)), 1)
    on_fault = (wrong or rule.summary_by) and (speaks_of_breach(claim) or _ABSOLVES.search(claim))
    if not (about_the_rule or on_fault or shared >= 0.5):
        plain, stated = without_negation(claim), without_negation(outcome)
        if not shared or evidence.embed(plain) @ evidence.embed(stated) < _CLOSE_IN_MEANING:
            return "unrelated"
    flipped = _is_denial(claim)
    # "Section 2 applies" affirms the section, whichever way its outcome is worded.
    if not re.search(r"(?i)\b(?:appl(?:y|ies)|met|meets?|satisfie[sd])\b", claim):
        flipped ^= _is_denial(outcome) and shared >= 0.5
    if on_fault and _ABSOLVES.search(claim) and not _ABSOLVES.search(outcome):
        flipped ^= True
    return "opposite" if flipped else "same"


def _is_denial(text: str) -> bool:
    main_clause = re.split(r"\b(?:because|since|that|who|which|for)\b(?<!^that)", text, maxsplit=1)[0]
    return is_negative(main_clause) != (_DENIES.search(main_clause) is not None)
