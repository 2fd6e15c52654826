"""What the page leaves in text that is copied from a PDF: line numbers, page numbers, stamps and running heads."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

Edit = tuple[int, int, str]
"""A span of the text, and what replaces it."""

_PAGE_LABELS = (
    r"[-–—] ?(?:\d{1,4}|[ivx]{1,6}) ?[-–—]",
    r"(?i:page|pg\.?) \d{1,4}(?: of \d{1,4})?",
    # The federal courts' filing stamps, and the end of one that wraps.
    r"(?:USCA\S* )?(?:Appellate )?(?:Case|CASE|Appeal):? .{4,120}\b(?:Page|Pg):? \d{1,4}\b.{0,80}",
    r"(?:Case:? )?[\d:]{2,5}-\S{4,30} .{0,20}\b(?:Doc|ECF No).{1,40}\b[Ff]iled:? \d\d?/\d\d?/\d{2,4}\b.{0,100}",
    r"(?:Page ?)?(?:ID ?)?#: ?\d{1,7}",
    # Those of state courts.
    r"FILED: [A-Z .-]{4,60} \d\d/\d\d/\d{4}.{0,60}",
    r"(?:NYSCEF DOC\. NO\.|RECEIVED NYSCEF:|INDEX NO\.) \d[A-Z\d/:. -]{0,60}",
    r"Filing # ?\d{4,12} E-Filed .{8,40}",
    r"(?:Electronically|ELECTRONICALLY) (?:Filed|FILED)\b.{0,90}\d\d?[:/]\d\d.{0,100}",
)
PAGE_LABEL = re.compile("|".join(_PAGE_LABELS))
"""A page number or a court's filing stamp, when it matches a whole line."""

ENDS_SENTENCE = re.compile(r"""[.!?:]["'”’)\]]*\d{0,3} *$""")
"""The end of a line at which a sentence can stop, perhaps with a footnote's number."""

CITES = re.compile(r"§|\bU\.? ?S\b|\bat \d|\b[Ss]ection \d|\d[a-z]{1,2} \d|\b[Ii]d\.")
"""A sign that a line holds a citation, and so is not to be dropped lightly."""

_LINE_NUMBER = re.compile(r"(?<![^\n\f]) *(\d{1,2})(?: +|$)", re.MULTILINE)
_AFTER_TITLE = re.compile(r"U\.? ?S\.? ?C|C\.? ?F\.? ?R|U\. ?S\. \d|F\. ?(?:\d(?:d|th)|Supp)|S\. ?Ct\.")
_LINE = re.compile(r"\S(?:[^\n\f]*\S)?")
# At either end of the line, or after a dash or "Page" within it.
_PAGE_NUMBER = re.compile(r"^\d{1,4}(?!\S)|(?<= )\d{1,4}$|(?:(?<= [-–—] )|(?<=\b[Pp]age )|(?<=PAGE ))\d{1,4}(?!\S)")
_FEWEST_NUMBERED_LINES = 4
_LONGEST_HEAD = 160
_MOST_HEAD_LINES = 4
_FEWEST_PAGE_LINES = 6
_MOST_DIGITS_IN_A_BARE_PAGE = 3
_LONGEST_SENTENCE_ENDING = 12


def ends_sentence(line: str) -> bool:
    """Whether a sentence can stop at the end of the line."""
    return ENDS_SENTENCE.search(line[-_LONGEST_SENTENCE_ENDING:]) is not None


def line_numbers(text: str) -> list[Edit]:
    """Take out pleading paper's margin numbers: a run of lines that count up by one."""
    matches = list(_LINE_NUMBER.finditer(text))
    runs = [matches[:1]]
    for before, match in pairwise(matches):
        counts_up = int(match[1]) == int(before[1]) + 1
        if counts_up and text.count("\n", before.end(), match.start()) in (1, 2):
            runs[-1].append(match)
        else:
            runs.append([match])
    return [(*match.span(), "") for run in runs if _is_margin(run, text) for match in run]


def _is_margin(run: list[re.Match[str]], text: str) -> bool:
    """A table of authorities may count up too: 26 U.S.C., 27 U.S.C., 28 U.S.C."""
    titles = sum(_AFTER_TITLE.match(text, match.end()) is not None for match in run)
    return len(run) >= _FEWEST_NUMBERED_LINES and titles * 2 <= len(run)


def page_breaks(text: str) -> list[Edit]:
    """Close up each page break, taking out its number, stamp and running heads."""
    lines = list(_LINE.finditer(text))
    page_tops = {index for index in range(1, len(lines)) if "\f" in text[lines[index - 1].end() : lines[index].start()]}
    dropped = _furniture([line[0] for line in lines], page_tops)
    kept = [index for index in range(len(lines)) if index not in dropped]
    if not kept:
        return []

    edits = []
    if kept[0] > 0:
        edits.append((0, lines[kept[0]].start(), ""))
    for before, after in pairwise(kept):
        if after > before + 1 or after in page_tops:
            ends_paragraph = ends_sentence(lines[before][0]) and lines[after][0][0].isupper()
            edits.append((lines[before].end(), lines[after].start(), "\n\n" if ends_paragraph else "\n"))
    if kept[-1] < len(lines) - 1:
        edits.append((lines[kept[-1]].end(), len(text), ""))
    return edits


def _furniture(lines: list[str], page_tops: set[int]) -> set[int]:
    """The indexes of the lines that belong to the page and not to the text."""
    short = {index: " ".join(line.split()) for index, line in enumerate(lines) if len(line) <= _LONGEST_HEAD}
    page_edges = page_tops | {index - 1 for index in page_tops}
    dropped = _counting_lines(short)
    for index, line in short.items():
        is_bare_number = line.isdecimal() and len(line) <= _MOST_DIGITS_IN_A_BARE_PAGE
        if PAGE_LABEL.fullmatch(line) or (is_bare_number and index in page_edges):
            dropped.add(index)

    # A head of several lines is peeled off from the page break, a line at a time.
    heads: set[str] = set()
    for _ in range(_MOST_HEAD_LINES):
        neighbours = {index + step for index in dropped for step in (-1, 1)}
        beside = (page_edges | neighbours | {0}) & (short.keys() - dropped)
        repeats = Counter(short[index] for index in beside if _could_be_head(short[index]))
        heads.update(line for line, count in repeats.items() if count > 1 and not (heads and _is_running_text(line)))
        dropped |= {index for index in beside if short[index] in heads}
    return dropped


def _could_be_head(line: str) -> bool:
    return not CITES.search(line) and (line.isupper() or not ends_sentence(line))


def _is_running_text(line: str) -> bool:
    words = line.split()
    return 2 * sum(word.isalpha() and word.islower() for word in words) > len(words)


def _counting_lines(lines: dict[int, str]) -> set[int]:
    """Lines, a page apart, that differ only in a number that counts up."""
    alike: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for index, line in lines.items():
        if not _could_be_head(line):
            continue
        for number in _PAGE_NUMBER.finditer(line):
            rest = line[: number.start()] + line[number.end() :]
            alike[rest.strip()].append((index, int(number[0])))
    counting: set[int] = set()
    for group in alike.values():
        for (first, page), (second, next_page) in pairwise(group):
            if next_page == page + 1 and second - first > _FEWEST_PAGE_LINES:
                counting.update((first, second))
    return counting
