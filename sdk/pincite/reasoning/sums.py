"""Work out a sum that a rule prescribes, such as "$50 plus 5% of the excess over $1,000"."""

import re
from dataclasses import replace
from fractions import Fraction

from pincite.reasoning.clauses import subject_of
from pincite.reasoning.findings import Finding
from pincite.reasoning.quantities import Quantity, quantities
from pincite.reasoning.rules import Rule
from pincite.reasoning.sentences import Sentence
from pincite.reasoning.story import SHOWN, Story

_RATE_OF = re.compile(
    r" of (?:the )?(?:(?:excess|amount) (?:of (?P<excess>[^$]*?) )?(?:over|above) |(?P<base>[a-z' ]+))"
)
_BEYOND_THIS_MODULE = re.compile(r"\b(?:lesser|greater|per|each|every|times)\b")
_MOST_FIGURES = 6


def claimed_sum(claim: str, rule: Rule, story: Story) -> Finding | None:
    """Whether the sum in the claim is the rule's. None unless the claim names a sum of its own."""
    claimed = next((quantity for quantity in _sums(claim) if not quantity.relation), None)
    given = [(sentence, quantity) for sentence in story.sentences for quantity in _sums(sentence.words)]
    sums = _sums(rule.outcome)
    rate = next((quantity for quantity in quantities(rule.outcome) if quantity.kind == "percent"), None)
    if claimed is None or (not sums and not rate and any(quantity.value == claimed.value for _, quantity in given)):
        return None
    unknown = Finding(detail=f"Pincite cannot work out {claimed.written} from the rule.")
    if _BEYOND_THIS_MODULE.search(rule.outcome):
        return unknown
    if rate is None:
        if len(sums) != 1:
            return unknown
        return Finding.worked_out([claimed.range.within(sums[0].range)], [], f"The rule gives {sums[0].written}.")

    base = _RATE_OF.match(rule.outcome, rate.end)
    fixed = [quantity.value for quantity in sums if quantity.end <= rate.start]
    floors = [quantity.value for quantity in sums if quantity.start > rate.start]
    if base is None or len(fixed) > 1 or len(floors) != (base["base"] is None):
        return unknown
    # "The excess over $1,000" is of whatever the rule's condition measures.
    subject = base["excess"] or base["base"] or subject_of(rule.elements[0].text)
    confirmed = _confirmed(subject, given, story)
    if len({quantity.value for _, quantity in confirmed}) != 1:
        return unknown
    sentence, amount = confirmed[0]
    due = sum(fixed) + rate.value / 100 * max(amount.value - sum(floors), Fraction(0))
    working = (
        f"On {amount.written} the rule gives {claimed.unit}{float(due):,.2f}, and the claim is for {claimed.written}."
    )
    return Finding.worked_out([abs(due - claimed.value) < 1], [sentence], working)  # sums are rounded to the dollar


def with_claimed_sum(rule: Rule, claim: str) -> Rule:
    """The rule with the claim's sum in place of its formula, since the reader cannot tell that they are equal."""
    figures = [quantity for quantity in quantities(rule.outcome) if quantity.kind in ("money", "percent")]
    claimed = _sums(claim)
    if not figures or not claimed:
        return rule
    return replace(rule, outcome=f"{rule.outcome[: figures[0].start] or 'The sum is '}{claimed[0].written}.")


def _sums(text: str) -> list[Quantity]:
    return [quantity for quantity in quantities(text) if quantity.kind == "money"]


def _confirmed(subject: str, given: list[tuple[Sentence, Quantity]], story: Story) -> list[tuple[Sentence, Quantity]]:
    return [
        (sentence, quantity)
        for sentence, quantity in given[:_MOST_FIGURES]
        if not quantity.relation and story.confirmation(f"{subject} is {quantity.written}.", sentence) >= SHOWN
    ]
