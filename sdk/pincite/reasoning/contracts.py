"""Claims about what a contract, a policy or a statute itself says."""

import math

from pincite.reasoning.figures import by_arithmetic
from pincite.reasoning.findings import Finding, Status
from pincite.reasoning.rules import Condition
from pincite.reasoning.story import Story, in_order

_CLAUSES_READ = 5
_TOKENS_READ = 260
_CLAUSES_QUOTED = 3
# Contracts are full of clauses that almost say a thing. So the reader must be the surer, in log odds, the further the
# nearest clause is from the claim. These were chosen so that
# nine verdicts in ten are right on dev agreements.
_LOG_ODDS_NEEDED: dict[Status, float] = {"met": 5, "not met": 7}
_USUAL_NEARNESS = 1.1
_LOG_ODDS_PER_NEARNESS = 6
_LEAST_BELIEF: dict[Status, float] = {"met": 0.5, "not met": 0.9}
_MOST_BELIEF = 1 - 1e-6


def read_against(claim: str, terms: Story) -> Finding:
    """Judge a claim against the clauses nearest to it, read together since they qualify each other."""
    worked_out = by_arithmetic(Condition(claim), terms, is_exception=False)
    if worked_out and worked_out.found_by == "arithmetic":
        return worked_out
    nearest = terms.fitting(terms.nearest(claim)[:_CLAUSES_READ], _TOKENS_READ)
    if not nearest:
        return Finding()
    clauses = in_order(nearest)
    reading = terms.models.read(clauses, claim)
    leaning = 0.5 + (reading.shown - reading.opposed) / 2
    status: Status = "met" if reading.shown > reading.opposed else "not met"
    belief = min(max(reading.shown, reading.opposed), _MOST_BELIEF)
    credit = _LOG_ODDS_PER_NEARNESS * (terms.nearness(claim, nearest[:1])[0] - _USUAL_NEARNESS)
    is_sure = belief > _LEAST_BELIEF[status] and math.log(belief / (1 - belief)) + credit > _LOG_ODDS_NEEDED[status]
    if is_sure and (evidence := terms.evidence(clauses, claim, status)):
        return Finding(status, evidence, leaning=leaning)
    return Finding(evidence=nearest[:_CLAUSES_QUOTED], detail="The nearest clauses do not settle it.", leaning=leaning)
