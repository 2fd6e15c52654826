"""Where Pincite keeps things on a user's machine."""

import os
from importlib.resources import files
from pathlib import Path

import platformdirs

ASSETS = Path(str(files("pincite_assets")))


def library_path() -> Path:
    """The default library."""
    return (_home() or platformdirs.user_data_path("pincite")) / "library.sqlite"


def cache_path() -> Path:
    """The folder of downloads and of the models that are set up from them."""
    home = _home()
    return home / "cache" if home else platformdirs.user_cache_path("pincite")


def marks_path() -> Path:
    """The words that the user has marked as mattering."""
    return library_path().with_name("marks.jsonl")


def aligner_path() -> Path:
    """The folder of the model that is trained on those marks."""
    return library_path().with_name("aligner")


def settings_path() -> Path:
    """The user's settings."""
    return (_home() or platformdirs.user_config_path("pincite")) / "settings.toml"


def cards_path() -> Path:
    """The folder of the user's own rule cards."""
    return settings_path().with_name("cards")


def _home() -> Path | None:
    home = os.environ.get("PINCITE_HOME")
    return Path(home).expanduser() if home else None
