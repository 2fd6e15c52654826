"""Build what a pack knows of each section from a tuned encoder and learnt term weights."""

from functools import cached_property

import numpy as np

from pincite.datasets.passages import fingerprint
from pincite.law.cases.records import Case
from pincite.packs.index import Prototypes, SectionIndex, unit
from pincite.text.terms import Floats, key_terms
from pincite.training.citations.examples import Examples
from pincite.training.citations.prototypes import UNMATCHED, Clustered, cluster
from pincite.training.citations.term_weights import TermLearner
from pincite.training.encoder import TunableEncoder
from pincite.training.regression import logistic
from pincite.training.run import Run
from pincite.training.settings import Settings


class IndexBuilder:
    """Every process of a run makes one, and shares the encoding. Only the first need `build`."""

    def __init__(self, encoder: TunableEncoder, examples: Examples, settings: Settings, run: Run) -> None:
        self._encoder, self._settings, self._examples, self._progress = encoder, settings, examples, run.progress
        self._random = np.random.default_rng(settings.seed)
        self._passages = encoder.encode([item.text for item in examples.precedents], run, "Encoding precedents")
        self._provisions = encoder.encode([row.opening for row in examples.sections], run, "Encoding provisions")
        self._precedents = self._cluster(self._passages, examples.numbered(item.labels for item in examples.precedents))
        self._sources = [None if row == UNMATCHED else examples.precedents[row] for row in self._precedents.sources]

    @cached_property
    def _terms(self) -> TermLearner:
        return TermLearner(self._examples, self._random, self._progress)

    @cached_property
    def _key_terms(self) -> list[str]:
        return [",".join(key_terms(item.text, self._terms.vocabulary)) if item else "" for item in self._sources]

    def build(self, examples: Examples) -> SectionIndex:
        """`examples` may hold more patterns than the encoder was tuned on."""
        patterns = self._encoder.encode([row.text for row in examples.patterns])
        federal = np.array([bool(row.labels) for row in examples.patterns], dtype=bool)
        cases: dict[Case, int] = {}
        case_numbers = [cases.setdefault(item.case, len(cases)) if item else UNMATCHED for item in self._sources]
        pattern_labels = examples.numbered(row.labels for row in examples.patterns)
        return SectionIndex(
            code=frozenset(examples.code),
            ids=[row.id for row in examples.sections],
            headings=[row.heading for row in examples.sections],
            case_counts=self._terms.case_counts,
            provisions=self._provisions,
            precedents=self._prototypes(self._precedents),
            precedent_cases=np.array(case_numbers, dtype=np.int64),
            fingerprints=np.array([fingerprint(item.text) if item else 0 for item in self._sources]),
            key_terms=self._key_terms,
            cases=list(cases),
            examples=self._prototypes(self._cluster(patterns, pattern_labels)),
            outside=patterns[~federal],
            federal_direction=_direction(np.concatenate([patterns[federal], self._passages[::5]]), patterns[~federal]),
            terms=self._terms.table(examples),
        )

    def _cluster(self, vectors: Floats, labels: list[list[int]]) -> Clustered:
        settings = self._settings
        return cluster(vectors, labels, settings.shipped_clusters, settings.least_projection_cosine, self._random)

    def _prototypes(self, found: Clustered) -> Prototypes:
        return Prototypes(found.vectors, np.searchsorted(found.sections, np.arange(len(self._provisions) + 1)))


def _direction(federal: Floats, outside: Floats) -> Floats:
    if not len(outside):
        return np.zeros(federal.shape[1], dtype=np.float32)
    truth = np.arange(len(federal) + len(outside)) < len(federal)
    return unit(logistic(np.concatenate([federal, outside]), truth, 5e-5, balanced=True)[:-1])
