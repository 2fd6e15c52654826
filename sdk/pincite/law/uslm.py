"""Read the markup (USLM XML) that the Code shares with its appendices, which hold the Federal Rules."""

import re
from collections.abc import Iterator
from typing import IO

from lxml import etree

from pincite.common.archives import XML_OPTIONS, local_name, xml_errors
from pincite.errors import InputError
from pincite.law.subdivisions import Subdivision

Element = etree._Element

_LEVELS = {"subsection", "paragraph", "subparagraph", "clause", "subclause", "item", "subitem", "subsubitem", "level"}
_NOT_THE_LAW = {"notes", "note", "footnote", "sourceCredit", "toc"}
_OWN_LINE = {"p", "tr", "continuation", "row", "listItem"}
_QUOTING = ("note", "notes", "quotedContent")
# The date of the file: "created" in USLM 1, and "processedDate" in USLM 2.
_DATES = ("created", "processedDate")
_RULES_APPENDIX = re.compile(r"/us/usc/t(?P<title>11|18|28)[aA]")


class Release:
    """Streams the provisions of one file, and holds what its header says of them."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file = file
        self._name = name
        self.as_of = ""
        self.edition: str | None = None

    def provisions(self, provision_tag: str) -> Iterator[Element]:
        """Yield each element with the tag, except those that are only quoted. Each is emptied after its turn.

        Raises:
            InputError: The file is damaged or undated.
        """
        watched = _in_any_namespace(provision_tag, "chapter", "docPublicationName", *_DATES)
        quoting = _in_any_namespace(provision_tag, *_QUOTING)
        with xml_errors(self._name):
            for _, element in etree.iterparse(self._file, tag=watched, **XML_OPTIONS):
                tag = local_name(element)
                if tag in _DATES:
                    self.as_of = self.as_of or (element.text or "").strip()[: len("YYYY-MM-DD")]
                elif tag == "docPublicationName":
                    release = (element.text or "").partition("@")[2]
                    self.edition = f"release {release}" if release else None
                elif next(element.iterancestors(*quoting), None) is None:
                    if not re.fullmatch(r"\d{4}-\d\d-\d\d", self.as_of):
                        raise InputError(f"{self._name} does not say when it was made, so its text cannot be dated.")
                    if tag == provision_tag:
                        yield element
                    element.clear()


def title_of_rules(root: Element) -> int | None:
    """Return the title whose appendix a file is, if that appendix holds Federal Rules."""
    match = _RULES_APPENDIX.fullmatch(root.get("identifier", ""))
    return int(match["title"]) if match else None


def heading_of(element: Element) -> str:
    """Return an element's heading on one line, or "" if it has none."""
    heading = element.find("{*}heading")
    return "" if heading is None else " ".join("".join(_words(heading)).split())


def outline_of(provision: Element) -> tuple[str, list[Subdivision]]:
    """Return a provision's text, with a line for each subdivision as in the provisions format, and its tree."""
    text = ""
    tree = []
    for path, pieces in _lines(provision, (), skipped={"num", "heading", *_NOT_THE_LAW}):
        lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
        words = "\n".join(filter(None, lines))
        if not words:
            continue
        tree.append(Subdivision(path, len(text), len(text) + len(words)))
        text += words
        if not re.fullmatch(r"\(\w+\)", words):  # "(a)(1) A person ..." is one line
            text += "\n"
    return text.rstrip("\n"), tree


def _in_any_namespace(*tags: str) -> list[str]:
    return [f"{{*}}{tag}" for tag in tags]


def _lines(level: Element, path: tuple[str, ...], skipped: set[str]) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    """The words of a level and of those below it, in order, each run with its path."""
    pieces: list[str] = []
    for child in level:
        tag = local_name(child)
        if tag in _LEVELS:
            yield path, pieces
            pieces = []
            number = child.find("{*}num")
            label = "" if number is None else number.get("value", "")
            yield from _lines(child, (*path, label) if label else path, _NOT_THE_LAW)
        elif tag not in skipped:
            words = "".join(_words(child))
            pieces.append(words + _space_after(tag, words))
    yield path, pieces


def _space_after(tag: str, words: str) -> str:
    """A heading has a line of its own, unless it ends in a dash and so runs into its text."""
    if tag != "heading":
        return " "
    return "" if words.rstrip().endswith("—") else "\n"


def _words(element: Element) -> Iterator[str]:
    yield (element.text or "").replace("\n", " ")
    in_a_cell = local_name(element) in ("td", "th")
    for child in element:
        tag = local_name(child)
        if tag in _NOT_THE_LAW or "footnoteRef" in child.get("class", ""):
            pass
        elif tag in _OWN_LINE | _LEVELS and not in_a_cell:
            yield from ("\n", *_words(child), "\n")
        elif tag in ("td", "th", "p", "column"):
            yield from (*_words(child), " ")
        else:
            yield from _words(child)
        yield (child.tail or "").replace("\n", " ")
