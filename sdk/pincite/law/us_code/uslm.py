"""The Code as its publisher marks it up (USLM XML), a section at a time."""

import re
from collections.abc import Iterator
from typing import IO

from lxml import etree

from pincite.common.archives import XML_OPTIONS, local_name, xml_errors, xml_root
from pincite.errors import InputError
from pincite.law.records import IN_FORCE, OutlinedProvision, ProvisionRecord, ProvisionRow, WholeTitle
from pincite.law.sources import FileFormat
from pincite.law.subdivisions import Subdivision
from pincite.law.us_code.ids import KEY, section_id, section_link

_Element = etree._Element
_LEVELS = {"subsection", "paragraph", "subparagraph", "clause", "subclause", "item", "subitem", "subsubitem", "level"}
_NOT_THE_LAW = {"notes", "note", "footnote", "sourceCredit", "toc"}
_OWN_LINE = {"p", "tr", "continuation", "row", "listItem"}
_QUOTING = [f"{{*}}{tag}" for tag in ("note", "notes", "quotedContent", "section")]
# The date of the file: "created" in USLM 1, and "processedDate" in USLM 2.
_DATES = ("created", "processedDate")
_WATCHED = [f"{{*}}{tag}" for tag in ("section", "chapter", "docPublicationName", *_DATES)]
_LONGEST_RANGE = 2000


def _is_uslm(file: IO[bytes], name: str) -> bool:
    return local_name(xml_root(file, name)) == "uscDoc"


def _read(file: IO[bytes], name: str) -> Iterator[ProvisionRecord]:
    """Yield each section of a title, and then the title as a whole."""
    root = xml_root(file, name)
    identifier = re.fullmatch(r"/us/usc/t(?P<title>\d{1,2})(?P<appendix>[aA]?)", root.get("identifier", ""))
    if identifier is None:
        raise InputError(f"{name} is not {USLM.description}.")
    if identifier["appendix"]:  # appendices hold court rules and plans, which are not sections of the Code
        return
    title = int(identifier["title"])
    as_of = ""
    edition = None
    seen: set[str] = set()
    with xml_errors(name):
        for _, element in etree.iterparse(file, tag=_WATCHED, **XML_OPTIONS):
            tag = local_name(element)
            if tag in _DATES:
                as_of = as_of or (element.text or "").strip()[:10]
            elif tag == "docPublicationName":
                release = (element.text or "").partition("@")[2]
                edition = f"release {release}" if release else None
            elif next(element.iterancestors(*_QUOTING), None) is None:
                if not re.fullmatch(r"\d{4}-\d\d-\d\d", as_of):
                    raise InputError(f"{name} does not say when it was made, so its text cannot be dated.")
                sections = _sections(element, title, as_of, edition) if tag == "section" else ()
                for found in sections:
                    # Congress sometimes gives two sections one number; a repealed one never hides the first.
                    if found.row.id not in seen:
                        seen.add(found.row.id)
                        yield found
                element.clear()
    if seen:
        yield WholeTitle(KEY, title, as_of, frozenset(seen))


USLM = FileFormat("a title of the U.S. Code in USLM XML", ".xml", _is_uslm, _read)


def _sections(element: _Element, title: int, as_of: str, edition: str | None) -> Iterator[OutlinedProvision]:
    heading = element.find("{*}heading")
    words = "" if heading is None else " ".join("".join(_words(heading)).split())
    status = element.get("status", "operational")
    outline = _Outline()
    outline.read_level(element, ())
    text, tree = outline.finished()
    for number in _numbers(element):
        provision = section_id(title, number)
        row = ProvisionRow.model_construct(
            id=provision,
            heading=words if "[" in words else words.removesuffix("]"),
            text=text,
            status=IN_FORCE if status == "operational" else status,
            as_of=as_of,
            url=section_link(provision),
            edition=edition,
        )
        yield OutlinedProvision(row, tree)


def _numbers(section: _Element) -> Iterator[str]:
    """One element can stand for "§§ 155, 155A" or "§§ 11 to 25"."""
    written = re.sub(r"/us/usc/t\d+/s", " ", section.get("identifier", "")).replace("–", "-")
    for item in re.split(r"[,\s]+", re.sub(r"\s+to\s+", "...", written).strip()):
        first, _, last = item.partition("...")
        stems = [re.fullmatch(r"(.*?)(\d+|[a-z])", end) for end in (first, last)]
        if stems[0] and stems[1] and stems[0][1] == stems[1][1]:
            prefix, low = stems[0].groups()
            high = stems[1][2]
            if low.isdigit() and high.isdigit() and 0 < int(high) - int(low) < _LONGEST_RANGE:
                yield from (f"{prefix}{number}" for number in range(int(low), int(high)))
            elif low.isalpha() and high.isalpha():
                yield from (prefix + chr(letter) for letter in range(ord(low), ord(high)))
        yield from (end for end in (first, last) if re.fullmatch(r"\d[\w.-]*", end))


class _Outline:
    """A line for each subdivision, as in the provisions format, and the path of each."""

    def __init__(self) -> None:
        self._lines: list[tuple[tuple[str, ...], list[str]]] = []

    def read_level(self, level: _Element, path: tuple[str, ...]) -> None:
        pieces: list[str] = []
        self._lines.append((path, pieces))
        for child in level:
            tag = local_name(child)
            if tag in _LEVELS:
                number = child.find("{*}num")
                label = "" if number is None else number.get("value", "")
                self.read_level(child, (*path, label) if label else path)
                pieces = []
                self._lines.append((path, pieces))
            elif tag not in _NOT_THE_LAW and not (local_name(level) == "section" and tag in ("num", "heading")):
                words = "".join(_words(child))
                pieces.append(words + _space_after(tag, words))

    def finished(self) -> tuple[str, list[Subdivision]]:
        text = ""
        tree = []
        for path, pieces in self._lines:
            lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
            words = "\n".join(filter(None, lines))
            if not words:
                continue
            tree.append(Subdivision(path, len(text), len(text) + len(words)))
            text += words
            if not re.fullmatch(r"\(\w+\)", words):  # "(a)(1) A person ..." is one line
                text += "\n"
        return text.rstrip("\n"), tree


def _space_after(tag: str, words: str) -> str:
    """A heading has a line of its own, unless it ends in a dash and so runs into its text."""
    if tag != "heading":
        return " "
    return "" if words.rstrip().endswith("—") else "\n"


def _words(element: _Element) -> Iterator[str]:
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
