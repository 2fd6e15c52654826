"""What the facts show of one condition, and how findings combine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pincite.reasoning.facts import Sentence
from pincite.reasoning.rules import Logic

Status = Literal["met", "not met", "not addressed"]

_OPPOSITE: dict[Status, Status] = {"met": "not met", "not met": "met", "not addressed": "not addressed"}


@dataclass(frozen=True, repr=False)
class Finding:
    status: Status
    evidence: tuple[Sentence, ...] = ()
    """What settles it or, if nothing does, what comes nearest."""
    detail: str = ""
    leaning: float = 0.5
    """Towards 1 the more likely it is met. It never decides a verdict."""
    contested: bool = False
    """The facts raise it, but only as an allegation or against a denial."""

    def inverted(self) -> "Finding":
        return replace(self, status=_OPPOSITE[self.status], leaning=1 - self.leaning)


def combine(logic: Logic, findings: Sequence[Finding]) -> Finding:
    """In three values: one failure defeats "all", one success meets "any", and otherwise a gap leaves it open."""
    if logic == "any":
        return combine("all", [finding.inverted() for finding in findings]).inverted()
    statuses = {finding.status for finding in findings}
    status: Status = "not met" if "not met" in statuses else "not addressed" if "not addressed" in statuses else "met"
    contested = status == "not addressed" and any(finding.contested for finding in findings)
    return Finding(status, leaning=min((finding.leaning for finding in findings), default=1), contested=contested)
