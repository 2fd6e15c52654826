"""Choose a file to open, or a name to save under."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from textual import on
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from pincite.common.atomic import protection
from pincite_tui import views
from pincite_tui.app.dialogs.base import Dialog, Question

_MOST_LISTED = 2000
# Word's lock files start with a tilde.
_HIDDEN_PREFIXES = (".", "~")


class FileDialog(Dialog[Path]):
    """Lists a folder, and gives back the path that is chosen or typed."""

    LARGE = True
    AUTO_FOCUS = "Input"

    def __init__(
        self, heading: str, folder: Path, suffixes: Sequence[str], save_as: str | None = None, keep: Sequence[Path] = ()
    ) -> None:
        """With `save_as`, it asks for a name, and adds the first suffix if the name has none of them.

        It asks before it gives the name of a file that exists, and never gives one of the files to `keep`.
        """
        super().__init__(heading, "Open" if save_as is None else "Save", "Cancel")
        self._folder = folder.resolve()
        self._suffixes = suffixes
        self._save_as = save_as
        self._keep = keep
        self._entries: list[Path] = []

    def body(self) -> Iterable[Widget]:
        """The folder's name and entries, above the box for a file's name."""
        yield Static(id="folder", markup=False)
        yield OptionList(id="entries", markup=False, compact=True)
        yield Static(f"File name ({', '.join(self._suffixes)})", classes="note", markup=False)
        yield Input(self._save_as or "", compact=True)

    def on_mount(self) -> None:
        """List the first folder."""
        self._list(self._folder)

    @on(Input.Submitted)
    def _name_entered(self) -> None:
        self.pressed("")

    def pressed(self, label: str) -> None:
        """Take the name that is typed, or else the entry that the cursor is on."""
        # A path that was dragged in or copied often comes in quotation marks.
        typed = self.query_one(Input).value.strip().strip("\"'")
        index = self.query_one(OptionList).highlighted
        if typed:
            self._choose(Path(typed))
        elif index is not None:
            self._choose(self._entries[index])

    @on(OptionList.OptionSelected)
    def _entry_chosen(self, event: OptionList.OptionSelected) -> None:
        self._choose(self._entries[event.option_index])

    def _list(self, folder: Path) -> None:
        try:
            paths = [path for path in folder.iterdir() if not path.name.startswith(_HIDDEN_PREFIXES)]
        except OSError as error:
            self.warn(f"Cannot look in {folder}: {error.strerror}.")
            return
        folders = []
        files = []
        for path in sorted(paths, key=lambda path: (path.name.lower(), path)):
            # Path.is_dir raises for an entry that may not be looked at, which system folders often hold.
            if os.path.isdir(path):  # noqa: PTH112
                folders.append((f"▸ {path.name}", path))
            elif path.suffix.lower() in self._suffixes:
                files.append((f"  {path.name}", path))
        entries = [("↑ Up one folder", folder.parent), *(folders + files)[:_MOST_LISTED]]
        self._folder = folder
        self._entries = [path for _, path in entries]
        self.query_one("#folder", Static).update(views.plain(str(folder), "bold"))
        self.query_one(OptionList).set_options(views.plain(label) for label, _ in entries)
        self.warn("")

    def _choose(self, path: Path) -> None:
        try:
            self._enter(self._folder / path.expanduser())
        except PermissionError as error:
            self.warn(f"Cannot look at {path}: {error.strerror}.")
        except (OSError, RuntimeError, ValueError):
            self.warn("That is not a name that a file can have.")

    def _enter(self, path: Path) -> None:
        if path.is_dir():
            self._list(path.resolve())
            self.query_one(Input).value = self._save_as or ""
        elif self._save_as is None and path.exists():
            self.dismiss(path)
        elif self._save_as is None:
            self.warn(f"There is no file {path}.")
        else:
            self._save_under(path)

    def _save_under(self, path: Path) -> None:
        if path.suffix.lower() not in self._suffixes:
            path = path.with_name(path.name + self._suffixes[0])
        if not os.path.lexists(path):
            self.dismiss(path)
        elif path.exists() and any(kept.exists() and path.samefile(kept) for kept in self._keep):
            self.warn(f"{path.name} is the file that you have open. Give another name.")
        else:
            words = f"{path.name} {protection(path) or 'already exists'}."
            question = Question("Replace the file?", words, "Replace", "Cancel")
            self.app.push_screen(question, partial(self._answered, path))

    def _answered(self, path: Path, answer: str | None) -> None:
        if answer:
            self.call_later(self._replace, path)

    def _replace(self, path: Path) -> None:
        self.dismiss(path)
