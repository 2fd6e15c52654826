"""Run a pack's encoder with ONNX Runtime."""

from importlib.metadata import packages_distributions
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnxruntime

from pincite.errors import PackError
from pincite.pack.manifest import ENCODER, TOKENIZER
from pincite.ranking.index import unit
from pincite.text.cleaning import Span
from pincite.text.terms import Floats
from pincite.text.windows import Windows

Device = Literal["cpu", "cuda"]

# Part of the pack format: a pack stores what torch made of these.
PROBE_TEXTS = (
    "The collector rang twice.",
    "She was dismissed a week after she reported that the overtime records had been altered.",
    "We review the agency's reading of the statute afresh, and its findings of fact for substantial evidence. "
    "The petitioner did not raise the point below, and so the Board had no chance to consider it.",
)
LEAST_PARITY = 0.95

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


class OnnxEncoder:
    def __init__(self, folder: Path, window: int, projection: Floats, device: Device = "cpu") -> None:
        self._session = open_session(folder / ENCODER, device)
        try:
            self.windows = Windows.from_file(folder / TOKENIZER, window)
        except Exception as error:  # it has no error family of its own
            raise PackError(f"The tokenizer at {folder} cannot be loaded: {error}") from error
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._projection = projection

    @property
    def provider(self) -> str:
        return str(self._session.get_providers()[0])

    def encode(self, text: str) -> Floats:
        return unit(self._projection @ np.append(self._tokens(text).mean(0), 1))

    def shares(self, text: str) -> tuple[Floats, list[Span]]:
        """Rows that add up to the text's vector: one for each token, with its span, and one for the bias."""
        tokens = self._tokens(text)
        rows = np.vstack([tokens @ self._projection[:, :-1].T / len(tokens), self._projection[:, -1]])
        return rows / max(float(np.linalg.norm(rows.sum(0))), 1e-12), [*self.windows.spans(text), (0, 0)]

    def embed(self, text: str) -> Floats:
        """Before the projection, which keeps only what tells provisions apart."""
        return unit(self._tokens(text).mean(0))

    def parity(self, probes: Floats) -> float:
        """The lowest cosine between this encoder's vectors and torch's."""
        return min(float(self.encode(text) @ probe) for text, probe in zip(PROBE_TEXTS, probes, strict=True))

    def _tokens(self, text: str) -> Floats:
        # One window a pass, unpadded: int8 output would otherwise depend on its batch-mates.
        return np.concatenate([self._token_vectors(window) for window in self.windows.of(text)])

    def _token_vectors(self, window: list[int]) -> Floats:
        ids = np.array([window], dtype=np.int64)
        feeds = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors: Floats = self._session.run(None, {name: feeds[name] for name in self._inputs})[0][0]
        return vectors


def open_session(path: Path, device: Device) -> Any:
    provider = _PROVIDERS[device]
    if provider not in onnxruntime.get_available_providers():
        raise _no_cuda()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Spinning threads would take the cores from the ranking that follows each pass.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        session = onnxruntime.InferenceSession(path, options, providers=[provider])
    except Exception as error:  # it has no error family of its own
        raise PackError(f"The model at {path} cannot be loaded: {error}") from error
    if session.get_providers()[0] != provider:  # it falls back to the CPU without failing
        raise _no_cuda()
    return session


def installed_runtimes() -> list[str]:
    return sorted(set(packages_distributions().get("onnxruntime", [])))


def _no_cuda() -> PackError:
    runtimes = installed_runtimes()
    if len(runtimes) > 1:
        advice = f"{' and '.join(runtimes)} are both installed and overwrite each other; keep only onnxruntime-gpu"
    elif runtimes == ["onnxruntime-gpu"]:
        advice = "onnxruntime-gpu found no usable GPU, driver or CUDA libraries"
    else:
        advice = "uninstall onnxruntime and install onnxruntime-gpu in its place"
    return PackError(f"CUDA was asked for but did not load: {advice}.")
