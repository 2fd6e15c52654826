"""What the commands do, a module for each menu. Importing one adds its commands to the registry."""

from pincite_tui.app.actions import edit, file, help, research, view
from pincite_tui.app.actions.help import show_example

__all__ = ["edit", "file", "help", "research", "show_example", "view"]
