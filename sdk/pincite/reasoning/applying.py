"""Apply a rule's conditions to the facts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pincite.reasoning.arithmetic import by_arithmetic, thresholds
from pincite.reasoning.dates import dates, elapsed
from pincite.reasoning.diversity import measures
from pincite.reasoning.diversity.parties import Parties
from pincite.reasoning.evidence import EXCEPTION_SHOWN, SHOWN, Evidence
from pincite.reasoning.facts import Sentence, names, read_facts
from pincite.reasoning.findings import Finding, combine
from pincite.reasoning.rules import Condition
from pincite.reasoning.wording import content_stems

_SENTENCES_READ = 3
_MOST_WORDS_UNSHOWN = 5
# What one sentence's words cannot show.
_BEYOND_THE_MODEL = re.compile(
    r"\b(?:than|least) (?:one-|two-|three-)?(?:half|thirds?|fourths?|quarters?)\b"  # it cannot measure a fraction
    r"| in that \w+\.$"  # nor tell whether "that county" or "that crime" is the one in the facts
)
_ABOUT_SPEECH = re.compile(
    r"(?i)\b(?:stat(?:e|ed|ement)|said|represent|told|threat|publish|misle|false|communicat|complain)"
)
_AS_OF = re.compile(r"\b(?:in|for|during|as of|for the (?:\w+ )?year) $")
_SOMEONE_ELSE = re.compile(r"(?i)\b(?:him|her|his|them|their|client)\b")


@dataclass(frozen=True, repr=False)
class Applied:
    condition: Condition
    finding: Finding
    parts: tuple["Applied", ...] = ()


class Application:
    def __init__(self, text: str, evidence: Evidence, claim: str) -> None:
        self._text, self._evidence = text, evidence
        self.facts = [sentence for sentence in evidence.usable if _holds_at_the_time(sentence, claim)]
        subject = re.search(r"(?<=applies to )(?:[A-Z][\w.-]* ?)+", claim) or re.match(r"(?:[A-Z][\w'’.-]* )+", claim)
        self._actor = self._full_name(names(subject[0])) if subject else set()

    def apply(self, condition: Condition, is_exception: bool) -> Applied:
        parts = tuple(self.apply(part, is_exception) for part in condition.parts)
        if condition.logic:
            finding = combine(condition.logic, [part.finding for part in parts])
        else:
            finding = self._judge(condition, is_exception)
        return Applied(condition, finding.inverted() if condition.inverted else finding, parts)

    @cached_property
    def _pleaded(self) -> tuple[list[Sentence], Parties]:
        """Jurisdiction goes by what is pleaded."""
        facts = read_facts(self._text, allegations_true=False)
        return facts, Parties(facts)

    def _judge(self, condition: Condition, is_exception: bool) -> Finding:
        """Facts are mostly silent on exceptions, and every further reading is a chance to misread one."""
        text = condition.text
        if measures.COMPLETE_DIVERSITY.search(text):
            return measures.complete_diversity(*self._pleaded)
        if measures.AMOUNT_IN_CONTROVERSY.search(text) and (limits := thresholds(text)):
            return measures.amount_in_controversy(*self._pleaded, limits[0])
        sentences = self._sentences(condition)
        if finding := by_arithmetic(text, self._evidence, sentences):
            return finding
        if doubt := self._evidence.doubt(text):
            return Finding("not addressed", (doubt,), "The facts say that this is not known.")
        nearest = self._evidence.nearest(text, sentences, _SENTENCES_READ - is_exception)
        finding = self._evidence.weigh(
            text, nearest, together=not is_exception, least=EXCEPTION_SHOWN if is_exception else SHOWN
        )
        if finding.status == "met" and not _is_covered(condition, finding, is_exception):
            finding = replace(finding, status="not addressed", detail="The nearest sentence shows only part of it.")
        for example in condition.such_as if finding.status == "not addressed" and not finding.contested else ():
            shown = by_arithmetic(example, self._evidence, sentences) or self._evidence.weigh(
                example, self._evidence.nearest(example, sentences, _SENTENCES_READ - 1), together=False
            )
            if shown.status == "met":
                return replace(shown, detail=f"One way to meet it: {example}")
            finding = shown if shown.contested and shown.leaning > 0.5 else finding
        return finding

    def _sentences(self, condition: Condition) -> Sequence[Sentence]:
        sentences = self.facts
        if _ABOUT_SPEECH.search(condition.text):
            sentences = [replace(s, words=s.spoken, standing="stated") if s.spoken else s for s in sentences]
        if condition.by_actor and self._actor:
            # What someone else did does not show what the person in the claim did.
            sentences = [
                s
                for s in sentences
                if not s.about or self._actor & (s.about | names(s.words)) or not self._is_a_peer(s)
            ]
        return sentences

    def _is_a_peer(self, sentence: Sentence) -> bool:
        """Its subject is a named person, not just a capitalised first word, and it points at no one else."""
        named = len(sentence.about) > 1 or any(sentence.about & names(s.words.partition(" ")[2]) for s in self.facts)
        in_first_name_terms = len(self._actor) == 1 and len(sentence.about) == 1
        return (named or in_first_name_terms) and not _SOMEONE_ELSE.search(sentence.words)

    def _full_name(self, given: set[str]) -> set[str]:
        """Empty unless the facts know the name."""
        known = any(given & names(sentence.words) for sentence in self.facts)
        return given.union(*(s.about for s in self.facts if given and given <= s.about)) if known else set()


def _is_covered(condition: Condition, finding: Finding, is_exception: bool) -> bool:
    """Whether the evidence shows the whole condition. The model overlooks long qualifications."""
    wanted = content_stems(condition.text)
    shared = wanted & content_stems(" ".join(sentence.words for sentence in finding.evidence))
    if _BEYOND_THE_MODEL.search(condition.text) or (is_exception and not shared):
        return False
    return condition.span is None or len(wanted - shared) <= _MOST_WORDS_UNSHOWN


def _holds_at_the_time(sentence: Sentence, claim: str) -> bool:
    """A claim "for 2017" is not shown by what began later, or ended before."""
    asked = next((day for day in dates(claim) if day.year and _AS_OF.search(claim, 0, day.start)), None)
    days = [day for day in dates(sentence.words) if day.year]
    if asked is None or not days:
        return True
    spans = [span for day in days if (span := elapsed(asked, day, "day"))]
    ended = re.search(r"(?i)\b(?:from|until|between)\b", sentence.words) and all(most < 0 for _, most in spans)
    return not ended and not all(least > 0 for least, _ in spans)
