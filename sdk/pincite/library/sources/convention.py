"""The European Convention and its first protocol, from an unofficial Markdown copy in English and Dutch."""

import re
from pathlib import Path

from pincite.corpus.records import IN_FORCE, ProvisionRow
from pincite.documents import decode

EDITION = "unofficial 2017 text"

_TITLE = re.compile(
    rb"^####(Protocol to the )?Convention for the Protection of Human Rights", re.IGNORECASE | re.MULTILINE
)
_ARTICLE = re.compile(r"^### ?Article +(\d+)\s+####-? *([^\n]*)\n(.*?)(?=^#|\Z)", re.MULTILINE | re.DOTALL)
_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
# The copy runs some paragraphs together.
_BREAK = re.compile(r"\n|(?<=[a-z]\.)(?=[A-Z])")
_OFFICIAL_TEXT = "https://www.echr.coe.int/european-convention-on-human-rights"
_LARGEST_BYTES = 1_000_000


def read(path: Path) -> list[ProvisionRow]:
    """Nothing, if the file is not that copy."""
    is_candidate = path.suffix.lower() == ".md" and path.stat().st_size < _LARGEST_BYTES
    data = path.read_bytes() if is_candidate else b""
    title = _TITLE.search(data[:1000])
    if title is None:
        return []
    return [
        ProvisionRow(
            id=f"P1-{number}" if title[1] else number,
            heading=heading.strip(),
            text="\n".join(" ".join(line.split()) for line in _BREAK.split(_LINK.sub(r"\1", body)) if line.strip()),
            status=IN_FORCE,
            as_of="2017",
            url=_OFFICIAL_TEXT,
            edition=EDITION,
        )
        for number, heading, body in _ARTICLE.findall(decode(data, path.name))
    ]
