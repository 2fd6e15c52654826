"""Write a pack from a training run, or a self-contained pack from a starter pack."""

import shutil
from os import PathLike
from pathlib import Path
from typing import Literal

from pincite.attribution.aligner import GRAPH as ALIGNER_GRAPH
from pincite.common.atomic import new_folder, require_vacant
from pincite.common.progress import Progress, silent
from pincite.errors import PackError, require_extra
from pincite.packs.cache import intact_graph
from pincite.packs.loading import pack_folder
from pincite.packs.manifest import ARRAYS, BASE_CONFIG, TOKENIZER, Manifest
from pincite.packs.reader_files import READER_FOLDER, STARTER_READER, load_reader, reader_inside, reader_manifest
from pincite.packs.runtime import Runtime


def export_pack(
    source: str | PathLike[str],
    out: str | PathLike[str],
    *,
    starter: bool = False,
    quantise: bool = True,
    reader: str | PathLike[str] | Literal[False] | None = None,
    progress: Progress = silent,
) -> Manifest:
    """Write a pack that runs without torch, and check that it gives torch's results.

    Args:
        source: A training run's folder, a starter pack's folder, or "us" or "echr".
        out: A new or empty folder. Nothing is written to it unless every check passes.
        starter: Leave the base models out, to be fetched on first use. By default the pack holds everything.
        quantise: False keeps the models in fp32 alone, for a GPU.
        reader: A run of `train("reader", ...)` to put in the pack, or False for none. By default, the reader that
            `source` holds, or else Pincite's.
        progress: Called with a step's name, the units done and the units in all.

    Returns:
        The new pack's manifest. Its `scores` include the agreement with torch.

    Raises:
        InputError: `out` is already in use.
        PackError: The source is missing, damaged or cannot be exported, or the result does not match torch.
        MissingExtraError: The 'export' extra is not installed.
    """
    require_extra("export")
    from pincite_export.models import export_model  # it needs that extra

    folder = pack_folder(source)
    require_vacant(Path(out))
    if (folder / ALIGNER_GRAPH).exists() or (folder / BASE_CONFIG).exists():
        raise PackError(f"{folder} holds an aligner or a language model. Those are used as they are, with no export.")
    manifest = Manifest.read(folder, None)
    reader_source = _choose_reader(folder, reader, starter) if manifest.model == "ranker" else None

    with new_folder(Path(out)) as draft:
        export_model(folder, manifest, draft, starter, quantise, progress)
        if reader_source:
            reader_out = draft / READER_FOLDER
            reader_out.mkdir()
            if quantise and not starter and reader_source.resolve() == STARTER_READER.resolve():
                _copy_starter_reader(reader_out, progress)
            else:
                export_model(reader_source, reader_manifest(reader_source), reader_out, starter, quantise, progress)
    return Manifest.read(Path(out), None)


def _choose_reader(source: Path, wanted: str | PathLike[str] | Literal[False] | None, starter: bool) -> Path | None:
    """The reader that goes into the pack. A starter pack needs none, since it can use Pincite's."""
    if wanted is not None:
        return Path(wanted) if wanted else None
    if inside := reader_inside(source):
        return inside
    return None if starter else STARTER_READER


def _copy_starter_reader(out: Path, progress: Progress) -> None:
    """Take the int8 graph from the cache. To build it again and run it in torch would take minutes and gigabytes."""
    manifest = reader_manifest(STARTER_READER)
    graph = intact_graph(STARTER_READER, manifest, "int8", progress)
    for file in (graph, graph.with_name(TOKENIZER), STARTER_READER / ARRAYS):
        shutil.copyfile(file, out / file.name)
    manifest.model_copy(update={"form": "self-contained", "precisions": ("int8",)}).write(out)
    try:
        load_reader(out, Runtime(), progress)  # which holds it to the answers that torch gave
    except PackError as error:
        raise PackError(
            f"{error} No pack was written. If that persists, remove {graph.parent} to set the reader up again."
        ) from error
