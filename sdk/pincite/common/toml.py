"""TOML files that people write: rule cards, recipes and settings."""

import tomllib
from pathlib import Path
from typing import Any

from pincite.common.archives import read_file
from pincite.common.decoding import decode
from pincite.errors import InputError

MAX_TOML_BYTES = 5_000_000


def read_toml(path: Path) -> dict[str, Any]:
    """The file's tables. An `InputError` says why it is too large, unreadable or not TOML."""
    data = read_file(path, MAX_TOML_BYTES)
    if len(data) > MAX_TOML_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_TOML_BYTES // 10**6} MB.")
    # ASCII has no encoding to guess, and the libraries that guess one would delay the app's first frame.
    text = data.decode() if data.isascii() else decode(data, str(path))
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = " Put a Windows path in 'single quotes'." if b"\\" in data else ""
        raise InputError(f"{path} is not valid TOML: {error}.{advice}") from None
