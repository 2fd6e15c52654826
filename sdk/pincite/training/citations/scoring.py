"""Fit the shared scorer and its confidence on passages that the prototypes have not seen."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from pincite.datasets.records import LabelledText
from pincite.suggesting.provisions.evidence import PACK_EVIDENCE, Evidence, evidence_names
from pincite.suggesting.provisions.scorer import Scorer, weigh
from pincite.suggesting.provisions.searching import CLAUSE_EVIDENCE, PASSAGE_EVIDENCE
from pincite.text.terms import Floats
from pincite.training.regression import logistic

_HIDDEN = 8
_STEPS = 500
_BATCH = 256
_PENALTY = 1e-3
_FOLDS = 4
_CALIBRATED_RANKS = 3
_PARTIAL_LIBRARIES = (PASSAGE_EVIDENCE, CLAUSE_EVIDENCE, PASSAGE_EVIDENCE + CLAUSE_EVIDENCE)


@dataclass(frozen=True)
class _Batch:
    values: Tensor
    sections: Tensor
    passages: Tensor
    present: Tensor
    right: Tensor

    @classmethod
    def of(cls, pairs: Sequence[tuple[Evidence, LabelledText]]) -> "_Batch":
        def padded(arrays: list[np.ndarray]) -> Tensor:
            return pad_sequence([torch.tensor(array) for array in arrays], batch_first=True)

        return cls(
            padded([evidence.values for evidence, _ in pairs]),
            padded([evidence.section_traits for evidence, _ in pairs]),
            padded([evidence.passage_traits for evidence, _ in pairs]),
            padded([np.ones(len(evidence.provisions), dtype=bool) for evidence, _ in pairs]),
            padded([np.isin(evidence.provisions, row.labels) for evidence, row in pairs]),
        )

    def log_shares(self, parameters: dict[str, Tensor], rows: Tensor) -> Tensor:
        """For each candidate and, last, for "none of these"."""
        weights, priors, none = weigh(parameters, self.sections[rows], self.passages[rows], torch)
        scores = ((weights * self.values[rows]).sum(-1) + priors).masked_fill(~self.present[rows], -1e4)
        return torch.cat([scores, none[:, None]], dim=1).log_softmax(1)


def fit_scorer(evidence: Sequence[Evidence], rows: Sequence[LabelledText], seed: int) -> tuple[Scorer, float]:
    """The scorer, and its hit@1 on the federal rows when cross-validated by case."""
    federal = np.array([bool(row.labels) for row in rows])
    pairs = [pair for pair in zip(evidence, rows, strict=True) if pair[1].labels]
    whole = len(pairs)
    # Many libraries hold only the Code, or only cases. The scorer must not read that silence as evidence.
    if evidence[0].values.shape[1] > len(PACK_EVIDENCE):
        pairs += [(_without(item, _PARTIAL_LIBRARIES[n % 3]), row) for n, (item, row) in enumerate(pairs[::2])]
    batch = _Batch.of(pairs)
    shares = cross_validated_shares(batch, [row for _, row in pairs], seed)
    top_shares, top = shares.topk(min(_CALIBRATED_RANKS, shares.shape[1]))
    right = batch.right.gather(1, top)
    logits = top_shares.logit(1e-6).flatten()[:, None].numpy()
    slope, shift = logistic(logits, right.flatten().numpy(), 1e-3)
    fitted = {name: value.detach().numpy() for name, value in _fit(batch, torch.arange(len(pairs)), seed).items()}
    fitted["calibration"] = np.array([max(slope, 0.1), shift], dtype=np.float32)
    fitted["scope"] = _scope(np.stack([item.scope_traits for item in evidence]), federal)
    return Scorer(fitted), float(right[:whole, 0].float().mean())


def _without(evidence: Evidence, kinds: tuple[str, ...]) -> Evidence:
    kept = ~np.isin(evidence_names(with_library=True), kinds)
    traits = evidence.passage_traits * np.append(True, kept)
    return replace(evidence, values=evidence.values * kept, passage_traits=traits)


def cross_validated_shares(batch: _Batch, rows: Sequence[LabelledText], seed: int) -> Tensor:
    folds = torch.tensor([zlib.crc32((row.case_id or row.text).encode()) // 6 % _FOLDS for row in rows])
    shares = torch.zeros(batch.right.shape)
    for fold in folds.unique():
        held, rest = (folds == fold).nonzero()[:, 0], (folds != fold).nonzero()[:, 0]
        shares[held] = batch.log_shares(_fit(batch, rest if len(rest) else held, seed), held)[:, :-1].exp().detach()
    return shares


def _fit(batch: _Batch, rows: Tensor, seed: int) -> dict[str, Tensor]:
    generator = torch.Generator().manual_seed(seed)
    kinds, sections, passages = batch.values.shape[-1], batch.sections.shape[-1], batch.passages.shape[-1]
    penalised = {
        "section": 0.3 * torch.randn(sections, _HIDDEN, generator=generator),
        "passage": 0.3 * torch.randn(passages, _HIDDEN, generator=generator),
        "weights": torch.zeros(_HIDDEN, kinds),
        "priors": torch.zeros(_HIDDEN),
    }
    parameters = penalised | {
        "base_weights": torch.full((kinds,), 1.0),
        "section_priors": torch.zeros(sections),
        "none": torch.full((passages,), 2.0).index_fill(0, torch.tensor(0), 0),
        "base_none": torch.tensor(0.0),
    }
    optimiser = torch.optim.Adam([value.requires_grad_() for value in parameters.values()], lr=0.05)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, _STEPS)
    targets = torch.cat([batch.right, ~batch.right.any(1, keepdim=True)], dim=1)
    for _ in range(_STEPS):
        chosen = rows[torch.randperm(len(rows), generator=generator)[:_BATCH]]
        likelihood = batch.log_shares(parameters, chosen).masked_fill(~targets[chosen], -1e9).logsumexp(1)
        loss = _PENALTY * sum(value.square().sum() for value in penalised.values()) - likelihood.mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return parameters


def _scope(traits: Floats, federal: np.ndarray) -> Floats:
    """Whether a text raises a federal statute at all. With no example of one that does not, every text does."""
    if federal.all():
        return np.append(np.zeros(traits.shape[1]), 20).astype(np.float32)
    return logistic(traits, federal, 2e-5)
