"""Token scores from inside a transformer: Integrated Gradients and DeepLIFT through captum, and attention."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from captum.attr import DeepLift, IntegratedGradients
from torch import Tensor, nn

from pincite.text.cleaning import Span
from pincite.text.terms import Floats
from pincite.text.words import owners

_STEPS = 16


class _Window(nn.Module):
    def __init__(self, model: Any, readout: Callable[[Any], Tensor]) -> None:
        super().__init__()
        self.model, self._readout = model, readout

    def forward(self, embeddings: Tensor) -> Tensor:
        return self._readout(self.model(inputs_embeds=embeddings))


@dataclass(frozen=True, repr=False)
class Tokens:
    """A text in windows. `spans` has one for each token of each window, and is empty for a special token."""

    windows: list[list[int]]
    spans: list[Span]

    def by_word(self, values: Floats, words: Sequence[Span]) -> Floats:
        """Summed over each word's tokens."""
        sums = np.zeros((len(words) + 1, *values.shape[1:]), dtype=np.float32)
        np.add.at(sums, owners(words, self.spans), values)
        return sums[:-1]


def by_gradient(method: str, model: Any, tokens: Tokens, readouts: Sequence[Callable[[Any], Tensor]]) -> Floats:
    """`readouts` turn each window's output into the score. The baseline keeps only the special tokens."""
    special = iter([start == end for start, end in tokens.spans])
    scores = []
    for ids, readout in zip(tokens.windows, readouts, strict=True):
        embeddings = model.get_input_embeddings()(torch.tensor([ids], device=model.device)).detach().requires_grad_()
        baseline = embeddings.detach() * torch.tensor([next(special) for _ in ids], device=model.device)[:, None]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # captum announces the hooks that it sets and removes
            if method == "deeplift":
                parts = DeepLift(_Window(model, readout)).attribute(embeddings, baseline)
            else:
                parts = IntegratedGradients(_Window(model, readout)).attribute(embeddings, baseline, n_steps=_STEPS)
        scores.append(parts[0].sum(1).detach().float().cpu().numpy())
    return np.concatenate(scores)


@torch.no_grad()
def inner_states(model: Any, tokens: Tokens) -> tuple[Floats, Floats]:
    """For each token: the attention that it gets (over all layers, and in the last from [CLS]), and its vector."""
    attention, vectors = [], []
    for ids in tokens.windows:
        output = model(torch.tensor([ids], device=model.device), output_attentions=True, output_hidden_states=True)
        layers = torch.stack(output.attentions)[:, 0].float().mean(1)
        attention.append(torch.stack([layers.mean((0, 1)), layers[-1, 0]], dim=1).cpu().numpy() * len(ids))
        vectors.append(output.hidden_states[-1][0].float().cpu().numpy())
    return np.concatenate(attention), np.concatenate(vectors)
