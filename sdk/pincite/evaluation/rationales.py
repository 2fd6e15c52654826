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
from pincite.evaluation.means import rounded_mean
from pincite.law.draft import Draft
from pincite.suggesting.rationales.paragraphs import Facts
from pincite.suggesting.rationales.ranker import ArticleRanker
from pincite.suggesting.rationales.selection import Mask, RationaleModel, Reading, predicted_articles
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

    return measure(ranker.model, read())


def measure(model: RationaleModel, cases: Iterable[tuple[JudgmentRow, Facts]]) -> RationaleEvaluation:
    """Measure a model on cases that are already encoded."""
    random = np.random.default_rng(0)
    article_ids = np.array(model.index.ids)
    figures: dict[str, list[float]] = defaultdict(list)
    predicted = []
    alleged = []
    for judgment, facts in cases:
        reading = model.read(facts)
        mask = model.select(reading, model.paragraph_confidences(reading))
        articles = predicted_articles(model.predict(reading, mask).confidences)
        predicted.append(np.isin(SCORED_ARTICLES, article_ids[articles]))
        alleged.append(np.isin(SCORED_ARTICLES, judgment.allegedly_violated_articles))

        figures["selected_share"].append(float(mask.mean()))
        for name, value in _faithfulness(model, reading, mask, articles, random).items():
            figures[name].append(value)
        for name, marks in (("silver", judgment.silver_rationales), ("gold", judgment.gold_rationales)):
            if marks:
                f1, r_precision = _agreement(reading, mask, sorted(set(marks)))
                figures[f"{name}_f1"].append(f1)
                figures[f"{name}_mrp"].append(r_precision)

    micro_f1, macro_f1 = f1_scores(np.array(predicted), np.array(alleged))
    return RationaleEvaluation(
        cases=len(predicted),
        micro_f1=micro_f1,
        macro_f1=macro_f1,
        silver_cases=len(figures["silver_f1"]),
        gold_cases=len(figures["gold_f1"]),
        **{name: rounded_mean(values) for name, values in figures.items()},
    )


def f1_scores(predicted: np.ndarray, truth: np.ndarray) -> tuple[float | None, float | None]:
    """Micro and macro, from case-by-article tables. An article that is never alleged or predicted is left out."""
    hits = (predicted & truth).sum(0)
    totals = predicted.sum(0) + truth.sum(0)
    occurs = totals > 0
    if not occurs.any():
        return None, None
    micro = 2 * hits.sum() / totals.sum()
    macro = (2 * hits[occurs] / totals[occurs]).mean()
    return round(float(micro), 4), round(float(macro), 4)


def _faithfulness(
    model: RationaleModel, reading: Reading, mask: Mask, articles: Mask, random: np.random.Generator
) -> dict[str, float]:
    def confidence(paragraphs: Mask) -> float:
        return float(model.predict(reading, paragraphs).confidences[articles].mean())

    on_all = confidence(np.ones_like(mask))
    on_random = [confidence(random.permutation(~mask)) for _ in range(_RANDOM_SELECTIONS)]
    return {
        "sufficiency": on_all - confidence(mask),
        "comprehensiveness": on_all - confidence(~mask),
        "random_comprehensiveness": on_all - fmean(on_random),
    }


def _agreement(reading: Reading, mask: Mask, marked: list[int]) -> tuple[float, float]:
    """The selection's F1 against the marked paragraphs, and the R-precision of its ranking."""
    f1 = 2 * mask[marked].sum() / (mask.sum() + len(marked))
    selected_first = np.lexsort((-reading.selection, ~mask))
    r_precision = np.isin(selected_first[: len(marked)], marked).mean()
    return float(f1), float(r_precision)
