"""Group lines into paragraphs, across columns and pages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pincite.documents.pdf.contents import entries_of
from pincite.documents.pdf.page import SLACK, Frame, Line, commonest, is_prose, usual_spacing

LIST_MARKER = re.compile(r"(?:\(\w{1,4}\)|\d{1,3}\.|[A-Za-z]\.|[IVX]{1,5}\.|[•▪●◦\ufffd]) ")
_OMISSION = re.compile(r"[.*…][.*… ]*")

# Room left at the end of a line, in multiples of the type's size.
_SOME_ROOM = 2.5
_MUCH_ROOM = 12

_WIDE_GAP = 1.25  # times the spacing so far
_DOUBLE_SPACING = 2  # times the type's size
_OTHER_SIZE = 1.25
_OTHER_WIDTH = 30  # in points
_TOP_QUARTER = 0.75  # of the page's height


@dataclass(frozen=True, repr=False)
class PlacedLine:
    """A line, measured from the left margin of its frame."""

    line: Line
    frame: Frame
    entry: Line | None
    """In a table of contents or authorities, the first line of its entry."""

    @property
    def indent(self) -> float:
        """Where it starts."""
        return self.line.left - self.frame.left

    @property
    def reach(self) -> float:
        """Where it ends."""
        return self.line.right - self.frame.left

    @property
    def frame_width(self) -> float:
        """Where a full line ends."""
        return self.frame.right - self.frame.left


def paragraphs_of(frames: list[Frame]) -> Iterator[list[PlacedLine]]:
    """Each paragraph's lines."""
    spacing = usual_spacing(frame.lines for frame in frames)
    paragraph: list[PlacedLine] = []
    for placed in _placed_lines(frames):
        if paragraph and _opens_paragraph(placed, paragraph, spacing):
            # A sentence that runs on at the margin began on the indented line above, after a heading or a quotation.
            if len(paragraph) > 1 and _is_first_line(paragraph[-1], placed):
                yield paragraph[:-1]
                paragraph = paragraph[-1:]
            else:
                yield paragraph
                paragraph = []
        paragraph.append(placed)
    if paragraph:
        yield paragraph


def first_line_indent(paragraphs: list[list[PlacedLine]]) -> float:
    """How far an ordinary paragraph's first line is indented."""
    openings = (lines[:2] for lines in paragraphs if len(lines) > 1)
    return commonest(round(first.indent) for first, second in openings if second.indent < SLACK < first.indent)


def _placed_lines(frames: list[Frame]) -> Iterator[PlacedLine]:
    for frame in frames:
        entries = {line: entry[0] for entry in entries_of(frame) for line in entry}
        for line in frame.lines:
            yield PlacedLine(line, frame, entries.get(line))


def _is_first_line(first: PlacedLine, second: PlacedLine) -> bool:
    if first.entry or second.entry or second.line.note or first.line.text[0].islower():
        return False
    is_full = first.reach + second.line.first_word_width > max(second.reach, first.frame_width - 4 * SLACK)
    return is_full and not first.line.ends_sentence and second.indent < SLACK < first.indent


def _opens_paragraph(placed: PlacedLine, paragraph: list[PlacedLine], spacing: float) -> bool:
    last = paragraph[-1]
    if placed.entry or last.entry:
        return placed.entry is not last.entry
    # No sentence is carried over a page that was not read.
    if placed.line.note or placed.frame.page.number > last.frame.page.number + 1:
        return True
    if _goes_on_with_sentence(placed, last) or (_OMISSION.fullmatch(placed.line.text) and last.indent > SLACK):
        return False
    if _ends_page_early(placed, last) or _starts_exhibit(placed, last) or _starts_or_ends_columns(placed, last):
        return True
    if _changes_type(placed.line, last.line) or _follows_gap(placed, paragraph, spacing):
        return True
    return _is_parted_by_shape(placed, paragraph)


def _goes_on_with_sentence(placed: PlacedLine, last: PlacedLine) -> bool:
    starts_midway = placed.line.text[0].islower() and not LIST_MARKER.match(placed.line.text)
    if last.line.ends_sentence or not starts_midway or last.line.text.endswith((";", "; and", "; or")):
        return False
    return abs(placed.indent - last.indent) < SLACK


