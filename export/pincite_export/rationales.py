"""Export the rationale model's paragraph layers, and check them against torch."""

import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from safetensors.torch import load_file

from pincite.errors import PackError
from pincite.packs.manifest import RATIONALE_WEIGHTS, Manifest
from pincite.suggesting.rationales.network import INPUTS, OnnxNetwork
from pincite.suggesting.rationales.paragraphs import CONTEXT_PARAGRAPHS
from pincite.text.terms import Floats
from pincite.training.rationales.hierbert import HierBert, Shape, UnbatchedHierBert
from pincite_export.graph import OPSET, clear_stack_traces

_OUTPUTS = ("selection", "keys")
_LARGEST_DIFFERENCE = 1e-3
# The first is traced. The others are the shortest and the longest input that the graph gets.
_PARAGRAPH_COUNTS = (5, 1, CONTEXT_PARAGRAPHS)


def export_rationales(run: Path, manifest: Manifest, out: Path) -> float:
    """Write the graph to `out`, and return its largest difference from torch. Raises `PackError` if that is large."""
    shape = Shape(**manifest.training["shape"])
    model = UnbatchedHierBert(HierBert(shape)).eval()
    model.model.load_state_dict(load_file(run / RATIONALE_WEIGHTS))
    random = np.random.default_rng(0)
    samples = [_random_inputs(shape, count, random) for count in _PARAGRAPH_COUNTS]
    _write_graph(model, samples[0], out)

    network = OnnxNetwork(out)
    differences = []
    for sample in samples:
        for found, expected in zip(network(*sample), model.network(*sample), strict=True):
            differences.append(np.abs(found - expected).max())
    difference = float(np.max(differences))
    if not difference <= _LARGEST_DIFFERENCE:  # put so that NaN fails too
        raise PackError(f"The rationale model's export differs from torch by {difference:.4f}, so no pack was written.")
    return difference


def _random_inputs(shape: Shape, paragraphs: int, random: np.random.Generator) -> list[Floats]:
    widths = (shape.vector, shape.own_traits, shape.standing_traits)
    return [random.normal(0, width**-0.5, (paragraphs, width)).astype(np.float32) for width in widths]


def _write_graph(model: UnbatchedHierBert, sample: list[Floats], out: Path) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer's remarks; the comparison with torch is the real test
        torch.onnx.export(
            model,
            tuple(map(torch.tensor, sample)),
            out,
            input_names=list(INPUTS),
            output_names=list(_OUTPUTS),
            dynamic_axes={name: {0: "paragraphs"} for name in (*INPUTS, *_OUTPUTS)},
            opset_version=OPSET,
            dynamo=False,
        )
    graph = onnx.load(out)
    clear_stack_traces(graph)
    onnx.save(graph, out)
