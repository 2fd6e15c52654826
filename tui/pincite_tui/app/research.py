"""The slow calls that the panes and the exported report share. They run on other threads."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from pincite import Memo, Reasoning, Report, Suggestion
from pincite.common.progress import Progress
from pincite.reasoning.results import Element
from pincite_tui.app.findings import Findings
from pincite_tui.app.matter import Matter

if TYPE_CHECKING:
    from pincite import Pincite
    from pincite.documents import Document
    from pincite.language import LanguageModel


def reason_about(
    findings: Findings,
    matter: Matter,
    suggestion: Suggestion | None,
    progress: Progress,
    model: "LanguageModel | None" = None,
    memo: Memo | None = None,
    on_element: Callable[[Element], object] = lambda element: None,
) -> Reasoning:
    """Test the facts against the user's own rule, or else against the suggestion."""
    provision = None
    if suggestion and not matter.rule:
        provision = suggestion.provision.id
    return findings.pincite.reason(
        findings.text,
        matter.rule or None,
        matter.claim,
        provision=provision,
        allegations_true=matter.allegations_true,
        model=model,
        memo=memo,
        on_element=on_element,
        progress=progress,
    )


def can_reason_about(matter: Matter, suggestion: Suggestion | None) -> bool:
    """Whether the user has given a rule, or the suggestion has a rule card."""
    from pincite.reasoning.cards import all_cards

    if matter.rule:
        return True
    return suggestion is not None and any(card.provision == suggestion.provision.id for card in all_cards())


def check_draft(pincite: "Pincite", text: str, document: "Document | None", progress: Progress) -> Report:
    """Check the draft as it now stands, with the structure of the file that it came from."""
    from pincite.documents.editing import edited
    from pincite.documents.plain import read_text

    draft = edited(document, text) if document else read_text(text, "your draft")
    return pincite.check(draft, progress=progress)
