"""Set a starter model up once, and keep the result."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from pincite.errors import PackError
from pincite.folders import new_folder
from pincite.pack.manifest import ADAPTER, BARE_GRAPH, Manifest, Precision, encoder_file
from pincite.pack.runtime import Runtime
from pincite.places import cache_path
from pincite.progress import Progress

T = TypeVar("T")


def assembled(
    folder: Path, manifest: Manifest, runtime: Runtime, progress: Progress, load: Callable[[Path, Runtime], T]
) -> T:
    """`load` opens and checks a graph. A cached one that fails its check is made again."""
    if manifest.form == "run":
        raise PackError(f"{folder} is a training run. Make it a pack with: pincite export {folder} --out FOLDER")
    if manifest.form == "self-contained":
        precision = runtime.precision if runtime.precision in manifest.precisions else manifest.precisions[0]
        return load(folder / encoder_file(precision), replace(runtime, cuda=runtime.cuda and precision == "fp32"))
    cached = _cached(manifest, runtime.precision)
    if cached.parent.exists():
        try:
            return load(cached, runtime)
        except PackError:
            if runtime.cuda:  # the fault may be the GPU's, such as a full memory
                raise
            shutil.rmtree(cached.parent)
    return load(set_up(folder, manifest, runtime.precision, progress), runtime)


def is_set_up(manifest: Manifest, precision: Precision) -> bool:
    return _cached(manifest, precision).exists()


def set_up(folder: Path, manifest: Manifest, precision: Precision, progress: Progress) -> Path:
    cached = _cached(manifest, precision)
    if not cached.parent.exists():
        from pincite.pack.assembly import assemble  # slow to import, and needed once

        try:
            with new_folder(cached.parent) as draft:
                assemble(folder, manifest, draft, precision, progress)
        except OSError as error:
            if not cached.exists():  # otherwise another process finished first
                raise PackError(f"Cannot set up the model at {cached.parent}: {error}.") from error
    return cached


def _cached(manifest: Manifest, precision: Precision) -> Path:
    recipe = [manifest.files[ADAPTER], manifest.files[BARE_GRAPH], manifest.base.model_dump_json(), precision]
    digest = hashlib.sha256("".join(recipe).encode()).hexdigest()
    return cache_path() / "encoders" / digest[:16] / encoder_file(precision)
