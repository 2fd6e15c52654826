"""Whether a claim follows, element by element."""

from collections.abc import Sequence

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message
from textual.widgets import Button, Checkbox, Input, Select, Static
from textual.worker import Worker, get_current_worker

from pincite import Memo, Reasoning
from pincite.common.progress import Progress
from pincite.language.orders import METHODS
from pincite.reasoning.results import Element
from pincite.reports.outline import Line, Run
from pincite.reports.reasoning import element_lines, reasoning_outline, verdict_run
from pincite_tui.app import jobs
from pincite_tui.app.findings import Findings, Snapshot
from pincite_tui.app.panes.base import Outline, Pane
from pincite_tui.app.research import reason_about
from pincite_tui.app.widgets.checkbox import TickBox

_LAW_LINES = 3
_LONGEST_CLAIM = 2000
_READING = "Reading the facts…"


class IracPane(Pane):
    """Tests the facts against the chosen provision, or against the user's own rule and claim.

    Attributes:
        reasoning: The finished result that is on show.
        order: The order that it is laid out in, such as "irac".
    """

    NAME = "irac"
    LABEL = "IRAC"
    KEY = "f4"
    HELP = (
        "Each element of the chosen provision, or of your own rule, against your facts. Choose one to see its sentence."
    )

    class RuleRequested(Message):
        """The user wants to write a rule. The answer goes to the pane's `use_rule`."""

        def __init__(self, pane: "IracPane") -> None:
            super().__init__()
            self.pane = pane

    class ElementsRead(Message):
        """The elements that a job has read so far. The reading thread posts it."""

        bubble = False

        def __init__(self, job: Worker[None], elements: Sequence[Element]) -> None:
            super().__init__()
            self.job = job
            self.elements = elements

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.reasoning: Reasoning | None = None
        self.order = "irac"
        self._facts_start = 0
        self._readings = _Readings()

    def compose(self) -> ComposeResult:
        """Lay out the claim and the options above the elements."""
        hint = "Ask a claim of your own, then press Enter"
        yield Input(placeholder=hint, id="claim", compact=True, max_length=_LONGEST_CLAIM)
        with Horizontal(classes="tools"):
            yield TickBox("Take allegations as true", id="allegations", compact=True)
            yield Button("Use my own rule", id="own-rule", compact=True)
            yield Select([(name.upper(), name) for name in METHODS], allow_blank=False, id="order", compact=True)
        yield Static(classes="message", markup=False)
        yield Outline()

    def update(self) -> None:
        """Show the matter's question, and start to answer it."""
        matter = self.snapshot.matter
        findings = self.snapshot.findings
        self.cancel_job()
        self.reasoning = None
        with self.prevent(Checkbox.Changed, Input.Changed):
            self.query_one(Input).value = matter.claim
            self.query_one(Checkbox).value = matter.allegations_true
        self.query_one("#own-rule", Button).label = "Change my rule" if matter.rule else "Use my own rule"
        has_question = self.snapshot.suggestion or matter.rule or matter.claim
        if findings is None or not has_question:
            self.say("Choose a suggestion, or give a rule of your own, to test the facts against it.")
            return
        self._facts_start = findings.offset
        self.say(_READING)
        self._reason(findings, self.snapshot)

    def use_rule(self, rule: str | None) -> None:
        """Reason under this rule from now on. An empty one goes back to the suggestion, and None changes nothing."""
        if rule is not None:
            self.post_message(self.MatterEdited({"rule": rule.strip()}, pane_to_update=self))

    @jobs.job(NAME, "Reasoning")
    async def _reason(self, findings: Findings, snapshot: Snapshot) -> None:
        if jobs.is_running(self, jobs.SET_UP_READER):
            self.say("Waiting for the model that reads the facts. It is downloaded only once.")
            await jobs.wait_for(jobs.SET_UP_READER)
            self.say(_READING)
        job: Worker[None] = get_current_worker()
        memo = self._readings.memo_for(findings)
        elements: list[Element] = []

        def on_element(element: Element) -> None:
            elements.append(element)
            self.post_message(self.ElementsRead(job, tuple(elements)))

        def reason(progress: Progress) -> Reasoning:
            model = snapshot.language_model.client()
            return reason_about(findings, snapshot.matter, snapshot.suggestion, progress, model, memo, on_element)

        reasoning = await jobs.in_thread(reason)
        self._readings.finished(findings)
        self._show_reasoning(reasoning)

    @on(ElementsRead)
    def _show_elements_so_far(self, message: ElementsRead) -> None:
        if message.job not in jobs.running(self):
            return
        lines = [Line("note", [Run("Still reading…")])]
        for element in message.elements:
            lines.extend(element_lines(element))
        self.say("")
        self.query_one(Outline).show(lines, self._facts_start)

    def _show_reasoning(self, reasoning: Reasoning) -> None:
        self.reasoning = reasoning
        # The verdict comes first too, since a small pane shows only a few lines.
        blocks = [_verdict_line(reasoning), *reasoning_outline(reasoning, self.order, _LAW_LINES)]
        self.say("")
        self.query_one(Outline).show(blocks, self._facts_start)

    @on(Input.Changed)
    def _claim_typed(self, event: Input.Changed) -> None:
        self.post_message(self.MatterEdited({"claim": event.value}))

    @on(Input.Submitted)
    def _claim_asked(self, event: Input.Submitted) -> None:
        self.post_message(self.MatterEdited({"claim": event.value}, pane_to_update=self))

    @on(Checkbox.Changed)
    def _allegations_toggled(self, event: Checkbox.Changed) -> None:
        self.post_message(self.MatterEdited({"allegations_true": event.value}, pane_to_update=self))

    @on(Select.Changed)
    def _order_chosen(self, event: Select.Changed) -> None:
        self.order = str(event.value)
        if self.reasoning:
            self._show_reasoning(self.reasoning)

    @on(Button.Pressed, "#own-rule")
    def _rule_button_pressed(self) -> None:
        self.post_message(self.RuleRequested(self))


class _Readings:
    """What the reader has made of this draft and the last, so that an edit rereads only what it changed."""

    def __init__(self) -> None:
        self._memo = Memo()
        self._pack: object = None
        self._finished_text: str | None = None

    def memo_for(self, findings: Findings) -> Memo:
        """The memo to read these facts with."""
        if findings.pincite.pack is not self._pack:
            self._pack = findings.pincite.pack
            self._memo = Memo()
        elif self._finished_text not in (None, findings.text):
            # Only a reading that came to its end shows what is still needed.
            self._memo.forget_unused()
        self._finished_text = None
        return self._memo

    def finished(self, findings: Findings) -> None:
        """Note that these facts were read to the end."""
        self._finished_text = findings.text


def _verdict_line(reasoning: Reasoning) -> Line:
    statuses = [element.status for element in reasoning.application if not element.is_exception]
    tally = f". Elements met: {statuses.count('met')} of {len(statuses)}." if statuses else ""
    return Line("text", [verdict_run(reasoning), Run(tally)])
