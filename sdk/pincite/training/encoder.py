"""A Hugging Face encoder whose top layers take a low-rank adapter."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from pincite.common.paths import cache_path
from pincite.common.progress import Progress, silent
from pincite.errors import InputError
from pincite.packs.encoder import PROBE_TEXTS
from pincite.packs.torch_models import base_record, load_pretrained, mixed_precision
from pincite.text.windows import Windows
from pincite.training.adapters import adapter_factors, add_adapter, layer_stack
from pincite.training.run import Run
from pincite.training.settings import Settings
from pincite.training.states import StateCache, state_key

_TOKENS_A_PASS = 2048
_TOKENS_A_PASS_ON_A_GPU = 32768
_TEXTS_A_PART = 256
_SHRINKAGE = 0.5


class TunableEncoder(nn.Module):
    """Mean-pools the tokens and projects the mean, so that a cosine splits exactly into per-word parts."""

    def __init__(self, settings: Settings, device: torch.device) -> None:
        super().__init__()
        self.model, tokenizer = load_pretrained(AutoModel, settings.encoder)
        if self.model.config.is_encoder_decoder or self.model.main_input_name != "input_ids":
            raise InputError(f"'{settings.encoder}' is not a text encoder, such as a BERT or a RoBERTa.")
        self.base = base_record(settings.encoder, self.model, tokenizer, settings.window)
        self.windows = Windows(tokenizer.backend_tokenizer, self.base.window)
        self.width, self._device = self.base.width, device
        self._pad: int = tokenizer.pad_token_id or 0
        # A GPU computes the states faster than a disk returns them.
        self._cache = StateCache(cache_path() / "training", self.model, self.width) if device.type == "cpu" else None
        self._stack, depth = layer_stack(self.model)
        self._frozen = max(depth - settings.tuned_layers, 0)
        self._splits = bool(self._cache and 0 < self._frozen < depth and self._splits_cleanly())
        tuned = tuple(f"{self._stack}.{index}." for index in range(self._frozen, depth))
        add_adapter(self.model, settings.rank, lambda layer: layer.startswith(tuned))
        self.projection = nn.Linear(self.width, min(settings.dimensions, self.width))
        self.to(device)

    def project(self, pooled: Tensor) -> Tensor:
        return nn.functional.normalize(self.projection(pooled).float(), dim=-1)

    def pool(self, texts: Sequence[str], *, exactly: bool = False) -> Tensor:
        """`exactly` does without the cache, which holds half precision."""
        device, splits = self._device, self._splits and not exactly
        by_text = [self.windows.of(text) for text in texts]
        windows = sorted(((ids, row) for row, own in enumerate(by_text) for ids in own), key=lambda w: len(w[0]))
        sums = torch.zeros(len(texts), self.width, device=device)
        for group in _similar_lengths(windows, _TOKENS_A_PASS if device.type == "cpu" else _TOKENS_A_PASS_ON_A_GPU):
            ids = pad_sequence([torch.tensor(ids) for ids, _ in group], True, self._pad).to(device)
            mask = pad_sequence([torch.ones(len(ids), dtype=torch.long) for ids, _ in group], True).to(device)
            tokens = self._upper(ids, mask, self._kept_lower(ids, mask)) if splits else self._forward(ids, mask)
            rows = torch.tensor([row for _, row in group], device=device)
            sums = sums.index_add(0, rows, (tokens.float() * mask[..., None]).sum(1))
        return sums / torch.tensor([max(sum(map(len, own)), 1) for own in by_text], device=device)[:, None]

    @torch.no_grad()
    def pool_all(self, texts: Sequence[str], progress: Progress = silent, step: str = "") -> Tensor:
        factors = self.adapter()
        is_tuned = any(factor.any() for name, factor in factors.items() if name.endswith(":up"))
        prefix = state_key(b"pooled %d" % self.base.window, *factors.values() if is_tuned else ())
        pooled = torch.zeros(len(texts), self.width, device=self._device)
        for start in range(0, len(texts), _TEXTS_A_PART):
            part = texts[start : start + _TEXTS_A_PART]
            with mixed_precision(self._device):
                pooled[start : start + len(part)] = self._kept_pool(part, prefix)
            progress(step, start + len(part), len(texts))
        return pooled

    def pool_distributed(self, texts: Sequence[str], run: Run, step: str) -> Tensor:
        """Each process encodes a share, and all get every vector."""
        return run.processes.gather(texts, lambda own: self.pool_all(own, run.progress, step))

    @torch.no_grad()
    def encode(self, texts: Sequence[str], run: Run | None = None, step: str = "") -> np.ndarray:
        return self.project(self.pool_distributed(texts, run, step) if run else self.pool_all(texts)).cpu().numpy()

    @torch.no_grad()
    def probes(self) -> np.ndarray:
        """In full precision, since exports are held to them."""
        return self.project(self.pool(PROBE_TEXTS, exactly=True)).cpu().numpy()

    @torch.no_grad()
    def start_projection(self, pooled: Tensor, labels: Sequence[Sequence[int]]) -> None:
        """Start from the directions that differ between sections, and damp those that vary within one."""
        centre = pooled.mean(0)
        rows, sections = torch.tensor([(r, s) for r, row in enumerate(labels) for s in row], device=centre.device).T
        counts = sections.bincount()
        means = pooled.new_zeros(len(counts), self.width).index_add(0, sections, pooled[rows])
        within = pooled[rows] - (means / counts.clamp(min=1)[:, None])[sections]
        spread, axes = torch.linalg.eigh(within.T @ within / len(within))
        # Turned back to the encoder's own axes: those of eigh depend on rounding, where their values are close.
        whiten = axes * (spread / (spread.mean() + 1e-12) + _SHRINKAGE).rsqrt() @ axes.T
        whitened = (pooled - centre) @ whiten
        widest = torch.linalg.eigh(whitened.T @ whitened)[1][:, -self.projection.out_features :]
        left, _, right = torch.linalg.svd(widest[: widest.shape[1]].T)
        self.projection.weight.copy_((whiten @ widest @ left @ right).T)
        self.projection.bias.copy_(-self.projection.weight @ centre)

    def projection_matrix(self) -> np.ndarray:
        return torch.column_stack([self.projection.weight, self.projection.bias]).detach().cpu().numpy()

    def adapter(self) -> dict[str, np.ndarray]:
        return adapter_factors(self.model)

    def _kept_pool(self, texts: Sequence[str], prefix: bytes) -> Tensor:
        if self._cache is None:
            return self.pool(texts)
        keys = [state_key(prefix, *map(np.array, self.windows.of(text))) for text in texts]
        return torch.cat(self._cache.recall(keys, lambda missing: list(self.pool([texts[n] for n in missing]))))

    def _kept_lower(self, ids: Tensor, mask: Tensor) -> Tensor:
        assert self._cache
        lengths = mask.sum(1).tolist()

        def compute(missing: list[int]) -> list[Tensor]:
            return [own[: lengths[n]] for n, own in zip(missing, self._lower(ids[missing], mask[missing]), strict=True)]

        keys = [state_key(b"%d" % self._frozen, own[:length].numpy()) for own, length in zip(ids, lengths, strict=True)]
        return pad_sequence(self._cache.recall(keys, compute), True).float()

    def _forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        states: Tensor = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
        return states

    @torch.no_grad()
    def _lower(self, ids: Tensor, mask: Tensor) -> Tensor:
        with self._only(slice(self._frozen)):
            return self._forward(ids, mask)

    def _upper(self, ids: Tensor, mask: Tensor, lower: Tensor) -> Tensor:
        with self._only(slice(self._frozen, None)), self.model.embeddings.register_forward_hook(lambda *_: lower):
            return self._forward(ids, mask)

    @contextmanager
    def _only(self, part: slice) -> Iterator[None]:
        """Let the model's own forward pass run over some of its layers."""
        layers: Any = self.model.get_submodule(self._stack)
        self.model.set_submodule(self._stack, layers[part])
        try:
            yield
        finally:
            self.model.set_submodule(self._stack, layers)

    @torch.no_grad()
    def _splits_cleanly(self) -> bool:
        """Not where anything stands before or after the layers, as in ELECTRA and ModernBERT."""
        ids = torch.tensor(self.windows.of(PROBE_TEXTS[-1])[:1])
        mask = torch.ones_like(ids)
        try:
            return torch.allclose(self._upper(ids, mask, self._lower(ids, mask)), self._forward(ids, mask), atol=1e-5)
        except (AttributeError, IndexError, RuntimeError):
            return False


def _similar_lengths(windows: list[tuple[list[int], int]], tokens: int) -> Iterator[list[tuple[list[int], int]]]:
    """Padding is wasted work, so a pass holds only windows of about one length."""
    group: list[tuple[list[int], int]] = []
    for window in windows:
        length = len(window[0])
        if group and (length * len(group) >= tokens or length > 1.15 * len(group[0][0]) + 8):
            yield group
            group = []
        group.append(window)
    if group:
        yield group
