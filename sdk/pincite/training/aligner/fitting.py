"""Learn the light meta-model from marked passages, and score it on ones held out."""

import shutil
import tempfile
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pincite.attribution.aligner import GRAPH, LEXICON, Aligner, AlignerManifest, LabelledBy, light_features, word_keys
from pincite.attribution.marks import Marked
from pincite.attribution.meta import catboost_classifier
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
_TREE_DEPTH = 6
_LARGEST_EXPORT_DIFFERENCE = 1e-3


def learn_marks(
    files: Sequence[Path], out: Path, with_model_labelled: bool, seed: int, progress: Progress
) -> AlignerManifest:
    """Write an aligner into `out`. With no files, it learns from the model-labelled passages alone.

    Its scores are those of a trial that did not see a fifth of the user's passages, or else of the model-labelled.
    """
    require_vacant(out)
    user_examples = _read_files(files, progress)
    model_labelled = _read_files([MODEL_LABELLED], progress) if with_model_labelled else []
    all_examples = user_examples + model_labelled
    train, held_out = split_examples(user_examples if files else model_labelled)
    if not train or len(train) + len(held_out) < FEWEST_PASSAGES:
        raise InputError(f"Training needs marks on {FEWEST_PASSAGES} different passages that suggest their provision.")

    labelled_by: LabelledBy = "model"
    if files:
        labelled_by = "model and user" if model_labelled else "user"
        train += model_labelled
    manifest = AlignerManifest(labelled_by=labelled_by, passages=len(all_examples), scores={})
    with tempfile.TemporaryDirectory() as scratch:
        trial = write_aligner(train, Path(scratch), manifest, seed)
    scores = _held_out_scores(trial, held_out, seed, against_current=bool(files))
    manifest = manifest.model_copy(update={"scores": scores})

    record = {
        "labelled_by": manifest.labelled_by,
        "passages": manifest.passages,
        "data": [{"file": file.name, "sha256": sha256(file)} for file in files],
        "settings": {"with_model_labelled": with_model_labelled, "seed": seed},
    }
    with new_folder(out) as draft:
        write_card(draft, "aligner", "CatBoost", record, manifest.scores)
        return write_aligner(all_examples, draft, manifest, seed).manifest


def put_to_use(folder: Path) -> Path:
    """Make an aligner the one in use, and return its new place. Raises `InputError` if it scored worse than that."""
    scores = Aligner.load(folder).manifest.scores
    if scores["held_out_f1_aligner"] < scores.get("held_out_f1_current_aligner", 0):
        raise InputError("It scores worse on your held-out marks than the present aligner, so that one stays.")
    with new_folder(aligner_path()) as draft:
        shutil.copytree(folder, draft, dirs_exist_ok=True)
        shutil.rmtree(aligner_path(), ignore_errors=True)
    return aligner_path()


def read_examples(rows: list[Marked], progress: Progress = silent) -> list[Example]:
    """Score each passage's words. One whose provision is not even a candidate has no scores, and is passed over."""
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
    """Return a training set and a held-out fifth. A passage that is marked for two provisions is on one side."""
    texts = {example.row.text for example in examples}
    shuffled = sorted(texts, key=lambda text: zlib.crc32(text.encode()))
    held_out_texts = set(shuffled[::_FOLDS])
    train = [example for example in examples if example.row.text not in held_out_texts]
    held_out = [example for example in examples if example.row.text in held_out_texts]
    return train, held_out


def write_aligner(examples: list[Example], folder: Path, manifest: AlignerManifest, seed: int) -> Aligner:
    """Fit an aligner, write it into a folder, and load it. Raises `PackError` if ONNX does not match CatBoost."""
    features = _out_of_fold_features(examples)
    marked = np.concatenate([example.marked for example in examples])
    model = catboost_classifier(_TREE_DEPTH, seed).fit(features, marked.astype(int))

    lexicon = _lexicon(examples)
    np.savez_compressed(folder / LEXICON, ids=lexicon.ids, weights=lexicon.weights)
    model.save_model(str(folder / GRAPH), format="onnx")
    hashes = {name: sha256(folder / name) for name in (GRAPH, LEXICON)}
    sealed = manifest.model_copy(update={"files": hashes})
    (folder / MANIFEST).write_text(sealed.model_dump_json(indent=1) + "\n", "utf-8")

    aligner = Aligner.load(folder)
    expected = model.predict_proba(features)[:, 1]
    if not np.allclose(aligner.run(features), expected, atol=_LARGEST_EXPORT_DIFFERENCE):
        raise PackError("The aligner's export does not match CatBoost, so none was written.")
    return aligner


def _read_files(files: Sequence[Path], progress: Progress) -> list[Example]:
    rows = [row for path in files for row in read_rows(path, Marked)]
    return read_examples(rows, progress)


def _held_out_scores(
    trial: Aligner, held_out: list[Example], seed: int, against_current: bool
) -> dict[str, float | None]:
    views = {"aligner": aligned_view(trial)}
    if against_current:
        views["current_aligner"] = aligned_view(Aligner.load())
    views["faithful_view"] = faithful_view
    views["random"] = random_view(seed)
    scores = {f"held_out_f1_{name}": mean_f1(held_out, view) for name, view in views.items()}
    scores["held_out_passages"] = len(held_out)
    return scores


def _out_of_fold_features(examples: list[Example]) -> Floats:
    """A word's own mark must not reach its features, so each fold takes the others' lexicon."""
    lexicons = []
    for fold in range(_FOLDS):
        others = [example for index, example in enumerate(examples) if index % _FOLDS != fold]
        lexicons.append(_lexicon(others or examples))
    features = []
    for index, example in enumerate(examples):
        lexicon = lexicons[index % _FOLDS]
        features.append(light_features(example.row.text, example.parts, example.vocabulary, lexicon))
    return np.concatenate(features)


def _lexicon(examples: list[Example]) -> TermVector:
    """How much more often than usual each stem or ending was marked."""
    keys = np.concatenate([word_keys(example.row.text, example.parts) for example in examples])
    marked = np.concatenate([example.marked for example in examples])
    ids, occurrences = np.unique(keys.ravel(), return_inverse=True)
    keys_a_word = keys.shape[1]
    excess = np.repeat(marked - marked.mean(), keys_a_word)
    weights = np.bincount(occurrences, excess) / (np.bincount(occurrences) + _SMOOTHING)
    return TermVector(ids, weights.astype(np.float32))
