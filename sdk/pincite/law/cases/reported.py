"""The heart of a case citation: a volume, a reporter and a page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pincite.law.cases.bluebook import BLANK
from pincite.law.cases.reporters import Reporter, reporters_at

# A volume or page that the reporter has not yet assigned.
UNASSIGNED = r"(?:_{1,12}(?:\s_{1,3}){0,3}|[-‒–—―−]{2,8}|[–—―])"

# Loose-leaf services number their volumes within a year: "1995-4", "09-1".
_NUMBER = r"\d{4}-\d|\d\d-\d\d?(?=\s(?:B\.?C\.?A|U\.?S\.?T))|\d{1,4}(?:A(?=\s))?"
_VOLUME = re.compile(
    r"(?=[\d_\-‒–—―−])"  # lets the search skip most characters cheaply
    rf"(?:(?<![\w§$*/¶])(?<!\d[.:])(?<!§\s)(?P<number>{_NUMBER})|(?<![_\-‒–—―−]){UNASSIGNED})"
    r"\s?(?=[A-Za-z])"
)
_PAGE = re.compile(
    r"(?:\s?\((?:\d{1,2}\s)?[A-Z][A-Za-z.&\s]{1,20}\))?"  # "5 U.S. (1 Cranch) 137", or a publisher
    r"(?P<comma>\s?,)?\s?(?P<at>(?:at|AT|@),?\s?(?:pp?\.\s?|pages?\s)?\*{0,2})?"
    rf"(?P<page>¶\s?\d{{1,6}}(?:,\d{{3}})?(?!\d)|\d{{1,9}}(?![A-Za-z\d])|{UNASSIGNED}(?![A-Za-z\d]))"
)
# Forms that number decisions within a year: "2004-Ohio-1234", "T.C. Memo. 2019-33".
_NEUTRAL = re.compile(
    r"(?=[12T])\b(?:(?:19|20)\d\d\s?-\s?(?:Ohio|NMSC|NMCA|NMCERT|NCSC|NCCOA)\s?-\s?\d{1,5}"
    r"|T\.\s?C\.\s?(?:Memo\.?|Summ(?:\.|ary)\sOp(?:\.|inion))\s(?:19|20)\d\d[-–]\d{1,4})\b"
)
_MONTH = re.compile(r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\.?")
# Without a stop or a series, most names are also words, surnames or postal codes: "12 Hill 300", "500 NW 12".
_UNMISTAKABLE = re.compile(r"[.\d&]|^(?:US|WL|S ?Ct|L ?Ed|F ?Supp|[A-Z]{4,})$|(?i:LEXIS|Slip ?Op|Appx)")


@dataclass(frozen=True)
class Report:
    """Where a reporter prints something: "436 U.S. 658", or in short form "436 U.S. at 690"."""

    start: int
    end: int
    reporter: Reporter
    volume: str
    """With the reporter's name: "436 U.S."."""
    page: str
    """The first page, or a short form's pin. Blank if it is not yet assigned."""
    is_short: bool = False
    is_weak: bool = False
    """It may be ordinary words, so it counts only beside a case's name or a year."""

    @property
    def citation(self) -> str:
        """In Bluebook form; for a short form, only the volume."""
        return self.volume if self.is_short else f"{self.volume} {self.page}".strip()

    @property
    def is_blank(self) -> bool:
        """Whether it lacks a number that a library could look it up by."""
        return BLANK in self.citation

    @property
    def page_number(self) -> int | None:
        """The page, where it is a plain number."""
        return int(self.page) if self.page.isdecimal() else None


def find_reports(text: str) -> list[Report]:
    """In order, and none overlapping another."""
    reports: list[Report] = []
    for report in sorted([*_by_volume(text), *_neutral(text)], key=lambda report: report.start):
        if reports and report.start < reports[-1].end:
            # One's page is the other's volume. In "14 Taylor, 300 F.3d at 412", Taylor is a party.
            if report.is_weak or not _is_loose(reports[-1], text):
                continue
            reports.pop()
        reports.append(report)
    return reports


def _is_loose(report: Report, text: str) -> bool:
    has_comma = "," in text[report.start : report.end]
    return report.is_weak or (has_comma and not report.is_short)


def _by_volume(text: str) -> Iterator[Report]:
    for volume in _VOLUME.finditer(text):
        for reporter, end in reporters_at(text, volume.end()):
            page = _PAGE.match(text, end)
            written = text[volume.end() : end]
            if page and _is_plausible(volume, reporter, written, page):
                yield _report(volume, reporter, written, page)
                break


def _is_plausible(volume: re.Match[str], reporter: Reporter, written: str, page: re.Match[str]) -> bool:
    if _MONTH.fullmatch(written):
        return False
    if volume["number"] is None:
        # Otherwise the dash is punctuation.
        return not _has_digit(page["page"]) and reporter.kind == "case"
    if len(written.strip(".")) == 1 and not (volume[0].endswith((" ", "\n")) and written.endswith(".")):
        return False  # a section such as "23B.06", or a docket such as "88 C 6694"
    if written[0].islower():
        return reporter.is_federal and len(written) > len("f.") and _UNMISTAKABLE.search(written) is not None
    return True


def _report(volume: re.Match[str], reporter: Reporter, written: str, page: re.Match[str]) -> Report:
    number = page["page"] if _has_digit(page["page"]) else BLANK
    return Report(
        start=volume.start(),
        end=page.end(),
        reporter=reporter,
        volume=f"{volume['number'] or BLANK} {reporter.name}",
        page=number,
        is_short=page["at"] is not None,
        is_weak=_UNMISTAKABLE.search(written) is None and (reporter.kind == "case" or " " not in written),
    )


def _neutral(text: str) -> Iterator[Report]:
    for match in _NEUTRAL.finditer(text):
        written = " ".join(match[0].split())
        yield Report(match.start(), match.end(), Reporter(written, "case", is_federal=False), written, page="")


def _has_digit(text: str) -> bool:
    return any(character.isdigit() for character in text)
