"""Measure a model on a labelled file."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from statistics import fmean
from typing import Literal

import numpy as np

from pincite.attribution.aligner import Aligner
from pincite.attribution.marks import Marked
from pincite.attribution.results import top_share
from pincite.common.json_lines import first_fields, read_rows
from pincite.common.memo import Memo
from pincite.common.progress import Progress, silent
from pincite.datasets.judgments import read_judgments
from pincite.datasets.problems import read_problems
from pincite.datasets.records import JudgmentRow, LabelledText
from pincite.engine import Pincite, abstains
from pincite.errors import InputError
from pincite.evaluation.highlights import plausibility
from pincite.evaluation.rationales import RationaleEvaluation, measure
from pincite.evaluation.reasoning import BUILT_IN, ReasoningEvaluation, evaluate_reasoning
from pincite.language import LanguageModel
from pincite.law.draft import Draft
from pincite.suggesting.rationales.paragraphs import Facts
from pincite.suggesting.rationales.ranker import ArticleRanker

CONFIDENT = 0.8

# Of any law, so that no spelling of a Convention article is missed.
_MENTION = re.compile(r"(?i)\b(?:art(?:icles?|s?\.)|protocols? no\.?)\s*\d+(?:[\s,§()\d]|and\b|\([a-z]\))*")


@dataclass(frozen=True)
class Evaluation:
    """Shares from 0 to 1; None where there was nothing to measure."""

    passages: int
    """Those with a label. Weak guesses count towards the hits, so abstaining neither gains nor loses any."""
    hit_at_1: float | None
    hit_at_5: float | None
    section_mean_hit_at_1: float | None
    section_mean_hit_at_5: float | None
    abstained: float | None
    confident: float | None
    """Passages whose top suggestion has a confidence of 0.8 or more."""
    confident_right: float | None
    calibration_error: float | None
    """The mean gap between the top suggestion's confidence and how often it is right, over ten bands."""
    unlabelled: int
    unlabelled_abstained: float | None


@dataclass(frozen=True)
class MarksEvaluation:
    """F1 of each view's highlights against the marks."""

    marked_passages: int
    passed_over: int
    """Those whose provision is not among the pack's candidates."""
    aligned_f1: float | None
    faithful_f1: float | None
    random_f1: float | None


Scores = Evaluation | RationaleEvaluation | ReasoningEvaluation | MarksEvaluation


def evaluate(pincite: Pincite, rows: Sequence[LabelledText], progress: Progress = silent) -> Evaluation:
    abstentions: dict[bool, list[bool]] = {True: [], False: []}
    tops: list[tuple[float, bool]] = []
    in_five: list[bool] = []
    ranks: dict[str, list[int]] = defaultdict(list)
    ranked = pincite.map(lambda row: pincite.suggest([row.text], top=5)[0], rows)
    for done, (row, suggestions) in enumerate(zip(rows, ranked, strict=True), start=1):
        ids = [suggestion.provision.id for suggestion in suggestions]
        abstentions[bool(row.labels)].append(abstains(suggestions))
        if row.labels:
            tops.append((suggestions[0].confidence, ids[0] in row.labels) if ids else (0, False))
            in_five.append(not set(ids).isdisjoint(row.labels))
        for label in row.labels:
            ranks[label].append(ids.index(label) if label in ids else 5)
        progress("Evaluating", done, len(rows))
    bands: dict[int, float] = defaultdict(float)
    for confidence, right in tops:
        bands[min(int(confidence * 10), 9)] += confidence - right
    return Evaluation(
        passages=len(tops),
        hit_at_1=_mean([right for _, right in tops]),
        hit_at_5=_mean(in_five),
        section_mean_hit_at_1=_mean([fmean(rank < 1 for rank in own) for own in ranks.values()]),
        section_mean_hit_at_5=_mean([fmean(rank < 5 for rank in own) for own in ranks.values()]),
        abstained=_mean(abstentions[True]),
        confident=_mean([confidence >= CONFIDENT for confidence, _ in tops]),
        confident_right=_mean([right for confidence, right in tops if confidence >= CONFIDENT]),
        calibration_error=round(sum(map(abs, bands.values())) / len(tops), 4) if tops else None,
        unlabelled=len(abstentions[False]),
        unlabelled_abstained=_mean(abstentions[False]),
    )


