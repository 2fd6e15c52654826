"""Training, in torch. Inference never imports this package."""

import warnings

from pincite.errors import require_extra

require_extra("train")

with warnings.catch_warnings():
    # peft warns of transformers 4, which optimum needs; pyproject.toml holds peft to releases that support it.
    warnings.filterwarnings("ignore", "Support for Transformers", FutureWarning)
    from pincite.training.recipes import train

__all__ = ["train"]
