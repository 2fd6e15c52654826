"""Open a PDF, take it through the steps that make paragraphs of it, and name the pages that cannot be read."""

import threading
from contextlib import closing
from dataclasses import replace
from itertools import chain

import pypdfium2
from pypdfium2 import raw

from pincite.documents.document import Block, Document
from pincite.documents.pdf.blocks import blocks_of, joined
from pincite.documents.pdf.columns import frames_of
from pincite.documents.pdf.directions import main_and_turned
from pincite.documents.pdf.glyphs import with_ligatures
from pincite.documents.pdf.legibility import gibberish_lines
from pincite.documents.pdf.line_numbers import without_line_numbers
from pincite.documents.pdf.lines import lines_of
from pincite.documents.pdf.margins import with_margins
from pincite.documents.pdf.page import Page
from pincite.documents.pdf.pictures import drawing_of, has_pictured_text
from pincite.documents.pdf.running_heads import without_running_heads
from pincite.documents.pdf.stationery import without_stationery
from pincite.documents.pdf.words import words_by_view
from pincite.errors import InputError

MAX_PAGES = 2000

_PDFIUM = threading.Lock()  # it is not thread-safe


def read_pdf(data: bytes, name: str) -> Document:
    """Read a PDF's paragraphs. Pages without usable text are named in `unread`, or in an error if all are so."""
    pages = with_ligatures(_pages(data, name))
    pages = without_stationery(without_running_heads(pages))
    scanned = [page.number for page in pages if page.has_pictured_text]
    pages, garbled = _without_gibberish(pages)
    unread = _unread_pages(scanned, garbled)
    if unread and all(page.has_pictured_text or not page.lines for page in pages):
        raise InputError(f"{name} {'cannot be read' if garbled else 'is a scan'}: {unread}")
    if unread:
        unread = f"{name} is partly {'unreadable' if garbled else 'a scan'}: {unread}"

    frames = with_margins([frame for page in pages for frame in frames_of(page)])
    # Sideways text comes after the body, so that it interrupts no sentence.
    turned = [Block(joined(page.turned_lines, set()), page.number) for page in pages if page.turned_lines]
    return Document.of(name, chain(blocks_of(frames), turned), unread)


def _pages(data: bytes, name: str) -> list[Page]:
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
    return pages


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
    by_view = words_by_view(page)
    view, turned = main_and_turned(page, by_view)
    width, height = view.size
    words = without_line_numbers(by_view.get(view, []), width)
    drawing = drawing_of(page, view)
    is_pictured = has_pictured_text(page, view, drawing, words)
    return Page(number, width, height, lines_of(words), drawing.rules, turned, is_pictured)


def _without_gibberish(pages: list[Page]) -> tuple[list[Page], list[int]]:
    """The pages with only their legible lines, and the numbers of those that lost any."""
    legible = []
    garbled = []
    for page in pages:
        gibberish = gibberish_lines(page.lines)
        legible.append(replace(page, lines=[line for line in page.lines if line not in gibberish]))
        if gibberish and not page.has_pictured_text:
            garbled.append(page.number)
    return legible, garbled


def _unread_pages(scanned: list[int], garbled: list[int]) -> str | None:
    causes = []
    if scanned:
        causes.append(f"no text can be read on {_page_list(scanned)}")
    if garbled:
        causes.append(f"a font gives gibberish in place of text on {_page_list(garbled)}")
    return f"{', and '.join(causes)}. Run OCR on it." if causes else None


def _page_list(numbers: list[int]) -> str:
    """For example, "pages 2–3, 5"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    listed = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page {listed}" if len(numbers) == 1 else f"pages {listed}"
