"""The menu bar and its drop-down lists."""

from collections.abc import Mapping
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import ModalScreen
from textual.widgets import Button, OptionList, Static
from textual.widgets.option_list import Option

from pincite_tui.app.registry import COMMANDS, MENUS

_LABEL_WIDTH = 37


class MenuBar(Horizontal, can_focus_children=False):
    def compose(self) -> ComposeResult:
        for name in MENUS:
            yield Button(name, id=f"menu-{name.lower()}", action=f"app.menu('{name}')", compact=True)
        yield Static(id="title", markup=False)


class Menu(ModalScreen[str | None]):
    """Gives back the id of the command that was chosen."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,f10", "dismiss"),
        Binding("left", "step(-1)", priority=True),
        Binding("right", "step(1)", priority=True),
    ]

    def __init__(self, name: str, places: Mapping[str, range], keys: Mapping[str, str]) -> None:
        super().__init__()
        self._open, self._places, self._keys = name, places, keys

    def compose(self) -> ComposeResult:
        yield OptionList(markup=False)

    def on_mount(self) -> None:
        self._show(self._open)

    def action_step(self, step: int) -> None:
        self._show(MENUS[(MENUS.index(self._open) + step) % len(MENUS)])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.dismiss(event.option.id)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            name = next((name for name, place in self._places.items() if event.screen_x in place), self._open)
            if event.screen_y == 0 and name != self._open:
                self._show(name)
            else:
                self.dismiss()

    def _show(self, name: str) -> None:
        self._open, options = name, self.query_one(OptionList)
        own = [command for command in COMMANDS.values() if command.menu == name]
        options.set_options(Option(f"{c.label:{_LABEL_WIDTH}}{c.shortcut(self._keys)}", c.id) for c in own)
        options.styles.offset = (self._places[name].start, 1)
        options.border_title, options.highlighted = name, 0
