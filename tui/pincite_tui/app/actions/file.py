"""The File menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pincite import PinciteError
from pincite.common.progress import Progress
from pincite.documents import SUFFIXES
from pincite_tui.app.desk import Findings
from pincite_tui.app.dialogs.base import Question
from pincite_tui.app.dialogs.files import FileDialog
from pincite_tui.app.dialogs.settings import SettingsDialog
from pincite_tui.app.known_file import KnownFile
from pincite_tui.app.matter import SUFFIX, Matter, Structure
from pincite_tui.app.opening import Opened, read_draft
from pincite_tui.app.panes import CiteCheckPane, IracPane
from pincite_tui.app.panes.cite_check import check_draft
from pincite_tui.app.panes.irac import reason_about
from pincite_tui.app.registry import command
from pincite_tui.settings import Settings

if TYPE_CHECKING:
    from pincite_tui.app.workbench import PinciteApp

EXPORT_JOB = "export"

_WRITING = "Writing the report"
_OPENS = (SUFFIX, *SUFFIXES)
_REPORTS = (".docx", ".html", ".md", ".json")


@command("File", "New", "ctrl+n")
def new(app: "PinciteApp") -> None:
    after_saving(app, lambda: app.desk.open(Matter(law=app.desk.matter.law)))


@command("File", "Open…", "ctrl+o")
def open_file(app: "PinciteApp") -> None:
    def chosen(path: Path | None) -> None:
        if path:
            law = app.desk.matter.law
            app.jobs.start(
                "open", "Opening", lambda _: read_draft(path, law), partial(_opened, app, path), _failure(app)
            )

    app.push_screen(FileDialog("Open a document or a matter", _folder(app), _OPENS), chosen)


@command("File", "Save the matter", "ctrl+s")
def save(app: "PinciteApp") -> None:
    _save(app, lambda: None)


@command("File", "Save the matter as…")
def save_as(app: "PinciteApp") -> None:
    _save_as(app, lambda: None)


@command("File", "Export a report…", "ctrl+e")
def export(app: "PinciteApp") -> None:
    _export(app, own_files=False)


@command("File", "Export with your own files…")
def export_with_own_files(app: "PinciteApp") -> None:
    """The firm's imported files may be other clients', so only this command puts them in a report."""
    _export(app, own_files=True)


def _export(app: "PinciteApp", own_files: bool) -> None:
    findings = app.desk.findings
    if EXPORT_JOB in app.jobs.running:
        app.tell("A report is being written already. Wait for that, or press Esc to stop it.")
        return
    if findings is None:
        app.tell("There is nothing to report until the draft has been analyzed.")
        return
    write = _report_writer(app, findings, own_files)

    def done(path: Path) -> None:
        app.has_exported = True
        app.tell(f"The report is in {path}")
        if app.quits_after_export:
            quit(app)

    def chosen(path: Path | None) -> None:
        if path:
            app.has_exported = False
            app.quits_after_export = False
            app.jobs.start(EXPORT_JOB, _WRITING, partial(write, path), done, _failure(app))

    dialog = FileDialog("Export a report", _folder(app), _REPORTS, "Pincite report.docx", app.desk.open_files)
    app.push_screen(dialog, chosen)


@command("File", "Settings…")
def settings(app: "PinciteApp") -> None:
    def saved(new: Settings | None) -> None:
        if new:
            app.settings_fault = ""
            keep_settings(app, new)
            if (new.law, new.pack) == (app.desk.matter.law, app.pack):
                app.desk.analyze()
            else:
                app.use_law(new.law, new.pack)

    app.push_screen(
        SettingsDialog(app.settings.model_copy(update={"law": app.desk.matter.law, "pack": app.pack})), saved
    )


@command("File", "Quit", "ctrl+q")
def quit(app: "PinciteApp") -> None:
    def answered(answer: str | None) -> None:
        if answer == "Wait" and EXPORT_JOB in app.jobs.running:
            app.quits_after_export = True
        elif answer == "Quit now" or (answer and app.has_exported):
            after_saving(app, app.exit)

    if isinstance(app.screen, Question):
        return
    if EXPORT_JOB in app.jobs.running:
        app.quits_after_export = False
        words = "The report is not written yet. Pincite can wait for it, and then quit."
        app.push_screen(Question("Wait for the report?", words, "Wait", "Quit now", "Cancel"), answered)
    else:
        after_saving(app, app.exit)


def keep_settings(app: "PinciteApp", new: Settings) -> None:
    """A file that could not be read is left for the user to mend, unless they save the settings themselves."""
    app.apply_settings(new)
    try:
        if not app.settings_fault:
            new.write()
    except (PinciteError, OSError) as error:
        app.tell(f"The settings were not saved. {error}", error=True)


def after_saving(app: "PinciteApp", then: Callable[[], object]) -> None:
    """Go on at once, unless that would lose work."""

    def answered(answer: str | None) -> None:
        if answer == "Save":
            _save(app, then)
        elif answer:
            then()

    app.desk.draft_changed(app.editor.text)
    if app.desk.is_unsaved:
        app.push_screen(
            Question("Save your work?", "Your work has not been saved.", "Save", "Don't save", "Cancel"), answered
        )
    else:
        then()


def _report_writer(app: "PinciteApp", findings: Findings, own_files: bool) -> Callable[[Path, Progress], Path]:
    """Work for another thread. It reports on the desk as it is now, whatever is typed meanwhile."""
    matter = app.desk.matter
    document = app.desk.document
    suggestion = app.desk.suggestion
    explanations = [app.desk.explanation] if app.desk.explanation else []
    irac = app.tabs.query_one(IracPane)
    order = irac.order
    reasoning_on_show = None if irac.is_stale else irac.reasoning
    check_on_show = app.tabs.query_one(CiteCheckPane).current_report()

    def write(path: Path, progress: Progress) -> Path:
        from pincite import Research, write_report
        from pincite.reasoning.cards import all_cards

        reasoning = reasoning_on_show
        has_card = suggestion and any(card.provision == suggestion.provision.id for card in all_cards())
        if reasoning is None and (matter.rule or has_card):
            reasoning = reason_about(findings, matter, suggestion, progress)
        checked = check_on_show or check_draft(findings.pincite, matter.text, document, progress)
        accepted = [name for name, choice in matter.choices.items() if choice == "accepted"]
        research = Research(findings.text, findings.analysis, explanations, reasoning, checked, accepted, own_files)
        progress(_WRITING, 0, 0)  # the last chance to stop
        write_report(research, path, order=order, confirmed=True)  # the dialog has asked
        return path

    return write


def _save(app: "PinciteApp", then: Callable[[], object]) -> None:
    """Save under the matter's own name, but ask first if that could lose something."""
    known = app.desk.matter_file
    if known is None:
        _save_as(app, then)
        return
    reason = known.reason_to_ask()
    if reason is None:
        _write_matter(app, known.path, then)
        return

    def answered(answer: str | None) -> None:
        if answer == "Replace":
            _write_matter(app, known.path, then)
        elif answer:
            _save_as(app, then)

    words = f"{known.path.name} {reason}."
    app.push_screen(Question("Replace the file?", words, "Save as…", "Replace", "Cancel"), answered)


