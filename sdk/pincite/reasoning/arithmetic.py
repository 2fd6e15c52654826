"""Conditions with a figure or a date in them. The model says which figure is meant; arithmetic says if it is enough."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby, pairwise

import numpy as np

from pincite.reasoning.dates import Day, dates, elapsed
from pincite.reasoning.evidence import Evidence
from pincite.reasoning.facts import Sentence
from pincite.reasoning.findings import Finding, combine
from pincite.reasoning.quantities import HAIR, Quantity, Range, quantities
from pincite.reasoning.wording import is_negative, overlap, without_negation

_SAME_THING = 0.5
_MOST_FIGURES = 6
_MOST_DATES = 40
# Another date is as likely to be the one meant when its bearing is this close.
_TOO_CLOSE = 1.0
_IS_A_VERB = re.compile(r"(?:(?:does|do|did|shall|may|must) not )?(?:equals? or )?(?:exceed(?:s|ed)?|reache[sd]) ")
_FROM = re.compile(
    r"(?: (?:have|has|had) (?:passed|elapsed))? (?:(after|of|from|following|since)|before|prior to|in advance of) "
)
_DEADLINE = re.compile(r"\b(on or before|on or after|no later than|not later than|by|before|prior to|after|since) $")
_CLAUSE_BREAK = re.compile(r"[,;]? (?:and|but|then|when|although|while) |[,;] ")
_TODAY = re.compile(r"(?i)\b(?:today|now|as of)\b")


@dataclass(frozen=True, repr=False)
class _Measured:
    holds: bool | None
    sentences: tuple[Sentence, ...]
    working: str


@dataclass(frozen=True, repr=False)
class _Dated:
    day: Day
    clause: str
    sentence: Sentence

    @property
    def written(self) -> str:
        return self.sentence.words[self.day.start : self.day.end]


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
    deadline = next((day for day in dates(condition) if _DEADLINE.search(condition, 0, day.start)), None)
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
        return _by_deadline(condition, deadline, evidence, sentences)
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
        measured = list(_counted(before, after, first, allowed, evidence, sentences))
    if not measured and asked.startswith("within"):
        never = evidence.weigh(f"{before.strip()}.", evidence.nearest(before, sentences, 2))
        if never.status == "not met" and not any(dates(s.words) or "until" in s.words for s in never.evidence):
            return never
    return _concluded(measured, asked)


def _concluded(measured: list[_Measured], asked: str) -> Finding:
    if not measured:
        return Finding("not addressed", detail="The facts give no figure or dates for this.")
    used, outcomes = measured[0].sentences, {item.holds for item in measured}
    if len(outcomes) > 1 or None in outcomes:
        workings = "; or ".join(dict.fromkeys(item.working for item in measured[:3]))
        return Finding("not addressed", used, f"It is not plain which applies, or it is too close to say: {workings}.")
    holds = bool(measured[0].holds)
    detail = f"{measured[0].working}, which {'meets' if holds else 'does not meet'} “{asked}”."
    if any(sentence.standing != "stated" for sentence in used):
        return Finding("not addressed", used, f"Only alleged: {detail}", 0.25 + holds / 2, contested=holds)
    return Finding("met" if holds else "not met", used, detail[:1].upper() + detail[1:], float(holds))


def _stated(
    before: str, after: str, limit: Quantity, allowed: Range, evidence: Evidence, sentences: Sequence[Sentence]
) -> Iterator[_Measured]:
    """The facts' own figures that measure the same thing."""
    figures = [
        (sentence, quantity, values)
        for sentence in sentences
        for quantity in quantities(sentence.words)
        if (values := quantity.range_in(limit))
    ]
    near = evidence.nearest(before + after, list(dict.fromkeys(sentence for sentence, *_ in figures)), _MOST_FIGURES)
    scored = []
    for sentence, quantity, values in [figure for figure in figures if figure[0] in near][: 2 * _MOST_FIGURES]:
        written = f"{float(quantity.value):g} {quantity.unit}s old" if quantity.kind == "age" else quantity.figure
        relation = sentence.words[quantity.start : quantity.end].partition(quantity.figure)[0]
        words, given = sentence.words, sentence.words[quantity.start : quantity.end]
        if quantity.relation == ">" and is_negative(words[max(quantity.start - 25, 0) : quantity.start]):
            words, given, values = without_negation(words), f"no {given}", Range(Fraction(0), values.low - HAIR)
        odds, shared = evidence.judge(words, f"{before}{relation}{written}{after}"), overlap(before + after, words)
        # The only figure of its kind needs less, the more of the condition's words its sentence has.
        sole = len(figures) == 1 and odds.opposed < 0.3 and (shared >= 0.6 or (shared >= 0.3 and odds.shown >= 0.1))
        if odds.shown >= _SAME_THING or sole:
            working = f"The facts give {given}"
            scored.append((odds.shown, _Measured(values.within(allowed), (sentence,), working)))
    if scored:
        bearings = evidence.bearing(before + after, [item.sentences[0].words for _, item in scored])
        scored = [pair for pair, own in zip(scored, bearings, strict=True) if own > bearings.max() - 2 * _TOO_CLOSE]
    scored.sort(key=lambda item: -item[0])
    return (item for share, item in scored if 1 - share <= 5 * (1 - scored[0][0]) + 0.03)


