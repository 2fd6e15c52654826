"""Score the stretches of a draft, each on its own."""

from collections.abc import Callable, Container
from functools import partial

from pincite.common.memo import Memo
from pincite.common.progress import Progress
from pincite.law.draft import Draft, Passage
from pincite.library import Library
from pincite.packs.loading import Pack
from pincite.suggesting.provisions.evidence import EvidenceGatherer
from pincite.suggesting.provisions.layers import Layer, ScoredPassage, cut_layers
from pincite.suggesting.provisions.scorer import Scored, Scorer
from pincite.suggesting.query import Query
from pincite.text.terms import Floats

# Token vectors spare the highlights a second pass of the encoder, but take some 300 bytes a character.
_LONGEST_WITH_TOKENS_KEPT = 100_000


class PassageScorer:
    """Encodes passages, gathers their evidence and scores it."""

    def __init__(self, pack: Pack, library: Library | None, encode_law: Callable[[str], Floats]) -> None:
        manifest = pack.manifest
        self._encoder = pack.encoder
        self._gatherer = EvidenceGatherer(
            pack.contents.index, manifest.scorer_features, manifest.law, library, encode_law
        )
        self._pack_scorer = Scorer(pack.contents.group("scorer"))
        self._library_scorer = Scorer(pack.contents.group("library_scorer"))

    def score_draft(self, draft: Draft, progress: Progress, memo: Memo) -> list[Layer]:
        """Score each layer of a draft. A stretch that the memo has seen is not scored again."""
        keep_tokens = len(draft.text) <= _LONGEST_WITH_TOKENS_KEPT
        cut = cut_layers(draft, self._gatherer.features.confidence)
        total = sum(map(len, cut))
        done = 0
        layers = []
        for passages in cut:
            layer = []
            for passage in passages:
                key = (passage.words.text, passage.repeated)
                query, scored = memo.recall(key, partial(self._score, passage, keep_tokens))
                layer.append(ScoredPassage(passage, query, scored))
                done += 1
                progress("Analyzing", done, total)
            layers.append(layer)
        return layers

    def score_unless_cited(self, passage: Passage, cited: Container[str]) -> ScoredPassage:
        """Score a passage, and spare the search if the pack's best candidate is among those `cited`."""
        query = self._query(passage, keep_tokens=False)
        if cited and self._gatherer.library:
            scored = self._by_pack(query)
            if len(scored.scores) and scored.evidence.provisions[scored.scores.argmax()] in cited:
                return ScoredPassage(passage, query, scored)
        return ScoredPassage(passage, query, self._by_library(query))

    def _score(self, passage: Passage, keep_tokens: bool) -> tuple[Query, Scored]:
        query = self._query(passage, keep_tokens)
        # Searching is the slow part, so it is spared for words that were searched already.
        return query, self._by_pack(query) if passage.repeated else self._by_library(query)

    def _query(self, passage: Passage, keep_tokens: bool) -> Query:
        tokens = self._encoder.tokens(passage.words.text)
        vector = self._encoder.pooled(tokens)
        return Query.of(passage.words.text, vector, self._gatherer.index, tokens if keep_tokens else None)

    def _by_pack(self, query: Query) -> Scored:
        return self._pack_scorer.score(self._gatherer.gather(query, search=False))

    def _by_library(self, query: Query) -> Scored:
        if self._gatherer.library is None:
            return self._by_pack(query)
        return self._library_scorer.score(self._gatherer.gather(query, search=True))
