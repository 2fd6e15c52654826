"""Read a PDF, DOCX, Markdown or text file as numbered paragraphs."""

from pincite.documents.document import Document, Paragraph
from pincite.documents.reading import MAX_FILE_BYTES, SUFFIXES, decode, parse_document, read_document

__all__ = ["MAX_FILE_BYTES", "SUFFIXES", "Document", "Paragraph", "decode", "parse_document", "read_document"]
