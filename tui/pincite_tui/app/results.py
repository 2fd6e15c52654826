"""The ranked list, and the chosen suggestion's provision, cases and reasons."""

from rich.console import Group
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.widgets import OptionList, Static, TabbedContent, TabPane

from pincite import Analysis, Suggestion
from pincite_tui import views


class Ranking(Vertical):
    BORDER_TITLE = "Provisions to cite"

    def compose(self) -> ComposeResult:
        yield Static(id="verdict", markup=False)
        yield OptionList(id="suggestions", markup=False)

    def say(self, message: str) -> None:
        self.query_one(OptionList).clear_options()
        verdict = self.query_one("#verdict", Static)
        verdict.update(views.plain(message))
        verdict.display = bool(message)

    def show(self, analysis: Analysis) -> None:
        warning = f"{views.ABSTAINED} {views.WEAK_GUESSES if analysis.suggestions else ''}"
        self.say(warning if analysis.abstained else "")
        options = self.query_one(OptionList)
        options.add_options(views.headline(rank, s) for rank, s in enumerate(analysis.suggestions, start=1))
        # A weak guess opens only when the user asks for it.
        options.highlighted = None if analysis.abstained else 0


class Details(Vertical):
    def compose(self) -> ComposeResult:
        with TabbedContent():
            for name in ("Cases", "Provision", "Why"):
                with TabPane(name, id=f"{name.lower()}-tab"), VerticalScroll():
                    yield Static(id=name.lower(), markup=False)
        yield Static(id="notes", markup=False)

    def show(self, suggestion: Suggestion | None, notes: tuple[str, ...] = ()) -> None:
        self.query_one("#cases", Static).update(views.cases_pane(suggestion) if suggestion else "")
        self.query_one("#provision", Static).update(views.provision_pane(suggestion) if suggestion else "")
        self.query_one("#why", Static).update(Group(*views.reasons(suggestion)) if suggestion else "")
        self.query_one("#notes", Static).update(views.plain("\n".join(notes)))
        for pane in self.query(VerticalScroll):
            pane.scroll_home(animate=False)
