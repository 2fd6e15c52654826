"""Learn which terms are evidence for which articles, and for being a rationale."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from pincite.common.progress import Progress
from pincite.suggesting.rationales.selection import Words
from pincite.suggesting.rationales.term_evidence import WordModel
from pincite.text.terms import Floats, Vocabulary
from pincite.training.rationales.corpus import Example

_FOLDS = 4
_PATTERN_WEIGHT = 0.4
_SMOOTHING = 6
_STEPS = 70


def learn_words(
    examples: Sequence[Example], vocabulary: Vocabulary, silver: bool, progress: Progress
) -> tuple[Words, list[Floats]]:
    """The model, and each example's paragraph scores from a model that has not seen it."""
    scores: dict[int, Floats] = {}
    for fold in range(_FOLDS):
        progress("Learning telling words", fold, _FOLDS + 1)
        others = _fit([item for n, item in enumerate(examples) if n % _FOLDS != fold] or examples, vocabulary, silver)
        scores |= {n: others.of_paragraphs(examples[n].facts.terms) for n in range(fold, len(examples), _FOLDS)}
    words = _fit(examples, vocabulary, silver)
    progress("Learning telling words", _FOLDS + 1, _FOLDS + 1)
    # As the pack will hold them.
    stored = Words(*(WordModel.unpacked(model.packed()) for model in (words.telling, words.plain)))
    return stored, [scores[n] for n in range(len(examples))]


def _fit(examples: Sequence[Example], vocabulary: Vocabulary, silver: bool) -> Words:
    paragraphs = sparse.vstack([item.facts.terms for item in examples], format="csr")
    sizes = np.array([len(item.facts) for item in examples])
    members = (np.ones(sizes.sum(), dtype=np.float32), np.arange(sizes.sum()), np.append(0, sizes.cumsum()))
    texts = sparse.csr_array(members) @ paragraphs
    truth = np.stack([item.articles for item in examples])
    worth = np.array([1 if item.judgment else _PATTERN_WEIGHT for item in examples], dtype=np.float32)

    # Naive Bayes ratios, as in Wang and Manning (2012).
    present = (texts > 0).astype(np.float32)
    with_it, in_all = present.T @ truth, present.sum(0)[:, None]
    share = np.clip(with_it.sum(0) / in_all.sum(), 1e-6, 1 - 1e-6)
    ratios = np.abs(logit((with_it + _SMOOTHING * share) / (in_all + _SMOOTHING)) - logit(share)).astype(np.float32)
    rarity = vocabulary.weights[:, None]

    marked = np.concatenate([item.rationales for item in examples])[:, None]
    usual = np.repeat([item.rationales.mean() for item in examples], sizes)[:, None]
    rows = np.flatnonzero(usual[:, 0] * silver)
    evenly = np.repeat(sizes, sizes)[rows].astype(np.float32) ** -0.5
    rationale = 2 * _logistic(paragraphs[rows], rarity, marked[rows], evenly, 4, logit(usual[rows].clip(0.02, 0.98)))
    return Words(
        WordModel(ratios, _logistic(texts, ratios, truth, worth, 10)),
        WordModel(rarity, np.column_stack([_logistic(texts, rarity, truth, worth, 20), rationale])),
    )


def _logistic(
    counts: sparse.csr_array, scales: Floats, truth: Floats, worth: Floats, trust: float, offsets: Floats | None = None
) -> Floats:
    """Every column at once, by accelerated descent on one coefficient a text. `trust` is 1 over the L2 penalty."""
    damped = counts.log1p()
    lengths = np.sqrt(damped.power(2) @ scales**2 + 1e-9)
    offsets = logit(truth.mean(0).clip(1e-3, 1 - 1e-3)) if offsets is None else offsets
    worth = worth[:, None]

    def weights(coefficients: Floats) -> Floats:
        """Centred, which stands in for a bias and keeps the descent stable."""
        centred = coefficients - worth * coefficients.sum(0) / max(worth.sum(), 1e-9)
        return np.asarray(damped.T @ (centred / lengths).astype(np.float32) * scales**2, dtype=np.float32)

    current = ahead = np.zeros(truth.shape, dtype=np.float32)
    for _ in range(_STEPS if len(truth) else 0):
        scores = damped @ weights(ahead) / lengths
        errors = worth * (truth - expit(scores + offsets))
        offsets = offsets + 2 * errors.sum(0) / worth.sum()
        moved = ahead + (trust * errors - ahead) / (1 + 3 * trust)
        current, ahead = moved, moved + 0.85 * (moved - current)
    return weights(current)
