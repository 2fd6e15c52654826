"""The spelling of a regulation's id, which is also its citation."""

import re

KEY = "cfr"
LAST_TITLE = 50
RESERVED_TITLE = 35
APPENDIX = ", app."
"""It ends the id of a part's appendices."""

SECTION_ID = re.compile(r"(?P<title>\d+) C\.F\.R\. § (?P<section>(?P<part>\d+)\S*\.\S+)")
PART_ID = re.compile(r"(?P<title>\d+) C\.F\.R\. pt\. (?P<part>\d[\w-]*)(?P<appendix>, app\.)?")


def section_id(title: int, section: str) -> str:
    """Return the id of a section, such as "29 C.F.R. § 825.220"."""
    return f"{title} C.F.R. § {section}"


def part_id(title: int, part: str, *, appendix: bool = False) -> str:
    """Return the id of a part, such as "29 C.F.R. pt. 825", or of all its appendices."""
    whole = f"{title} C.F.R. pt. {part}"
    return whole + APPENDIX if appendix else whole


def regulation_link(provision: str) -> str | None:
    """Return the address at which a section or a part can be read."""
    if section := SECTION_ID.fullmatch(provision):
        return f"https://www.ecfr.gov/current/title-{section['title']}/section-{section['section']}"
    part = PART_ID.fullmatch(provision)
    return f"https://www.ecfr.gov/current/title-{part['title']}/part-{part['part']}" if part else None
