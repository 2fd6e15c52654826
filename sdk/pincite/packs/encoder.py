"""Run a pack's encoder with ONNX Runtime."""

import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pincite.packs.index import unit
from pincite.packs.runtime import Runtime, open_tokenizer
from pincite.text.cleaning import Span
from pincite.text.terms import Floats
from pincite.text.windows import Windows

# Part of the pack format: a pack stores what torch made of these.
PROBE_TEXTS = (
    "The collector rang twice.",
    "She was dismissed a week after she reported that the overtime records had been altered.",
    "We review the agency's reading of the statute afresh, and its findings of fact for substantial evidence. "
    "The petitioner did not raise the point below, and so the Board had no chance to consider it.",
)
LEAST_PARITY = 0.95

_SMALLEST_NORM = 1e-12
_NO_SPAN = (0, 0)


class OnnxEncoder:
    """Turns a text into a unit vector: its mean token vector, projected. It is safe to share between threads."""

    def __init__(self, graph: Path, window: int, projection: Floats, runtime: Runtime) -> None:
        """The last column of `projection` is its bias."""
        self._graph = graph
        self._runtime = runtime
        self._projection = projection
        self._session = runtime.session(graph)
        self.windows = Windows(open_tokenizer(graph.parent), window)
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._one_core_session: Any = self._session if runtime.cuda else None
        self._lock = threading.Lock()
        self._thread = threading.local()

    @property
    def provider(self) -> str:
        """The execution provider that the running session reports."""
        return str(self._session.get_providers()[0])

    def keep_to_one_core(self) -> None:
        """For the calling thread. Many texts go faster on a core each than one after another on all the cores."""
        with self._lock:
            if self._one_core_session is None:
                self._one_core_session = replace(self._runtime, threads=1).session(self._graph)
        self._thread.session = self._one_core_session

    def tokens(self, text: str) -> Floats:
        """A vector for each token."""
        # One window a pass, unpadded: int8 output would otherwise depend on its batch-mates.
        return np.concatenate([self._pass(window) for window in self.windows.of(text)])

    def pooled(self, tokens: Floats) -> Floats:
        """A text's vector, from its tokens' vectors."""
        with_bias = np.append(tokens.mean(0), np.float32(1))
        return unit(np.vecdot(self._projection, with_bias))

    def encode(self, text: str) -> Floats:
        """A text's vector."""
        return self.pooled(self.tokens(text))

    def shares(self, text: str, tokens: Floats | None = None) -> tuple[Floats, list[Span]]:
        """Rows that add up to the text's vector: one for each token, with its span, and one for the bias."""
        if tokens is None:
            tokens = self.tokens(text)
        weight = self._projection[:, :-1]
        bias = self._projection[:, -1]
        rows = np.vstack([tokens @ weight.T / len(tokens), bias])
        norm = float(np.linalg.norm(rows.sum(0)))
        return rows / max(norm, _SMALLEST_NORM), [*self.windows.spans(text), _NO_SPAN]

    def embed(self, text: str) -> Floats:
        """Before the projection, which keeps only what tells provisions apart."""
        return unit(self.tokens(text).mean(0))

    def parity(self, probes: Floats) -> float:
        """The lowest cosine between this encoder's vectors and torch's."""
        return min(float(self.encode(text) @ probe) for text, probe in zip(PROBE_TEXTS, probes, strict=True))

    def _pass(self, window: list[int]) -> Floats:
        ids = np.array([window], dtype=np.int64)
        feeds = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        session = getattr(self._thread, "session", self._session)
        outputs = session.run(None, {name: feeds[name] for name in self._inputs})
        vectors: Floats = outputs[0][0]
        return vectors
