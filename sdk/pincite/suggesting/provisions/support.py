"""Find the paragraphs and the words of a draft that support a suggested section."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from pincite.common.memo import Memo
from pincite.law.draft import Draft, DraftParagraph
from pincite.library import Library
from pincite.packs.encoder import OnnxEncoder
from pincite.packs.index import SectionIndex
from pincite.suggesting.provisions.layers import Layer, ScoredPassage
from pincite.suggesting.provisions.score_parts import meaning_direction, wording_parts
from pincite.suggesting.word_parts import Piece, SplitPassage, WordParts
from pincite.text.terms import Floats, stem_ids

# A paragraph supports a section when it does so at least this strongly, beside the best paragraph.
_SHARE_OF_BEST = 0.5
_LEAST_CONFIDENCE = 1e-9


@dataclass(frozen=True)
class SupportFinder:
    """Traces a section's score back to the draft."""

    index: SectionIndex
    encoder: OnnxEncoder
    library: Library | None
    encode_law: Callable[[str], Floats]

    def words(self, layer: Layer, best: ScoredPassage, provision: str, splits: Memo) -> WordParts:
        """Split a section's score among the words of its best stretch.

        The other stretches of that layer that support the section get parts too, scaled down by their confidence.
        """
        best_confidence = max(best.confidence(provision), _LEAST_CONFIDENCE)
        pieces: list[Piece] = []
        base = 0.0
        for item in layer:
            split = self._split(item, splits)
            row = item.row(provision)
            share = 1 if item is best else item.confidence(provision) / best_confidence
            if row is None or share < _SHARE_OF_BEST:
                pieces.append((split, split.zeros(), np.zeros_like(item.query.vector)))
                continue
            wording = wording_parts(split, item.scored, row, item.query, self.index, self.library)
            direction = meaning_direction(item.scored, row, item.query, self.index, self._encode_opening)
            pieces.append((split, share * wording, share * direction))
            if item is best:
                base = float(wording[-1] + split.of_direction(direction)[-1])
        return WordParts.of(pieces, base, best.span)

    def paragraphs(self, draft: Draft, layers: list[Layer], provision: str, confidence: float) -> dict[int, float]:
        """Return the places of the paragraphs that support a section, each with the confidence that it earns alone."""
        if len(draft.paragraphs) == 1:
            return {0: confidence}
        # A short draft's first layer is the whole of it, which says nothing of any one paragraph.
        is_short = any(passage.repeated for passage in draft.passages)
        stretches = list(chain(*layers[1:] if is_short else layers))
        scores = _earned_alone(stretches, provision) or self._shared_by_wording(draft, provision, confidence)
        least = _SHARE_OF_BEST * max(scores.values(), default=0)
        strong = [place for place in sorted(scores) if scores[place] >= least]
        bystanders = set()
        for item in layers[1] if is_short else layers[0]:
            group = item.passage.paragraphs
            if len(group) > 1 and group[0] in strong:
                bystanders |= self._bystanders(draft, item, provision)
        return {place: scores[place] for place in strong if place not in bystanders}

    def _split(self, item: ScoredPassage, splits: Memo) -> SplitPassage:
        words = item.passage.words
        key = ("split", words.text, int(words.starts[0]))
        return splits.recall(key, partial(SplitPassage, words, self.encoder, item.query.tokens))

    def _encode_opening(self, provision: str) -> Floats:
        stored = self.library.provision(provision) if self.library else None
        return self.encode_law(stored.opening if stored else "")

    def _shared_by_wording(self, draft: Draft, provision: str, confidence: float) -> dict[int, float]:
        """For a section that no paragraph suggests alone: its confidence, shared out by likeness of wording."""
        stored = self.library.provision(provision) if self.library else None
        text = f"{stored.heading}\n{stored.text}" if stored else self.index.headings[self.index.numbers[provision]]
        vocabulary = self.index.terms.vocabulary
        terms = vocabulary.vector(stem_ids(text))
        cosines = [terms.cosine(vocabulary.vector(stem_ids(paragraph.words.text))) for paragraph in draft.paragraphs]
        total = sum(cosines)
        return {place: confidence * cosine / total for place, cosine in enumerate(cosines) if cosine}

    def _bystanders(self, draft: Draft, item: ScoredPassage, provision: str) -> set[int]:
        """Short paragraphs are scored together. Return those of a passage that do not hold the driving words."""
        row = item.row(provision)
        if row is None:
            return set()
        split = SplitPassage(item.passage.words, self.encoder)
        parts = wording_parts(split, item.scored, row, item.query, self.index, library=None)
        weights = {place: _weight_within(draft.paragraphs[place], split, parts) for place in item.passage.paragraphs}
        least = _SHARE_OF_BEST * max(weights.values())
        return {place for place, weight in weights.items() if weight < least}


def _earned_alone(passages: list[ScoredPassage], provision: str) -> dict[int, float]:
    """For each paragraph, the highest confidence that a passage in it earns the provision."""
    scores: dict[int, float] = {}
    for item in passages:
        confidence = item.confidence(provision)
        if confidence > 0:
            for place in item.passage.paragraphs:
                scores[place] = max(scores.get(place, 0), confidence)
    return scores


def _weight_within(paragraph: DraftParagraph, split: SplitPassage, parts: Floats) -> float:
    """The sum of the positive parts of a paragraph's words."""
    total = 0.0
    for (start, _), part in zip(split.spans, parts[:-1].tolist(), strict=True):
        if part > 0 and paragraph.start <= start < paragraph.end:
            total += part
    return total
