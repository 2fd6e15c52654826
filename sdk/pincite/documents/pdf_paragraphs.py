"""From a PDF's lines to paragraphs, block quotations and footnotes, joined across pages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from pincite.documents.document import Block, without_calls
from pincite.documents.pdf_lines import Line, Page
from pincite.text.furniture import ENDS_SENTENCE

_TYPED_RULE = re.compile(r"[_—–-]{6,}")
_TYPED_NOTE = re.compile(r"(\d{1,3}|\*{1,3})\.?\s+(?=[A-Z“\"(\[])")
_CONTINUED = re.compile(r"\((?:\.\s?)*(?:footnote )?cont(?:inued|[’']d)(?:\s?\.)*\)", re.IGNORECASE)
_HYPHENATED = re.compile(r"\b[a-z]+-[a-z]+")
# In points: how far apart two edges may be and still line up.
_SLACK = 6


@dataclass(frozen=True, repr=False)
class _Placed:
    line: Line
    page: int
    indent: float


def blocks_of(pages: list[Page]) -> Iterator[Block]:
    lines = [line for page in pages for line in page.lines]
    if not lines:
        return
    size = _commonest(round(line.size, 1) for line in lines for _ in range(len(line.text) // 20 + 1))
    margin = _margin(lines)
    compounds = {word for line in lines for word in _HYPHENATED.findall(line.text.lower())}
    body: list[_Placed] = []
    notes: list[_Placed] = []
    for page in pages:
        # Facing pages, and a separate opinion, can have a margin of their own.
        own = _margin(page.lines) if len(page.lines) > 12 else margin
        left = own if own < margin + 18 else margin
        cut = _first_note_line(page, left, size, bool(notes) and notes[-1].page == page.number - 1)
        for index, line in enumerate(page.lines):
            if line.text and not _TYPED_RULE.fullmatch(line.text) and not _CONTINUED.fullmatch(line.text):
                if index >= cut:
                    line = _labelled(line, notes, opens=index <= cut + 1)
                (body if index < cut else notes).append(_Placed(line, page.number, line.left - left))
    for group in _paragraphs(body):
        yield Block(_joined(group, compounds), group[0].page, set_off=_is_set_off(group))
    label = "footnote"
    for group in _paragraphs(notes):
        label = f"footnote {group[0].line.note}" if group[0].line.note else label
        yield Block(_joined(group, compounds), group[0].page, label, _is_set_off(group) and not group[0].line.note)


def _commonest(values: Iterable[float]) -> float:
    return next((value for value, _ in Counter(values).most_common(1)), 0)


def _margin(lines: list[Line]) -> float:
    lefts = sorted(line.left for line in lines)
    return lefts[len(lefts) // 7]


def _first_note_line(page: Page, margin: float, body_size: float, follows_notes: bool) -> int:
    lines = page.lines
    # An underline lies just beneath a line of text; the rule above footnotes lies between two.
    rules = [
        rule.height
        for rule in page.rules
        if abs(rule.left - margin) < 2 * _SLACK and not any(-5 < line.baseline - rule.height < 5 for line in lines)
    ]
    small_from = len(lines)
    while small_from and lines[small_from - 1].size < body_size - 0.7:
        small_from -= 1
    for index, (above, line) in enumerate(pairwise(lines), start=1):
        ruled = _TYPED_RULE.fullmatch(above.text) or any(line.baseline < rule < above.baseline for rule in rules)
        numbered = _TYPED_NOTE.match(line.text)
        if (ruled or index == small_from) and (follows_notes or numbered):
            # Near the top of the page, the rule is a running head's, and no note is carried over.
            if not numbered and not line.note and line.baseline > 0.8 * page.height:
                continue
            return index
        if line.note and above.baseline - line.baseline > 1.3 * line.size:
            return index
    return len(lines)


def _labelled(line: Line, earlier: list[_Placed], *, opens: bool) -> Line:
    """Give a footnote whose number is not raised its label, if the number is the one that is due."""
    typed = None if line.note else _TYPED_NOTE.match(line.text)
    if typed is None:
        return line
    last = next((placed.line.note for placed in reversed(earlier) if placed.line.note), None) or "0"
    if (last.isdecimal() and typed[1] == str(int(last) + 1)) or (opens and typed[1] in ("1", "*")):
        return replace(line, text=line.text[typed.end() :], note=typed[1])
    return line


def _paragraphs(lines: list[_Placed]) -> Iterator[list[_Placed]]:
    spacing = _commonest(round(a.line.baseline - b.line.baseline) for a, b in pairwise(lines) if a.page == b.page)
    group: list[_Placed] = []
    for placed in lines:
        if group and _opens_paragraph(placed, group, spacing):
            # A sentence that runs on at the margin began on the indented line above, after a heading or a quotation.
            runs_on = len(group) > 1 and _runs_on(group[-1], placed) and group[-1].line.text[0].isupper()
            yield group[:-1] if runs_on else group
            group = group[-1:] if runs_on else []
        group.append(placed)
    if group:
        yield group


def _is_closed(line: Line) -> bool:
    return ENDS_SENTENCE.search(without_calls(line.text)[-12:]) is not None


def _runs_on(first: _Placed, second: _Placed) -> bool:
    full = first.line.right + second.line.first_word_width > second.line.right
    return full and not _is_closed(first.line) and second.indent < _SLACK < first.indent


def _opens_paragraph(placed: _Placed, group: list[_Placed], spacing: float) -> bool:
    line, last = placed.line, group[-1]
    closed = _is_closed(last.line)
    shift = placed.indent - last.indent
    if line.note:
        return True
    if line.text[0].islower() and not closed and (abs(shift) < _SLACK or placed.page != last.page):
        return False
    if placed.page == last.page:
        if len(group) > 1 and group[-2].page == last.page:
            spacing = group[-2].line.baseline - last.line.baseline
        if last.line.baseline - line.baseline > 1.25 * max(spacing, line.size):
            return True
    widest = max(line.right, *(earlier.line.right for earlier in group[-3:]))
    room = widest - last.line.right - line.first_word_width
    if shift > _SLACK:  # unless it is a hanging indent
        return closed or len(group) > 1 or room > 3 * line.size
    if shift < -_SLACK and len(group) > 1:
        return True
    return room > (2 if closed else 12) * line.size


def _is_set_off(group: list[_Placed]) -> bool:
    indents = [placed.indent for placed in group[1:]]
    flush = bool(indents) and max(indents) - min(indents) < _SLACK and group[0].indent > min(indents) - _SLACK
    return flush and min(indents) > 2 * _SLACK


def _joined(group: list[_Placed], compounds: set[str]) -> str:
    pieces = [group[0].line.text]
    for placed in group[1:]:
        text = placed.line.text
        head, tail = re.search(r"([A-Za-z]+)[-\xad]$", pieces[-1]), re.match(r"[a-z]+", text)
        if head and tail and f"{head[1].lower()}-{tail[0]}" not in compounds:
            pieces[-1] = pieces[-1][:-1]
        elif not re.search(r"\S[-–—]$", pieces[-1]):
            pieces.append(" ")
        pieces.append(text)
    return "".join(pieces)
