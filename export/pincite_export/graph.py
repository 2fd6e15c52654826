"""Export a base model's graph through optimum, and empty it of the weights that its publisher serves."""

import tempfile
import warnings
from pathlib import Path

import onnx
from huggingface_hub import hf_hub_download
from optimum.exporters.onnx import onnx_export_from_model
from safetensors import safe_open
from transformers import AutoModel, PreTrainedModel

from pincite.errors import PackError
from pincite.pack.manifest import BASE_WEIGHTS, TOKENIZER, BaseEncoder


def base_folder(base: BaseEncoder) -> Path:
    wanted, folder = [BASE_WEIGHTS, TOKENIZER, "config.json"], Path(base.name)
    try:
        for name in wanted if base.revision else ():
            folder = Path(hf_hub_download(base.name, name, revision=base.revision)).parent
    except (OSError, ValueError) as error:
        raise PackError(f"Cannot get the base model {base.name}: {error}") from error
    if missing := [name for name in wanted if not (folder / name).is_file()]:
        raise PackError(f"The base model {base.name} has no {missing[0]}. Save it to a folder with save_pretrained.")
    return folder


def load_base(folder: Path) -> PreTrainedModel:
    # ONNX Runtime's fusion recognises attention only when it is written out.
    model: PreTrainedModel = AutoModel.from_pretrained(folder, use_safetensors=True, attn_implementation="eager")
    model.float().eval()
    return model


def bare_graph(folder: Path) -> onnx.ModelProto:
    model = load_base(folder)
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer's remarks on shapes; the parity check is the real test
        try:
            # Constant folding would rename the weights.
            onnx_export_from_model(
                model, scratch, task="feature-extraction", opset=18, do_constant_folding=False, do_validation=False
            )
        except (KeyError, ValueError) as error:
            raise PackError(f"Optimum cannot export this kind of encoder: {error}") from error
        graph = onnx.load(Path(scratch, "model.onnx"))
    with safe_open(folder / BASE_WEIGHTS, "np") as file:
        stored_names = {_model_name(name, model.base_model_prefix): name for name in file.keys()}  # noqa: SIM118
    for tensor in graph.graph.initializer:
        if tensor.name in stored_names:
            tensor.ClearField("raw_data")
            tensor.doc_string = stored_names[tensor.name]
    for node in graph.graph.node:
        node.ClearField("doc_string")  # stack traces, with this machine's paths
    return graph


def _model_name(stored: str, prefix: str) -> str:
    """Checkpoints made for a task add a prefix, and the oldest name their layer norms otherwise."""
    return stored.removeprefix(f"{prefix}.").replace(".gamma", ".weight").replace(".beta", ".bias")
