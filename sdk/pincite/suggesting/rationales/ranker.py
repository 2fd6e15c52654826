"""Rank the articles of the Convention for the facts of a case."""

from collections.abc import Callable, Container
from dataclasses import dataclass, fields
from functools import partial

import numpy as np

from pincite.common.arrays import expit
from pincite.common.memo import Memo
from pincite.common.progress import Progress, silent
from pincite.law.draft import Draft
from pincite.packs.loading import Pack
from pincite.packs.manifest import RATIONALE_GRAPH
from pincite.suggesting.matches import Match, Ranking
from pincite.suggesting.provisions.scorer import ABSTAIN_BELOW
from pincite.suggesting.query import Query
from pincite.suggesting.rationales.network import OnnxNetwork
from pincite.suggesting.rationales.paragraphs import Facts
from pincite.suggesting.rationales.selection import (
    COSINE_SCALE,
    EVIDENCE,
    WORD_SCALE,
    Mask,
    Prediction,
    Reader,
    Reading,
    Words,
)
from pincite.suggesting.rationales.term_evidence import WordModel
from pincite.suggesting.results import ScoreParts
from pincite.suggesting.word_parts import Piece, SplitPassage, WordParts
from pincite.text.terms import Floats, TermVector

_SHARE_OF_BEST = 0.5


@dataclass(frozen=True, repr=False)
class ReadCase:
    reading: Reading
    alone: Floats
    mask: Mask
    prediction: Prediction


