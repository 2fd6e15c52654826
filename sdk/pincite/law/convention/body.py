"""The European Convention on Human Rights, as a body of law."""

import re
from collections.abc import Sequence

from pincite.law.body import AuthorityId, Body
from pincite.law.citation import Citation, Scan
from pincite.law.convention.grammar import ARTICLE_ID, convention_citations
from pincite.law.convention.markdown import MARKDOWN
from pincite.law.convention.publisher import FILES, LINK
from pincite.law.convention.signs import SIGNS
from pincite.law.holdings import Finding
from pincite.law.locating import dated
from pincite.law.records import ProvisionRow
from pincite.law.sources import Downloader
from pincite.law.subdivisions import Subdivision, path_of
from pincite.text.cleaning import clean


class Convention(Body):
    """Its ids are only numbers: "8" for an article, and "P1-1" for an article of a protocol."""

    key = "convention"
    name = "Convention"
    unit = "article"
    law = "echr"
    kind = "convention"
    signs = SIGNS
    formats = (MARKDOWN,)

    def parse_id(self, text: str) -> AuthorityId | None:
        return AuthorityId(text, self) if ARTICLE_ID.fullmatch(text) else None

    def bluebook(self, authority: AuthorityId, subsection: str) -> str:
        protocol, _, article = authority.text.removeprefix("P").rpartition("-")
        source = f"ECHR Protocol No. {protocol}," if protocol else "ECHR"
        return f"{source} art. {article} {subsection}".rstrip()

    def link(self, authority: AuthorityId) -> str:
        return LINK

    def scan(self, text: str) -> Scan:
        articles = convention_citations(text)
        return Scan(articles, [(article.start, article.end) for article in articles])

    def read_alone(self, spelling: str) -> Citation | None:
        # The grammar reads a bare "Article 8" only where the Convention is named.
        if articles := convention_citations(clean(f"{spelling} ECHR").text):
            return articles[0]
        number = spelling.strip()
        return Citation(number, "", 0, len(spelling)) if self.parse_id(number) else None

    def subdivisions(self, text: str) -> list[Subdivision]:
        """An article is short enough to be shown and quoted whole."""
        return []

    def find_subsection(
        self, authority: AuthorityId, row: ProvisionRow, tree: list[Subdivision], subsection: str
    ) -> Finding:
        """Each paragraph's number and each point's letter opens a line."""
        edition = row.edition or dated(row)
        labels_in_order = "".join(rf"(?ms:^\(?{label}[.)].*?)" for label in path_of(subsection))
        if not re.search(labels_in_order, row.text):
            return Finding("no such subsection", f"The article has no {subsection} ({edition}).")
        return Finding("found", f"{row.heading} ({edition}).")

    def published_files(self, downloader: Downloader, titles: Sequence[int]) -> dict[str, str]:
        return FILES
