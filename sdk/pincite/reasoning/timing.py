"""Deadlines, and periods that must be counted from the facts' dates."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from pincite.reasoning.dates import Day, dates, elapsed
from pincite.reasoning.evidence import Evidence
from pincite.reasoning.facts import Sentence
from pincite.reasoning.figures import MOST_FIGURES, SAME_THING, TOO_CLOSE, Measured, concluded
from pincite.reasoning.findings import Finding
from pincite.reasoning.quantities import Quantity, Range
from pincite.reasoning.wording import overlap

_MOST_DATES = 40
# What a period is counted from. Its group is set if it runs forwards from that.
_FROM = re.compile(
    r"(?: (?:have|has|had) (?:passed|elapsed))? (?:(after|of|from|following|since)|before|prior to|in advance of) "
)
_DEADLINE = re.compile(r"\b(on or before|on or after|no later than|not later than|by|before|prior to|after|since) $")
_CLAUSE_BREAK = re.compile(r"[,;]? (?:and|but|then|when|although|while) |[,;] ")
_TODAY = re.compile(r"(?i)\b(?:today|now|as of)\b")
# Its group is set for a stretch that has no stated end.
_OPENS_A_STRETCH = re.compile(r"(?i)\b(?:from|between|(since|(?:began|started|hired|moved in|joined)\b[^,;]*)) $")


@dataclass(frozen=True, repr=False)
class _Dated:
    day: Day
    clause: str
    sentence: Sentence

    @property
    def written(self) -> str:
        return self.sentence.words[self.day.start : self.day.end]


def deadline_in(condition: str) -> Day | None:
    return next((day for day in dates(condition) if _DEADLINE.search(condition, 0, day.start)), None)


def by_deadline(condition: str, deadline: Day, evidence: Evidence, sentences: Sequence[Sentence]) -> Finding:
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
    dated = _dated(evidence.nearest(event, [sentence for sentence in sentences if dates(sentence.words)], MOST_FIGURES))
    told = [item for item in dated if evidence.judge(item.sentence.words, event).shown >= SAME_THING]
    bearings = evidence.bearing(event, [item.clause for item in told]) if told else np.zeros(0)
    measured = [
        Measured(Range(*span).within(allowed), (item.sentence,), f"The facts give {item.written}")
        for item, bearing in zip(told, bearings, strict=True)
        if bearing > bearings.max() - TOO_CLOSE and (span := elapsed(item.day, deadline, "day"))
    ]
    return concluded(measured, condition[relation.start() : deadline.end])


def time_between(
    before: str, after: str, limit: Quantity, allowed: Range, evidence: Evidence, sentences: Sequence[Sentence]
) -> Iterator[Measured]:
    """The time between two of the facts' dates, for every pair that could be meant."""
    dated = _dated(sentences)
    link = _FROM.match(after)
    if not 2 <= len(dated) <= _MOST_DATES:
        return
    if limit.kind == "age":
        births = [item for item in dated if re.search(r"\bb(?:orn|irth)", item.clause)]
        pairs = [(birth, other) for birth in births for other in dated if other not in births]
    elif link or (before.endswith(" ") and not re.search(r"\bfor $", before)):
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
            yield Measured(Range(*span).within(allowed), used, f"From {start.written} to {end.written} is {length}")


def _likely_pairs(event: str, anchor: str, dated: list[_Dated], evidence: Evidence) -> list[tuple[_Dated, _Dated]]:
    clauses = [item.clause for item in dated]
    if event:
        to_event = evidence.bearing(event, clauses)
        judged = [(evidence.judge(item.sentence.words, f"{event}."), overlap(event, item.clause)) for item in dated]
        told = [odds.shown >= SAME_THING or (shared >= 0.5 and odds.opposed < 0.1) for odds, shared in judged]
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
        if merits[a, b] > best - TOO_CLOSE
    ]


def _stretches(state: str, dated: list[_Dated], evidence: Evidence) -> Iterator[tuple[_Dated, _Dated]]:
    """ "From one date to another", or "since" a date, up to any later date in the facts."""
    for item, following in zip(dated, [*dated[1:], None], strict=True):
        words = item.sentence.words
        opens = _OPENS_A_STRETCH.search(words, 0, item.day.start)
        if opens and evidence.judge(words, state).shown >= SAME_THING:
            if following and following.sentence is item.sentence:
                yield item, following
            elif opens[1]:
                yield from ((item, other) for other in dated if other is not item)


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
    if value.denominator == 1:
        return str(value)
    whole = value // 1
    return f"{min(max(round(float(value), 1), whole + 0.1), whole + 0.9):g}"
