"""What a page draws beside its text: rules, scanned images, and letters that were turned into shapes."""

import ctypes
import math
from dataclasses import dataclass, field

import numpy as np
import pypdfium2
from pypdfium2 import raw

from pincite.documents.pdf.page import Rule, Word
from pincite.documents.pdf.words import View

_THICKEST_RULE = 3
_SHORTEST_RULE = 70
_LETTER_HEIGHTS = (2, 24)
_FEWEST_WORDS = 25
_FEWEST_OUTLINE_SEGMENTS = 300
_FEWEST_LETTER_SHAPES = 300
_BOX_SEGMENTS = 5

# Shares of the page. Filing stamps stand within _EDGE of its top or bottom.
_EDGE = 0.11
_PICTURED_WITHOUT_WORDS = 0.1
_PICTURED_WITH_WORDS = 0.5
_INK_WITHOUT_WORDS = 0.0005
_INK_WITH_WORDS = 0.03

_PREVIEW_PIXELS = 400  # on the longer side
_PAPER_WHITE = 230  # of 255


@dataclass
class Drawing:
    """A summary of a page's images and shapes."""

    rules: list[Rule] = field(default_factory=list)
    pictured_area: float = 0
    outline_segments: int = 0
    """In the filled shapes that could be a letter, a word or a line of text."""
    letter_shapes: int = 0


def drawing_of(page: pypdfium2.PdfPage, view: View) -> Drawing:
    """Measure everything on the page that is not text."""
    drawing = Drawing()
    for item in page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = _bounds(item, view)
        width = right - left
        height = top - bottom
        if not math.isfinite(width + height):
            continue
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            drawing.pictured_area += width * height
        elif height < _THICKEST_RULE and width > _SHORTEST_RULE:
            drawing.rules.append(Rule(left, bottom))
        elif _is_filled(item):
            segments = raw.FPDFPath_CountSegments(item.raw)
            is_letter = _LETTER_HEIGHTS[0] < height < _LETTER_HEIGHTS[1] and 1 < width < _LETTER_HEIGHTS[1]
            drawing.letter_shapes += is_letter
            if is_letter or segments > _BOX_SEGMENTS:
                drawing.outline_segments += segments
    return drawing


def has_pictured_text(page: pypdfium2.PdfPage, view: View, drawing: Drawing, words: list[Word]) -> bool:
    """Whether the page shows writing that its words do not account for. A blank scan shows none."""
    width, height = view.size
    inner_words = [word for word in words if _EDGE * height < word.baseline < (1 - _EDGE) * height]
    characters = sum(len(word.text) for word in inner_words)
    if drawing.letter_shapes > max(_FEWEST_LETTER_SHAPES, characters):
        return True
    if len(inner_words) >= _FEWEST_WORDS:
        return False
    pictured = drawing.pictured_area / max(width * height, 1)
    is_outlined = drawing.outline_segments > _FEWEST_OUTLINE_SEGMENTS
    least_pictured = _PICTURED_WITH_WORDS if inner_words else _PICTURED_WITHOUT_WORDS
    least_ink = _INK_WITH_WORDS if inner_words else _INK_WITHOUT_WORDS
    return (is_outlined or pictured > least_pictured) and _inked_share(page, stamped=bool(words)) > least_ink


def _bounds(item: pypdfium2.PdfObject, view: View) -> tuple[float, float, float, float]:
    bounds = item.get_bounds()
    # A court's stamping program wraps the filed page in a form, which has coordinates of its own.
    form = item.container
    while form is not None:
        bounds = form.get_matrix().on_rect(*bounds)
        form = form.container
    x1, y1 = view.place(*bounds[:2])
    x2, y2 = view.place(*bounds[2:])
    return min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)


def _is_filled(path: pypdfium2.PdfObject) -> bool:
    fill_mode = ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path.raw, fill_mode, ctypes.c_int())
    return bool(fill_mode.value != raw.FPDF_FILLMODE_NONE)


def _inked_share(page: pypdfium2.PdfPage, *, stamped: bool) -> float:
    """The share of the page that is not white, leaving out the edges where a stamp would be."""
    bitmap = page.render(scale=_PREVIEW_PIXELS / max(*page.get_size(), 1), grayscale=True)
    pixels = bitmap.to_numpy()
    edge = int(_EDGE * len(pixels)) if stamped else 0
    share = float(np.mean(pixels[edge : len(pixels) - edge] < _PAPER_WHITE))
    bitmap.close()
    return share
