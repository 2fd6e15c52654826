"""Characters that show as something other than their code: symbol fonts, and raised note numbers."""

import re

# Word keeps a symbol font's characters in the private use area, this far above their codes.
_PRIVATE_USE_OFFSET = 0xF000

_SYMBOL_FONTS = {
    # Documents that began in WordPerfect have their punctuation in this font.
    "wp typographicsymbols": {
        "!": "•",
        '"': "◦",
        "#": "▪",
        "$": "•",
        "&": "¶",
        "'": "§",
        "(": "¡",
        ")": "¿",
        "2": "½",
        "3": "¼",
        "4": "¢",
        "7": "®",
        "8": "©",
        ":": "¾",
        "=": "’",
        ">": "‘",
        "?": "“",
        "@": "”",
        "A": "“",
        "B": "–",
        "C": "—",
        "H": "†",
        "I": "‡",
        "J": "™",
        "Y": "…",
    },
    "symbol": {
        "-": "–",
        "\xa2": "′",
        "\xa3": "≤",
        "\xb2": "″",
        "\xb3": "≥",
        "\xb4": "×",
        "\xb7": "•",
        "\xbc": "…",
        "\xbe": "—",
    },
}
_PICTURE_FONTS = ("wingdings", "webdings", "zapfdingbats", "wp iconicsymbols")

_NOTE_NUMBER = re.compile(r"[\s\[(]*(?:FN ?)?[\d*†‡,][\d*†‡,– -]*[\s\])/]*")
_LONGEST_NOTE_NUMBER = 20
_NOTE_LETTER = re.compile(r"[a-ce-z]|[ivx]{2,6}")  # a raised "d" ends an ordinal, as in "F.2d"
_BEFORE_A_NOTE_LETTER = re.compile(r"[\d.,;:)”\"]$")
_BEFORE_A_POWER = re.compile(r"\d ?(?:[ck]?m|ft|yd)\.?$")


def in_font(text: str, font: str) -> str:
    """The characters that a reader sees when `text` is set in `font`."""
    font = font.strip().lower()
    if font.startswith(_PICTURE_FONTS):
        return " "
    table = _SYMBOL_FONTS.get(font)
    if table is None:
        return text
    codes = map(_without_offset, text)
    return "".join(table.get(code, code) for code in codes)


def symbol(code: int, font: str) -> str:
    """The character that Word's Insert Symbol put in."""
    return in_font(_without_offset(chr(code)), font)


def when_raised(text: str, before: str) -> str:
    """Superscript text, unless it is a note's number, which must not lengthen the section number `before` it."""
    if text in ("2", "3") and _BEFORE_A_POWER.search(before[-8:]):
        return text
    is_letter = _NOTE_LETTER.fullmatch(text) and _BEFORE_A_NOTE_LETTER.search(before[-1:])
    if is_letter or (len(text) <= _LONGEST_NOTE_NUMBER and _NOTE_NUMBER.fullmatch(text)):
        return " " if text != text.strip() else ""
    return text


def _without_offset(character: str) -> str:
    code = ord(character) - _PRIVATE_USE_OFFSET
    return chr(code) if 0 <= code <= 0xFF else character
