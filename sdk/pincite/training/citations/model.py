"""The prototype model of Luo et al. (2023): similarities to prototypes, a head over them, and its loss terms."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from pincite.training.settings import Settings

# Beyond the greatest squared distance between unit vectors, 4.
_FAR = 5.0
_SCALE = 10
_HEAD_STEPS = 200


def similarity(distance: Tensor) -> Tensor:
    return torch.log((distance + 1) / (distance + 1e-4))


class Classifier(nn.Module):
    """From a passage's vector to a logit for each label."""

    head: nn.Parameter

    def inputs(self, vectors: Tensor, groups: Tensor | None = None) -> Tensor:
        """What the head reads."""
        raise NotImplementedError

    def logits(self, inputs: Tensor) -> Tensor:
        raise NotImplementedError

    def head_penalty(self) -> Tensor:
        raise NotImplementedError

    def fit_head(self, vectors: Tensor, targets: Tensor, groups: Tensor) -> None:
        """To convergence, with all else held still."""
        inputs = self.inputs(vectors, groups).detach()
        optimiser = torch.optim.LBFGS([self.head], max_iter=_HEAD_STEPS, line_search_fn="strong_wolfe")

        def loss() -> Tensor:
            optimiser.zero_grad()
            value = functional.binary_cross_entropy_with_logits(self.logits(inputs), targets.float())
            value = value + self.head_penalty()
            value.backward()
            return value

        optimiser.step(loss)


class PlainModel(Classifier):
    """Plain fine-tuning, the paper's baseline: a linear head on the vector."""

    def __init__(self, label_count: int, dimensions: int, settings: Settings) -> None:
        super().__init__()
        self._decay = settings.loss.decay
        self.head = nn.Parameter(torch.zeros(label_count, dimensions + 1))

    def inputs(self, vectors: Tensor, groups: Tensor | None = None) -> Tensor:
        return functional.pad(_SCALE * vectors, (0, 1), value=1)

    def logits(self, inputs: Tensor) -> Tensor:
        return inputs @ self.head.T

    def head_penalty(self) -> Tensor:
        return self._decay * self.head[:, :-1].square().sum(1).mean()

    def loss(self, vectors: Tensor, targets: Tensor, groups: Tensor | None = None) -> Tensor:
        logits = self.logits(self.inputs(vectors))
        return functional.binary_cross_entropy_with_logits(logits, targets.float()) + self.head_penalty()


