"""How well a rationale model predicts, how faithful its selection is, and how near to the Court's own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from pincite.common.memo import Memo
from pincite.common.progress import Progress, silent
from pincite.datasets.records import JudgmentRow
from pincite.errors import InputError
from pincite.law.draft import Draft
from pincite.suggesting.rationales.paragraphs import Facts
from pincite.suggesting.rationales.ranker import ArticleRanker
from pincite.suggesting.rationales.selection import Reader, in_play
from pincite.suggesting.suggester import Suggester

SCORED_ARTICLES = ("2", "3", "5", "6", "8", "9", "10", "11", "13", "14", "P1-1")

_RANDOM_SELECTIONS = 5
# Of any law, so that no spelling of a Convention article is missed.
_MENTION = re.compile(r"(?i)\b(?:art(?:icles?|s?\.)|protocols? no\.?)\s*\d+(?:[\s,§()\d]|and\b|\([a-z]\))*")


@dataclass(frozen=True)
class RationaleEvaluation:
    """Means over cases; None where there was nothing to measure."""

    cases: int
    micro_f1: float | None
    macro_f1: float | None
    selected_share: float | None = None
    sufficiency: float | None = None
    """Confidence in the predicted articles on all facts, minus that on the selected ones. Lower is better."""
    comprehensiveness: float | None = None
    """On all facts, minus that on the unselected ones. Higher is better."""
    random_comprehensiveness: float | None = None
    silver_cases: int = 0
    silver_f1: float | None = None
    silver_mrp: float | None = None
    gold_cases: int = 0
    gold_f1: float | None = None
    gold_mrp: float | None = None


def evaluate_rationales(
    suggester: Suggester, cases: Sequence[JudgmentRow], without_mentions: bool = False, progress: Progress = silent
) -> RationaleEvaluation:
    """Measure a pack's rationale model. `without_mentions` takes article numbers out of the facts."""
    ranker = suggester.ranker
    if not isinstance(ranker, ArticleRanker):
        raise InputError("Strasbourg cases need a pack for the Convention.")

    def read() -> Iterator[tuple[JudgmentRow, Facts]]:
        for done, case in enumerate(cases, start=1):
            facts = [_MENTION.sub(" ", fact) for fact in case.facts] if without_mentions else case.facts
            yield case, ranker.facts(Draft.of_paragraphs(facts), silent, Memo())
            progress("Evaluating", done, len(cases))

    return measure(ranker.reader, read())


def measure(reader: Reader, cases: Iterable[tuple[JudgmentRow, Facts]]) -> RationaleEvaluation:
    random = np.random.default_rng(0)
    figures: dict[str, list[float]] = defaultdict(list)
    predicted, alleged = [], []
    for judgment, facts in cases:
        reading = reader.read(facts)
        mask = reader.select(reading, reader.alone(reading))
        confidences = reader.predict(reading, mask).confidences
        chosen = in_play(confidences)
        predicted.append(np.isin(SCORED_ARTICLES, np.array(reader.index.ids)[chosen]))
        alleged.append(np.isin(SCORED_ARTICLES, judgment.allegedly_violated_articles))
        masks = [np.ones_like(mask), ~mask, *(random.permutation(~mask) for _ in range(_RANDOM_SELECTIONS))]
        whole, rest, *others = (float(reader.predict(reading, own).confidences[chosen].mean()) for own in masks)
        figures["selected_share"].append(float(mask.mean()))
        figures["sufficiency"].append(whole - float(confidences[chosen].mean()))
        figures["comprehensiveness"].append(whole - rest)
        figures["random_comprehensiveness"].append(whole - fmean(others))
        ranked = np.lexsort((-reading.selection, ~mask))
        for name, marks in (("silver", judgment.silver_rationales), ("gold", judgment.gold_rationales)):
            if marked := sorted(set(marks)):
                figures[f"{name}_f1"].append(2 * mask[marked].sum() / (mask.sum() + len(marked)))
                figures[f"{name}_mrp"].append(float(np.isin(ranked[: len(marked)], marked).mean()))
    means = {name: round(fmean(values), 4) for name, values in figures.items()}
    counts = {f"{name}_cases": len(figures[f"{name}_f1"]) for name in ("silver", "gold")}
    return RationaleEvaluation(len(predicted), *f1_scores(np.array(predicted), np.array(alleged)), **means | counts)  # type: ignore[arg-type]


def f1_scores(predicted: np.ndarray, truth: np.ndarray) -> tuple[float | None, float | None]:
    """Micro and macro, from case-by-article tables. An article that is never alleged or predicted is left out."""
    hits, totals = (predicted & truth).sum(0), predicted.sum(0) + truth.sum(0)
    if not totals.any():
        return None, None
    macro = (2 * hits[totals > 0] / totals[totals > 0]).mean()
    return round(float(2 * hits.sum() / totals.sum()), 4), round(float(macro), 4)
