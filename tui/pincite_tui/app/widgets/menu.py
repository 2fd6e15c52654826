"""The menu bar and its drop-down lists."""

from collections.abc import Collection, Mapping
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.screen import ModalScreen
from textual.widgets import Button, OptionList, Static
from textual.widgets.option_list import Option

from pincite_tui import views
from pincite_tui.app.commands import MENUS, Command

_LABEL_WIDTH = 37


class MenuBar(Horizontal, can_focus_children=False):
    """The menus' names, and the name of the open file."""

    class Opened(Message):
        """The user has clicked a menu's name."""

        def __init__(self, menu: str) -> None:
            super().__init__()
            self.menu = menu

    def compose(self) -> ComposeResult:
        """Lay out the bar."""
        for menu in MENUS:
            yield Button(menu, name=menu, id=f"menu-{menu.lower()}", compact=True)
        yield Static(id="title", markup=False)

    def show_file(self, name: str, is_unsaved: bool) -> None:
        """Name the open file, and say whether it has unsaved work."""
        if is_unsaved:
            name += " (not saved)"
        self.query_one("#title", Static).update(views.plain(f"{name}  F10 Menus  F1 Help"), layout=False)

    def columns(self) -> dict[str, range]:
        """The columns of the screen that each menu's name takes."""
        return {str(button.name): button.region.column_range for button in self.query(Button)}

    @on(Button.Pressed)
    def _name_clicked(self, event: Button.Pressed) -> None:
        self.post_message(self.Opened(str(event.button.name)))


class Menu(ModalScreen[str | None]):
    """An open menu. It gives back the id of the command that was chosen."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,f10", "dismiss"),
        Binding("left", "step(-1)", priority=True),
        Binding("right", "step(1)", priority=True),
    ]

    def __init__(
        self, menu: str, commands: Collection[Command], columns: Mapping[str, range], keys: Mapping[str, str]
    ) -> None:
        """`commands` are those of every menu, and `keys` the shortcuts that the user has changed."""
        super().__init__()
        self._menu = menu
        self._commands = commands
        self._columns = columns
        self._keys = keys

    def compose(self) -> ComposeResult:
        """The list is all that it has."""
        yield OptionList(markup=False)

    def on_mount(self) -> None:
        """Show the menu that was asked for."""
        self._show_menu(self._menu)

    def action_step(self, step: int) -> None:
        """Move to the menu on the right, or with -1 on the left."""
        index = MENUS.index(self._menu) + step
        self._show_menu(MENUS[index % len(MENUS)])

    def on_click(self, event: events.Click) -> None:
        """A click on another menu's name opens that menu. Any other click outside the list closes it."""
        if event.widget is not self:
            return
        for menu, columns in self._columns.items():
            if event.screen_y == 0 and event.screen_x in columns and menu != self._menu:
                self._show_menu(menu)
                return
        self.dismiss()

    @on(OptionList.OptionSelected)
    def _command_chosen(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.dismiss(event.option.id)

    def _show_menu(self, menu: str) -> None:
        self._menu = menu
        options = self.query_one(OptionList)
        options.set_options(self._option(command) for command in self._commands if command.menu == menu)
        options.styles.offset = (self._columns[menu].start, 1)
        options.border_title = menu
        options.highlighted = 0

    def _option(self, command: Command) -> Option:
        return Option(command.label.ljust(_LABEL_WIDTH) + command.shortcut(self._keys), command.id)
