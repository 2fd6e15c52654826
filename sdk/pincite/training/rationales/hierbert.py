"""HierBERT-HA and HierBERT-ALL of Chalkidis et al. (2021), over cached paragraph encodings, and their regularisers."""

from dataclasses import dataclass
from typing import Literal

import torch
from pydantic import NonNegativeFloat, dataclasses
from torch import Tensor, nn
from torch.nn import functional

from pincite.training.settings import STRICT


@dataclasses.dataclass(frozen=True, config=STRICT)
class Regularisers:
    """Each is a weight, and 0 switches it off."""

    sparsity: NonNegativeFloat = 0.1
    continuity: NonNegativeFloat = 0.0
    comprehensiveness: NonNegativeFloat = 0.1
    form: Literal["loss", "probability", "cosine"] = "probability"
    """What comprehensiveness and singularity compare."""
    singularity: NonNegativeFloat = 0.1
    silver: NonNegativeFloat = 0.5
    share: NonNegativeFloat = 0.3
    margin: NonNegativeFloat = 0.1


@dataclass(frozen=True)
class Shape:
    vector: int
    own_traits: int
    standing_traits: int
    articles: int
    width: int = 64
    sealed: bool = True
    """A paragraph's key is made from that paragraph alone. In the paper, context leaks in from unselected ones."""


class ContextLayer(nn.Module):
    """A Transformer layer, written out so that it exports at any length."""

    def __init__(self, width: int, heads: int = 4) -> None:
        super().__init__()
        self._heads = heads
        self.before_attention, self.before_feed = nn.LayerNorm(width), nn.LayerNorm(width)
        self.attend, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.feed = nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        split = self.attend(self.before_attention(states)).unflatten(-1, (3, self._heads, -1)).permute(2, 0, 3, 1, 4)
        affinity = split[0] @ split[1].transpose(-1, -2) * (self.merge.in_features / self._heads) ** -0.5
        weights = (affinity + (present[:, None, None, :] - 1) * 1e4).softmax(-1)
        states = states + self.merge((weights @ split[2]).transpose(1, 2).flatten(2))
        fed: Tensor = states + self.feed(self.before_feed(states))
        return fed


class HierBert(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.drop_vector, self.drop = nn.Dropout(0.3), nn.Dropout(0.15)
        self.read = nn.Linear(shape.vector + shape.own_traits, shape.width)
        self.place = nn.Linear(shape.standing_traits, shape.width)
        self.context = nn.ModuleList(ContextLayer(shape.width) for _ in range(2))
        self.key, self.query = nn.Linear(shape.width, 2 * shape.width), nn.Linear(shape.width, shape.width)
        self.select = nn.Linear(shape.width + shape.own_traits + shape.standing_traits, 1)
        self.head = nn.Linear(2 * shape.width, shape.articles)

    def forward(self, vectors: Tensor, own: Tensor, standing: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """For each paragraph of each stretch: the logit of its being selected, and its key."""
        scaled = self.drop_vector(vectors) * self.shape.vector**0.5 / 2
        alone = self.drop(self.read(torch.cat([scaled, own], -1)))
        states = alone + self.place(standing)
        for layer in self.context:
            states = layer(states, present)
        keys = functional.selu(self.key(alone if self.shape.sealed else states))
        return self.select(torch.cat([functional.selu(self.query(states)), own, standing], -1))[..., 0], keys

    def classify(self, keys: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The document vector and the articles' logits. A masked key is zero, so the pool never falls below that."""
        document = (keys * mask[..., None]).amax(1).clamp(min=0)
        return document, self.head(self.drop(document))


@dataclass(frozen=True)
class Batch:
    """Case by paragraph. `rationales` is all zero for a case that has none."""

    selection: Tensor
    keys: Tensor
    present: Tensor
    articles: Tensor
    rationales: Tensor
    is_case: Tensor
    """False for a model-written text, which has no usual share of rationale."""


def hard_mask(selection: Tensor, present: Tensor) -> Tensor:
    """1 above a half, and for the best paragraph. The gradient passes straight through."""
    soft = selection.sigmoid() * present
    hard = ((soft > 0.5) | (soft == soft.amax(1, keepdim=True))) * present
    return hard + soft - soft.detach()


def loss_terms(model: HierBert, batch: Batch, weights: Regularisers | None) -> dict[str, Tensor]:
    """Weighted. Without `weights` there is no mask: that is HierBERT-ALL."""
    present, counts = batch.present, batch.present.sum(1)
    mask = hard_mask(batch.selection, present) if weights else present
    document, logits = model.classify(batch.keys, mask)
    own_loss = _entropy(logits, batch.articles)
    if weights is None:
        return {"classification": own_loss.mean()}

    def advantage(other: Tensor) -> Tensor:
        """How far the selection falls short of beating another mask."""
        other_document, other_logits = model.classify(batch.keys, other)
        if weights.form == "cosine":
            return functional.cosine_similarity(document, other_document).abs()
        if weights.form == "loss":
            return (own_loss - _entropy(other_logits, batch.articles) + weights.margin).relu()
        towards_truth = (2 * batch.articles - 1) * (logits.sigmoid() - other_logits.sigmoid())
        return (weights.margin - towards_truth).relu().mean(1)

    terms = {"classification": own_loss}
    if weights.sparsity:
        terms["sparsity"] = weights.sparsity * (weights.share - mask.sum(1) / counts).abs() * batch.is_case
    if weights.continuity:
        changes = (mask.diff().abs() * present[:, 1:]).sum(1)
        terms["continuity"] = weights.continuity * changes / (counts - 1).clamp(min=1)
    if weights.comprehensiveness:
        terms["comprehensiveness"] = weights.comprehensiveness * advantage(present - mask)
    if weights.singularity:
        rival = (torch.rand_like(present) < weights.share) * present
        terms["singularity"] = weights.singularity * (1 - functional.cosine_similarity(mask, rival)) * advantage(rival)
    if weights.silver:
        # Only the order is taught: how many paragraphs the Court refers to varies far more than their worth.
        centred = batch.selection - ((batch.selection * present).sum(1) / counts)[:, None]
        usual = (batch.rationales.sum(1) / counts).logit(0.02)[:, None]
        errors = functional.binary_cross_entropy_with_logits(centred + usual, batch.rationales, reduction="none")
        terms["silver"] = weights.silver * (errors * present).sum(1) / counts * batch.rationales.amax(1)
    return {name: term.mean() for name, term in terms.items()}


def _entropy(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none").mean(1)
