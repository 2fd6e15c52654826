"""Learn which terms are evidence for which sections."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax
from sklearn.preprocessing import normalize

from pincite.common.progress import Progress
from pincite.packs.index import Ints, TermTable, unit
from pincite.text.terms import TermVector, Vocabulary, lookup, stem_ids
from pincite.training.citations.examples import Examples
from pincite.training.citations.store import PassageTerms
from pincite.training.citations.tally import Tally, heaviest
from pincite.training.citations.vocabulary import Matrix, learn_vocabulary, term_matrix

# A section's centroid
_FOCUS_WEIGHT = 0.7
_STATUTE_WEIGHT = 0.8
_FLATTENING_POWER = 0.8
_TERMS_A_ROOT_CASE = 250
_MOST_CASE_TERMS = 2_500_000  # over all sections, so that neither training's memory nor the pack grows with the corpus
_STATUTE_TERMS = 120

# The softmax regression
_EPOCHS = 3
_BATCH_SIZE = 256
_DROPOUT = 0.5
_LEARNING_RATE = 0.7
_INITIAL_ACCUMULATOR = 1e-4
_LEAST_ERROR = 2e-3  # smaller ones are dropped, which keeps the gradient sparse
_TELLING_SCALE = 30  # it brings a logit to about the size of a cosine, like the other evidence

# The stored table
_LARGEST_CODE = 31
_LEAST_SCALE = 1e-9
_RARE_TERM_WEIGHT = 0.6


@dataclass(frozen=True)
class TermWeights:
    """All that is learnt from opinions and the law's text. Each matrix has a row for each section."""

    vocabulary: Vocabulary
    case_counts: Ints
    centroids: Matrix
    """The mean of the passages that cite a section, mixed with its own text."""
    telling: Matrix
    """The weights that tell a section from its rivals."""
    statutes: Matrix
    """The strongest terms of a section's own text."""

    def table(self, examples: Examples) -> TermTable:
        """Add the fact patterns' terms, and return the table that a pack stores."""
        section_count = len(self.case_counts)
        matrices = (self.centroids, self.telling, self.statutes, self._pattern_centroids(examples))  # TERM_SOURCES
        sources = [matrix.T.tocoo() for matrix in matrices]
        keys = [source.row.astype(np.int64) * section_count + source.col for source in sources]
        entries = np.unique(np.concatenate(keys))

        largest = [np.abs(source.data).max(initial=_LEAST_SCALE) for source in sources]
        scales = np.array(largest, dtype=np.float32)
        scales /= _LARGEST_CODE**2
        codes = np.zeros((len(entries), len(sources)), dtype=np.int8)
        for column, source in enumerate(sources):
            roots = np.sign(source.data) * np.sqrt(np.abs(source.data) / scales[column])
            codes[np.searchsorted(entries, keys[column]), column] = np.round(roots)

        terms, sections = np.divmod(entries, section_count)
        # A rare term that is evidence for nothing weighs about what an unknown one does, and need not be kept.
        kept = np.union1d(terms, np.flatnonzero(self.vocabulary.weights < _RARE_TERM_WEIGHT))
        vocabulary = Vocabulary(self.vocabulary.ids[kept], self.vocabulary.weights[kept])
        starts = np.append(np.searchsorted(terms, kept), len(terms))
        return TermTable(vocabulary, starts, sections.astype(np.int32), codes, scales)

    def _pattern_centroids(self, examples: Examples) -> Matrix:
        """A pattern with several labels counts for less under each."""
        patterns = [row for row in examples.patterns if row.labels]
        sections = []
        rows = []
        weights = []
        for row, numbers in enumerate(examples.numbered(pattern.labels for pattern in patterns)):
            for section in numbers:
                sections.append(section)
                rows.append(row)
                weights.append(len(numbers) ** -0.5)
        shares = Matrix((weights, (sections, rows)), shape=(len(self.case_counts), len(patterns)), dtype=np.float32)
        return _unit_rows(shares @ term_matrix(self.vocabulary, [stem_ids(row.text) for row in patterns]))


def learn_term_weights(examples: Examples, random: np.random.Generator, progress: Progress) -> TermWeights:
    """Learn the term weights. The passages are read from disk: by decision, by section and in batches."""
    counts = examples.store.recent_case_counts()
    case_counts = np.ceil([counts.get(section.id, 0) for section in examples.sections]).astype(np.int64)
    statute_stems = [stem_ids(f"{section.heading}\n{section.text}") for section in examples.sections]
    vocabulary = learn_vocabulary(examples, statute_stems, progress)

    limits = _TERMS_A_ROOT_CASE * np.sqrt(1 + case_counts)
    limits *= min(1, _MOST_CASE_TERMS / limits.sum())
    centroid_rows = []
    statute_rows = []
    for number, section in enumerate(examples.sections):
        row = term_matrix(vocabulary, [statute_stems[number]])
        statute = TermVector(row.indices, row.data)
        centroid = _centroid(examples.store.citing(section.id), statute, vocabulary)
        centroid_rows.append(heaviest(centroid, int(limits[number])))
        statute_rows.append(heaviest(statute, _STATUTE_TERMS))
        progress("Weighing each section's words", number + 1, len(examples.sections))

    centroids = _stacked(centroid_rows, vocabulary)
    telling = _softmax_regression(centroids, _batches(examples, vocabulary, random, progress), random)
    return TermWeights(vocabulary, case_counts, centroids, telling, _stacked(statute_rows, vocabulary))


