"""Attributions that need torch, for packs and for any Hugging Face text classifier, and the paper's meta-model."""

from pincite.errors import require_extra

require_extra("explain")

from pincite.attribution.classifiers import TextClassifier  # noqa: E402
from pincite.attribution.methods import METHODS  # noqa: E402

__all__ = ["METHODS", "TextClassifier"]
