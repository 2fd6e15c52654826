"""Fit the shared scorer and its confidence on passages that the prototypes have not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from pincite.datasets.records import LabelledText
from pincite.suggesting.provisions.evidence import Evidence
from pincite.suggesting.provisions.scorer import Scorer, weigh
from pincite.suggesting.provisions.searching import CLAUSE_EVIDENCE, LIBRARY_EVIDENCE, PASSAGE_EVIDENCE
from pincite.text.terms import Floats
from pincite.training.citations.cutting import stable_hash
from pincite.training.regression import logistic

Pair = tuple[Evidence, LabelledText]

_HIDDEN_SIZE = 8
_INITIAL_SPREAD = 0.3
_INITIAL_NONE_WEIGHT = 2.0
_STEPS = 500
_BATCH_SIZE = 256
_LEARNING_RATE = 0.05
_WEIGHT_DECAY = 1e-3
_ABSENT_SCORE = -1e4
_IMPOSSIBLE = -1e9

_FOLDS = 4
_CALIBRATED_RANKS = 3
_CALIBRATION_PENALTY = 1e-3
_LEAST_SLOPE = 0.1
_SCOPE_PENALTY = 2e-5


@dataclass(frozen=True)
class _Batch:
    """Every passage's evidence, padded to the same number of candidates."""

    values: Tensor
    section_traits: Tensor
    passage_traits: Tensor
    is_present: Tensor
    is_right: Tensor

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> "_Batch":
        return cls(
            _padded([evidence.values for evidence, _ in pairs]),
            _padded([evidence.section_traits for evidence, _ in pairs]),
            _padded([evidence.passage_traits for evidence, _ in pairs]),
            _padded([np.ones(len(evidence.provisions), dtype=bool) for evidence, _ in pairs]),
            _padded([np.isin(evidence.provisions, row.labels) for evidence, row in pairs]),
        )

    def log_shares(self, parameters: dict[str, Tensor], rows: Tensor) -> Tensor:
        """For each candidate and, last, for "none of these"."""
        weights, priors, none_scores = weigh(parameters, self.section_traits[rows], self.passage_traits[rows], torch)
        scores = (weights * self.values[rows]).sum(-1) + priors
        scores = scores.masked_fill(~self.is_present[rows], _ABSENT_SCORE)
        return torch.cat([scores, none_scores[:, None]], dim=1).log_softmax(1)


def fit_scorer(evidence: Sequence[Evidence], rows: Sequence[LabelledText], seed: int) -> tuple[Scorer, float]:
    """Return the scorer, and its hit@1 on the federal rows when cross-validated by case."""
    federal = [(found, row) for found, row in zip(evidence, rows, strict=True) if row.labels]
    pairs = federal + _with_partial_libraries(federal)
    batch = _Batch.of(pairs)
    shares = _cross_validated_shares(batch, [row for _, row in pairs], seed)
    top_shares, top = shares.topk(min(_CALIBRATED_RANKS, shares.shape[1]))
    is_right = batch.is_right.gather(1, top)

    fitted = _fit(batch, torch.arange(len(pairs)), seed)
    parameters = {name: value.detach().numpy() for name, value in fitted.items()}
    parameters["calibration"] = _calibration(top_shares, is_right)
    scope_traits = np.stack([found.scope_traits for found in evidence])
    parameters["scope"] = logistic(scope_traits, np.array([bool(row.labels) for row in rows]), _SCOPE_PENALTY)
    return Scorer(parameters), float(is_right[: len(federal), 0].float().mean())


def _with_partial_libraries(pairs: list[Pair]) -> list[Pair]:
    """Many libraries hold only the Code, or only cases. The scorer must not read that silence as evidence."""
    gaps = cycle([PASSAGE_EVIDENCE, CLAUSE_EVIDENCE, LIBRARY_EVIDENCE])
    searched = [(found, row) for found, row in pairs if set(found.kinds).intersection(LIBRARY_EVIDENCE)]
    return [(_without(found, next(gaps)), row) for found, row in searched[::2]]


def _without(evidence: Evidence, kinds: tuple[str, ...]) -> Evidence:
    is_dropped = np.isin(evidence.kinds, kinds)
    values = evidence.values.copy()
    values[:, is_dropped] = 0
    passage_traits = evidence.passage_traits.copy()
    passage_traits[1:][is_dropped] = 0  # the first is the length
    return replace(evidence, values=values, passage_traits=passage_traits)


def _cross_validated_shares(batch: _Batch, rows: Sequence[LabelledText], seed: int) -> Tensor:
    # The salt keeps the folds apart from the choice of held-out patterns, which hashes the same text.
    folds = torch.tensor([stable_hash(f"fold {row.case_id or row.text}") % _FOLDS for row in rows])
    shares = torch.zeros(batch.is_right.shape)
    for fold in folds.unique():
        held_out = (folds == fold).nonzero()[:, 0]
        rest = (folds != fold).nonzero()[:, 0]
        parameters = _fit(batch, rest if len(rest) else held_out, seed)
        shares[held_out] = batch.log_shares(parameters, held_out)[:, :-1].exp().detach()
    return shares


def _calibration(shares: Tensor, is_right: Tensor) -> Floats:
    """Platt scaling: the slope and the shift that turn a share's logit into that of being right."""
    logits = shares.logit(eps=1e-6).reshape(-1, 1).numpy()
    slope, shift = logistic(logits, is_right.flatten().numpy(), _CALIBRATION_PENALTY)
    return np.array([max(slope, _LEAST_SLOPE), shift], dtype=np.float32)


def _fit(batch: _Batch, rows: Tensor, seed: int) -> dict[str, Tensor]:
    """Maximise the share that the right candidates get together."""
    generator = torch.Generator().manual_seed(seed)
    kind_count = batch.values.shape[-1]
    section_trait_count = batch.section_traits.shape[-1]
    passage_trait_count = batch.passage_traits.shape[-1]
    decayed = {
        "section": _INITIAL_SPREAD * torch.randn(section_trait_count, _HIDDEN_SIZE, generator=generator),
        "passage": _INITIAL_SPREAD * torch.randn(passage_trait_count, _HIDDEN_SIZE, generator=generator),
        "weights": torch.zeros(_HIDDEN_SIZE, kind_count),
        "priors": torch.zeros(_HIDDEN_SIZE),
    }
    none_weights = torch.full((passage_trait_count,), _INITIAL_NONE_WEIGHT)
    none_weights[0] = 0  # that of the length
    parameters = decayed | {
        "base_weights": torch.ones(kind_count),
        "section_priors": torch.zeros(section_trait_count),
        "none": none_weights,
        "base_none": torch.tensor(0.0),
    }

    optimizer = torch.optim.Adam([value.requires_grad_() for value in parameters.values()], lr=_LEARNING_RATE)
    scheduler = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, _STEPS)
    none_is_right = ~batch.is_right.any(1, keepdim=True)
    targets = torch.cat([batch.is_right, none_is_right], dim=1)
    for _ in range(_STEPS):
        chosen = rows[torch.randperm(len(rows), generator=generator)[:_BATCH_SIZE]]
        log_shares = batch.log_shares(parameters, chosen)
        log_likelihood = log_shares.masked_fill(~targets[chosen], _IMPOSSIBLE).logsumexp(1)
        decay = sum(value.square().sum() for value in decayed.values())
        loss = _WEIGHT_DECAY * decay - log_likelihood.mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        scheduler.step()
    return parameters


def _padded(arrays: list[np.ndarray]) -> Tensor:
    return pad_sequence([torch.tensor(array) for array in arrays], batch_first=True)
