"""The Caselaw Access Project's JSON."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import AliasChoices, AliasPath, Field, ValidationError

from pincite.citations.bluebook import report_key
from pincite.corpus.reading import describe
from pincite.corpus.records import Kind, OpinionRow, Required, Row
from pincite.errors import InputError
from pincite.library.records import Record, Skipped
from pincite.text.cleaning import printable

_KINDS: dict[str, Kind] = {
    "majority": "majority",
    "unanimous": "majority",
    "concurrence": "concurrence",
    "dissent": "dissent",
    "plurality": "other",
    "concurring-in-part-and-dissenting-in-part": "other",
}


class _Citation(Row):
    cite: str
    type: str | None = None


class _Opinion(Row):
    type: str | None = None
    author: str | None = None
    text: str


class _Court(Row):
    name: str | None = None
    name_abbreviation: str | None = None


class CaseEntry(Row):
    """A case as a volume's list names it."""

    name_abbreviation: Required
    citations: list[_Citation] = Field(default_factory=list)
    file_name: str = ""


class CaseFile(CaseEntry):
    id: Required
    decision_date: str = ""
    docket_number: str | None = None
    court: _Court = _Court()
    parts: list[_Opinion] = Field(
        validation_alias=AliasChoices(AliasPath("casebody", "opinions"), AliasPath("casebody", "data", "opinions"))
    )

    def opinions(self, name: str) -> Iterator[Record]:
        cites = [entry.cite for entry in sorted(self.citations, key=lambda entry: entry.type != "official")]
        cites = [cite for cite in cites if report_key(cite)]
        parts = [part for part in self.parts if part.text.strip()]
        if not parts:
            yield Skipped(f"{name} ({self.name_abbreviation}) holds no opinion.")
        year = re.search(r"\d{4}", self.decision_date)
        for number, part in enumerate(parts, start=1):
            yield OpinionRow(
                id=f"cap:{self.id}#{number}",
                case_id=f"cap:{self.id}",
                name=self.name_abbreviation,
                citation=cites[0] if cites else self.docket_number,
                parallel=tuple(cites[1:]),
                court=self.court.name_abbreviation or self.court.name,
                year=int(year[0]) if year else None,
                kind=_KINDS.get(part.type or "", "unsplit"),
                author=part.author,
                unpublished=any(" fappx " in (report_key(cite) or "") for cite in cites),
                url=reporter_link(cites[0]) if cites else None,
                text=re.sub(r"\n+", "\n\n", printable(part.text).strip()),
            )


def read(fields: dict[str, Any], name: str) -> Iterator[Record]:
    try:
        return CaseFile.model_validate(fields).opinions(name)
    except ValidationError as error:
        raise InputError(f"{name}: {describe(error)}.") from None


def reporter_link(citation: str) -> str:
    volume, *reporter, page = citation.split()
    return f"https://www.courtlistener.com/c/{'%20'.join(reporter)}/{volume}/{page}/"
