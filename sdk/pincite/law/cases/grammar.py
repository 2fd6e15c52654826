"""Case citations: a name, one or more reporters, pin pages, and a court and year."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from pincite.law.cases.parties import is_introduced, name_before
from pincite.law.cases.reported import UNASSIGNED, Report, find_reports
from pincite.law.cases.reporters import SUPREME_COURT_REPORTERS
from pincite.law.cases.unreported import DATED, unreported_cases
from pincite.text.cleaning import Traced

CaseForm = Literal["full", "short", "supra", "unreported", "law", "journal"]

# A reporter's own page number ("*509"), which may fall anywhere, and the marks that plain text uses for italics.
_MARKS = re.compile(
    r"(?=[*\[_])(?:\[\*{1,3}\d{1,5}\]\s?"
    r"|(?<![\w*–-])(?<!at\s)\*{1,3}\d{1,5}\s|(?<=at\s)\*\d{1,5}\s(?=\d)|(?<=[a-z])\*\d{1,5}(?=[a-z])"
    r"|(?<![\w*])[*_]{1,2}(?=[A-Za-z][a-z])|(?<=[a-z.,])[*_]{1,2}(?![\w*]))"
)
# A number before a capital begins something else, such as "42 U.S.C.".
_PAGES = rf"(?:\*{{0,2}}(?P<page>\d{{1,5}})(?:\s?[-–—]\s?\*?\d{{1,5}})?(?!\w|\s(?!n\.)[A-Z])|{UNASSIGNED})"
_PIN = re.compile(
    rf"(?:,\s?(?:and\s|&\s)?|,?\s(?=at\s|¶))(?:slip\sop\.,?\s)?(?:at\s)?(?:pp?\.\s?|pages?\s|¶¶?\s?)?{_PAGES}"
    r"|,?\s?(?:&\s|and\s)?(?:nn?|fn)\.\s?\d{1,3}(?:[-–]\d{1,3})?"
)
_REST_OF_PAGE = re.compile(r"\s?[-–]\s?\*?\d{1,5}\b|-[A-Z]\b|[(\[][UA][)\]]")
_COURT_AND_YEAR = re.compile(rf",?\s?{DATED}")
_YEAR_BEFORE = re.compile(rf"{DATED},?\s?(?:supra,\s)?$")
_PARALLEL_LINK = re.compile(r"\s?(?P<mark>[,;\[(])\s?")
_SUPRA = re.compile(r"\b(?:supra|SUPRA)\b(?:,?\snote\s\d{1,3})?")
_NOT_A_NAME = re.compile(r"\b(?:Court|Circuit|Appeals|Amendment|Clause|Act|Op\.|Opinion|Order|Decision|Judgment)$")
_LONGEST_PARENTHETICAL = 90


@dataclass(frozen=True)
class Found:
    """A citation of a case, or of a law or a journal that is cited by volume and page."""

    form: CaseForm
    """An "unreported" case has a docket number, or a reporter citation that could not be read."""
    start: int
    end: int
    citation: str
    """Without a pin: "436 U.S. 658", or for a short form "436 U.S."."""
    name: str = ""
    page: int | None = None
    """The first page of a full citation; the pin of a short one."""
    court: str = ""
    year: int | None = None
    pin: int | None = None
    """The first page that it points to."""
    reports: tuple[Report, ...] = ()
    """Every reporter that it cites, in order."""

    @property
    def parallel(self) -> tuple[str, ...]:
        """The full citations that stand beside `citation`."""
        others = (report.citation for report in self.reports if not report.is_short and not report.is_blank)
        return tuple(dict.fromkeys(other for other in others if other != self.citation))


def read_cases(text: str) -> Iterator[Found]:
    """The citations in order. `text` has single spaces, and a line break only between paragraphs.

    A citation may cross a line break, since PDFs put false ones anywhere. Time grows in step with the text.
    """
    if _MARKS.search(text) is None:
        yield from _read(text)
        return
    unmarked = Traced.of(text).sub(_MARKS, lambda _: "")
    for found in _read(unmarked.text):
        start, end = unmarked.original(found.start, found.end)
        yield replace(found, start=start, end=end)


def pins_at(text: str, position: int, limit: int) -> tuple[int | None, int]:
    """The first of the pin pages that follow `position`, and where they end."""
    first = None
    while pin := _PIN.match(text, position, limit):
        if first is None and pin["page"] and "¶" not in pin[0] and "slip" not in pin[0]:
            first = int(pin["page"])
        position = pin.end()
    return first, position


def _read(text: str) -> list[Found]:
    found = list(_reported(text))
    found = _in_order([*found, *_supras(text, found)])
    taken = [(item.start, item.end) for item in found]
    for case in unreported_cases(text, taken):
        found.append(Found("unreported", case.start, case.end, case.number, case.name, None, case.court, case.year))
    return _in_order(found)


def _in_order(found: list[Found]) -> list[Found]:
    return sorted(found, key=lambda item: item.start)


def _reported(text: str) -> Iterator[Found]:
    reports = find_reports(text)
    floor = 0
    place = 0
    while place < len(reports):
        found = _citation(text, reports, place, floor)
        place += len(found.reports)
        if found.name or found.year or not all(report.is_weak for report in found.reports):
            floor = found.end
            yield found


def _citation(text: str, reports: list[Report], place: int, floor: int) -> Found:
    """The citation that begins with the report at `place`."""
    first = reports[place]
    pin, end = _pins_of(text, reports, place)
    if first.reporter.kind != "case":
        return Found(first.reporter.kind, first.start, end, first.citation, reports=(first,))
    start, name = _name(text, first, floor)
    group = [first]
    in_brackets = False
    for following in range(place + 1, len(reports)):
        link = _PARALLEL_LINK.fullmatch(text, end, reports[following].start)
        if link is None or not _is_parallel(group[-1], reports[following], link["mark"], is_named=bool(name)):
            break
        in_brackets |= link["mark"] in "[("
        group.append(reports[following])
        end = _pins_of(text, reports, following)[1]
    if in_brackets and text.startswith(("]", ")"), end):
        end += 1
    dated = _COURT_AND_YEAR.match(text, end)
    if dated:
        end = dated.end()
    elif name:
        dated = _YEAR_BEFORE.search(text, max(start, first.start - _LONGEST_PARENTHETICAL), first.start)
    main = next((report for report in group if not report.is_blank), first)
    return Found(
        form="short" if main.is_short else "full",
        start=start,
        end=end,
        citation=main.citation,
        name=name,
        page=main.page_number,
        court=" ".join(dated["court"].split()) if dated else "",
        year=int(dated["year"]) if dated else None,
        pin=pin if main is first else None,
        reports=tuple(group),
    )


def _pins_of(text: str, reports: list[Report], place: int) -> tuple[int | None, int]:
    report = reports[place]
    limit = reports[place + 1].start if place + 1 < len(reports) else len(text)
    rest = _REST_OF_PAGE.match(text, report.end, limit)
    pin, end = pins_at(text, rest.end() if rest else report.end, limit)
    return report.page_number if report.is_short else pin, end


def _is_parallel(last: Report, report: Report, mark: str, *, is_named: bool) -> bool:
    if report.reporter.kind != "case":
        return False
    if last.reporter.name == report.reporter.name:
        # No case is in one reporter twice, but a writer who gives one name for both says that it is.
        return mark == "," and is_named and not last.is_short
    if mark != ";":
        return True
    # A semicolon usually parts two authorities.
    both_supreme = {last.reporter.name, report.reporter.name} <= SUPREME_COURT_REPORTERS
    return both_supreme or not (last.reporter.is_federal or report.reporter.is_federal)


def _name(text: str, report: Report, floor: int) -> tuple[int, str]:
    nameless = (report.start, "")
    if full_name := name_before(text, report.start, floor=floor):
        return full_name
    short_name = name_before(text, report.start, short=True, floor=floor)
    if short_name is None or report.is_short:
        return short_name or nameless
    # Before a full citation, a few capitalised words are a name only where they stand as one: "See Iqbal, 556".
    start, name = short_name
    is_set_off = "," in text[start + len(name) : report.start]
    return short_name if is_set_off and is_introduced(text, start) and not _NOT_A_NAME.search(name) else nameless


def _supras(text: str, reported: list[Found]) -> Iterator[Found]:
    """As in "Monell, supra, at 690". One that goes on to a reporter is already part of that citation."""
    place = 0
    floor = 0
    for supra in _SUPRA.finditer(text):
        while place < len(reported) and reported[place].end <= supra.start():
            floor = max(floor, reported[place].end)
            place += 1
        limit = reported[place].start if place < len(reported) else len(text)
        if limit <= supra.start():
            continue
        start, name = name_before(text, supra.start(), short=True, floor=floor) or (supra.start(), "")
        pin, floor = pins_at(text, supra.end(), limit)
        yield Found("supra", start, floor, "", name, pin=pin)
