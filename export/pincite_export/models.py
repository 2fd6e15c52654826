"""Export one model, a pack's encoder or a reader, in each precision that is wanted."""

import json
import shutil
import tempfile
from pathlib import Path

import onnx

from pincite.common.progress import Progress
from pincite.errors import PackError
from pincite.packs.assembly import assemble
from pincite.packs.deberta import is_deberta_v3
from pincite.packs.manifest import (
    BARE_GRAPH,
    BASE_CONFIG,
    BASE_WEIGHTS,
    RATIONALE_GRAPH,
    TOKENIZER,
    Manifest,
    Precision,
    encoder_file,
    sha256,
)
from pincite.packs.torch_models import published_folder, save_base
from pincite_export.graph import bare_graph
from pincite_export.parity import is_enough, parity_with_torch, require_parity
from pincite_export.rationales import export_rationales

_PARITY_DIGITS = 5


def export_model(
    folder: Path, manifest: Manifest, out: Path, starter: bool, quantise: bool, progress: Progress
) -> None:
    """Export the model in `folder` into `out`. Raises `PackError` if it does not match torch."""
    if manifest.form == "self-contained":
        raise PackError(f"{folder} is already self-contained. Export a training run or a starter pack.")
    scores = dict(manifest.scores)
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        base = _base_folder(manifest, starter, work / "base")
        manifest = _with_base_files(manifest, base)
        for name in manifest.file_names:
            shutil.copyfile(folder / name, work / name)
        if manifest.form == "run" and manifest.graph == "exported":
            progress("Exporting the graph", 0, 1)
            onnx.save(bare_graph(base, manifest.model), work / BARE_GRAPH)
            if manifest.has_rationales:
                scores["rationale_difference"] = export_rationales(folder, manifest, work / RATIONALE_GRAPH)
            progress("Exporting the graph", 1, 1)
        parity_of = parity_with_torch(base, folder, manifest)

        def assemble_and_measure(manifest: Manifest, precision: Precision) -> float:
            local = _with_base(manifest, name=str(base), revision=None)
            assemble(work, local, work, precision, progress)
            return parity_of(work / encoder_file(precision))

        for precision in _checked_precisions(manifest, starter, quantise):
            parity = assemble_and_measure(manifest, precision)
            falls_short = not is_enough(parity, manifest.model, precision)
            if falls_short and precision == "int8" and not manifest.base.has_outliers:
                manifest = _with_base(manifest, has_outliers=True)
                parity = assemble_and_measure(manifest, precision)
            require_parity(parity, manifest.model, precision)
            scores[f"parity_{precision}"] = round(parity, _PARITY_DIGITS)

        form = "starter" if starter else "self-contained"
        held = _held_precisions(manifest, starter, quantise)
        exported = manifest.model_copy(update={"form": form, "precisions": held, "scores": scores})
        for name in exported.file_names:
            shutil.move(work / name, out / name)
    exported.write(out)


def _held_precisions(manifest: Manifest, starter: bool, quantise: bool) -> tuple[Precision, ...]:
    """The graphs that go into the pack. fp32 is for a GPU, and a reader's is too large to hold beside its int8."""
    if starter:
        return ()
    if not quantise:
        return ("fp32",)
    if manifest.model == "reader":
        return ("int8",)
    return ("fp32", "int8")


def _checked_precisions(manifest: Manifest, starter: bool, quantise: bool) -> tuple[Precision, ...]:
    """The graphs that are compared with torch. A starter pack may be set up in either precision."""
    if starter:
        return ("fp32", "int8")
    if not quantise:
        return ("fp32",)
    if manifest.graph == "deberta-v3":  # a large reader in fp32 takes gigabytes
        return ("int8",)
    return ("fp32", "int8")


def _base_folder(manifest: Manifest, starter: bool, scratch: Path) -> Path:
    if published := published_folder(manifest.base):
        return published
    if starter:
        raise PackError(
            f"A starter pack takes {BASE_WEIGHTS} and {TOKENIZER} from its base model, and {manifest.base.name} "
            "lacks one. Export it without --starter."
        )
    return save_base(manifest, scratch)


def _with_base_files(manifest: Manifest, base: Path) -> Manifest:
    """Record how the graph is made, and the hash of each of the base model's files that it needs."""
    needed = [BASE_WEIGHTS, TOKENIZER]
    if manifest.model == "reader":
        config = json.loads((base / BASE_CONFIG).read_bytes())
        if is_deberta_v3(config):
            manifest = manifest.model_copy(update={"graph": "deberta-v3"})
            needed.append(BASE_CONFIG)
    return _with_base(manifest, files={name: sha256(base / name) for name in needed})


def _with_base(manifest: Manifest, **changes: object) -> Manifest:
    base = manifest.base.model_copy(update=changes)
    return manifest.model_copy(update={"base": base})
