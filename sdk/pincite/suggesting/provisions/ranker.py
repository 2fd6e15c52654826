"""Rank the sections of the U.S. Code for a draft, passage by passage."""

from collections.abc import Callable, Container
from functools import partial
from typing import NamedTuple

import numpy as np

from pincite.common.memo import Memo
from pincite.common.progress import Progress, silent
from pincite.law.draft import Draft
from pincite.library import Library
from pincite.packs.loading import Pack
from pincite.suggesting.matches import Match, Ranking
from pincite.suggesting.provisions.passages import PassageScorer, ScoredPassage
from pincite.suggesting.provisions.score_parts import score_parts
from pincite.suggesting.provisions.support import SupportFinder
from pincite.suggesting.word_parts import WordParts
from pincite.text.terms import Floats


class _Candidate(NamedTuple):
    """A provision, in the passage that suits it best."""

    provision: str
    confidence: float
    passage: ScoredPassage
    row: int


class SectionRanker:
    """The `Ranker` for a pack that holds the citation model."""

    def __init__(self, pack: Pack, library: Library | None, encode_law: Callable[[str], Floats]) -> None:
        self._scorer = PassageScorer(pack, library, encode_law)
        self._support = SupportFinder(pack.contents.index, pack.encoder, library, encode_law)

    def rank(self, draft: Draft, top: int, hidden: Callable[[str], bool], progress: Progress, memo: Memo) -> Ranking:
        """Return the `top` likeliest provisions that are not `hidden`."""
        passages = self._scorer.score_draft(draft, progress, memo)
        shown = [candidate for candidate in _candidates(passages) if not hidden(candidate.provision)]
        matches = self._matches(draft, passages, shown[:top])
        scores = [0.0] * len(draft.paragraphs)
        for match in matches:
            for place, score in match.paragraphs.items():
                scores[place] = max(scores[place], score)
        return Ranking(matches, scores, selected=[False] * len(scores))

    def omissions(self, draft: Draft, top: int, cited: Container[str]) -> list[Match]:
        """Return the likeliest provisions for a paragraph."""
        passages = [self._scorer.score_unless_cited(passage, cited) for passage in draft.passages]
        return self._matches(draft, passages, _candidates(passages)[:top])

    def confidence(self, draft: Draft, provision: str, memo: Memo) -> float:
        """Return one provision's confidence."""
        passages = self._scorer.score_draft(draft, silent, memo)
        return max((item.confidence(provision) for item in passages), default=0)

    def word_parts(self, draft: Draft, provision: str, memo: Memo) -> WordParts | None:
        """Split a provision's score among the words. None if it is not even a candidate."""
        passages = self._scorer.score_draft(draft, silent, memo)
        for candidate in _candidates(passages):
            if candidate.provision == provision:
                return self._support.words(passages, candidate.passage, provision, Memo())
        return None

    def _matches(self, draft: Draft, passages: list[ScoredPassage], candidates: list[_Candidate]) -> list[Match]:
        splits = Memo()  # the suggestions share each passage's split into words
        return [
            Match(
                provision=provision,
                confidence=confidence,
                score=float(best.scored.scores[row]),
                parts=score_parts(best.scored, row),
                span=best.span,
                query=best.query,
                found=best.scored.evidence.passages,
                words=partial(self._support.words, passages, best, provision, splits),
                paragraphs=self._support.paragraphs(draft, passages, provision, confidence),
            )
            for provision, confidence, best, row in candidates
        ]


def _candidates(passages: list[ScoredPassage]) -> list[_Candidate]:
    """Every passage's candidates, each once, the likeliest first."""
    best: dict[str, _Candidate] = {}
    for item in passages:
        scored = item.scored
        for row in np.argsort(-scored.scores, kind="stable").tolist():
            provision = scored.evidence.provisions[row]
            confidence = float(scored.confidences[row])
            if provision not in best or confidence > best[provision].confidence:
                best[provision] = _Candidate(provision, confidence, item, row)
    return sorted(best.values(), key=lambda candidate: -candidate.confidence)
