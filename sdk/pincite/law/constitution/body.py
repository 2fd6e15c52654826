"""The Constitution of the United States, as a body of law."""

import re
from collections.abc import Sequence

from pincite.law.body import AuthorityId, Body
from pincite.law.citation import Citation, Scan
from pincite.law.constitution import contents, house_manual
from pincite.law.constitution.amendments import named_amendments
from pincite.law.constitution.clauses import with_named_clauses
from pincite.law.constitution.numbered import numbered_citations
from pincite.law.holdings import Finding
from pincite.law.records import ProvisionRow
from pincite.law.repeating import with_repeats
from pincite.law.sources import Downloader
from pincite.law.subdivisions import Subdivision
from pincite.text.cleaning import clean

_FIRST_POSITION = 1_000_000_000
_POSITIONS_APART = 10_000
_POWERS_OF_CONGRESS = "U.S. Const. art. I, § 8"
_CLAUSE_AFTER_ID = re.compile(r"cl\.\s*(\d\d?)\b")
_SECTION_AFTER_ID = re.compile(r"§\s*(\d\d?)\b(?![.(]\w)(?:,\s*cl\.\s*(\d\d?)\b)?")


class Constitution(Body):
    """Its ids are its citations: "U.S. Const. amend. IV" and "U.S. Const. art. I, § 8". A clause is a subsection."""

    key = contents.KEY
    name = "Constitution"
    unit = "provision"
    law = "us"
    kind = "constitution"
    formats = (house_manual.HOUSE_MANUAL,)

    def parse_id(self, text: str) -> AuthorityId | None:
        match = contents.ID.fullmatch(text)
        if match is None or match["numeral"] not in contents.NUMERALS:
            return None
        # Sections of one article are neighbours. The Fourth Amendment has little to do with the Third.
        place = contents.NUMERALS.index(match["numeral"])
        if match["kind"] == "amend.":
            place += len(contents.NUMERALS)
        position = _FIRST_POSITION + place * _POSITIONS_APART + int(match["section"] or 0)
        return AuthorityId(text, self, position=position)

    def bluebook(self, authority: AuthorityId, subsection: str) -> str:
        return f"{authority.text}, {subsection}" if subsection else authority.text

    def link(self, authority: AuthorityId) -> str:
        return contents.LINK

    def sections_of(self, whole: str) -> list[str]:
        return contents.sections_of(whole)

    def edited(self, row: ProvisionRow) -> ProvisionRow:
        known = contents.PROVISIONS.get(row.id)
        heading = row.heading or (known.heading if known else "")
        text = house_manual.without_editors_words(row.text)
        # A copy with a line for each clause may lack the words that lead into the powers of Congress.
        if row.id == _POWERS_OF_CONGRESS and text.startswith("To "):
            text = f"The Congress shall have Power {text}"
        return row.model_copy(update={"heading": heading, "text": text})

    def scan(self, text: str) -> Scan:
        numbered = numbered_citations(text)
        taken_out = [(citation.start, citation.end) for citation in numbered if citation.form != "name"]
        citations = with_named_clauses(text, [*numbered, *named_amendments(text)])
        return Scan(with_repeats(text, citations, _after_id), taken_out)

    def read_alone(self, spelling: str) -> Citation | None:
        # In figures, "Article 8" is the Convention's.
        if re.match(r"\s*(?i:art(?:icle|\.)?)\s*\d", spelling):
            return None
        return next(iter(numbered_citations(clean(f"U.S. Const. {spelling}").text)), None)

    def subdivisions(self, text: str) -> list[Subdivision]:
        """Each clause has a line. A provision of one line is shown whole."""
        lines = list(re.finditer(r"[^\n]+", text))
        if len(lines) == 1:
            return []
        return [Subdivision((contents.clause_label(number),), *line.span()) for number, line in enumerate(lines, 1)]

    def find_without_text(self, authority: AuthorityId, subsection: str) -> Finding:
        provision = contents.PROVISIONS.get(authority.text)
        if provision is None:
            return Finding("no such section", "The Constitution has no such provision.")
        if authority.text in contents.sections_of(contents.REPEALED):
            return Finding("repealed", "Repealed by the Twenty-first Amendment.")
        clauses = [contents.clause_label(number) for number in range(1, provision.clauses + 1)]
        if not subsection or subsection in clauses:
            return Finding("found", f"{provision.heading}.")
        if not clauses:
            return Finding("not checked", "The provision exists. Its clauses have no official numbers.")
        return Finding("no such subsection", f"{authority.text} has only {len(clauses)} clauses.")

    def published_files(self, downloader: Downloader, titles: Sequence[int]) -> dict[str, str]:
        return {"The Constitution": house_manual.ADDRESS}


def _after_id(text: str, position: int, last: Citation) -> Citation | None:
    if clause := _CLAUSE_AFTER_ID.match(text, position):
        return Citation(last.provision, contents.clause_label(int(clause[1])), position, clause.end())
    section = _SECTION_AFTER_ID.match(text, position)
    if section is None:
        return None
    provision = f"{last.provision.partition(',')[0]}, § {section[1]}"
    subsection = contents.clause_label(int(section[2])) if section[2] else ""
    return Citation(provision, subsection, position, section.end()) if provision in contents.PROVISIONS else None
