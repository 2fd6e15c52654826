"""From paragraphs of lines to blocks of text: join the lines, and say which are block quotations."""

import re
from collections.abc import Iterator
from itertools import pairwise

from pincite.documents.document import Block, without_calls
from pincite.documents.pdf.footnotes import body_and_notes
from pincite.documents.pdf.page import SLACK, Frame, Line, is_prose
from pincite.documents.pdf.paragraphs import LIST_MARKER, PlacedLine, first_line_indent, paragraphs_of

_COMPOUND = re.compile(r"\b[a-z]+-[a-z]+")
_BROKEN_WORD = re.compile(r"\b([A-Za-z]+)[-\xad]$")
_WORD_START = re.compile(r"[a-z]+")
_ENDS_IN_DASH = re.compile(r"\S[-–—]$")
_SUBDIVISION = re.compile(r"\((?:\d{1,2}|[A-Za-z]|[ivx]{2,4})\)")
_ENDS_IN_SUBDIVISION = re.compile(rf"\d[a-z]{{0,2}}(?:{_SUBDIVISION.pattern})+$")
_LONGEST_ENDING = 24
_ANNOUNCES = (":", "—", "--")
_UNFINISHED = (":", ";", ",", " and", " or")

_HALF_AN_INCH = 36
_LEAST_INDENT = 2 * SLACK
# Shares of the frame's width. A signature block stands further in, and its lines are shorter.
_DEEPEST_INDENT = 0.36
_NARROWEST_QUOTATION = 0.4
_FEWEST_WORDS = 4


def blocks_of(frames: list[Frame]) -> Iterator[Block]:
    """The body's paragraphs, then those of the footnotes."""
    lines = (line for frame in frames for line in frame.lines)
    compounds = {word for line in lines for word in _COMPOUND.findall(line.text.lower())}
    body, notes = body_and_notes(frames)
    for paragraph, set_off in _with_set_off(list(paragraphs_of(body))):
        text = joined([placed.line for placed in paragraph], compounds)
        yield Block(text, paragraph[0].frame.page.number, set_off=set_off)
    label = "footnote"
    for paragraph, set_off in _with_set_off(list(paragraphs_of(notes))):
        if paragraph[0].line.note:
            label = f"footnote {paragraph[0].line.note}"
        text = joined([placed.line for placed in paragraph], compounds)
        yield Block(text, paragraph[0].frame.page.number, label, set_off)


def joined(lines: list[Line], compounds: set[str]) -> str:
    """The lines as one text. A hyphen at a line's end stays if the document spells the word so elsewhere."""
    pieces = [lines[0].text]
    for line in lines[1:]:
        head = _BROKEN_WORD.search(pieces[-1])
        tail = _WORD_START.match(line.text)
        if head and tail and f"{head[1].lower()}-{tail[0]}" not in compounds:
            pieces[-1] = pieces[-1][:-1]
        elif not _is_broken_without_space(pieces[-1], line.text):
            pieces.append(" ")
        pieces.append(line.text)
    return "".join(pieces)


def _is_broken_without_space(above: str, below: str) -> bool:
    """Word processors break a line after a dash, and between the subdivisions of "§ 1692e(2)(A)"."""
    ending = above[-_LONGEST_ENDING:]
    return bool(_ENDS_IN_DASH.search(ending) or (_ENDS_IN_SUBDIVISION.search(ending) and _SUBDIVISION.match(below)))


def _with_set_off(paragraphs: list[list[PlacedLine]]) -> Iterator[tuple[list[PlacedLine], bool]]:
    usual_indent = first_line_indent(paragraphs) or _HALF_AN_INCH
    set_off = False
    for index, paragraph in enumerate(paragraphs):
        in_quotation = set_off
        lead_in = without_calls(paragraphs[index - 1][-1].line.text) if index else ""
        following = paragraphs[index + 1][0] if index + 1 < len(paragraphs) else None
        if not _is_indented_prose(paragraph):
            set_off = False
        elif len(paragraph) == 1 and in_quotation and lead_in.endswith(_UNFINISHED):
            set_off = True
        elif len(paragraph) == 1:
            is_expected = in_quotation or lead_in.endswith(_ANNOUNCES)
            set_off = is_expected and _is_quoted_line(paragraph[0], following, usual_indent)
        else:
            set_off = _is_quoted_passage(paragraph, following, in_quotation, lead_in)
        yield paragraph, set_off


def _is_indented_prose(paragraph: list[PlacedLine]) -> bool:
    """A caption, a heading, a signature block and a table of contents are indented too."""
    first = paragraph[0]
    if first.line.note or first.entry or all(placed.line.is_bold for placed in paragraph):
        return False
    indent = min(placed.indent for placed in paragraph)
    if not _LEAST_INDENT < indent < _DEEPEST_INDENT * first.frame_width:
        return False
    text = " ".join(placed.line.text for placed in paragraph)
    return len(text.split()) >= _FEWEST_WORDS and is_prose(text)


def _is_quoted_line(placed: PlacedLine, following: PlacedLine | None, usual_indent: float) -> bool:
    """An ordinary paragraph of one line is indented too, but no citation follows it at the margin."""
    if following and following.indent < SLACK:
        return _resumes_at_margin(following)
    return abs(placed.indent - usual_indent) > SLACK and not LIST_MARKER.match(placed.line.text)


def _is_quoted_passage(
    paragraph: list[PlacedLine], following: PlacedLine | None, in_quotation: bool, lead_in: str
) -> bool:
    first = paragraph[0]
    indents = [placed.indent for placed in paragraph[1:]]
    if max(indents) - min(indents) > SLACK:
        return False
    if max(placed.reach - placed.indent for placed in paragraph) < _NARROWEST_QUOTATION * first.frame_width:
        return False
    if in_quotation:
        return True
    # An item of a list is the writer's own, unless it is indented on the right too. Statutes number in brackets.
    is_subdivision = first.line.text.startswith("(")
    if first.indent < min(indents) - SLACK:
        return is_subdivision and _is_narrowed(paragraph) and lead_in.endswith(_ANNOUNCES)
    if is_subdivision or not LIST_MARKER.match(first.line.text):
        return True
    return _is_narrowed(paragraph) or (lead_in.endswith(_ANNOUNCES) and _resumes_at_margin(following))


def _is_narrowed(paragraph: list[PlacedLine]) -> bool:
    """Whether a line stops before it had to, or as far from the right margin as it starts from the left."""
    for above, below in pairwise(paragraph):
        room = above.frame_width - above.reach
        if room > below.line.first_word_width + SLACK or abs(room - above.indent) < SLACK / 2:
            return True
    return False


def _resumes_at_margin(following: PlacedLine | None) -> bool:
    """Whether the writer's paragraph goes on, as it does with a quotation's citation."""
    if following is None or following.indent >= SLACK:
        return False
    return not LIST_MARKER.match(following.line.text) and not following.line.is_bold
