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
from pincite.training.rationales.fitting import OneStretch
from pincite.training.rationales.hierbert import HierBert, Shape

_LARGEST_DIFFERENCE = 1e-3


def export_rationales(run: Path, manifest: Manifest, out: Path) -> float:
    """Returns the largest difference from torch."""
    shape = Shape(**manifest.training["shape"])
    model = OneStretch(HierBert(shape)).eval()
    model.model.load_state_dict(load_file(run / RATIONALE_WEIGHTS))
    random = np.random.default_rng(0)
    samples = [
        [
            random.normal(0, width**-0.5, (count, width)).astype(np.float32)
            for width in (shape.vector, shape.own_traits, shape.standing_traits)
        ]
        for count in (5, 1, CONTEXT_PARAGRAPHS)
    ]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer's remarks; the comparison below is the real test
        torch.onnx.export(
            model,
            tuple(map(torch.tensor, samples[0])),
            out,
            input_names=list(INPUTS),
            output_names=["selection", "keys"],
            dynamic_axes={name: {0: "paragraphs"} for name in (*INPUTS, "selection", "keys")},
            opset_version=18,
            dynamo=False,
        )
    graph = onnx.load(out)
    for node in graph.graph.node:
        node.ClearField("doc_string")  # stack traces, with this machine's paths
    onnx.save(graph, out)
    network = OnnxNetwork(out)
    pairs = (pair for sample in samples for pair in zip(network(*sample), model.network(*sample), strict=True))
    difference = float(np.max([np.abs(ours - theirs).max() for ours, theirs in pairs]))
    if not difference <= _LARGEST_DIFFERENCE:
        raise PackError(f"The rationale model's export differs from torch by {difference:.4f}, so no pack was written.")
    return difference
