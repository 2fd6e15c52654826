"""`pincite train reader`: adapt an entailment model to legal conditions and facts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt
from pydantic.dataclasses import dataclass
from safetensors.numpy import save_file
from torch import Tensor
from transformers import AutoModelForSequenceClassification

from pincite.common.atomic import new_folder
from pincite.common.paths import ASSETS
from pincite.common.progress import Progress, silent
from pincite.errors import InputError
from pincite.packs.manifest import ADAPTER, Manifest
from pincite.packs.reader import PROBE_PAIRS
from pincite.packs.reader_files import ReaderContents, reader_manifest
from pincite.packs.torch_models import base_record, load_pretrained, mixed_precision
from pincite.training.adapters import adapter_factors, add_adapter, layer_stack, load_adapter
from pincite.training.loop import Learner
from pincite.training.reader.pairs import Judged, Pair, read_judged, training_pairs, with_echoes
from pincite.training.run import Run, open_run
from pincite.training.settings import STRICT, Files, RunSettings, Window

_MODEL_WRITTEN = tuple(sorted((ASSETS / "training/entailment").glob("*.jsonl")))
_LABELS = ("entailment", "contradiction", "neutral")
_LABEL_SMOOTHING = 0.02
# Lengths are blurred by this factor before they are sorted, so that each epoch has other batches.
_LENGTH_JITTER = (0.95, 1.05)


@dataclass(frozen=True, config=STRICT)
class ReaderSources:
    """The files that the reader learns from."""

    conditions: Files = ()
    """Judged conditions, or ContractNLI files."""
    model_written: Files = _MODEL_WRITTEN


@dataclass(frozen=True, kw_only=True, config=STRICT)
class ReaderSettings(RunSettings):
    """How the reader is tuned."""

    model: str = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
    epochs: NonNegativeInt = 2
    tuned_layers: NonNegativeInt = 4
    rank: PositiveInt = 16
    learning_rate: PositiveFloat = 2e-4
    tokens_a_step: PositiveInt = 1400
    window: Window = 510
    echoes: bool = True
    start: str | None = None
    """A run to go on from."""
    left_out: tuple[str, ...] = ()
    """Hypotheses of a ContractNLI file that training must not see."""


def train_reader(
    sources: ReaderSources, out: Path, settings: ReaderSettings, progress: Progress = silent
) -> dict[str, float]:
    """Write a run that `export_pack` takes as its `reader`, and return the dev accuracy before and after."""
    files = [*sources.model_written, *sources.conditions]
    random = np.random.default_rng(settings.seed)
    draw_pairs = with_echoes if settings.echoes else training_pairs
    with open_run(out, files, settings, progress) as run:
        rows = [row for path in files for row in read_judged(path, settings.left_out)]
        train_rows = [row for row in rows if not row.is_held_out] or rows
        dev_rows = [row for row in rows if row.is_held_out] or rows
        classifier = _PairClassifier(settings, run.processes.device)
        dev = list(draw_pairs(dev_rows, random))
        if not dev:
            raise InputError("There is no judged sentence to train on.")
        accuracy_before = classifier.accuracy(dev)

        batches = []
        for _ in range(settings.epochs):
            pairs = list(draw_pairs(train_rows, random))
            batches += classifier.batches(pairs, random)
        _ReaderLearner(classifier, batches, settings, run).fit()
        if not run.processes.is_main_process:
            return {}

        accuracy = classifier.accuracy(dev) if settings.epochs else accuracy_before
        manifest = Manifest(
            form="run",
            model="reader",
            code_as_of=None,
            base=classifier.base,
            training=run.record | _counts(train_rows, dev),
            scores={"dev_accuracy_before": round(accuracy_before, 4), "dev_accuracy": round(accuracy, 4)},
        )
        with new_folder(out) as draft:
            ReaderContents(classifier.order, classifier.probes()).write(draft)
            save_file(adapter_factors(classifier.model), draft / ADAPTER)
            manifest.write(draft)
    return manifest.scores


def _counts(train_rows: list[Judged], dev: list[Pair]) -> dict[str, int]:
    conditions = [row for row in train_rows if not row.document]
    agreements = {row.document for row in train_rows if row.document}
    return {"conditions": len(conditions), "agreements": len(agreements), "dev_pairs": len(dev)}


class _PairClassifier(torch.nn.Module):
    """An entailment model with an adapter. Its logits are in the order of `_LABELS`."""

    def __init__(self, settings: ReaderSettings, device: torch.device) -> None:
        super().__init__()
        self._device = device
        self._tokens_a_step = settings.tokens_a_step
        self.model, self._tokenizer = load_pretrained(AutoModelForSequenceClassification, settings.model)
        label_ids = {name.lower(): index for index, name in self.model.config.id2label.items()}
        if not label_ids.keys() >= set(_LABELS):
            raise InputError(f"'{settings.model}' is not an entailment model, with the labels {', '.join(_LABELS)}.")
        self.order = [label_ids[name] for name in _LABELS]
        base = base_record(settings.model, self.model, self._tokenizer, settings.window)
        # DeBERTa has them, and a verdict is more easily upset than a ranking.
        self.base = base.model_copy(update={"has_outliers": True})

        stack, depth = layer_stack(self.model)
        frozen_layers = max(depth - settings.tuned_layers, 0)
        frozen = tuple(f"{stack}.{index}." for index in range(frozen_layers))
        add_adapter(self.model, settings.rank, lambda name: not name.startswith(frozen))
        if settings.start:
            reader_manifest(Path(settings.start))  # which refuses a damaged run, or another model's
            load_adapter(self.model, Path(settings.start))
        self.to(device)

    def forward(self, premises: list[str], hypotheses: list[str]) -> Tensor:
        inputs = self._tokenizer(
            premises, hypotheses, padding=True, truncation=True, max_length=self.base.window, return_tensors="pt"
        )
        logits: Tensor = self.model(**inputs.to(self._device)).logits
        return logits[:, self.order].float()

    def batches(self, pairs: list[Pair], random: np.random.Generator) -> list[list[Pair]]:
        """Each of about one length, in random order."""
        lengths = np.array([len(self._tokenizer(pair.premise, pair.hypothesis).input_ids) for pair in pairs])
        by_length = np.argsort(lengths * random.uniform(*_LENGTH_JITTER, len(pairs)))
        batch_numbers = lengths[by_length].cumsum() // self._tokens_a_step
        boundaries = np.flatnonzero(np.diff(batch_numbers)) + 1
        batches = [[pairs[index] for index in group] for group in np.split(by_length, boundaries)]
        return [batches[index] for index in random.permutation(len(batches))]

    def loss(self, pairs: Sequence[Pair]) -> Tensor:
        labels = torch.tensor([pair.label for pair in pairs], device=self._device)
        return torch.nn.functional.cross_entropy(self._logits(pairs), labels, label_smoothing=_LABEL_SMOOTHING)

    @torch.no_grad()
    def accuracy(self, pairs: list[Pair]) -> float:
        right = 0
        for batch in self.batches(pairs, np.random.default_rng(0)):
            predictions = self._logits(batch).argmax(1).tolist()
            for prediction, pair in zip(predictions, batch, strict=True):
                if prediction == pair.label:
                    right += 1
        return right / len(pairs)

    @torch.no_grad()
    def probes(self) -> np.ndarray:
        """The probe pairs' probabilities. They are in full precision, since exports are held to them."""
        logits = [self([premise], [hypothesis]) for premise, hypothesis in PROBE_PAIRS]
        return torch.cat(logits).softmax(1).cpu().numpy()

    def _logits(self, pairs: Sequence[Pair]) -> Tensor:
        with mixed_precision(self._device):
            logits: Tensor = self([pair.premise for pair in pairs], [pair.hypothesis for pair in pairs])
        return logits


class _ReaderLearner(Learner[list[Pair]]):
    def __init__(
        self, classifier: _PairClassifier, batches: list[list[Pair]], settings: ReaderSettings, run: Run
    ) -> None:
        super().__init__(run, settings, len(batches))
        self.judge = classifier  # checkpoints hold its weights under this name
        self._batches = batches
        self._learning_rate = settings.learning_rate

    def configure_optimizer(self) -> torch.optim.Optimizer:
        return torch.optim.AdamW(self.trainable_parameters(), self._learning_rate, fused=True)

    def batches(self) -> list[list[Pair]]:
        return self._batches

    def loss(self, batch: list[Pair]) -> Tensor:
        return self.run.processes.mean(batch, self.judge.loss)
