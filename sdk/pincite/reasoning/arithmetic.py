"""Conditions with a figure or a date in them. The model says which figure is meant; arithmetic says if it is enough."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from pincite.reasoning.dates import dates
from pincite.reasoning.evidence import Evidence
from pincite.reasoning.facts import Sentence
from pincite.reasoning.figures import MOST_FIGURES, SAME_THING, TOO_CLOSE, Measured, concluded
from pincite.reasoning.findings import Finding, combine
from pincite.reasoning.quantities import HAIR, Quantity, Range, quantities
from pincite.reasoning.timing import by_deadline, deadline_in, time_between
from pincite.reasoning.wording import is_negative, overlap, without_negation

# A bound that is the condition's own verb: "the price exceeds $500" is asked as "the price is ...".
_IS_A_VERB = re.compile(r"(?:(?:does|do|did|shall|may|must) not )?(?:equals? or )?(?:exceed(?:s|ed)?|reache[sd]) ")


def thresholds(condition: str) -> list[Quantity]:
    """A bare "five years" or "two convictions" is a least; a bare sum is exact."""
    found = quantities(condition)
    bare = [q for q in found if q.figure[:2].lower() not in ("a ", "an") and (q.kind != "count" or q.value != 1)]
    bare = [q for q in bare if not condition.endswith(("the ", "last ", "past "), 0, q.start)]  # names a period
    return [q for q in found if q.is_threshold] or [
        replace(q, relation="" if q.kind in ("money", "percent") else ">=") for q in bare[:1]
    ]


def by_arithmetic(condition: str, evidence: Evidence, sentences: Sequence[Sentence]) -> Finding | None:
    """None for a condition that holds no figure or deadline."""
    limits = thresholds(condition)
    deadline = deadline_in(condition)
    if not limits and not deadline:
        return None
    before = condition[: limits[0].start if limits else deadline.start if deadline else 0]
    failed = re.search(r"\bfail(?:s|ed)? to ", before)
    # "Has not paid for 30 days" measures the not paying.
    if (failed or is_negative(before)) and not re.search(r"\b(?:for|at|in|during) (?:the \w+ )?$", before):
        positive = before.replace(failed[0], "did ", 1) if failed else without_negation(before)
        finding = by_arithmetic(positive + condition[len(before) :], evidence, sentences)
        return finding and finding.inverted()
    if deadline and not limits:
        return by_deadline(condition, deadline, evidence, sentences)
    groups = [list(group) for _, group in groupby(limits, key=lambda limit: (limit.kind, limit.unit))]
    findings = [_against(condition, group, evidence, sentences) for group in groups]
    evidence_used = tuple(dict.fromkeys(sentence for finding in findings for sentence in finding.evidence))
    return replace(
        combine("all", findings), evidence=evidence_used, detail=" ".join(f.detail for f in findings).strip()
    )


def _against(condition: str, limits: list[Quantity], evidence: Evidence, sentences: Sequence[Sentence]) -> Finding:
    first, last = limits[0], limits[-1]
    if len(limits) > 1 and not re.fullmatch(r",? (?:but|and) ", condition[first.end : limits[1].start]):
        limits, last = [first], first
    allowed = Range(max(limit.range.low for limit in limits), min(limit.range.high for limit in limits))
    before, after, asked = condition[: first.start], condition[last.end :], condition[first.start : last.end]
    before += "is " * bool(_IS_A_VERB.match(asked))
    measured = list(_stated(before, after, first, allowed, evidence, sentences))
    if not measured and first.kind in ("duration", "age"):
        measured = list(time_between(before, after, first, allowed, evidence, sentences))
    if not measured and asked.startswith("within"):
        never = evidence.weigh(f"{before.strip()}.", evidence.nearest(before, sentences, 2))
        if never.status == "not met" and not any(dates(s.words) or "until" in s.words for s in never.evidence):
            return never
    return concluded(measured, asked)


def _stated(
    before: str, after: str, limit: Quantity, allowed: Range, evidence: Evidence, sentences: Sequence[Sentence]
) -> Iterator[Measured]:
    """The facts' own figures that measure the same thing."""
    figures = [
        (sentence, quantity, values)
        for sentence in sentences
        for quantity in quantities(sentence.words)
        if (values := quantity.range_in(limit))
    ]
    near = evidence.nearest(before + after, list(dict.fromkeys(sentence for sentence, *_ in figures)), MOST_FIGURES)
    scored = []
    for sentence, quantity, values in [figure for figure in figures if figure[0] in near][: 2 * MOST_FIGURES]:
        written = f"{float(quantity.value):g} {quantity.unit}s old" if quantity.kind == "age" else quantity.figure
        relation = sentence.words[quantity.start : quantity.end].partition(quantity.figure)[0]
        words, given = sentence.words, sentence.words[quantity.start : quantity.end]
        if quantity.relation == ">" and is_negative(words[max(quantity.start - 25, 0) : quantity.start]):
            words, given, values = without_negation(words), f"no {given}", Range(Fraction(0), values.low - HAIR)
        odds, shared = evidence.judge(words, f"{before}{relation}{written}{after}"), overlap(before + after, words)
        # The only figure of its kind needs less, the more of the condition's words its sentence has.
        sole = len(figures) == 1 and odds.opposed < 0.3 and (shared >= 0.6 or (shared >= 0.3 and odds.shown >= 0.1))
        if odds.shown >= SAME_THING or sole:
            working = f"The facts give {given}"
            scored.append((odds.shown, Measured(values.within(allowed), (sentence,), working)))
    if scored:
        bearings = evidence.bearing(before + after, [item.sentences[0].words for _, item in scored])
        scored = [pair for pair, own in zip(scored, bearings, strict=True) if own > bearings.max() - 2 * TOO_CLOSE]
    scored.sort(key=lambda item: -item[0])
    # A rival figure stays in play while the model doubts it no more than a few times as much as the best.
    return (item for share, item in scored if 1 - share <= 5 * (1 - scored[0][0]) + 0.03)
