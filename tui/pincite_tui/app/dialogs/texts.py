"""Dialogs that show or take a text."""

from collections.abc import Iterable

from rich.console import RenderableType
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from pincite.text.cleaning import printable
from pincite_tui import views
from pincite_tui.app.dialogs.base import Dialog
from pincite_tui.app.editor import DraftEditor


class Reader(Dialog[None]):
    """A long text, opened at a passage."""

    LARGE = True

    def __init__(self, heading: str, notes: str, text: str, passage: str = "") -> None:
        super().__init__(heading, "Close")
        self._notes, self._text, self._passage = notes, printable(text), printable(passage)

    def body(self) -> Iterable[Widget]:
        yield Static(views.plain(self._notes), classes="note")
        area = DraftEditor()
        area.read_only, area.border_title = True, None
        area.load_text(self._text)
        yield area

    def on_mount(self) -> None:
        if self._passage and (start := self._text.find(self._passage)) >= 0:
            area, span = self.query_one(DraftEditor), (start, start + len(self._passage))
            area.light(paragraph=[span])
            self.call_after_refresh(area.reveal, span, select=False)


class RuleDialog(Dialog[str]):
    LARGE = True

    def __init__(self, rule: str) -> None:
        super().__init__("Your own rule", "Use this rule", "Use the suggestion", "Cancel")
        self._rule = rule

    def body(self) -> Iterable[Widget]:
        yield Static("Paste a rule, a statute or a contract. Pincite tests your draft's facts against it.")
        area = DraftEditor()
        area.border_title, area.placeholder = None, "A tenant may … if … and …, unless …"
        area.load_text(self._rule)
        yield area

    def pressed(self, label: str) -> None:
        self.dismiss(self.query_one(DraftEditor).text if label == "Use this rule" else "")


class Page(Dialog[None]):
    LARGE = True

    def __init__(self, heading: str, content: RenderableType) -> None:
        super().__init__(heading, "Close")
        self._content = content

    def body(self) -> Iterable[Widget]:
        yield VerticalScroll(Static(self._content))
