"""Put a trained HierBERT together with prototypes and word evidence, and weigh the three on dev cases."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from pincite.datasets.passages import fingerprint
from pincite.law.cases.records import Case
from pincite.packs.index import Prototypes, SectionIndex, TermTable, unit
from pincite.suggesting.rationales.selection import EVIDENCE, Reader, Words, regimes
from pincite.text.terms import Floats, key_terms
from pincite.training.citations.prototypes import UNMATCHED, Clustered, cluster
from pincite.training.rationales.corpus import Corpus, Example
from pincite.training.rationales.fitting import OneStretch, RationaleSettings
from pincite.training.rationales.hierbert import HierBert
from pincite.training.regression import logistic
from pincite.training.settings import Settings

_WEIGHT_PENALTY = 2.0
_PRIOR_PENALTY = 0.3
_FEWEST_TO_WEIGH = 5
_FEWEST_PROTOTYPE_WORDS = 25


def build_reader(corpus: Corpus, index: SectionIndex, words: Words, model: HierBert, masked: bool) -> Reader:
    parameters = {
        "head": model.head.weight.detach().numpy().T.copy(),
        "head_bias": model.head.bias.detach().numpy(),
        "masked": np.array(masked, dtype=np.float32),
    }
    reader = Reader(index, words, OneStretch(model).network, parameters)
    weights, priors = _weigh(np.stack([_evidence(reader, item) for item in corpus.dev]), corpus.dev)
    scope = _scope(corpus.train + corpus.dev)
    return replace(reader, parameters=parameters | {"weights": weights, "priors": priors, "scope": scope})


def _evidence(reader: Reader, example: Example) -> Floats:
    reading = reader.read(example.facts)
    values, _ = reader.evidence(reading, sparse.csr_array(reader.select(reading)[None].astype(np.float32)))
    own: Floats = values[0]
    return own


def _scope(examples: list[Example]) -> Floats:
    """Whether a text raises the Convention at all, from its longer paragraphs.

    With no example that does not, all do.
    """
    in_scope = np.array([bool(item.judgment or item.articles.any()) for item in examples])
    longer = [np.argsort(-item.facts.words)[: len(item.facts) // 3 + 1] for item in examples]
    vectors = unit(np.stack([item.facts.vectors[own].mean(0) for item, own in zip(examples, longer, strict=True)]))
    return (
        np.append(np.zeros(vectors.shape[1]), 20).astype(np.float32)
        if in_scope.all()
        else logistic(vectors, in_scope, 1e-5)
    )


def _weigh(values: Floats, examples: list[Example]) -> tuple[Floats, Floats]:
    """Weights shared by all articles and never negative, so that more evidence always means a higher score."""
    shares = regimes(np.array([item.facts.words.sum() for item in examples]))
    truth, kinds = np.stack([item.articles for item in examples]), len(EVIDENCE)
    centres = values.mean((0, 2))
    values = values - centres[:, None]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights, priors = np.split(flat.reshape(2, -1), [kinds], axis=1)
        logits = np.einsum("nk,nka->na", shares @ weights, values) + shares @ priors
        errors, spread = expit(logits) - truth, priors - priors.mean(1, keepdims=True)
        value = (np.logaddexp(0, logits) - truth * logits).sum()
        value += _WEIGHT_PENALTY * (weights**2).sum() + _PRIOR_PENALTY * (spread**2).sum()
        to_weights = shares.T @ np.einsum("na,nka->nk", errors, values) + 2 * _WEIGHT_PENALTY * weights
        return value, np.column_stack([to_weights, shares.T @ errors + 2 * _PRIOR_PENALTY * spread]).ravel()

    bounds = ([(0, None)] * kinds + [(None, None)] * truth.shape[1]) * 2
    fitted = minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x.astype(np.float32)
    weights, priors = np.split(fitted.reshape(2, -1), [kinds], axis=1)
    scarce = int(shares.sum(0).argmin())
    if shares[:, scarce].sum() < _FEWEST_TO_WEIGH:  # the dev texts are nearly all short, or all long
        weights[scarce], priors[scarce] = weights[1 - scarce], priors[1 - scarce]
    return weights, priors - (weights @ centres)[:, None]


def build_index(
    corpus: Corpus, provisions: Floats, scores: list[Floats], settings: RationaleSettings, silver: bool
) -> SectionIndex:
    """For each article alleged in a case, the paragraph that says most for it may become a prototype."""
    random = np.random.default_rng(settings.seed)
    chosen: list[tuple[Example, int, int]] = []
    for item, own in zip(corpus.train, scores, strict=True):
        merit = 0.3 * silver * item.rationales - 2.0 * (item.facts.words < _FEWEST_PROTOTYPE_WORDS)
        chosen += [(item, int((own[:, n] + merit).argmax()), int(n)) for n in np.flatnonzero(item.articles)]

    def clustered(rows: list[tuple[Example, int, int]]) -> tuple[Clustered, Prototypes]:
        vectors = np.reshape([item.facts.vectors[place] for item, place, _ in rows], (-1, provisions.shape[1]))
        found = cluster(vectors, [[n] for *_, n in rows], settings.clusters, Settings.least_projection_cosine, random)
        return found, Prototypes(found.vectors, np.searchsorted(found.sections, np.arange(len(provisions) + 1)))

    real = [row for row in chosen if row[0].judgment]
    found, precedents = clustered(real)
    cases: dict[Case, int] = {}
    numbers, texts = [], []
    for source in found.sources:
        item, place, _ = real[source]
        matched = item.judgment if source != UNMATCHED else None
        numbers.append(cases.setdefault(matched.case, len(cases)) if matched else UNMATCHED)
        texts.append(item.draft.paragraphs[place].words.text if matched else "")
    no_vectors = np.zeros((0, provisions.shape[1]), dtype=np.float32)
    return SectionIndex(
        code=frozenset(),
        ids=[article.id for article in corpus.articles],
        headings=[article.heading for article in corpus.articles],
        case_counts=np.bincount([n for *_, n in real], minlength=len(provisions)),
        provisions=provisions,
        precedents=precedents,
        precedent_cases=np.array(numbers, dtype=np.int64),
        fingerprints=np.array([fingerprint(text) for text in texts], dtype=np.int64),
        key_terms=[",".join(key_terms(text, corpus.vocabulary)) for text in texts],
        cases=list(cases),
        examples=clustered([row for row in chosen if not row[0].judgment])[1],
        outside=no_vectors,
        federal_direction=no_vectors.sum(0),
        terms=TermTable.of_vocabulary(corpus.vocabulary),
    )