def _ends_page_early(placed: PlacedLine, last: PlacedLine) -> bool:
    page = last.frame.page
    return placed.frame.page is not page and last.line.ends_sentence and last.line.baseline > _TOP_QUARTER * page.height


def _starts_exhibit(placed: PlacedLine, last: PlacedLine) -> bool:
    """Whether a capital opens a page that is set to another width than the page before."""
    if placed.frame.page is last.frame.page or placed.frame.column or last.frame.column:
        return False
    has_moved = abs(placed.frame.left - last.frame.left) > SLACK
    return has_moved and abs(placed.frame_width - last.frame_width) > _OTHER_WIDTH and placed.line.text[0].isupper()


def _starts_or_ends_columns(placed: PlacedLine, last: PlacedLine) -> bool:
    return placed.frame.page is last.frame.page and bool(placed.frame.column) != bool(last.frame.column)


def _changes_type(line: Line, last: Line) -> bool:
    """A heading is bolder or larger than its neighbours. So is a line of emphasis, which reads as prose."""
    if is_prose(last.text) and not last.ends_sentence:
        return False
    if line.text[0].islower():
        return False
    is_resized = max(line.size, last.size) > _OTHER_SIZE * min(line.size, last.size)
    return is_resized or line.is_bold != last.is_bold


def _follows_gap(placed: PlacedLine, paragraph: list[PlacedLine], spacing: float) -> bool:
    last = paragraph[-1]
    if placed.frame is not last.frame:
        return False
    drop = last.line.baseline - placed.line.baseline
    # The next cell of a table or a caption starts further up.
    if drop < -placed.line.size / 2:
        return True
    if len(paragraph) > 1 and paragraph[-2].frame is last.frame:
        spacing = paragraph[-2].line.baseline - last.line.baseline
    elif last.frame.spacing:
        spacing = last.frame.spacing
    elif placed.indent < SLACK < last.indent and is_prose(last.line.text):
        spacing = max(spacing, _DOUBLE_SPACING * last.line.size)
    return drop > _WIDE_GAP * max(spacing, placed.line.size)


def _is_parted_by_shape(placed: PlacedLine, paragraph: list[PlacedLine]) -> bool:
    """Whether the indent changes, or the last line stopped although this one's first word had room on it."""
    last = paragraph[-1]
    closed = last.line.ends_sentence
    shift = placed.indent - last.indent
    widest = max(placed.reach, *(earlier.reach for earlier in paragraph[-3:]))
    # A paragraph of one line shows no width of its own.
    if len(paragraph) == 1 and placed.indent < SLACK and (closed or not is_prose(last.line.text)):
        widest = max(widest, last.frame_width)
    elif len(paragraph) == 1 and closed:
        # It could be a quotation, which is indented on the right too.
        widest = max(widest, last.frame_width - 2 * max(last.indent, placed.indent))
    room = (widest - last.reach - placed.line.first_word_width) / placed.line.size

    if placed.frame is not last.frame and placed.line.text[0].islower() and not closed:
        # The margin is less sure than the sentence. Only a quotation after a short line is a new paragraph.
        return shift > SLACK and room > _SOME_ROOM
    if shift > SLACK:
        is_hanging = len(paragraph) == 1 and room < _SOME_ROOM
        return not is_hanging or (closed and not LIST_MARKER.match(last.line.text))
    if shift < -SLACK and len(paragraph) > 1:
        return True
    # A citation after a quotation's last sentence must stay with it, however ragged the lines are.
    if closed and _is_runover_of_indented(placed, paragraph) and placed.line.text[0].isdigit():
        return room > _MUCH_ROOM
    is_heading = len(paragraph) == 1 and last.line.is_bold and last.line.text.isupper()
    return room > (_SOME_ROOM if closed or is_heading else _MUCH_ROOM)


def _is_runover_of_indented(placed: PlacedLine, paragraph: list[PlacedLine]) -> bool:
    """Where paragraphs open with an indent, a line at the margin is not likely to open one."""
    return placed.indent < SLACK < paragraph[0].indent
