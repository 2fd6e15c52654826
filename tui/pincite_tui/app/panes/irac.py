"""Whether a claim follows, element by element."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message
from textual.widgets import Button, Checkbox, Input, Select, Static

from pincite import Memo, Reasoning, Suggestion
from pincite.common.progress import Progress
from pincite.language.orders import METHODS
from pincite.reasoning.results import Element
from pincite.reports.outline import Line, Run
from pincite.reports.reasoning import element_lines, reasoning_outline, verdict_run
from pincite_tui.app.checkbox import TickBox
from pincite_tui.app.desk import Findings
from pincite_tui.app.dialogs.texts import RuleDialog
from pincite_tui.app.matter import Matter
from pincite_tui.app.panes.base import Outline, Pane

if TYPE_CHECKING:
    from pincite.language import LanguageModel

_LAW_LINES = 3


def reason_about(
    findings: Findings,
    matter: Matter,
    suggestion: Suggestion | None,
    progress: Progress,
    model: "LanguageModel | None" = None,
    memo: Memo | None = None,
    on_element: Callable[[Element], object] = lambda element: None,
) -> Reasoning:
    """Under the user's own rule, or else under the suggestion."""
    return findings.pincite.reason(
        findings.text,
        matter.rule or None,
        matter.claim,
        provision=suggestion.provision.id if suggestion and not matter.rule else None,
        allegations_true=matter.allegations_true,
        model=model,
        memo=memo,
        on_element=on_element,
        progress=progress,
    )


class ElementsRead(Message):
    """The elements that a job has read so far."""

    def __init__(self, elements: list[Element]) -> None:
        super().__init__()
        self.elements = elements


class IracPane(Pane):
    LABEL, JOB = "IRAC", "irac"
    HELP = (
        "Each element of the chosen provision, or of your own rule, against your facts. Choose one to see its sentence."
    )
    reasoning: Reasoning | None = None
    order = "irac"
    _so_far: list[Element] | None = None
    _readings: Memo | None = None
    """What the reader has made of this draft and the last, so that an edit rereads only what it changed."""
    _read_for: tuple[object, str] = (None, "")

    def compose(self) -> ComposeResult:
        yield Input(placeholder="Ask a claim of your own, then press Enter", id="claim", compact=True, max_length=2000)
        with Horizontal(classes="tools"):
            yield TickBox("Take allegations as true", id="allegations", compact=True)
            yield Button("Use my own rule", id="own-rule", compact=True)
            yield Select(((name.upper(), name) for name in METHODS), allow_blank=False, id="order", compact=True)
        yield Static(classes="message", markup=False)
        yield Outline(self.workbench)

    def update(self) -> None:
        findings, suggestion, matter = self.desk.findings, self.desk.suggestion, self.desk.matter
        self.reasoning = self._so_far = None
        with self.prevent(Checkbox.Changed, Input.Changed):
            self.query_one(Input).value, self.query_one(Checkbox).value = matter.claim, matter.allegations_true
        self.query_one("#own-rule", Button).label = "Change my rule" if matter.rule else "Use my own rule"
        if findings is None or not (suggestion or matter.rule or matter.claim):
            self.say("Choose a suggestion, or give a rule of your own, to test the facts against it.")
            return
        server = self.workbench.settings.language_model
        self.say("Reading the facts…")
        memo = self._memo_for(findings)
        so_far = self._so_far = list[Element]()

        def on_element(element: Element) -> None:
            so_far.append(element)
            self.post_message(ElementsRead(so_far))

        def work(progress: Progress) -> Reasoning:
            return reason_about(findings, matter, suggestion, progress, server.client(), memo, on_element)

        self.work("Reasoning", work, self._show)

    def _memo_for(self, findings: Findings) -> Memo:
        pack, text = self._read_for
        if self._readings is None or pack is not findings.pincite.pack:
            self._readings = Memo()
        elif text != findings.text:
            self._readings.forget_unused()
        self._read_for = (findings.pincite.pack, findings.text)
        return self._readings

    def on_elements_read(self, message: ElementsRead) -> None:
        if message.elements is self._so_far and self.JOB in self.workbench.jobs.running and self.desk.findings:
            self.say("")
            lines = [line for element in message.elements for line in element_lines(element)]
            self.query_one(Outline).show([Line("note", [Run("Still reading…")]), *lines], self.desk.findings.offset)

    def _show(self, reasoning: Reasoning) -> None:
        self.reasoning, findings = reasoning, self.desk.findings
        self.say("")
        # The verdict comes first too, since a small pane shows only a few lines.
        statuses = [element.status for element in reasoning.application if not element.is_exception]
        tally = f". Elements met: {statuses.count('met')} of {len(statuses)}." if statuses else ""
        verdict = Line("text", [verdict_run(reasoning), Run(tally)])
        self.query_one(Outline).show(
            [verdict, *reasoning_outline(reasoning, self.order, _LAW_LINES)], findings.offset if findings else 0
        )

    def on_input_changed(self, event: Input.Changed) -> None:
        self.desk.change(claim=event.value)

    def on_input_submitted(self) -> None:
        self.update()

    def on_checkbox_changed(self, event: Checkbox.Changed) -> None:
        self.desk.change(allegations_true=event.value)
        self.update()

    def on_select_changed(self, event: Select.Changed) -> None:
        self.order = str(event.value)
        if self.reasoning:
            self._show(self.reasoning)

    @on(Button.Pressed, "#own-rule")
    def _ask_for_rule(self) -> None:
        def given(rule: str | None) -> None:
            if rule is not None:
                self.desk.change(rule=rule.strip())
                self.update()

        self.app.push_screen(RuleDialog(self.desk.matter.rule), given)
