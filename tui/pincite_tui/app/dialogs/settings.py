"""The settings."""

import re
from collections.abc import Iterable

from textual.containers import Grid, VerticalScroll
from textual.widget import Widget
from textual.widgets import Checkbox, Input, Label, Select

from pincite import PinciteError
from pincite.law.jurisdictions import JURISDICTIONS
from pincite_tui.app.checkbox import TickBox
from pincite_tui.app.dialogs.base import Dialog
from pincite_tui.app.registry import COMMANDS, bound_commands
from pincite_tui.settings import LanguageModelSettings, Settings

# A bare letter would take that letter from the draft.
_SHORTCUT = re.compile(r"(?:(?:ctrl|alt|shift)\+)*f\d\d?|(?:(?:ctrl|alt)\+)+(?:shift\+)?\w+|escape")


class SettingsDialog(Dialog[Settings]):
    LARGE = True

    def __init__(self, settings: Settings) -> None:
        super().__init__("Settings", "Save", "Cancel")
        self._settings = settings

    def body(self) -> Iterable[Widget]:
        settings, model = self._settings, self._settings.language_model
        laws = [(jurisdiction.name, law) for law, jurisdiction in JURISDICTIONS.items()]
        themes = [("Dark", "dark"), ("Light", "light")]
        rows: dict[str, Widget] = {
            "Law": Select(laws, value=settings.law, allow_blank=False, id="law", compact=True),
            "Your firm's own pack": Input(settings.pack, "Its folder; usually left empty", id="pack", compact=True),
            "Colors": Select(themes, value=settings.theme, allow_blank=False, id="theme", compact=True),
            "Language model's address": Input(
                model.server, "Optional: http://localhost:11434/v1", id="server", compact=True
            ),
            "Its name": Input(model.model, id="model", compact=True),
            "Its key": Input(model.api_key, password=True, id="api_key", compact=True),
            "If it is on another machine": TickBox("Allow my drafts to go to it", model.allow_remote, compact=True),
        }
        for command in bound_commands():
            rows[f"Shortcut: {command.label}"] = Input(
                command.shortcut(settings.keys), id=f"key-{command.id}", compact=True
            )
        cells = (cell for label, widget in rows.items() for cell in (Label(label, markup=False), widget))
        yield VerticalScroll(Grid(*cells, id="fields"), can_focus=False)

    def pressed(self, label: str) -> None:
        typed = {box.id or "": box.value.strip() for box in self.query(Input)}
        keys = {name[4:]: value.lower().replace(" ", "") for name, value in typed.items() if name.startswith("key-")}
        model = LanguageModelSettings(
            server=typed["server"],
            model=typed["model"],
            api_key=typed["api_key"],
            allow_remote=self.query_one(Checkbox).value,
        )
        if not all(map(_SHORTCUT.fullmatch, keys.values())) or len(set(keys.values())) < len(keys):
            self.complain("Each shortcut must be different, and be written like Ctrl+J or F4.")
            return
        try:
            model.client()
        except PinciteError as error:
            self.complain(str(error).replace("allow it explicitly (--allow-remote)", "tick the box that allows it"))
            return
        fields = {
            "pack": typed["pack"],
            "language_model": model,
            "keys": {name: key for name, key in keys.items() if key != COMMANDS[name].key},
        }
        self.dismiss(Settings.model_validate(fields | {select.id or "": select.value for select in self.query(Select)}))
