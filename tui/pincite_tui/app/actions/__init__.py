"""What the commands do, a module for each menu. Importing one adds its commands to the registry."""

from pincite_tui.app.actions import edit, file, help, research, view
from pincite_tui.app.actions.help import show_example
from pincite_tui.app.registry import COMMANDS, Command

__all__ = ["bound_commands", "edit", "file", "help", "research", "show_example", "view"]


def bound_commands() -> list[Command]:
    return [command for command in COMMANDS.values() if command.key and command.bound]
