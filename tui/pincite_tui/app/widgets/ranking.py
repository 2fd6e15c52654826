"""The ranked list of suggestions."""

from collections.abc import Collection, Sequence
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widgets import OptionList, Select, Static

from pincite import Analysis, Suggestion
from pincite.reports.research import abstention
from pincite.suggesting.results import state_law_note
from pincite_tui import views
from pincite_tui.app.findings import Kind
from pincite_tui.app.widgets.buttons import CommandButton, CommandRequested


class Ranking(Vertical):
    """The suggestions by claim, best first, or the reason why there are none."""

    BORDER_TITLE = "Provisions to cite"
    ALLOW_MAXIMIZE = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "request('accept')", show=False),
        Binding("d,delete", "request('dismiss')", show=False),
    ]

    class SuggestionChosen(Message):
        """The cursor is on this suggestion."""

        def __init__(self, suggestion: Suggestion) -> None:
            super().__init__()
            self.suggestion = suggestion

    class KindChosen(Message):
        """The user wants to see only provisions of this kind."""

        def __init__(self, kind: Kind) -> None:
            super().__init__()
            self.kind = kind

    def __init__(self) -> None:
        super().__init__()
        self._suggestions: Sequence[Suggestion] = ()

    def compose(self) -> ComposeResult:
        """Lay out the message, the list and its buttons."""
        yield Static(id="verdict", markup=False)
        yield CommandButton("Switch the law", "switch_law", id="switch", variant="primary")
        yield OptionList(id="suggestions", markup=False, compact=True)
        with Horizontal(classes="tools"):
            yield CommandButton("Accept", "accept")
            yield CommandButton("Dismiss", "dismiss")
            yield CommandButton("Cite", "insert_citation")
            yield Select([(kind.value, kind.value) for kind in Kind], allow_blank=False, id="kind", compact=True)

    @property
    def options(self) -> OptionList:
        """The list itself."""
        return self.query_one("#suggestions", OptionList)

    def say(self, message: str) -> None:
        """Empty the list, and show a message above it."""
        self._suggestions = ()
        self.options.clear_options()
        verdict = self.query_one("#verdict", Static)
        verdict.update(views.plain(message))
        verdict.display = bool(message)
        self.query_one("#switch").display = False

    def show(self, analysis: Analysis, accepted: Collection[str], chosen: Suggestion | None) -> None:
        """List an analysis, with the cursor on `chosen`. `accepted` holds provisions' ids."""
        guesses = views.WEAK_GUESSES if analysis.suggestions else ""
        if analysis.abstained:
            self.say(f"{abstention(analysis)} {guesses}")
        else:
            self.say(state_law_note(analysis.paragraphs))
        self.query_one("#switch").display = analysis.other_law is not None
        self._suggestions = analysis.shown
        self.options.add_options(
            views.headline(rank, suggestion, accepted=suggestion.provision.id in accepted)
            for rank, suggestion in enumerate(self._suggestions, start=1)
        )
        self.options.highlighted = self._suggestions.index(chosen) if chosen else None

    def action_request(self, command_id: str) -> None:
        """Ask for a command, as a key does."""
        self.post_message(CommandRequested(command_id))

    @on(OptionList.OptionHighlighted, "#suggestions")
    @on(OptionList.OptionSelected, "#suggestions")
    def _cursor_moved(self) -> None:
        # The list may have been filled again since the event, so the event's own index is not used.
        index = self.options.highlighted
        if index is not None:
            self.post_message(self.SuggestionChosen(self._suggestions[index]))

    @on(Select.Changed)
    def _kind_changed(self, event: Select.Changed) -> None:
        self.post_message(self.KindChosen(Kind(str(event.value))))
