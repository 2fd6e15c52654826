"""What either law's ranker gives the engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pincite.library.store import StoredPassage
from pincite.suggesting.provisions.evidence import Query
from pincite.suggesting.results import ScoreParts
from pincite.suggesting.word_parts import WordParts
from pincite.text.cleaning import Span


@dataclass(frozen=True, repr=False)
class Match:
    provision: str
    confidence: float
    score: float
    parts: ScoreParts
    span: Span
    """The stretch of the draft that suits it best."""
    query: Query
    """That stretch, for finding cases and subsections."""
    found: Sequence[StoredPassage]
    words: Callable[[], WordParts]
    paragraphs: dict[int, float]
    """The places of the paragraphs that support it, with their scores."""


@dataclass(frozen=True, repr=False)
class Ranking:
    matches: list[Match]
    scores: Sequence[float]
    """One for each paragraph."""
    selected: Sequence[bool]
    """The paragraphs that the model read, where it does not read them all."""