def evaluate_rationales(
    pincite: Pincite, cases: Sequence[JudgmentRow], without_mentions: bool = False, progress: Progress = silent
) -> RationaleEvaluation:
    ranker = pincite.ranker
    if not isinstance(ranker, ArticleRanker):
        raise InputError("Strasbourg cases need a pack for the Convention.")

    def read() -> Iterator[tuple[JudgmentRow, Facts]]:
        for done, case in enumerate(cases, start=1):
            facts = [_MENTION.sub(" ", fact) for fact in case.facts] if without_mentions else case.facts
            yield case, ranker.facts(Draft.of_paragraphs(facts), silent, Memo())
            progress("Evaluating", done, len(cases))

    return measure(ranker.reader, read())


def evaluate_file(
    pincite: Pincite,
    file: str | PathLike[str],
    *,
    limit: int | None = None,
    without_mentions: bool = False,
    provision: str | None = None,
    approach: str = BUILT_IN,
    model: LanguageModel | None = None,
    aligner: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> Scores:
    """Measure whichever model the file's labels are for. Each option is that of `pincite evaluate`."""
    path = Path(file)
    match task_of(path):
        case "problems":
            problems = read_problems(path)[:limit]
            if provision:
                problems = [problem.model_copy(update={"rule": None, "provision": provision}) for problem in problems]
            return evaluate_reasoning(pincite, problems, approach, model, progress)
        case "cases":
            return evaluate_rationales(pincite, read_judgments(path, "test")[:limit], without_mentions, progress)
        case "marks":
            marks = list(islice(read_rows(path, Marked), limit))
            return evaluate_marks(pincite, marks, Aligner.load(Path(aligner) if aligner else None), progress)
        case _:
            return evaluate(pincite, list(islice(read_rows(path, LabelledText), limit)), progress)


def evaluate_marks(pincite: Pincite, rows: Sequence[Marked], aligner: Aligner, progress: Progress) -> MarksEvaluation:
    vocabulary, random = pincite.packs.contents.index.terms.vocabulary, np.random.default_rng(0)
    f1s = []
    for done, row in enumerate(rows, start=1):
        if parts := pincite.ranker.word_parts(Draft.read(row.text), row.provision, Memo()):
            aligned = aligner.probabilities(row.text, parts, vocabulary)
            views = (aligned, parts.scores, random.random(len(aligned), dtype=np.float32))
            f1s.append([plausibility(top_share(scores), row.covers(parts.spans))["f1"] for scores in views])
        progress("Evaluating", done, len(rows))
    return MarksEvaluation(len(f1s), len(rows) - len(f1s), *(_mean([own[view] for own in f1s]) for view in range(3)))


def task_of(path: Path) -> Literal["passages", "cases", "problems", "marks"]:
    """What a labelled file measures."""
    suffix = path.suffix.lower()
    if path.is_dir():
        return "problems" if (path / "test.tsv").exists() else "cases"
    if suffix in (".tsv", ".xml", ".zip"):
        return "cases" if suffix == ".zip" else "problems"
    if suffix == ".json":
        with path.open("rb") as file:
            return "cases" if b'"text_paragraphs"' in file.read(100_000) else "problems"
    fields = first_fields(path)
    if "verdict" in fields:
        return "problems"
    if "allegedly_violated_articles" in fields:
        return "cases"
    return "marks" if "provision" in fields and "labels" not in fields else "passages"


def _mean(values: Sequence[float]) -> float | None:
    return round(fmean(values), 4) if values else None
