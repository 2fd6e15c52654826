"""Read a PDF as paragraphs. `reading.py` lists the steps, and each of the other modules is one of them."""

from pincite.documents.pdf.reading import MAX_PAGES, read_pdf

__all__ = ["MAX_PAGES", "read_pdf"]
