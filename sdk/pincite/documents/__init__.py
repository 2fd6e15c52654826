"""Read a PDF, DOCX, HTML, e-mail, Markdown or text file as numbered paragraphs."""

from pincite.documents.document import Document, Paragraph
from pincite.documents.reading import MAX_FILE_BYTES, SUFFIXES, parse_document, read_document

__all__ = ["MAX_FILE_BYTES", "SUFFIXES", "Document", "Paragraph", "parse_document", "read_document"]
