"""`pincite train entailment`: adapt an entailment model to legal conditions and facts."""

from collections.abc import Iterator, Sequence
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
from pincite.packs.reader_files import ReaderContents
from pincite.packs.torch_models import base_record, load_pretrained, mixed_precision
from pincite.training.adapters import adapter_factors, add_adapter, layer_stack, load_adapter
from pincite.training.loop import Learner
from pincite.training.reader.pairs import Pair, read_judged, training_pairs, with_echoes
from pincite.training.run import Run, open_run
from pincite.training.settings import STRICT, Files, RunSettings, Window

_MODEL_WRITTEN = tuple(sorted((ASSETS / "training/entailment").glob("*.jsonl")))
_LABELS = ("entailment", "contradiction", "neutral")


@dataclass(frozen=True, config=STRICT)
class EntailmentSources:
    conditions: Files = ()
    """Judged conditions, or ContractNLI files."""
    model_written: Files = _MODEL_WRITTEN


@dataclass(frozen=True, kw_only=True, config=STRICT)
class EntailmentSettings(RunSettings):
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


def train_entailment(
    sources: EntailmentSources, out: Path, settings: EntailmentSettings, progress: Progress = silent
) -> dict[str, float]:
    files, random = [*sources.model_written, *sources.conditions], np.random.default_rng(settings.seed)
    with open_run(out, files, settings, progress) as run:
        rows = [row for path in files for row in read_judged(path, settings.left_out)]
        train = [row for row in rows if not row.is_held_out] or rows
        draw = with_echoes if settings.echoes else training_pairs
        judge = _Judge(settings, run.processes.device)
        dev = list(draw([row for row in rows if row.is_held_out] or rows, random))
        if not dev:
            raise InputError("There is no judged sentence to train on.")
        before = judge.accuracy(dev)
        epochs = (judge.batches(list(draw(train, random)), random) for _ in range(settings.epochs))
        _Tuning(judge, [batch for epoch in epochs for batch in epoch], settings, run).fit()
        if not run.processes.is_main_process:
            return {}
        after = judge.accuracy(dev) if settings.epochs else before
        manifest = Manifest(
            form="run",
            model="reasoner",
            code_as_of=None,
            base=judge.base,
            training=run.record
            | {
                "conditions": sum(not row.document for row in train),
                "agreements": len({row.document for row in train} - {""}),
                "dev_pairs": len(dev),
            },
            scores={"dev_accuracy_before": round(before, 4), "dev_accuracy": round(after, 4)},
        )
        with new_folder(out) as draft, torch.no_grad():
            probes = torch.cat([judge([(*pair, 0)]) for pair in PROBE_PAIRS]).softmax(1).cpu().numpy()
            ReaderContents(judge.order, probes).write(draft)
            save_file(adapter_factors(judge.model), draft / ADAPTER)
            manifest.write(draft)
    return manifest.scores


class _Judge(torch.nn.Module):
    def __init__(self, settings: EntailmentSettings, device: torch.device) -> None:
        super().__init__()
        self._device, self._tokens_a_step = device, settings.tokens_a_step
        self.model, self._tokenizer = load_pretrained(AutoModelForSequenceClassification, settings.model)
        places = {name.lower(): place for place, name in self.model.config.id2label.items()}
        if not places.keys() >= set(_LABELS):
            raise InputError(f"'{settings.model}' is not an entailment model, with the labels {', '.join(_LABELS)}.")
        self.order = [places[name] for name in _LABELS]
        base = base_record(settings.model, self.model, self._tokenizer, settings.window)
        # DeBERTa has them, and a verdict is more easily upset than a ranking.
        self.base = base.model_copy(update={"has_outliers": True})
        stack, depth = layer_stack(self.model)
        frozen = tuple(f"{stack}.{index}." for index in range(max(depth - settings.tuned_layers, 0)))
        add_adapter(self.model, settings.rank, lambda name: not name.startswith(frozen))
        if settings.start:
            Manifest.read(Path(settings.start), "reasoner")
            load_adapter(self.model, Path(settings.start))
        self.to(device)

    def forward(self, pairs: Sequence[Pair]) -> Tensor:
        sentences, statements, _ = zip(*pairs, strict=True)
        options = {"padding": True, "truncation": True, "max_length": self.base.window, "return_tensors": "pt"}
        logits: Tensor = self.model(**self._tokenizer(sentences, statements, **options).to(self._device)).logits
        return logits[:, self.order].float()

    def batches(self, pairs: list[Pair], random: np.random.Generator) -> Iterator[list[Pair]]:
        """Each of about one length, in random order."""
        lengths = np.array([len(self._tokenizer(sentence, statement).input_ids) for sentence, statement, _ in pairs])
        order = np.argsort(lengths * random.uniform(0.95, 1.05, len(pairs)))
        groups = np.split(order, np.flatnonzero(np.diff(lengths[order].cumsum() // self._tokens_a_step)) + 1)
        return ([pairs[place] for place in groups[group]] for group in random.permutation(len(groups)))

    def loss(self, pairs: Sequence[Pair]) -> Tensor:
        with mixed_precision(self._device):
            logits = self(pairs)
        labels = torch.tensor([label for *_, label in pairs], device=self._device)
        return torch.nn.functional.cross_entropy(logits, labels, label_smoothing=0.02)

    @torch.no_grad()
    def accuracy(self, pairs: list[Pair]) -> float:
        right = 0
        for batch in self.batches(pairs, np.random.default_rng(0)):
            with mixed_precision(self._device):
                guesses = self(batch).argmax(1).tolist()
            right += sum(guess == label for guess, (*_, label) in zip(guesses, batch, strict=True))
        return right / len(pairs)


class _Tuning(Learner[list[Pair]]):
    def __init__(self, judge: _Judge, batches: list[list[Pair]], settings: EntailmentSettings, run: Run) -> None:
        super().__init__(run, settings, len(batches))
        self.judge, self._batches, self._rate = judge, batches, settings.learning_rate

    def configure_optimizer(self) -> torch.optim.Optimizer:
        return torch.optim.AdamW(self.trainable_parameters(), self._rate, fused=True)

    def batches(self) -> list[list[Pair]]:
        return self._batches

    def loss(self, batch: list[Pair]) -> Tensor:
        return self.run.processes.mean(batch, self.judge.loss)
