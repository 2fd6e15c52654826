"""The Edit menu."""

from pathlib import Path
from typing import TYPE_CHECKING

from pincite import PinciteError, Precedent, Suggestion
from pincite.common.atomic import write_file
from pincite.law.cases.records import LATER_HISTORY
from pincite.text.words import word_spans
from pincite_tui.app.desk import Findings
from pincite_tui.app.dialogs.base import Question
from pincite_tui.app.dialogs.files import FileDialog
from pincite_tui.app.panes import CasesPane
from pincite_tui.app.registry import command

if TYPE_CHECKING:
    from pincite_tui.app.workbench import PinciteApp

_NO_CLIPBOARD = (
    "If it will not paste elsewhere, this window has no clipboard: insert the citation, or save it to a file."
)


@command("Edit", "Undo", "ctrl+z")
def undo(app: "PinciteApp") -> None:
    if app.desk.earlier_choices:
        app.desk.decide(app.desk.earlier_choices.pop(), undoing=True)
    else:
        app.editor.undo()


@command("Edit", "Redo", "ctrl+y")
def redo(app: "PinciteApp") -> None:
    app.editor.redo()


@command("Edit", "Cut", "ctrl+x", bound=False)
def cut(app: "PinciteApp") -> None:
    app.editor.action_cut()


@command("Edit", "Copy", "ctrl+c", bound=False)
def copy(app: "PinciteApp") -> None:
    app.copy_to_clipboard(app.editor.selected_text)


@command("Edit", "Paste", "ctrl+v", bound=False)
def paste(app: "PinciteApp") -> None:
    if app.clipboard:
        app.editor.action_paste()
    else:
        app.tell("To paste from another program, use this window's own Paste: Ctrl+Shift+V, Cmd+V or a right click.")


@command("Edit", "Select all", "ctrl+a", bound=False)
def select_all(app: "PinciteApp") -> None:
    app.editor.focus().select_all()


@command("Edit", "Insert the provision's citation", "ctrl+b")
def insert_citation(app: "PinciteApp") -> None:
    app.desk.with_suggestion(lambda _, suggestion: _insert(app, suggestion.bluebook))


@command("Edit", "Copy the provision's citation", "ctrl+l")
def copy_citation(app: "PinciteApp") -> None:
    app.desk.with_suggestion(lambda _, suggestion: _copy(app, suggestion.bluebook, ""))


@command("Edit", "Insert the case's citation")
def insert_case(app: "PinciteApp") -> None:
    if case := chosen_case(app):
        _insert(app, _case_citation(case))
        app.tell(LATER_HISTORY)


@command("Edit", "Copy the case's citation")
def copy_case(app: "PinciteApp") -> None:
    if case := chosen_case(app):
        _copy(app, _case_citation(case), f"{LATER_HISTORY}\n\n")


@command("Edit", "Mark or unmark the selected words", "ctrl+t")
def toggle_mark(app: "PinciteApp") -> None:
    def toggle(_: Findings, suggestion: Suggestion) -> None:
        desk, (start, end) = app.desk, app.editor.selected_span
        words = {(a, b) for a, b in word_spans(desk.matter.text) if (a < end and start < b) or a <= start == end <= b}
        marks = set(desk.matter.marks.get(suggestion.provision.id, ()))
        kept = tuple(sorted(marks - words if words <= marks else marks | words))
        desk.change(marks=desk.matter.marks | {suggestion.provision.id: kept})
        desk.light()

    app.desk.with_suggestion(toggle)


@command("Edit", "Save my marks for training")
def keep_marks(app: "PinciteApp") -> None:
    from pincite.attribution.marks import Marked, save_marks

    matter = app.desk.matter
    saved = [
        save_marks(Marked(provision=name, text=matter.text, marks=own)) for name, own in matter.marks.items() if own
    ]
    app.tell(
        f"Your marks and this draft's text are in {saved[0]}"
        if saved
        else "No word is marked. Select some, then press Ctrl+T."
    )


def chosen_case(app: "PinciteApp") -> Precedent | None:
    case = app.tabs.query_one(CasesPane).case
    if case is None:
        app.tell("First choose a case in the Cases tab.")
    return case


def _case_citation(case: Precedent) -> str:
    """A dissent must never pass for the court's holding."""
    if case.kind == "facts":
        return case.bluebook
    # The citation itself names the author of these two.
    labels = [label for label in case.labels if label not in ("concurrence", "dissent")]
    return case.bluebook + "".join(f" ({label})" for label in labels)


def _insert(app: "PinciteApp", citation: str) -> None:
    """After any selection, which it never replaces."""
    editor = app.editor
    place = max(editor.selection)
    before, after = editor.document[place[0]][: place[1]], editor.document[place[0]][place[1] :]
    editor.history.checkpoint()
    result = editor.insert(" " * bool(before[-1:].strip()) + citation + " " * after[:1].isalnum(), place)
    editor.history.checkpoint()
    editor.move_cursor(result.end_location)
    editor.focus()


def _copy(app: "PinciteApp", citation: str, warning: str) -> None:
    """A terminal never says whether it took the text, so there is always another way."""

    def write(path: Path | None) -> None:
        try:
            if path:
                write_file(path, f"{citation}\n{warning}".encode(), confirmed=True)  # the dialog has asked
        except PinciteError as error:
            app.tell(str(error), error=True)

    def answered(answer: str | None) -> None:
        if answer == "Insert":
            _insert(app, citation)
        elif answer:
            dialog = FileDialog("Save the citation", app.folder, (".txt",), "Citation.txt", app.desk.open_files)
            app.push_screen(dialog, write)

    app.copy_to_clipboard(citation)
    app.push_screen(
        Question("Copied", f"{citation}\n\n{warning}{_NO_CLIPBOARD}", "Insert", "Save to a file", "Close"), answered
    )
