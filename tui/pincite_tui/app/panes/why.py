"""The words and the evidence behind a suggestion."""

from rich.console import Group
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Button, Select, Static

from pincite import Explanation
from pincite.common.progress import Progress
from pincite.reports.research import how_faithful
from pincite_tui import views
from pincite_tui.app.panes.base import NOTHING_CHOSEN, Pane

_VIEWS = {
    "What Pincite relied on": 0.0,
    "Mostly what Pincite relied on": 0.25,
    "Halfway between": 0.5,
    "Mostly what a person might mark": 0.75,
    "What a person might mark": 1.0,
}


class WhyPane(Pane):
    LABEL, JOB = "Why", "why"
    HELP = "The highlighted words, and how much the suggestion depends on them. You can mark words of your own."
    _alignment = 0.0

    def compose(self) -> ComposeResult:
        with Horizontal(classes="tools"):
            yield Select(_VIEWS.items(), allow_blank=False, id="view", compact=True)
            yield Button("Mark or unmark", id="mark", action="app.run('toggle_mark')", compact=True)
            yield Button("Save marks", id="save-marks", action="app.run('keep_marks')", compact=True)
        yield Static(classes="message", markup=False)
        with VerticalScroll(classes="content"):
            yield Static(id="why", markup=False)

    def update(self) -> None:
        findings, suggestion, alignment = self.desk.findings, self.desk.suggestion, self._alignment
        self.say("" if findings and suggestion else NOTHING_CHOSEN)
        if findings is None or suggestion is None:
            return
        reasons, memo = list(views.reasons(suggestion, findings.analysis)), self.desk.memo
        self.query_one("#why", Static).update(Group(*reasons))

        def explain(progress: Progress) -> tuple[Explanation, str]:
            pincite, provision = findings.pincite, suggestion.provision.id
            explanation = pincite.explain(findings.text, provision, alignment=alignment, progress=progress, memo=memo)
            return explanation, how_faithful(explanation)  # it runs the model, so not on the app's thread

        def show(found: tuple[Explanation, str]) -> None:
            self.desk.explanation, faithful = found
            self.desk.light()
            own = views.reasons(suggestion, findings.analysis, found[0].highlights)
            self.query_one("#why", Static).update(
                Group(views.plain(found[0].note, "bold"), views.plain(faithful), *own)
            )

        self.work("Testing the highlights", explain, show)

    def on_select_changed(self, event: Select.Changed) -> None:
        if isinstance(event.value, float) and event.value != self._alignment:
            self._alignment = event.value
            self.update()
