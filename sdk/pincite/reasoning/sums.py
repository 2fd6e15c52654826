"""Work out a sum that a rule prescribes, such as "$50 plus 5% of the excess over $1,000"."""

import re
from collections.abc import Sequence
from fractions import Fraction

from pincite.reasoning.evidence import Evidence
from pincite.reasoning.facts import Sentence
from pincite.reasoning.findings import Finding
from pincite.reasoning.quantities import quantities

_RATE_OF = re.compile(
    r" of (?:the )?(?:(?:excess|amount) (?:of (?P<excess>[^$]*?) )?(?:over|above) |(?P<base>[a-z' ]+))"
)


def claimed_sum(
    claim: str, outcome: str, wording: str, evidence: Evidence, facts: Sequence[Sentence]
) -> Finding | None:
    """None unless the claim names a sum of its own. `wording` is the rule's, and says what a rate applies to."""
    given = [(s, q) for s in facts for q in quantities(s.words) if q.kind == "money" and not q.relation]
    claimed = next((q for q in quantities(claim) if q.kind == "money" and not q.relation), None)
    figures = quantities(outcome)
    sums, rate = [q for q in figures if q.kind == "money"], next((q for q in figures if q.kind == "percent"), None)
    if claimed is None or (not sums and not rate and any(q.value == claimed.value for _, q in given)):
        return None
    unknown = Finding("not addressed", detail=f"Pincite cannot work out {claimed.figure} from the rule.")
    used: tuple[Sentence, ...] = ()
    base = _RATE_OF.match(outcome, rate.end) if rate else None
    if rate and base and given and not re.search(r"\b(?:lesser|greater|per|each|every)\b", outcome):
        subject = base["excess"] or base["base"] or wording
        [sentence] = evidence.nearest(subject, [s for s, _ in given], 1)
        own = [q for s, q in given if s is sentence]
        fixed = [q.value for q in sums if q.end <= rate.start]
        floors = [q.value for q in sums if q.start > rate.start]
        if len(own) > 1 or len(fixed) > 1 or len(floors) != (base["base"] is None):
            return unknown
        due, used = sum(fixed) + rate.value / 100 * max(own[0].value - sum(floors), Fraction(0)), (sentence,)
    elif len(sums) == 1 and not rate and not re.search(r"\b(?:per|each|every|times)\b", outcome):
        if sums[0].relation:
            allowed = bool(claimed.range.within(sums[0].range))
            detail = f"The rule gives {outcome[sums[0].start : sums[0].end]}."
            return Finding("met" if allowed else "not met", (), detail, float(allowed))
        due = sums[0].value
    else:
        return unknown
    equal = abs(due - claimed.value) < 1  # sums are often rounded to the dollar
    detail = f"The rule gives {claimed.unit}{float(due):,.2f}, and the claim is for {claimed.figure}."
    return Finding("met" if equal else "not met", used, detail, float(equal))
