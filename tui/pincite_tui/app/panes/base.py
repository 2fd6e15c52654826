"""What the tabs share."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from textual.containers import Vertical
from textual.widgets import OptionList, Static

from pincite.common.progress import Progress
from pincite.reports.outline import Block, Line, Run
from pincite.text.cleaning import Span
from pincite_tui import views
from pincite_tui.report_view import blocks_view

if TYPE_CHECKING:
    from pincite_tui.app.workbench import PinciteApp

T = TypeVar("T")

NOTHING_CHOSEN = "Choose a suggestion to see this."

_MOST_LINES = 300


class Pane(Vertical):
    """It has a Static of class "message", which shows in place of everything of class "content"."""

    LABEL: ClassVar[str]
    JOB: ClassVar[str]
    HELP: ClassVar[str]

    def __init__(self, workbench: "PinciteApp") -> None:
        super().__init__()
        self.workbench, self.desk, self.is_stale = workbench, workbench.desk, True

    def open(self) -> None:
        if self.is_stale and self.is_mounted:
            self.is_stale = False
            self.update()

    def update(self) -> None:
        raise NotImplementedError

    def say(self, message: str) -> None:
        """An empty message brings the content back."""
        note = self.query_one(".message", Static)
        note.update(views.plain(message))
        note.display = bool(message)
        for widget in self.query(".content"):
            widget.display = not message

    def work(self, step: str, job: Callable[[Progress], T], then: Callable[[T], Any]) -> None:
        self.workbench.jobs.start(self.JOB, step, job, then, self.say)


class Outline(OptionList):
    """A report's lines. Choosing one that is about the draft jumps there."""

    def __init__(self, workbench: "PinciteApp") -> None:
        super().__init__(classes="content", markup=False, compact=True)
        self._workbench = workbench
        self._places: list[Span | None] = []

    def show(self, blocks: Sequence[Block], offset: int = 0) -> None:
        if len(blocks) > _MOST_LINES:
            more = f"There are {len(blocks) - _MOST_LINES:,} more lines. To read them, use File, Export a report."
            blocks = [*blocks[:_MOST_LINES], Line("note", [Run(more)])]
        places = (block.place if isinstance(block, Line) else None for block in blocks)
        self._places = [place and (place[0] + offset, place[1] + offset) for place in places]
        self.set_options(blocks_view(blocks, spaced=False))
        self.scroll_home(animate=False)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self._jump(event.option_index)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._jump(event.option_index)

    def _jump(self, index: int) -> None:
        # After an edit the places are no longer true.
        if self._workbench.desk.findings and index < len(self._places) and (place := self._places[index]):
            self._workbench.editor.reveal(place, select=True)
