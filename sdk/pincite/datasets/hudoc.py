"""From a whole judgment of the European Court of Human Rights: its facts, alleged articles and silver rationales."""

import re
from collections.abc import Iterator, Sequence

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
_LONGEST_HEADING = 160
_LONGEST_RANGE = 200


def is_judgment(paragraphs: Sequence[str]) -> bool:
    """An application to the Court has the same headings, but no ruling."""
    lines = {" ".join(paragraph.split()) for paragraph in paragraphs}
    return all(any(map(sign.fullmatch, lines)) for sign in (_FACTS, _LAW, _RULING))


def derive(paragraphs: Sequence[str], source: str) -> JudgmentRow:
    lines = [line for paragraph in paragraphs if (line := " ".join(paragraph.split()))]
    if not is_judgment(lines):
        raise InputError(
            f"{source} is not a judgment in English with the headings THE FACTS, THE LAW and FOR THESE REASONS."
        )
    opening = _find(_FACTS, lines, 0)
    law = _find(_LAW, lines, opening)
    facts = _facts(lines[opening + 1 : min(_find(_AFTER_FACTS, lines, opening), law)])
    cover = " ".join(lines[: min(opening, 30)])
    caption = re.search(r"CASE OF (.+?) ?\((?i:Applications? nos?)\.? ?(\d+/\d\d)", cover)
    if not facts or caption is None:
        raise InputError(f"{source} has no numbered facts, or no name and application number on its first page.")
    year = re.search(r"\b\d\d? [A-Z][a-z]+ (\d{4})\b", cover[caption.end() :].partition("In the case of")[0])
    articles, referred = _assessment(lines[law + 1 : _find(_RULING, lines, law)])
    return JudgmentRow(
        case_no=caption[2],
        title=caption[1],
        judgment_year=int(year[1]) if year else None,
        facts=tuple(facts.values()),
        allegedly_violated_articles=tuple(sorted(articles)),
        silver_rationales=tuple(place for place, number in enumerate(facts) if number in referred),
    )


def _find(heading: re.Pattern[str], lines: list[str], start: int) -> int:
    return next((place for place in range(start, len(lines)) if heading.fullmatch(lines[place])), len(lines))


def _is_heading(line: str) -> bool:
    return bool(_HEADING.match(line)) and len(line) < _LONGEST_HEADING and not _CLOSED.search(line)


def _facts(lines: list[str]) -> dict[int, str]:
    """By number. Quotations stay with their paragraph, and headings are dropped."""
    lines = [line for line in lines if not _is_heading(line)]
    numbered = [(place, int(match[1])) for place, line in enumerate(lines) if (match := PARAGRAPH_NUMBER.match(line))]
    run = [numbered[place] for place in counting_run([number for _, number in numbered])]
    ends = [place for place, _ in run[1:]] + [len(lines)]
    return {number: "\n".join(lines[start:end]) for (start, number), end in zip(run, ends, strict=False)}


def _assessment(lines: list[str]) -> tuple[set[str], set[int]]:
    """The articles that the headings name, and the paragraphs that the Court, not a party, refers to under them."""
    articles: set[str] = set()
    referred: set[int] = set()
    on_the_merits = party_section = party_paragraph = False
    for line in lines:
        if _PART.match(line) and len(line) < 3 * _LONGEST_HEADING:
            on_the_merits, party_section = "VIOLATION" in line or "BREACH" in line, False
            articles |= _articles(line) if on_the_merits else set()
        elif _is_heading(line):
            party_section = bool(_PARTY_HEADING.search(line)) and not _COURT_HEADING.search(line)
        else:
            party_paragraph = bool(_SPEAKS_FOR_A_PARTY.match(line)) if PARAGRAPH_NUMBER.match(line) else party_paragraph
            if on_the_merits and not party_section and not party_paragraph:
                referred.update(_references(line))
    return articles, referred


def _articles(heading: str) -> set[str]:
    worded = re.sub(
        r"\b(?:Article|Protocol|Convention|First)", lambda word: word[0].title(), heading.lower(), flags=re.I
    )
    # The grammar reads a bare "Article 8" only in a text that names the Convention.
    found = find_citations(f"{worded}.\n\nArticle 41 of the Convention")
    return {citation.provision for citation in found} - {"41"}


def _references(line: str) -> Iterator[int]:
    for reference in _REFERENCE.finditer(line):
        for first, last in re.findall(r"(\d{1,4})(?:(?: ?[-–] ?| to )(\d{1,4}))?", reference[1]):
            # "164-70" ends at 170.
            end = int(first[: max(len(first) - len(last), 0)] + last)
            yield from range(int(first), min(end, int(first) + _LONGEST_RANGE) + 1)
