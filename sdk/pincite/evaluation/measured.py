"""What an evaluation needs of the thing that it measures. A `Pincite` has all of it."""

from typing import Protocol

from pincite.common.memo import Memo
from pincite.reasoning.results import Reasoning
from pincite.suggesting.suggester import Suggester


class Measured(Protocol):
    """Something that suggests provisions and reasons about them."""

    @property
    def suggester(self) -> Suggester:
        """Its pack and its library."""

    def reason(
        self,
        facts: str,
        rule: str | None = None,
        claim: str | None = None,
        *,
        provision: str | None = None,
        memo: Memo | None = None,
    ) -> Reasoning:
        """Say whether a claim follows from the facts."""
