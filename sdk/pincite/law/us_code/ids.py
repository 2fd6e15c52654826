"""The spelling of a section's id, which is also its citation."""

import re

KEY = "code"

SECTION_ID = re.compile(r"(?P<title>\d+) U\.S\.C\. § (?P<section>(?P<number>\d+)\S*)")
OTHER_ID = re.compile(r"\d+ U\.S\.C\. .+")
"""A note, a section of an appendix, or a misprinted number."""


def section_id(title: int, section: str, *, appendix: bool = False, note: bool = False) -> str:
    """Return the id of a section of the Code."""
    return f"{title} U.S.C. {'app. ' if appendix else ''}§ {section}{' note' if note else ''}"


def section_link(provision: str) -> str | None:
    """Return the address at which a section can be read. A note or an appendix has none."""
    match = SECTION_ID.fullmatch(provision)
    return f"https://www.law.cornell.edu/uscode/text/{match['title']}/{match['section']}" if match else None
