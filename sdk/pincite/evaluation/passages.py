"""Measure a pack's suggestions on labelled passages."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from pincite.common.progress import Progress, silent
from pincite.datasets.records import LabelledText
from pincite.evaluation.means import rounded_mean
from pincite.suggesting.suggester import Suggester, abstains

CONFIDENT = 0.8

_TOP = 5
_BANDS = 10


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
class Outcome:
    """What was suggested for one passage."""

    labels: tuple[str, ...]
    ranked: list[str]
    confidence: float
    """That of the first suggestion."""
    abstained: bool

    def is_hit(self, top: int) -> bool:
        """Whether a label is among the first `top` suggestions."""
        return not set(self.ranked[:top]).isdisjoint(self.labels)


def evaluate(suggester: Suggester, rows: Sequence[LabelledText], progress: Progress = silent) -> Evaluation:
    """Rank each passage, and compare the first five suggestions with its labels."""
    return measure(rank_all(suggester, rows, progress))


def rank_all(
    suggester: Suggester,
    rows: Sequence[LabelledText],
    progress: Progress = silent,
    hide: Callable[[str], bool] | None = None,
) -> list[Outcome]:
    """Rank each passage. `hide` leaves provisions out, such as those of a body that the labels do not cover."""
    outcomes = []
    for outcome in suggester.map(partial(_outcome, suggester, hide), rows):
        outcomes.append(outcome)
        progress("Evaluating", len(outcomes), len(rows))
    return outcomes


def measure(outcomes: list[Outcome]) -> Evaluation:
    """Compare what was suggested with the labels."""
    labelled = [outcome for outcome in outcomes if outcome.labels]
    unlabelled = [outcome for outcome in outcomes if not outcome.labels]
    confident = [outcome for outcome in labelled if outcome.confidence >= CONFIDENT]
    return Evaluation(
        passages=len(labelled),
        hit_at_1=rounded_mean([outcome.is_hit(1) for outcome in labelled]),
        hit_at_5=rounded_mean([outcome.is_hit(_TOP) for outcome in labelled]),
        section_mean_hit_at_1=_section_mean(labelled, 1),
        section_mean_hit_at_5=_section_mean(labelled, _TOP),
        abstained=rounded_mean([outcome.abstained for outcome in labelled]),
        confident=rounded_mean([outcome.confidence >= CONFIDENT for outcome in labelled]),
        confident_right=rounded_mean([outcome.is_hit(1) for outcome in confident]),
        calibration_error=_calibration_error(labelled),
        unlabelled=len(unlabelled),
        unlabelled_abstained=rounded_mean([outcome.abstained for outcome in unlabelled]),
    )


def _outcome(suggester: Suggester, hide: Callable[[str], bool] | None, row: LabelledText) -> Outcome:
    suggestions = suggester.suggest(row.text, _TOP, hide=hide)
    ranked = [suggestion.provision.id for suggestion in suggestions]
    confidence = suggestions[0].confidence if suggestions else 0
    return Outcome(row.labels, ranked, confidence, abstains(suggestions))


def _section_mean(outcomes: list[Outcome], top: int) -> float | None:
    """Each section's recall among the first `top`, averaged so that a rare section counts as a common one does."""
    found: dict[str, list[bool]] = defaultdict(list)
    for outcome in outcomes:
        for label in outcome.labels:
            found[label].append(label in outcome.ranked[:top])
    return rounded_mean([fmean(hits) for hits in found.values()])


def _calibration_error(outcomes: list[Outcome]) -> float | None:
    """The expected calibration error of the first suggestion."""
    if not outcomes:
        return None
    gaps: dict[int, float] = defaultdict(float)
    for outcome in outcomes:
        band = min(int(outcome.confidence * _BANDS), _BANDS - 1)
        gaps[band] += outcome.confidence - float(outcome.is_hit(1))
    return round(sum(map(abs, gaps.values())) / len(outcomes), 4)
