"""Run the rationale model's paragraph layers with ONNX Runtime."""

from pathlib import Path

from pincite.pack.encoder import open_session
from pincite.text.terms import Floats

INPUTS = ("vectors", "own", "standing")


class OnnxNetwork:
    def __init__(self, path: Path) -> None:
        self._session = open_session(path, "cpu")  # too small to gain from a GPU

    def __call__(self, vectors: Floats, own: Floats, standing: Floats) -> tuple[Floats, Floats]:
        selection, keys = self._session.run(None, dict(zip(INPUTS, (vectors, own, standing), strict=True)))
        return selection, keys
