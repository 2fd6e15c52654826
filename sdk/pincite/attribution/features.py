"""The meta-model's features, in the paper's groups, and one more for neighbouring words."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from sklearn.decomposition import PCA

from pincite.attribution.classifiers import Classified
from pincite.attribution.methods import MEMBERS
from pincite.attribution.neighbours import neighbour_rows
from pincite.attribution.sampling import max_abs_scaled
from pincite.suggesting.word_parts import top_share
from pincite.text.terms import Floats
from pincite.text.words import is_negation

Tagger = Callable[[list[str]], list[str]]
"""From a text's words to their parts of speech."""

GROUPS = ("attributions", "attention", "embeddings", "linguistic", "prediction", "neighbours")

_DIMENSIONS = 10
_TAG_COLUMNS = 40
_MOST_FITTED_WORDS = 4000
_NEIGHBOUR_DIMENSIONS = 3
_TOP_SHARE = 0.25
_PUNCTUATION = '.,;:!?"()'


def english_tags(words: list[str]) -> list[str]:
    """Brill's tagger, as TextBlob ships it."""
    from textblob.en import parser

    bare_words = [word.strip(_PUNCTUATION) or word for word in words]
    return [tag for _, tag in parser.find_tags(bare_words)]


@dataclass(frozen=True)
class Featurizer:
    """Describes each word of a classified text, for the meta-model."""

    pca: PCA
    umap: Callable[[Floats], Floats]
    frequencies: dict[str, int]
    tagger: Tagger

    @classmethod
    def fit(cls, texts: Sequence[Classified], tagger: Tagger, seed: int) -> "Featurizer":
        """Learn the projections and the word counts. Give it the training documents alone."""
        from umap.umap_ import UMAP  # slow to import

        vectors = _word_vectors(texts)
        sample = np.random.default_rng(seed).permutation(vectors)[:_MOST_FITTED_WORDS]
        umap = UMAP(
            n_components=_DIMENSIONS,
            metric="cosine",
            n_epochs=100,
            random_state=seed,
            n_jobs=1,
            compatibility_layout=True,
        ).fit(sample)
        pca = PCA(_DIMENSIONS, random_state=seed).fit(vectors)
        frequencies = Counter(word for text in texts for word in _bare_words(text))
        return cls(pca, umap.transform, frequencies, tagger)

    def groups(self, texts: Sequence[Classified]) -> dict[str, Floats]:
        """Each of the `GROUPS`, with a row for each word of each text."""
        by_text = [self._text_groups(text) for text in texts]
        groups = {}
        for name in by_text[0]:
            groups[name] = np.concatenate([features[name] for features in by_text]).astype(np.float32)
        vectors = _word_vectors(texts)
        groups["embeddings"] = np.column_stack([self.pca.transform(vectors), self.umap(vectors)])
        return groups

    def _text_groups(self, text: Classified) -> dict[str, np.ndarray]:
        words = _bare_words(text)
        states = text.states
        scores = [text.attributor.scores(name) for name in (*MEMBERS, "weighted-ensemble")]
        scaled = [max_abs_scaled(method_scores) for method_scores in scores]
        in_top = [top_share(method_scores, _TOP_SHARE) for method_scores in scores]

        rarity = -np.log1p([self.frequencies.get(word, 0) for word in words])
        positions = np.arange(len(words)) / len(words)
        lengths = [len(word) for word in words]
        is_split = states.token_counts > 1
        ends_in_punctuation = [not text.text[end - 1].isalnum() for _, end in text.words]
        negates = [is_negation(word) for word in words]
        linguistic = np.column_stack(
            [self._one_hot_tags(text), rarity, positions, lengths, is_split, ends_in_punctuation, negates]
        )

        ensemble = scaled[-1]
        components = self.pca.transform(states.vectors)[:, :_NEIGHBOUR_DIMENSIONS]
        shared = np.column_stack([ensemble, states.attention, rarity, negates, ends_in_punctuation, components])
        return {
            "attributions": np.column_stack([*scores, *scaled, *in_top]),
            "attention": states.attention,
            "linguistic": linguistic,
            "prediction": np.tile([text.label, text.confidence, np.log(len(words))], (len(words), 1)),
            "neighbours": np.column_stack(neighbour_rows(shared)),
        }

    def _one_hot_tags(self, text: Classified) -> np.ndarray:
        """Tags are hashed to columns, so that any tagger's set will do."""
        tags = self.tagger([text.text[start:end] for start, end in text.words])
        columns = [crc32(tag.encode()) % _TAG_COLUMNS for tag in tags]
        return np.eye(_TAG_COLUMNS)[columns]


def _word_vectors(texts: Sequence[Classified]) -> Floats:
    return np.concatenate([text.states.vectors for text in texts])


def _bare_words(text: Classified) -> list[str]:
    return [text.text[start:end].lower().strip(_PUNCTUATION) for start, end in text.words]
