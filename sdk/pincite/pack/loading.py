"""Open a pack by name or folder, setting up its encoder on first use."""

import hashlib
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from threading import Lock

from pincite.errors import InputError, PackError
from pincite.pack.cache import assembled, set_up
from pincite.pack.contents import Contents
from pincite.pack.encoder import LEAST_PARITY, Device, OnnxEncoder
from pincite.pack.manifest import Manifest
from pincite.pack.reasoner import REASONER, STARTER_REASONER, load_reasoner
from pincite.places import ASSETS
from pincite.progress import Progress
from pincite.reasoning.entailment import Entailment, Finder


@dataclass(frozen=True)
class Pack:
    folder: Path
    manifest: Manifest
    contents: Contents
    encoder: OnnxEncoder
    reasoner_folder: Path
    device: Device
    _reasoner: list[tuple[Entailment, Finder]] = field(default_factory=list)
    _lock: Lock = field(default_factory=Lock)

    @property
    def name(self) -> str:
        return self.folder.name

    def reasoner(self, progress: Progress) -> tuple[Entailment, Finder]:
        """Loaded at the first call."""
        with self._lock:
            if not self._reasoner:
                self._reasoner.append(load_reasoner(self.reasoner_folder, self.device, progress))
        return self._reasoner[0]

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
        contents = Contents.read(folder)
        encoder = assembled(
            folder, manifest, device, progress, lambda place: _checked(place, manifest, contents, device)
        )
        reasoner = folder / REASONER
        if manifest.form == "starter":
            reasoner = reasoner if reasoner.is_dir() else STARTER_REASONER
            # Now, although it is loaded only when asked for: after set-up nothing may need the network.
            set_up(reasoner, Manifest.read(reasoner, "reasoner"), device, progress)
    except OSError as error:
        raise PackError(f"Cannot set up the pack at {folder}: {error}.") from error
    return Pack(folder.resolve(), manifest, contents, encoder, reasoner.resolve(), device)


def _checked(folder: Path, manifest: Manifest, contents: Contents, device: Device) -> OnnxEncoder:
    encoder = OnnxEncoder(folder, manifest.base.window, contents.projection, device)
    if not (parity := encoder.parity(contents.probes)) >= LEAST_PARITY:
        raise PackError(
            f"On this machine the encoder at {folder} does not give the vectors that it was trained to give "
            f"(cosine {parity:.3f}, below {LEAST_PARITY}), so its suggestions could not be trusted."
        )
    return encoder
