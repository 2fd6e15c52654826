"""What a back end must offer."""

from dataclasses import dataclass, field
from typing import Protocol

CUT_OFF = "The reply was cut off."
MALFORMED = "The server's reply is malformed or incomplete."


@dataclass(frozen=True)
class Reply:
    """What a model wrote. Any thinking that came before its answer is taken out."""

    text: str = field(repr=False)
    fault: str = ""
    """Why it cannot be used, such as that it was cut off."""
    tokens_read: int = 0
    """How long the prompt was by the server's count; 0 if it gives none."""

    def __post_init__(self) -> None:
        # A chat template may open the thinking itself, and a reply that is cut off may never close it.
        _, _, after_thinking = self.text.rpartition("</think>")
        answer, _, _ = after_thinking.partition("<think>")
        object.__setattr__(self, "text", answer)


class LanguageModel(Protocol):
    """Anything that can answer a prompt."""

    @property
    def name(self) -> str:
        """What a report calls it."""

    def complete(self, prompt: str, max_tokens: int) -> Reply:
        """Reply to a prompt, with greedy decoding."""
