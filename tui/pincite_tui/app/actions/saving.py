"""Store the matter and the settings, asking first wherever something could be lost."""

from collections.abc import Callable
from pathlib import Path

from pincite import PinciteError
from pincite_tui.app.dialogs.base import Question
from pincite_tui.app.dialogs.files import FileDialog
from pincite_tui.app.matter import SUFFIX
from pincite_tui.app.workbench import Workbench
from pincite_tui.settings import Settings

Then = Callable[[], object]
"""What to do next. It is not called if the user cancels, or if the matter cannot be saved."""


def after_saving(workbench: Workbench, then: Then) -> None:
    """Go on at once, unless that would lose work."""

    def answered(answer: str | None) -> None:
        if answer == "Save":
            save_matter(workbench, then)
        elif answer:
            then()

    workbench.take_edits()
    if workbench.session.is_unsaved:
        question = Question("Save your work?", "Your work has not been saved.", "Save", "Don't save", "Cancel")
        workbench.app.push_screen(question, answered)
    else:
        then()


def save_matter(workbench: Workbench, then: Then = lambda: None) -> None:
    """Save under the matter's own name, but ask first if that could lose something."""
    known = workbench.session.matter_file
    if known is None:
        save_matter_as(workbench, then)
        return
    reason = known.reason_to_ask()
    if reason is None:
        _write_matter(workbench, known.path, then)
        return

    def answered(answer: str | None) -> None:
        if answer == "Replace":
            _write_matter(workbench, known.path, then)
        elif answer:
            save_matter_as(workbench, then)

    question = Question("Replace the file?", f"{known.path.name} {reason}.", "Save as…", "Replace", "Cancel")
    workbench.app.push_screen(question, answered)


def save_matter_as(workbench: Workbench, then: Then = lambda: None) -> None:
    """Ask for a name, and save under it. The brief that the draft came from is never replaced."""
    session = workbench.session

    def chosen(path: Path | None) -> None:
        if path:
            _write_matter(workbench, path, then)

    brief = [session.source] if session.source else []
    dialog = FileDialog("Save the matter", session.matter_folder, (SUFFIX,), f"Matter{SUFFIX}", brief)
    workbench.app.push_screen(dialog, chosen)


def keep_settings(workbench: Workbench, settings: Settings) -> None:
    """Use and store the settings. A file that could not be read is left for the user to mend."""
    workbench.apply_settings(settings)
    if workbench.session.settings_fault:
        return
    try:
        settings.write()
    except (PinciteError, OSError) as error:
        workbench.tell(f"The settings were not saved. {error}", error=True)


def _write_matter(workbench: Workbench, path: Path, then: Then) -> None:
    workbench.take_edits()
    try:
        workbench.session.save(path)
    except PinciteError as error:
        workbench.tell(str(error), error=True)
        return
    workbench.show_session()
    workbench.tell(f"Saved in {path}")
    then()
