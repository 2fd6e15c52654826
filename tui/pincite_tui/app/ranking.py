"""The ranked list of suggestions."""

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, OptionList, Select, Static

from pincite import Analysis
from pincite.reports.research import abstention
from pincite_tui import views

KINDS = ("All kinds", "Substantive", "Procedural")


class Ranking(Vertical):
    BORDER_TITLE = "Provisions to cite"
    ALLOW_MAXIMIZE = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "app.run('accept')", show=False),
        Binding("d,delete", "app.run('dismiss')", show=False),
    ]

    def compose(self) -> ComposeResult:
        yield Static(id="verdict", markup=False)
        yield Button("Switch the law", "primary", id="switch", action="app.run('switch_law')", compact=True)
        yield OptionList(id="suggestions", markup=False, compact=True)
        with Horizontal(classes="tools"):
            for label, command in (("Accept", "accept"), ("Dismiss", "dismiss"), ("Cite", "insert_citation")):
                yield Button(label, id=command, action=f"app.run('{command}')", compact=True)
            yield Select(((kind, kind) for kind in KINDS), allow_blank=False, id="kind", compact=True)

    def say(self, message: str) -> None:
        self.query_one("#suggestions", OptionList).clear_options()
        verdict = self.query_one("#verdict", Static)
        verdict.update(views.plain(message))
        verdict.display = bool(message)
        self.query_one("#switch").display = False

    def show(self, analysis: Analysis, choices: Mapping[str, str], chosen: int | None) -> None:
        guesses = views.WEAK_GUESSES if analysis.suggestions else ""
        self.say(f"{abstention(analysis)} {guesses}" if analysis.abstained else "")
        self.query_one("#switch").display = analysis.other_law is not None
        options = self.query_one("#suggestions", OptionList)
        ranked = enumerate(analysis.suggestions, start=1)
        options.add_options(views.headline(rank, s, accepted=s.provision.id in choices) for rank, s in ranked)
        options.highlighted = chosen
