"""Turn a starter pack's bare graph into an encoder: fill it, merge the adapter, fuse and quantise, without torch."""

import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_by_fusion
from safetensors import safe_open
from safetensors.numpy import load_file

from pincite.common.paths import cache_path
from pincite.common.progress import Progress
from pincite.packs.deberta import deberta_graph
from pincite.packs.download import base_file
from pincite.packs.manifest import (
    ADAPTER,
    BARE_GRAPH,
    BASE_CONFIG,
    BASE_WEIGHTS,
    TOKENIZER,
    BaseEncoder,
    Manifest,
    Precision,
    encoder_file,
)

_STEP = "Setting up the model"
_FUSED_OPERATORS = "com.microsoft"


def assemble(pack: Path, manifest: Manifest, out: Path, precision: Precision, progress: Progress) -> None:
    """Write the model's graph and its tokenizer into `out`."""
    # The two laws' packs share an encoder. It is kept, so that the second can be set up with no network.
    is_kept = manifest.model == "ranker"
    downloads = cache_path() / ("bases" if is_kept else "downloads")
    files = {name: base_file(manifest.base, name, downloads, progress) for name in manifest.base.files}
    shutil.copyfile(files[TOKENIZER], out / TOKENIZER)
    adapter = load_file(pack / ADAPTER)
    graph = out / encoder_file(precision)
    if manifest.graph == "deberta-v3":
        config = json.loads(files[BASE_CONFIG].read_bytes())
        with safe_open(files[BASE_WEIGHTS], "np") as stored:
            model = deberta_graph(
                config,
                lambda name: _adapted(stored.get_tensor(name).astype(np.float32), name, adapter),
                precision,
                progress,
            )
        onnx.save(model, graph)
    else:
        progress(_STEP, 0, 3)
        model = _filled(onnx.load(pack / BARE_GRAPH, load_external_data=False), load_file(files[BASE_WEIGHTS]), adapter)
        _save_optimised(model, manifest, graph, precision, progress)
    for file in files.values():
        if not is_kept and file.parent == downloads:
            file.unlink(missing_ok=True)


def _save_optimised(
    model: onnx.ModelProto, manifest: Manifest, graph: Path, precision: Precision, progress: Progress
) -> None:
    """Fuse and quantise a graph that was exported from torch."""
    base = manifest.base
    progress(_STEP, 1, 3)
    with _quiet():
        # Fusion knows no relative attention, and copies every weight for each branch in the graph.
        if all(node.op_type != "If" for node in model.graph.node):
            model = _fused(model, base, precision)
        if all(opset.domain != _FUSED_OPERATORS for opset in model.opset_import):
            model.opset_import.append(onnx.helper.make_opsetid(_FUSED_OPERATORS, 1))
        progress(_STEP, 2, 3)
        if precision == "int8":
            operators = ["MatMul", "Attention"]
            if manifest.model == "reasoner":  # its table of words is most of its size
                operators.append("Gather")
            quantize_dynamic(
                model,
                graph,
                op_types_to_quantize=operators,
                nodes_to_exclude=_narrowing_products(model) if base.has_outliers else [],
                per_channel=True,
                reduce_range=True,  # seven-bit weights cannot saturate the 16-bit sums of a CPU without VNNI
                weight_type=QuantType.QInt8,
                extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
            )
        else:
            onnx.save(model, graph)
    progress(_STEP, 3, 3)


def _adapted(weight: np.ndarray, name: str, adapter: dict[str, np.ndarray]) -> np.ndarray:
    if f"{name}:up" not in adapter:
        return weight
    return np.asarray(weight + adapter[f"{name}:up"].astype(np.float32) @ adapter[f"{name}:down"])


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
        arrays[tensor.name] = _adapted(array, tensor.name, adapter)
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
