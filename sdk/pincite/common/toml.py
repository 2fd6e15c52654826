"""TOML files that people write: rule cards and recipes."""

import tomllib
from pathlib import Path
from typing import Any

from pincite.common.archives import read_file
from pincite.documents.decoding import decode
from pincite.errors import InputError

MAX_TOML_BYTES = 5_000_000


def read_toml(path: Path) -> dict[str, Any]:
    if len(data := read_file(path, MAX_TOML_BYTES)) > MAX_TOML_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_TOML_BYTES // 10**6} MB.")
    try:
        return tomllib.loads(decode(data, str(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = " Put a Windows path in 'single quotes'." * (b"\\" in data)
        raise InputError(f"{path} is not valid TOML: {error}.{advice}") from None
