"""Choose the way up in which a page is read, and what to keep of the text that runs another way."""

import pypdfium2

from pincite.documents.pdf.lines import lines_of
from pincite.documents.pdf.page import Line, Word
from pincite.documents.pdf.words import View

_MARGIN = 0.15  # of the page, from any edge
_FEWEST_WORDS = 4  # fewer are a label on a chart, or a stamp


def main_view(page: pypdfium2.PdfPage, by_view: dict[View, list[Word]]) -> View:
    """The view with the most words inside the margins. A stamp or a firm's name does not turn the page."""
    upright = View(page.get_rotation(), page.get_bbox())

    def weight(view: View) -> tuple[int, bool]:
        words = by_view.get(view, [])
        return len(_inside_margins(words, view)), view == upright

    return max([upright, *by_view], key=weight)


def turned_lines(by_view: dict[View, list[Word]], main: View) -> list[Line]:
    """The lines that run another way, except those in the margins."""
    lines = []
    for view, words in by_view.items():
        inside = _inside_margins(words, view)
        if view != main and len(inside) >= _FEWEST_WORDS:
            lines += lines_of(inside)
    return lines


def _inside_margins(words: list[Word], view: View) -> list[Word]:
    """Text in a margin runs along the page's edge, so in its own view it is at the top or the bottom."""
    height = view.size[1]
    if any(_MARGIN * height < word.baseline < (1 - _MARGIN) * height for word in words):
        return words
    return []
