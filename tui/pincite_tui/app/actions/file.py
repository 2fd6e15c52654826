"""The File menu."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from pincite import PinciteError
from pincite.matter import SUFFIX, Matter
from pincite.progress import Progress
from pincite.text.cleaning import printable
from pincite_tui.app.dialogs.base import Question
from pincite_tui.app.dialogs.files import FileDialog
from pincite_tui.app.dialogs.settings import SettingsDialog
from pincite_tui.app.panes import CiteCheckPane, IracPane
from pincite_tui.app.panes.cite_check import check_draft
from pincite_tui.app.panes.irac import reason_about
from pincite_tui.app.registry import command
from pincite_tui.settings import Settings

if TYPE_CHECKING:
    from pincite.documents import Document
    from pincite_tui.app.workbench import PinciteApp

_OPENS = (SUFFIX, ".pdf", ".docx", ".txt", ".md")
_REPORTS = (".docx", ".html", ".md", ".json")


@command("File", "New", "ctrl+n")
def new(app: "PinciteApp") -> None:
    after_saving(app, lambda: app.desk.open(Matter(law=app.desk.matter.law)))


@command("File", "Open…", "ctrl+o")
def open_file(app: "PinciteApp") -> None:
    def chosen(path: Path | None) -> None:
        if path:
            app.jobs.start(
                "open", "Opening", lambda _: _read(path), lambda read: _opened(app, path, read), _failure(app)
            )

    app.push_screen(FileDialog("Open a document or a matter", _folder(app), _OPENS), chosen)


@command("File", "Save the matter", "ctrl+s")
def save(app: "PinciteApp") -> None:
    _save(app, app.desk.path, lambda: None)


@command("File", "Save the matter as…")
def save_as(app: "PinciteApp") -> None:
    _save(app, None, lambda: None)


@command("File", "Export a report…", "ctrl+e")
def export(app: "PinciteApp") -> None:
    desk, irac = app.desk, app.tabs.query_one(IracPane)
    findings, matter, document, explanation = desk.findings, desk.matter, desk.document, desk.explanation
    if findings is None:
        app.tell("There is nothing to report until the draft has been analyzed.")
        return
    reasoning, report = None if irac.is_stale else irac.reasoning, app.tabs.query_one(CiteCheckPane).report
    suggestion = desk.suggestion

    def write(path: Path, progress: Progress) -> Path:
        from pincite import Research, write_report
        from pincite.reasoning.cards import cards_for

        pincite, own = findings.pincite, reasoning
        if own is None and (matter.rule or (suggestion and cards_for(suggestion.provision.id))):
            own = reason_about(findings, matter, suggestion, progress)
        checked = (
            report if report and report.text == matter.text else check_draft(pincite, matter.text, document, progress)
        )
        accepted = [name for name, choice in matter.choices.items() if choice == "accepted"]
        explanations = [explanation] if explanation else []
        write_report(
            Research(findings.text, findings.analysis, explanations, own, checked, accepted), path, order=irac.order
        )
        return path

    def done(path: Path) -> None:
        app.tell(f"The report is in {path}")

    def chosen(path: Path | None) -> None:
        if path:
            app.jobs.start("export", "Writing the report", lambda progress: write(path, progress), done, _failure(app))

    app.push_screen(FileDialog("Export a report", _folder(app), _REPORTS, "Pincite report.docx"), chosen)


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
    if not isinstance(app.screen, Question):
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
            _save(app, app.desk.path, then)
        elif answer:
            then()

    app.desk.draft_changed(app.editor.text)
    if app.desk.is_unsaved:
        app.push_screen(
            Question("Save your work?", "Your work has not been saved.", "Save", "Don't save", "Cancel"), answered
        )
    else:
        then()


def _save(app: "PinciteApp", path: Path | None, then: Callable[[], object]) -> None:
    def write(chosen: Path | None) -> None:
        if chosen is None:
            return
        try:
            app.desk.matter.save(chosen)
        except PinciteError as error:
            app.tell(str(error), error=True)
            return
        app.desk.path, app.desk.saved = chosen, app.desk.matter
        app.show_title()
        app.tell(f"Saved in {chosen}")
        then()

    app.desk.draft_changed(app.editor.text)
    if path:
        write(path)
    else:
        app.push_screen(FileDialog("Save the matter", _folder(app), (SUFFIX,), f"Matter{SUFFIX}"), write)


def _read(path: Path) -> "Matter | Document":
    from pincite.documents import read_document

    return Matter.open(path) if path.suffix.lower() == SUFFIX else read_document(path)


def _opened(app: "PinciteApp", path: Path, read: "Matter | Document") -> None:
    def show() -> None:
        app.folder = path.parent
        if isinstance(read, Matter):
            # A matter can come from someone else, and the terminal would obey an escape code in it.
            texts = {field: printable(getattr(read, field)) for field in ("text", "claim", "rule")}
            app.desk.open(read.model_copy(update=texts), path)
        else:
            app.desk.open(Matter(law=app.desk.matter.law, text=printable(read.text)), None, read)
            if read.unread:
                app.tell(read.unread, error=True)

    after_saving(app, show)


def _folder(app: "PinciteApp") -> Path:
    return app.desk.path.parent if app.desk.path else app.folder


def _failure(app: "PinciteApp") -> Callable[[str], None]:
    return lambda reason: app.tell(reason, error=True)
