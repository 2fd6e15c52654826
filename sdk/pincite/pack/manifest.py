"""What a pack is made of, and proof that its files are whole."""

import hashlib
import json
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from pincite.corpus.reading import describe
from pincite.errors import PackError
from pincite.laws import Law

FORMAT_VERSION = 1
MANIFEST = "manifest.json"

ADAPTER = "adapter.safetensors"
ARRAYS = "arrays.npz"
CATALOGUE = "catalogue.json.xz"
BARE_GRAPH = "graph.onnx"
ENCODER = "encoder.onnx"
TOKENIZER = "tokenizer.json"
RATIONALE_WEIGHTS = "rationales.safetensors"
RATIONALE_GRAPH = "rationales.onnx"
BASE_WEIGHTS = "model.safetensors"

Form = Literal["run", "starter", "self-contained"]
Model = Literal["ranker", "reasoner"]
_FILES: dict[Form, tuple[str, ...]] = {
    "run": (ARRAYS, ADAPTER),
    "starter": (ARRAYS, ADAPTER, BARE_GRAPH),
    "self-contained": (ARRAYS, ENCODER, TOKENIZER),
}


class BaseEncoder(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    """A Hugging Face name or a folder."""
    revision: str | None
    window: int
    heads: int
    width: int
    files: dict[str, str] = {}
    """The SHA-256 of each file that a starter pack takes from it."""


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: int = FORMAT_VERSION
    form: Form
    model: Model = "ranker"
    law: Law = "us"
    code_as_of: str | None
    """The date of the Code that decided which sections are in force."""
    base: BaseEncoder
    training: dict[str, Any]
    scores: dict[str, float]
    files: dict[str, str] = {}

    @property
    def file_names(self) -> tuple[str, ...]:
        rationales = RATIONALE_WEIGHTS if self.form == "run" else RATIONALE_GRAPH
        return _FILES[self.form] + (CATALOGUE,) * (self.model == "ranker") + (rationales,) * (self.law == "echr")

    def write(self, folder: Path) -> None:
        sealed = self.model_copy(update={"files": {name: sha256(folder / name) for name in self.file_names}})
        (folder / MANIFEST).write_text(sealed.model_dump_json(indent=1) + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path, model: Model | None = "ranker") -> "Manifest":
        if not (folder / MANIFEST).is_file():
            raise PackError(f"There is no pack at {folder}: it has no {MANIFEST}.")
        try:
            fields = json.loads((folder / MANIFEST).read_bytes())
            if (version := fields["format"]) != FORMAT_VERSION:
                raise PackError(f"The pack at {folder} has format {version}; this Pincite reads {FORMAT_VERSION}.")
            manifest = cls.model_validate(fields)
        except ValidationError as error:
            raise damaged(folder, f"{MANIFEST}, {describe(error)}") from error
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise damaged(folder, f"{MANIFEST} cannot be read") from error
        if model and manifest.model != model:
            raise PackError(f"{folder} holds a {manifest.model}, not a {model}.")
        for name in manifest.file_names:
            if not (folder / name).is_file():
                raise damaged(folder, f"{name} is missing")
            if sha256(folder / name) != manifest.files.get(name):
                raise damaged(folder, f"{name} does not match its recorded hash")
        return manifest


def damaged(folder: Path, cause: str) -> PackError:
    return PackError(f"The pack at {folder} is damaged: {cause}. Install, copy or export it again.")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
