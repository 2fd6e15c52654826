"""Make Alt with a digit a shortcut in terminals that lack the kitty keyboard protocol."""

from types import SimpleNamespace
from typing import Any, cast

from textual._ansi_sequences import ANSI_SEQUENCES_KEYS

_KEY_NAMES = {digit: digit for digit in "0123456789"} | {"-": "minus", "=": "equals_sign"}


def restore_alt_keys() -> None:
    """Such a terminal sends Escape and the digit, which Textual turns into a Mac's ¡ ™ £ or §.

    The key event cannot be told from a § that was really typed, so the parser's own table has to change.
    That table is private, which is one reason why pyproject.toml caps Textual's version.
    """
    table = cast(dict[str, Any], ANSI_SEQUENCES_KEYS)
    for character, name in _KEY_NAMES.items():
        # The parser expects members of its Keys enum, and reads only their value.
        table[f"\x1b{character}"] = (SimpleNamespace(value=f"alt+{name}"),)
