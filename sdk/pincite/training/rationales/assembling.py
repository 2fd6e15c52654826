"""Put a trained HierBERT together with prototypes and word evidence, and weigh the three on dev cases."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from pincite.datasets.passages import fingerprint
from pincite.law.cases.records import Case
from pincite.packs.index import Prototypes, SectionIndex, TermTable, unit
from pincite.suggesting.rationales.selection import EVIDENCE, RationaleModel, as_sparse_row, length_mix
from pincite.suggesting.rationales.term_evidence import WordModels
from pincite.text.terms import Floats, key_terms
from pincite.training.citations.prototypes import UNMATCHED, Clustered, cluster
from pincite.training.rationales.corpus import Corpus, Example
from pincite.training.rationales.fitting import RationaleSettings
from pincite.training.rationales.hierbert import HierBert, UnbatchedHierBert
from pincite.training.regression import logistic
from pincite.training.settings import Settings

_WEIGHT_PENALTY = 2.0
_PRIOR_PENALTY = 0.3
_FEWEST_TO_WEIGH = 5
_SCOPE_PENALTY = 1e-5
_CERTAIN_LOGIT = 20
# What counts for and against a paragraph as a prototype, beside its word score.
_RATIONALE_BONUS = 0.3
_SHORT_PARAGRAPH_PENALTY = 2.0
_FEWEST_PROTOTYPE_WORDS = 25


class _Candidate(NamedTuple):
    """A paragraph that may become a prototype of an article."""

    example: Example
    paragraph: int
    article: int


def build_model(
    corpus: Corpus, index: SectionIndex, words: WordModels, hierbert: HierBert, masked: bool
) -> RationaleModel:
    """Join the parts, and fit their weights on the dev examples."""
    parameters = {
        "head": hierbert.head.weight.detach().numpy().T.copy(),
        "head_bias": hierbert.head.bias.detach().numpy(),
        "masked": np.array(masked, dtype=np.float32),
    }
    model = RationaleModel(index, words, UnbatchedHierBert(hierbert).network, parameters)
    evidence = np.stack([_evidence(model, example) for example in corpus.dev])
    weights, priors = _fit_weights(evidence, corpus.dev)
    scope = _fit_scope(corpus.train + corpus.dev)
    return replace(model, parameters=parameters | {"weights": weights, "priors": priors, "scope": scope})


def _evidence(model: RationaleModel, example: Example) -> Floats:
    reading = model.read(example.facts)
    values, _ = model.evidence(reading, as_sparse_row(model.select(reading)))
    evidence: Floats = values[0]
    return evidence


def _fit_scope(examples: list[Example]) -> Floats:
    """A classifier of whether a text raises the Convention at all, from the longest third of its paragraphs."""
    in_scope = np.array([bool(example.judgment or example.articles.any()) for example in examples])
    means = []
    for example in examples:
        facts = example.facts
        longest = np.argsort(-facts.words)[: len(facts) // 3 + 1]
        means.append(facts.vectors[longest].mean(0))
    vectors = unit(np.stack(means))
    if in_scope.all():  # with no example that does not, every text does
        return np.append(np.zeros(vectors.shape[1]), _CERTAIN_LOGIT).astype(np.float32)
    return logistic(vectors, in_scope, _SCOPE_PENALTY)


def _fit_weights(evidence: Floats, examples: list[Example]) -> tuple[Floats, Floats]:
    """Fit the evidence's weights and the articles' priors, once for short texts and once for long ones.

    The weights are shared by all articles and never negative, so that more evidence always means a higher score.
    """
    mix = length_mix(np.array([example.facts.words.sum() for example in examples]))
    truth = np.stack([example.articles for example in examples])
    length_classes = mix.shape[1]
    centres = evidence.mean((0, 2))
    centred = evidence - centres[:, None]

    def unpack(flat: np.ndarray) -> list[np.ndarray]:
        return np.split(flat.reshape(length_classes, -1), [len(EVIDENCE)], axis=1)

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        # The axes are n for examples, k for kinds of evidence and a for articles.
        weights, priors = unpack(flat)
        logits = np.einsum("nk,nka->na", mix @ weights, centred) + mix @ priors
        spread = priors - priors.mean(1, keepdims=True)
        cross_entropy = (np.logaddexp(0, logits) - truth * logits).sum()
        penalty = _WEIGHT_PENALTY * (weights**2).sum() + _PRIOR_PENALTY * (spread**2).sum()
        errors = expit(logits) - truth
        weight_gradient = mix.T @ np.einsum("na,nka->nk", errors, centred) + 2 * _WEIGHT_PENALTY * weights
        prior_gradient = mix.T @ errors + 2 * _PRIOR_PENALTY * spread
        return cross_entropy + penalty, np.column_stack([weight_gradient, prior_gradient]).ravel()

    weight_bounds = [(0, None)] * len(EVIDENCE)
    prior_bounds = [(None, None)] * truth.shape[1]
    bounds = (weight_bounds + prior_bounds) * length_classes
    result = minimize(loss_and_gradient, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds)
    weights, priors = unpack(result.x.astype(np.float32))

    scarce = int(mix.sum(0).argmin())
    if mix[:, scarce].sum() < _FEWEST_TO_WEIGH:  # the dev texts are nearly all short, or all long
        plentiful = 1 - scarce
        weights[scarce] = weights[plentiful]
        priors[scarce] = priors[plentiful]
    return weights, priors - (weights @ centres)[:, None]


def _candidates(examples: list[Example], word_scores: list[Floats], silver: bool) -> list[_Candidate]:
    """For each article alleged in a case, the paragraph that says most for it."""
    candidates = []
    for example, scores in zip(examples, word_scores, strict=True):
        is_short = example.facts.words < _FEWEST_PROTOTYPE_WORDS
        merit = np.where(is_short, -_SHORT_PARAGRAPH_PENALTY, 0)
        if silver:
            merit += _RATIONALE_BONUS * example.rationales
        for article in np.flatnonzero(example.articles):
            paragraph = (scores[:, article] + merit).argmax()
            candidates.append(_Candidate(example, int(paragraph), int(article)))
    return candidates


def build_index(
    corpus: Corpus, provisions: Floats, word_scores: list[Floats], settings: RationaleSettings, silver: bool
) -> SectionIndex:
    """Find each article's prototypes, among the judgments and among the model-written texts."""
    random = np.random.default_rng(settings.seed)

    def clustered(candidates: list[_Candidate]) -> tuple[Clustered, Prototypes]:
        rows = [candidate.example.facts.vectors[candidate.paragraph] for candidate in candidates]
        vectors = np.reshape(rows, (-1, provisions.shape[1]))
        labels = [[candidate.article] for candidate in candidates]
        found = cluster(vectors, labels, settings.clusters, Settings.least_projection_cosine, random)
        starts = np.searchsorted(found.sections, np.arange(len(provisions) + 1))
        return found, Prototypes(found.vectors, starts)

    candidates = _candidates(corpus.train, word_scores, silver)
    from_judgments = [candidate for candidate in candidates if candidate.example.judgment]
    model_written = [candidate for candidate in candidates if not candidate.example.judgment]
    found, precedents = clustered(from_judgments)
    _, examples = clustered(model_written)

    cases: dict[Case, int] = {}
    case_numbers = []
    texts = []
    for source in found.sources:
        if source == UNMATCHED:
            case_numbers.append(UNMATCHED)
            texts.append("")
            continue
        example, paragraph, _ = from_judgments[source]
        assert example.judgment
        case_numbers.append(cases.setdefault(example.judgment.case, len(cases)))
        texts.append(example.draft.paragraphs[paragraph].words.text)

    no_vectors = np.zeros((0, provisions.shape[1]), dtype=np.float32)
    return SectionIndex(
        code=frozenset(),
        ids=[article.id for article in corpus.articles],
        headings=[article.heading for article in corpus.articles],
        case_counts=np.bincount([candidate.article for candidate in from_judgments], minlength=len(provisions)),
        provisions=provisions,
        precedents=precedents,
        precedent_cases=np.array(case_numbers, dtype=np.int64),
        fingerprints=np.array([fingerprint(text) for text in texts], dtype=np.int64),
        key_terms=[",".join(key_terms(text, corpus.vocabulary)) for text in texts],
        cases=list(cases),
        examples=examples,
        outside=no_vectors,
        federal_direction=no_vectors.sum(0),
        terms=TermTable.of_vocabulary(corpus.vocabulary),
    )
