"""Learn which terms are evidence for which sections."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.special import softmax

from pincite.progress import Progress
from pincite.ranking.index import TermTable
from pincite.text.terms import Floats, TermIds, Vocabulary, lookup, stem_ids, term_ids
from pincite.training.examples import Examples

Matrix: TypeAlias = sparse.csr_array

_FOCUS_WEIGHT = 0.7
_STATUTE_WEIGHT = 0.8
_FLATTENING = 0.8
_TERMS_A_ROOT_CASE = 250
_STATUTE_TERMS = 120
_EPOCHS = 3


class TermLearner:
    """Everything that comes from opinions and statute text is learnt once; patterns are added by `table`."""

    def __init__(self, examples: Examples, random: np.random.Generator, progress: Progress) -> None:
        texts = [item.passage.text for item in examples.cited]
        passages = _stems(texts, progress, "Reading the passages' words")
        statutes = _stems([f"{row.heading}\n{row.text}" for row in examples.sections], progress, "Reading the Code")
        patterns = [stem_ids(row.text) for row in examples.patterns + examples.dev_patterns if row.labels]
        self._size = len(examples.sections)
        cases = np.unique([item.case.case_id for item in examples.cited], return_inverse=True)[1]
        labels = examples.numbered(item.passage.labels for item in examples.cited)
        self.case_counts = np.bincount(
            [section for section, _ in {(s, case) for row, case in zip(labels, cases, strict=True) for s in row}],
            minlength=self._size,
        )
        shares = _shares(labels, cases, [item.passage.in_full for item in examples.cited], self._size)
        self.vocabulary = _vocabulary(passages, statutes, patterns, cases, shares)

        focuses = [stem_ids(item.passage.text[slice(*item.passage.focus)]) for item in examples.cited]
        by_passage = _unit_rows(self._matrix(passages) + _FOCUS_WEIGHT * self._matrix(focuses))
        by_statute = self._matrix(statutes)
        centroids = _unit_rows((_unit_rows(shares @ by_passage) + _STATUTE_WEIGHT * by_statute).power(_FLATTENING))
        self._cases = _pruned(centroids, _TERMS_A_ROOT_CASE * np.sqrt(1 + self.case_counts))
        self._statutes = _pruned(by_statute, np.full(self._size, _STATUTE_TERMS))
        self._telling = _telling_weights(self._cases, by_passage, shares, random, progress)

    def table(self, examples: Examples) -> TermTable:
        patterns = [row for row in examples.patterns if row.labels]
        labels = examples.numbered(row.labels for row in patterns)
        shares = _shares(labels, np.arange(len(labels)), [True] * len(labels), self._size)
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

    def _matrix(self, texts: Sequence[TermIds]) -> Matrix:
        vectors = (self.vocabulary.vector(stems) for stems in texts)
        return _rows(((vector.ids, vector.weights) for vector in vectors), self.vocabulary.ids)


def _stems(texts: Sequence[str], progress: Progress, step: str) -> list[TermIds]:
    stems = []
    for text in texts:
        stems.append(stem_ids(text))
        progress(step, len(stems), len(texts))
    return stems


def _rows(rows: Iterable[tuple[TermIds, Floats]], ids: TermIds) -> Matrix:
    columns, values = [np.zeros(0, dtype=np.int32)], [np.zeros(0, dtype=np.float32)]
    for row_ids, weights in rows:
        places, known = lookup(ids, row_ids)
        columns.append(places[known].astype(np.int32))
        values.append(weights[known])
    starts = np.cumsum([len(row) for row in columns])
    return Matrix((np.concatenate(values), np.concatenate(columns), starts), shape=(len(starts) - 1, len(ids)))


def _shares(labels: list[list[int]], cases: np.ndarray, in_full: list[bool], size: int) -> Matrix:
    """Section by passage: what each passage counts for, so that no one long opinion speaks for a section."""
    pairs = [(section, row) for row, sections in enumerate(labels) for section in sections]
    repeats = Counter((section, cases[row]) for section, row in pairs)
    values = [(1 if in_full[row] else 0.5) / (repeats[s, cases[row]] * len(labels[row])) ** 0.5 for s, row in pairs]
    places = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    return Matrix((values, tuple(places)), shape=(size, len(labels)), dtype=np.float32)


def _vocabulary(
    passages: list[TermIds], statutes: list[TermIds], patterns: list[TermIds], cases: np.ndarray, shares: Matrix
) -> Vocabulary:
    """A term tells more the fewer the cases and the fewer the sections that it occurs with."""
    groups = [[np.unique(term_ids(stems)) for stems in texts] for texts in (passages, statutes, patterns)]
    ids = np.unique(np.concatenate([row for group in groups for row in group]))
    in_passage, in_statute, in_pattern = (
        _rows(((row, np.ones(len(row), dtype=np.float32)) for row in group), ids) for group in groups
    )
    by_case = Matrix((np.ones(len(cases), dtype=np.float32), (cases, np.arange(len(cases)))))
    case_counts = ((by_case @ in_passage) > 0).sum(0)
    section_counts = ((shares @ in_passage + in_statute) > 0).sum(0)
    weights = np.sqrt(_rarity(case_counts, by_case.shape[0]) * _rarity(section_counts, shares.shape[0]))
    # What only one case says, such as a party's name, is no evidence.
    kept = (case_counts + in_statute.sum(0) >= 2) | (in_pattern.sum(0) > 0)
    return Vocabulary(ids[kept], (np.round(weights[kept] * 255) / 255).astype(np.float32))


def _rarity(counts: np.ndarray, total: int) -> np.ndarray:
    rarity: np.ndarray = (np.log((total + 1) / (counts + 1)) + 0.5) / (np.log(total + 1) + 0.5)
    return rarity


def _unit_rows(matrix: Matrix) -> Matrix:
    lengths = np.maximum(np.sqrt(matrix.power(2).sum(1)), 1e-12)
    return Matrix(sparse.diags_array(1 / lengths) @ matrix, dtype=np.float32)


def _pruned(matrix: Matrix, limits: np.ndarray) -> Matrix:
    matrix = matrix.copy()
    for row, limit in enumerate(limits.astype(int)):
        weights = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        if len(weights) > limit:
            weights[np.argpartition(-weights, limit)[limit:]] = 0
    matrix.eliminate_zeros()
    return matrix


def _telling_weights(
    support: Matrix, passages: Matrix, shares: Matrix, random: np.random.Generator, progress: Progress
) -> Matrix:
    """Softmax regression on the centroids' own entries: it learns what tells a section from its neighbours."""
    size = support.shape[0]
    weights = Matrix(support.T, copy=True)
    weights.sort_indices()
    weights.data[:] = 0
    keys = np.repeat(np.arange(weights.shape[0], dtype=np.int64), np.diff(weights.indptr)) * size + weights.indices
    squares = np.full(len(keys), 1e-4, dtype=np.float32)
    targets = Matrix(shares.T)
    chances = targets.sum(1)
    for epoch in range(_EPOCHS):
        progress("Learning telling words", epoch, _EPOCHS)
        rows = random.permutation(np.flatnonzero(random.random(len(chances)) < chances))
        for batch in np.array_split(rows, len(rows) // 256 + 1):
            terms = passages[batch]
            terms.data *= 2 * (random.random(terms.nnz) < 0.5)  # dropout
            terms.eliminate_zeros()
            errors = softmax((terms @ weights).toarray(), axis=1) - targets[batch].toarray() / chances[batch, None]
            gradient = Matrix(terms.T @ Matrix(errors * (np.abs(errors) > 2e-3))).sorted_indices().tocoo()
            places, known = lookup(keys, gradient.row.astype(np.int64) * size + gradient.col)
            places, steps = places[known], gradient.data[known]
            squares[places] += steps**2
            weights.data[places] -= 0.7 * steps / np.sqrt(squares[places])  # AdaGrad
    progress("Learning telling words", _EPOCHS, _EPOCHS)
    # Scaled to about the size of a cosine, like the other evidence.
    return Matrix(weights.T) / 30
