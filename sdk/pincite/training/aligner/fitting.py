"""Learn the light meta-model from marked passages, and score it on ones held out."""

import shutil
import tempfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from pincite.attribution.aligner import GRAPH, LEXICON, Aligner, AlignerManifest, light_features, word_keys
from pincite.attribution.marks import Marked
from pincite.attribution.meta import LEARNERS
from pincite.common.atomic import new_folder, require_vacant
from pincite.common.json_lines import read_rows
from pincite.common.paths import ASSETS, aligner_path
from pincite.common.progress import Progress, silent
from pincite.errors import InputError, PackError
from pincite.evaluation.marks import Example, aligned_view, faithful_view, mean_f1, random_view
from pincite.law.body import Law
from pincite.law.jurisdictions import law_of
from pincite.packs.loading import load_pack
from pincite.packs.manifest import MANIFEST, sha256
from pincite.packs.model_card import write_card
from pincite.packs.runtime import Runtime
from pincite.suggesting.suggester import Suggester
from pincite.text.terms import Floats, TermVector

MODEL_LABELLED = ASSETS / "training/marks.jsonl"
FEWEST_PASSAGES = 5

_FOLDS = 5
_SMOOTHING = 3


def learn_marks(
    files: Sequence[Path], out: Path, with_model_labelled: bool, seed: int, progress: Progress
) -> AlignerManifest:
    """With no files, from the model-labelled passages alone.

    The scores are on a fifth of the user's, or else of those.
    """
    require_vacant(out)
    own = read_examples([row for path in files for row in read_rows(path, Marked)], progress)
    extra = read_examples(list(read_rows(MODEL_LABELLED, Marked)), progress) if with_model_labelled else []
    learnt, held = split_examples(own if files else extra)
    if not learnt or len(learnt + held) < FEWEST_PASSAGES:
        raise InputError(f"Training needs marks on {FEWEST_PASSAGES} different passages that suggest their provision.")
    labelled_by: Literal["model", "user", "model and user"] = "model and user" if extra else "user"
    manifest = AlignerManifest(labelled_by=labelled_by if files else "model", passages=len(own + extra), scores={})
    with tempfile.TemporaryDirectory() as scratch:
        trial = write_aligner(learnt + extra * bool(files), Path(scratch), manifest, seed)
    views = {"aligner": aligned_view(trial)}
    if files:
        views["current_aligner"] = aligned_view(Aligner.load())
    views["faithful_view"] = faithful_view
    views["random"] = random_view(seed)
    figures = {f"held_out_f1_{name}": mean_f1(held, view) for name, view in views.items()}
    manifest = manifest.model_copy(update={"scores": figures | {"held_out_passages": len(held)}})
    record = {
        "labelled_by": manifest.labelled_by,
        "passages": manifest.passages,
        "data": [{"file": file.name, "sha256": sha256(file)} for file in files],
        "settings": {"with_model_labelled": with_model_labelled, "seed": seed},
    }
    with new_folder(out) as draft:
        write_card(draft, "aligner", "CatBoost", record, manifest.scores)
        return write_aligner(own + extra, draft, manifest, seed).manifest


def put_to_use(folder: Path) -> Path:
    scores = Aligner.load(folder).manifest.scores
    if scores["held_out_f1_aligner"] < scores.get("held_out_f1_current_aligner", 0):
        raise InputError("It scores worse on your held-out marks than the present aligner, so that one stays.")
    with new_folder(aligner_path()) as draft:
        shutil.copytree(folder, draft, dirs_exist_ok=True)
        shutil.rmtree(aligner_path(), ignore_errors=True)
    return aligner_path()


def read_examples(rows: list[Marked], progress: Progress = silent) -> list[Example]:
    """A passage whose provision is not even a candidate has no word scores, and is passed over."""
    laws = {law for row in rows if (law := law_of(row.provision))}
    suggesters = {law: starter_suggester(law, progress) for law in laws}
    examples = []
    for done, row in enumerate(rows, start=1):
        law = law_of(row.provision)
        if law and (example := Example.of(suggesters[law], row)):
            examples.append(example)
        progress("Reading the marks", done, len(rows))
    return examples


def starter_suggester(law: Law, progress: Progress = silent) -> Suggester:
    """Load a law's starter pack, with no library."""
    return Suggester(load_pack(law, Runtime.choose("auto", None), progress, with_reader=False), library=None)


def split_examples(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    """By text, so that a passage marked for two provisions is on one side."""
    held = set(sorted({example.row.text for example in examples}, key=lambda text: zlib.crc32(text.encode()))[::_FOLDS])
    return [e for e in examples if e.row.text not in held], [e for e in examples if e.row.text in held]


def write_aligner(examples: list[Example], folder: Path, manifest: AlignerManifest, seed: int) -> Aligner:
    # A word's own mark must not reach its features, so each fold takes the others' lexicon.
    lexicons = [
        _lexicon([e for n, e in enumerate(examples) if n % _FOLDS != fold] or examples) for fold in range(_FOLDS)
    ]
    features = np.concatenate([_features(example, lexicons[n % _FOLDS]) for n, example in enumerate(examples)])
    model = LEARNERS["CatBoost"][0](6, seed).fit(features, np.concatenate([e.marked for e in examples]).astype(int))
    lexicon = _lexicon(examples)
    np.savez_compressed(folder / LEXICON, ids=lexicon.ids, weights=lexicon.weights)
    model.save_model(str(folder / GRAPH), format="onnx")
    sealed = manifest.model_copy(update={"files": {name: sha256(folder / name) for name in (GRAPH, LEXICON)}})
    (folder / MANIFEST).write_text(sealed.model_dump_json(indent=1) + "\n", "utf-8")
    aligner = Aligner.load(folder)
    if not np.allclose(aligner.run(features), model.predict_proba(features)[:, 1], atol=1e-3):
        raise PackError("The aligner's export does not match CatBoost, so none was written.")
    return aligner


def _features(example: Example, lexicon: TermVector) -> Floats:
    return light_features(example.row.text, example.parts, example.vocabulary, lexicon)


def _lexicon(examples: list[Example]) -> TermVector:
    keys = np.concatenate([word_keys(example.row.text, example.parts) for example in examples])
    marked = np.concatenate([example.marked for example in examples])
    ids, places = np.unique(keys.ravel(), return_inverse=True)
    excess = np.bincount(places, np.repeat(marked - marked.mean(), 2)) / (np.bincount(places) + _SMOOTHING)
    return TermVector(ids, excess.astype(np.float32))
