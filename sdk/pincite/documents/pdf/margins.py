"""Find each frame's margins, against which its indents are measured.

A frame is judged by its own lines, so an exhibit does not change the pages around it. Only a frame that shows
no margin, because it holds nothing but a quotation or a signature, takes a neighbour's.
"""

from collections import defaultdict
from dataclasses import replace

from pincite.documents.document import without_calls
from pincite.documents.pdf.page import SLACK, Frame, Line, commonest, is_prose, usual_size
from pincite.text.furniture import CITES

_FEWEST_LINES = 4  # to show a right margin
_DEEPEST_OUTDENT = 160
_DEEPEST_LEVEL = 40
_LOWEST_THIRD = 0.34

_Kind = tuple[int, str]
"""A page's width and a column. Frames of one kind are likely to share their margins."""


def with_margins(frames: list[Frame]) -> list[Frame]:
    """The frames with their left and right margins."""
    edges_by_kind: dict[_Kind, list[int]] = defaultdict(list)
    for frame in frames:
        edges_by_kind[_kind(frame)] += [round(line.left) for _, line in frame.runovers]
    usual = {kind: commonest(edges) for kind, edges in edges_by_kind.items() if edges}
    frames = [replace(frame, left=_left_margin(frame, usual.get(_kind(frame)))) for frame in frames]

    for index in range(1, len(frames)):
        frames[index] = _after(frames[index - 1], frames[index], usual)
    for index in reversed(range(len(frames) - 1)):
        frames[index] = _before(frames[index + 1], frames[index])

    ends: dict[tuple[_Kind, int], list[float]] = defaultdict(list)
    for frame in frames:
        ends[_kind(frame), round(frame.left)] += [line.right for line in frame.lines]
    rights = {key: _right_margin(values) for key, values in ends.items()}
    return [_with_right_margin(frame, rights[_kind(frame), round(frame.left)]) for frame in frames]


def _with_right_margin(frame: Frame, usual_right: float) -> Frame:
    ends = [above.right for above, _ in frame.ordinary_runovers]
    return replace(frame, right=_right_margin(ends) if len(ends) >= _FEWEST_LINES else usual_right)


def _right_margin(ends: list[float]) -> float:
    """A few lines, such as a long address, run into the margin."""
    return sorted(ends)[len(ends) * 9 // 10]


def _kind(frame: Frame) -> _Kind:
    return round(frame.page.width), frame.column


def _left_margin(frame: Frame, usual: float | None) -> float:
    """The leftmost edge of running text. A heading or a label may stand further out."""
    runovers = [line for _, line in frame.runovers]
    if not runovers:
        leftmost = min(line.left for line in frame.lines)
        return leftmost if usual is None else min(leftmost, usual)
    edge = min(line.left for line in runovers)
    size = usual_size(frame.lines)
    # On a page that a quotation fills, the margin may show only in the line that introduces or cites it.
    further_out = [
        line.left for line in frame.lines if line.left > edge - _DEEPEST_OUTDENT and _is_body(line, size, usual)
    ]
    return min([edge, *further_out])


def _is_body(line: Line, size: float, usual_margin: float | None) -> bool:
    if _lines_up(line.left, usual_margin) and (is_prose(line.text) or CITES.search(line.text)):
        return True
    return line.ends_sentence and line.size >= size - 1 and not line.is_bold


def _lines_up(edge: float, other: float | None) -> bool:
    return other is not None and abs(edge - other) < SLACK


def _after(previous: Frame, frame: Frame, usual: dict[_Kind, float]) -> Frame:
    """Give a frame its margin back if it only goes on with a quotation, or opens one that was announced."""
    margin = previous.left if frame.column == previous.column else usual.get(_kind(frame), frame.left)
    if not _is_full(previous) or not _could_be_quotation(frame, previous, margin):
        return frame
    last_lines = _body_lines(previous)[-2:]
    is_announced = any(without_calls(line.text).endswith(":") for line in last_lines)
    # The quotation may have been a level deeper on the page before.
    steps = [(line.left - previous.left) - (frame.left - margin) for line in last_lines]
    goes_on = all(-SLACK < step < _DEEPEST_LEVEL for step in steps)
    return replace(frame, left=margin) if is_announced or goes_on else frame


def _before(following: Frame, frame: Frame) -> Frame:
    """Give a frame its margin back if the next one opens with the rest of the same quotation."""
    if frame.column != following.column or not _could_be_quotation(frame, following, following.left):
        return frame
    goes_on = _is_full(frame) and all(_lines_up(line.left, frame.left) for line in following.lines[:2])
    return replace(frame, left=following.left) if goes_on else frame


def _is_full(frame: Frame) -> bool:
    """A page that stops early ends its document, and the next is an exhibit."""
    return frame.lines[-1].baseline < _LOWEST_THIRD * frame.page.height


def _could_be_quotation(frame: Frame, neighbour: Frame, margin: float) -> bool:
    if round(frame.page.width) != round(neighbour.page.width) or frame.left < margin + 2 * SLACK:
        return False
    # Facing pages shift both margins the same way. A quotation is never wider than the text around it.
    reach = max(line.right for line in frame.lines) - margin
    neighbour_reach = max(line.right for line in neighbour.lines) - neighbour.left
    is_short = len(neighbour.lines) < _FEWEST_LINES
    return is_short or reach < neighbour_reach + 3 * SLACK


def _body_lines(frame: Frame) -> list[Line]:
    first_note = next((index for index, line in enumerate(frame.lines) if line.note), len(frame.lines))
    return frame.lines[:first_note] or frame.lines
