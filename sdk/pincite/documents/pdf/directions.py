"""Choose the way up in which a page is read, and what to keep of the text that runs another way."""

import pypdfium2

from pincite.documents.pdf.lines import lines_of
from pincite.documents.pdf.page import Line, Word
from pincite.documents.pdf.words import View

# Shares of the page, from its edge.
_STAMP_MARGIN = 0.075
_SIDE_MARGIN = 0.15

_FEWEST_WORDS = 4  # fewer are a label on a chart
_MOST_MARGIN_WORDS = 40


def main_and_turned(page: pypdfium2.PdfPage, by_view: dict[View, list[Word]]) -> tuple[View, list[Line]]:
    """The view with the most words, and the lines of the others. A stamp or a name in the margin counts for none."""
    upright = View(page.get_rotation(), page.get_bbox())
    counts = {upright: 0}
    for view, words in by_view.items():
        margin = _STAMP_MARGIN if view == upright else _SIDE_MARGIN
        counts[view] = 0 if _is_margin_text(words, view, margin) else len(words)
    main = max(counts, key=counts.__getitem__)
    turned = [view for view in by_view if view != main and counts[view] >= _FEWEST_WORDS]
    return main, [line for view in turned for line in lines_of(by_view[view])]


def _is_margin_text(words: list[Word], view: View, margin: float) -> bool:
    """Text in a margin runs along the page's edge, so in its own view it is at the top or the bottom."""
    height = view.size[1]
    is_inside = any(margin * height < word.baseline < (1 - margin) * height for word in words)
    return not is_inside and len(words) <= _MOST_MARGIN_WORDS