def _centroid(chunks: Iterable[list[PassageTerms]], statute: TermVector, vocabulary: Vocabulary) -> TermVector:
    """Here a term's id is its place in the vocabulary."""
    passages = Tally()
    for chunk in chunks:
        rows = _passage_matrix(chunk, vocabulary)
        weights = np.repeat([passage.weight for passage in chunk], np.diff(rows.indptr))
        passages.add(rows.indices, rows.data * weights)
    mean = passages.sums()

    mixed = Tally()
    mixed.add(mean.ids, unit(mean.weights))
    mixed.add(statute.ids, _STATUTE_WEIGHT * statute.weights)
    centroid = mixed.sums()
    return TermVector(centroid.ids, unit(centroid.weights**_FLATTENING_POWER))


def _batches(
    examples: Examples, vocabulary: Vocabulary, random: np.random.Generator, progress: Progress
) -> Iterator[tuple[Matrix, np.ndarray]]:
    """Passages, each drawn as often as its weight says, and each section's share in them."""
    numbers = examples.numbers
    chances = examples.store.weights(numbers)
    for epoch in range(_EPOCHS):
        drawn = random.permutation(np.flatnonzero(random.random(len(chances)) < chances))
        batches = np.array_split(drawn, len(drawn) // _BATCH_SIZE + 1)
        for done, batch in enumerate(batches, start=epoch * len(batches) + 1):
            cites = [cite for cite in examples.store.cites_of(batch.tolist()) if cite.label in numbers]
            _, firsts, rows = np.unique([cite.passage for cite in cites], return_index=True, return_inverse=True)
            shares = np.zeros((len(firsts), len(numbers)), dtype=np.float32)
            for row, cite in zip(rows, cites, strict=True):
                shares[row, numbers[cite.label]] = cite.weight / chances[cite.passage]
            yield _passage_matrix([cites[first] for first in firsts], vocabulary), shares
            progress("Learning telling words", done, _EPOCHS * len(batches))


def _softmax_regression(
    support: Matrix, batches: Iterable[tuple[Matrix, np.ndarray]], random: np.random.Generator
) -> Matrix:
    """Learn what tells a section from its rivals, by AdaGrad, with a weight only where `support` has an entry.

    scikit-learn would keep a weight for every term and section, which is billions of them.
    """
    section_count = support.shape[0]
    weights = Matrix(support.T, copy=True)
    weights.sort_indices()
    weights.data[:] = 0
    entry_terms = np.repeat(np.arange(weights.shape[0], dtype=np.int64), np.diff(weights.indptr))
    keys = entry_terms * section_count + weights.indices
    squared_gradients = np.full(len(keys), _INITIAL_ACCUMULATOR, dtype=np.float32)

    for terms, shares in batches:
        is_kept = random.random(terms.nnz) < 1 - _DROPOUT
        terms.data = np.where(is_kept, terms.data / (1 - _DROPOUT), 0)
        terms.eliminate_zeros()
        errors = softmax((terms @ weights).toarray(), axis=1) - shares
        errors[np.abs(errors) <= _LEAST_ERROR] = 0
        gradient = Matrix(terms.T @ Matrix(errors)).sorted_indices().tocoo()

        places, has_weight = lookup(keys, gradient.row.astype(np.int64) * section_count + gradient.col)
        places = places[has_weight]
        steps = gradient.data[has_weight]
        squared_gradients[places] += steps**2
        weights.data[places] -= _LEARNING_RATE * steps / np.sqrt(squared_gradients[places])
    return Matrix(weights.T) / _TELLING_SCALE


def _passage_matrix(passages: Sequence[PassageTerms], vocabulary: Vocabulary) -> Matrix:
    """A row for each passage, in which the citing sentence and the one before it count for more."""
    whole = term_matrix(vocabulary, [passage.stems for passage in passages])
    focus = term_matrix(vocabulary, [passage.focus for passage in passages])
    return _unit_rows(whole + _FOCUS_WEIGHT * focus)


def _stacked(rows: list[TermVector], vocabulary: Vocabulary) -> Matrix:
    weights = np.concatenate([row.weights for row in rows])
    places = np.concatenate([row.ids for row in rows])
    starts = np.cumsum([0, *(len(row.ids) for row in rows)])
    return Matrix((weights, places, starts), shape=(len(rows), len(vocabulary.ids)))


def _unit_rows(matrix: Matrix) -> Matrix:
    return Matrix(normalize(matrix, copy=False)) if matrix.nnz else matrix
