"""Explain one suggestion of a pack, in any view."""

from collections.abc import Callable

import numpy as np

from pincite.attribution import sampling
from pincite.attribution.aligner import Aligner
from pincite.attribution.results import Explanation, Faithfulness
from pincite.attribution.subject import Subject
from pincite.common.progress import Progress
from pincite.errors import InputError
from pincite.suggesting.results import Word
from pincite.suggesting.word_parts import highlighted
from pincite.text.terms import Floats

SAMPLED = ("lime", "shap", "leave-one-out")
WITH_TORCH = ("integrated-gradients", "deeplift", "attention", "ensemble", "weighted-ensemble")
VIEWS = ("faithful", "aligned", *SAMPLED, *WITH_TORCH)
MAX_SLOW_WORDS = 2000

_FAITHFUL = "The words that added most to this provision's score."
_RANDOM_DELETIONS = 2


def explain(
    subject: Subject, view: str, alignment: float | None, samples: int, seed: int, progress: Progress
) -> Explanation:
    parts, text = subject.parts, subject.draft.text
    scores, note = parts.scores, _FAITHFUL
    if view not in ("faithful", "aligned"):
        scores, note = _slow(subject, view, samples, seed, progress), f"The words that mattered, by {view}."
    elif blend := (float(view == "aligned") if alignment is None else alignment):
        aligner = Aligner.load()
        likely = aligner.probabilities(text, parts, subject.suggester.pack.contents.index.terms.vocabulary)
        mixed = blend * sampling.ranks(likely) + (1 - blend) * sampling.ranks(scores)
        scores, view = (likely if blend == 1 else mixed) * (scores != 0), "aligned"
        note = (
            aligner.note
            if blend == 1
            else f"{blend:.0%} of the way from what Pincite relied on to this: {aligner.note}"
        )
    words = tuple(
        Word(text[slice(*span)], *span, score) for span, score in zip(parts.spans, scores.tolist(), strict=True)
    )
    mask = highlighted(scores)
    return Explanation(
        subject.provision,
        "faithful" if note == _FAITHFUL else view,
        note,
        words,
        tuple(word for word, chosen in zip(words, mask, strict=True) if chosen),
        parts.base if note == _FAITHFUL else None,
        *parts.scored,
        lambda: _faithfulness(subject.predict, mask, parts.scores != 0, seed),
    )


def require_view(view: str, alignment: float | None, samples: int) -> None:
    if view not in VIEWS:
        raise InputError(f"There is no view '{view}'. Choose from: {', '.join(VIEWS)}.")
    if alignment is not None and not 0 <= alignment <= 1:
        raise InputError("The alignment must be from 0, for faithful, to 1, for what a person would mark.")
    if not 10 <= samples <= 10_000:
        raise InputError("The number of samples must be from 10 to 10,000.")


def _slow(subject: Subject, view: str, samples: int, seed: int, progress: Progress) -> Floats:
    count = len(subject.parts.spans)
    if count > MAX_SLOW_WORDS:
        raise InputError(f"The view '{view}' reads at most {MAX_SLOW_WORDS:,} words. Explain a part of the text.")
    if view == "leave-one-out":
        return sampling.leave_one_out(subject.predict, count, progress)
    if view in SAMPLED:
        return {"lime": sampling.lime, "shap": sampling.shap}[view](subject.predict, count, samples, seed, progress)
    from pincite.attribution.packs import attribute_pack

    return attribute_pack(subject, view, samples, seed, progress)


def _faithfulness(
    predict: Callable[[np.ndarray], Floats], mask: np.ndarray, scored: np.ndarray, seed: int
) -> Faithfulness:
    random, pool = np.random.default_rng(seed), np.flatnonzero(scored | mask)
    others = [~np.isin(np.arange(len(mask)), random.permutation(pool)[: mask.sum()]) for _ in range(_RANDOM_DELETIONS)]
    whole, without, only, *rest = predict(np.stack([np.ones_like(mask), ~mask, mask, *others])).tolist()
    return Faithfulness(*(round(value, 4) for value in (whole, without, float(np.mean(rest)), only)))
