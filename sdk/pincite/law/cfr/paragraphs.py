"""Recover a regulation's tree. Its publisher marks only flat paragraphs, and sets the deepest labels in italics."""

import re
from collections.abc import Iterator

from pincite.law.subdivisions import Subdivision, subdivisions
from pincite.law.uslm import Element

_NOT_THE_LAW = {"HEAD", "CITA", "AUTH", "SECAUTH", "SOURCE", "APPRO", "EDNOTE", "EFFDNOT", "FTNT", "XREF", "FTREF"}
_CELLS = {"TD", "TH", "ENT"}
_LINE = re.compile(r"P|FP.*|HD\d?|HED|PSPACE|TR|ROW|TTITLE")
# Control codes, which XML cannot hold, stand for the ends of italics until the offsets are known.
_OPEN = "\x0e"
_CLOSE = "\x0f"
_LABEL = rf"\({_OPEN}?\w{{1,4}}{_CLOSE}?\)"
# A heading in italics may run straight into the next label: "(b) Methods—(1) General. The agency ...".
_RUN_IN_HEADING = re.compile(rf"(?:{_LABEL})+(?: ?{_OPEN}[^{_CLOSE}]+{_CLOSE}[.:]? ?—? ?| )(?={_LABEL})")


def outline_of(section: Element) -> tuple[str, list[Subdivision]]:
    """Return a section's text, with a line for each paragraph, and its tree."""
    lines = []
    masked_lines = []
    for child in section:
        for line in _lines(child):
            lines.append(line)
            # The labels in an example, a form or a table are not the section's.
            masked_lines.append(line if child.tag == "P" else line.replace("(", " ", 1))
    masked, italic = _without_codes("\n".join(masked_lines))
    text, _ = _without_codes("\n".join(lines))
    return text, subdivisions(masked, italic)


def _lines(element: Element) -> Iterator[str]:
    if element.tag in _NOT_THE_LAW:
        return
    if not _LINE.fullmatch(str(element.tag)) and any(_LINE.fullmatch(str(inner.tag)) for inner in element.iter()):
        for child in element:
            yield from _lines(child)
        return
    line = " ".join("".join(_words(element)).split())
    while heading := _RUN_IN_HEADING.match(line):
        yield heading[0].rstrip()
        line = line[heading.end() :]
    if line.strip(f"{_OPEN}{_CLOSE} "):
        yield line


def _words(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        following = child.getnext()
        is_footnote_call = child.tag == "SU" and following is not None and following.tag == "FTREF"
        if child.tag == "I" or (child.tag == "E" and child.get("T") == "03"):
            words = "".join(_words(child))
            # Spaces stay outside, so that runs of them can be made one.
            yield re.sub(r"(?s)\S(?:.*\S)?", lambda inside: _OPEN + inside[0] + _CLOSE, words)
        elif child.tag not in _NOT_THE_LAW and not is_footnote_call:
            yield from _words(child)
        if child.tag in _CELLS:
            yield " "
        yield child.tail or ""


def _without_codes(marked: str) -> tuple[str, set[int]]:
    """The plain text, and the offset at which each run of italics starts."""
    pieces = marked.replace(_CLOSE, "").split(_OPEN)
    starts = set()
    offset = 0
    for piece in pieces[:-1]:
        offset += len(piece)
        starts.add(offset)
    return "".join(pieces), starts
