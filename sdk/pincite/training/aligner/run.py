"""`pincite train aligner`. It takes seconds and one process, so it has no checkpoints."""

from pathlib import Path

from pydantic.dataclasses import dataclass

from pincite.common.progress import Progress, silent
from pincite.training.settings import STRICT, Files, Seed


@dataclass(frozen=True, config=STRICT)
class AlignerSources:
    """The files that the aligner learns from."""

    marks: Files = ()
    """With none, it learns from the model-labelled passages alone."""


@dataclass(frozen=True, config=STRICT)
class AlignerSettings:
    """How the aligner is trained."""

    with_model_labelled: bool = True
    seed: Seed = 0


def train_aligner(
    sources: AlignerSources, out: Path, settings: AlignerSettings, progress: Progress = silent
) -> dict[str, float]:
    """Write an aligner into `out`, and return its scores on held-out passages."""
    from pincite.training.aligner.fitting import learn_marks  # it needs the 'explain' extra

    return learn_marks(sources.marks, out, settings.with_model_labelled, settings.seed, progress).scores
