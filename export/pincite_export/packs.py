"""Write a pack from a training run, or a self-contained pack from a starter pack."""

import json
import shutil
import tempfile
from os import PathLike
from pathlib import Path
from typing import Literal

import onnx

from pincite.attribution.aligner import GRAPH as ALIGNER_GRAPH
from pincite.common.atomic import new_folder, require_vacant
from pincite.common.progress import Progress, silent
from pincite.errors import PackError, require_extra
from pincite.packs.assembly import assemble
from pincite.packs.deberta import is_deberta_v3
from pincite.packs.loading import pack_folder
from pincite.packs.manifest import (
    BARE_GRAPH,
    BASE_CONFIG,
    BASE_WEIGHTS,
    RATIONALE_GRAPH,
    TOKENIZER,
    BaseEncoder,
    Manifest,
    Precision,
    encoder_file,
    sha256,
)
from pincite.packs.reader_files import READER_FOLDER, STARTER_READER


def export_pack(
    source: str | PathLike[str],
    out: str | PathLike[str],
    *,
    starter: bool = False,
    quantise: bool = True,
    reasoner: str | PathLike[str] | Literal[False] | None = None,
    progress: Progress = silent,
) -> Manifest:
    """A starter pack leaves the base models out, to be fetched on first use; the default holds everything.

    `reasoner` is an entailment run to use in place of Pincite's own; False leaves it out of a self-contained pack.
    """
    require_extra("export")
    folder = pack_folder(source)
    require_vacant(Path(out))
    if (folder / ALIGNER_GRAPH).exists() or (folder / "config.json").exists():
        raise PackError(f"{folder} holds an aligner or a language model. Those are used as they are, with no export.")
    manifest = Manifest.read(folder, None)
    if reasoner is None and (folder / READER_FOLDER).is_dir():
        reasoner = folder / READER_FOLDER
    with new_folder(Path(out)) as draft:
        _export(folder, manifest, draft, starter, quantise, progress)
        if manifest.model == "ranker" and (reasoner or (reasoner is None and not starter)):
            own = Path(reasoner or STARTER_READER)
            (draft / READER_FOLDER).mkdir()
            _export(own, Manifest.read(own, "reasoner"), draft / READER_FOLDER, starter, quantise, progress)
    return Manifest.read(Path(out), None)


def _export(folder: Path, manifest: Manifest, out: Path, starter: bool, quantise: bool, progress: Progress) -> None:
    from pincite_export.graph import bare_graph
    from pincite_export.parity import is_enough, parity_with_torch, require_parity
    from pincite_export.rationales import export_rationales

    if manifest.form == "self-contained":
        raise PackError(f"{folder} is already self-contained. Export a training run or a starter pack.")
    checked: tuple[Precision, ...] = ("fp32", "int8") if quantise or starter else ("fp32",)
    # fp32 is for a GPU. The entailment model's is too large to hold beside its int8.
    held = () if starter else checked if manifest.model == "ranker" else checked[-1:]
    scores = dict(manifest.scores)
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        base = _base_folder(manifest, starter, work / "base")
        needed = [BASE_WEIGHTS, TOKENIZER]
        if manifest.model == "reasoner" and is_deberta_v3(json.loads((base / BASE_CONFIG).read_bytes())):
            manifest = manifest.model_copy(update={"graph": "deberta-v3"})
            needed.append(BASE_CONFIG)
        hashes = {name: sha256(base / name) for name in needed}
        recorded = manifest.base.model_copy(update={"files": hashes})
        for name in manifest.file_names:
            shutil.copyfile(folder / name, work / name)
        if manifest.form == "run" and manifest.graph == "exported":
            progress("Exporting the graph", 0, 1)
            onnx.save(bare_graph(base, manifest.model), work / BARE_GRAPH)
            if manifest.has_rationales:
                scores["rationale_difference"] = export_rationales(folder, manifest, work / RATIONALE_GRAPH)
            progress("Exporting the graph", 1, 1)
        parity_of = parity_with_torch(base, folder, manifest)

        def measured(recorded: BaseEncoder, precision: Precision) -> float:
            at_hand = recorded.model_copy(update={"name": str(base), "revision": None})
            assemble(work, manifest.model_copy(update={"base": at_hand}), work, precision, progress)
            return parity_of(work / encoder_file(precision))

        # A large reader in fp32 takes gigabytes, so it is made only to be held or to be proved for a starter pack.
        for precision in held if held and manifest.graph == "deberta-v3" else checked:
            parity = measured(recorded, precision)
            if precision == "int8" and not (is_enough(parity, manifest.model, precision) or recorded.has_outliers):
                recorded = recorded.model_copy(update={"has_outliers": True})
                parity = measured(recorded, precision)
            require_parity(parity, manifest.model, precision)
            scores[f"parity_{precision}"] = round(parity, 5)
        form = "starter" if starter else "self-contained"
        exported = manifest.model_copy(update={"form": form, "base": recorded, "precisions": held, "scores": scores})
        for name in exported.file_names:
            shutil.move(work / name, out / name)
    exported.write(out)


def _base_folder(manifest: Manifest, starter: bool, scratch: Path) -> Path:
    from pincite.packs.torch_models import published_folder, save_base

    if published := published_folder(manifest.base):
        return published
    if starter:
        raise PackError(
            f"A starter pack takes {BASE_WEIGHTS} and {TOKENIZER} from its base model, and {manifest.base.name} "
            "lacks one. Export it without --starter."
        )
    return save_base(manifest, scratch)
