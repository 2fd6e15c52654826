"""A firm's own PDF, DOCX, Markdown and text files."""

from collections.abc import Iterator
from pathlib import Path

from pincite.datasets.hudoc import derive, is_judgment
from pincite.documents import Document, read_document
from pincite.law.cases.records import OpinionRow
from pincite.library.records import Record, Skipped
from pincite.text.cleaning import clean, printable


def read(path: Path) -> Iterator[Record]:
    """A brief has a caption just as an opinion does, so a file is named by its name and never cited as a case."""
    document = read_document(path)
    if document.unread:
        yield Skipped(document.unread)
    paragraphs = [document.text[paragraph.start : paragraph.end] for paragraph in document.paragraphs]
    if is_judgment(paragraphs):
        yield derive(paragraphs, str(path))
        return
    place = path.resolve().as_uri()
    yield OpinionRow(
        id=place, case_id=place, name=printable(path.name), kind="document", url=place, text=stored_text(document)
    )


def stored_text(document: Document) -> str:
    """Return a document's text as the library keeps it: cleaned, with a blank line between paragraphs."""
    cleaned = clean(document.text)
    spans = (cleaned.positions(paragraph.start, paragraph.end) for paragraph in document.paragraphs)
    return "\n\n".join(" ".join(cleaned.text[start:end].split()) for start, end in spans)