class PrototypeModel(Classifier):
    """Each label has `slots` places for precedent prototypes and, last, one for its provision prototype."""

    present: Tensor
    groups: Tensor
    own: Tensor

    def __init__(self, label_count: int, slots: int, dimensions: int, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.shape = (label_count, slots + 1)
        self.prototypes = nn.Parameter(torch.zeros(*self.shape, dimensions))
        self.register_buffer("present", torch.zeros(self.shape, dtype=torch.bool))
        self.register_buffer("groups", torch.full(self.shape, -1))
        if settings.dense_head:
            self.register_buffer("own", torch.eye(label_count).repeat_interleave(slots + 1, dim=1))
            self.head = nn.Parameter(1.5 * self.own - 0.5)
        else:
            # Shared by all labels: the nearest prototype, the provision prototype, how many there are, a bias.
            self.head = nn.Parameter(torch.tensor([1.0, 0.4, 0.1, -1.5]))

    @torch.no_grad()
    def place(self, vectors: Tensor, labels: Tensor, slots: Tensor, groups: Tensor) -> None:
        """Set every prototype. `groups` names the case that each came from."""
        self.present.fill_(False)
        self.prototypes[labels, slots] = vectors
        self.present[labels, slots] = True
        self.groups[labels, slots] = groups

    def inputs(self, vectors: Tensor, groups: Tensor | None = None) -> Tensor:
        """Squared distances, text by label by slot.

        An empty slot is far away, and so is a prototype from the text's own case: matching it would teach nothing.
        """
        used = functional.normalize(self.prototypes[self.present], dim=-1)
        near = (2 - 2 * vectors @ used.T).clamp(min=0)
        if groups is not None:
            near = near.masked_fill(groups[:, None] == self.groups[self.present], _FAR)
        distances = near.new_full((len(vectors), self.present.numel()), _FAR)
        return distances.index_copy(1, self.present.flatten().nonzero()[:, 0], near).view(-1, *self.shape)

    def logits(self, inputs: Tensor) -> Tensor:
        distances = inputs
        if self.settings.dense_head:
            near = distances < _FAR
            similarities = similarity(distances) * near
            # A gap where a passage's own case is hidden would give its label away, so the label's mean stands in.
            usual = similarities.sum(2, keepdim=True) / near.sum(2, keepdim=True).clamp(min=1)
            return torch.where(near, similarities, usual * self.present).flatten(1) @ self.head.T
        nearest = distances.amin(2)
        provision = torch.where(distances[..., -1] < _FAR, distances[..., -1], nearest)
        # Close to 0 the similarity soars, and one stock phrase would swamp a batch.
        evidence = [similarity(d.clamp(min=0.1)) for d in (nearest, provision)]
        evidence += [self.present.sum(1).log().expand_as(nearest), torch.ones_like(nearest)]
        return _SCALE * torch.stack(evidence, dim=-1) @ self.head

    def loss_terms(self, vectors: Tensor, targets: Tensor, groups: Tensor | None = None) -> dict[str, Tensor]:
        distances = self.inputs(vectors, groups)
        logits = self.logits(distances)
        nearest_precedent = distances[..., :-1].amin(2)
        reachable = targets & (distances.amin(2) < _FAR)
        entropy = functional.binary_cross_entropy_with_logits(logits, targets.float(), reduction="none")
        terms = {
            # Masked with a far distance, never by multiplying with 0: the minimum would always be 0.
            "cluster": _mean_of_near(nearest_precedent.masked_fill(~targets, _FAR).amin(1)),
            "separation": -_mean_of_near(nearest_precedent.masked_fill(targets, _FAR).amin(1)),
            "provision": _mean_of_near(distances[..., -1][targets]),
            "diversity": self._diversity(targets.any(0)),
        }
        if self.settings.dense_head:
            terms["classification"] = entropy.mean()
            terms["sparsity"] = self.off_label_weight()
        else:
            # Over thousands of labels, cross-entropy for each label hardly orders them; a softmax does.
            ranking = -(logits.log_softmax(1) * reachable).sum(1) / reachable.sum(1).clamp(min=1)
            terms["classification"] = ranking.mean() + 0.3 * (entropy * (reachable | ~targets)).sum(1).mean()
        return terms

    def loss(self, vectors: Tensor, targets: Tensor, groups: Tensor | None = None) -> Tensor:
        terms = self.loss_terms(vectors, targets, groups)
        total = terms.pop("classification")
        return sum((getattr(self.settings.loss, name) * term for name, term in terms.items()), total)

    def off_label_weight(self) -> Tensor:
        others = 1 - self.own
        return (self.head * others).abs().sum() / others.sum().clamp(min=1)

    def head_penalty(self) -> Tensor:
        return self.settings.loss.sparsity * self.off_label_weight()

    def _diversity(self, labels: Tensor) -> Tensor:
        """How far pairs of one label's prototypes exceed the greatest cosine allowed."""
        vectors = functional.normalize(self.prototypes[labels, :-1], dim=-1)
        present = self.present[labels, :-1]
        pairs = (present[:, :, None] & present[:, None, :]).triu(1)
        excess = (vectors @ vectors.transpose(1, 2) - self.settings.greatest_pair_cosine).relu()
        return (excess * pairs).sum() / pairs.sum().clamp(min=1)


def _mean_of_near(distances: Tensor) -> Tensor:
    near = distances < _FAR
    return (distances * near).sum() / near.sum().clamp(min=1)


def macro_f1(predicted: Tensor, targets: Tensor) -> float:
    """Over the labels that occur in `targets`."""
    occurs = targets.any(0)
    f1 = 2 * (predicted & targets).sum(0)[occurs] / (predicted.sum(0) + targets.sum(0))[occurs]
    return float(f1.mean()) if occurs.any() else 0.0
