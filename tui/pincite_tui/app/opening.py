"""Read a document or a matter for the app."""

from dataclasses import dataclass
from pathlib import Path

from pincite.documents import Document, read_document
from pincite.law.body import Law
from pincite.text.cleaning import printable
from pincite_tui.app.known_file import KnownFile
from pincite_tui.app.matter import SUFFIX, Matter


@dataclass(frozen=True, repr=False)
class Opened:
    """A draft, and where it came from."""

    matter: Matter
    document: Document | None = None
    matter_file: KnownFile | None = None
    source: Path | None = None
    warning: str | None = None
    """What the user must know is missing."""


def read_draft(path: Path, law: Law) -> Opened:
    """A document is opened under `law`. A matter has its own."""
    if path.suffix.lower() == SUFFIX:
        return _read_matter(path)
    from pincite.documents.editing import editable  # the app draws its first frame without the readers

    document = editable(read_document(path))
    matter = Matter(law=law, text=printable(document.text))
    return Opened(matter, document, source=path, warning=document.unread)


def _read_matter(path: Path) -> Opened:
    known = KnownFile.as_read(path)
    matter = Matter.open(path)
    document = matter.structure.document(matter.text) if matter.structure else None
    warning = document.unread if document else None
    if matter.structure and document is None:
        warning = f"{path.name} was changed by another program, so its pages, notes and block quotations are lost."
    # A matter can come from someone else, and the terminal would obey an escape code in it.
    texts = {field: printable(getattr(matter, field)) for field in ("text", "claim", "rule")}
    # The session keeps the structure in its document, and works it out afresh for each save.
    matter = matter.model_copy(update=texts | {"structure": None})
    return Opened(matter, document, matter_file=known, warning=warning)
