"""The European Convention and its first protocol, from an unofficial Markdown copy in English and Dutch."""

import re
from typing import IO

from pincite.common.decoding import decode
from pincite.law.convention.publisher import LINK
from pincite.law.records import IN_FORCE, ProvisionRow
from pincite.law.sources import FileFormat

EDITION = "unofficial 2017 text"

_TITLE = re.compile(
    rb"^####(Protocol to the )?Convention for the Protection of Human Rights", re.IGNORECASE | re.MULTILINE
)
_ARTICLE = re.compile(r"^### ?Article +(\d+)\s+####-? *([^\n]*)\n(.*?)(?=^#|\Z)", re.MULTILINE | re.DOTALL)
_MARKDOWN_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
# The copy runs some paragraphs together.
_BREAK = re.compile(r"\n|(?<=[a-z]\.)(?=[A-Z])")
_LARGEST_BYTES = 1_000_000


def _is_that_copy(file: IO[bytes], name: str) -> bool:
    return bool(_read(file, name))


def _read(file: IO[bytes], name: str) -> list[ProvisionRow]:
    """Nothing, if the file is not that copy."""
    data = file.read(_LARGEST_BYTES + 1)
    title = _TITLE.search(data[:1000])
    if title is None or len(data) > _LARGEST_BYTES:
        return []
    return [
        ProvisionRow(
            id=f"P1-{number}" if title[1] else number,
            heading=heading.strip(),
            text=_lines(body),
            status=IN_FORCE,
            as_of="2017",
            url=LINK,
            edition=EDITION,
        )
        for number, heading, body in _ARTICLE.findall(decode(data, name))
    ]


def _lines(article: str) -> str:
    lines = _BREAK.split(_MARKDOWN_LINK.sub(r"\1", article))
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


MARKDOWN = FileFormat("the Convention in Markdown", ".md", _is_that_copy, _read)
