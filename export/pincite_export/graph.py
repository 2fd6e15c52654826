"""Export a base model's graph through optimum, and empty it of the weights that its publisher serves."""

import tempfile
import warnings
from pathlib import Path

import onnx
from optimum.exporters.onnx import onnx_export_from_model
from safetensors import safe_open

from pincite.errors import PackError
from pincite.packs.manifest import BASE_WEIGHTS, Model
from pincite.packs.torch_models import load_base

OPSET = 18


def bare_graph(folder: Path, kind: Model) -> onnx.ModelProto:
    """Export the base model in a folder. Each emptied weight's doc string is its name in the published file."""
    model = load_base(folder, kind)
    is_encoder = kind == "ranker"
    task = "feature-extraction" if is_encoder else "text-classification"
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer's remarks on shapes; the parity check is the real test
        try:
            # Constant folding would rename the weights.
            onnx_export_from_model(
                model, scratch, task=task, opset=OPSET, do_constant_folding=False, do_validation=False
            )
        except (KeyError, ValueError) as error:
            raise PackError(f"Optimum cannot export this kind of encoder: {error}") from error
        graph = onnx.load(Path(scratch, "model.onnx"))

    prefix = model.base_model_prefix if is_encoder else ""
    with safe_open(folder / BASE_WEIGHTS, "np") as file:
        stored_names = {_model_name(name, prefix): name for name in file.keys()}  # noqa: SIM118
    for tensor in graph.graph.initializer:
        if tensor.name in stored_names:
            tensor.ClearField("raw_data")
            tensor.doc_string = stored_names[tensor.name]
    clear_stack_traces(graph)
    return graph


def clear_stack_traces(graph: onnx.ModelProto) -> None:
    """The exporter notes where each node came from, with the paths of the machine that it ran on."""
    for node in graph.graph.node:
        node.ClearField("doc_string")


def _model_name(stored: str, prefix: str) -> str:
    """Checkpoints made for a task add a prefix, and the oldest name their layer norms otherwise."""
    return stored.removeprefix(f"{prefix}.").replace(".gamma", ".weight").replace(".beta", ".bias")
