"""The reasoner's model on disk. Packs share the starter one; a self-contained pack holds its own."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pincite.errors import PackError
from pincite.pack.cache import assembled
from pincite.pack.manifest import ARRAYS, Manifest, damaged
from pincite.pack.runtime import Runtime
from pincite.places import ASSETS
from pincite.progress import Progress
from pincite.reasoning.entailment import LARGEST_PROBE_DIFFERENCE, Entailment, Finder
from pincite.text.terms import Floats

REASONER = "reasoner"
STARTER_REASONER = ASSETS / REASONER

_ASSOCIATION_STEP = 0.02


@dataclass(frozen=True)
class ReasonerContents:
    finder: Finder
    order: list[int]
    probes: Floats
    """What torch made of PROBE_PAIRS."""

    def write(self, folder: Path) -> None:
        steps = np.round(self.finder.associations / _ASSOCIATION_STEP).clip(-127, 127).astype(np.int8)
        np.savez_compressed(folder / ARRAYS, associations=steps, order=self.order, probes=self.probes)

    @classmethod
    def read(cls, folder: Path) -> "ReasonerContents":
        try:
            with np.load(folder / ARRAYS, allow_pickle=False) as file:
                finder = Finder(file["associations"] * np.float32(_ASSOCIATION_STEP))
                return cls(finder, file["order"].tolist(), file["probes"])
        except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
            raise damaged(folder, "its arrays cannot be read") from error


def load_reasoner(folder: Path, runtime: Runtime, progress: Progress) -> tuple[Entailment, Finder]:
    if not folder.is_dir():
        raise PackError(f"The pack at {folder.parent} was exported without a reasoner. Export it again with one.")
    manifest, contents = Manifest.read(folder, "reasoner"), ReasonerContents.read(folder)

    def checked(graph: Path, runtime: Runtime) -> Entailment:
        entailment = Entailment(graph, manifest.base.window, contents.order, runtime)
        if not (difference := entailment.difference(contents.probes)) <= LARGEST_PROBE_DIFFERENCE:
            raise PackError(
                f"On this machine the entailment model at {graph} does not give the answers that it was trained to "
                f"give (it is off by {difference:.2f}), so its verdicts could not be trusted."
            )
        return entailment

    return assembled(folder, manifest, runtime, progress, checked), contents.finder
