"""The line that says what is loaded and what is under way."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import ProgressBar, Static

from pincite.law.body import Law
from pincite.law.jurisdictions import JURISDICTIONS
from pincite_tui import views
from pincite_tui.app.jobs import Job
from pincite_tui.settings import Settings

if TYPE_CHECKING:
    from pincite import Pincite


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

    def show_job(self, job: Job) -> None:
        stop = "" if job.name == "load" else "  (Esc stops)"
        self.say(f"{job.step}…{stop}", job.done, job.total)


def resting_state(law: Law, library: str, settings: Settings) -> str:
    model = settings.language_model
    reach = "IRAC may send your draft to your server" if model.server and model.allow_remote else "offline"
    return f"{JURISDICTIONS[law].short_name} · {library} · {reach}"


def library_state(pincite: "Pincite") -> str:
    library = pincite.library
    if library is None:
        return "no library"
    dated = library.status().as_of(pincite.law)
    return f"library as of {dated}" if dated else "library without this law's text"
