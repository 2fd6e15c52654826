"""Claims about what a contract, a policy or a statute itself says."""

from pincite.reasoning.figures import by_arithmetic
from pincite.reasoning.findings import Finding
from pincite.reasoning.rules import Condition
from pincite.reasoning.story import Story

_CLAUSES_READ = 6
_SHOWN = 0.9
_OPPOSED = 0.98
_CLAUSES_QUOTED = 3


def read_against(claim: str, terms: Story) -> Finding:
    """Judge a claim against the clauses nearest to it."""
    worked_out = by_arithmetic(Condition(claim), terms, is_exception=False)
    if worked_out and worked_out.found_by == "arithmetic":
        return worked_out
    return terms.weigh(claim)
