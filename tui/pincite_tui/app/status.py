"""The line that says what is loaded and what is under way."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import ProgressBar, Static

from pincite_tui import views


class StatusLine(Horizontal):
    def compose(self) -> ComposeResult:
        yield Static(classes="words", markup=False)
        yield ProgressBar(show_eta=False)

    def on_mount(self) -> None:
        self.query_one(ProgressBar).display = False

    def say(self, message: str, done: int = 0, total: int = 0) -> None:
        self.query_one(".words", Static).update(views.plain(message), layout=False)
        bar = self.query_one(ProgressBar)
        bar.display = total > 1
        bar.update(total=max(total, 1), progress=done)
