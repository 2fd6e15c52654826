"""Training, in torch. Inference never imports this package."""

import warnings

from pincite.errors import require_extra

require_extra("train")

with warnings.catch_warnings():
    # peft warns of transformers 4, which optimum needs; pyproject.toml holds peft to releases that support it.
    warnings.filterwarnings("ignore", "Support for Transformers", FutureWarning)
    from pincite.training.citations import train_citations
    from pincite.training.examples import Sources
    from pincite.training.rationales.corpus import RationaleSources
    from pincite.training.rationales.fitting import RationaleSettings
    from pincite.training.rationales.hierbert import Regularisers
    from pincite.training.rationales.run import train_rationales
    from pincite.training.reasoning.entailment import EntailmentSettings, train_entailment
    from pincite.training.reasoning.language import ReasonerSettings, train_reasoner
    from pincite.training.settings import Settings

__all__ = [
    "EntailmentSettings",
    "RationaleSettings",
    "RationaleSources",
    "ReasonerSettings",
    "Regularisers",
    "Settings",
    "Sources",
    "train_citations",
    "train_entailment",
    "train_rationales",
    "train_reasoner",
]
