"""The United States Code, as a body of law."""

from collections.abc import Container, Iterator, Sequence

from pincite.law.body import AuthorityId, Body
from pincite.law.citation import Citation, Scan
from pincite.law.holdings import Finding, Holding, KnownProvisions
from pincite.law.labels import usual_case
from pincite.law.sources import Downloader
from pincite.law.us_code.ids import KEY, OTHER_ID, SECTION_ID, section_id, section_link
from pincite.law.us_code.publisher import release_archives
from pincite.law.us_code.references import references
from pincite.law.us_code.resolving import code_citations
from pincite.law.us_code.signs import SIGNS
from pincite.law.us_code.slips import misprinted_sections, stray_signs
from pincite.law.us_code.uslm import USLM
from pincite.text.cleaning import Span

_LAST_TITLE = 54
_RESERVED_TITLE = 53
_POSITIONS_IN_A_TITLE = 10**7
# These titles were enacted anew with other numbers: before that year, the same number meant another law.
_RENUMBERED_IN = {
    5: 1966, 10: 1956, 11: 1979, 14: 2018, 17: 1978, 18: 1948, 26: 1954, 28: 1948, 31: 1982, 35: 1952,
    36: 1998, 39: 1970, 40: 2002, 41: 2011, 44: 1968, 46: 1983, 49: 1978,
}  # fmt: skip


class UsCode(Body):
    """Its ids are its citations: "42 U.S.C. § 1983"."""

    key = KEY
    name = "U.S. Code"
    unit = "section"
    law = "us"
    kind = "statute"
    signs = SIGNS
    formats = (USLM,)
    titles = frozenset(range(1, _LAST_TITLE + 1)) - {_RESERVED_TITLE}
    misprint_detail = "No section of the Code is numbered in this way. It may be a misprint, or a regulation's number."

    def parse_id(self, text: str) -> AuthorityId | None:
        if section := SECTION_ID.fullmatch(text):
            title = int(section["title"])
            position = title * _POSITIONS_IN_A_TITLE + int(section["number"])
            return AuthorityId(text, self, title, position)
        return AuthorityId(text, self, is_supplement=True) if OTHER_ID.fullmatch(text) else None

    def link(self, authority: AuthorityId) -> str | None:
        return section_link(authority.text)

    def was_renumbered_after(self, authority: AuthorityId, year: int) -> bool:
        return authority.title is not None and year < _RENUMBERED_IN.get(authority.title, 0)

    def scan(self, text: str) -> Scan:
        numbered = list(references(text))
        taken_out = [(reference.start, reference.end) for reference in numbered]
        return Scan(code_citations(text, numbered), taken_out)

    def misprints(self, text: str) -> Iterator[Citation]:
        for slip in misprinted_sections(text):
            yield Citation(section_id(slip.title, slip.number), "", slip.start, slip.end)

    def unresolved(self, text: str, read_up_to: Container[int]) -> Iterator[Span]:
        for reference in references(text):
            yield reference.start, reference.end
            # Where a list was read only in part, each item that is left counts alone.
            if any(item.end in read_up_to for item in reference.items):
                yield from ((item.start, item.end) for item in reference.items)
        yield from stray_signs(text)

    def usual_case(self, subsection: str) -> str:
        return usual_case(subsection)

    def absence(self, authority: AuthorityId, held: Holding, known: KnownProvisions) -> Finding:
        number = authority.title
        if number is None:
            return Finding("not checked", "The library holds no notes or appendices of the Code.")
        title = held.titles.get(number)
        if title is None:
            if number > _LAST_TITLE:
                return Finding("no such section", f"The U.S. Code has no title {number}.")
            return Finding("title not in the library", f"The library does not hold title {number}.")
        # A library may hold part of a title, or an old one. Only a section that the pack lacks too does not exist.
        is_whole_and_current = known.as_of and title.whole_as_of and title.whole_as_of >= known.as_of
        if authority.text in known.ids and not is_whole_and_current:
            detail = f"The library's title {number} is incomplete or older than this section."
            return Finding("not in the library", detail)
        date = title.newest or "the library’s date"
        return Finding("no such section", f"Title {number} has no such section, as of {date}.")

    def not_held(self, authority: AuthorityId, held: Holding) -> str:
        if authority.title is None:
            return super().not_held(authority, held)
        title = held.titles.get(authority.title)
        if title is None:
            return f"The library does not hold title {authority.title}."
        return f"The library does not hold {authority.text} (title as of {title.newest})."

    def published_files(self, downloader: Downloader, titles: Sequence[int]) -> dict[str, str]:
        return release_archives(downloader, titles)