def _counted(
    before: str, after: str, limit: Quantity, allowed: Range, evidence: Evidence, sentences: Sequence[Sentence]
) -> Iterator[_Measured]:
    """The time between two of the facts' dates, for every pair that could be meant."""
    dated = _dated(sentences)
    link = _FROM.match(after)
    if not 2 <= len(dated) <= _MOST_DATES:
        return
    if limit.kind == "age":
        births = [item for item in dated if re.search(r"\bb(?:orn|irth)", item.clause)]
        pairs = [(birth, other) for birth in births for other in dated if other not in births]
    elif link or (before.endswith(("within ", " ")) and not re.search(r"\bfor $", before)):
        event, anchor = before.strip(), after[link.end() :] if link else ""
        pairs = [(b, a) if not link or link[1] else (a, b) for a, b in _likely_pairs(event, anchor, dated, evidence)]
    else:
        pairs = list(_stretches(f"{before.removesuffix(' for ')}{after}", dated, evidence))
    for start, end in pairs:
        span = elapsed(start.day, end.day, limit.unit)
        if span and span[1] >= 0:
            least, most = (_shown(max(value, Fraction(0))) for value in span)
            length = f"{least if least == most else f'{least} to {most}'} {limit.unit}s"
            used = tuple(dict.fromkeys((start.sentence, end.sentence)))
            yield _Measured(Range(*span).within(allowed), used, f"From {start.written} to {end.written} is {length}")


def _likely_pairs(event: str, anchor: str, dated: list[_Dated], evidence: Evidence) -> list[tuple[_Dated, _Dated]]:
    clauses = [item.clause for item in dated]
    if event:
        to_event = evidence.bearing(event, clauses)
        judged = [(evidence.judge(item.sentence.words, f"{event}."), overlap(event, item.clause)) for item in dated]
        told = [odds.shown >= _SAME_THING or (shared >= 0.5 and odds.opposed < 0.1) for odds, shared in judged]
    else:  # "At least three years have passed since ..." is counted to today.
        to_event, told = np.zeros(len(dated), dtype=np.float32), [bool(_TODAY.search(clause)) for clause in clauses]
    to_anchor = evidence.bearing(anchor, clauses) if anchor.strip(". ") else np.zeros(len(dated), dtype=np.float32)
    # Where the facts speak of the starting event in the rule's words, no other date will do.
    named = any(overlap(anchor, sentence.words) >= 0.5 for sentence in evidence.usable)
    starts = [n for n, clause in enumerate(clauses) if not named or overlap(anchor, clause) > 0]
    merits = {
        (one, other): to_event[one] + to_anchor[other]
        for one in np.flatnonzero(told)
        for other in starts
        if one != other and not _TODAY.search(clauses[other]) and not re.search(r"\bborn\b", clauses[other])
    }
    best = max(merits.values(), default=0)
    return [
        (dated[a], dated[b])
        for a, b in sorted(merits, key=lambda pair: -merits[pair])
        if merits[a, b] > best - _TOO_CLOSE
    ]


def _stretches(state: str, dated: list[_Dated], evidence: Evidence) -> Iterator[tuple[_Dated, _Dated]]:
    """ "From one date to another", or "since" a date, up to any later date in the facts."""
    for item, following in zip(dated, [*dated[1:], None], strict=True):
        words = item.sentence.words
        opens = re.search(
            r"(?i)\b(?:from|between|(since|(?:began|started|hired|moved in|joined)\b[^,;]*)) $", words[: item.day.start]
        )
        if opens and evidence.judge(words, state).shown >= _SAME_THING:
            if following and following.sentence is item.sentence:
                yield item, following
            elif opens[1]:
                yield from ((item, other) for other in dated if other is not item)


def _by_deadline(condition: str, deadline: Day, evidence: Evidence, sentences: Sequence[Sentence]) -> Finding:
    relation = _DEADLINE.search(condition, 0, deadline.start)
    assert relation is not None
    event, endless = f"{condition[: relation.start()].strip()}{condition[deadline.end :]}", Fraction(10**9)
    allowed = {
        "before": Range(Fraction(1), endless),
        "prior to": Range(Fraction(1), endless),
        "after": Range(-endless, Fraction(-1)),
        "on or after": Range(-endless, Fraction(0)),
        "since": Range(-endless, Fraction(0)),
    }.get(relation[1], Range(Fraction(0), endless))
    dated = _dated(
        evidence.nearest(event, [sentence for sentence in sentences if dates(sentence.words)], _MOST_FIGURES)
    )
    told = [item for item in dated if evidence.judge(item.sentence.words, event).shown >= _SAME_THING]
    bearings = evidence.bearing(event, [item.clause for item in told]) if told else np.zeros(0)
    measured = [
        _Measured(Range(*span).within(allowed), (item.sentence,), f"The facts give {item.written}")
        for item, bearing in zip(told, bearings, strict=True)
        if bearing > bearings.max() - _TOO_CLOSE and (span := elapsed(item.day, deadline, "day"))
    ]
    return _concluded(measured, condition[relation.start() : deadline.end])


def _dated(sentences: Sequence[Sentence]) -> list[_Dated]:
    """Each date with its own clause, where a sentence has several."""
    found = []
    for sentence in sentences:
        words, days = sentence.words, dates(sentence.words)
        cuts = [0]
        for day, following in pairwise(days):
            breaks = list(_CLAUSE_BREAK.finditer(words, day.end, following.start))
            worded = [found for found in breaks if found[0].strip(",; ")]
            cuts.append((worded or breaks)[0].end() if breaks else day.end)
        for day, start, end in zip(days, cuts, [*cuts[1:], len(words)], strict=False):
            following_clause = re.split(r"[,;] (?:and|but) |; ", words[day.end : end])[0]
            found.append(_Dated(day, words[start : day.start] + following_clause, sentence))
    return found


def _shown(value: Fraction) -> str:
    """Never rounded onto a whole number, which could be the threshold."""
    return (
        str(value)
        if value.denominator == 1
        else f"{min(max(round(float(value), 1), value // 1 + 0.1), value // 1 + 0.9):g}"
    )
