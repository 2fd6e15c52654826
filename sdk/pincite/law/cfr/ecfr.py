"""A title of the regulations as the Government Publishing Office marks it up (eCFR XML), a section at a time."""

import re
from collections.abc import Iterator
from functools import partial
from typing import IO

from lxml import etree

from pincite.common.archives import XML_OPTIONS, xml_errors, xml_root
from pincite.errors import InputError
from pincite.law.cfr.ids import KEY, PART_ID, SECTION_ID, part_id, regulation_link, section_id
from pincite.law.cfr.paragraphs import outline_of
from pincite.law.records import IN_FORCE, OutlinedProvision, ProvisionRecord, ProvisionRow, WholeTitle
from pincite.law.sources import FileFormat
from pincite.law.uslm import Element

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_DATE = re.compile(rf"<AMDDATE>\s*(?P<month>{'|'.join(_MONTHS)})\w*\.? (?P<day>\d\d?), ?(?P<year>\d{{4}})")
_LONGEST_LINE_BYTES = 1_000_000
# A part, a section and an appendix.
_DIVISIONS = ("DIV5", "DIV8", "DIV9")
_NUMBER_IN_HEADING = re.compile(r"^(?:§\s*)?\d\S*\s+|^PART\s+[\w-]+\s*[—–]?\s*")
_RESERVED = re.compile(r"\[Reserved\]", re.IGNORECASE)


def _is_ecfr(file: IO[bytes], name: str) -> bool:
    return xml_root(file, name).tag == "DLPSTEXTCLASS"


def _read(file: IO[bytes], name: str) -> Iterator[ProvisionRecord]:
    """Yield each section, each part without its text, and then the title as a whole. Appendices are left out."""
    as_of = _latest_amendment(file, name)
    title = None
    seen: set[str] = set()
    with xml_errors(name):
        for _, element in etree.iterparse(file, tag=("IDNO", *_DIVISIONS), **XML_OPTIONS):
            if element.tag == "IDNO":
                number = (element.text or "").strip()
                title = int(number) if re.fullmatch(r"[0-9]{1,2}", number) else title
                continue
            if title is None:
                raise InputError(f"{name} does not say which title of the C.F.R. it is.")
            found = _provision(element, title, as_of)
            if found and found.row.id not in seen:
                seen.add(found.row.id)
                yield found
            element.clear()
    if title is not None and seen:
        yield WholeTitle(KEY, title, as_of, frozenset(seen))


ECFR = FileFormat("a title of the C.F.R. in eCFR XML", ".xml", _is_ecfr, _read)


def _latest_amendment(file: IO[bytes], name: str) -> str:
    """Each volume of a title has a date of its own. The file is left at its start."""
    dates = []
    for line in iter(partial(file.readline, _LONGEST_LINE_BYTES), b""):
        if b"<AMDDATE>" in line:
            for date in _DATE.finditer(line.decode(errors="replace")):
                dates.append(f"{date['year']}-{_MONTHS.index(date['month']) + 1:02d}-{int(date['day']):02d}")
    file.seek(0)
    if not dates:
        raise InputError(f"{name} does not say when it was last amended, so its text cannot be dated.")
    return max(dates)


def _provision(element: Element, title: int, as_of: str) -> OutlinedProvision | None:
    head = element.find("HEAD")
    words = "" if head is None else " ".join("".join(map(str, head.itertext())).split())
    kind = element.get("TYPE")
    # One element stands for a run of reserved numbers, such as "§§ 457.104-457.109".
    if kind not in ("SECTION", "PART") or words.startswith(("§§", "PARTS")):
        return None
    number = element.get("N", "").replace("§", "").replace("–", "-").strip()
    provision = section_id(title, number) if kind == "SECTION" else part_id(title, number)
    if not (SECTION_ID.fullmatch(provision) or PART_ID.fullmatch(provision)):
        return None
    heading = _NUMBER_IN_HEADING.sub("", words).removesuffix(".")
    text, tree = outline_of(element) if kind == "SECTION" else ("", [])
    row = ProvisionRow.model_construct(
        id=provision,
        heading=heading,
        text=text,
        status="reserved" if not text and _RESERVED.search(heading) else IN_FORCE,
        as_of=as_of,
        url=regulation_link(provision),
        edition=f"unofficial eCFR text of {as_of}",
    )
    return OutlinedProvision(row, tree)
