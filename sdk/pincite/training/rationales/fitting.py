"""Fit HierBERT to encoded cases."""

from collections.abc import Iterator, Sequence
from dataclasses import field
from math import ceil
from typing import Literal

import numpy as np
import torch
from pydantic import PositiveFloat, PositiveInt
from pydantic.dataclasses import dataclass
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from pincite.suggesting.rationales.paragraphs import stretches
from pincite.text.terms import Floats
from pincite.training.loop import Learner
from pincite.training.rationales.corpus import Example
from pincite.training.rationales.hierbert import Batch, HierBert, Regularisers, Shape, loss_terms
from pincite.training.run import Run
from pincite.training.settings import STARTER_ENCODER, STRICT, RunSettings, Window


@dataclass(frozen=True, kw_only=True, config=STRICT)
class RationaleSettings(RunSettings):
    encoder: str = STARTER_ENCODER
    window: Window = 256
    architecture: Literal["ha", "all"] = "ha"
    """HierBERT-HA selects paragraphs; HierBERT-ALL reads them all."""
    sealed: bool = True
    """False lets context from unselected paragraphs into the selected ones, as in the paper."""
    regularisers: Regularisers = field(default_factory=Regularisers)
    epochs: PositiveInt = 8
    batch_size: PositiveInt = 24
    learning_rate: PositiveFloat = 2e-3
    clusters: PositiveInt = 150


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


class HierBertLearner(Learner[list[int]]):
    warmup_ratio = 0.125

    def __init__(
        self, examples: Sequence[Example], word_scores: Sequence[Floats], settings: RationaleSettings, run: Run
    ) -> None:
        batches_an_epoch = ceil(len(examples) / settings.batch_size)
        super().__init__(run, settings, settings.epochs * batches_an_epoch)
        self._examples, self._settings, self._batches_an_epoch = examples, settings, batches_an_epoch
        self._inputs = [
            [
                torch.tensor(array, device=run.processes.device)
                for array in (item.facts.vectors, *item.facts.traits(scores))
            ]
            for item, scores in zip(examples, word_scores, strict=True)
        ]
        vector, own, standing = (tensor.shape[1] for tensor in self._inputs[0])
        torch.manual_seed(settings.seed)
        self.model = HierBert(Shape(vector, own, standing, len(examples[0].articles), sealed=settings.sealed))

    def configure_optimizer(self) -> torch.optim.Optimizer:
        return torch.optim.AdamW(
            self.trainable_parameters(), self._settings.learning_rate, weight_decay=0.1, fused=True
        )

    def batches(self) -> Iterator[list[int]]:
        random, count = np.random.default_rng(self._settings.seed), self._batches_an_epoch
        sizes = np.array([len(item.facts) for item in self._examples])
        for _ in range(self._settings.epochs):
            # Cases of about one length go together, since padding is wasted work.
            groups = np.array_split(np.argsort(sizes * random.uniform(0.8, 1.2, len(sizes))), count)
            yield from (groups[group].tolist() for group in random.permutation(count))

    def loss(self, batch: list[int]) -> Tensor:
        return self.run.processes.mean(batch, self._mean_loss)

    def clipped_parameters(self) -> list[nn.Parameter]:
        return []

    def _mean_loss(self, places: Sequence[int]) -> Tensor:
        batch = _batch(self.model, [self._examples[n] for n in places], [self._inputs[n] for n in places])
        regularisers = self._settings.regularisers if self._settings.architecture == "ha" else None
        return torch.stack(list(loss_terms(self.model, batch, regularisers).values())).sum()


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
