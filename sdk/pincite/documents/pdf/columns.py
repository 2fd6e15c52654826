"""Divide a page into frames, in reading order: its columns, and what runs across them."""

from dataclasses import dataclass
from itertools import groupby, pairwise

from pincite.documents.pdf.lines import line_of
from pincite.documents.pdf.page import Frame, Line, Page, is_prose

_MOST_DIVISIONS = 2  # so up to four columns
_GUTTER_RANGE = range(28, 73)  # in hundredths of the text's width
_NARROWEST_GUTTER = 0.8  # times the type's size
_SAME_HEIGHT = 0.7
_PAIRED_WEIGHT = 4
_FEWEST_LINES = 4
_FEWEST_WORDS = 4
# Turns from one side to the other, in the file's order.
_MOST_TURNS = 3  # the footnotes of both columns may come last
_ALTERNATING = 1.5  # for each line of the shorter side
_FULL_LINE = 0.7  # of the column's width
_WIDE_GAP = 3  # times the type's size


@dataclass(frozen=True, repr=False)
class _Piece:
    """A line, or the part of it on one side of a gutter."""

    line: Line
    side: str
    """"L", "R", or empty if it crosses the gutter."""
    order: int
    """The whole line's place in the file."""


def frames_of(page: Page) -> list[Frame]:
    """A page without columns is one frame."""
    return _frames(page, page.lines, "") if page.lines else []


def _frames(page: Page, lines: list[Line], column: str) -> list[Frame]:
    gutter = _gutter(lines) if len(column) < _MOST_DIVISIONS else None
    if gutter is None:
        return [Frame(page, column, _from_the_top(lines))]
    pieces = [piece for order, line in enumerate(lines) for piece in _pieces(line, order, gutter)]
    pieces.sort(key=lambda piece: -piece.line.baseline)
    bands = [list(band) for _, band in groupby(pieces, key=lambda piece: bool(piece.side))]
    frames = []
    across: set[int] = set()
    for band in bands:
        above, beside = _split_at_right_column(band)
        if not _is_two_columns(beside):
            across.update(piece.order for piece in band)
            continue
        across.update(piece.order for piece in above)
        frames += _frame_across(page, column, lines, across)
        across = set()
        for side in "LR":
            frames += _frames(page, [piece.line for piece in beside if piece.side == side], column + side)
    return frames + _frame_across(page, column, lines, across)


def _frame_across(page: Page, column: str, lines: list[Line], orders: set[int]) -> list[Frame]:
    chosen = [lines[order] for order in sorted(orders)]
    return [Frame(page, column, _from_the_top(chosen))] if chosen else []


def _gutter(lines: list[Line]) -> float | None:
    """The place across the page that the fewest lines cross, if there is text on both sides of it."""
    left = min(line.left for line in lines)
    width = max(line.right for line in lines) - left
    spans = _weighted_spans(lines)
    best = None
    most_beside = 0
    for hundredths in _GUTTER_RANGE:
        place = left + width * hundredths / 100
        on_left = [weight for _, end, weight in spans if end <= place]
        on_right = [weight for start, _, weight in spans if start >= place]
        beside = sum(on_left) + sum(on_right)
        if len(on_left) >= _FEWEST_LINES and on_right and beside > most_beside:
            best = place
            most_beside = beside
    return best


def _weighted_spans(lines: list[Line]) -> list[tuple[float, float, int]]:
    """Each span's start, end and weight. Text with more text beside it says the most about a gutter."""
    placed = sorted((line.baseline, line.size, span) for line in lines for span in _spans(line))
    weighted = []
    for index, (baseline, size, span) in enumerate(placed):
        nearest = placed[max(index - 1, 0) : index + 2]
        is_paired = sum(abs(other[0] - baseline) < _SAME_HEIGHT * size for other in nearest) > 1
        weighted.append((*span, _PAIRED_WEIGHT if is_paired else 1))
    return weighted


def _spans(line: Line) -> list[tuple[float, float]]:
    """The stretches of a line between gaps that are wide enough for a gutter."""
    spans = []
    start = line.left
    for before, word in pairwise(line.words):
        if word.left - before.right > _NARROWEST_GUTTER * line.size:
            spans.append((start, before.right))
            start = word.left
    return [*spans, (start, line.right)]


def _pieces(line: Line, order: int, gutter: float) -> list[_Piece]:
    if any(start < gutter < end for start, end in _spans(line)):
        return [_Piece(line, "", order)]
    sides = {
        "L": [word for word in line.words if word.left < gutter],
        "R": [word for word in line.words if word.left >= gutter],
    }
    if all(sides.values()):
        return [_Piece(line_of(words), side, order) for side, words in sides.items()]
    return [_Piece(line, "L" if sides["L"] else "R", order)]


def _split_at_right_column(band: list[_Piece]) -> tuple[list[_Piece], list[_Piece]]:
    """A short line above both columns, such as the end of a full-width paragraph, belongs to neither."""
    top = next((piece.line for piece in band if piece.side == "R"), None)
    if top is None:
        return band, []
    count = sum(piece.line.baseline > top.baseline + top.size for piece in band)
    if count > 1:
        return [], band
    return band[:count], band[count:]


def _is_two_columns(band: list[_Piece]) -> bool:
    """Columns are full of running text. A caption, a table or a signature block is not."""
    left = [piece.line for piece in band if piece.side == "L"]
    right = [piece.line for piece in band if piece.side == "R"]
    if len(left) < _FEWEST_LINES or not right or not _reads_as_prose(left):
        return False
    if len(right) < _FEWEST_LINES:
        # The last column may hold only the end of a paragraph, at its top.
        return len(left) >= 2 * _FEWEST_LINES and right[0].baseline > left[1].baseline
    if not _reads_as_prose(right) or right[0].baseline < left[-1].baseline:
        return False
    in_file_order = sorted(band, key=lambda piece: (piece.order, piece.side))
    turns = sum(first.side != second.side for first, second in pairwise(in_file_order))
    if turns <= _MOST_TURNS:
        return True
    # OCR reads straight across both columns. A table is drawn a cell at a time, and that order is the one to keep.
    alternates = turns >= _ALTERNATING * min(len(left), len(right))
    return alternates and _is_mostly_full(left) and _is_mostly_full(right)


def _reads_as_prose(lines: list[Line]) -> bool:
    return is_prose(" ".join(line.text for line in lines))


def _is_mostly_full(lines: list[Line]) -> bool:
    width = sorted(line.right - line.left for line in lines)[len(lines) * 4 // 5]
    full = sum(len(line.words) >= _FEWEST_WORDS and line.right - line.left > _FULL_LINE * width for line in lines)
    return 2 * full >= len(lines)


def _from_the_top(lines: list[Line]) -> list[Line]:
    """Some programs draw the footnotes first. Parts that stand side by side keep the file's order."""
    runs = [lines[:1]]
    for above, line in pairwise(lines):
        if 0 <= above.baseline - line.baseline < _WIDE_GAP * line.size:
            runs[-1].append(line)
        else:
            runs.append([line])
    # Going down the page, a run that starts beside another joins its group.
    groups: list[list[int]] = []
    bottom = float("inf")
    for index in sorted(range(len(runs)), key=lambda index: -runs[index][0].baseline):
        run = runs[index]
        if not groups or run[0].baseline < bottom - run[0].size / 2:
            groups.append([])
        groups[-1].append(index)
        bottom = min(bottom, run[-1].baseline)
    return [line for group in groups for index in sorted(group) for line in runs[index]]
