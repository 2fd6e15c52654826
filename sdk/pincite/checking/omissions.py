"""The provisions that suit a paragraph, and that its document cites nowhere."""

from collections.abc import Container

from pincite.checking.findings import Omission
from pincite.law.draft import MAX_CHARACTERS, Draft
from pincite.suggesting.suggester import Suggester

_MOST_FOR_A_PARAGRAPH = 3
_WORTH_MENTIONING = 0.3


def omissions(suggester: Suggester, paragraph: str, cited: Container[str]) -> list[Omission]:
    """Return the likely provisions for a paragraph, other than those in `cited`."""
    draft = Draft.read(paragraph[:MAX_CHARACTERS])
    found = []
    for match in suggester.ranker.omissions(draft, _MOST_FOR_A_PARAGRAPH, cited):
        if match.confidence >= _WORTH_MENTIONING and match.provision not in cited:
            heading = suggester.provision_of(match).heading
            found.append(Omission(match.provision, heading, round(match.confidence, 4)))
    return found
