"""Fit the scorers and the confidence model on texts that the index has not seen, as inference would read them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from statistics import fmean

import numpy as np

from pincite.common.progress import Progress
from pincite.datasets.records import LabelledText
from pincite.law.draft import Draft, Passage
from pincite.library import Library
from pincite.packs.contents import grouped
from pincite.packs.features import FORMAT_1_FEATURES, Confidence
from pincite.packs.index import SectionIndex
from pincite.suggesting.provisions.confidence import CANDIDATE_TRAITS, DRAFT_TRAITS, DraftEvidence, draft_evidence
from pincite.suggesting.provisions.evidence import Evidence, EvidenceGatherer
from pincite.suggesting.provisions.layers import ScoredPassage, cut_layers
from pincite.suggesting.provisions.scorer import Scored, Scorer
from pincite.suggesting.query import Query
from pincite.text.terms import Floats
from pincite.training.citations.confidence import fit_confidence
from pincite.training.citations.cutting import LAW
from pincite.training.citations.examples import Examples
from pincite.training.citations.mixtures import mixed_drafts
from pincite.training.citations.scoring import Pair, fit_library_scorer, fit_scorer
from pincite.training.citations.starting import Encoder

CONFIDENCE = Confidence(
    candidate_traits=CANDIDATE_TRAITS,
    draft_traits=DRAFT_TRAITS,
    fewest_group_words=12,
    most_groups=6,
    most_words_by_sentence=1500,
    most_counted=20,
    largest_logit=10,
)
FEATURES = FORMAT_1_FEATURES.model_copy(
    update={
        "section_traits": (*FORMAT_1_FEATURES.section_traits, "is_constitution", "is_rule", "is_regulation"),
        "scope_traits": (*FORMAT_1_FEATURES.scope_traits, "federal_logit", "state_law_logit"),
        "confidence": CONFIDENCE,
    }
)
"""What a new pack is fitted on."""

_LAW_TEXTS_KEPT = 4096
# A search of the library takes ten times as long as all else.
_MOST_SEARCHED = 700
# A long draft and a brief's paragraphs are scored without their sentences, so one draft in this many is too.
_ONE_WITHOUT_SENTENCES_IN = 3
# Whole stories are few, and the most like what users bring, so each is counted this many times more.
_STORY_REPEATS = 4
_FEWEST_STORY_WORDS = 100


@dataclass(frozen=True)
class Fitted:
    """The small models' parameters, and their dev scores."""

    parameters: dict[str, Floats]
    scores: dict[str, float]


