"""The app's one screen, and the workers behind it."""

import tomllib
from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import ClassVar

from textual import on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.timer import Timer
from textual.widgets import Footer, OptionList, TextArea
from textual.worker import get_current_worker

from pincite import Analysis, Pincite
from pincite.places import ASSETS
from pincite.progress import Progress
from pincite_tui import views
from pincite_tui.app.editor import DraftEditor
from pincite_tui.app.messages import AnalysisFailed, Analyzed, Loaded, LoadFailed, Progressed
from pincite_tui.app.results import Details, Ranking
from pincite_tui.app.status import StatusLine
from pincite_tui.faults import describe_fault

_PAUSE_SECONDS = 0.4


class _Cancelled(Exception):
    """Raised through the SDK's progress callback, to stop a worker that is no longer wanted."""


class PinciteApp(App[None]):
    TITLE = "Pincite"
    CSS_PATH = "workbench.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+r", "analyze", "Analyze", id="analyze", priority=True),
        Binding("f2", "next_example", "Example", id="example", priority=True),
        Binding("f3", "toggle_procedural", "Hide/show procedural", id="procedural", priority=True),
        Binding("ctrl+q", "quit", "Quit", id="quit", priority=True),
    ]

    def __init__(self, load: Callable[[Progress], Pincite]) -> None:
        super().__init__()
        self._load = load
        self._pincite: Pincite | None = None
        self._loading = False
        self._request = 0
        self._pause: Timer | None = None
        self._hide_procedural = False
        examples = tomllib.loads((ASSETS / "examples.toml").read_text("utf-8"))["example"]
        self._examples = cycle(example["text"] for example in examples)
        self.analysis: Analysis | None = None

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            yield DraftEditor()
            yield Ranking()
        yield Details()
        yield StatusLine()
        yield Footer()

    def on_mount(self) -> None:
        self.action_next_example()
        self.action_analyze()

    def action_next_example(self) -> None:
        self.query_one(DraftEditor).show_example(next(self._examples))

    def action_toggle_procedural(self) -> None:
        self._hide_procedural = not self._hide_procedural
        self.action_analyze()

    def action_analyze(self) -> None:
        self._drop_pending()
        text = self.query_one(DraftEditor).text
        if self._pincite is None:
            if not self._loading:
                self._loading = True
                self._clear("Loading the model…")
                self.query_one(StatusLine).say("Loading the model…")
                self.run_worker(self._load_model, "load", "load", "Load the model", thread=True)
        elif not text.strip():
            self._clear("Paste or type a passage.")
            self._show_status()
        else:
            self.query_one(StatusLine).say("Analyzing…")
            work = partial(self._analyze, self._pincite, text, self._request)
            # Without a description, Textual would describe the worker by its arguments.
            self.run_worker(work, "analyze", "analyze", "Analyze the draft", thread=True)

    @on(TextArea.Changed)
    def _draft_changed(self) -> None:
        self._drop_pending()
        if self._pincite:
            self._pause = self.set_timer(_PAUSE_SECONDS, self.action_analyze)

    @on(OptionList.OptionHighlighted)
    def _suggestion_chosen(self) -> None:
        chosen = self.query_one(OptionList).highlighted
        if self.analysis and chosen is not None:
            self.query_one(Details).show(self.analysis.suggestions[chosen], self.analysis.notes)

    def on_progressed(self, message: Progressed) -> None:
        self.query_one(StatusLine).say(message.step, message.done, message.total)

    def on_loaded(self, message: Loaded) -> None:
        self._pincite, self._loading = message.pincite, False
        self.action_analyze()

    def on_load_failed(self, message: LoadFailed) -> None:
        self._loading = False
        self._clear(message.reason)
        self.query_one(StatusLine).say("The model is not loaded. Ctrl+R tries again.")

    def on_analyzed(self, message: Analyzed) -> None:
        if message.request == self._request:
            self.analysis = message.analysis
            self.query_one(Details).show(None)
            self.query_one(Ranking).show(message.analysis)
            self._show_status()

    def on_analysis_failed(self, message: AnalysisFailed) -> None:
        if message.request == self._request:
            self._clear(message.reason)
            self._show_status()

    def _load_model(self) -> None:
        try:
            self.post_message(Loaded(self._load(self._report)))
        except Exception as error:
            self.post_message(LoadFailed(describe_fault(error)))

    def _analyze(self, pincite: Pincite, text: str, request: int) -> None:
        try:
            analysis = pincite.analyze(text, hide_procedural=self._hide_procedural, progress=self._report)
            self.post_message(Analyzed(request, analysis))
        except Exception as error:
            self.post_message(AnalysisFailed(request, describe_fault(error)))

    def _report(self, step: str, done: int, total: int) -> None:
        if get_current_worker().is_cancelled:
            raise _Cancelled
        self.post_message(Progressed(step, done, total))

    def _drop_pending(self) -> None:
        self._request += 1
        self.workers.cancel_group(self, "analyze")
        if self._pause:
            self._pause.stop()

    def _clear(self, message: str) -> None:
        self.analysis = None
        self.query_one(Ranking).say(message)
        self.query_one(Details).show(None)

    def _show_status(self) -> None:
        library = "library in use" if self._pincite and self._pincite.library else "no library"
        procedural = "hidden" if self._hide_procedural else "shown"
        self.query_one(StatusLine).say(f"U.S. Code · {library} · procedural provisions {procedural} · offline")

    def _handle_exception(self, error: Exception) -> None:
        """Textual's own crash report prints local variables, and so the draft."""
        self._return_code = 1
        self._exception = self._exception or error
        self._exception_event.set()
        self.panic(views.plain(describe_fault(error)))
