"""The Caselaw Access Project's HTML. Unlike its JSON, it has the reporter's page markers and ties each footnote."""

import re
from dataclasses import dataclass

from bs4 import Tag

from pincite.law.cases.bluebook import FOOTNOTE_LABEL
from pincite.law.cases.opinion_parts import separate_opinions
from pincite.law.cases.records import Kind
from pincite.library.sources.markup import PAGE_MARKERS, markup_text, page_number, parsed
from pincite.text.cleaning import printable

_KINDS: dict[str, Kind] = {
    "majority": "majority",
    "unanimous": "majority",
    "concurrence": "concurrence",
    "dissent": "dissent",
    "plurality": "other",
    "concurring-in-part-and-dissenting-in-part": "other",
}
_MARKER = re.compile(r"(?<!\S)\*(\d+)(?!\S)")


@dataclass(frozen=True)
class Writing:
    """One opinion of a decision."""

    kind: Kind
    author: str | None
    text: str


@dataclass(frozen=True)
class _Block:
    """A paragraph or a block quotation."""

    text: str
    page: str | None
    """The page on which the text before it ends."""
    calls: list[str]
    """The ids of the footnotes that it calls."""


@dataclass(frozen=True)
class _Group:
    """The blocks of one opinion."""

    kind: Kind
    author: str | None
    blocks: list[_Block]

    @property
    def calls(self) -> set[str]:
        return {call for block in self.blocks for call in block.calls}

    def writing(self, footnotes: dict[str, str], footnote_ids: set[str]) -> Writing:
        paragraphs = [block.text for block in self.blocks]
        paragraphs += [text for id_, text in footnotes.items() if id_ in footnote_ids]
        text = "\n\n".join(paragraphs)
        first_page = self.blocks[0].page
        if first_page and not _MARKER.match(text):
            text = f"*{first_page} {text}"
        return Writing(self.kind, self.author, text)


def kind_of(opinion_type: str | None) -> Kind:
    """Return our kind for the publisher's type of opinion."""
    return _KINDS.get(opinion_type or "", "unsplit")


def read_page(data: bytes) -> list[Writing]:
    """Return the opinions on a case's page, without the reporter's headnotes. Empty for any other page."""
    casebody = parsed(data.decode("utf-8-sig", errors="replace")).select_one("section.casebody")
    if casebody is None:
        return []
    page = str(casebody.get("data-firstpage") or "") or None
    writings = []
    for section in casebody.select(".head-matter, article.opinion"):
        footnotes = _take_footnotes(section)
        author = section.select_one(".author")
        blocks = []
        for element in section.find_all(recursive=False):
            calls = [str(call.get("href")).removeprefix("#") for call in element.select("a.footnotemark")]
            pages = [number for marker in element.select(PAGE_MARKERS) if (number := page_number(marker))]
            blocks.append(_Block(_paragraphs(element), page, calls))
            page = pages[-1] if pages else page
        blocks = [block for block in blocks if block.text]
        if section.name == "article" and blocks:
            name = _MARKER.sub("", _paragraphs(author)).strip() if author else None
            writings += _split(kind_of(str(section.get("data-type"))), name, blocks, footnotes)
    return writings


def _take_footnotes(section: Tag) -> dict[str, str]:
    footnotes = {}
    for number, aside in enumerate(section.select("aside.footnote"), start=1):
        # Its link back to the call only repeats its number, and its page markers would be out of order.
        for element in aside.select(f":scope > a, {PAGE_MARKERS}"):
            element.extract()
        label = f"{FOOTNOTE_LABEL}{aside.get('data-label') or number}]"
        footnotes[str(aside.get("id") or number)] = f"{label} {_paragraphs(aside.extract()).removeprefix('. ')}"
    return footnotes


def _split(kind: Kind, author: str | None, blocks: list[_Block], footnotes: dict[str, str]) -> list[Writing]:
    """A separate opinion sometimes stands untagged inside the one before it, and its footnotes with that one's."""
    groups = [_Group(kind, author, [blocks[0]])]
    for place in range(1, len(blocks)):
        # The opening line can be broken over two paragraphs.
        opening = "\n\n".join(block.text for block in blocks[place : place + 2])
        parts = separate_opinions(opening)
        if parts and parts[0].start == 0:
            groups.append(_Group(parts[0].kind, parts[0].author, []))
        groups[-1].blocks.append(blocks[place])
    first, *later = groups
    # The first opinion also gets the footnotes that nothing calls.
    called_later = {call for group in later for call in group.calls}
    writings = [first.writing(footnotes, footnotes.keys() - called_later)]
    writings += [group.writing(footnotes, group.calls) for group in later]
    return writings


def _paragraphs(element: Tag) -> str:
    paragraphs = (" ".join(paragraph.split()) for paragraph in markup_text(element).split("\n\n"))
    return printable("\n\n".join(filter(None, paragraphs)))
