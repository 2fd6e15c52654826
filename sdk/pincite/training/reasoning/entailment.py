"""`pincite train entailment`: adapt an entailment model to legal conditions and facts."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import Tensor
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from pincite.errors import InputError
from pincite.folders import new_folder, require_vacant
from pincite.pack.manifest import ADAPTER, Manifest
from pincite.pack.reasoner import ReasonerContents
from pincite.places import ASSETS
from pincite.progress import Progress, silent
from pincite.reasoning.entailment import PROBE_PAIRS
from pincite.training.adapters import adapter_factors, add_adapter, layer_stack, load_adapter
from pincite.training.encoder import base_record, mixed_precision, training_device
from pincite.training.reasoning.pairs import Pair, learn_finder, read_judged, training_pairs, with_echoes

MODEL_WRITTEN = tuple(sorted((ASSETS / "training/entailment").glob("*.jsonl")))

_LABELS = ("entailment", "contradiction", "neutral")
_TOKENS_A_STEP = 1400


@dataclass(frozen=True)
class EntailmentSettings:
    model: str = "cross-encoder/nli-deberta-v3-small"
    device: Literal["auto", "cpu", "cuda"] = "auto"
    epochs: int = 2
    tuned_layers: int = 4
    rank: int = 16
    learning_rate: float = 6e-4
    window: int = 320
    echoes: bool = True
    start: str | None = None
    """A run to go on from."""
    left_out: tuple[str, ...] = ()
    """Hypotheses of a ContractNLI file that training must not see."""
    seed: int = 0


def train_entailment(
    files: Sequence[Path], out: Path, settings: EntailmentSettings, progress: Progress = silent
) -> Manifest:
    require_vacant(out)
    device, random = training_device(settings.device), np.random.default_rng(settings.seed)
    torch.manual_seed(settings.seed)
    rows = [row for path in files for row in read_judged(path, settings.left_out)]
    train = [row for row in rows if not row.is_held_out] or rows
    finder = learn_finder(train, random)
    tuner = _Tuner(settings, device)
    draw = with_echoes if settings.echoes else training_pairs
    dev = list(draw([row for row in rows if row.is_held_out] or rows, finder, random))
    before = tuner.accuracy(dev)
    epochs = [list(tuner.batches(list(draw(train, finder, random)), random)) for _ in range(settings.epochs)]
    tuner.fit([batch for epoch in epochs for batch in epoch], progress)
    manifest = Manifest(
        form="run",
        model="reasoner",
        code_as_of=None,
        base=base_record(settings.model, tuner.model.config, settings.window),
        training={
            "settings": asdict(settings) | {"start": settings.start and Path(settings.start).name},
            "device": device.type,
            "model_written_conditions": sum(not row.document for row in train),
            "agreements": len({row.document for row in train} - {""}),
        },
        scores={"dev_accuracy_before": round(before, 4), "dev_accuracy": round(tuner.accuracy(dev), 4)},
    )
    with new_folder(out) as draft, torch.no_grad():
        probes = torch.cat([tuner.logits([(*pair, 0)]) for pair in PROBE_PAIRS]).softmax(1).cpu().numpy()
        ReasonerContents(finder, tuner.order, probes).write(draft)
        save_file(adapter_factors(tuner.model), draft / ADAPTER)
        manifest.write(draft)
    return manifest


class _Tuner:
    def __init__(self, settings: EntailmentSettings, device: torch.device) -> None:
        self._settings, self._device = settings, device
        try:
            self.model: Any = AutoModelForSequenceClassification.from_pretrained(settings.model, use_safetensors=True)
            self._tokenizer = AutoTokenizer.from_pretrained(settings.model)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot load the model '{settings.model}': {error}") from error
        places = {name.lower(): place for place, name in self.model.config.id2label.items()}
        if not places.keys() >= set(_LABELS):
            raise InputError(f"'{settings.model}' is not an entailment model, with the labels {', '.join(_LABELS)}.")
        self.order = [places[name] for name in _LABELS]
        stack, layers = layer_stack(self.model, settings.model)
        frozen = tuple(f"{stack}.{index}." for index in range(max(len(layers) - settings.tuned_layers, 0)))
        add_adapter(self.model, settings.rank, lambda name: not name.startswith(frozen))
        if settings.start:
            Manifest.read(Path(settings.start), "reasoner")
            load_adapter(self.model, Path(settings.start))
        self.model.to(device).eval()  # without dropout, which on a CPU costs as much as the layers

    def logits(self, pairs: Sequence[Pair]) -> Tensor:
        sentences, statements, _ = zip(*pairs, strict=True)
        options = {"padding": True, "truncation": True, "max_length": self._settings.window, "return_tensors": "pt"}
        logits: Tensor = self.model(**self._tokenizer(sentences, statements, **options).to(self._device)).logits
        return logits[:, self.order].float()

    def batches(self, pairs: list[Pair], random: np.random.Generator) -> Iterator[list[Pair]]:
        """Each of about one length, in random order."""
        lengths = np.array([len(self._tokenizer(sentence, statement).input_ids) for sentence, statement, _ in pairs])
        order = np.argsort(lengths * random.uniform(0.95, 1.05, len(pairs)))
        groups = np.split(order, np.flatnonzero(np.diff(lengths[order].cumsum() // _TOKENS_A_STEP)) + 1)
        return ([pairs[place] for place in groups[group]] for group in random.permutation(len(groups)))

    def fit(self, batches: list[list[Pair]], progress: Progress) -> None:
        weights, steps = [weight for weight in self.model.parameters() if weight.requires_grad], max(len(batches), 1)
        optimiser = torch.optim.AdamW(weights, self._settings.learning_rate, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min(20 * (step + 1) / steps, 1 - step / steps)
        )
        scaler = torch.amp.GradScaler(self._device.type, enabled=self._device.type == "cuda")
        for done, batch in enumerate(batches, start=1):
            with mixed_precision(self._device):
                logits = self.logits(batch)
            labels = torch.tensor([label for *_, label in batch], device=self._device)
            optimiser.zero_grad()
            scaler.scale(torch.nn.functional.cross_entropy(logits, labels, label_smoothing=0.02)).backward()
            scaler.unscale_(optimiser)
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            scaler.step(optimiser)
            scaler.update()
            schedule.step()
            progress("Fine-tuning", done, len(batches))

    @torch.no_grad()
    def accuracy(self, pairs: list[Pair]) -> float:
        right = 0
        for batch in self.batches(pairs, np.random.default_rng(0)):
            with mixed_precision(self._device):
                guesses = self.logits(batch).argmax(1).tolist()
            right += sum(guess == label for guess, (*_, label) in zip(guesses, batch, strict=True))
        return right / len(pairs)
