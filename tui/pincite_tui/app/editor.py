"""The pane that holds the draft, with its highlights."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult, Location, Selection

from pincite.text.cleaning import Span, printable

# Each has an attribute as well as a colour, so that it shows without colour.
_STYLES = {
    "paragraph": ("underline on #1c2f42", "underline on #dcebfa"),
    "word": ("bold reverse #f2c94c", "bold reverse #7a5200"),
    "mark": ("bold italic reverse #6fcf97", "bold italic reverse #14663a"),
}


class DraftEditor(TextArea):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+a", "select_all", "Select all", show=False)]
    ALLOW_MAXIMIZE = True

    def __init__(self) -> None:
        self._lit: dict[int, list[tuple[int, int, str]]] = {}
        super().__init__(soft_wrap=True, highlight_cursor_line=False, placeholder="Paste or type a passage.")
        self.border_title = "Your draft"

    @property
    def selected_span(self) -> Span:
        starts = self._line_starts()
        first, last = sorted(starts[row] + column for row, column in self.selection)
        return first, last

    def light(self, **kinds: Iterable[Span]) -> None:
        """Later kinds show over earlier ones."""
        starts, self._lit = self._line_starts(), defaultdict(list)
        for kind, spans in kinds.items():
            for start, end in spans:
                for row in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1)):
                    self._lit[row].append((max(start - starts[row], 0), end - starts[row], kind))
        self._line_cache.clear()
        self.refresh()

    def reveal(self, span: Span, *, select: bool) -> None:
        """Scroll to a span. Without `select` the cursor stays, so that typing goes on where it was."""
        start, end = (self._location(offset) for offset in span)
        if select:
            self.selection = Selection(end, start)
        self.scroll_to(y=max(self.wrapped_document.location_to_offset(start).y - 1, 0), animate=False)

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        for start, end, kind in self._lit.get(line_index, ()):
            line.stylize(_STYLES[kind][not self.app.current_theme.dark], start, end)
        return line

    def on_key(self, event: events.Key) -> None:
        """Alt and a letter is a shortcut, or a slip. It must not type the letter over a selection."""
        if event.key.startswith("alt+") and event.is_printable:
            event.prevent_default()

    def edit(self, edit: Edit) -> EditResult:
        edit.text = printable(edit.text)  # the terminal would obey an escape code in a paste
        if self._lit:
            self._lit = {}
            self._line_cache.clear()
        return super().edit(edit)

    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.document.lines[:-1]), initial=0))

    def _location(self, offset: int) -> Location:
        starts = self._line_starts()
        row = bisect_right(starts, offset) - 1
        return row, min(offset - starts[row], len(self.document[row]))
