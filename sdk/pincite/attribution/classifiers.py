"""Explain any Hugging Face text classifier, in whole words with offsets into the text as given."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSequenceClassification

from pincite.attribution.gradients import Tokens, by_gradient, inner_states
from pincite.attribution.methods import Attributor
from pincite.attribution.sampling import SAMPLES
from pincite.common.progress import Progress, silent
from pincite.errors import InputError
from pincite.packs.torch_models import base_record, load_pretrained, mixed_precision, training_device
from pincite.suggesting.results import Word
from pincite.text.cleaning import Span
from pincite.text.terms import Floats
from pincite.text.windows import Windows
from pincite.text.words import without_words, word_spans

_LONGEST_WINDOW = 512


class TextClassifier:
    """A text longer than the model's window is read in several, and their logits are averaged."""

    def __init__(self, name: str, device: str = "auto") -> None:
        # Only eager attention returns its weights.
        self.model, tokenizer = load_pretrained(AutoModelForSequenceClassification, name, attn_implementation="eager")
        self.model.to(training_device(device)).requires_grad_(False)
        window = base_record(name, self.model, tokenizer, _LONGEST_WINDOW).window
        self.windows = Windows(tokenizer.backend_tokenizer, window)
        self._pad: int = tokenizer.pad_token_id or 0

    @torch.no_grad()
    def probabilities(self, texts: list[str]) -> Floats:
        windows = [(row, torch.tensor(ids)) for row, text in enumerate(texts) for ids in self.windows.of(text)]
        rows, device = torch.tensor([row for row, _ in windows]), self.model.device
        ids = pad_sequence([ids for _, ids in windows], True, self._pad)
        mask = pad_sequence([torch.ones_like(ids) for _, ids in windows], True)
        with mixed_precision(device):
            logits = self.model(input_ids=ids.to(device), attention_mask=mask.to(device)).logits.float().cpu()
        sums = torch.zeros(len(texts), logits.shape[1]).index_add(0, rows, logits)
        return (sums / rows.bincount()[:, None]).softmax(1).numpy()

    def read(
        self,
        text: str,
        words: list[Span] | None = None,
        *,
        label: int | None = None,
        samples: int = SAMPLES,
        seed: int = 0,
        progress: Progress = silent,
    ) -> "Classified":
        """For the predicted class, unless `label` names another."""
        words = word_spans(text) if words is None else words
        if not words:
            raise InputError("The text has no words to explain.")
        probabilities = self.probabilities([text])[0]
        label = int(probabilities.argmax()) if label is None else label
        return Classified(self, text, words, label, float(probabilities[label]), (samples, seed, progress))

    def explain(self, text: str, method: str = "integrated-gradients", **options: Any) -> list[Word]:
        """`options` are those of `read`."""
        read = self.read(text, **options)
        scores = read.attributor.scores(method).tolist()
        return [Word(text[slice(*span)], *span, score) for span, score in zip(read.words, scores, strict=True)]


@dataclass(frozen=True, repr=False)
class Classified:
    classifier: TextClassifier
    text: str
    words: list[Span]
    label: int
    confidence: float
    options: tuple[int, int, Progress]

    @cached_property
    def attributor(self) -> Attributor:
        return Attributor(len(self.words), self.predict, self._from_inside, *self.options)

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(self.classifier.windows.of(self.text), self.classifier.windows.spans(self.text))

    @cached_property
    def states(self) -> tuple[Floats, Floats, Floats]:
        """For each word: its two kinds of attention, its vector and its number of tokens."""
        attention, vectors = inner_states(self.classifier.model, self.tokens)
        pieces = self.tokens.by_word(np.ones((len(vectors), 1), dtype=np.float32), self.words)
        return (
            self.tokens.by_word(attention, self.words),
            self.tokens.by_word(vectors, self.words) / pieces.clip(1),
            pieces,
        )

    def predict(self, masks: np.ndarray) -> Floats:
        return self.classifier.probabilities([without_words(self.text, self.words, keep) for keep in masks])[
            :, self.label
        ]

    def _from_inside(self, method: str) -> Floats:
        if method == "attention":
            return self.states[0][:, 1]
        readouts = [lambda output: output.logits[:, self.label] - output.logits.mean(1)] * len(self.tokens.windows)
        with mixed_precision(self.classifier.model.device):
            return self.tokens.by_word(by_gradient(method, self.classifier.model, self.tokens, readouts), self.words)
