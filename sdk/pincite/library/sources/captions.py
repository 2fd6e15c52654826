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
_MONTH = r"(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber"
_DATE = re.compile(rf"^[ \t]*(?:(?i:decided|filed):? +)?(?:{_MONTH}) +\d\d?, +(\d{{4}})\.?[ \t]*$", re.MULTILINE)
_UNPUBLISHED = re.compile(r"not for publication|non-?precedential|unpublished|not precedential", re.IGNORECASE)


@dataclass(frozen=True)
class Caption:
    citation: str | None
    court: str | None
    year: int | None
    unpublished: bool


def read_caption(text: str) -> Caption:
    """`text` keeps its line ends: a date alone on its line is the decision's, and one in a sentence is not."""
    top = " ".join(text[: 4 * _CAPTION_CHARACTERS].split())[:_CAPTION_CHARACTERS]
    court, docket, report = _COURT.search(top, 0, 600), _DOCKET.search(top, 0, 600), _REPORT.match(text)
    years = {report[2]} if report and report[2] else set(_DATE.findall(text[: 2 * _CAPTION_CHARACTERS]))
    return Caption(
        report[1] if report else f"No. {docket[1]}" if docket else None,
        f"{_CIRCUITS[court[1].lower()]} Cir." if court else None,
        int(years.pop()) if len(years) == 1 else None,
        _UNPUBLISHED.search(top, 0, 400) is not None,
    )
