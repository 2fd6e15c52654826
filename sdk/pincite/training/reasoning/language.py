"""`pincite train reasoner`: fine-tune a language model on answers, with or without explanations."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from math import ceil
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from pincite.corpus.problems import Problem, read_problems
from pincite.errors import InputError
from pincite.folders import new_folder, require_vacant
from pincite.language.local import LocalModel
from pincite.language.prompts import ANSWERS, Case, prompt
from pincite.places import cache_path
from pincite.progress import Progress, silent
from pincite.reasoning.facts import read_sentences
from pincite.training.encoder import TunableEncoder
from pincite.training.settings import Settings

_IGNORED = -100
_EXPLANATION_TOKENS = 40


@dataclass(frozen=True)
class ReasonerSettings:
    model: str = "google/flan-t5-small"
    target: Literal["labels", "pseudo-explanations", "own-explanations"] = "labels"
    instruction: bool = True
    """Without it, ask the tuned model with the approach "no-instruction"."""
    embedder: str = "sentence-transformers/all-mpnet-base-v2"
    """Chooses the pseudo-explanation: the given sentence nearest to the claim."""
    epochs: int = 3
    batch_size: int = 8
    learning_rate: float = 3e-4
    seed: int = 0


def train_reasoner(
    files: Sequence[Path], out: Path, settings: ReasonerSettings, progress: Progress = silent
) -> dict[str, float]:
    """Writes a Hugging Face model folder, and returns the mean loss of each epoch."""
    require_vacant(out)
    problems = [problem for path in files for problem in read_problems(path) if problem.rule]
    torch.manual_seed(settings.seed)
    local = LocalModel(settings.model)
    approach = "zero-shot" if settings.instruction else "no-instruction"
    inputs = [local.tokens(prompt(_case(problem), approach)) for problem in problems]
    kept = [place for place, ids in enumerate(inputs) if len(ids) + 2 * _EXPLANATION_TOKENS < local.window]
    if not kept:
        raise InputError("No problem both gives its rule and is short enough for the model to read.")
    targets = _targets([problems[place] for place in kept], local, settings, progress)
    ending = [local.tokenizer.eos_token_id]
    answers = [
        local.tokenizer(text, add_special_tokens=False).input_ids[: 2 * _EXPLANATION_TOKENS - 1] + ending
        for text in targets
    ]
    losses = _fit(
        local, [(inputs[place], answer) for place, answer in zip(kept, answers, strict=True)], settings, progress
    )
    scores = {"problems": len(kept), "too_long": len(problems) - len(kept)} | losses
    with new_folder(out) as draft:
        local.model.save_pretrained(draft)
        local.tokenizer.save_pretrained(draft)
        (draft / "pincite.json").write_text(json.dumps({"settings": asdict(settings), "scores": scores}, indent=1))
    return scores


def _case(problem: Problem) -> Case:
    return Case(problem.rule or "", problem.facts, problem.claim)


def _targets(
    problems: list[Problem], local: LocalModel, settings: ReasonerSettings, progress: Progress
) -> Iterator[str]:
    embedder = None
    if settings.target == "pseudo-explanations":
        embedder = TunableEncoder(Settings(encoder=settings.embedder, tuned_layers=0), cache_path() / "training")
    for done, problem in enumerate(problems, start=1):
        answer, explanation = ANSWERS[problem.verdict], ""
        if embedder:
            sentences = [s.words for text in (problem.rule or "", problem.facts) for s in read_sentences(text)] or [""]
            texts = [problem.claim or problem.rule or "", *sentences]
            vectors = torch.nn.functional.normalize(embedder.pool_all([embedder.windows.of(text) for text in texts]))
            explanation = sentences[int((vectors[1:] @ vectors[0]).argmax())]
        elif settings.target == "own-explanations":
            asking = f"{_case(problem)}\nThe right answer to whether the claim follows is {answer}. Explain why."
            explanation = local.complete(asking, _EXPLANATION_TOKENS).text.strip()
        progress("Preparing explanations", done, len(problems))
        yield f"{answer}, because {explanation}" if explanation else answer


def _fit(
    local: LocalModel, pairs: list[tuple[list[int], list[int]]], settings: ReasonerSettings, progress: Progress
) -> dict[str, float]:
    model, random = local.model, np.random.default_rng(settings.seed)
    if not local.is_seq2seq:
        pairs = [(asked + answer, [_IGNORED] * len(asked) + answer) for asked, answer in pairs]
    optimiser = torch.optim.AdamW(model.parameters(), settings.learning_rate, fused=True)
    by_length = np.array_split(np.argsort([len(asked) for asked, _ in pairs]), ceil(len(pairs) / settings.batch_size))
    losses: dict[str, float] = {}
    for epoch in range(settings.epochs):
        total = 0.0
        for done, group in enumerate(random.permutation(len(by_length)), start=epoch * len(by_length) + 1):
            asked, answers = ([torch.tensor(pairs[place][side]) for place in by_length[group]] for side in (0, 1))
            loss = model(
                input_ids=pad_sequence(asked, True).to(model.device),
                attention_mask=pad_sequence([torch.ones_like(ids) for ids in asked], True).to(model.device),
                labels=pad_sequence(answers, True, _IGNORED).to(model.device),
            ).loss
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            total += loss.item()
            progress("Fine-tuning", done, settings.epochs * len(by_length))
        losses[f"loss_epoch_{epoch + 1}"] = round(total / len(by_length), 4)
    return losses
