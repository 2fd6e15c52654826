"""Part each frame's footnotes from its body."""

import re
from dataclasses import replace

from pincite.documents.pdf.page import SLACK, Frame, Line, usual_size

_TYPED_RULE = re.compile(r"[_—–-]{6,}")
# A number before a code or a reporter is a title or a volume.
_TYPED_NOTE = re.compile(r"(\d{1,3}|\*{1,3})\.? ?(?=[A-Z“\"(\[])(?!U\.S\.C|C\.F\.R|U\.S\. \d|F\. ?(?:\d|Supp)|S\. ?Ct)")
_CONTINUED = re.compile(r"\((?:\.\s?)*(?:footnote )?cont(?:inued|[’']d)(?:\s?\.)*\)", re.IGNORECASE)
_DEEPEST_RULE_INDENT = 24
_UNDERLINE_REACH = 5
_SMALLER = 0.7  # in points
_HEAD_SHARE = 0.8  # of the page's height


def body_and_notes(frames: list[Frame]) -> tuple[list[Frame], list[Frame]]:
    """The frames of the body, and those of the notes. A note's first line carries its number."""
    body_size = usual_size(line for frame in frames for line in frame.lines)
    body: list[Frame] = []
    notes: list[Frame] = []
    last_number = 0
    for frame in frames:
        carried = None
        if notes and frame.page.number - notes[-1].page.number <= 1:
            carried = notes[-1].lines[-1]
        cut = _first_note_line(frame, body_size, carried)
        if lines := _worded(frame.lines[:cut]):
            body.append(replace(frame, lines=lines))
        if lines := _worded(frame.lines[cut:]):
            lines, last_number = _numbered(lines, last_number)
            notes.append(replace(frame, lines=lines))
    return body, notes


def _worded(lines: list[Line]) -> list[Line]:
    """The lines without typed rules and "(continued...)". A number on a line of its own passes to the next."""
    kept = []
    note = None
    for line in lines:
        if not line.text:
            note = line.note
        elif not _TYPED_RULE.fullmatch(line.text) and not _CONTINUED.fullmatch(line.text):
            kept.append(replace(line, note=note) if note else line)
            note = None
    return kept


def _first_note_line(frame: Frame, body_size: float, carried: Line | None) -> int:
    """Where the notes start. `carried` is the last line of notes just before, which could go on here."""
    lines = frame.lines
    ruled = _lines_under_a_rule(frame)
    small_from = len(lines)
    while small_from and lines[small_from - 1].size < body_size - _SMALLER:
        small_from -= 1
    last_opening = max((index for index, line in enumerate(lines) if line.note), default=-1)

    for index, line in enumerate(lines):
        is_low = line.baseline < _HEAD_SHARE * frame.page.height
        if line.note and (index > 0 or is_low):
            return index
        is_small = index > 0 and index == small_from
        if index not in ruled and not is_small:
            continue
        if _TYPED_NOTE.match(line.text) and (is_low or index > 0):
            return index
        # Near the top of the page, the rule is a running head's.
        if carried is None or not is_low:
            continue
        # Small type alone may be a quotation, and a table or a signature has rules too.
        has_sole_rule = ruled == {index} and (index > 0 or small_from == 0)
        if has_sole_rule or not carried.ends_sentence or (is_small and index < last_opening):
            return index
    return len(lines)


def _lines_under_a_rule(frame: Frame) -> set[int]:
    """An underline lies just beneath a line of text. The rule above footnotes lies between two."""
    heights = {
        round(rule.height) for rule in frame.page.rules if -2 * SLACK < rule.left - frame.left < _DEEPEST_RULE_INDENT
    }
    ruled = set()
    for index, line in enumerate(frame.lines):
        ceiling = line.baseline + 3 * line.size
        if index:
            above = frame.lines[index - 1]
            ceiling = min(above.baseline, frame.page.height) - _UNDERLINE_REACH
            if _TYPED_RULE.fullmatch(above.text):
                ruled.add(index)
        if any(line.baseline + _UNDERLINE_REACH <= height <= ceiling for height in heights):
            ruled.add(index)
    return ruled


def _numbered(lines: list[Line], last_number: int) -> tuple[list[Line], int]:
    """Take a number that is not raised for a note's, if it is the one that is due. Also return the last number."""
    numbered: list[Line] = []
    for line in lines:
        typed = None if line.note else _TYPED_NOTE.match(line.text)
        if typed:
            starts_afresh = not numbered and typed[1] in ("1", "*")
            if starts_afresh or typed[1] == str(last_number + 1):
                line = replace(line, text=line.text[typed.end() :], note=typed[1])
        if line.note and line.note.isdecimal():
            last_number = int(line.note)
        numbered.append(line)
    return numbered, last_number
