"""Learn which terms are evidence for which sections."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.special import softmax

from pincite.common.progress import Progress
from pincite.packs.index import TermTable, unit
from pincite.text.terms import TermIds, TermVector, Vocabulary, lookup, stem_ids, term_ids
from pincite.training.citations.examples import Examples
from pincite.training.citations.store import Worded
from pincite.training.citations.tally import Tally, heaviest

Matrix: TypeAlias = sparse.csr_array

_FOCUS_WEIGHT = 0.7
_STATUTE_WEIGHT = 0.8
_FLATTENING = 0.8
_TERMS_A_ROOT_CASE = 250
# Over all sections, so that neither training's memory nor the pack grows with the corpus.
_MOST_CASE_TERMS = 2_500_000
_STATUTE_TERMS = 120
_EPOCHS = 3


class TermLearner:
    """Everything that comes from opinions and statute text is learnt once; patterns are added by `table`.

    The passages are read from disk, by decision, by section or in batches.
    """

    def __init__(self, examples: Examples, random: np.random.Generator, progress: Progress) -> None:
        self._examples, self._size, self._progress = examples, len(examples.sections), progress
        counts = examples.store.case_counts()
        self.case_counts = np.array([counts[row.id] for row in examples.sections])
        statutes = [stem_ids(f"{row.heading}\n{row.text}") for row in examples.sections]
        self.vocabulary = self._vocabulary(statutes)
        limits = _TERMS_A_ROOT_CASE * np.sqrt(1 + self.case_counts)
        limits = (limits * min(1, _MOST_CASE_TERMS / limits.sum())).astype(int)
        cases, own_words = [], []
        for number, chunks in enumerate(self._by_section("Weighing each section's words")):
            statute = self._matrix([statutes[number]])
            own = TermVector(statute.indices, statute.data)
            cases.append(heaviest(self._centroid(chunks, own), limits[number]))
            own_words.append(heaviest(own, _STATUTE_TERMS))
        self._cases, self._statutes = self._stacked(cases), self._stacked(own_words)
        self._telling = _telling_weights(self._cases, self._batches(random), random)

    def table(self, examples: Examples) -> TermTable:
        patterns = [row for row in examples.patterns if row.labels]
        labels = examples.numbered(row.labels for row in patterns)
        places = np.array([(section, row) for row, own in enumerate(labels) for section in own], int).reshape(-1, 2)
        worth = [len(own) ** -0.5 for own in labels for _ in own]
        shares = Matrix((worth, tuple(places.T)), shape=(self._size, len(labels)), dtype=np.float32)
        by_example = _unit_rows(shares @ self._matrix([stem_ids(row.text) for row in patterns]))
        sources = [matrix.T.tocoo() for matrix in (self._cases, self._telling, self._statutes, by_example)]
        keys = [source.row.astype(np.int64) * self._size + source.col for source in sources]
        entries = np.unique(np.concatenate(keys))
        codes = np.zeros((len(entries), len(sources)), dtype=np.int8)
        scales = np.array([np.abs(source.data).max(initial=1e-9) / 31**2 for source in sources], dtype=np.float32)
        for column, (source, key) in enumerate(zip(sources, keys, strict=True)):
            roots = np.sign(source.data) * np.sqrt(np.abs(source.data) / scales[column])
            codes[np.searchsorted(entries, key), column] = np.round(roots)
        terms, sections = np.divmod(entries, self._size)
        # A rare term that is evidence for nothing weighs about what an unknown one does, and need not be kept.
        kept = np.union1d(terms, np.flatnonzero(self.vocabulary.weights < 0.6))
        vocabulary = Vocabulary(self.vocabulary.ids[kept], self.vocabulary.weights[kept])
        starts = np.append(np.searchsorted(terms, kept), len(terms))
        return TermTable(vocabulary, starts, sections.astype(np.int32), codes, scales)

    def _by_section(self, step: str) -> Iterator[Iterator[list[Worded]]]:
        for done, row in enumerate(self._examples.sections, start=1):
            yield self._examples.store.citing(row.id)
            self._progress(step, done, self._size)

    def _vocabulary(self, statutes: list[TermIds]) -> Vocabulary:
        """A term tells more the fewer the cases and the fewer the sections that it occurs with."""
        examples, by_case, by_text, decisions, read = self._examples, Tally(), Tally(), 0, 0
        for passages in examples.store.by_decision():
            by_case.add(_terms(passages))
            decisions, read = decisions + 1, read + len(passages)
            self._progress("Reading the passages' words", read, examples.passages)
        case_counts = by_case.sums()
        for stems in statutes:
            by_text.add(_terms([stems]))
        in_statutes = by_text.sums()
        # What only one case says, such as a party's name, is no evidence.
        repeated = [own.ids[own.weights >= 2] for own in (case_counts, in_statutes)]
        in_patterns = _terms(stem_ids(row.text) for row in examples.patterns + examples.dev_patterns if row.labels)
        in_both = np.intersect1d(case_counts.ids, in_statutes.ids, assume_unique=True)
        ids = _distinct(np.concatenate([*repeated, in_both, in_patterns]))
        section_counts = np.zeros(len(ids))
        for stems, chunks in zip(statutes, self._by_section("Reading each section's words"), strict=True):
            own = Tally()
            own.add(_terms([stems]))
            for chunk in chunks:
                own.add(_terms(item.stems for item in chunk))
            places, known = lookup(ids, own.sums().ids)
            section_counts[places[known]] += 1
        weights = np.sqrt(_rarity(case_counts.weights_of(ids), decisions) * _rarity(section_counts, self._size))
        return Vocabulary(ids, (np.round(weights * 255) / 255).astype(np.float32))

    def _centroid(self, chunks: Iterable[list[Worded]], statute: TermVector) -> TermVector:
        """Here a term's id is its place in the vocabulary."""
        passages, mixed = Tally(), Tally()
        for chunk in chunks:
            rows = self._passages(chunk)
            passages.add(rows.indices, rows.data * np.repeat([item.worth for item in chunk], np.diff(rows.indptr)))
        mean = passages.sums()
        mixed.add(mean.ids, unit(mean.weights))
        mixed.add(statute.ids, _STATUTE_WEIGHT * statute.weights)
        centroid = mixed.sums()
        return TermVector(centroid.ids, unit(centroid.weights**_FLATTENING))

    def _batches(self, random: np.random.Generator) -> Iterator[tuple[Matrix, np.ndarray]]:
        """Passages, each drawn as often as it is worth, and each section's share in them."""
        store, numbers = self._examples.store, self._examples.numbers
        chances = store.worth(numbers)
        for epoch in range(_EPOCHS):
            drawn = random.permutation(np.flatnonzero(random.random(len(chances)) < chances))
            batches = np.array_split(drawn, len(drawn) // 256 + 1)
            for done, batch in enumerate(batches, start=epoch * len(batches) + 1):
                cites = [cite for cite in store.cites_of(batch.tolist()) if cite.label in numbers]
                _, firsts, rows = np.unique([cite.passage for cite in cites], return_index=True, return_inverse=True)
                shares = np.zeros((len(firsts), self._size), dtype=np.float32)
                for row, cite in zip(rows, cites, strict=True):
                    shares[row, numbers[cite.label]] = cite.worth / chances[cite.passage]
                yield self._passages([cites[first] for first in firsts]), shares
                self._progress("Learning telling words", done, _EPOCHS * len(batches))

    def _passages(self, passages: Sequence[Worded]) -> Matrix:
        whole, focus = self._matrix([own.stems for own in passages]), self._matrix([own.focus for own in passages])
        return _unit_rows(whole + _FOCUS_WEIGHT * focus)

    def _matrix(self, texts: Sequence[TermIds]) -> Matrix:
        """`Vocabulary.vector` for many texts at once, without the terms that it does not know."""
        keys = [term_ids(stems) + np.int64(row << 32) for row, stems in enumerate(texts)]
        found, counts = np.unique(np.concatenate([np.zeros(0, dtype=np.int64), *keys]), return_counts=True)
        rows, (places, known) = found >> 32, lookup(self.vocabulary.ids, found.astype(np.uint32))
        weights = self.vocabulary.weigh(places, known, counts)
        weights /= np.maximum(np.sqrt(np.bincount(rows, weights**2)), 1e-12)[rows]
        starts = np.searchsorted(rows[known], np.arange(len(texts) + 1))
        entries = (weights[known].astype(np.float32), places[known].astype(np.int32), starts.astype(np.int32))
        return Matrix(entries, shape=(len(texts), len(self.vocabulary.ids)))

    def _stacked(self, rows: list[TermVector]) -> Matrix:
        starts = np.cumsum([0, *(len(row.ids) for row in rows)])
        entries = np.concatenate([row.weights for row in rows]), np.concatenate([row.ids for row in rows]), starts
        return Matrix(entries, shape=(len(rows), len(self.vocabulary.ids)))


def _terms(texts: Iterable[TermIds]) -> TermIds:
    return _distinct(np.concatenate([np.zeros(0, dtype=np.uint32), *map(term_ids, texts)]))


def _distinct(ids: TermIds) -> TermIds:
    # Asking for the counts makes NumPy sort, which for these is many times as fast as its hashing.
    return np.unique(ids, return_counts=True)[0]


def _rarity(counts: np.ndarray, total: int) -> np.ndarray:
    rarity: np.ndarray = (np.log((total + 1) / (counts + 1)) + 0.5) / (np.log(total + 1) + 0.5)
    return rarity


def _unit_rows(matrix: Matrix) -> Matrix:
    sizes = np.diff(matrix.indptr)
    lengths = np.sqrt(np.bincount(np.repeat(np.arange(len(sizes)), sizes), matrix.data**2, len(sizes)))
    matrix.data /= np.repeat(np.maximum(lengths, 1e-12), sizes)
    return matrix


def _telling_weights(
    support: Matrix, batches: Iterable[tuple[Matrix, np.ndarray]], random: np.random.Generator
) -> Matrix:
    """Softmax regression on the centroids' own entries: it learns what tells a section from its neighbours."""
    size = support.shape[0]
    weights = Matrix(support.T, copy=True)
    weights.sort_indices()
    weights.data[:] = 0
    keys = np.repeat(np.arange(weights.shape[0], dtype=np.int64), np.diff(weights.indptr)) * size + weights.indices
    squares = np.full(len(keys), 1e-4, dtype=np.float32)
    for terms, shares in batches:
        terms.data *= 2 * (random.random(terms.nnz) < 0.5)  # dropout
        terms.eliminate_zeros()
        errors = softmax((terms @ weights).toarray(), axis=1) - shares
        gradient = Matrix(terms.T @ Matrix(errors * (np.abs(errors) > 2e-3))).sorted_indices().tocoo()
        places, known = lookup(keys, gradient.row.astype(np.int64) * size + gradient.col)
        places, steps = places[known], gradient.data[known]
        squares[places] += steps**2
        weights.data[places] -= 0.7 * steps / np.sqrt(squares[places])  # AdaGrad
    # Scaled to about the size of a cosine, like the other evidence.
    return Matrix(weights.T) / 30
