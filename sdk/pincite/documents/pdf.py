"""Take a PDF's words, with their places on the page."""

import ctypes
import math
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from statistics import median_low

import pypdfium2
from pypdfium2 import raw

from pincite.documents.document import Document
from pincite.documents.pdf_lines import Page, PlacedWord, Rule, lines_of, without_furniture
from pincite.documents.pdf_paragraphs import blocks_of
from pincite.errors import InputError

MAX_PAGES = 2000

_PDFIUM = threading.Lock()  # it is not thread-safe
_LINE_END_HYPHENS = (2, 0xFFFE)  # the codes that PDFium gives in its place
_FEWEST_WORDS = 25
_SCAN_SHARE = 0.6


def read_pdf(data: bytes, name: str) -> Document:
    if b"%PDF-" not in data[:1024]:
        raise InputError(f"{name} is not a PDF, in spite of its name.")
    # PDFium repairs a file that is cut off, and would return some of the pages as if they were all.
    if b"%%EOF" not in data[-4096:]:
        raise InputError(f"{name} is cut off, so none of its pages was read. Download or copy it again.")
    pages: list[Page] = []
    with _PDFIUM, closing(_opened(data, name)) as pdf:
        if len(pdf) > MAX_PAGES:
            raise InputError(f"{name} is over the limit of {MAX_PAGES:,} pages.")
        try:
            for page in pdf:
                pages.append(_page(page, len(pages) + 1))
                page.close()
        except pypdfium2.PdfiumError:
            raise InputError(f"{name} is damaged: page {len(pages) + 1} cannot be read.") from None
    pages = without_furniture(pages)
    scanned = [page.number for page in pages if _is_scan(page)]
    unread = f"no text can be read on {_page_list(scanned)}. Run OCR on it" if scanned else None
    if unread and all(page.number in scanned or not page.lines for page in pages):
        raise InputError(f"{name} is a scan: {unread}.")
    return Document.of(name, blocks_of(pages), unread and f"{name} is partly a scan: {unread}.")


def _opened(data: bytes, name: str) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(
                f"{name} is encrypted, so none of its pages can be read. Save it without a password."
            ) from None
        raise InputError(f"{name} is damaged, so none of its pages can be read.") from None


def _page(page: pypdfium2.PdfPage, number: int) -> Page:
    width, height = page.get_size()
    rules, pictured = [], 0.0
    for item in page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = item.get_bounds()
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            pictured += (right - left) * (top - bottom)
        elif top - bottom < 3 and right - left > 70:
            rules.append(Rule(left, bottom))
    lines = lines_of(list(_words(page.get_textpage())))
    return Page(number, height, lines, rules, pictured / max(width * height, 1))


def _words(text: pypdfium2.PdfTextPage) -> Iterator[PlacedWord]:
    """A change of baseline also ends a word: a footnote call must not lengthen a section's number."""
    handle, count = text.raw, text.count_chars()
    angle = median_low(raw.FPDFText_GetCharAngle(handle, i) for i in range(0, count, count // 9 + 1)) if count else 0
    cos, sin = math.cos(angle), math.sin(angle)
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()

    def characters() -> Iterator[tuple[int, str, float, float, bool]]:
        word, baseline, spaced = 0, math.inf, True
        for index in range(count):
            code = raw.FPDFText_GetUnicode(handle, index)
            character = "-" if code in _LINE_END_HYPHENS else chr(min(code, 0x10FFFF))
            if character.isspace():
                spaced = True
                continue
            raw.FPDFText_GetCharOrigin(handle, index, x, y)
            across, up = x.value * cos - y.value * sin, x.value * sin + y.value * cos
            if spaced or abs(up - baseline) > 1:
                word, baseline = index, up
            yield word, character, across, up, spaced
            spaced = False

    for first, group in groupby(characters(), key=lambda placed: placed[0]):
        _, letters, lefts, baselines, spaced = zip(*group, strict=True)
        raw.FPDFText_GetMatrix(handle, first, matrix)
        size = raw.FPDFText_GetFontSize(handle, first) * math.hypot(matrix.c, matrix.d)
        yield PlacedWord("".join(letters), lefts[0], lefts[-1] + size / 2, baselines[0], size, spaced[0])


def _is_scan(page: Page) -> bool:
    """A scan may still carry a filing stamp. A font with no character map gives text that is not words."""
    text = " ".join(line.text for line in page.lines)
    garbled = len(text) > 200 and sum(character.isalnum() for character in text) < len(text) / 5
    return (garbled and "..." not in text.replace(" ", "")) or (
        page.pictured > _SCAN_SHARE and len(text.split()) < _FEWEST_WORDS
    )


def _page_list(numbers: Iterable[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page {listed}" if listed.isdigit() else f"pages {listed}"
