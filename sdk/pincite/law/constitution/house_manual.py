"""The Constitution as the Government Publishing Office marks it up, in the House Manual."""

import re
from collections.abc import Iterator
from typing import IO

from lxml import etree

from pincite.common.archives import HARMLESS_BYTES, XML_OPTIONS, local_name, xml_errors, xml_root
from pincite.errors import InputError
from pincite.law.constitution.contents import LINK, PROVISIONS, REPEALED, Kind, provision_id, sections_of
from pincite.law.records import IN_FORCE, ProvisionRow
from pincite.law.sources import FileFormat
from pincite.law.uslm import Element

ADDRESS = (
    "https://raw.githubusercontent.com/usgpo/house-manual/1348b80563e9f92627af83d2a74762b1b8315fd6"
    "/117/original-file-names/constitution.xml"
)
"""The publisher's own copy, in its repository."""

_EDITION = "as printed in the House Manual"
_TITLE = b"Constitution of the United States</dc:title>"
_HEADER_BYTES = 4000
# The Manual cuts some sentences up, with three stars at each cut, and supplies their subjects in brackets.
_CUT = "* * *"
_EDITORS_WORDS = re.compile(
    r"\[(?:the House of Representatives|House|Each House may|the Senators and Representatives)\] "
)


def without_editors_words(text: str) -> str:
    """Take out what the Manual's editor added. Superseded words are the Constitution's, and keep their brackets."""
    return _EDITORS_WORDS.sub("", text)


def _is_constitution(file: IO[bytes], name: str) -> bool:
    return local_name(xml_root(file, name)) == "document" and _TITLE in file.read(_HEADER_BYTES)


def _read(file: IO[bytes], name: str) -> Iterator[ProvisionRow]:
    """Yield each section, and each article or amendment that has none. The preamble and the notes are left out."""
    if file.seek(0, 2) > HARMLESS_BYTES:
        raise InputError(f"{name} is too large to be the Constitution.")
    file.seek(0)
    with xml_errors(name):
        for _, element in etree.iterparse(file, tag=("{*}article", "{*}level"), **XML_OPTIONS):
            is_quoted = next(element.iterancestors("{*}note"), None) is not None
            if local_name(element) == "article" and not is_quoted:
                yield from _rows(element, "art.")
            elif element.get("name") == "amendment" and not is_quoted:
                yield from _rows(element, "amend.")


HOUSE_MANUAL = FileFormat("the Constitution in the House Manual's XML", ".xml", _is_constitution, _read)


def _rows(whole: Element, kind: Kind) -> Iterator[ProvisionRow]:
    etree.strip_elements(whole, "{*}note", "{*}ref", with_tail=False)
    whole_id = provision_id(kind, _number(whole))
    parts = {f"{whole_id}, § {_number(section)}": section for section in whole.iterfind("{*}section")}
    for provision, element in (parts or {whole_id: whole}).items():
        known = PROVISIONS.get(provision)
        yield ProvisionRow(
            id=provision,
            heading=known.heading if known else "",
            text=_text(element),
            status="repealed" if provision in sections_of(REPEALED) else IN_FORCE,
            url=LINK,
            edition=_EDITION,
        )


def _number(element: Element) -> str:
    number = element.find("{*}num")
    return "" if number is None else number.get("value", "")


def _text(provision: Element) -> str:
    """A line for each numbered clause. Words that lead into the clauses go with the first."""
    lines = [""]
    clauses = 0
    for element in provision.iter("{*}clause", "{*}chapeau", "{*}text"):
        if local_name(element) != "clause":
            lines[-1] += " " + "".join(map(str, element.itertext())).replace(_CUT, " ")
            continue
        if clauses:
            lines.append("")
        clauses += 1
    return without_editors_words("\n".join(" ".join(line.split()) for line in lines))
