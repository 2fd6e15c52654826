"""Means as the evaluations report them."""

from collections.abc import Sequence
from statistics import fmean


def rounded_mean(values: Sequence[float]) -> float | None:
    """Return the mean to four places, or None if there was nothing to measure."""
    return round(fmean(values), 4) if values else None
