"""Base models, and low-rank adapters in the form that a starter pack stores."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file
from torch import nn
from transformers import AutoModel, AutoModelForSequenceClassification, PreTrainedModel

from pincite.errors import InputError, PackError
from pincite.pack.manifest import ADAPTER, BASE_WEIGHTS, TOKENIZER, BaseEncoder, Manifest, Model


def layer_stack(model: Any, name: str) -> tuple[str, nn.ModuleList]:
    for path, module in model.named_modules():
        is_stack = isinstance(module, nn.ModuleList) and len(module) == model.config.num_hidden_layers
        if is_stack and hasattr(model.base_model, "embeddings"):
            return path, module
    raise InputError(f"'{name}' is not a BERT-style encoder, with embeddings and one stack of layers.")


def add_adapter(model: nn.Module, rank: int, wanted: Callable[[str], bool]) -> bool:
    """Freeze the model, and adapt the linear layers whose names are wanted. False if there are none."""
    model.requires_grad_(False)
    targets = [name for name, module in model.named_modules() if isinstance(module, nn.Linear) and wanted(name)]
    if targets:
        inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=targets), model)
    return bool(targets)


def adapter_factors(model: nn.Module) -> dict[str, np.ndarray]:
    """For each adapted weight, under its hub name, two factors whose product is added to it."""
    return {name: factor.detach().cpu().half().numpy() for name, factor in _factors(model).items()}


@torch.no_grad()
def load_adapter(model: nn.Module, run: Path) -> None:
    stored, factors = load_file(run / ADAPTER), _factors(model)
    if {name: own.shape for name, own in stored.items()} != {name: own.shape for name, own in factors.items()}:
        raise InputError(f"{run} was trained with another model, rank or number of layers.")
    for name, factor in factors.items():
        factor.copy_(stored[name])


def _factors(model: nn.Module) -> dict[str, nn.Parameter]:
    factors = {}
    for name, module in model.named_modules():
        if isinstance(module, LoraLayer):
            factors[f"{name}.weight:down"] = module.lora_A.get_parameter("default.weight")
            factors[f"{name}.weight:up"] = module.lora_B.get_parameter("default.weight")
    return factors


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


def load_base(folder: Path, kind: Model) -> PreTrainedModel:
    # ONNX Runtime's fusion recognises attention only when it is written out.
    loader = AutoModel if kind == "ranker" else AutoModelForSequenceClassification
    model: PreTrainedModel = loader.from_pretrained(folder, use_safetensors=True, attn_implementation="eager")
    model.float().eval()
    return model


@torch.no_grad()
def adapted_model(manifest: Manifest, folder: Path) -> PreTrainedModel:
    """The base model of a run or a starter pack, with its adapter merged in."""
    model, adapter = load_base(base_folder(manifest.base), manifest.model), load_file(folder / ADAPTER)
    for name, weight in model.named_parameters():
        if f"{name}:up" in adapter:
            weight.add_(adapter[f"{name}:up"].float() @ adapter[f"{name}:down"].float())
    return model
