"""Tell when a document means an earlier text of a rule or a regulation, which the library does not hold."""

import re
from dataclasses import replace

from pincite.checking.findings import Verdict
from pincite.checking.mention import Mention

_DATE_OR_DECISION = re.compile(
    r"(?:\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? (?:\d\d?, )?|\b[Ii]n )(1[89]\d\d|20\d\d)\b"
    r"|(?:\(|(?<!Ct)(?<!Stat)\. )(1[89]\d\d|20\d\d)\)"
)
_EDITION = re.compile(r" ?\((?:effective [^()]{0,20})?(?P<year>19\d\d|20\d\d)\b")
_FORMER = re.compile(r"\b(?i:former(?:ly)?|old|prior version of|earlier version of|pre-\d{4}) $")
_LONGEST_QUALIFIER = 20
# A few old cases in a short passage do not date it.
_FEWEST_YEARS = 5
# A new brief may mention nothing from the last year or two.
_RECENT_YEARS = 2


def document_year(text: str) -> int | None:
    """Return the latest year in a document's dates and citations, if it gives enough of them to be dated by."""
    years = {int(match[1] or match[2]) for match in _DATE_OR_DECISION.finditer(text)}
    return max(years) if len(years) >= _FEWEST_YEARS else None


def with_version(mention: Mention, text: str, written_in: int | None) -> Mention:
    """Return the mention with the year whose text it means: that of its edition, or else the document's."""
    edition = _EDITION.match(text, mention.end)
    former = _FORMER.search(text, max(mention.start - _LONGEST_QUALIFIER, 0), mention.start)
    return replace(mention, year=int(edition["year"]) if edition else written_in, is_former=former is not None)


def allowing_for_amendment(verdict: Verdict, mention: Mention, as_of: str | None) -> Verdict:
    """Withdraw a fault that an amendment could explain. `as_of` is the date of the text that it was found in."""
    if verdict.outcome != "fault":
        return verdict
    if mention.is_former:
        return Verdict("not checked", f"{verdict.detail} But an earlier text is cited, which may have differed.")
    if mention.year and as_of and mention.year < int(as_of[:4]) - _RECENT_YEARS:
        earlier = f"But the text of about {mention.year} seems to be meant, which may have differed."
        return Verdict("not checked", f"{verdict.detail} {earlier}")
    return verdict
