"""Select paragraphs, and weigh the evidence in the selected ones. Nothing outside the mask reaches a score."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pincite.common.arrays import expit
from pincite.packs.index import SectionIndex, unit
from pincite.suggesting.rationales.paragraphs import Facts, stretches
from pincite.suggesting.rationales.term_evidence import WordModel
from pincite.text.terms import Floats

Mask = NDArray[np.bool_]
Network = Callable[[Floats, Floats, Floats], tuple[Floats, Floats]]
"""From one stretch's vectors and traits to its selection logits and keys."""

EVIDENCE = {
    "telling_words": "words",
    "plain_words": "words",
    "best_words": "words",
    "cited": "words",
    "meaning": "meaning",
    "nearest_case": "cases",
    "typical_case": "cases",
    "statute_meaning": "statute",
    "typical_example": "examples",
    "strongest_rival": "neighbours",
}
"""Each kind of evidence, with the part of the score that it is shown under."""
IN_PLAY = 0.35
"""Chosen for micro-F1 on dev cases. The best article counts as in play too."""

# These bring the kinds of evidence to about one size.
COSINE_SCALE = 4
WORD_SCALE = 0.5

_SHARE = 0.33
_MOST_SELECTED = 40
_ALWAYS_ROOM_FOR = 3
_RAISES_ALONE = 0.6
_SAYS_NOTHING = 0.05
_PATTERN_WORDS, _CASE_WORDS = 70, 300
_MOST_CONFIDENT = 0.99


@dataclass(frozen=True, repr=False)
class Reading:
    facts: Facts
    selection: Floats
    keys: Floats
    pooled: Mapping[str, Floats]
    """Paragraph by article, for the kinds of evidence that take the best selected paragraph."""


@dataclass(frozen=True, repr=False)
class Prediction:
    parts: Floats
    """Kind of evidence by article."""
    priors: Floats
    confidences: Floats


@dataclass(frozen=True)
class Words:
    telling: WordModel
    """Terms scaled by how much they tell of each article."""
    plain: WordModel
    """Terms scaled by their rarity. Its last column is for being a rationale."""

    def of_paragraphs(self, counts: sparse.csr_array) -> Floats:
        return np.column_stack([self.telling.score(counts), self.plain.score(counts)[:, -1]]) * WORD_SCALE


@dataclass(frozen=True)
class Reader:
    index: SectionIndex
    words: Words
    network: Network
    parameters: Mapping[str, Floats]

    def read(self, facts: Facts) -> Reading:
        word_scores, index = self.words.of_paragraphs(facts.terms), self.index
        own, standing = facts.traits(word_scores)
        outputs = [self.network(facts.vectors[part], own[part], standing[part]) for part in stretches(len(facts))]
        to_cases = index.precedents.vectors @ facts.vectors.T
        pooled = {
            "best_words": word_scores[:, :-1],
            "cited": facts.cites.astype(np.float32),
            "nearest_case": COSINE_SCALE * index.precedents.by_section(to_cases, np.maximum).T,
            "typical_case": COSINE_SCALE * facts.vectors @ index.precedents.means.T,
            "statute_meaning": COSINE_SCALE * facts.vectors @ index.provisions.T,
            "typical_example": COSINE_SCALE * facts.vectors @ index.examples.means.T,
        }
        selection, keys = (np.concatenate(column) for column in zip(*outputs, strict=True))
        return Reading(facts, selection, keys, pooled)

    def select(self, reading: Reading, alone: Floats | None = None) -> Mask:
        """The best third, less any that say nothing. Where there is room, one that raises a further article joins."""
        count = len(reading.facts)
        mask = np.full(count, not self.parameters["masked"])
        share = int(_SHARE * count + 0.05)
        mask[np.argsort(-reading.selection, kind="stable")[: np.clip(share, 1, _MOST_SELECTED)]] = True
        if alone is None or not self.parameters["masked"]:
            return mask
        strength = alone.max(1)
        mask &= strength >= min(_SAYS_NOTHING, strength[mask].max())
        for article in np.argsort(-alone.max(0)):
            own = alone[:, article]
            if own.max() >= _RAISES_ALONE > 2 * own[mask].max() and mask.sum() < max(share, _ALWAYS_ROOM_FOR):
                mask[own.argmax()] = True
        return mask

    def predict(self, reading: Reading, mask: Mask) -> Prediction:
        values, vector = self.evidence(reading, sparse.csr_array(mask[None].astype(np.float32)))
        parts, priors, confidences = self._weigh(values, vector, reading.facts.words.sum(keepdims=True))
        return Prediction(parts[0], priors[0], confidences[0] * mask.any())

    def alone(self, reading: Reading) -> Floats:
        """Paragraph by article: the confidence that each paragraph earns by itself."""
        values, vectors = self.evidence(reading, sparse.eye_array(len(reading.facts), format="csr", dtype=np.float32))
        return self._weigh(values, vectors, reading.facts.words)[2]

    def evidence(self, reading: Reading, masks: sparse.csr_array) -> tuple[Floats, Floats]:
        """For each mask: kind of evidence by article, and the selected paragraphs' mean vector."""

        def best(values: Floats) -> Floats:
            if not masks.nnz:
                return np.zeros((1, values.shape[1]), dtype=np.float32)
            return np.maximum.reduceat(values[masks.indices], masks.indptr[:-1])

        counts = masks @ reading.facts.terms
        values = {name: best(column) for name, column in reading.pooled.items()}
        values["telling_words"] = telling = self.words.telling.score(counts)
        values["plain_words"] = self.words.plain.score(counts)[:, :-1]
        values["meaning"] = np.maximum(best(reading.keys), 0) @ self.parameters["head"] + self.parameters["head_bias"]
        second, first = np.sort(telling, axis=1)[:, -2:].T
        values["strongest_rival"] = -np.where(telling == first[:, None], second[:, None], first[:, None])
        return np.stack([values[name] for name in EVIDENCE], axis=1), unit(masks @ reading.facts.vectors)

    def weights(self, words: NDArray[np.int64]) -> Floats:
        weights: Floats = regimes(words) @ self.parameters["weights"]
        return weights

    def _weigh(self, values: Floats, vectors: Floats, words: NDArray[np.int64]) -> tuple[Floats, Floats, Floats]:
        parts, priors = self.weights(words)[..., None] * values, regimes(words) @ self.parameters["priors"]
        scope = self.parameters["scope"]
        in_scope = expit(vectors @ scope[:-1] + scope[-1]) * (words > 0)
        return parts, priors, in_scope[:, None] * np.minimum(expit(parts.sum(1) + priors), _MOST_CONFIDENT)


def regimes(words: NDArray[np.int64]) -> Floats:
    """How far each text is a short fact pattern, and how far a whole case. The two are weighed differently."""
    whole = np.clip(np.log(np.maximum(words, 1) / _PATTERN_WORDS) / np.log(_CASE_WORDS / _PATTERN_WORDS), 0, 1)
    return np.column_stack([1 - whole, whole]).astype(np.float32)


def in_play(confidences: Floats) -> Mask:
    chosen: Mask = (confidences >= IN_PLAY) | (confidences == confidences.max())
    return chosen
