"""The European Convention and its first protocol, from an unofficial Markdown copy in English and Dutch."""

import re
from pathlib import Path

from pincite.common.archives import read_file
from pincite.datasets.records import IN_FORCE, ProvisionRow
from pincite.documents import decode
from pincite.law.citation import CONVENTION_LINK

EDITION = "unofficial 2017 text"

_TITLE = re.compile(
    rb"^####(Protocol to the )?Convention for the Protection of Human Rights", re.IGNORECASE | re.MULTILINE
)
_ARTICLE = re.compile(r"^### ?Article +(\d+)\s+####-? *([^\n]*)\n(.*?)(?=^#|\Z)", re.MULTILINE | re.DOTALL)
_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
# The copy runs some paragraphs together.
_BREAK = re.compile(r"\n|(?<=[a-z]\.)(?=[A-Z])")
_LARGEST_BYTES = 1_000_000


def read(path: Path) -> list[ProvisionRow]:
    """Nothing, if the file is not that copy."""
    data = read_file(path, _LARGEST_BYTES) if path.suffix.lower() == ".md" else b""
    title = _TITLE.search(data[:1000])
    if title is None or len(data) > _LARGEST_BYTES:
        return []
    return [
        ProvisionRow(
            id=f"P1-{number}" if title[1] else number,
            heading=heading.strip(),
            text="\n".join(" ".join(line.split()) for line in _BREAK.split(_LINK.sub(r"\1", body)) if line.strip()),
            status=IN_FORCE,
            as_of="2017",
            url=CONVENTION_LINK,
            edition=EDITION,
        )
        for number, heading, body in _ARTICLE.findall(decode(data, path.name))
    ]
