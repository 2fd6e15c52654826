"""DOCX, read as with every tracked change accepted."""

import io
import zipfile
from collections.abc import Iterator
from posixpath import join, normpath

from lxml import etree

from pincite.archives import XML_OPTIONS, local_name, open_zip, xml_errors, xml_root
from pincite.documents.document import Block, Document, call_to
from pincite.errors import InputError

MAX_EXPANDED_BYTES = 1_000_000_000
MAX_PART_BYTES = 150_000_000

_Element = etree._Element
# Fallback repeats a text box for older programs.
_LEFT_OUT = {"del", "moveFrom", "Fallback", "pPr", "rPr"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_LEAST_INDENT_TWIPS = 360


def read_docx(data: bytes, name: str) -> Document:
    with open_zip(io.BytesIO(data), name, MAX_EXPANDED_BYTES) as archive:
        main = _related(archive, "_rels/.rels", "", name).get("officeDocument", "word/document.xml")
        body = _part(archive, main, name)
        if body is None or local_name(body) != "document":
            raise InputError(f"{name} is not a Word document. Pincite reads PDF, DOCX, Markdown and plain text.")
        folder, _, file = main.rpartition("/")
        related = _related(archive, join(folder, "_rels", f"{file}.rels"), folder, name)
        parts = {
            kind: _part(archive, related.get(kind, f"word/{kind}.xml"), name)
            for kind in ("styles", "footnotes", "endnotes")
        }
    if body.find(".//{*}altChunk") is not None:
        raise InputError(f"{name} holds an embedded file that Word has not yet merged. Open it in Word and save it.")
    reader = _Reader(parts["styles"])
    blocks = list(reader.blocks(body))
    for kind, called in reader.called.items():
        part = parts[f"{kind}s"]
        notes = {} if part is None else {_attribute(note, "id"): note for note in part}
        # A note whose call was deleted is deleted too.
        for note, number in list(called.items()):
            if note in notes:
                blocks += reader.blocks(notes[note], f"{kind} {number}")
    return Document.of(name, blocks)


class _Reader:
    def __init__(self, styles: _Element | None) -> None:
        self._styles = {} if styles is None else {_attribute(style, "styleId"): style for style in styles}
        self.called: dict[str, dict[str, int]] = {"footnote": {}, "endnote": {}}

    def blocks(self, parent: _Element, note: str | None = None) -> Iterator[Block]:
        pieces: list[str] = []
        for paragraph in _paragraphs(parent):
            pieces += self._pieces(paragraph)
            # Deleting a paragraph mark joins the paragraph to the next.
            if all(paragraph.find(f"{{*}}pPr/{{*}}rPr/{{*}}{mark}") is None for mark in ("del", "moveFrom")):
                yield Block("".join(pieces), footnote=note, set_off=self._is_set_off(paragraph))
                pieces = []
        yield Block("".join(pieces), footnote=note)

    def _pieces(self, element: _Element) -> Iterator[str]:
        for child in element:
            tag = local_name(child)
            if tag == "t":
                yield child.text or ""
            elif tag in _CHARACTERS:
                yield _CHARACTERS[tag]
            elif tag == "sym" and _attribute(child, "char").upper() in ("00A7", "F0A7"):
                yield "§"
            elif tag in ("footnoteReference", "endnoteReference"):
                kind = tag.removesuffix("Reference")
                number = self.called[kind].setdefault(_attribute(child, "id"), len(self.called[kind]) + 1)
                yield call_to(f"{kind} {number}")
            elif tag != "p" and tag not in _LEFT_OUT and not _is_hidden(child):
                yield from self._pieces(child)

    def _is_set_off(self, paragraph: _Element) -> bool:
        style_id = _attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
        if "quot" in style_id.lower() or "block" in style_id.lower():
            return True
        owners = [paragraph, *([self._styles[style_id]] if style_id and style_id in self._styles else [])]
        if any(owner.find(f"{{*}}pPr/{{*}}{tag}") is not None for owner in owners for tag in ("numPr", "outlineLvl")):
            return False
        indent = next((found for owner in owners if (found := owner.find("{*}pPr/{*}ind")) is not None), None)
        left = _attribute(indent, "left") or _attribute(indent, "start")
        return left.isdecimal() and int(left[:9]) >= _LEAST_INDENT_TWIPS and not _attribute(indent, "hanging")


def _paragraphs(element: _Element) -> Iterator[_Element]:
    """Those in tables and text boxes too."""
    for child in element:
        tag = local_name(child)
        if tag == "p":
            yield child
        if tag not in _LEFT_OUT and len(child):
            yield from _paragraphs(child)


def _is_hidden(run: _Element) -> bool:
    vanish = run.find("{*}rPr/{*}vanish")
    return vanish is not None and _attribute(vanish, "val") not in ("0", "false", "off")


def _attribute(element: _Element | None, name: str) -> str:
    return "" if element is None else element.get(etree.QName(etree.QName(element).namespace, name).text, "")


def _related(archive: zipfile.ZipFile, path: str, folder: str, name: str) -> dict[str, str]:
    relationships = _part(archive, path, name)
    return {
        entry.get("Type", "").rpartition("/")[2]: normpath(join(folder, entry.get("Target", ""))).lstrip("/")
        for entry in ([] if relationships is None else relationships)
    }


def _part(archive: zipfile.ZipFile, path: str, name: str) -> _Element | None:
    if path not in archive.namelist():
        return None
    if archive.getinfo(path).file_size > MAX_PART_BYTES:
        raise InputError(f"{name} expands past the limit of {MAX_PART_BYTES // 10**6} MB of text and formatting.")
    with archive.open(path) as file, xml_errors(name):
        xml_root(file, name)
        root: _Element = etree.parse(file, etree.XMLParser(**XML_OPTIONS)).getroot()
    return root