class ArticleRanker:
    def __init__(self, pack: Pack) -> None:
        contents = pack.contents
        self._index, self._encoder = contents.index, pack.encoder
        words = Words(*(WordModel.unpacked(contents.group(name)) for name in ("telling_words", "plain_words")))
        self.reader = Reader(self._index, words, OnnxNetwork(pack.folder / RATIONALE_GRAPH), contents.group("reader"))

    def facts(self, draft: Draft, progress: Progress, memo: Memo) -> Facts:
        vectors = []
        for paragraph in draft.paragraphs:
            vectors.append(memo.recall(paragraph.words.text, partial(self._encoder.encode, paragraph.words.text)))
            progress("Analyzing", len(vectors), len(draft.paragraphs))
        return Facts.of(draft, np.stack(vectors), self._index.terms.vocabulary.ids, self._index.ids)

    def read(self, draft: Draft, progress: Progress, memo: Memo) -> ReadCase:
        reading = self.reader.read(self.facts(draft, progress, memo))
        alone = self.reader.alone(reading)
        mask = self.reader.select(reading, alone)
        return ReadCase(reading, alone, mask, self.reader.predict(reading, mask))

    def rank(self, draft: Draft, top: int, hidden: Callable[[str], bool], progress: Progress, memo: Memo) -> Ranking:
        if not draft.passages:
            return Ranking([], [0] * len(draft.paragraphs), [False] * len(draft.paragraphs))
        case = self.read(draft, progress, memo)
        confidences = case.prediction.confidences
        articles = [n for n in np.argsort(-confidences, kind="stable").tolist() if not hidden(self._index.ids[n])][:top]
        if not articles:
            return Ranking([], [0] * len(draft.paragraphs), [False] * len(draft.paragraphs))
        support = case.alone[:, articles] * case.mask[:, None]
        supports = (support >= _SHARE_OF_BEST * support.max(0)) & case.mask[:, None]
        # Every selected paragraph is put to the likely article that it does most for.
        likely = max(int((confidences[articles] >= ABSTAIN_BELOW).sum()), 1)
        supports[case.mask, support[case.mask, :likely].argmax(1)] = True
        splits = Memo()
        matches = [
            self._match(
                draft, case, article, {int(p): float(support[p, n]) for p in np.flatnonzero(supports[:, n])}, splits
            )
            for n, article in enumerate(articles)
        ]
        # Selected paragraphs rank first, whichever rule selected them.
        return Ranking(matches, ((expit(case.reading.selection) + case.mask) / 2).tolist(), case.mask.tolist())

    def omissions(self, draft: Draft, top: int, cited: Container[str]) -> list[Match]:
        return self.rank(draft, top, lambda _: False, silent, Memo()).matches

    def confidence(self, draft: Draft, provision: str, memo: Memo) -> float:
        if not draft.passages:
            return 0
        return float(self.read(draft, silent, memo).prediction.confidences[self._index.numbers[provision]])

    def word_parts(self, draft: Draft, provision: str, memo: Memo) -> WordParts | None:
        if provision not in self._index.numbers or not draft.passages:
            return None
        return self._word_parts(draft, self.read(draft, silent, memo), self._index.numbers[provision], Memo())

    def _match(self, draft: Draft, case: ReadCase, article: int, paragraphs: dict[int, float], splits: Memo) -> Match:
        sums = {part.name: 0.0 for part in fields(ScoreParts)} | {"prior": float(case.prediction.priors[article])}
        for part, value in zip(EVIDENCE.values(), case.prediction.parts[:, article], strict=True):
            sums[part] += float(value)
        place = max(paragraphs, key=lambda place: paragraphs[place])
        best = draft.paragraphs[place]
        return Match(
            self._index.ids[article],
            float(case.prediction.confidences[article]),
            sum(sums.values()),
            ScoreParts(**sums),
            (best.start, best.end),
            Query.of(best.words.text, case.reading.facts.vectors[place], self._index),
            None,
            partial(self._word_parts, draft, case, article, splits),
            paragraphs,
        )

    def _word_parts(self, draft: Draft, case: ReadCase, article: int, splits: Memo) -> WordParts:
        """Only selected paragraphs have any. What the rationale model reads in them belongs to no single word."""
        facts, words, index = case.reading.facts, self.reader.words, self._index
        weights = dict(zip(EVIDENCE, self.reader.weights(facts.words.sum(keepdims=True))[0], strict=True))
        selected = np.flatnonzero(case.mask)
        best = {kind: selected[values[selected, article].argmax()] for kind, values in case.reading.pooled.items()}
        counts = case.mask.astype(np.float32) @ facts.terms
        by_term = weights["telling_words"] * words.telling.by_term(counts, article)
        by_term += weights["plain_words"] * words.plain.by_term(counts, article)
        cases = index.precedents.vectors[index.precedents.rows(article)]
        prototypes = {
            "nearest_case": cases[(cases @ facts.vectors[best["nearest_case"]]).argmax()]
            if len(cases)
            else cases.sum(0),
            "typical_case": index.precedents.means[article],
            "statute_meaning": index.provisions[article],
            "typical_example": index.examples.means[article],
        }
        products = dict(zip(EVIDENCE, case.prediction.parts[:, article], strict=True))
        base = case.prediction.priors[article] + sum(products[kind] for kind in ("cited", "meaning", "strongest_rival"))
        pieces: list[Piece] = []
        for place, paragraph in enumerate(draft.paragraphs):
            split = splits.recall(place, partial(SplitPassage, paragraph.words, self._encoder))
            wording, direction = np.zeros(len(split.spans) + 1, dtype=np.float32), np.zeros_like(facts.vectors[0])
            if case.mask[place]:
                own = facts.terms[[place]].toarray()[0]
                worth = by_term * own / np.maximum(counts, 1)
                if place == best["best_words"]:
                    worth += weights["best_words"] * WORD_SCALE * words.telling.by_term(own, article)
                wording = split.of_terms(TermVector(index.terms.vocabulary.ids, worth).weights_of)
                for kind, prototype in prototypes.items():
                    direction += weights[kind] * COSINE_SCALE * prototype * (place == best[kind])
                base += wording[-1] + split.of_direction(direction)[-1]
            pieces.append((split, wording, direction))
        return WordParts.of(pieces, float(base), (0, len(draft.text)))
