"""A Hugging Face encoder whose top layers take a low-rank adapter and whose lower layers are run only once."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from pincite.errors import InputError
from pincite.pack.encoder import PROBE_TEXTS
from pincite.pack.manifest import BaseEncoder
from pincite.progress import Progress, silent
from pincite.text.windows import Windows
from pincite.training.adapters import adapter_factors, add_adapter, layer_stack
from pincite.training.settings import Settings

Tokens = list[list[int]]
"""One text, as its windows of token ids."""

_TOKENS_A_PASS = 2048
_SHRINKAGE = 0.5


class TunableEncoder(nn.Module):
    """Mean-pools the tokens and projects the mean, so that a cosine splits exactly into per-word parts."""

    def __init__(self, settings: Settings, cache_folder: Path) -> None:
        super().__init__()
        name, rank = settings.encoder, settings.rank
        try:
            self.model = AutoModel.from_pretrained(name, use_safetensors=True)
            tokenizer = AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot load the encoder '{name}': {error}") from error
        self.windows = Windows(tokenizer.backend_tokenizer, settings.window)
        self.width: int = self.model.config.hidden_size
        self.base = base_record(name, self.model.config, settings.window)
        self._pad: int = tokenizer.pad_token_id or 0
        self._stack, layers = layer_stack(self.model, name)
        self._frozen = max(len(layers) - settings.tuned_layers, 0)
        self.cache_file = cache_folder / f"{_fingerprint(self.model)}-{self._frozen}.sqlite"
        self._cache = _open_cache(self.cache_file)
        tuned = tuple(f"{self._stack}.{index}." for index in range(self._frozen, len(layers)))
        self._tuned = add_adapter(self.model, rank, lambda layer: layer.startswith(tuned))
        # The frozen layers' output is cached, so it must not depend on dropout.
        self.model.eval()
        self.projection = nn.Linear(self.width, min(settings.dimensions, self.width))

    def project(self, pooled: Tensor) -> Tensor:
        return nn.functional.normalize(self.projection(pooled).float(), dim=-1)

    def pool(self, texts: Sequence[Tokens]) -> Tensor:
        device = self.projection.weight.device
        windows = sorted(((ids, row) for row, text in enumerate(texts) for ids in text), key=lambda w: len(w[0]))
        sums = torch.zeros(len(texts), self.width, device=device)
        for group in _similar_lengths(windows):
            ids = pad_sequence([torch.tensor(ids) for ids, _ in group], True, self._pad).to(device)
            mask = pad_sequence([torch.ones(len(ids), dtype=torch.long) for ids, _ in group], True).to(device)
            lower = self._lower_layers([ids for ids, _ in group], ids, mask) if self._tuned else None
            with self._only(slice(self._frozen if self._tuned else 0, None), lower):
                tokens = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
            rows = torch.tensor([row for _, row in group], device=device)
            sums = sums.index_add(0, rows, (tokens.float() * mask[..., None]).sum(1))
        return sums / torch.tensor([sum(map(len, text)) for text in texts], device=device)[:, None]

    @torch.no_grad()
    def pool_all(self, texts: Sequence[Tokens], progress: Progress = silent, step: str = "") -> Tensor:
        device = self.projection.weight.device
        ups = [factor for name, factor in self.adapter().items() if name.endswith(":up") and factor.any()]
        adapter = _key(b"", *ups)
        pooled = [torch.zeros(0, self.width)]
        for start in range(0, len(texts), 256):
            part = texts[start : start + 256]

            def compute(missing: list[int], part: Sequence[Tokens] = part) -> list[Tensor]:
                with mixed_precision(device):
                    return list(self.pool([part[index] for index in missing]))

            pooled += self._cached([_key(adapter, *map(np.array, text)) for text in part], compute)
            progress(step, start + len(part), len(texts))
        return torch.cat(pooled).to(device).float()

    @torch.no_grad()
    def encode(self, texts: Sequence[str], progress: Progress = silent, step: str = "") -> np.ndarray:
        return self.project(self.pool_all([self.windows.of(text) for text in texts], progress, step)).cpu().numpy()

    @torch.no_grad()
    def probes(self) -> np.ndarray:
        """In full precision, since exports are held to them."""
        return self.project(self.pool([self.windows.of(text) for text in PROBE_TEXTS])).cpu().numpy()

    @torch.no_grad()
    def start_projection(self, pooled: Tensor, labels: Sequence[Sequence[int]]) -> None:
        """Start from the directions that differ between sections, and damp those that vary within one."""
        centre = pooled.mean(0)
        rows, sections = torch.tensor([(r, s) for r, row in enumerate(labels) for s in row], device=centre.device).T
        counts = sections.bincount()
        means = pooled.new_zeros(len(counts), self.width).index_add(0, sections, pooled[rows])
        within = pooled[rows] - (means / counts.clamp(min=1)[:, None])[sections]
        spread, axes = torch.linalg.eigh(within.T @ within / len(within))
        whiten = axes * (spread / (spread.mean() + 1e-12) + _SHRINKAGE).rsqrt()
        whitened = (pooled - centre) @ whiten
        widest = torch.linalg.eigh(whitened.T @ whitened)[1][:, -self.projection.out_features :]
        self.projection.weight.copy_((whiten @ widest).T)
        self.projection.bias.copy_(-self.projection.weight @ centre)

    def projection_matrix(self) -> np.ndarray:
        return torch.column_stack([self.projection.weight, self.projection.bias]).detach().cpu().numpy()

    def trained_state(self) -> dict[str, Tensor]:
        return {name: weight.detach().clone() for name, weight in self.named_parameters() if weight.requires_grad}

    def adapter(self) -> dict[str, np.ndarray]:
        return adapter_factors(self.model)

    def _lower_layers(self, windows: list[list[int]], ids: Tensor, mask: Tensor) -> Tensor:
        def compute(missing: list[int]) -> list[Tensor]:
            with torch.no_grad(), self._only(slice(self._frozen), None):
                states = self.model(input_ids=ids[missing], attention_mask=mask[missing]).last_hidden_state
            return [state[: len(windows[index])] for index, state in zip(missing, states, strict=True)]

        states = self._cached([_key(b"", np.array(window)) for window in windows], compute)
        return pad_sequence(states, True).to(ids.device).float()

    def _cached(self, keys: list[bytes], compute: Callable[[list[int]], list[Tensor]]) -> list[Tensor]:
        rows = [self._cache.execute("SELECT state FROM states WHERE key = ?", (key,)).fetchone() for key in keys]
        stored = {key: row[0] for key, row in zip(keys, rows, strict=True) if row}
        if missing := [index for index, key in enumerate(keys) if key not in stored]:
            states = zip(missing, compute(missing), strict=True)
            fresh = {keys[index]: state.half().cpu().numpy().tobytes() for index, state in states}
            with self._cache:
                self._cache.executemany("INSERT OR IGNORE INTO states VALUES (?, ?)", fresh.items())
            stored |= fresh
        return [torch.frombuffer(bytearray(stored[key]), dtype=torch.half).view(-1, self.width) for key in keys]

    @contextmanager
    def _only(self, part: slice, given: Tensor | None) -> Iterator[None]:
        """Run the model's own forward pass over some of its layers, from `given` instead of the embeddings."""
        layers: Any = self.model.get_submodule(self._stack)
        self.model.set_submodule(self._stack, layers[part])
        hook = self.model.embeddings.register_forward_hook(lambda *_: given)
        try:
            yield
        finally:
            hook.remove()
            self.model.set_submodule(self._stack, layers)


