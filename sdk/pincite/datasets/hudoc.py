"""From a whole judgment of the European Court of Human Rights: its facts, alleged articles and silver rationales."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pincite.datasets.records import JudgmentRow
from pincite.errors import InputError
from pincite.law.finding import find_citations
from pincite.text.segments import PARAGRAPH_NUMBER, counting_run

_FACTS = re.compile(r"(?:AS TO )?THE FACTS")
_LAW = re.compile(r"(?:AS TO )?THE LAW")
_AFTER_FACTS = re.compile(
    r"(?:[IVX]+\. ?)?(?:THE )?(?:RELEVANT|PROCEEDINGS BEFORE|FINAL SUBMISSIONS)\b.*|II\. ?[A-Z ]+"
)
_RULING = re.compile(r"FOR THESE REASONS.*")
_PART = re.compile(r"[IVX]+\. ?(?=.*[A-Z]{4} [A-Z]{2})|ALLEGED VIOLATION")
_HEADING = re.compile(r"(?:[A-Z]|[IVX]+|\d{1,2})\. |\((?:\w|[ivx]+)\) ")
_CLOSED = re.compile(r"""[.:;,?!”"’]$""")
_PARTY_HEADING = re.compile(r"(?i)\b(?:submissions?|arguments?|parties|government|applicants?|intervene\w+)\W*$")
_COURT_HEADING = re.compile(r"(?i)court['’]s\b|assessment|principles|present case|conclusion")
_SPEAKS_FOR_A_PARTY = re.compile(r"(?:\d+\. )?(?:The|According to the) (?:\w+ )?(?:applicants?|Government)\b(?!['’])")
_REFERENCE = re.compile(r"\bparagraphs? (\d+(?:(?:, | ?[-–] ?|,? and | to )\d+)*)(?! of\b|\d)")
_NUMBER_OR_RANGE = re.compile(r"(\d{1,4})(?:(?: ?[-–] ?| to )(\d{1,4}))?")
_CAPTION = re.compile(r"CASE OF (?P<title>.+?) ?\((?i:Applications? nos?)\.? ?(?P<number>\d+/\d\d)")
_DATE = re.compile(r"\b\d\d? [A-Z][a-z]+ (?P<year>\d{4})\b")
_CAPITALISED = re.compile(r"\b(?:article|protocol|convention|first)")
_LONGEST_HEADING = 160
_LONGEST_PART_HEADING = 480
_LONGEST_RANGE = 200
_COVER_LINES = 30


def is_judgment(paragraphs: Sequence[str]) -> bool:
    """Whether a text has a judgment's headings. An application to the Court has the same, but no ruling."""
    lines = _lines(paragraphs)
    return all(_find(heading, lines, 0) < len(lines) for heading in (_FACTS, _LAW, _RULING))


def derive(paragraphs: Sequence[str], source: str) -> JudgmentRow:
    """Make a training row of a judgment. Raises `InputError`, which names the `source`, if it is not one."""
    lines = _lines(paragraphs)
    if not is_judgment(lines):
        raise InputError(
            f"{source} is not a judgment in English with the headings THE FACTS, THE LAW and FOR THESE REASONS."
        )
    facts_start = _find(_FACTS, lines, 0)
    law_start = _find(_LAW, lines, facts_start)
    facts_end = min(_find(_AFTER_FACTS, lines, facts_start), law_start)
    law_end = _find(_RULING, lines, law_start)

    facts = _facts(lines[facts_start + 1 : facts_end])
    cover = " ".join(lines[: min(facts_start, _COVER_LINES)])
    caption = _CAPTION.search(cover)
    if not facts or caption is None:
        raise InputError(f"{source} has no numbered facts, or no name and application number on its first page.")
    below_caption, _, _ = cover[caption.end() :].partition("In the case of")
    date = _DATE.search(below_caption)
    articles, referred = _assessment(lines[law_start + 1 : law_end])
    return JudgmentRow(
        case_no=caption["number"],
        title=caption["title"],
        judgment_year=int(date["year"]) if date else None,
        facts=tuple(facts.values()),
        allegedly_violated_articles=tuple(sorted(articles)),
        silver_rationales=tuple(index for index, number in enumerate(facts) if number in referred),
    )


def _lines(paragraphs: Sequence[str]) -> list[str]:
    """Each paragraph that is not blank, on one line."""
    lines = [" ".join(paragraph.split()) for paragraph in paragraphs]
    return [line for line in lines if line]


def _find(heading: re.Pattern[str], lines: list[str], start: int) -> int:
    """The index of the heading's next line, or the end."""
    for index in range(start, len(lines)):
        if heading.fullmatch(lines[index]):
            return index
    return len(lines)


def _is_heading(line: str) -> bool:
    return bool(_HEADING.match(line)) and len(line) < _LONGEST_HEADING and not _CLOSED.search(line)


def _facts(lines: list[str]) -> dict[int, str]:
    """By number. Quotations stay with their paragraph, and headings are dropped."""
    lines = [line for line in lines if not _is_heading(line)]
    starts = []
    numbers = []
    for index, line in enumerate(lines):
        if match := PARAGRAPH_NUMBER.match(line):
            starts.append(index)
            numbers.append(int(match[1]))
    # A quoted text has numbers of its own, which break the count.
    in_order = counting_run(numbers)
    boundaries = [starts[index] for index in in_order] + [len(lines)]
    facts = {}
    for index, (start, end) in zip(in_order, pairwise(boundaries), strict=True):
        facts[numbers[index]] = "\n".join(lines[start:end])
    return facts


def _assessment(lines: list[str]) -> tuple[set[str], set[int]]:
    """The articles that the headings name, and the paragraphs that the Court, not a party, refers to under them."""
    articles: set[str] = set()
    referred: set[int] = set()
    on_the_merits = False
    party_section = False
    party_paragraph = False
    for line in lines:
        if _PART.match(line) and len(line) < _LONGEST_PART_HEADING:
            on_the_merits = "VIOLATION" in line or "BREACH" in line
            party_section = False
            if on_the_merits:
                articles |= _articles(line)
        elif _is_heading(line):
            party_section = bool(_PARTY_HEADING.search(line)) and not _COURT_HEADING.search(line)
        else:
            if PARAGRAPH_NUMBER.match(line):
                party_paragraph = bool(_SPEAKS_FOR_A_PARTY.match(line))
            if on_the_merits and not party_section and not party_paragraph:
                referred.update(_references(line))
    return articles, referred


def _articles(heading: str) -> set[str]:
    worded = _CAPITALISED.sub(lambda word: word[0].title(), heading.lower())
    # The grammar reads a bare "Article 8" only in a text that names the Convention.
    found = find_citations(f"{worded}.\n\nArticle 41 of the Convention")
    return {citation.provision for citation in found} - {"41"}


def _references(line: str) -> Iterator[int]:
    """The numbers of the paragraphs that a line refers to."""
    for reference in _REFERENCE.finditer(line):
        for first, last in _NUMBER_OR_RANGE.findall(reference[1]):
            # "164-70" ends at 170.
            omitted_digits = max(len(first) - len(last), 0)
            start = int(first)
            end = int(first[:omitted_digits] + last)
            yield from range(start, min(end, start + _LONGEST_RANGE) + 1)
