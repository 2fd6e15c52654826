"""How a widget asks for one of the app's commands."""

from textual.message import Message
from textual.widgets import Button
from textual.widgets.button import ButtonVariant


class CommandRequested(Message):
    """The user has asked for the command with this id."""

    def __init__(self, command_id: str) -> None:
        super().__init__()
        self.command_id = command_id


class CommandButton(Button):
    """A button that does what a menu's command does. Its own id is the command's, unless it is given another."""

    def __init__(self, label: str, command_id: str, *, id: str = "", variant: ButtonVariant = "default") -> None:
        super().__init__(label, variant, id=id or command_id, compact=True)
        self._command_id = command_id

    def on_button_pressed(self, event: Button.Pressed) -> None:
        """Ask for the command."""
        event.stop()
        self.post_message(CommandRequested(self._command_id))
