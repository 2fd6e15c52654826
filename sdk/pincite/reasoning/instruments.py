"""Claims about what a contract, a policy or a statute itself says."""

import re
from dataclasses import replace

from pincite.reasoning.arithmetic import by_arithmetic
from pincite.reasoning.evidence import Evidence
from pincite.reasoning.findings import Finding, Status

CLAUSES_READ = 4

# A little over an even chance.
_SHOWN = 0.6
_OPPOSED = 0.6
_BINDS = re.compile(
    r"(?i)\b(?:shall|hereby|here(?:in|to|under|of)|agrees? (?:not |that |to )|undertakes?|this agreement)\b"
)
_FEWEST_SIGNS = 4
_WORDS_A_SIGN = 120


def is_instrument(text: str) -> bool:
    """It lays down terms, where a statement of facts tells a story."""
    signs = len(_BINDS.findall(text))
    return signs >= _FEWEST_SIGNS and signs * _WORDS_A_SIGN >= len(text.split())


def read_against(claim: str, evidence: Evidence) -> Finding:
    """A contract's clauses qualify each other, so the strongest decides, and the next strongest are shown too."""
    if measured := by_arithmetic(claim, evidence, evidence.sentences):
        return measured
    near = evidence.nearest(claim, evidence.sentences, CLAUSES_READ)
    judged = [(clause, evidence.judge(clause.words, claim)) for clause in near]
    shown, opposed = (max((odds[outcome] for _, odds in judged), default=0) for outcome in (0, 1))
    status: Status = "not addressed"
    if max(shown - _SHOWN, opposed - _OPPOSED) >= 0:
        status = "met" if shown > opposed else "not met"
    strongest = sorted(judged, key=lambda item: item[1].open)[:3]
    finding = Finding(status, tuple(clause for clause, _ in strongest), leaning=0.5 + (shown - opposed) / 2)
    return replace(finding, detail="The nearest clauses do not settle it.") if status == "not addressed" else finding
