"""Explain any Hugging Face text classifier, in whole words with offsets into the text as given."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from pincite.attribution.gradients import CLS_ATTENTION, Tokens, by_gradient, inner_states
from pincite.attribution.methods import Attributor
from pincite.attribution.sampling import SAMPLES
from pincite.common.progress import Progress, silent
from pincite.errors import InputError
from pincite.packs.torch_models import base_record, load_pretrained, mixed_precision, pad_batch, training_device
from pincite.suggesting.results import Word
from pincite.text.cleaning import Span
from pincite.text.terms import Floats
from pincite.text.windows import Windows
from pincite.text.words import without_words, word_spans

_LONGEST_WINDOW = 512


class TextClassifier:
    """Any Hugging Face text classifier, with the words that drove each of its predictions.

    A text longer than the model's window is read in several, and their logits are averaged.

    Example:
        words = TextClassifier("my-classifier").explain("The soup was not good.", "shap")
    """

    def __init__(self, name: str, device: str = "auto") -> None:
        """Load a classifier, downloading it if need be.

        Args:
            name: A Hugging Face name or a folder, with safetensors weights and a fast tokenizer.
            device: "cpu", "cuda", or "auto" for a GPU if there is one.

        Raises:
            InputError: The model cannot be loaded, or "cuda" was asked for and there is no GPU.
        """
        # Only eager attention returns its weights.
        self.model, tokenizer = load_pretrained(AutoModelForSequenceClassification, name, attn_implementation="eager")
        self.model.to(training_device(device)).requires_grad_(False)
        window = base_record(name, self.model, tokenizer, _LONGEST_WINDOW).window
        self.windows = Windows(tokenizer.backend_tokenizer, window)
        self._pad_id: int = tokenizer.pad_token_id or 0

    @torch.no_grad()
    def probabilities(self, texts: list[str]) -> Floats:
        """Classify texts, in one batch.

        Args:
            texts: The texts, of any length.

        Returns:
            An array with a row for each text and a column for each class.
        """
        windows = []
        text_indices = []
        for index, text in enumerate(texts):
            for window in self.windows.of(text):
                windows.append(window)
                text_indices.append(index)
        ids, mask = pad_batch(windows, self._pad_id, self.model.device)
        with mixed_precision(self.model.device):
            logits = self.model(input_ids=ids, attention_mask=mask).logits.float().cpu()
        rows = torch.tensor(text_indices)
        sums = torch.zeros(len(texts), logits.shape[1]).index_add(0, rows, logits)
        means = sums / rows.bincount()[:, None]
        return means.softmax(1).numpy()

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
        """Classify a text, and keep what several methods can share.

        Args:
            text: The text.
            words: Each word's start and end. By default, Pincite finds the words.
            label: The number of the class to explain. By default, the predicted one.
            samples: How many texts LIME and SHAP each score.
            seed: The same seed repeats their results.
            progress: Called as a method works. To cancel, raise an exception from it.

        Returns:
            The classified text. Its `attributor` gives any method's scores.

        Raises:
            InputError: The text has no words.
        """
        if words is None:
            words = word_spans(text)
        if not words:
            raise InputError("The text has no words to explain.")
        probabilities = self.probabilities([text])[0]
        if label is None:
            label = int(probabilities.argmax())
        return Classified(self, text, words, label, float(probabilities[label]), samples, seed, progress)

    def explain(self, text: str, method: str = "integrated-gradients", **options: Any) -> list[Word]:
        """Score each word of a text by its part in the prediction.

        Args:
            text: The text.
            method: One of `METHODS`.
            **options: Those of `read`.

        Returns:
            The words in order, each with its offsets into the text and its score.

        Raises:
            InputError: The text has no words, or there is no such method.
        """
        classified = self.read(text, **options)
        scores = classified.attributor.scores(method).tolist()
        words = []
        for (start, end), score in zip(classified.words, scores, strict=True):
            words.append(Word(text[start:end], start, end, score))
        return words


class WordStates(NamedTuple):
    """What the model holds for each word."""

    attention: Floats
    """In the columns that `inner_states` gives."""
    vectors: Floats
    token_counts: Floats


@dataclass(frozen=True, repr=False)
class Classified:
    """One text, and the class that is being explained."""

    classifier: TextClassifier
    text: str
    words: list[Span]
    label: int
    confidence: float
    samples: int
    seed: int
    progress: Progress

    @cached_property
    def attributor(self) -> Attributor:
        """It gives each method's scores, and keeps them."""
        return Attributor(len(self.words), self.predict, self._from_inside, self.samples, self.seed, self.progress)

    @cached_property
    def tokens(self) -> Tokens:
        """The text as the model reads it."""
        return Tokens.of(self.text, self.classifier.windows)

    @cached_property
    def states(self) -> WordStates:
        """Each word's attention, mean vector and number of tokens."""
        attention, vectors = inner_states(self.classifier.model, self.tokens)
        token_counts = self.tokens.by_word(np.ones((len(vectors), 1), dtype=np.float32), self.words)
        mean_vectors = self.tokens.by_word(vectors, self.words) / token_counts.clip(1)
        return WordStates(self.tokens.by_word(attention, self.words), mean_vectors, token_counts)

    def predict(self, masks: np.ndarray) -> Floats:
        """Return the class's probability for each mask of the words to keep."""
        texts = [without_words(self.text, self.words, keep) for keep in masks]
        return self.classifier.probabilities(texts)[:, self.label]

    def _from_inside(self, method: str) -> Floats:
        if method == "attention":
            return self.states.attention[:, CLS_ATTENTION]
        model = self.classifier.model
        readouts = [self._centred_logit] * len(self.tokens.windows)
        with mixed_precision(model.device):
            by_token = by_gradient(method, model, self.tokens, readouts)
        return self.tokens.by_word(by_token, self.words)

    def _centred_logit(self, output: Any) -> torch.Tensor:
        logits: torch.Tensor = output.logits
        return logits[:, self.label] - logits.mean(1)
