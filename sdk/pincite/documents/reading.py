"""Choose the reader for a file. Each is imported when it is needed: they are slow to load."""

import re
from functools import partial
from os import PathLike
from pathlib import Path

from pincite.common.archives import read_file
from pincite.common.decoding import decode, require_size
from pincite.documents.document import Document
from pincite.errors import InputError

MAX_FILE_BYTES = 300_000_000
MAX_NESTED_FILES = 10

_FORMATS = {
    ".pdf": "pdf",
    ".docx": "docx",
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".eml": "mail",
}
SUFFIXES = tuple(_FORMATS)

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = {
    b"{\\rtf": "an RTF file. Save it as DOCX",
    _COMPOUND_FILE: "an old Word file, or one with a password. Save it as DOCX, without a password",
    b"\xffWPC": "a WordPerfect file. Save it as DOCX or PDF",
}
_OPENING_BYTES = 64_000
_BEFORE_THE_OPENING = b"\xef\xbb\xbf\xff\xfe \t\r\n"  # byte-order marks and space
# A whole page, or a piece that was copied out of one.
_WEB_PAGE = re.compile(
    rb"(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+"
    rb"<(?:!doctype html|html|head|title|meta|link|style|script|body|main|header|article|section|div|center|table"
    rb"|h[1-6]|p|pre|blockquote|[ou]l|span|font|br|img|strong|em|[abiu])[\s/>]",
    re.IGNORECASE | re.DOTALL,
)
_HEADERS = re.compile(rb"(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
# A typed memo has "From:" and "To:" too, but none of these.
_MAIL_HEADER = re.compile(rb"^(?:mime-version|message-id|content-transfer-encoding):", re.IGNORECASE | re.MULTILINE)


def read_document(path: str | PathLike[str]) -> Document:
    """Read a PDF, DOCX, HTML, e-mail, Markdown or text file."""
    path = Path(path)
    return parse_document(read_file(path, MAX_FILE_BYTES), path.name)


def parse_document(data: bytes, name: str) -> Document:
    """Read a file's bytes. What they are counts for more than the ending of `name`."""
    return _parse(data, name, depth=0)


def _parse(data: bytes, name: str, depth: int) -> Document:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
    if depth > MAX_NESTED_FILES:
        raise InputError(f"{name} is inside more than {MAX_NESTED_FILES} messages, which is the limit.")
    if not data:
        raise InputError(f"{name} is empty.")
    document = _read(data, name, depth)
    require_size(len(document.text), name)
    if not document.paragraphs:
        raise InputError(document.unread or f"{name} is empty: it holds no text.")
    return document


def _read(data: bytes, name: str, depth: int) -> Document:
    match _format(data, name):
        case "pdf":
            from pincite.documents.pdf import read_pdf

            return read_pdf(data, name)
        case "docx":
            from pincite.documents.word import read_docx

            return read_docx(data, name)
        case "html":
            from pincite.documents.html import read_html

            return read_html(data, name)
        case "mail":
            from pincite.documents.mail import read_mail

            return read_mail(data, name, partial(_parse, depth=depth + 1))
        case "markdown":
            from pincite.documents.plain import read_markdown

            return read_markdown(decode(data, name), name)
        case _:
            from pincite.documents.plain import read_text

            return read_text(decode(data, name), name)


def _format(data: bytes, name: str) -> str:
    suffix = Path(name).suffix.lower()
    if suffix == ".msg" and data.startswith(_COMPOUND_FILE):
        raise InputError(f"{name} is an Outlook message. Save it as .eml or HTML.")
    opening = data[:_OPENING_BYTES].replace(b"\0", b"").lstrip(_BEFORE_THE_OPENING)
    for signature, advice in _OTHER_FORMATS.items():
        if data.startswith(signature) or opening.startswith(signature):
            raise InputError(f"{name} is {advice}.")
    if opening.startswith(b"%PDF-"):
        return "pdf"
    if data.startswith(b"PK\x03\x04"):
        return "docx"
    named = _FORMATS.get(suffix, "text")
    if named != "text":
        return named
    if _WEB_PAGE.match(opening):
        return "html"
    if opening.startswith(b"<?xml"):
        raise InputError(f"{name} is an XML file. Save it as DOCX, PDF or plain text.")
    headers = _HEADERS.match(opening)
    return "mail" if headers and _MAIL_HEADER.search(headers[0]) else "text"
