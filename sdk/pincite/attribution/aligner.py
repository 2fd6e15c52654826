"""The light meta-model: whether a person would mark a word, from only what inference already has."""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ValidationError

from pincite.attribution.neighbours import neighbour_rows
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

LabelledBy = Literal["model", "user", "model and user"]

_SOURCES: dict[LabelledBy, str] = {
    "model": "model-labelled passages, not from any lawyer's marks",
    "user": "your own marks",
    "model and user": "your own marks and from model-labelled passages",
}
_ENDING_LETTERS = 3
# The columns that are also averaged over a word's neighbours: the score's rank, and the stem's weight in the lexicon.
_AVERAGED_COLUMNS = [0, 4]
_NO_BREAK = 0
_PUNCTUATION = 1
_FULL_STOP = 2


class AlignerManifest(BaseModel):
    """What an aligner learnt from, how it scored, and its files' hashes."""

    format: int = FORMAT_VERSION
    labelled_by: LabelledBy
    passages: int
    scores: dict[str, float]
    files: dict[str, str] = {}


def word_keys(text: str, parts: WordParts) -> TermIds:
    """For each word: its stem, and its ending, which says much of its part of speech."""
    keys = []
    for start, end in parts.spans:
        word = text[start:end].lower()
        ending = f"-{word[-_ENDING_LETTERS:]}-"
        keys.append((stem_id(word), stem_id(ending)))
    return np.array(keys, dtype=np.uint32).reshape(-1, 2)


def light_features(text: str, parts: WordParts, vocabulary: Vocabulary, lexicon: TermVector) -> Floats:
    """A row for each word. It holds the neighbours' features too, so that a negation is kept with what it negates.

    The columns and their order are part of the aligner's format.
    """
    words = [text[start:end] for start, end in parts.spans]
    stems, endings = word_keys(text, parts).T
    mean_score = np.abs(parts.scores).mean() + 1e-9
    commonness = TermVector(vocabulary.ids, 1 - vocabulary.weights)
    shared = np.column_stack(
        [
            ranks(parts.scores),
            parts.by_wording / mean_score,
            ranks(parts.by_meaning),
            commonness.weights_of(stems),
            lexicon.weights_of(stems),
            lexicon.weights_of(endings),
            [word.lower() in COMMON_WORDS or len(word) < 2 for word in words],
            [is_negation(word) for word in words],
            [word[0].isupper() for word in words],
            [word[-1].isdigit() for word in words],
            _breaks_after(text, parts),
        ]
    )
    neighbours = neighbour_rows(shared)
    lengths = [len(word) for word in words]
    positions = np.arange(len(words)) / len(words)
    neighbour_means = np.mean(neighbours, 0)[:, _AVERAGED_COLUMNS]
    return np.column_stack([shared, *neighbours, lengths, positions, neighbour_means]).astype(np.float32)


def _breaks_after(text: str, parts: WordParts) -> list[int]:
    """What stands between each word and the next."""
    next_starts = [start for start, _ in parts.spans[1:]] + [len(text)]
    breaks = []
    for (_, end), next_start in zip(parts.spans, next_starts, strict=True):
        gap = text[end:next_start]
        if "." in gap:
            breaks.append(_FULL_STOP)
        elif gap.strip():
            breaks.append(_PUNCTUATION)
        else:
            breaks.append(_NO_BREAK)
    return breaks


@dataclass(frozen=True)
class Aligner:
    """Gradient-boosted trees, in ONNX, that say how likely a person is to mark each word."""

    manifest: AlignerManifest
    lexicon: TermVector
    """How much more often than usual each stem or ending was marked."""
    session: Any

    @classmethod
    def load(cls, folder: Path | None = None) -> "Aligner":
        """Open an aligner: by default the user's, if they have put one to use, or else Pincite's.

        Raises `PackError` if it is damaged or of a later format.
        """
        if folder is None:
            folder = aligner_path() if aligner_path().exists() else STARTER_ALIGNER
        try:
            manifest = AlignerManifest.model_validate_json((folder / MANIFEST).read_bytes())
            if manifest.format != FORMAT_VERSION:
                raise PackError(f"The aligner at {folder} has format {manifest.format}. Upgrade Pincite to read it.")
            if any(sha256(folder / name) != manifest.files.get(name) for name in (GRAPH, LEXICON)):
                raise damaged(folder, "a file does not match its recorded hash")
            with np.load(folder / LEXICON, allow_pickle=False) as file:
                lexicon = TermVector(file["ids"], file["weights"])
            return cls(manifest, lexicon, Runtime(threads=1).session(folder / GRAPH))
        except (OSError, ValidationError, KeyError, zipfile.BadZipFile) as error:
            raise damaged(folder, "its files cannot be read") from error

    @property
    def note(self) -> str:
        """What to show beside its highlights."""
        source = _SOURCES[self.manifest.labelled_by]
        return f"What a person might mark, learnt from {source}. It is not what Pincite relied on."

    def probabilities(self, text: str, parts: WordParts, vocabulary: Vocabulary) -> Floats:
        """How likely each word is to be marked."""
        return self.run(light_features(text, parts, vocabulary, self.lexicon))

    def run(self, features: Floats) -> Floats:
        """The same, from the words' features."""
        [rows] = self.session.run(["probabilities"], {"features": features})
        return np.array([row[1] for row in rows], dtype=np.float32)
