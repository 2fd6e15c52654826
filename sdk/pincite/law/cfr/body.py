"""The Code of Federal Regulations, as a body of law."""

from pincite.law.body import AuthorityId, Body
from pincite.law.cfr.grammar import after_id, regulation_citations
from pincite.law.cfr.ids import KEY, PART_ID, SECTION_ID, regulation_link
from pincite.law.citation import Scan
from pincite.law.repeating import with_repeats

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
