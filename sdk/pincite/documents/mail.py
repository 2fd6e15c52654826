"""An e-mail: its subject, its text, and each attachment that can be read."""

import codecs
import email
import email.errors
import email.policy
import mimetypes
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from email.message import Message
from functools import partial
from itertools import groupby
from typing import cast

from pincite.common.decoding import decode, require_size
from pincite.documents.document import Block, Document
from pincite.documents.html import read_html
from pincite.documents.plain import text_blocks
from pincite.errors import InputError
from pincite.text.cleaning import printable

MAX_PARTS = 1000
MAX_DEPTH = 50
MAX_HEADER_CHARACTERS = 5000

ReadFile = Callable[[bytes, str], Document]
"""From an attachment's bytes and name."""

# A picture in the text that is smaller than this is a logo in a signature, and no page of a document.
_LARGEST_LOGO_BYTES = 30_000
_LONGEST_FILE_NAME = 200
_SIGNATURES = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature", "vcard", "x-vcard")
_ENCRYPTED = ("pkcs7-mime", "x-pkcs7-mime", "encrypted")
_CUT_OFF = (email.errors.CloseBoundaryNotFoundDefect, email.errors.InvalidBase64PaddingDefect)
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SPACE_ON_A_BLANK_LINE = re.compile(rb"^[ \t]+(?=\r?$)", re.MULTILINE)
_REPLY_MARKS = re.compile(r"(?:> ?)*")


def read_mail(data: bytes, name: str, read_file: ReadFile) -> Document:
    """What could not be read is named in the document's `unread`."""
    if data.startswith(_BYTE_ORDER_MARKS):  # it was saved from an editor
        data = decode(data, name, limit=len(data)).encode()
    # The line that ends the headers must be quite empty, or the parser takes it for more of the last one.
    data = _SPACE_ON_A_BLANK_LINE.sub(b"", data.lstrip())
    policy = email.policy.default.clone(header_factory=partial(_parse_header, name))
    reader = _Reader(name, read_file)
    try:
        reader.read_message(email.message_from_bytes(data, policy=policy), depth=0)
    except RecursionError:
        raise InputError(f"{name} is nested more than {MAX_DEPTH} deep, which is the limit.") from None
    except (email.errors.MessageError, ValueError, LookupError, AttributeError):
        # The standard library raises all of these on a malformed header.
        raise InputError(f"{name} is damaged: its headers cannot be read.") from None
    unread = f"Not all of {name} was read. {' '.join(reader.unread)}" if reader.unread else None
    return Document.joined(name, reader.documents, unread)


class _Reader:
    def __init__(self, name: str, read_file: ReadFile) -> None:
        self._name = name
        self._read_file = read_file
        self._parts = 0
        self._characters = 0
        self.documents: list[Document] = []
        self.unread: list[str] = []

    def read_message(self, message: Message, depth: int) -> None:
        self._add(Document.of(self._name, [Block(str(message.get("Subject", "")))]))
        self._read_part(message, depth)

    def _read_part(self, part: Message, depth: int) -> None:
        self._parts += 1
        if depth > MAX_DEPTH:
            raise RecursionError
        if self._parts > MAX_PARTS:
            raise InputError(f"{self._name} is over the limit of {MAX_PARTS:,} parts.")
        if part.get_content_subtype() in _ENCRYPTED:
            raise InputError(f"{self._name} is encrypted or sealed. Open it in your mail program, and save its text.")
        if part.get_content_type() == "message/rfc822":
            for message in _children(part):
                self.read_message(message, depth + 1)
        elif part.is_multipart():
            for child in _shown_children(part):
                self._read_part(child, depth + 1)
        elif part.get_content_maintype() == "multipart":
            raise InputError(f"{self._name} is damaged or cut off: its parts cannot be found.")
        elif _is_body(part):
            self._add(_body(part, self._name))
        else:
            self._read_attachment(part)
        if any(isinstance(defect, _CUT_OFF) for defect in part.defects) and "It is cut off." not in self.unread:
            self.unread.append("It is cut off.")

    def _read_attachment(self, part: Message) -> None:
        name = _file_name(part)
        try:
            data = _content(part, name)
            if _is_decoration(part, data):
                return
            if part.get_content_maintype() in ("image", "audio", "video"):
                raise InputError(f"{name} is a picture or a recording.")
            document = self._read_file(data, name)
        except InputError as error:
            self.unread.append(f"The attachment {error}")
            return
        if document.unread:
            self.unread.append(document.unread)
        if document.is_plain:
            document = Document.of(name, document.blocks())
        paragraphs = (replace(paragraph, attachment=paragraph.attachment or name) for paragraph in document.paragraphs)
        self._add(replace(document, paragraphs=tuple(paragraphs)))

    def _add(self, document: Document) -> None:
        self._characters += len(document.text)
        require_size(self._characters, self._name)
        self.documents.append(document)


