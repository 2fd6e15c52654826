"""Write a pack from a training run, or a self-contained pack from a starter pack."""

import shutil
import tempfile
from os import PathLike
from pathlib import Path

import onnx

from pincite.errors import PackError, require_extra
from pincite.folders import new_folder, require_vacant
from pincite.pack.assembly import assemble
from pincite.pack.contents import Contents
from pincite.pack.encoder import LEAST_PARITY, OnnxEncoder
from pincite.pack.loading import pack_folder
from pincite.pack.manifest import BARE_GRAPH, BASE_WEIGHTS, FILES, TOKENIZER, Form, Manifest, sha256
from pincite.progress import Progress, silent

_LEAST_FP32_PARITY = 0.999


def export_pack(
    source: str | PathLike[str],
    out: str | PathLike[str],
    *,
    starter: bool = False,
    quantise: bool = True,
    progress: Progress = silent,
) -> Manifest:
    """A starter pack leaves the base model out, to be fetched on first use; the default holds everything."""
    require_extra("export")
    from pincite_export.graph import bare_graph, base_folder
    from pincite_export.parity import least_cosine, torch_vectors

    folder = pack_folder(source)
    form: Form = "starter" if starter else "self-contained"
    require_vacant(Path(out))
    manifest, contents = Manifest.read(folder), Contents.read(folder)
    if manifest.form == "self-contained":
        raise PackError(f"{folder} is already self-contained. Export a training run or a starter pack.")
    base = base_folder(manifest.base)
    hashes = {name: sha256(base / name) for name in (BASE_WEIGHTS, TOKENIZER)}
    recorded = manifest.base.model_copy(update={"files": hashes})
    scores = dict(manifest.scores)
    with tempfile.TemporaryDirectory() as scratch, new_folder(Path(out)) as draft:
        work = Path(scratch)
        for name in FILES["run"]:
            shutil.copyfile(folder / name, work / name)
        progress("Exporting the graph", 0, 1)
        onnx.save(bare_graph(base), work / BARE_GRAPH)
        progress("Exporting the graph", 1, 1)
        expected = torch_vectors(base, folder, recorded.window, contents.projection)
        checks = [("fp32", _LEAST_FP32_PARITY)] + ([("int8", LEAST_PARITY)] if quantise or starter else [])
        for precision, least in checks:
            assemble(work, recorded, work, progress, quantise=precision == "int8")
            encoder = OnnxEncoder(work, recorded.window, contents.projection)
            # The probes are the training run's own vectors, so they also catch a changed base model.
            parity = min(least_cosine(encoder, expected), encoder.parity(contents.probes))
            if not parity >= least:
                raise PackError(
                    f"The {precision} export does not match torch (cosine {parity:.4f}, below {least}), "
                    "so no pack was written."
                )
            scores[f"parity_{precision}"] = round(parity, 5)
        for name in FILES[form]:
            shutil.move(work / name, draft / name)
        manifest.model_copy(update={"form": form, "base": recorded, "scores": scores}).write(draft)
    return Manifest.read(Path(out))
