"""Choose the terms that can be evidence, weigh each by its rarity, and turn texts into sparse rows."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
from scipy import sparse

from pincite.common.progress import Progress
from pincite.packs.contents import TERM_WEIGHT_LEVELS
from pincite.packs.index import EPSILON
from pincite.text.terms import TermIds, TermVector, Vocabulary, lookup, stem_ids, term_ids
from pincite.training.citations.examples import Examples
from pincite.training.citations.tally import Tally

Matrix: TypeAlias = sparse.csr_array

# What only one case says, such as a party's name, is no evidence.
_FEWEST_SOURCES = 2
_RARITY_FLOOR = 0.5
_TERM_ID_BITS = 32


def learn_vocabulary(examples: Examples, statutes: list[TermIds], progress: Progress) -> Vocabulary:
    """Return the vocabulary. A term tells more the fewer the cases and the fewer the sections that it occurs with.

    Args:
        examples: The passages and the fact patterns.
        statutes: The stems of each section's own text.
        progress: Called as the passages are read.
    """
    case_counts, decisions = _case_counts(examples, progress)
    by_statute = Tally()
    for stems in statutes:
        by_statute.add(_terms([stems]))
    statute_counts = by_statute.sums()

    patterns = [row for row in examples.patterns + examples.dev_patterns if row.labels]
    kept = [
        case_counts.ids[case_counts.weights >= _FEWEST_SOURCES],
        statute_counts.ids[statute_counts.weights >= _FEWEST_SOURCES],
        np.intersect1d(case_counts.ids, statute_counts.ids, assume_unique=True),
        _terms(stem_ids(row.text) for row in patterns),
    ]
    ids = _distinct(np.concatenate(kept))

    among_cases = _rarity(case_counts.weights_of(ids), decisions)
    among_sections = _rarity(_section_counts(ids, examples, statutes, progress), len(statutes))
    # Rounded as a pack will store them, so that training and inference agree.
    weights = np.round(np.sqrt(among_cases * among_sections) * TERM_WEIGHT_LEVELS) / TERM_WEIGHT_LEVELS
    return Vocabulary(ids, weights.astype(np.float32))


def term_matrix(vocabulary: Vocabulary, texts: Sequence[TermIds]) -> Matrix:
    """Return `Vocabulary.vector` for many texts at once, without the terms that it does not know."""
    # One number holds both the row and the term, so that one sort counts every text's terms.
    keys = [term_ids(stems) + np.int64(row << _TERM_ID_BITS) for row, stems in enumerate(texts)]
    found, counts = np.unique(np.concatenate([np.zeros(0, dtype=np.int64), *keys]), return_counts=True)
    rows = found >> _TERM_ID_BITS
    places, known = lookup(vocabulary.ids, found.astype(np.uint32))

    weights = vocabulary.weigh(places, known, counts)
    lengths = np.sqrt(np.bincount(rows, weights**2))
    weights /= np.maximum(lengths, EPSILON)[rows]
    starts = np.searchsorted(rows[known], np.arange(len(texts) + 1))
    entries = (weights[known].astype(np.float32), places[known].astype(np.int32), starts.astype(np.int32))
    return Matrix(entries, shape=(len(texts), len(vocabulary.ids)))


def _case_counts(examples: Examples, progress: Progress) -> tuple[TermVector, int]:
    """How many decisions each term occurs in, and how many decisions there are."""
    tally = Tally()
    decisions = 0
    read = 0
    for passages in examples.store.by_decision():
        tally.add(_terms(passages))
        decisions += 1
        read += len(passages)
        progress("Reading the passages' words", read, examples.passages)
    return tally.sums(), decisions


def _section_counts(ids: TermIds, examples: Examples, statutes: list[TermIds], progress: Progress) -> np.ndarray:
    """How many sections each term occurs with, in their own text or in a passage that cites them."""
    counts = np.zeros(len(ids))
    for done, (section, stems) in enumerate(zip(examples.sections, statutes, strict=True), start=1):
        tally = Tally()
        tally.add(_terms([stems]))
        for chunk in examples.store.citing(section.id):
            tally.add(_terms(passage.stems for passage in chunk))
        places, known = lookup(ids, tally.sums().ids)
        counts[places[known]] += 1
        progress("Reading each section's words", done, len(statutes))
    return counts


def _terms(texts: Iterable[TermIds]) -> TermIds:
    """The distinct terms of all these texts."""
    return _distinct(np.concatenate([np.zeros(0, dtype=np.uint32), *map(term_ids, texts)]))


def _distinct(ids: TermIds) -> TermIds:
    # Asking for the counts makes NumPy sort, which for these is many times as fast as its hashing.
    return np.unique(ids, return_counts=True)[0]


def _rarity(counts: np.ndarray, total: int) -> np.ndarray:
    """Inverse document frequency, scaled so that a term that occurs nowhere has 1."""
    inverse_frequency = np.log((total + 1) / (counts + 1))
    rarity: np.ndarray = (inverse_frequency + _RARITY_FLOOR) / (np.log(total + 1) + _RARITY_FLOOR)
    return rarity
