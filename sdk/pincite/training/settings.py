"""The settings of a citation training run. docs/method.md says where each value comes from."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class LossWeights:
    cluster: float = 0.10
    separation: float = 0.05
    diversity: float = 0.05
    provision: float = 0.10
    sparsity: float = 0.05


@dataclass(frozen=True)
class Settings:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A Hugging Face name or a folder."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    top_labels: int | None = None
    """Keep only this many of the most cited sections, and use the paper's dense head."""
    labels: tuple[str, ...] = ()
    """Keep only these sections, and use the paper's dense head."""
    epochs: int = 2
    tuned_layers: int = 2
    rank: int = 48
    window: int = 256
    dimensions: int = 256
    batch_size: int = 32
    learning_rate: float = 1e-3
    rounds_an_epoch: int = 3
    """How often in an epoch the prototypes are clustered again and a checkpoint is scored."""
    clusters: int = 5
    shipped_clusters: int = 120
    """A pack keeps more prototypes than training uses, so that it can show a case near to the user's facts."""
    cases_a_section: int = 400
    least_projection_cosine: float = 0.5
    greatest_pair_cosine: float = 0.3
    loss: LossWeights = field(default_factory=LossWeights)
    seed: int = 0

    @property
    def dense_head(self) -> bool:
        return bool(self.top_labels or self.labels)
