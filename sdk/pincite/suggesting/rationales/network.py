"""Run the rationale model's paragraph layers with ONNX Runtime."""

from pathlib import Path

from pincite.packs.runtime import Runtime
from pincite.text.terms import Floats

INPUTS = ("vectors", "own", "standing")
"""What a pack's graph calls the paragraphs' vectors, their content features and their context features."""


class OnnxNetwork:
    """From one chunk of paragraphs to each one's selection logit and key."""

    def __init__(self, path: Path) -> None:
        self._session = Runtime(threads=1).session(path)  # too small to gain from a GPU or more cores

    def __call__(self, vectors: Floats, content: Floats, context: Floats) -> tuple[Floats, Floats]:
        feeds = dict(zip(INPUTS, (vectors, content, context), strict=True))
        selection, keys = self._session.run(None, feeds)
        return selection, keys
