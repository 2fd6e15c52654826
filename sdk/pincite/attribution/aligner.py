"""The light meta-model: whether a person would mark a word, from only what inference already has."""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ValidationError

from pincite.attribution.sampling import ranks
from pincite.common.paths import ASSETS, aligner_path
from pincite.errors import PackError
from pincite.packs.manifest import MANIFEST, damaged, sha256
from pincite.packs.runtime import Runtime
from pincite.suggesting.word_parts import WordParts
from pincite.text.terms import COMMON_WORDS, Floats, TermIds, TermVector, Vocabulary, stem_id
from pincite.text.words import is_negation

FORMAT_VERSION = 1
GRAPH = "aligner.onnx"
LEXICON = "lexicon.npz"
STARTER_ALIGNER = ASSETS / "aligner"

_REACH = (-2, -1, 1, 2)


class AlignerManifest(BaseModel):
    format: int = FORMAT_VERSION
    labelled_by: Literal["model", "user", "model and user"]
    passages: int
    scores: dict[str, float]
    files: dict[str, str] = {}


def word_keys(text: str, parts: WordParts) -> TermIds:
    """For each word: its stem, and its ending, which says much of its part of speech."""
    words = [text[start:end].lower() for start, end in parts.spans]
    return np.array([(stem_id(word), stem_id(f"-{word[-3:]}-")) for word in words], dtype=np.uint32).reshape(-1, 2)


def light_features(text: str, parts: WordParts, vocabulary: Vocabulary, lexicon: TermVector) -> Floats:
    """Each word's own, and its neighbours', so that a negation is kept with what it negates."""
    words, keys = [text[start:end] for start, end in parts.spans], word_keys(text, parts)
    gaps = [
        text[end:start] for (_, end), (start, _) in zip(parts.spans, [*parts.spans[1:], (len(text), 0)], strict=True)
    ]
    scale = np.abs(parts.scores).mean() + 1e-9
    shared = np.column_stack(
        [
            ranks(parts.scores),
            parts.by_wording / scale,
            ranks(parts.by_meaning),
            TermVector(vocabulary.ids, 1 - vocabulary.weights).weights_of(keys[:, 0]),
            lexicon.weights_of(keys[:, 0]),
            lexicon.weights_of(keys[:, 1]),
            [word.lower() in COMMON_WORDS or len(word) < 2 for word in words],
            [is_negation(word) for word in words],
            [word[0].isupper() for word in words],
            [word[-1].isdigit() for word in words],
            [2 if "." in gap else len(gap.strip()) > 0 for gap in gaps],
        ]
    )
    padded = np.pad(shared, ((2, 2), (0, 0)))
    around = [padded[2 + step : 2 + step + len(words)] for step in _REACH]
    own: list[Any] = [[len(word) for word in words], np.arange(len(words)) / len(words), np.mean(around, 0)[:, [0, 4]]]
    return np.column_stack([shared, *around, *own]).astype(np.float32)


@dataclass(frozen=True)
class Aligner:
    manifest: AlignerManifest
    lexicon: TermVector
    """How much more often than usual each stem or ending was marked."""
    session: Any

    @classmethod
    def load(cls, folder: Path | None = None) -> "Aligner":
        """The user's own, if they have put one to use, or else Pincite's."""
        folder = folder or (aligner_path() if aligner_path().exists() else STARTER_ALIGNER)
        try:
            manifest = AlignerManifest.model_validate_json((folder / MANIFEST).read_bytes())
            if manifest.format != FORMAT_VERSION:
                raise PackError(f"The aligner at {folder} has format {manifest.format}. Upgrade Pincite to read it.")
            if any(sha256(folder / name) != manifest.files.get(name) for name in (GRAPH, LEXICON)):
                raise damaged(folder, "a file does not match its recorded hash")
            with np.load(folder / LEXICON, allow_pickle=False) as file:
                return cls(
                    manifest, TermVector(file["ids"], file["weights"]), Runtime(threads=1).session(folder / GRAPH)
                )
        except (OSError, ValidationError, KeyError, zipfile.BadZipFile) as error:
            raise damaged(folder, "its files cannot be read") from error

    @property
    def note(self) -> str:
        source = {
            "model": "model-labelled passages, not from any lawyer's marks",
            "user": "your own marks",
            "model and user": "your own marks and from model-labelled passages",
        }[self.manifest.labelled_by]
        return f"What a person might mark, learnt from {source}. It is not what Pincite relied on."

    def probabilities(self, text: str, parts: WordParts, vocabulary: Vocabulary) -> Floats:
        return self.run(light_features(text, parts, vocabulary, self.lexicon))

    def run(self, features: Floats) -> Floats:
        [rows] = self.session.run(["probabilities"], {"features": features})
        return np.array([row[1] for row in rows], dtype=np.float32)
