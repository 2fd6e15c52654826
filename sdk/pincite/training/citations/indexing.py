"""Build what a pack knows of each section from a tuned encoder and learnt term weights."""

from functools import cached_property

import numpy as np

from pincite.datasets.passages import fingerprint
from pincite.law.cases.records import Case
from pincite.packs.index import Ints, Prototypes, SectionIndex, unit
from pincite.text.terms import Floats, key_terms
from pincite.training.citations.examples import Examples
from pincite.training.citations.prototypes import UNMATCHED, Clustered, cluster
from pincite.training.citations.store import CitingPassage
from pincite.training.citations.term_weights import TermWeights, learn_term_weights
from pincite.training.encoder import TunableEncoder
from pincite.training.regression import logistic
from pincite.training.run import Run
from pincite.training.settings import Settings

# One passage in this many joins the fact patterns as an example of federal text.
_FEDERAL_PASSAGE_STEP = 5
_DIRECTION_PENALTY = 5e-5


class IndexBuilder:
    """Every process of a run makes one, and shares the encoding. Only the main process need `build`."""

    def __init__(self, encoder: TunableEncoder, examples: Examples, settings: Settings, run: Run) -> None:
        self._encoder = encoder
        self._examples = examples
        self._settings = settings
        self._run = run
        self._random = np.random.default_rng(settings.seed)
        self._passages = encoder.encode([item.text for item in examples.precedents], run, "Encoding precedents")
        self._provisions = encoder.encode([row.opening for row in examples.sections], run, "Encoding provisions")
        self._precedents = self._cluster(self._passages, examples.numbered(item.labels for item in examples.precedents))

    def build(self, examples: Examples) -> SectionIndex:
        """Return the index. `examples` may hold more patterns than the encoder was tuned on."""
        patterns = self._encoder.encode([row.text for row in examples.patterns])
        pattern_labels = examples.numbered(row.labels for row in examples.patterns)
        is_federal = np.array([bool(row.labels) for row in examples.patterns], dtype=bool)
        federal = np.concatenate([patterns[is_federal], self._passages[::_FEDERAL_PASSAGE_STEP]])
        cases, precedent_cases = self._cases()
        return SectionIndex(
            code=frozenset(examples.code),
            ids=[row.id for row in examples.sections],
            headings=[row.heading for row in examples.sections],
            case_counts=self._terms.case_counts,
            provisions=self._provisions,
            precedents=self._prototypes(self._precedents),
            precedent_cases=precedent_cases,
            fingerprints=np.array([fingerprint(source.text) if source else 0 for source in self._sources]),
            key_terms=self._key_terms,
            cases=cases,
            examples=self._prototypes(self._cluster(patterns, pattern_labels)),
            outside=patterns[~is_federal],
            federal_direction=_direction(federal, patterns[~is_federal]),
            terms=self._terms.table(examples),
        )

    @cached_property
    def _terms(self) -> TermWeights:
        return learn_term_weights(self._examples, self._random, self._run.progress)

    @cached_property
    def _sources(self) -> list[CitingPassage | None]:
        """For each precedent prototype, the real passage that it is."""
        passages = self._examples.precedents
        return [None if row == UNMATCHED else passages[row] for row in self._precedents.sources]

    @cached_property
    def _key_terms(self) -> list[str]:
        vocabulary = self._terms.vocabulary
        return [",".join(key_terms(source.text, vocabulary)) if source else "" for source in self._sources]

    def _cases(self) -> tuple[list[Case], Ints]:
        """The distinct cases, and each precedent prototype's place among them."""
        places: dict[Case, int] = {}
        precedent_cases = np.full(len(self._sources), UNMATCHED, dtype=np.int64)
        for row, source in enumerate(self._sources):
            if source:
                precedent_cases[row] = places.setdefault(source.case, len(places))
        return list(places), precedent_cases

    def _cluster(self, vectors: Floats, labels: list[list[int]]) -> Clustered:
        settings = self._settings
        return cluster(vectors, labels, settings.shipped_clusters, settings.least_projection_cosine, self._random)

    def _prototypes(self, found: Clustered) -> Prototypes:
        starts = np.searchsorted(found.sections, np.arange(len(self._provisions) + 1))
        return Prototypes(found.vectors, starts)


def _direction(federal: Floats, outside: Floats) -> Floats:
    """The unit vector that best tells federal texts from the others; zeros if there are no others."""
    truth = np.arange(len(federal) + len(outside)) < len(federal)
    weights = logistic(np.concatenate([federal, outside]), truth, _DIRECTION_PENALTY, balanced=True)
    return unit(weights[:-1])
