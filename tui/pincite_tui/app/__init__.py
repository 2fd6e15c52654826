"""The Textual app."""

from pincite_tui.app.workbench import PinciteApp

__all__ = ["PinciteApp"]
