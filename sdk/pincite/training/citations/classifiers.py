"""Learn to tell texts that raise federal law, and texts that raise only state law, from all others."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from pincite.packs.index import TextClassifier
from pincite.text.terms import Floats, TermIds, TermVector, Vocabulary, lookup, stem_ids

_FEWEST_TEXTS_A_TERM = 2
_INVERSE_PENALTY = 10
# A term's weight in a text is small beside a vector's parts, so without this the penalty would fall mostly on terms.
_TERM_SCALE = 2
_LEAST_TERM_WEIGHT = 0.05


def fit_classifiers(
    texts: Sequence[str], vectors: Floats, vocabulary: Vocabulary, classes: dict[str, np.ndarray]
) -> dict[str, TextClassifier]:
    """Return a classifier for each class, given which texts are of it. A class of all or none of them gets none."""
    learnable = {name: truth for name, truth in classes.items() if truth.any() and not truth.all()}
    if not learnable:
        return {}
    term_ids, terms = _term_rows([vocabulary.vector(stem_ids(text)) for text in texts])
    inputs = sparse.hstack([sparse.csr_matrix(vectors), _TERM_SCALE * terms], format="csr")
    classifiers = {}
    for name, truth in learnable.items():
        model = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", solver="liblinear", random_state=0)
        model.fit(inputs, truth)
        for_vector, for_terms = np.split(model.coef_[0].astype(np.float32), [vectors.shape[1]])
        for_terms *= _TERM_SCALE
        is_kept = np.abs(for_terms) >= _LEAST_TERM_WEIGHT
        direction = np.append(for_vector, model.intercept_).astype(np.float32)
        classifiers[name] = TextClassifier(direction, TermVector(term_ids[is_kept], for_terms[is_kept]))
    return classifiers


def _term_rows(texts: list[TermVector]) -> tuple[TermIds, sparse.csr_matrix]:
    """The terms that recur, and a row of their weights for each text."""
    ids = np.concatenate([text.ids for text in texts])
    weights = np.concatenate([text.weights for text in texts])
    rows = np.repeat(np.arange(len(texts)), [len(text.ids) for text in texts])
    distinct, counts = np.unique(ids, return_counts=True)
    recurring = distinct[counts >= _FEWEST_TEXTS_A_TERM]
    columns, is_recurring = lookup(recurring, ids)
    entries = (weights[is_recurring], (rows[is_recurring], columns[is_recurring]))
    return recurring, sparse.csr_matrix(entries, shape=(len(texts), len(recurring)))
