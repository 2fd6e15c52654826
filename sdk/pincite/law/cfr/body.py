"""The Code of Federal Regulations, as a body of law."""

from collections.abc import Sequence

from pincite.law.body import AuthorityId, Body
from pincite.law.cfr.ecfr import ECFR
from pincite.law.cfr.grammar import after_id, regulation_citations
from pincite.law.cfr.ids import APPENDIX, KEY, LAST_TITLE, PART_ID, RESERVED_TITLE, SECTION_ID, regulation_link
from pincite.law.citation import Scan
from pincite.law.holdings import Finding, Holding, KnownProvisions
from pincite.law.repeating import with_repeats
from pincite.law.sources import Downloader

_BULK_DATA = "https://www.govinfo.gov/bulkdata/ECFR"
_FIRST_POSITION = 1_200_000_000
_POSITIONS_IN_A_TITLE = 10**7
_POSITIONS_IN_A_PART = 1000


class Regulations(Body):
    """Its ids are its citations: "29 C.F.R. § 825.220". A part, "29 C.F.R. pt. 825", is cited but never suggested."""

    key = KEY
    name = "Code of Federal Regulations"
    unit = "provision"
    law = "us"
    kind = "regulation"
    formats = (ECFR,)
    titles = frozenset(range(1, LAST_TITLE + 1)) - {RESERVED_TITLE}
    is_fetched_by_default = False
    files_change_in_place = True
    is_often_amended = True

    def parse_id(self, text: str) -> AuthorityId | None:
        if section := SECTION_ID.fullmatch(text):
            title = int(section["title"])
            position = _FIRST_POSITION + title * _POSITIONS_IN_A_TITLE + int(section["part"]) * _POSITIONS_IN_A_PART
            return AuthorityId(text, self, title, position)
        part = PART_ID.fullmatch(text)
        return AuthorityId(text, self, int(part["title"]), is_supplement=True) if part else None

    def link(self, authority: AuthorityId) -> str | None:
        return regulation_link(authority.text)

    def scan(self, text: str) -> Scan:
        citations = regulation_citations(text)
        taken_out = [(citation.start, citation.end) for citation in citations]
        return Scan(with_repeats(text, citations, after_id), taken_out)

    def absence(self, authority: AuthorityId, held: Holding, known: KnownProvisions) -> Finding:
        number = authority.title
        if number is None or number not in self.titles:
            return Finding("no such section", f"The {self.name} has no title {number}.")
        if authority.text.endswith(APPENDIX):
            return Finding("not checked", "The library holds no appendices to regulations.")
        title = held.titles.get(number)
        if title is None:
            return Finding("not checked", _how_to_get(number))
        if title.whole_as_of is None:
            return Finding("not in the library", f"The library holds only some of title {number} of the C.F.R.")
        unit = "part" if authority.is_supplement else "section"
        return Finding(
            "no such section", f"Title {number} of the C.F.R. has no such {unit}, as of {title.whole_as_of}."
        )

    def not_held(self, authority: AuthorityId, held: Holding) -> str:
        if authority.title in self.titles and authority.title not in held.titles:
            return _how_to_get(authority.title)
        return super().not_held(authority, held)

    def published_files(self, downloader: Downloader, titles: Sequence[int]) -> dict[str, str]:
        return {f"Title {title} of the C.F.R.": f"{_BULK_DATA}/title-{title}/ECFR-title{title}.xml" for title in titles}


def _how_to_get(title: int | None) -> str:
    command = f"pincite library fetch {KEY} --titles {title}"
    return f"The library does not hold title {title} of the C.F.R. Get it with: {command}"
