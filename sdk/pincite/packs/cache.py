"""Set a starter model up once, and keep the result."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, get_args

from pincite.common.atomic import new_folder
from pincite.common.paths import cache_path
from pincite.common.progress import Progress
from pincite.errors import PackError
from pincite.packs.manifest import ADAPTER, BARE_GRAPH, TOKENIZER, Manifest, Precision, encoder_file, sha256
from pincite.packs.runtime import Runtime

T = TypeVar("T")

_GRAPH_HASH = "graph.sha256"
_KEY_LENGTH = 16


def assembled(
    folder: Path, manifest: Manifest, runtime: Runtime, progress: Progress, load: Callable[[Path, Runtime], T]
) -> T:
    """Open a model with `load`, which is given its graph. A cached one is made again only if it is damaged."""
    if manifest.form == "run":
        raise PackError(f"{folder} is a training run. Make it a pack with: pincite export {folder} --out FOLDER")
    precision = _precision(manifest, runtime)
    runtime = replace(runtime, cuda=runtime.cuda and precision == "fp32")
    if manifest.form == "self-contained":
        return load(folder / encoder_file(precision), runtime)
    graph = set_up(folder, manifest, runtime, progress)
    try:
        return load(graph, runtime)
    except PackError as error:
        # The fault may be this moment's, such as a full memory, and an offline user could not get the model again.
        if not _is_damaged(graph, manifest):
            raise PackError(f"{error} If that persists, remove {graph.parent} to set it up again.") from error
    _assemble(folder, manifest, precision, progress)
    return load(graph, runtime)


def is_set_up(manifest: Manifest, runtime: Runtime) -> bool:
    """Whether the model can be loaded with no download."""
    return manifest.form == "self-contained" or _cached(manifest, _precision(manifest, runtime)).parent.exists()


def set_up(folder: Path, manifest: Manifest, runtime: Runtime, progress: Progress) -> Path:
    """The path of a starter model's graph, which is made if it is not there."""
    precision = _precision(manifest, runtime)
    if not is_set_up(manifest, runtime):
        _assemble(folder, manifest, precision, progress)
    return _cached(manifest, precision)


def intact_graph(folder: Path, manifest: Manifest, precision: Precision, progress: Progress) -> Path:
    """The path of a starter model's graph in one precision. It is made if it is missing or fails its hash."""
    graph = _cached(manifest, precision)
    if _is_damaged(graph, manifest):
        _assemble(folder, manifest, precision, progress)
    return graph


def _precision(manifest: Manifest, runtime: Runtime) -> Precision:
    """The device's own, unless the model is at hand only in the other."""
    at_hand = manifest.precisions
    # A reader's base model is too large to keep, so another precision would mean another download.
    if manifest.form == "starter" and manifest.model != "ranker":
        at_hand = tuple(precision for precision in get_args(Precision) if _cached(manifest, precision).exists())
    if at_hand and runtime.precision not in at_hand:
        return at_hand[0]
    return runtime.precision


def _assemble(folder: Path, manifest: Manifest, precision: Precision, progress: Progress) -> None:
    from pincite.packs.assembly import assemble  # slow to import, and needed once

    graph = _cached(manifest, precision)
    is_repair = graph.parent.exists()
    try:
        with new_folder(graph.parent) as draft:
            assemble(folder, manifest, draft, precision, progress)
            (draft / _GRAPH_HASH).write_text(sha256(draft / graph.name), "ascii")
            if is_repair:
                shutil.rmtree(graph.parent)
    except OSError as error:
        if is_repair or not graph.exists():  # otherwise another process finished first
            raise PackError(f"Cannot set up the model at {graph.parent}: {error}.") from error


def _is_damaged(graph: Path, manifest: Manifest) -> bool:
    """Whether a file is missing, or does not match the hash that was recorded for it."""
    tokenizer = graph.with_name(TOKENIZER)
    if not graph.is_file() or not tokenizer.is_file():
        return True
    if sha256(tokenizer) != manifest.base.files[TOKENIZER]:
        return True
    recorded = graph.with_name(_GRAPH_HASH)
    return recorded.is_file() and recorded.read_bytes() != sha256(graph).encode()


def _cached(manifest: Manifest, precision: Precision) -> Path:
    """The graph's place in the cache, which is named for all that goes into it."""
    graph = manifest.files.get(BARE_GRAPH, manifest.graph)
    ingredients = [manifest.files[ADAPTER], graph, manifest.base.model_dump_json(), precision]
    digest = hashlib.sha256("".join(ingredients).encode()).hexdigest()
    return cache_path() / "encoders" / digest[:_KEY_LENGTH] / encoder_file(precision)
