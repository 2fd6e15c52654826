"""Open a pack by name or folder, setting up its encoder on first use."""

import hashlib
import shutil
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from pincite.errors import InputError, PackError
from pincite.folders import new_folder
from pincite.pack.contents import Contents
from pincite.pack.encoder import LEAST_PARITY, Device, OnnxEncoder
from pincite.pack.manifest import ADAPTER, BARE_GRAPH, Manifest
from pincite.places import ASSETS, cache_path
from pincite.progress import Progress


@dataclass(frozen=True)
class Pack:
    name: str
    manifest: Manifest
    contents: Contents
    encoder: OnnxEncoder

    @property
    def version(self) -> str:
        digest = hashlib.sha256("".join(self.manifest.files.values()).encode()).hexdigest()
        return f"{self.name}, format {self.manifest.format}, {digest[:12]}"


def pack_folder(pack: str | PathLike[str]) -> Path:
    starters = {folder.name: folder for folder in (ASSETS / "packs").glob("[a-z]*")}
    if isinstance(pack, str) and pack in starters:
        return starters[pack]
    if not Path(pack).is_dir():
        raise PackError(f"There is no pack '{pack}'. Give a pack's folder, or one of: {', '.join(sorted(starters))}.")
    return Path(pack)


def load_pack(pack: str | PathLike[str], device: Device, progress: Progress) -> Pack:
    if device not in ("cpu", "cuda"):
        raise InputError(f"The device must be 'cpu' or 'cuda', not {device!r}.")
    folder = pack_folder(pack)
    try:
        manifest = Manifest.read(folder)
        if manifest.form == "run":
            raise PackError(f"{folder} is a training run. Make it a pack with: pincite export {folder} --out FOLDER")
        contents = Contents.read(folder)
        if manifest.form == "starter":
            encoder = _assembled(folder, manifest, contents, device, progress)
        else:
            encoder = _checked(folder, manifest, contents, device)
    except OSError as error:
        raise PackError(f"Cannot set up the pack at {folder}: {error}.") from error
    return Pack(folder.resolve().name, manifest, contents, encoder)


def _assembled(folder: Path, manifest: Manifest, contents: Contents, device: Device, progress: Progress) -> OnnxEncoder:
    # int8 kernels run only on the CPU.
    precision = "int8" if device == "cpu" else "fp32"
    recipe = [manifest.files[ADAPTER], manifest.files[BARE_GRAPH], *manifest.base.files.values()]
    cached = cache_path() / "encoders" / f"{hashlib.sha256(''.join(recipe).encode()).hexdigest()[:16]}-{precision}"
    if cached.exists():
        try:
            return _checked(cached, manifest, contents, device)
        except PackError:
            if device == "cuda":
                raise
            shutil.rmtree(cached)  # only a cache: make it again
    from pincite.pack.assembly import assemble  # slow to import, and needed once

    try:
        with new_folder(cached) as draft:
            assemble(folder, manifest.base, draft, progress, quantise=precision == "int8")
    except OSError:
        if not cached.exists():  # otherwise another process finished first
            raise
    return _checked(cached, manifest, contents, device)


def _checked(folder: Path, manifest: Manifest, contents: Contents, device: Device) -> OnnxEncoder:
    encoder = OnnxEncoder(folder, manifest.base.window, contents.projection, device)
    if not (parity := encoder.parity(contents.probes)) >= LEAST_PARITY:
        raise PackError(
            f"On this machine the encoder at {folder} does not give the vectors that it was trained to give "
            f"(cosine {parity:.3f}, below {LEAST_PARITY}), so its suggestions could not be trusted."
        )
    return encoder
