"""`pincite train reasoner`: fine-tune a language model on answers, with or without explanations."""

from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from pydantic import PositiveFloat, PositiveInt
from pydantic.dataclasses import dataclass
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from pincite.common.atomic import new_folder
from pincite.common.progress import Progress, silent
from pincite.datasets.problems import Problem, read_problems
from pincite.errors import InputError
from pincite.language.local import LocalModel
from pincite.language.prompts import ANSWERS, Case, prompt
from pincite.packs.model_card import write_card
from pincite.packs.torch_models import mixed_precision
from pincite.reasoning.sentences import read_sentences
from pincite.training.encoder import TunableEncoder
from pincite.training.loop import Learner
from pincite.training.run import Run, open_run
from pincite.training.settings import STRICT, RunSettings, Settings, SomeFiles

Example = tuple[list[int], list[int]]
"""The tokens that are read, and those that are to be written."""

_IGNORED = -100
_EXPLANATION_TOKENS = 40


@dataclass(frozen=True, config=STRICT)
class ReasonerSources:
    problems: SomeFiles


@dataclass(frozen=True, kw_only=True, config=STRICT)
class ReasonerSettings(RunSettings):
    model: str = "google/flan-t5-small"
    target: Literal["labels", "pseudo-explanations", "own-explanations"] = "labels"
    instruction: bool = True
    """Without it, ask the tuned model with the approach "no-instruction"."""
    embedder: str = "sentence-transformers/all-mpnet-base-v2"
    """Chooses the pseudo-explanation: the given sentence nearest to the claim."""
    epochs: PositiveInt = 3
    batch_size: PositiveInt = 8
    learning_rate: PositiveFloat = 3e-4


def train_reasoner(
    sources: ReasonerSources, out: Path, settings: ReasonerSettings, progress: Progress = silent
) -> dict[str, float]:
    """Writes a Hugging Face model folder, and returns the mean loss of each epoch."""
    with open_run(out, sources.problems, settings, progress) as run:
        problems = [problem for path in sources.problems for problem in read_problems(path) if problem.rule]
        local = LocalModel(settings.model, str(run.processes.device))
        lessons = _lessons(problems, local, settings, run)
        tuning = _Tuning(local, lessons, settings, run)
        tuning.fit()
        if not run.processes.is_main_process:
            return {}
        means = tuning.losses.view(settings.epochs, -1).mean(1).tolist()
        scores = {f"loss_epoch_{epoch}": round(loss, 4) for epoch, loss in enumerate(means, start=1)}
        counts = {"problems": len(lessons), "problems_too_long": len(problems) - len(lessons)}
        with new_folder(out) as draft:
            local.model.save_pretrained(draft)
            local.tokenizer.save_pretrained(draft)
            write_card(draft, "reasoner", settings.model, run.record | counts, scores)
    return counts | scores


def _lessons(problems: list[Problem], local: LocalModel, settings: ReasonerSettings, run: Run) -> list[Example]:
    approach = "zero-shot" if settings.instruction else "no-instruction"
    inputs = [local.tokens(prompt(_case(problem), approach)) for problem in problems]
    kept = [place for place, ids in enumerate(inputs) if len(ids) + 2 * _EXPLANATION_TOKENS < local.window]
    if not kept:
        raise InputError("No problem both gives its rule and is short enough for the model to read.")
    lessons = []
    for place, text in zip(kept, _targets([problems[place] for place in kept], local, settings, run), strict=True):
        asked, words = inputs[place], local.tokenizer(text, add_special_tokens=False).input_ids
        answer = [*words[: 2 * _EXPLANATION_TOKENS - 1], local.tokenizer.eos_token_id]
        lessons.append((asked, answer) if local.is_seq2seq else (asked + answer, [_IGNORED] * len(asked) + answer))
    return lessons


def _case(problem: Problem) -> Case:
    return Case(problem.rule or "", problem.facts, problem.claim)


def _targets(problems: list[Problem], local: LocalModel, settings: ReasonerSettings, run: Run) -> Iterator[str]:
    embedder = None
    if settings.target == "pseudo-explanations":
        embedder = TunableEncoder(Settings(encoder=settings.embedder, tuned_layers=0), run.processes.device)
    for done, problem in enumerate(problems, start=1):
        answer, explanation = ANSWERS[problem.verdict], ""
        if embedder:
            sentences = [s.words for text in (problem.rule or "", problem.facts) for s in read_sentences(text)] or [""]
            texts = [problem.claim or problem.rule or "", *sentences]
            vectors = torch.nn.functional.normalize(embedder.pool_all(texts))
            explanation = sentences[int((vectors[1:] @ vectors[0]).argmax())]
        elif settings.target == "own-explanations":
            asking = f"{_case(problem)}\nThe right answer to whether the claim follows is {answer}. Explain why."
            explanation = local.complete(asking, _EXPLANATION_TOKENS).text.strip()
        run.progress("Preparing explanations", done, len(problems))
        yield f"{answer}, because {explanation}" if explanation else answer


class _Tuning(Learner[list[Example]]):
    warmup_ratio = 0

    def __init__(self, local: LocalModel, lessons: list[Example], settings: ReasonerSettings, run: Run) -> None:
        order = np.argsort([len(asked) for asked, _ in lessons])
        groups = np.array_split(order, ceil(len(lessons) / settings.batch_size))
        super().__init__(run, settings, settings.epochs * len(groups))
        self.model, self._settings = local.model.float(), settings
        self._groups = [[lessons[place] for place in group] for group in groups]

    def configure_optimizer(self) -> torch.optim.Optimizer:
        return torch.optim.AdamW(self.trainable_parameters(), self._settings.learning_rate, fused=True)

    def batches(self) -> Iterator[list[Example]]:
        random = np.random.default_rng(self._settings.seed)
        for _ in range(self._settings.epochs):
            yield from (self._groups[group] for group in random.permutation(len(self._groups)))

    def loss(self, batch: list[Example]) -> Tensor:
        return self.run.processes.mean(batch, self._mean_loss)

    def _mean_loss(self, lessons: Sequence[Example]) -> Tensor:
        device = self.run.processes.device
        asked, answers = ([torch.tensor(ids, device=device) for ids in side] for side in zip(*lessons, strict=True))
        with mixed_precision(device):
            loss: Tensor = self.model(
                input_ids=pad_sequence(asked, True),
                attention_mask=pad_sequence([torch.ones_like(ids) for ids in asked], True),
                labels=pad_sequence(answers, True, _IGNORED),
            ).loss
        return loss
