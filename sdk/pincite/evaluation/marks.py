"""Measure highlights against the words that someone marked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pincite.attribution.aligner import Aligner
from pincite.attribution.marks import Marked, f1
from pincite.common.memo import Memo
from pincite.common.progress import Progress
from pincite.evaluation.means import rounded_mean
from pincite.law.draft import Draft
from pincite.suggesting.suggester import Suggester
from pincite.suggesting.word_parts import WordParts, top_share
from pincite.text.terms import Floats, Vocabulary


@dataclass(frozen=True)
class MarksEvaluation:
    """F1 of each view's highlights against the marks."""

    marked_passages: int
    passed_over: int
    """Those whose provision is not among the pack's candidates."""
    aligned_f1: float | None
    faithful_f1: float | None
    random_f1: float | None


@dataclass(frozen=True, repr=False)
class Example:
    """A marked passage, with what a pack made of its words."""

    row: Marked
    parts: WordParts
    vocabulary: Vocabulary
    marked: np.ndarray

    @classmethod
    def of(cls, suggester: Suggester, row: Marked) -> "Example | None":
        """None if the provision is not even a candidate, since the words then have no scores."""
        parts = suggester.ranker.word_parts(Draft.read(row.text), row.provision, Memo())
        if parts is None:
            return None
        return cls(row, parts, suggester.pack.contents.index.terms.vocabulary, row.covers(parts.spans))


View = Callable[[Example], Floats]
"""Gives each word of an example a score."""


def faithful_view(example: Example) -> Floats:
    """What each word added to the provision's score."""
    return example.parts.scores


def aligned_view(aligner: Aligner) -> View:
    """How likely the aligner thinks each word is to be marked."""
    return lambda example: aligner.probabilities(example.row.text, example.parts, example.vocabulary)


def random_view(seed: int) -> View:
    """The baseline."""
    random = np.random.default_rng(seed)
    return lambda example: random.random(len(example.marked), dtype=np.float32)


def mean_f1(examples: Sequence[Example], view: View) -> float | None:
    """Return the mean F1 of a view's best-scoring words against the marks."""
    return rounded_mean([f1(top_share(view(example)), example.marked) for example in examples])


def evaluate_marks(
    suggester: Suggester, rows: Sequence[Marked], aligner: Aligner, progress: Progress
) -> MarksEvaluation:
    """Measure the aligned and the faithful view, beside random words."""
    examples = []
    for done, row in enumerate(rows, start=1):
        if example := Example.of(suggester, row):
            examples.append(example)
        progress("Evaluating", done, len(rows))
    return MarksEvaluation(
        marked_passages=len(examples),
        passed_over=len(rows) - len(examples),
        aligned_f1=mean_f1(examples, aligned_view(aligner)),
        faithful_f1=mean_f1(examples, faithful_view),
        random_f1=mean_f1(examples, random_view(seed=0)),
    )
