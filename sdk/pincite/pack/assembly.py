"""Turn a starter pack's bare graph into an encoder: fill it, merge the adapter, fuse and quantise, without torch."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_by_fusion
from safetensors.numpy import load_file

from pincite.pack.download import base_file
from pincite.pack.manifest import (
    ADAPTER,
    BARE_GRAPH,
    BASE_WEIGHTS,
    TOKENIZER,
    BaseEncoder,
    Manifest,
    Precision,
    encoder_file,
)
from pincite.places import cache_path
from pincite.progress import Progress

_STEP = "Setting up the model"
_FUSED_OPERATORS = "com.microsoft"


def assemble(pack: Path, manifest: Manifest, out: Path, precision: Precision, progress: Progress) -> None:
    """Write the encoder and its tokenizer into `out`."""
    base = manifest.base
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        # The two laws' packs share an encoder. It is kept, so that the second can be set up with no network.
        downloads = cache_path() / "bases" if manifest.model == "ranker" else Path(scratch)
        shutil.copyfile(base_file(base, TOKENIZER, downloads, progress), out / TOKENIZER)
        weights = load_file(base_file(base, BASE_WEIGHTS, downloads, progress))
        progress(_STEP, 0, 3)
        model = _filled(onnx.load(pack / BARE_GRAPH, load_external_data=False), weights, load_file(pack / ADAPTER))
        del weights
        progress(_STEP, 1, 3)
        with _quiet():
            # Fusion knows no relative attention, and copies every weight for each branch in the graph.
            if all(node.op_type != "If" for node in model.graph.node):
                model = _fused(model, base, precision)
            if all(opset.domain != _FUSED_OPERATORS for opset in model.opset_import):
                model.opset_import.append(onnx.helper.make_opsetid(_FUSED_OPERATORS, 1))
            progress(_STEP, 2, 3)
            if precision == "int8":
                # Seven-bit weights cannot saturate the 16-bit sums of a CPU without VNNI.
                quantize_dynamic(
                    model,
                    out / encoder_file(precision),
                    # The entailment model's table of words is most of its size.
                    op_types_to_quantize=["MatMul", "Attention", *["Gather"] * (manifest.model == "reasoner")],
                    nodes_to_exclude=_narrowing_products(model) if base.has_outliers else [],
                    per_channel=True,
                    reduce_range=True,
                    weight_type=QuantType.QInt8,
                    extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
                )
            else:
                onnx.save(model, out / encoder_file(precision))
        progress(_STEP, 3, 3)


def _fused(model: onnx.ModelProto, base: BaseEncoder, precision: Precision) -> onnx.ModelProto:
    options = FusionOptions("bert")
    # It pays only on a GPU, where int8 never runs.
    options.enable_skip_layer_norm = precision != "int8"
    fused: onnx.ModelProto = optimize_by_fusion(model, "bert", base.heads, base.width, options).model
    return fused


def _narrowing_products(model: onnx.ModelProto) -> list[str]:
    """The feed-forward layers' second products."""
    narrowing = {
        tensor.name for tensor in model.graph.initializer if len(tensor.dims) == 2 and tensor.dims[0] > tensor.dims[1]
    }
    return [node.name for node in model.graph.node if node.op_type == "MatMul" and node.input[1] in narrowing]


def _filled(model: onnx.ModelProto, weights: dict[str, np.ndarray], adapter: dict[str, np.ndarray]) -> onnx.ModelProto:
    """An emptied initializer's doc string is its name in the base model's file."""
    graph = model.graph
    arrays = {}
    for tensor in graph.initializer:
        array = weights[tensor.doc_string].astype(np.float32) if tensor.doc_string else numpy_helper.to_array(tensor)
        if f"{tensor.name}:up" in adapter:
            array = array + adapter[f"{tensor.name}:up"].astype(np.float32) @ adapter[f"{tensor.name}:down"]
        arrays[tensor.name] = array
    # Fusion and quantisation only see a weight that feeds its product directly.
    for node in [node for node in graph.node if node.op_type in ("Identity", "Transpose")]:
        if node.input[0] in arrays:
            order = next((list(entry.ints) for entry in node.attribute if entry.name == "perm"), None)
            source = arrays[node.input[0]]
            arrays[node.output[0]] = source if node.op_type == "Identity" else source.transpose(order)
            graph.node.remove(node)
    used = {name for node in graph.node for name in node.input}
    del graph.initializer[:]
    graph.initializer.extend(numpy_helper.from_array(array, name) for name, array in arrays.items() if name in used)
    return model


@contextmanager
def _quiet() -> Iterator[None]:
    """ONNX Runtime's tools log advice for developers through the root logger, and so configure it."""
    root = logging.getLogger()
    handler, disabled = logging.NullHandler(), root.manager.disable
    root.addHandler(handler)
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(disabled)
        root.removeHandler(handler)
