"""Open a pack by name or folder, setting up its encoder on first use."""

import hashlib
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from threading import Lock

from pincite.errors import PackError
from pincite.pack.cache import assembled, set_up
from pincite.pack.contents import Contents
from pincite.pack.encoder import LEAST_PARITY, OnnxEncoder
from pincite.pack.manifest import Manifest
from pincite.pack.reasoner import REASONER, STARTER_REASONER, load_reasoner
from pincite.pack.runtime import Runtime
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
    runtime: Runtime
    _reasoner: list[tuple[Entailment, Finder]] = field(default_factory=list)
    _lock: Lock = field(default_factory=Lock)

    @property
    def name(self) -> str:
        return self.folder.name

    def reasoner(self, progress: Progress) -> tuple[Entailment, Finder]:
        """Loaded at the first call."""
        with self._lock:
            if not self._reasoner:
                self._reasoner.append(load_reasoner(self.reasoner_folder, self.runtime, progress))
        return self._reasoner[0]

    @property
    def version(self) -> str:
        digest = hashlib.sha256("".join(self.manifest.files.values()).encode()).hexdigest()
        return f"{self.name}, format {self.manifest.format}, {digest[:12]}"


def starter_packs() -> dict[str, Path]:
    return {folder.name: folder for folder in sorted((ASSETS / "packs").glob("[a-z]*"))}


def pack_folder(pack: str | PathLike[str]) -> Path:
    starters = starter_packs()
    if isinstance(pack, str) and pack in starters:
        return starters[pack]
    if not Path(pack).is_dir():
        raise PackError(f"There is no pack '{pack}'. Give a pack's folder, or one of: {', '.join(starters)}.")
    return Path(pack)


def load_pack(pack: str | PathLike[str], runtime: Runtime, progress: Progress) -> Pack:
    folder = pack_folder(pack)
    try:
        manifest = Manifest.read(folder)
        contents = Contents.read(folder)
        encoder = assembled(folder, manifest, runtime, progress, partial(_checked, manifest, contents))
        reasoner = folder / REASONER
        if manifest.form == "starter":
            reasoner = reasoner if reasoner.is_dir() else STARTER_REASONER
            # Now, although it is loaded only when asked for: after set-up nothing may need the network.
            set_up(reasoner, Manifest.read(reasoner, "reasoner"), runtime.precision, progress)
    except OSError as error:
        raise PackError(f"Cannot set up the pack at {folder}: {error}.") from error
    return Pack(folder.resolve(), manifest, contents, encoder, reasoner.resolve(), runtime)


def _checked(manifest: Manifest, contents: Contents, graph: Path, runtime: Runtime) -> OnnxEncoder:
    encoder = OnnxEncoder(graph, manifest.base.window, contents.projection, runtime)
    if not (parity := encoder.parity(contents.probes)) >= LEAST_PARITY:
        raise PackError(
            f"On this machine the encoder at {graph} does not give the vectors that it was trained to give "
            f"(cosine {parity:.3f}, below {LEAST_PARITY}), so its suggestions could not be trusted."
        )
    return encoder
