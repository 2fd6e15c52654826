"""A checkbox whose state does not depend on colour."""

from textual.widgets import Checkbox


class TickBox(Checkbox):
    """Textual's own box always holds an X, and only changes its colour."""

    @property
    def BUTTON_INNER(self) -> str:  # type: ignore[override]
        """The character inside the box."""
        return "X" if self.value else " "
