"""The meta-model's features, in the paper's groups, and one more for neighbouring words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import numpy as np
from sklearn.decomposition import PCA

from pincite.attribution.classifiers import Classified
from pincite.attribution.methods import MEMBERS
from pincite.suggesting.word_parts import top_share
from pincite.text.terms import Floats
from pincite.text.words import is_negation

Tagger = Callable[[list[str]], list[str]]
"""From a text's words to their parts of speech."""

GROUPS = ("attributions", "attention", "embeddings", "linguistic", "prediction", "neighbours")

_DIMENSIONS = 10
_TAG_COLUMNS = 40
_MOST_FITTED_WORDS = 4000


def english_tags(words: list[str]) -> list[str]:
    """Brill's tagger, as TextBlob ships it."""
    from textblob.en import parser

    return [tag for _, tag in parser.find_tags([word.strip('.,;:!?"()') or word for word in words])]


@dataclass(frozen=True)
class Featurizer:
    pca: PCA
    umap: Callable[[Floats], Floats]
    frequencies: dict[str, int]
    tagger: Tagger

    @classmethod
    def fit(cls, texts: Sequence[Classified], tagger: Tagger, seed: int) -> "Featurizer":
        """On the training documents alone."""
        from umap.umap_ import UMAP  # slow to import

        vectors = np.concatenate([text.states[1] for text in texts])
        sample = np.random.default_rng(seed).permutation(vectors)[:_MOST_FITTED_WORDS]
        umap = UMAP(
            n_components=_DIMENSIONS,
            metric="cosine",
            n_epochs=100,
            random_state=seed,
            n_jobs=1,
            compatibility_layout=True,
        ).fit(sample)
        words, counts = np.unique([word for text in texts for word in _words(text)], return_counts=True)
        return cls(
            PCA(_DIMENSIONS, random_state=seed).fit(vectors),
            umap.transform,
            dict(zip(words, counts, strict=True)),
            tagger,
        )

    def groups(self, texts: Sequence[Classified]) -> dict[str, Floats]:
        """A row for each word of each text."""
        vectors = np.concatenate([text.states[1] for text in texts])
        own = [self._of(text) for text in texts]
        groups = {name: np.concatenate([each[name] for each in own]).astype(np.float32) for name in own[0]}
        return groups | {"embeddings": np.column_stack([self.pca.transform(vectors), self.umap(vectors)])}

    def _of(self, text: Classified) -> dict[str, np.ndarray]:
        words, (attention, vectors, pieces) = _words(text), text.states
        scores = [text.attributor.scores(name) for name in (*MEMBERS, "weighted-ensemble")]
        scaled = [own / (np.abs(own).max() or 1) for own in scores]
        tags = np.eye(_TAG_COLUMNS)[
            [
                crc32(tag.encode()) % _TAG_COLUMNS
                for tag in self.tagger([text.text[slice(*span)] for span in text.words])
            ]
        ]
        rarity = -np.log1p([self.frequencies.get(word, 0) for word in words])
        negation, closes = (
            [is_negation(word) for word in words],
            [not text.text[end - 1].isalnum() for _, end in text.words],
        )
        shape: list[Any] = [
            rarity,
            np.arange(len(words)) / len(words),
            list(map(len, words)),
            pieces > 1,
            closes,
            negation,
        ]
        passed_on = np.pad(
            np.column_stack([scaled[-1], attention, rarity, negation, closes, self.pca.transform(vectors)[:, :3]]),
            ((2, 2), (0, 0)),
        )
        return {
            "attributions": np.column_stack([*scores, *scaled, *(top_share(own, 0.25) for own in scores)]),
            "attention": attention,
            "linguistic": np.column_stack([tags, *shape]),
            "prediction": np.tile([text.label, text.confidence, np.log(len(words))], (len(words), 1)),
            "neighbours": np.column_stack([passed_on[step : step + len(words)] for step in (0, 1, 3, 4)]),
        }


def _words(text: Classified) -> list[str]:
    return [text.text[start:end].lower().strip('.,;:!?"()') for start, end in text.words]
