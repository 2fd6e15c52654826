"""The first screen that a new user sees."""

from collections.abc import Callable, Iterable

from textual import on
from textual.widget import Widget
from textual.widgets import OptionList, Static

from pincite.law.jurisdictions import JURISDICTIONS
from pincite_tui.app.dialogs.base import Dialog
from pincite_tui.app.examples import Example, examples
from pincite_tui.app.widgets.status import StatusLine

_WELCOME = (
    "Paste a passage and see which provisions to cite, the cases behind them, and whether the facts meet each element. "
    "Your draft stays on this machine.\n\nTry an example:"
)
_TEXT = (
    "To quote statutes and check citations, Pincite needs the law's text, a large download from its publishers. "
    "It works without it, and you can get it later from the Research menu."
)


class Welcome(Dialog[Example]):
    """Gives back the example that was chosen. It calls `fetch` if the user asks for the law's text."""

    def __init__(self, fetch: Callable[[], object]) -> None:
        super().__init__("Welcome to Pincite", "Get the law's text", "Start without it")
        self._fetch = fetch

    def body(self) -> Iterable[Widget]:
        """The examples, the offer of the law's text, and the models' progress."""
        yield Static(_WELCOME)
        titles = [f"{example.title} ({JURISDICTIONS[example.law].name})" for example in examples()]
        yield OptionList(*titles, markup=False, compact=True)
        yield Static(_TEXT)
        yield StatusLine()

    def pressed(self, label: str) -> None:
        """Start the download, and close."""
        self._fetch()
        self.dismiss()

    @on(OptionList.OptionSelected)
    def _example_chosen(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(examples()[event.option_index])
