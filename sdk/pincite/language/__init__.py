"""Ask a language model for its opinion. `checking.replies` checks what it says before anyone reads it."""

from pincite.language.models import LanguageModel, Reply
from pincite.language.prompts import APPROACHES
from pincite.language.server import ServerModel

__all__ = ["APPROACHES", "LanguageModel", "Reply", "ServerModel"]
