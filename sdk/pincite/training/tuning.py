"""Fine-tune the encoder under the prototype model, keeping the checkpoint with the best macro-F1."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from math import ceil

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from pincite.folders import new_folder
from pincite.progress import Progress
from pincite.training.encoder import TunableEncoder, mixed_precision
from pincite.training.examples import Examples
from pincite.training.model import PrototypeModel, macro_f1
from pincite.training.prototypes import UNMATCHED, cluster
from pincite.training.settings import Settings

_HEAD_ROWS = 8000
_HEAD_STEPS = 200


@dataclass(frozen=True)
class Checkpoint:
    epoch: float
    loss: float | None
    macro_f1: float
    accuracy: float
    """The share of dev passages whose best label is right."""


def tune(encoder: TunableEncoder, examples: Examples, settings: Settings, progress: Progress) -> list[Checkpoint]:
    """Tune the encoder in place. The result is kept, so a run that fails later does not tune again."""
    tuning = _Tuning(encoder, examples, settings, progress)
    recipe = repr((settings, tuning.texts, tuning.labels, tuning.dev_texts, tuning.dev_labels))
    kept = encoder.cache_file.with_suffix(f".{hashlib.sha256(recipe.encode()).hexdigest()[:16]}")
    if not kept.exists():
        history = tuning.run()
        with new_folder(kept) as draft:
            save_file(encoder.trained_state(), draft / "weights.safetensors")
            (draft / "history.json").write_text(json.dumps([asdict(checkpoint) for checkpoint in history]))
    encoder.load_state_dict(load_file(kept / "weights.safetensors"), strict=False)
    return [Checkpoint(**fields) for fields in json.loads((kept / "history.json").read_text())]


class _Tuning:
    def __init__(self, encoder: TunableEncoder, examples: Examples, settings: Settings, progress: Progress) -> None:
        self.encoder, self.settings, self.progress = encoder, settings, progress
        self.random = np.random.default_rng(settings.seed)
        self.device = encoder.projection.weight.device
        others = examples.patterns + examples.negatives
        texts = [item.passage.text for item in examples.encoded] + [row.text for row in others]
        self.precedent_rows = range(len(examples.encoded))
        self.pattern_rows = range(len(examples.encoded), len(texts))
        self.provision_rows = range(len(texts), len(texts) + len(examples.sections))
        self.texts = [encoder.windows.of(text) for text in texts + [row.opening for row in examples.sections]]
        self.labels = examples.numbered(
            [item.passage.labels for item in examples.encoded]
            + [row.labels for row in others]
            + [[row.id] for row in examples.sections]
        )
        # Passages of one case share a group; every other text is alone in its own.
        first_rows: dict[str, int] = {}
        cases = [first_rows.setdefault(item.case.case_id, row) for row, item in enumerate(examples.encoded)]
        self.groups = torch.tensor(cases + list(range(len(cases), len(self.texts))), device=self.device)
        self.dev_texts = [encoder.windows.of(row.text) for row in examples.dev]
        self.dev_labels = examples.numbered(row.labels for row in examples.dev)
        slots = settings.clusters * (2 if examples.patterns else 1)
        self.model = PrototypeModel(len(examples.sections), slots, encoder.projection.out_features, settings)
        self.model.to(self.device)

    def run(self) -> list[Checkpoint]:
        settings = self.settings
        # Each text's latest pooled vector, which spares a second pass over the corpus before clustering.
        self.bank = self.encoder.pool_all(self.texts, self.progress, "Encoding the training text")
        self.encoder.start_projection(self.bank, self.labels)
        adapter = [weight for weight in self.encoder.model.parameters() if weight.requires_grad]
        rate = settings.learning_rate
        optimiser = torch.optim.AdamW(
            [
                {"params": adapter, "lr": rate},
                {"params": self.encoder.projection.parameters(), "lr": rate / 5},
                {"params": [self.model.head], "lr": rate * 3},
                {"params": [self.model.prototypes], "lr": rate / 3},
            ],
            weight_decay=0,
            fused=True,
        )
        batches_an_epoch = ceil(len(self.texts) / settings.batch_size)
        steps = settings.epochs * batches_an_epoch
        steps_a_round = ceil(batches_an_epoch / settings.rounds_an_epoch)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (1 + 0.04 * steps), 1 - step / (steps + 1))
        )
        scaler = torch.amp.GradScaler(self.device.type, enabled=self.device.type == "cuda")
        batches = (
            batch
            for _ in range(settings.epochs)
            for batch in np.array_split(self.random.permutation(len(self.texts)), batches_an_epoch)
        )
        self._renew_prototypes()
        history, best, losses = [self._score(0, None)], self.encoder.trained_state(), []
        for step, rows in enumerate(batches, start=1):
            loss = self._loss(rows.tolist())
            optimiser.zero_grad()
            scaler.scale(loss).backward()
            scaler.unscale_(optimiser)
            torch.nn.utils.clip_grad_norm_(self.encoder.parameters(), 1.0)
            scaler.step(optimiser)
            scaler.update()
            schedule.step()
            losses.append(loss.item())
            self.progress("Fine-tuning", step, steps)
            if step % steps_a_round == 0 or step == steps:
                self._renew_prototypes()
                checkpoint = self._score(step / batches_an_epoch, float(np.mean(losses)))
                # Validation loss misleads here, so macro-F1 chooses.
                if checkpoint.macro_f1 >= max(earlier.macro_f1 for earlier in history):
                    best = self.encoder.trained_state()
                history.append(checkpoint)
                losses = []
        self.encoder.load_state_dict(best, strict=False)
        return history

    def _loss(self, rows: list[int]) -> Tensor:
        with mixed_precision(self.device):
            pooled = self.encoder.pool([self.texts[row] for row in rows])
        self.bank[rows] = pooled.detach()
        targets = self._targets([self.labels[row] for row in rows])
        return self.model.loss(self.encoder.project(pooled), targets, self.groups[rows])

    def _targets(self, labels: Sequence[Sequence[int]]) -> Tensor:
        targets = torch.zeros(len(labels), len(self.provision_rows), dtype=torch.bool)
        for row, numbers in enumerate(labels):
            targets[row, list(numbers)] = True
        return targets.to(self.device)

    def _renew_prototypes(self) -> None:
        self._place_prototypes()
        if self.settings.dense_head:
            self._fit_dense_head()

    def _fit_dense_head(self) -> None:
        """The dense head has a weight for each prototype, so new prototypes need it fitted again."""
        rows = self.random.permutation(self.provision_rows.start)[:_HEAD_ROWS].tolist()
        with torch.no_grad():
            distances = self.model.distances(self.encoder.project(self.bank[rows]), self.groups[rows])
        targets = self._targets([self.labels[row] for row in rows]).float()
        optimiser = torch.optim.LBFGS([self.model.head], max_iter=_HEAD_STEPS, line_search_fn="strong_wolfe")

        def loss() -> Tensor:
            optimiser.zero_grad()
            value = binary_cross_entropy_with_logits(self.model.logits(distances), targets)
            value = value + self.settings.loss.sparsity * self.model.off_label_weight()
            value.backward()
            return value

        optimiser.step(loss)

    @torch.no_grad()
    def _place_prototypes(self) -> None:
        settings = self.settings
        vectors, groups = self.encoder.project(self.bank).cpu().numpy(), self.groups.cpu().numpy()
        kinds = [
            (self.precedent_rows, 0),
            (self.pattern_rows, settings.clusters),
            (self.provision_rows, self.model.shape[1] - 1),
        ]
        columns = []
        for rows, first_slot in kinds:
            part = slice(rows.start, rows.stop)
            found = cluster(
                vectors[part], self.labels[part], settings.clusters, settings.least_projection_cosine, self.random
            )
            slots = first_slot + np.arange(len(found.sections)) - np.searchsorted(found.sections, found.sections)
            sources = np.where(found.sources == UNMATCHED, UNMATCHED, groups[rows.start + found.sources])
            columns.append((found.vectors, found.sections, slots, sources))
        self.model.place(*(torch.tensor(np.concatenate(c), device=self.device) for c in zip(*columns, strict=True)))

    @torch.no_grad()
    def _score(self, epoch: float, loss: float | None) -> Checkpoint:
        vectors = self.encoder.project(self.encoder.pool_all(self.dev_texts))
        logits = torch.cat([self.model.logits(self.model.distances(part)) for part in vectors.split(256)])
        targets = self._targets(self.dev_labels)
        accuracy = float(targets.gather(1, logits.argmax(1, keepdim=True)).float().mean())
        return Checkpoint(round(epoch, 2), loss, macro_f1(self.model.predictions(logits), targets), accuracy)