class Fitting:
    """It keeps each text's evidence, since the drafts share their paragraphs and sentences."""

    def __init__(self, index: SectionIndex, encoder: Encoder, seed: int, progress: Progress) -> None:
        self._index = index
        self._encoder = encoder
        self._seed = seed
        self._progress = progress
        encode_law = lru_cache(maxsize=_LAW_TEXTS_KEPT)(lambda text: encoder.encode([text])[0])
        self._gatherer = EvidenceGatherer(index, FEATURES, LAW, None, encode_law)
        self._read: dict[str, tuple[Query, Evidence]] = {}

    def fit(self, examples: Examples, library: Library) -> Fitted:
        """Fit all three on the dev passages, the dev patterns and the dev stories."""
        short = examples.dev + examples.dev_patterns
        pairs = self.pairs(short)
        scorer = fit_scorer(pairs, self._seed)
        searched = self.searched_pairs(short, library)
        library_scorer = fit_library_scorer(searched, scorer, self._seed)
        drafts = self.draft_pairs(self.drafts(examples), scorer)
        confidence = fit_confidence(drafts + _stories_among(drafts, examples) * _STORY_REPEATS, CONFIDENCE, self._seed)

        commonest = self._index.ids[self._index.case_counts.argmax()]
        scores = {
            "dev_hit_at_1": _hit_at_1(scorer, pairs),
            "dev_hit_at_1_with_library": _hit_at_1(library_scorer, searched),
            "dev_hit_at_1_of_the_commonest_section": fmean(commonest in row.labels for row in short if row.labels),
        }
        parameters = grouped(
            scorer=scorer.parameters, library_scorer=library_scorer.parameters, confidence=confidence.parameters
        )
        return Fitted(parameters, scores)

    def pairs(self, rows: list[LabelledText]) -> list[Pair]:
        """Return each text with its evidence from the pack alone."""
        self._read_all([row.text for row in rows], "Fitting the scorer")
        return [(self._read[row.text][1], row) for row in rows]

    def searched_pairs(self, rows: list[LabelledText], library: Library) -> list[Pair]:
        """Return a sample of the labelled texts, each with its evidence from the pack and the library."""
        labelled = [row for row in rows if row.labels]
        sample = np.random.default_rng(self._seed).permutation(len(labelled))[:_MOST_SEARCHED]
        gatherer = replace(self._gatherer, library=library)
        pairs = []
        for place in sample:
            query, _ = self._read[labelled[place].text]
            evidence = gatherer.gather(query, search=True)
            # The scorer reads none of the library's passages, and they would fill the memory.
            pairs.append((replace(evidence, passages=[]), labelled[place]))
            self._progress("Fitting the scorer for a library", len(pairs), len(sample))
        return pairs

    def drafts(self, examples: Examples) -> list[LabelledText]:
        """Return the texts to fit the confidence model on."""
        vectors = self._encoder.encode([row.text for row in examples.dev_patterns])
        mixed = mixed_drafts(examples.dev, examples.dev_patterns, vectors, self._seed)
        return examples.dev + examples.dev_patterns + examples.dev_stories + mixed

    def draft_pairs(self, rows: list[LabelledText], scorer: Scorer) -> list[tuple[DraftEvidence, LabelledText]]:
        """Return each text with the confidence model's inputs for it."""
        cuts = list(_cuts(rows))
        texts = []
        for layers, _ in cuts:
            for layer in layers:
                texts += [passage.words.text for passage in layer]
        self._read_all(texts, "Fitting the confidence")

        @cache
        def score(text: str) -> tuple[Query, Scored]:
            query, evidence = self._read[text]
            return query, scorer.score(evidence)

        def score_layer(layer: list[Passage]) -> list[ScoredPassage]:
            return [ScoredPassage(passage, *score(passage.words.text)) for passage in layer]

        pairs = []
        for layers, row in cuts:
            if evidence := draft_evidence(list(map(score_layer, layers)), CONFIDENCE):
                pairs.append((evidence, row))
        return pairs

    def _read_all(self, texts: list[str], step: str) -> None:
        unread = [text for text in dict.fromkeys(texts) if text not in self._read]
        for done, (text, vector) in enumerate(zip(unread, self._encoder.encode(unread), strict=True), start=1):
            query = Query.of(text, vector, self._index)
            self._read[text] = (query, self._gatherer.gather(query, search=False))
            self._progress(step, done, len(unread))


def _cuts(rows: list[LabelledText]) -> Iterator[tuple[list[list[Passage]], LabelledText]]:
    for place, row in enumerate(rows):
        if row.text.strip():  # a text that was all citations has nothing left
            with_sentences = place % _ONE_WITHOUT_SENTENCES_IN != 0
            yield cut_layers(Draft.read(row.text), CONFIDENCE if with_sentences else None), row


def _stories_among(
    drafts: list[tuple[DraftEvidence, LabelledText]], examples: Examples
) -> list[tuple[DraftEvidence, LabelledText]]:
    """The long drafts that were written whole, and neither cut from an opinion nor joined together."""
    written = examples.dev_stories + examples.dev_patterns
    stories = {row.text for row in written if len(row.text.split()) >= _FEWEST_STORY_WORDS}
    return [(evidence, row) for evidence, row in drafts if row.text in stories]


def _hit_at_1(scorer: Scorer, pairs: list[Pair]) -> float:
    hits = []
    for evidence, row in pairs:
        if row.labels:
            hits.append(evidence.provisions[scorer.score(evidence).scores.argmax()] in row.labels)
    return fmean(hits)
