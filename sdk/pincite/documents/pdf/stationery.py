"""Take out what is printed on the paper itself: a firm's name in a side margin, and an upright watermark."""

from collections import Counter
from dataclasses import replace

from pincite.documents.pdf.page import Line, Page, is_prose, usual_size
from pincite.text.furniture import CITES

_SIDE_MARGIN = 0.17  # of the page's width
# In multiples of the size of the body's type.
_SMALL = 0.8
_HUGE = 3


def without_stationery(pages: list[Page]) -> list[Page]:
    """Such a line stands in the same place on most pages, and is far smaller or larger than the text."""
    body_size = usual_size(line for page in pages for line in page.lines)
    suspects = [line for page in pages for line in page.lines if _is_out_of_the_text(line, page, body_size)]
    counts = Counter(_imprint(line) for line in suspects)
    dropped = {line for line in suspects if counts[_imprint(line)] > max(len(pages) / 2, 1)}
    return [replace(page, lines=[line for line in page.lines if line not in dropped]) for page in pages]


def _is_out_of_the_text(line: Line, page: Page, body_size: float) -> bool:
    if line.size > _HUGE * body_size:
        return True
    margin = _SIDE_MARGIN * page.width
    in_a_margin = line.right < margin or line.left > page.width - margin
    if not in_a_margin or line.size > _SMALL * body_size:
        return False
    # A short footnote, or the last words of one, is small and ends early too.
    return not (line.note or CITES.search(line.text) or is_prose(line.text))


def _imprint(line: Line) -> tuple[str, int, int]:
    return line.text, round(line.left), round(line.baseline)
