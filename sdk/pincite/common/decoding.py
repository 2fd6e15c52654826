"""Turn bytes into text."""

from pincite.errors import InputError

MAX_CHARACTERS = 5_000_000

_MOST_BYTES_IN_A_CHARACTER = 4
_CONTROL_BYTES = bytes(range(1, 8)) + bytes(range(14, 27))
_SAMPLE_CHARACTERS = 4096
# Real text may hold a few stray control codes, and one more in every so many bytes.
_STRAY_CONTROLS = 2
_BYTES_FOR_EACH_CONTROL = 50
# UTF-16 that is read as bytes is half NULs. Its letters would survive, but not its quotation marks.
_MOST_NULS = 0.4


def decode(data: bytes, name: str, *, charset: str | None = None, limit: int = MAX_CHARACTERS) -> str:
    """Text as editors save it: UTF-8, UTF-16 with a byte-order mark, or Windows-1252.

    `charset` is what a web page or an e-mail declares.
    """
    # Both are slow to import.
    from bs4.dammit import UnicodeDammit
    from ftfy import fix_encoding

    require_size(len(data) // _MOST_BYTES_IN_A_CHARACTER, name, limit)
    encodings = ["utf-8", charset or "utf-8", "sloppy-windows-1252"]
    text = UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
    require_size(len(text), name, limit)
    if _is_binary(text):
        raise InputError(f"{name} is not text. Pincite reads PDF, DOCX, HTML, e-mail, Markdown and plain text.")
    if text.count("\0", 0, _SAMPLE_CHARACTERS) > _MOST_NULS * min(len(text), _SAMPLE_CHARACTERS):
        raise InputError(f"{name} is not text, or is UTF-16 that is damaged or lacks its mark. Save it as UTF-8.")
    # One stray byte in a UTF-8 file, or a careless mail program, turns every "§" into "Â§".
    return fix_encoding(text)


def _is_binary(text: str) -> bool:
    sample = text[:_SAMPLE_CHARACTERS].encode(errors="replace")
    controls = len(sample) - len(sample.translate(None, _CONTROL_BYTES))
    return controls > _STRAY_CONTROLS + len(sample) // _BYTES_FOR_EACH_CONTROL


def require_size(characters: int, name: str, limit: int = MAX_CHARACTERS) -> None:
    """Refuse a text that is too long."""
    if characters > limit:
        raise InputError(f"{name} is over the limit of {limit:,} characters.")
