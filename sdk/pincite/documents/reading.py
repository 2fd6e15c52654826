"""Choose the reader for a file. Each is imported when it is needed: they are slow to load."""

from os import PathLike
from pathlib import Path

from pincite.archives import read_file
from pincite.documents.document import Document
from pincite.errors import InputError

MAX_FILE_BYTES = 300_000_000
MAX_CHARACTERS = 5_000_000
SUFFIXES = (".pdf", ".docx", ".txt", ".md", ".markdown")

_OTHER_FORMATS = {
    b"{\\rtf": "an RTF file. Save it as DOCX",
    b"\xd0\xcf\x11\xe0": "an old Word file, or one with a password. Save it as DOCX, without a password",
    b"\xffWPC": "a WordPerfect file. Save it as DOCX or PDF",
}
_CONTROL_BYTES = bytes(range(1, 8)) + bytes(range(14, 27))


def read_document(path: str | PathLike[str]) -> Document:
    path = Path(path)
    return parse_document(read_file(path, MAX_FILE_BYTES), path.name)


def parse_document(data: bytes, name: str) -> Document:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
    if not data:
        raise InputError(f"{name} is empty.")
    for signature, advice in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {advice}.")
    suffix = Path(name).suffix.lower()
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        from pincite.documents.pdf import read_pdf

        document = read_pdf(data, name)
    elif suffix == ".docx" or data.startswith(b"PK\x03\x04"):
        from pincite.documents.word import read_docx

        document = read_docx(data, name)
    else:
        from pincite.documents.plain import read_markdown, read_text

        document = (read_markdown if suffix in (".md", ".markdown") else read_text)(decode(data, name), name)
    _require_size(len(document.text), name)
    if not document.paragraphs:
        raise InputError(f"{name} is empty: it holds no text.")
    return document


def decode(data: bytes, name: str) -> str:
    """Text as editors save it: UTF-8, UTF-16 with a byte-order mark, or Windows-1252."""
    from bs4.dammit import UnicodeDammit

    _require_size(len(data) // 4, name)
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    _require_size(len(text), name)
    sample = text[:4096].encode(errors="replace")
    if len(sample) - len(sample.translate(None, _CONTROL_BYTES)) > 2 + len(sample) // 50:
        raise InputError(f"{name} is not text. Pincite reads PDF, DOCX, Markdown and plain text.")
    return text


def _require_size(characters: int, name: str) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(f"{name} is over the limit of {MAX_CHARACTERS:,} characters.")
