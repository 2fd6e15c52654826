"""Run the rationale model's paragraph layers with ONNX Runtime."""

from pathlib import Path

from pincite.packs.runtime import Runtime
from pincite.text.terms import Floats

INPUTS = ("vectors", "own", "standing")


class OnnxNetwork:
    def __init__(self, path: Path) -> None:
        self._session = Runtime(threads=1).session(path)  # too small to gain from a GPU or more cores

    def __call__(self, vectors: Floats, own: Floats, standing: Floats) -> tuple[Floats, Floats]:
        selection, keys = self._session.run(None, dict(zip(INPUTS, (vectors, own, standing), strict=True)))
        return selection, keys
