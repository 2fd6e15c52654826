"""Measure a pack's suggestions on labelled passages."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from pincite.common.progress import Progress, silent
from pincite.datasets.records import LabelledText
from pincite.evaluation.means import rounded_mean
from pincite.suggesting.suggester import Suggester, abstains

CONFIDENT = 0.8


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


def evaluate(suggester: Suggester, rows: Sequence[LabelledText], progress: Progress = silent) -> Evaluation:
    """Rank each passage, and compare the first five suggestions with its labels."""
    abstentions: dict[bool, list[bool]] = {True: [], False: []}
    tops: list[tuple[float, bool]] = []
    in_five: list[bool] = []
    ranks: dict[str, list[int]] = defaultdict(list)
    ranked = suggester.map(lambda row: suggester.suggest(row.text, top=5), rows)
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
        hit_at_1=rounded_mean([right for _, right in tops]),
        hit_at_5=rounded_mean(in_five),
        section_mean_hit_at_1=rounded_mean([fmean(rank < 1 for rank in found) for found in ranks.values()]),
        section_mean_hit_at_5=rounded_mean([fmean(rank < 5 for rank in found) for found in ranks.values()]),
        abstained=rounded_mean(abstentions[True]),
        confident=rounded_mean([confidence >= CONFIDENT for confidence, _ in tops]),
        confident_right=rounded_mean([right for confidence, right in tops if confidence >= CONFIDENT]),
        calibration_error=round(sum(map(abs, bands.values())) / len(tops), 4) if tops else None,
        unlabelled=len(abstentions[False]),
        unlabelled_abstained=rounded_mean(abstentions[False]),
    )