def _save_as(app: "PinciteApp", then: Callable[[], object]) -> None:
    def chosen(path: Path | None) -> None:
        if path:
            _write_matter(app, path, then)

    brief = [app.desk.source] if app.desk.source else []
    app.push_screen(FileDialog("Save the matter", _folder(app), (SUFFIX,), f"Matter{SUFFIX}", brief), chosen)


def _write_matter(app: "PinciteApp", path: Path, then: Callable[[], object]) -> None:
    """The user has been asked whatever there was to ask."""
    from pincite.documents.editing import edited

    desk = app.desk
    desk.draft_changed(app.editor.text)
    structure = Structure.of(edited(desk.document, desk.matter.text)) if desk.document else None
    try:
        desk.matter.model_copy(update={"structure": structure}).save(path, confirmed=True)
    except PinciteError as error:
        app.tell(str(error), error=True)
        return
    desk.matter_file = KnownFile.as_written(path)
    desk.saved = desk.matter
    app.show_title()
    app.tell(f"Saved in {path}")
    then()


def _opened(app: "PinciteApp", path: Path, draft: Opened) -> None:
    def show() -> None:
        app.folder = path.parent
        app.desk.open(draft.matter, matter_file=draft.matter_file, source=draft.source, document=draft.document)
        if draft.warning:
            app.tell(draft.warning, error=True)

    after_saving(app, show)


def _folder(app: "PinciteApp") -> Path:
    return app.desk.path.parent if app.desk.path else app.folder


def _failure(app: "PinciteApp") -> Callable[[str], None]:
    return lambda reason: app.tell(reason, error=True)
