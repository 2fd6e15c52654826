"""What a command acts on. Where the user has chosen nothing, these tell them so."""

from pincite import Precedent, Suggestion
from pincite_tui.app.panes import CasesPane
from pincite_tui.app.workbench import Workbench


def chosen_suggestion(workbench: Workbench) -> Suggestion | None:
    """The chosen suggestion, unless the draft has changed since it was made."""
    session = workbench.session
    if session.findings and session.suggestion:
        return session.suggestion
    workbench.tell("First choose a suggestion, once the draft has been analyzed.")
    return None


def chosen_case(workbench: Workbench) -> Precedent | None:
    """The case that is chosen in the Cases tab."""
    case = workbench.query_one(CasesPane).case
    if case is None:
        workbench.tell("First choose a case in the Cases tab.")
    return case
