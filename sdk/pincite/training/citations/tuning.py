"""Fine-tune the encoder under the prototype model, keeping the weights with the best macro-F1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector

from pincite.datasets.records import LabelledText
from pincite.packs.torch_models import mixed_precision
from pincite.training.citations.examples import Examples
from pincite.training.citations.model import PlainModel, PrototypeModel, macro_f1
from pincite.training.citations.prototypes import UNMATCHED, cluster
from pincite.training.citations.store import Cited
from pincite.training.encoder import TunableEncoder
from pincite.training.loop import Learner
from pincite.training.run import Run
from pincite.training.settings import Settings

_HEAD_ROWS = 8000
# A dense head predicts each label whose logit is over one of these. Rare labels seldom reach 0.
_THRESHOLDS = [-step / 2 for step in range(8)]


@dataclass(frozen=True)
class Checkpoint:
    epoch: float
    loss: float | None
    macro_f1: float
    accuracy: float
    """The share of dev passages whose best label is right."""


class Tuning(Learner[np.ndarray]):
    """Rows are the precedents, then other texts, then provisions, and last the passages that stay on disk."""

    warmup_ratio = 0.04

    def __init__(self, encoder: TunableEncoder, examples: Examples, settings: Settings, run: Run) -> None:
        others = examples.patterns + examples.negatives
        rows: list[Cited | LabelledText] = [*examples.precedents, *others]
        texts = [row.text for row in rows] + [section.opening for section in examples.sections]
        count = len(texts) + len(examples.streamed)
        batches_an_epoch = ceil(count / settings.batch_size)
        super().__init__(run, settings, settings.epochs * batches_an_epoch)
        self.encoder, self._examples, self._settings = encoder, examples, settings
        self._texts, self._count, self._batches_an_epoch = texts, count, batches_an_epoch
        self._labels = examples.numbered([row.labels for row in rows] + [[row.id] for row in examples.sections])
        self._precedent_rows = slice(0, len(examples.precedents))
        self._pattern_rows = slice(len(examples.precedents), len(rows))
        self._provision_rows = slice(len(rows), len(texts))
        # Passages of one case share a group; every other text is alone in its own.
        self._groups = UNMATCHED - 1 - np.arange(len(texts))
        self._groups[self._precedent_rows] = [item.decision for item in examples.precedents]
        shape = (len(examples.sections), encoder.projection.out_features)
        slots = settings.clusters * (2 if examples.patterns else 1)
        self.model = (
            PlainModel(*shape, settings)
            if settings.prototypes == "none"
            else PrototypeModel(shape[0], slots, shape[1], settings)
        ).to(run.processes.device)
        self._rounds = [*range(0, self.steps, ceil(batches_an_epoch / settings.rounds_an_epoch)), self.steps]
        # Each text's latest pooled vector, which spares a second pass over the corpus before clustering.
        self.bank = nn.Buffer(torch.zeros(len(texts), encoder.width))
        self.dev_scores = nn.Buffer(torch.zeros(len(self._rounds), 2))
        self.best = nn.Buffer(parameters_to_vector(self._kept()).detach())
        self.threshold = nn.Buffer(torch.zeros(()))

    def tune(self) -> list[Checkpoint]:
        self.fit()
        with torch.no_grad():
            kept = self._kept()
            for tensor, values in zip(kept, self.best.split([tensor.numel() for tensor in kept]), strict=True):
                tensor.copy_(values.view_as(tensor))
        means = [float(self.losses[start:end].mean()) for start, end in pairwise(self._rounds)]
        return [
            Checkpoint(round(done / self._batches_an_epoch, 2), loss, *scores)
            for done, loss, scores in zip(self._rounds, [None, *means], self.dev_scores.tolist(), strict=True)
        ]

    def configure_optimizer(self) -> torch.optim.Optimizer:
        rate = self._settings.learning_rate
        groups = [
            {"params": [weight for weight in self.encoder.model.parameters() if weight.requires_grad], "lr": rate},
            {"params": self.encoder.projection.parameters(), "lr": rate / 5},
            {"params": [self.model.head], "lr": rate * 3},
            {"params": [weight for weight in self.model.parameters() if weight is not self.model.head], "lr": rate / 3},
        ]
        return torch.optim.AdamW(groups, weight_decay=0, fused=True)

    def batches(self) -> Iterator[np.ndarray]:
        random = np.random.default_rng(self._settings.seed)
        for _ in range(self._settings.epochs):
            yield from map(np.sort, np.array_split(random.permutation(self._count), self._batches_an_epoch))

    def loss(self, batch: np.ndarray) -> Tensor:
        held = batch[batch < len(self._texts)]
        read = self._examples.store.cited(self._examples.streamed[batch[len(held) :] - len(self._texts)])
        texts = [self._texts[row] for row in held] + [item.text for item in read]
        labels = [self._labels[row] for row in held] + self._examples.numbered(item.labels for item in read)
        groups = torch.tensor([*self._groups[held], *(item.decision for item in read)], device=self.bank.device)
        with mixed_precision(self.bank.device):
            # Some terms of the loss are not means over passages, so every process takes it over the whole batch.
            pooled = self.run.processes.gather(texts, self.encoder.pool)
        self.bank[held] = pooled[: len(held)].detach()
        return self.model.loss(self.encoder.project(pooled), self.targets(labels), groups)

    def clipped_parameters(self) -> list[nn.Parameter]:
        return list(self.encoder.parameters())

    def on_step_end(self, done: int) -> None:
        if done == 0:
            self.bank.copy_(self.encoder.pool_distributed(self._texts, self.run, "Encoding the training text"))
            self.encoder.start_projection(self.bank, self._labels)
            self.run.processes.broadcast(self.encoder.projection.parameters())
        if done in self._rounds:
            self._renew(np.random.default_rng([self._settings.seed, done]))
            self._score(self._rounds.index(done))

    def targets(self, labels: Sequence[Sequence[int]]) -> Tensor:
        targets = torch.zeros(len(labels), len(self._examples.sections), dtype=torch.bool)
        for row, numbers in enumerate(labels):
            targets[row, list(numbers)] = True
        return targets.to(self.bank.device)

    @torch.no_grad()
    def logits(self, texts: Sequence[str]) -> Tensor:
        vectors = self.encoder.project(self.encoder.pool_distributed(texts, self.run, "Scoring"))
        return torch.cat([self.model.logits(self.model.inputs(part)) for part in vectors.split(256)])

    def _kept(self) -> list[Tensor]:
        return [*(own for own in self.encoder.parameters() if own.requires_grad), *self.model.state_dict().values()]

    def _renew(self, random: np.random.Generator) -> None:
        """The dense head has a weight for each prototype, so new prototypes need it fitted again."""
        with torch.no_grad():
            vectors = self.encoder.project(self.bank)
        if isinstance(self.model, PrototypeModel):
            self.model.place(*(torch.tensor(own, device=vectors.device) for own in self._discover(vectors, random)))
        if self._settings.dense_head:
            rows = random.permutation(self._provision_rows.start)[:_HEAD_ROWS]
            targets = self.targets([self._labels[row] for row in rows])
            self.model.fit_head(vectors[rows], targets, torch.tensor(self._groups[rows], device=vectors.device))
        self.run.processes.broadcast(self.model.state_dict().values())

    def _discover(self, vectors: Tensor, random: np.random.Generator) -> Iterator[np.ndarray]:
        """The prototypes' vectors, labels, slots and groups."""
        settings, columns = self._settings, []
        kinds = [(self._precedent_rows, 0), (self._pattern_rows, settings.clusters)]
        kinds += [(self._provision_rows, -1)] * (settings.prototypes == "both")
        for rows, first_slot in kinds:
            own = vectors[rows].cpu().numpy()
            found = cluster(own, self._labels[rows], settings.clusters, settings.least_projection_cosine, random)
            slots = first_slot + np.arange(len(found.sections)) - np.searchsorted(found.sections, found.sections)
            groups = np.where(found.sources == UNMATCHED, UNMATCHED, self._groups[rows.start + found.sources])
            columns.append((found.vectors, found.sections, slots, groups))
        return map(np.concatenate, zip(*columns, strict=True))

    @torch.no_grad()
    def _score(self, number: int) -> None:
        dev = self._examples.dev
        logits = self.logits([row.text for row in dev])
        targets = self.targets(self._examples.numbered(row.labels for row in dev))
        accuracy = float(targets.gather(1, logits.argmax(1, keepdim=True)).float().mean())
        if self._settings.dense_head:
            f1, threshold = max((macro_f1(logits > threshold, targets), threshold) for threshold in _THRESHOLDS)
        else:
            f1, threshold = macro_f1(logits == logits.amax(1, keepdim=True), targets), 0
        self.dev_scores[number] = torch.tensor([f1, accuracy])
        # Validation loss misleads here, so macro-F1 chooses.
        if self.dev_scores[number, 0] >= self.dev_scores[:, 0].max():
            self.best.copy_(parameters_to_vector(self._kept()))
            self.threshold.fill_(threshold)
