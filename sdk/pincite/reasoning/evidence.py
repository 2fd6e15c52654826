"""Ask what a text's sentences show of a statement."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from pincite.progress import Progress
from pincite.reasoning.clauses import subject_length
from pincite.reasoning.entailment import Finder, Odds, word_ids
from pincite.reasoning.facts import Sentence
from pincite.reasoning.findings import Finding
from pincite.reasoning.wording import overlap
from pincite.text.terms import Floats

# Chosen on dev problems, for few wrong verdicts before many verdicts.
SHOWN = 0.7
OPPOSED = 0.85
EXCEPTION_SHOWN = 0.9

_WORTH_SHOWING = 0.1
_MOST_EVIDENCE = 3
_OUTWEIGHS = 4
_SAME_SUBJECT = 0.15
_SAME_WORDS = 0.6


class Evidence:
    """One text, for the length of one question. Nothing outlives it."""

    def __init__(
        self,
        sentences: Sequence[Sentence],
        judge: Callable[[str, str], Odds],
        embed: Callable[[str], Floats],
        finder: Finder,
        progress: Progress,
    ) -> None:
        self.sentences = list(sentences)
        self._finder, self._progress = finder, progress
        self.embed, self._judge, self._word_ids = cache(embed), cache(judge), cache(word_ids)

    def judge(self, words: str, statement: str) -> Odds:
        """The model is shy of taking "She" for "The applicant", even where the rest of the words agree."""
        self._progress("Reasoning", 0, 1)
        odds, pronoun = self._judge(words, statement), re.match(r"(?:He|She|It|They) ", words)
        length = subject_length(statement) if pronoun and odds.open > 1 - SHOWN else None
        if pronoun and length and overlap(statement[length:], words) >= _SAME_WORDS:
            return min(odds, self._judge(words, pronoun[0] + statement[length:].lstrip()), key=lambda own: own.open)
        return odds

    @cached_property
    def usable(self) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.standing not in ("unknown", "set aside")]

    def bearing(self, statement: str, texts: Sequence[str]) -> Floats:
        vectors = []
        for text in texts:
            vectors.append(self.embed(text))
            self._progress("Reading the sentences", len(vectors), len(texts))
        cosines = np.reshape(vectors, (len(texts), -1)) @ self.embed(statement)
        return self._finder.bearing(word_ids(statement), [self._word_ids(text) for text in texts], cosines)

    def nearest(self, statement: str, among: Sequence[Sentence], count: int) -> list[Sentence]:
        if not among:
            return []
        order = np.argsort(-self.bearing(statement, [sentence.words for sentence in among]), kind="stable")
        return [among[place] for place in order[:count]]

    def doubt(self, statement: str) -> Sentence | None:
        """A sentence such as "It is not known whether ...", if it bears as closely as any on the statement."""
        if all(sentence.standing != "unknown" for sentence in self.sentences):
            return None
        nearest = self.nearest(statement, self.sentences, 2)
        shares = [overlap(statement, sentence.words) for sentence in nearest]
        doubts = (s for s, share in zip(nearest, shares, strict=True) if share >= max(_SAME_SUBJECT, max(shares) - 0.2))
        return next((sentence for sentence in doubts if sentence.standing == "unknown"), None)

    def weigh(
        self, statement: str, sentences: Sequence[Sentence], *, together: bool = True, least: float = SHOWN
    ) -> Finding:
        """From each sentence alone and, if none settles it, from the two nearest together."""
        judged: list[tuple[tuple[Sentence, ...], Odds]] = [((s,), self.judge(s.words, statement)) for s in sentences]
        finding = settle(judged, least)
        pair = tuple(sorted([s for s in sentences if s.standing == "stated"][:2], key=lambda s: s.span))
        if together and finding.status == "not addressed" and not finding.contested and len(pair) == 2:
            joint = settle([(pair, self.judge(" ".join(sentence.words for sentence in pair), statement))], least)
            return joint if joint.status == "met" else finding
        return finding


def settle(judged: Sequence[tuple[tuple[Sentence, ...], Odds]], least_shown: float) -> Finding:
    def strongest(outcome: int, least: float, *standings: str) -> list[tuple[tuple[Sentence, ...], Odds]]:
        found = [item for item in judged if item[0][0].standing in standings and item[1][outcome] >= least]
        return sorted(found, key=lambda item: -item[1][outcome])

    def quoted(*groups: list[tuple[tuple[Sentence, ...], Odds]]) -> tuple[Sentence, ...]:
        return tuple(dict.fromkeys(s for group in groups for own, _ in group for s in own))[:_MOST_EVIDENCE]

    best = [max((odds[outcome] for _, odds in judged), default=0) for outcome in (0, 1)]
    open_finding = Finding("not addressed", leaning=0.5 + (best[0] - best[1]) / 2)
    shown, opposed = strongest(0, least_shown, "stated"), strongest(1, OPPOSED, "stated")
    if shown and opposed:
        doubts = [1 - shown[0][1].shown, 1 - opposed[0][1].opposed]
        if max(doubts) < _OUTWEIGHS * min(doubts) or max(doubts) < 0.05:
            detail = "The sentences point both ways."
            return replace(open_finding, evidence=quoted(shown[:1], opposed[:1]), detail=detail, contested=True)
        shown, opposed = (shown, []) if doubts[0] < doubts[1] else ([], opposed)
    alleged, gainsaid = strongest(0, SHOWN, "alleged"), strongest(1, SHOWN, "alleged")
    denials = strongest(0, 0.5, "denied") + strongest(1, 0.5, "denied")
    against = denials + (gainsaid if shown else alleged if opposed else [])
    if against and (shown or opposed or alleged or gainsaid):
        evidence = quoted((shown or opposed or alleged or gainsaid)[:1], against)
        return replace(open_finding, evidence=evidence, detail="Disputed, and so not established.", contested=True)
    if shown or opposed:
        return replace(open_finding, status="met" if shown else "not met", evidence=quoted(shown, opposed))
    if alleged or gainsaid or denials:
        detail = f"Only {'denied' if denials else 'alleged'}, and so not established."
        return replace(
            open_finding, evidence=quoted(alleged, gainsaid, denials), detail=detail, contested=bool(alleged)
        )
    near = sorted((item for item in judged if item[1].open < 1 - _WORTH_SHOWING), key=lambda item: item[1].open)
    return replace(
        open_finding, evidence=quoted(near[:1]), detail="The nearest sentence does not settle it." * bool(near)
    )
