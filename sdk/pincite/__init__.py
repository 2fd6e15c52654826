"""Paste a passage, get the provisions to cite and the cases behind them."""

import os

# ONNX Runtime reports usage to its maker unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from pincite.checking.findings import Report
from pincite.citations import Citation, find_citations
from pincite.engine import Pincite
from pincite.errors import InputError, LibraryError, MissingExtraError, PackError, PinciteError
from pincite.library import Library, import_files
from pincite.reports import write_report
from pincite.results import Analysis, Precedent, Provision, ScoreParts, Suggestion, Word

__all__ = [
    "Analysis",
    "Citation",
    "InputError",
    "Library",
    "LibraryError",
    "MissingExtraError",
    "PackError",
    "Pincite",
    "PinciteError",
    "Precedent",
    "Provision",
    "Report",
    "ScoreParts",
    "Suggestion",
    "Word",
    "find_citations",
    "import_files",
    "write_report",
]
