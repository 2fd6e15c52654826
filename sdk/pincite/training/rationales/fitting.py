"""Fit HierBERT to encoded cases."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from pincite.progress import Progress
from pincite.rationales.paragraphs import stretches
from pincite.text.terms import Floats
from pincite.training.rationales.corpus import Example
from pincite.training.rationales.hierbert import Batch, HierBert, Regularisers, Shape, loss_terms
from pincite.training.settings import Settings


@dataclass(frozen=True)
class RationaleSettings:
    encoder: str = Settings.encoder
    device: Literal["auto", "cpu", "cuda"] = "auto"
    architecture: Literal["ha", "all"] = "ha"
    """HierBERT-HA selects paragraphs; HierBERT-ALL reads them all."""
    sealed: bool = True
    """False lets context from unselected paragraphs into the selected ones, as in the paper."""
    regularisers: Regularisers = field(default_factory=Regularisers)
    epochs: int = 8
    batch_size: int = 24
    learning_rate: float = 2e-3
    clusters: int = 150
    seed: int = 0


class OneStretch(nn.Module):
    """The model as a pack runs it."""

    def __init__(self, model: HierBert) -> None:
        super().__init__()
        self.model = model

    def forward(self, vectors: Tensor, own: Tensor, standing: Tensor) -> tuple[Tensor, Tensor]:
        selection, keys = self.model(vectors[None], own[None], standing[None], torch.ones_like(own[None, :, 0]))
        return selection[0], keys[0]

    @torch.no_grad()
    def network(self, vectors: Floats, own: Floats, standing: Floats) -> tuple[Floats, Floats]:
        selection, keys = self(*map(torch.tensor, (vectors, own, standing)))
        return selection.numpy(), keys.numpy()


def fit_hierbert(
    examples: Sequence[Example],
    word_scores: Sequence[Floats],
    settings: RationaleSettings,
    device: torch.device,
    progress: Progress,
) -> HierBert:
    torch.manual_seed(settings.seed)
    random = np.random.default_rng(settings.seed)
    inputs = [
        [torch.tensor(array, device=device) for array in (item.facts.vectors, *item.facts.traits(scores))]
        for item, scores in zip(examples, word_scores, strict=True)
    ]
    vector, own, standing = (tensor.shape[1] for tensor in inputs[0])
    model = HierBert(Shape(vector, own, standing, len(examples[0].articles), sealed=settings.sealed)).to(device)
    batches = ceil(len(examples) / settings.batch_size)
    steps = settings.epochs * batches
    optimiser = torch.optim.AdamW(model.parameters(), settings.learning_rate, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min(8 * (step + 1) / steps, 1 - step / steps))
    sizes = np.array([len(item.facts) for item in examples])
    for epoch in range(settings.epochs):
        # Cases of about one length go together, since padding is wasted work.
        groups = np.array_split(np.argsort(sizes * random.uniform(0.8, 1.2, len(sizes))), batches)
        for done, group in enumerate(random.permutation(batches), start=epoch * batches + 1):
            batch = _batch(model, [examples[n] for n in groups[group]], [inputs[n] for n in groups[group]])
            terms = loss_terms(model, batch, settings.regularisers if settings.architecture == "ha" else None)
            optimiser.zero_grad()
            torch.stack(list(terms.values())).sum().backward()
            optimiser.step()
            schedule.step()
            progress("Training", done, steps)
    return model.cpu().eval()


def _batch(model: HierBert, examples: list[Example], inputs: list[list[Tensor]]) -> Batch:
    device, sizes = inputs[0][0].device, [len(item.facts) for item in examples]
    pieces = [[tensor[part] for tensor in own] for own in inputs for part in stretches(len(own[0]))]
    columns = [pad_sequence(list(column), batch_first=True) for column in zip(*pieces, strict=True)]
    in_stretch = _present([len(piece[0]) for piece in pieces], device)
    present = _present(sizes, device)

    def by_case(values: Tensor) -> Tensor:
        return values.new_zeros(*present.shape, *values.shape[1:]).index_put((present,), values)

    selection, keys = (by_case(output[in_stretch]) for output in model(*columns, in_stretch.float()))
    return Batch(
        selection,
        keys,
        present.float(),
        torch.tensor(np.stack([item.articles for item in examples]), device=device),
        by_case(torch.tensor(np.concatenate([item.rationales for item in examples]), device=device)),
        torch.tensor([item.judgment is not None for item in examples], device=device),
    )


def _present(sizes: list[int], device: torch.device) -> Tensor:
    return torch.arange(max(sizes), device=device) < torch.tensor(sizes, device=device)[:, None]
