"""The tabs under the draft, a module for each."""

from pincite_tui.app.panes.base import Pane
from pincite_tui.app.panes.cases import CasesPane
from pincite_tui.app.panes.cite_check import CiteCheckPane
from pincite_tui.app.panes.irac import IracPane
from pincite_tui.app.panes.map import MapPane
from pincite_tui.app.panes.provision import ProvisionPane
from pincite_tui.app.panes.why import WhyPane

PANES: tuple[type[Pane], ...] = (ProvisionPane, CasesPane, WhyPane, IracPane, CiteCheckPane, MapPane)

__all__ = ["PANES", "CasesPane", "CiteCheckPane", "IracPane", "MapPane", "Pane", "ProvisionPane", "WhyPane"]
