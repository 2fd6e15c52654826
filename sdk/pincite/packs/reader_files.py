"""The reader on disk. Packs share the starter one; a self-contained pack holds its own."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pincite.common.paths import ASSETS
from pincite.common.progress import Progress
from pincite.errors import PackError
from pincite.packs.cache import assembled
from pincite.packs.manifest import ARRAYS, Manifest, damaged
from pincite.packs.reader import LARGEST_PROBE_DIFFERENCE, PROBE_PAIRS, Reader
from pincite.packs.runtime import Runtime
from pincite.text.terms import Floats

READER_FOLDER = "reader"
STARTER_READER = ASSETS / "reader"

_FORMAT_1_FOLDER = "reasoner"


@dataclass(frozen=True)
class ReaderContents:
    """What a reader's folder holds beside the model."""

    order: list[int]
    """The places of entailment, contradiction and neutral among the model's outputs."""
    probes: Floats
    """What torch made of PROBE_PAIRS."""

    def write(self, folder: Path) -> None:
        """Store the contents in a reader's folder."""
        np.savez_compressed(folder / ARRAYS, order=self.order, probes=self.probes)

    @classmethod
    def read(cls, folder: Path) -> "ReaderContents":
        """Raises `PackError` if they cannot be read."""
        try:
            with np.load(folder / ARRAYS, allow_pickle=False) as file:
                return cls(file["order"].tolist(), file["probes"])
        except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
            raise damaged(folder, "its arrays cannot be read") from error


def reader_inside(pack: Path) -> Path | None:
    """The folder of the reader that a pack holds, if it holds one."""
    for name in (READER_FOLDER, _FORMAT_1_FOLDER):
        if (pack / name).is_dir():
            return pack / name
    return None


def reader_folder(pack: Path, manifest: Manifest) -> Path:
    """A pack's own reader or, for a starter pack that has none, Pincite's. The folder may not exist."""
    if inside := reader_inside(pack):
        return inside
    return STARTER_READER if manifest.form == "starter" else pack / READER_FOLDER


def reader_manifest(folder: Path) -> Manifest:
    """Read a reader's manifest. Raises `PackError` if the folder is damaged or holds another kind of model."""
    return Manifest.read(folder, "reader")


def load_reader(folder: Path, runtime: Runtime, progress: Progress) -> Reader:
    """Open the reader, setting it up if need be, and check it against torch's answers."""
    if not folder.is_dir():
        raise PackError(f"The pack at {folder.parent} was exported without a reader. Export it again with one.")
    manifest = reader_manifest(folder)
    contents = ReaderContents.read(folder)

    def checked(graph: Path, runtime: Runtime) -> Reader:
        reader = Reader(graph, manifest.base.window, contents.order, runtime)
        difference = reader.difference(PROBE_PAIRS, contents.probes)
        if not difference <= LARGEST_PROBE_DIFFERENCE:
            raise PackError(
                f"On this machine the reader at {graph} does not give the answers that it was trained to "
                f"give (it is off by {difference:.2f}), so its verdicts could not be trusted."
            )
        return reader

    return assembled(folder, manifest, runtime, progress, checked)
