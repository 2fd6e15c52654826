"""The Research menu."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from pincite import Suggestion
from pincite.common.progress import Progress
from pincite.documents import SUFFIXES
from pincite.law.bodies import BODIES
from pincite.law.cases.records import LATER_HISTORY
from pincite.law.jurisdictions import JURISDICTIONS
from pincite_tui.app.actions.edit import chosen_case
from pincite_tui.app.actions.file import EXPORT_JOB, keep_settings
from pincite_tui.app.desk import ABOUT_THE_DRAFT, Findings
from pincite_tui.app.dialogs.base import Question
from pincite_tui.app.dialogs.files import FileDialog
from pincite_tui.app.dialogs.texts import Reader
from pincite_tui.app.matter import Choice
from pincite_tui.app.panes import Pane
from pincite_tui.app.registry import command

if TYPE_CHECKING:
    from pincite.library import Changes
    from pincite_tui.app.workbench import PinciteApp

_NO_LIBRARY = "There is no library yet. Choose “Get the law's text” in the Research menu."
_IMPORTS = (*SUFFIXES, ".zip", ".xml", ".json", ".jsonl", ".xz", ".csv")


@command("Research", "Analyze the whole draft now", "ctrl+r")
def analyze(app: "PinciteApp") -> None:
    app.desk.scope = None
    if app.desk.pincite:
        app.desk.analyze()
    elif "load" not in app.jobs.running:
        app.load_model()


@command("Research", "Ask about the selected text only", "ctrl+k")
def analyze_selection(app: "PinciteApp") -> None:
    if app.editor.selected_text.strip():
        app.desk.scope = app.editor.selected_span
        app.desk.analyze()
    else:
        app.tell("First select some text in the draft.")


@command("Research", "Stop", "escape")
def stop(app: "PinciteApp") -> None:
    running = [name for name in app.jobs.running if name != "load"]
    # A long download stops only when nothing else is under way.
    names = [name for name in running if name != "library"] or running
    app.jobs.cancel(*names)
    if "analyze" in names:
        app.desk.clear("Stopped. To analyze the draft, press Ctrl+R.")
    for pane in (pane for pane in app.tabs.query(Pane) if pane.JOB in names and pane.JOB in ABOUT_THE_DRAFT):
        pane.say("Stopped. To try again, press Ctrl+R.")
        pane.is_stale = True
    if EXPORT_JOB in names:
        app.tell("The report was stopped.")
    if "library" in names:
        app.tell("Stopped. What had already been stored is kept.")


@command("Research", "Accept the suggestion")
def accept(app: "PinciteApp") -> None:
    app.desk.with_suggestion(_deciding(app, "accepted"))


@command("Research", "Dismiss the suggestion")
def dismiss(app: "PinciteApp") -> None:
    app.desk.with_suggestion(_deciding(app, "dismissed"))


@command("Research", "Bring back dismissed suggestions")
def restore(app: "PinciteApp") -> None:
    app.desk.decide({name: choice for name, choice in app.desk.matter.choices.items() if choice == "accepted"})


@command("Research", "Read the whole opinion")
def open_opinion(app: "PinciteApp") -> None:
    case, library = chosen_case(app), app.desk.library
    opinion = library.opinion(case.opinion_id) if case and case.opinion_id and library else None
    if case and opinion:
        notes = "  ".join(filter(None, [*(f"[{label}]" for label in case.labels), case.url, LATER_HISTORY]))
        app.push_screen(Reader(case.bluebook, notes, opinion.text, case.passage or ""))
    elif case:
        app.tell(f"Your library does not hold this case. {f'It is at {case.url}' if case.url else ''}")


@command("Research", "Search the library…", "ctrl+f")
def search(app: "PinciteApp") -> None:
    from pincite_tui.app.dialogs.search import SearchDialog

    if library := app.desk.library:
        app.push_screen(SearchDialog(library, app.jobs))
    else:
        app.tell(_NO_LIBRARY)


@command("Research", "Switch between U.S. and Convention")
def switch_law(app: "PinciteApp") -> None:
    laws = list(JURISDICTIONS)
    law = laws[(laws.index(app.desk.matter.law) + 1) % len(laws)]
    keep_settings(app, app.settings.model_copy(update={"law": law, "pack": ""}))
    app.use_law(law)


@command("Research", "Get the law's text…")
def get_text(app: "PinciteApp") -> None:
    words = (
        "This downloads the law's text from its publishers, and sends them nothing of your draft. "
        "The cases take over an hour more. You can work meanwhile."
    )
    question = Question("Get the law's text", words, "Statutes", "Statutes and cases", "Cancel")
    app.push_screen(question, lambda answer: fetch_text(app, cases=answer != "Statutes") if answer else None)


@command("Research", "Add a file to the library…")
def import_file(app: "PinciteApp") -> None:
    def add(path: Path, progress: Progress) -> "Changes":
        from pincite import import_files

        return import_files([path], app.library_path, progress)

    def chosen(path: Path | None) -> None:
        if path:
            _change_library(app, "Adding to the library", lambda progress: add(path, progress))

    app.push_screen(FileDialog("Add a file to the library", app.folder, _IMPORTS), chosen)


def fetch_text(app: "PinciteApp", cases: bool = False) -> None:
    def work(progress: Progress) -> "Changes":
        from pincite.library.fetching import fetch

        return fetch(None if cases else list(BODIES), library=app.library_path, progress=progress)

    _change_library(app, "Getting the law's text", work)


def _change_library(app: "PinciteApp", step: str, work: Callable[[Progress], "Changes"]) -> None:
    def failed(reason: str) -> None:
        app.tell(f"{reason} Pincite carries on without it.", error=True)

    def done(changes: "Changes") -> None:
        if changes.skipped:
            others = len(changes.skipped) - 1
            failed(f"Not everything could be had. {changes.skipped[0]}{f' ({others:,} more.)' * bool(others)}")
        else:
            app.tell("The library is up to date.")
        if changes.provisions or changes.opinions:
            app.load_model()

    if "library" in app.jobs.running:
        app.tell("The library is being changed already. Wait for that, or press Esc to stop it.")
    else:
        app.jobs.start("library", step, work, done, failed)


def _deciding(app: "PinciteApp", choice: Choice) -> Callable[[Findings, Suggestion], None]:
    """Accepting twice takes the acceptance back."""

    def decide(_: Findings, suggestion: Suggestion) -> None:
        choices, name = dict(app.desk.matter.choices), suggestion.provision.id
        if choices.pop(name, None) != choice:
            choices[name] = choice
        app.desk.decide(choices)
        if choice == "dismissed":
            app.tell(f"Dismissed {suggestion.provision.name}. Ctrl+Z brings it back.")

    return decide