def _key(prefix: bytes, *arrays: np.ndarray) -> bytes:
    return hashlib.blake2b(prefix + b"".join(array.tobytes() for array in arrays), digest_size=16).digest()


def base_record(name: str, config: Any, window: int) -> BaseEncoder:
    is_folder = Path(name).is_dir()
    return BaseEncoder(
        name=str(Path(name).resolve()) if is_folder else name,
        revision=None if is_folder else config._commit_hash,
        window=window,
        heads=config.num_attention_heads,
        width=config.hidden_size,
    )


def training_device(wanted: str) -> torch.device:
    if wanted == "cuda" and not torch.cuda.is_available():
        raise InputError("CUDA was asked for, but this build of torch finds no GPU.")
    return torch.device("cuda" if wanted != "cpu" and torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """On a CPU only where bfloat16 is native: it is then three times as fast, and otherwise slower."""
    if device.type == "cuda":
        return torch.autocast("cuda", dtype=torch.float16)
    capabilities = torch.cpu.get_capabilities()
    return torch.autocast("cpu", torch.bfloat16, any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16")))


def _similar_lengths(windows: list[tuple[list[int], int]]) -> Iterator[list[tuple[list[int], int]]]:
    """Padding is wasted work, so a pass holds only windows of about one length."""
    group: list[tuple[list[int], int]] = []
    for window in windows:
        length = len(window[0])
        if group and (length * len(group) >= _TOKENS_A_PASS or length > 1.15 * len(group[0][0]) + 8):
            yield group
            group = []
        group.append(window)
    yield group


def _fingerprint(model: nn.Module) -> str:
    digest = hashlib.blake2b(digest_size=8)
    for name, weight in model.state_dict().items():
        if "pooler" not in name:  # a checkpoint without a pooler gets a random one at each load
            digest.update(weight.float().numpy().tobytes())
    return digest.hexdigest()


def _open_cache(file: Path) -> sqlite3.Connection:
    file.parent.mkdir(parents=True, exist_ok=True)
    cache = sqlite3.connect(file)
    cache.execute("PRAGMA journal_mode = WAL")
    cache.execute("PRAGMA synchronous = NORMAL")
    cache.execute("CREATE TABLE IF NOT EXISTS states (key BLOB PRIMARY KEY, state BLOB)")
    return cache
