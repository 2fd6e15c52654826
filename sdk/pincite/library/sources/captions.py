"""What an opinion's own caption says, for sources that give no details. What it does not say stays unknown."""

import re
from dataclasses import dataclass

_CAPTION_CHARACTERS = 3000
_CIRCUITS = {
    "first": "1st", "second": "2d", "third": "3d", "fourth": "4th", "fifth": "5th", "sixth": "6th", "seventh": "7th",
    "eighth": "8th", "ninth": "9th", "tenth": "10th", "eleventh": "11th", "federal": "Fed.",
    "district of columbia": "D.C.",
}  # fmt: skip
_COURT = re.compile(rf"court of appeals,? (?:for the )?({'|'.join(_CIRCUITS)}) circuit", re.IGNORECASE)
_DOCKET = re.compile(r"\bNos?\. ?(\d{2,4}[-–]\d{3,5})\b")
_REPORT = re.compile(r"\s*(\d{1,4} [A-Z][\w.' ]{1,20} \d{1,5})(?: \((\d{4})\))? *\n")
_MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
)  # fmt: skip
_DATE = re.compile(
    rf"^[ \t_]*(?:(?i:decided|filed):? +)?({'|'.join(_MONTHS)}) +(\d\d?), +(\d{{4}})\.?[ \t_]*$", re.MULTILINE
)
# The court, the docket number and a warning against citing stand at the very top.
_TOP_CHARACTERS = 600
_WARNING_CHARACTERS = 400
_UNPUBLISHED = re.compile(r"not for publication|non-?precedential|unpublished|not precedential", re.IGNORECASE)


@dataclass(frozen=True)
class Caption:
    """Each field is None where the caption does not say."""

    citation: str | None
    court: str | None
    year: int | None
    date: str | None
    unpublished: bool


def read_caption(text: str) -> Caption:
    """`text` keeps its line ends: a date alone on its line is the decision's, and one in a sentence is not."""
    top = " ".join(text[: 4 * _CAPTION_CHARACTERS].split())[:_TOP_CHARACTERS]
    court = _COURT.search(top)
    docket = _DOCKET.search(top)
    report = _REPORT.match(text)
    dates = {
        f"{year}-{_MONTHS.index(month) + 1:02d}-{int(day):02d}"
        for month, day, year in _DATE.findall(text[: 2 * _CAPTION_CHARACTERS])
    }
    years = {report[2]} if report and report[2] else {date[:4] for date in dates}
    citation = None
    if report:
        citation = report[1]
    elif docket:
        citation = f"No. {docket[1]}"
    return Caption(
        citation=citation,
        court=f"{_CIRCUITS[court[1].lower()]} Cir." if court else None,
        year=int(years.pop()) if len(years) == 1 else None,
        date=dates.pop() if len(dates) == 1 else None,
        unpublished=_UNPUBLISHED.search(top, 0, _WARNING_CHARACTERS) is not None,
    )
