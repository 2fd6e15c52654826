"""Citations in Bluebook form. What is not known is left as a visible blank, never guessed."""

import re

BLANK = "___"

_SUPREME_COURT_REPORTER = re.compile(r"\d+ (?:U\.S\.|S\. Ct\.|L\. Ed\.(?: 2d)?) \d+")
_REPORT = re.compile(r"(\d{1,4}) (\D.{0,30}?) (\d{1,9})")
_PAGE_MARKER = re.compile(r"(?<![\w*])\*(\d{1,5})\b")
_LONGEST_OPINION_PAGES = 400


def report_key(citation: str) -> str | None:
    """The same for "436 U.S. 658" and "436 U. S. 658"; None for what is not a reporter citation."""
    match = _REPORT.fullmatch(" ".join(citation.split()))
    return f"{match[1]} {re.sub(r'[^a-z0-9]', '', match[2].lower())} {match[3]}" if match else None


def first_page(citation: str) -> int | None:
    """658 for "436 U.S. 658"; None for what is not a reporter citation."""
    match = _REPORT.fullmatch(citation)
    return int(match[3]) if match else None


def may_hold_page(citation: str, page: int) -> bool:
    """Whether the case that starts at a reporter citation could reach that page."""
    first = first_page(citation)
    return first is not None and 0 <= page - first < _LONGEST_OPINION_PAGES


def pin_pages(text: str, citation: str | None, start: int, end: int) -> str:
    """The reporter's page or pages of a span, from markers such as "*690"; "" where the text has none."""
    report = _REPORT.fullmatch(citation or "")
    if report is None:
        return ""
    first = int(report[3])
    marked = [
        (m.start(), int(m[1])) for m in _PAGE_MARKER.finditer(text) if 0 <= int(m[1]) - first < _LONGEST_OPINION_PAGES
    ]

    def page_at(position: int) -> int | None:
        before = next((page for place, page in reversed(marked) if place <= position), None)
        after = next((page for place, page in marked if place > position), None)
        # Only markers that count up by one are this reporter's: an opinion also cites other cases' star pages.
        if before is None:
            return first if after == first + 1 else None
        is_last = after is None and (before == first + 1 or (len(marked) > 1 and marked[-2][1] == before - 1))
        return before if is_last or after == before + 1 else None

    opening, closing = page_at(start), page_at(end - 1)
    if opening is None or closing is None:
        return ""
    if opening == closing:
        return str(opening)
    return f"{opening}–{closing % 100:02d}" if opening // 100 == closing // 100 > 0 else f"{opening}–{closing}"


def provision_name(provision: str, subsection: str = "") -> str:
    """A Code section's id is its citation; the Convention's ids are only numbers."""
    article = re.fullmatch(r"(?:P(\d+)-)?(\d+)", provision)
    if article is None:
        return provision + subsection
    protocol = f" Protocol No. {article[1]}," if article[1] else ""
    return f"ECHR{protocol} art. {article[2]} {subsection}".rstrip()


def case_citation(name: str, citation: str | None, court: str | None, year: int | None, pin: str = "") -> str:
    """`citation` is a reporter citation or a docket number."""
    # The Supreme Court's own reporters imply the court.
    named_court = None if _SUPREME_COURT_REPORTER.fullmatch(citation or "") else court or BLANK
    parenthetical = " ".join(filter(None, [named_court, str(year or BLANK)]))
    return f"{', '.join(filter(None, [name, citation or BLANK, pin]))} ({parenthetical})"
