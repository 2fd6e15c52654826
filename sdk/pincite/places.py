"""Where Pincite keeps things on a user's machine."""

import os
from importlib.resources import files
from pathlib import Path

import platformdirs

ASSETS = Path(str(files("pincite_assets")))


def library_path() -> Path:
    return (_home() or platformdirs.user_data_path("pincite")) / "library.sqlite"


def cache_path() -> Path:
    home = _home()
    return home / "cache" if home else platformdirs.user_cache_path("pincite")


def _home() -> Path | None:
    home = os.environ.get("PINCITE_HOME")
    return Path(home).expanduser() if home else None
