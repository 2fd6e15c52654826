"""What a back end must offer."""

from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True)
class Reply:
    text: str = field(repr=False)
    fault: str = ""
    """Why it cannot be used, such as that it was cut off."""


class LanguageModel(Protocol):
    @property
    def name(self) -> str: ...

    def complete(self, prompt: str, max_tokens: int) -> Reply:
        """With greedy decoding."""
