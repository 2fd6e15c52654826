"""Set a starter model up once, and keep the result."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pincite.errors import PackError
from pincite.folders import new_folder
from pincite.pack.encoder import Device
from pincite.pack.manifest import ADAPTER, BARE_GRAPH, Manifest
from pincite.places import cache_path
from pincite.progress import Progress

T = TypeVar("T")


def assembled(folder: Path, manifest: Manifest, device: Device, progress: Progress, load: Callable[[Path], T]) -> T:
    """`load` opens and checks the model. A cached one that fails its check is made again."""
    if manifest.form == "run":
        raise PackError(f"{folder} is a training run. Make it a pack with: pincite export {folder} --out FOLDER")
    if manifest.form == "self-contained":
        return load(folder)
    cached = _cached(manifest, device)
    if cached.exists():
        try:
            return load(cached)
        except PackError:
            if device == "cuda":
                raise
            shutil.rmtree(cached)
    return load(set_up(folder, manifest, device, progress))


def set_up(folder: Path, manifest: Manifest, device: Device, progress: Progress) -> Path:
    cached = _cached(manifest, device)
    if not cached.exists():
        from pincite.pack.assembly import assemble  # slow to import, and needed once

        try:
            with new_folder(cached) as draft:
                assemble(folder, manifest, draft, progress, quantise=device == "cpu")
        except OSError as error:
            if not cached.exists():  # otherwise another process finished first
                raise PackError(f"Cannot set up the model at {cached}: {error}.") from error
    return cached


def _cached(manifest: Manifest, device: Device) -> Path:
    # int8 kernels run only on the CPU.
    precision = "int8" if device == "cpu" else "fp32"
    recipe = [manifest.files[ADAPTER], manifest.files[BARE_GRAPH], *manifest.base.files.values()]
    return cache_path() / "encoders" / f"{hashlib.sha256(''.join(recipe).encode()).hexdigest()[:16]}-{precision}"