def _parse_header(file_name: str, header: str, value: str) -> str:
    """Only the headers that are used are parsed, so a long list of recipients is no fault."""
    if len(value) > MAX_HEADER_CHARACTERS:
        raise InputError(f"{file_name} has a header over the limit of {MAX_HEADER_CHARACTERS:,} characters.")
    return cast(str, email.policy.default.header_factory(header, value))


def _children(part: Message) -> list[Message]:
    return cast(list[Message], part.get_payload()) if part.is_multipart() else []


def _shown_children(part: Message) -> list[Message]:
    """Of alternative versions of the text, only the richest, since plain text has no layout. Any may be a stub."""
    children = _children(part)
    if part.get_content_subtype() != "alternative":
        return children
    versions = [child for child in children if child.is_multipart() or _is_body(child)]
    filled = [version for version in versions if version.is_multipart() or str(version.get_payload()).strip()]
    # Markup makes a version longer, so a rich one that is far shorter than another has left text out.
    least = max(map(_size, filled), default=0) / 2
    rich = [version for version in filled if version.get_content_type() != "text/plain" and _size(version) >= least]
    others = [child for child in children if child not in versions]
    return (rich or sorted(filled, key=_size))[-1:] + others


def _size(part: Message) -> int:
    return sum(len(str(inner.get_payload())) for inner in part.walk() if not inner.is_multipart())


def _is_body(part: Message) -> bool:
    is_attached = part.get_content_disposition() == "attachment" or part.get_filename() is not None
    return part.get_content_type() in ("text/plain", "text/html") and not is_attached


def _is_decoration(part: Message, data: bytes) -> bool:
    is_in_the_text = part.get_content_maintype() == "image" and "Content-ID" in part
    return part.get_content_subtype() in _SIGNATURES or (is_in_the_text and len(data) < _LARGEST_LOGO_BYTES)


def _file_name(part: Message) -> str:
    unnamed = "unnamed" + (mimetypes.guess_extension(part.get_content_type()) or "")
    return " ".join(printable(part.get_filename() or "").split())[-_LONGEST_FILE_NAME:] or unnamed


def _content(part: Message, name: str) -> bytes:
    if transfer_encoding := part.get("Content-Transfer-Encoding"):  # with a space after it, nothing would be decoded
        part.replace_header("Content-Transfer-Encoding", str(transfer_encoding).strip())
    data = cast(bytes | None, part.get_payload(decode=True)) or b""
    # The library then hands back the base64 itself.
    if any(isinstance(defect, email.errors.InvalidBase64LengthDefect) for defect in part.defects):
        raise InputError(f"{name} is damaged or cut off.")
    return data


def _body(part: Message, name: str) -> Document:
    data = _content(part, name)
    charset = part.get_content_charset()
    if part.get_content_subtype() == "html":
        return read_html(data, name, charset)
    lines = decode(data, name, charset=charset).splitlines()
    blocks = []
    for _, message in groupby(lines, _reply_depth):
        unmarked = (line[_reply_marks(line) :] for line in message)
        blocks += text_blocks("".join(_line_ends(unmarked, part)))
    return Document.of(name, blocks)


def _line_ends(lines: Iterator[str], part: Message) -> Iterator[str]:
    """The lines with their ends. In flowed text, a line that ends in a space goes on in the next (RFC 3676)."""
    is_flowed = str(part.get_param("format", "")).lower() == "flowed"
    deletes_space = str(part.get_param("delsp", "")).lower() == "yes"
    for line in lines:
        if is_flowed:
            line = line.removeprefix(" ")
        if is_flowed and line.endswith(" ") and line.strip() and line != "-- ":
            yield line[:-1] if deletes_space else line
        else:
            yield line + "\n"


def _reply_marks(line: str) -> int:
    """How many characters at a line's start only mark it as part of an earlier message."""
    marks = _REPLY_MARKS.match(line)
    return marks.end() if marks else 0


def _reply_depth(line: str) -> int:
    return line.count(">", 0, _reply_marks(line))
