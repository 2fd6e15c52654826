"""Rank the sections of the U.S. Code for a draft, passage by passage."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from pincite.common.memo import Memo
from pincite.common.progress import Progress, silent
from pincite.law.draft import Draft, Passage
from pincite.library import Library
from pincite.packs.loading import Pack
from pincite.suggesting.matches import Match, Ranking
from pincite.suggesting.provisions.evidence import gather_evidence
from pincite.suggesting.provisions.score_parts import meaning_direction, score_parts, wording_parts
from pincite.suggesting.provisions.scorer import Scored, Scorer
from pincite.suggesting.query import Query
from pincite.suggesting.word_parts import Piece, SplitPassage, WordParts
from pincite.text.terms import Floats, stem_ids

# A paragraph supports a section when it does so at least this strongly, beside the best paragraph.
_SHARE_OF_BEST = 0.5
# Token vectors spare the highlights a second pass of the encoder, but take some 300 bytes a character.
_LONGEST_WITH_TOKENS_KEPT = 100_000


@dataclass(frozen=True, repr=False)
class ScoredPassage:
    passage: Passage
    query: Query
    scored: Scored

    def row(self, provision: str) -> int | None:
        provisions = self.scored.evidence.provisions
        return provisions.index(provision) if provision in provisions else None

    def confidence(self, provision: str) -> float:
        row = self.row(provision)
        return 0.0 if row is None else float(self.scored.confidences[row])


class SectionRanker:
    def __init__(self, pack: Pack, library: Library | None, encode_law: Callable[[str], Floats]) -> None:
        self._index, self._encoder = pack.contents.index, pack.encoder
        self._library, self._encode_law = library, encode_law
        self._law = pack.manifest.law
        self._scorer = Scorer(pack.contents.group("scorer"))
        self._library_scorer = Scorer(pack.contents.group("library_scorer"))

    def rank(self, draft: Draft, top: int, hidden: Callable[[str], bool], progress: Progress, memo: Memo) -> Ranking:
        return self._ranking(draft, self._passages(draft, progress, memo), top, hidden)

    def omissions(self, draft: Draft, top: int, cited: Container[str]) -> list[Match]:
        scored = [ScoredPassage(item, *self._score(item.words.text, False, cited)) for item in draft.passages]
        return self._ranking(draft, scored, top, lambda _: False).matches

    def confidence(self, draft: Draft, provision: str, memo: Memo) -> float:
        return max((item.confidence(provision) for item in self._passages(draft, silent, memo)), default=0)

    def word_parts(self, draft: Draft, provision: str, memo: Memo) -> WordParts | None:
        """None if the section is not even a candidate."""
        passages = self._passages(draft, silent, memo)
        best = max(
            (item for item in passages if item.row(provision) is not None),
            key=lambda item: item.confidence(provision),
            default=None,
        )
        return self._word_parts(passages, best, provision, Memo()) if best else None

    def _passages(self, draft: Draft, progress: Progress, memo: Memo) -> list[ScoredPassage]:
        scored, keep_tokens = [], len(draft.text) <= _LONGEST_WITH_TOKENS_KEPT
        for done, passage in enumerate(draft.passages, start=1):
            key = (passage.words.text, passage.repeated)
            scored.append(ScoredPassage(passage, *memo.recall(key, partial(self._score, *key, (), keep_tokens))))
            progress("Analyzing", done, len(draft.passages))
        return scored

    def _score(
        self, text: str, repeated: bool, cited: Container[str], keep_tokens: bool = False
    ) -> tuple[Query, Scored]:
        index, library = self._index, self._library
        tokens = self._encoder.tokens(text)
        query = Query.of(text, self._encoder.pooled(tokens), index, tokens if keep_tokens else None)
        # Searching is the slow part. It is spared for words already searched, and for what a document cites.
        if library is None or repeated or cited:
            scored = self._scorer.score(gather_evidence(query, index, self._law, library, encode=None))
            leaders = [scored.evidence.provisions[row] for row in np.argsort(-scored.scores)[:1]]
            if library is None or repeated or any(leader in cited for leader in leaders):
                return query, scored
        return query, self._library_scorer.score(gather_evidence(query, index, self._law, library, self._encode_law))

    def _ranking(self, draft: Draft, passages: list[ScoredPassage], top: int, hidden: Callable[[str], bool]) -> Ranking:
        best: dict[str, tuple[float, ScoredPassage, int]] = {}
        for item in passages:
            for row in np.argsort(-item.scored.scores, kind="stable").tolist():
                provision, confidence = item.scored.evidence.provisions[row], float(item.scored.confidences[row])
                if not hidden(provision) and confidence > best.get(provision, (-1.0,))[0]:
                    best[provision] = confidence, item, row
        leaders = sorted(best.items(), key=lambda entry: -entry[1][0])[:top]
        splits = Memo()  # the suggestions share each passage's split into words
        matches = [
            Match(
                provision,
                confidence,
                float(item.scored.scores[row]),
                score_parts(item.scored, row),
                item.passage.words.original(0, len(item.passage.words.text)),
                item.query,
                item.scored.evidence.passages,
                partial(self._word_parts, passages, item, provision, splits),
                self._support(draft, passages, provision, confidence),
            )
            for provision, (confidence, item, row) in leaders
        ]
        scores = [0.0] * len(draft.paragraphs)
        for match in matches:
            for place, score in match.paragraphs.items():
                scores[place] = max(scores[place], score)
        return Ranking(matches, scores, [False] * len(scores))

    def _word_parts(self, passages: list[ScoredPassage], best: ScoredPassage, provision: str, memo: Memo) -> WordParts:
        """Of the best passage and, in a long text, of the others that support the section, scaled down."""
        pieces: list[Piece] = []
        base, nothing = 0.0, np.zeros_like(best.query.vector)
        for item in (item for item in passages if item.passage.repeated == best.passage.repeated):
            words, row = item.passage.words, item.row(provision)
            split = memo.recall(
                ("split", words.text, int(words.starts[0])),
                partial(SplitPassage, words, self._encoder, item.query.tokens),
            )
            share = 1 if item is best else item.confidence(provision) / max(best.confidence(provision), 1e-9)
            if row is None or share < _SHARE_OF_BEST:
                pieces.append((split, np.zeros(len(split.spans) + 1, dtype=np.float32), nothing))
                continue
            wording = wording_parts(split, item.scored, row, item.query, self._index, self._library)
            direction = meaning_direction(item.scored, row, item.query, self._index, self._opening)
            pieces.append((split, share * wording, share * direction))
            base += float(wording[-1] + split.of_direction(direction)[-1]) * (item is best)
        return WordParts.of(pieces, base, best.passage.words.original(0, len(best.passage.words.text)))

    def _opening(self, provision: str) -> Floats:
        stored = self._library.provision(provision) if self._library else None
        return self._encode_law(stored.opening if stored else "")

    def _support(
        self, draft: Draft, passages: list[ScoredPassage], provision: str, confidence: float
    ) -> dict[int, float]:
        """A paragraph's score is the confidence that it earns the section alone."""
        if len(draft.paragraphs) == 1:
            return {0: confidence}
        own = [item for item in passages if item.passage.repeated] or passages
        scores: dict[int, float] = defaultdict(float)
        for item in own:
            if (alone := item.confidence(provision)) > 0:
                for place in item.passage.paragraphs:
                    scores[place] = max(scores[place], alone)
        if not scores:
            scores.update(self._shared_wording(draft, provision, confidence))
        least = _SHARE_OF_BEST * max(scores.values(), default=0)
        strong = [place for place in sorted(scores) if scores[place] >= least]
        return {place: scores[place] for place in self._without_bystanders(draft, own, provision, strong)}

    def _shared_wording(self, draft: Draft, provision: str, confidence: float) -> dict[int, float]:
        """For a section that no paragraph suggests alone: its confidence, shared out by likeness of wording."""
        stored = self._library and self._library.provision(provision)
        text = f"{stored.heading}\n{stored.text}" if stored else self._index.headings[self._index.numbers[provision]]
        vocabulary = self._index.terms.vocabulary
        terms = vocabulary.vector(stem_ids(text))
        cosines = [terms.cosine(vocabulary.vector(stem_ids(paragraph.words.text))) for paragraph in draft.paragraphs]
        return {place: confidence * cosine / sum(cosines) for place, cosine in enumerate(cosines) if cosine}

    def _without_bystanders(
        self, draft: Draft, passages: list[ScoredPassage], provision: str, places: list[int]
    ) -> Iterator[int]:
        """Short paragraphs are scored together. Of those, only the ones that hold the driving words count."""
        idle: set[int] = set()
        for item in passages:
            group = item.passage.paragraphs
            if len(group) > 1 and group[0] in places and (row := item.row(provision)) is not None:
                split = SplitPassage(item.passage.words, self._encoder)
                parts = wording_parts(split, item.scored, row, item.query, self._index, None)
                words = list(zip(split.spans, parts.clip(0), strict=False))
                weights = [
                    sum(score for (start, _), score in words if paragraph.start <= start < paragraph.end)
                    for paragraph in (draft.paragraphs[place] for place in group)
                ]
                idle |= {
                    place for place, own in zip(group, weights, strict=True) if own < _SHARE_OF_BEST * max(weights)
                }
        return (place for place in places if place not in idle)
