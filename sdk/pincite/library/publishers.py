"""Where each publisher keeps its text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from pincite.citations.bluebook import report_key
from pincite.citations.case_names import names_agree
from pincite.corpus.records import Case, OpinionRow
from pincite.documents import parse_document
from pincite.errors import InputError
from pincite.library.downloads import Downloads, Unavailable
from pincite.library.records import Record
from pincite.library.sources import caselaw, markup, own_files
from pincite.text.segments import reflowed

CODE_PAGE = "https://uscode.house.gov/download/download.shtml"
CASELAW = "https://static.case.law"
_TREATIES = (
    "https://raw.githubusercontent.com/statengeneraal/laws-markdown/91556a80a25a3da4234c8039945c6aeef4108d00/verdrag"
)
CONVENTION = (
    f"{_TREATIES}/convention/for/the/protection/of/human/rights/and/fundamental/freedoms/BWBV0001000/README.md",
    f"{_TREATIES}/protocol/to/the/convention/for/the/protection/of/human/rights/and/etc/BWBV0001001/README.md",
)

_RELEASE = re.compile(rb"releasepoints/us/pl/(\d+)/(\w+)/xml_usc\w+(?:@|%40)\d+-\w+\.zip")
_ENTRIES = TypeAdapter(list[caselaw.CaseEntry])
_SHORTEST_OPINION_WORDS = 60

T = TypeVar("T")


def code_archives(downloads: Downloads, titles: Sequence[int]) -> dict[str, str]:
    """The current release's zip of each title, or of the whole Code if none is chosen."""
    page = downloads.get(CODE_PAGE, afresh=True)
    release = _RELEASE.search(page.read_bytes())
    downloads.release(page)
    if release is None:
        raise Unavailable("the publisher's download page links no release")
    congress, law = release[1].decode(), release[2].decode()
    folder = f"{CODE_PAGE.rpartition('/')[0]}/releasepoints/us/pl/{congress}/{law}"
    names = {f"Title {title}": f"{title:02d}" for title in titles} or {"The U.S. Code": "All"}
    return {name: f"{folder}/xml_usc{part}@{congress}-{law}.zip" for name, part in names.items()}


@dataclass
class CaseSource:
    """Gets a case from the Caselaw Access Project or, failing that, from its recorded link."""

    downloads: Downloads
    _volume: tuple[str, list[caselaw.CaseEntry] | Unavailable] | None = None

    def opinions(self, case: Case) -> list[Record]:
        reasons = []
        for source, applies in ((self._from_caselaw, case.reports), (self._from_link, case.url)):
            try:
                if applies:
                    return source(case)
            except Unavailable as error:
                reasons.append(str(error))
        raise Unavailable("; ".join(reasons) or "it has no reporter citation and no link")

    def _from_caselaw(self, case: Case) -> list[Record]:
        volume, *reporter, _ = (case.citation or "").split()
        slug = re.sub(r"[^a-z0-9-]", "", "-".join(reporter).lower())
        folder = f"{CASELAW}/{slug}/{volume}"
        entries = [e for e in self._entries(folder) if case.reports & {report_key(c.cite) for c in e.citations}]
        # Short orders share a page, and so a citation.
        entry = next((e for e in entries if len(entries) == 1 or names_agree(case.name, e.name_abbreviation)), None)
        if entry is None or not re.fullmatch(r"[\w-]+", entry.file_name):
            raise Unavailable("the Caselaw Access Project does not list it")
        url = f"{folder}/cases/{entry.file_name}.json"
        found = self._read(
            url, lambda path: list(caselaw.CaseFile.model_validate_json(path.read_bytes()).opinions(url))
        )
        if not any(isinstance(row, OpinionRow) and row.reports & case.reports for row in found):
            raise Unavailable("the Caselaw Access Project's file holds no opinion at that citation")
        return found

    def _entries(self, folder: str) -> list[caselaw.CaseEntry]:
        """Cases come in order of citation, so only the last volume's list is worth keeping."""
        if self._volume is None or self._volume[0] != folder:
            try:
                entries = self._read(
                    f"{folder}/CasesMetadata.json", lambda path: _ENTRIES.validate_json(path.read_bytes())
                )
                self._volume = folder, entries
            except Unavailable as error:
                self._volume = folder, error
        if isinstance(self._volume[1], Unavailable):
            raise self._volume[1]
        return self._volume[1]

    def _from_link(self, case: Case) -> list[Record]:
        text = self._read(re.sub("^http:", "https:", case.url or ""), lambda path: _linked_text(path, case))
        # The link gives the whole decision, whichever of its opinions the pack drew on.
        fields = case.model_dump() | {"id": f"link:{case.case_id}", "kind": "unsplit", "author": None}
        return [OpinionRow.model_validate(fields | {"text": text})]

    def _read(self, url: str, parse: Callable[[Path], T]) -> T:
        path = self.downloads.get(url)
        try:
            parsed = parse(path)
        except (ValueError, InputError) as error:
            self.downloads.release(path, damaged=True)
            raise Unavailable(
                str(error) if isinstance(error, InputError) else f"{url} is not in the expected format"
            ) from error
        self.downloads.release(path)
        return parsed


def _linked_text(path: Path, case: Case) -> str:
    """A link can lead to a sign-in page or another case, which must never be stored as this opinion."""
    data = path.read_bytes()
    if data.startswith(b"%PDF-"):
        text = whole = own_files.stored_text(parse_document(data, path.name))
    else:
        page = markup.parsed(data)
        whole = page.get_text(" ")
        body = page.select_one("#opinion-content, .main-document, article")
        text = reflowed(markup.markup_text(body)) if body else ""
    # Courts write docket 05-1238 as 2005-1238 too.
    numbers = r"\D{1,20}".join(re.findall(r"\d+", (case.citation or "").partition(",")[0]))
    if len(text.split()) < _SHORTEST_OPINION_WORDS or not re.search(numbers or re.escape(case.name), whole[:20_000]):
        raise InputError("its link does not lead to that opinion")
    return text
