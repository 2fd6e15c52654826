"""The one list of commands. The menus, the shortcuts, the palette and the help are all made from it."""

from collections.abc import Callable

from pincite_tui.app.commands import Command
from pincite_tui.app.workbench import Workbench

Action = Callable[[Workbench], object]

COMMANDS: dict[str, Command] = {}
"""Every command by its id, each menu's in the order that it shows them."""
ACTIONS: dict[str, Action] = {}
"""What each command does, by its id."""


def command(menu: str, label: str, key: str = "", *, bound: bool = True, id: str = "") -> Callable[[Action], Action]:
    """Add a function to a menu. The command's id is the function's name, unless another is given."""

    def register(action: Action) -> Action:
        command_id = id or action.__name__
        COMMANDS[command_id] = Command(command_id, menu, label, key, bound)
        ACTIONS[command_id] = action
        return action

    return register


def bound_commands() -> list[Command]:
    """The commands whose shortcuts the app itself listens for, and the user can change."""
    return [entry for entry in COMMANDS.values() if entry.key and entry.bound]
