"""The Textual app. docs/architecture.md shows how its parts fit together."""

from pincite_tui.app.application import PinciteApp

__all__ = ["PinciteApp"]
