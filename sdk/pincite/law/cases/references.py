"""The cases that an opinion cites, for the library's table of who cites whom."""

from collections.abc import Iterator
from dataclasses import dataclass

from pincite.law.cases.bluebook import report_key
from pincite.law.cases.grammar import pins_at
from pincite.law.cases.records import OpinionRow
from pincite.law.cases.reported import find_reports


@dataclass(frozen=True)
class CaseReference:
    """A full reporter citation in an opinion's text."""

    cited: str
    """The citation's `report_key`."""
    start: int
    end: int
    """The span runs from the volume to the last pin page."""
    pin: int | None


def case_references(opinion: OpinionRow) -> Iterator[CaseReference]:
    """Yield each full citation of another case. Parallel citations count one each, and short forms not at all.

    Names are not read, since that would slow an import. So a citation that could be ordinary words without its
    case's name, such as "12 Hill 300", is left out.
    """
    text = opinion.text
    reports = find_reports(text)
    limits = [report.start for report in reports[1:]] + [len(text)]
    own_citations = opinion.reports
    for report, limit in zip(reports, limits, strict=False):
        if report.reporter.kind != "case" or report.is_short or report.is_weak:
            continue
        key = report_key(report.citation)
        if key and key not in own_citations:
            pin, end = pins_at(text, report.end, limit)
            yield CaseReference(key, report.start, end, pin)
