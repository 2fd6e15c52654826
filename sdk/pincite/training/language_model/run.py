"""`pincite train language-model`: fine-tune a language model on answers, with or without explanations."""

from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import torch
from pydantic import PositiveFloat, PositiveInt
from pydantic.dataclasses import dataclass
from torch import Tensor

from pincite.common.atomic import new_folder
from pincite.common.progress import Progress, silent
from pincite.datasets.problems import Problem, read_problems
from pincite.errors import InputError
from pincite.language.local import LocalModel
from pincite.language.prompts import ANSWERS, Case, prompt
from pincite.packs.model_card import write_card
from pincite.packs.torch_models import mixed_precision, pad_batch
from pincite.reasoning.sentences import read_sentences
from pincite.training.encoder import TunableEncoder
from pincite.training.loop import Learner
from pincite.training.run import Run, open_run
from pincite.training.settings import STRICT, RunSettings, Settings, SomeFiles

_IGNORE_INDEX = -100
"""The label of a token that the loss leaves out."""
_EXPLANATION_TOKENS = 40
_TARGET_TOKENS = 2 * _EXPLANATION_TOKENS


class Example(NamedTuple):
    """The tokens that are read, and those that are to be written."""

    input_ids: list[int]
    labels: list[int]


@dataclass(frozen=True, config=STRICT)
class LanguageModelSources:
    """The files that a language model learns from."""

    problems: SomeFiles


@dataclass(frozen=True, kw_only=True, config=STRICT)
class LanguageModelSettings(RunSettings):
    """How a language model is fine-tuned."""

    model: str = "google/flan-t5-small"
    target: Literal["labels", "pseudo-explanations", "own-explanations"] = "labels"
    instruction: bool = True
    """Without it, ask the tuned model with the approach "no-instruction"."""
    embedder: str = "sentence-transformers/all-mpnet-base-v2"
    """Chooses the pseudo-explanation: the given sentence nearest to the claim."""
    epochs: PositiveInt = 3
    batch_size: PositiveInt = 8
    learning_rate: PositiveFloat = 3e-4


def train_language_model(
    sources: LanguageModelSources, out: Path, settings: LanguageModelSettings, progress: Progress = silent
) -> dict[str, float]:
    """Write a Hugging Face model folder, and return the counts of problems and the mean loss of each epoch."""
    with open_run(out, sources.problems, settings, progress) as run:
        problems = [problem for path in sources.problems for problem in read_problems(path) if problem.rule]
        local = LocalModel(settings.model, str(run.processes.device))
        examples = _examples(problems, local, settings, run)
        learner = _LanguageModelLearner(local, examples, settings, run)
        learner.fit()
        if not run.processes.is_main_process:
            return {}

        epoch_losses = learner.losses.view(settings.epochs, -1).mean(1).tolist()
        scores = {f"loss_epoch_{epoch}": round(loss, 4) for epoch, loss in enumerate(epoch_losses, start=1)}
        counts = {"problems": len(examples), "problems_too_long": len(problems) - len(examples)}
        with new_folder(out) as draft:
            local.model.save_pretrained(draft)
            local.tokenizer.save_pretrained(draft)
            write_card(draft, "language-model", settings.model, run.record | counts, scores)
    return counts | scores


def _examples(problems: list[Problem], local: LocalModel, settings: LanguageModelSettings, run: Run) -> list[Example]:
    """Tokenize each problem that leaves the model room to answer."""
    approach = "zero-shot" if settings.instruction else "no-instruction"
    kept = []
    prompts = []
    for problem in problems:
        prompt_ids = local.tokens(prompt(_case(problem), approach))
        if len(prompt_ids) + _TARGET_TOKENS < local.window:
            kept.append(problem)
            prompts.append(prompt_ids)
    if not kept:
        raise InputError("No problem both gives its rule and is short enough for the model to read.")

    examples = []
    for prompt_ids, target in zip(prompts, _targets(kept, local, settings, run), strict=True):
        target_ids = local.tokenizer(target, add_special_tokens=False).input_ids
        target_ids = [*target_ids[: _TARGET_TOKENS - 1], local.tokenizer.eos_token_id]
        if local.is_seq2seq:
            examples.append(Example(prompt_ids, target_ids))
        else:
            ignored = [_IGNORE_INDEX] * len(prompt_ids)
            examples.append(Example(prompt_ids + target_ids, ignored + target_ids))
    return examples


def _case(problem: Problem) -> Case:
    return Case(problem.rule or "", problem.facts, problem.claim)


def _targets(problems: list[Problem], local: LocalModel, settings: LanguageModelSettings, run: Run) -> Iterator[str]:
    """The text that the model should write for each problem."""
    embedder = None
    if settings.target == "pseudo-explanations":
        embedder = TunableEncoder(Settings(encoder=settings.embedder, tuned_layers=0), run.processes.device)
    for done, problem in enumerate(problems, start=1):
        answer = ANSWERS[problem.verdict]
        explanation = ""
        if embedder:
            explanation = _sentence_nearest_the_claim(problem, embedder)
        elif settings.target == "own-explanations":
            question = f"{_case(problem)}\nThe right answer to whether the claim follows is {answer}. Explain why."
            explanation = local.complete(question, _EXPLANATION_TOKENS).text.strip()
        run.progress("Preparing explanations", done, len(problems))
        yield f"{answer}, because {explanation}" if explanation else answer


def _sentence_nearest_the_claim(problem: Problem, embedder: TunableEncoder) -> str:
    rule = problem.rule or ""
    sentences = [sentence.words for sentence in [*read_sentences(rule), *read_sentences(problem.facts)]]
    if not sentences:
        return ""
    vectors = torch.nn.functional.normalize(embedder.pool_all([problem.claim or rule, *sentences]))
    similarities = vectors[1:] @ vectors[0]
    return sentences[int(similarities.argmax())]


class _LanguageModelLearner(Learner[list[Example]]):
    warmup_ratio = 0

    def __init__(self, local: LocalModel, examples: list[Example], settings: LanguageModelSettings, run: Run) -> None:
        by_length = np.argsort([len(example.input_ids) for example in examples])
        groups = np.array_split(by_length, ceil(len(examples) / settings.batch_size))
        super().__init__(run, settings, settings.epochs * len(groups))
        self.model = local.model.float()
        self._settings = settings
        self._batches = [[examples[index] for index in group] for group in groups]

    def configure_optimizer(self) -> torch.optim.Optimizer:
        return torch.optim.AdamW(self.trainable_parameters(), self._settings.learning_rate, fused=True)

    def batches(self) -> Iterator[list[Example]]:
        random = np.random.default_rng(self._settings.seed)
        for _ in range(self._settings.epochs):
            for index in random.permutation(len(self._batches)):
                yield self._batches[index]

    def loss(self, batch: list[Example]) -> Tensor:
        return self.run.processes.mean(batch, self._mean_loss)

    def _mean_loss(self, examples: Sequence[Example]) -> Tensor:
        device = self.run.processes.device
        input_ids, attention_mask = pad_batch([example.input_ids for example in examples], 0, device)
        labels, _ = pad_batch([example.labels for example in examples], _IGNORE_INDEX, device)
        with mixed_precision(device):
            loss: Tensor = self.model(input_ids=input_ids, attention_mask=attention_mask, labels=labels).loss
        return loss
