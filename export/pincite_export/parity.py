"""Check an ONNX encoder against torch."""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from pincite.pack.encoder import PROBE_TEXTS, OnnxEncoder
from pincite.pack.manifest import ADAPTER, TOKENIZER
from pincite.ranking.index import unit
from pincite.text.terms import Floats
from pincite.text.windows import Windows
from pincite_export.graph import load_base

# From one word to several windows, since a traced graph can be right only at the length it was traced with.
_TEXTS = ("Affirmed.", *PROBE_TEXTS, *(" ".join(PROBE_TEXTS * times) for times in (2, 3, 9)))


@torch.no_grad()
def torch_vectors(base: Path, run: Path, window: int, projection: Floats) -> Floats:
    model, adapter = load_base(base), load_file(run / ADAPTER)
    for name, weight in model.named_parameters():
        if f"{name}:up" in adapter:
            weight.add_(adapter[f"{name}:up"].float() @ adapter[f"{name}:down"].float())
    windows = Windows.from_file(base / TOKENIZER, window)
    means = [
        torch.cat([model(torch.tensor([ids])).last_hidden_state[0] for ids in windows.of(text)]).mean(0).numpy()
        for text in _TEXTS
    ]
    return unit(np.column_stack([means, np.ones(len(means))]) @ projection.T)


def least_cosine(encoder: OnnxEncoder, expected: Floats) -> float:
    return float(np.min([encoder.encode(text) @ vector for text, vector in zip(_TEXTS, expected, strict=True)]))
