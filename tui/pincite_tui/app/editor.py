"""The pane that holds the draft."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult

from pincite.text.cleaning import printable


class DraftEditor(TextArea):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+a", "select_all", "Select all", show=False)]

    def __init__(self) -> None:
        super().__init__(soft_wrap=True, highlight_cursor_line=False, placeholder="Paste or type a passage.")
        self.border_title = "Your passage"

    def show_example(self, text: str) -> None:
        """Selected, so that a paste replaces it. Undo brings back what was there."""
        self.history.checkpoint()
        self.replace(text, (0, 0), self.document.end)
        self.history.checkpoint()
        self.select_all()

    def edit(self, edit: Edit) -> EditResult:
        edit.text = printable(edit.text)  # the terminal would obey an escape code in a paste
        return super().edit(edit)
