"""What the page leaves in text that is copied from a PDF: line numbers, page numbers and running heads."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

Edit = tuple[int, int, str]

PAGE_LABEL = re.compile(
    r"[-–—] ?(?:\d{1,4}|[ivx]{1,6}) ?[-–—]|(?i:page) \d{1,4}(?: of \d{1,4})?"
    r"|(?:USCA\S* )?(?:Appellate )?Case:? .{4,120}\bPage:? \d{1,4}\b.{0,80}"
)
ENDS_SENTENCE = re.compile(r"""[.!?:]["'”’)\]]*\d{0,3} *$""")

_LINE_NUMBER = re.compile(r"(?<![^\n\f]) *(\d{1,2})(?: +|$)", re.MULTILINE)
_LINE = re.compile(r"\S(?:[^\n\f]*\S)?")
_CITES = re.compile(r"§|\bU\.? ?S\b|\bat \d|\b[Ss]ection \d")
_NUMBERED_AT_AN_END = re.compile(r"(\d{1,4})(?: |$)|.* (\d{1,4})$")
_PLEADING_LINES = 4
_LONGEST_HEAD = 160
_LEAST_PAGE_LINES = 6


def line_numbers(text: str) -> list[Edit]:
    """Pleading paper's margin numbers: a run of lines that count up by one."""
    matches = list(_LINE_NUMBER.finditer(text))
    runs = [matches[:1]]
    for before, match in pairwise(matches):
        if int(match[1]) == int(before[1]) + 1 and text.count("\n", before.end(), match.start()) in (1, 2):
            runs[-1].append(match)
        else:
            runs.append([match])
    return [(*match.span(), "") for run in runs if len(run) >= _PLEADING_LINES for match in run]


def page_breaks(text: str) -> list[Edit]:
    """Close up each page break, taking out its number and running heads."""
    lines = list(_LINE.finditer(text))
    short = {n: " ".join(line[0].split()) for n, line in enumerate(lines) if len(line[0]) <= _LONGEST_HEAD}
    new_pages = {n for n in range(1, len(lines)) if "\f" in text[lines[n - 1].end() : lines[n].start()]}
    edges = new_pages | {n - 1 for n in new_pages}
    dropped = {n for n, line in short.items() if PAGE_LABEL.fullmatch(line) or (n in edges and _is_page(line))}
    dropped |= _counting_lines(short)
    beside = (edges | {n + step for n in dropped for step in (-1, 1)} | {0}) & (short.keys() - dropped)
    repeats = Counter(short[n] for n in beside if _could_be_head(short[n]))
    dropped |= {n for n in beside if repeats[short[n]] > 1}

    kept = [n for n in range(len(lines)) if n not in dropped]
    if not kept:
        return []
    edits = [(0, lines[kept[0]].start(), "")] if kept[0] else []
    for before, after in pairwise(kept):
        if after > before + 1 or after in new_pages:
            closed = ENDS_SENTENCE.search(lines[before][0][-12:]) and lines[after][0][0].isupper()
            edits.append((lines[before].end(), lines[after].start(), "\n\n" if closed else "\n"))
    return edits + ([(lines[kept[-1]].end(), len(text), "")] if kept[-1] < len(lines) - 1 else [])


def _is_page(line: str) -> bool:
    return line.isdecimal() and len(line) <= 3


def _could_be_head(line: str) -> bool:
    return not _CITES.search(line) and (line.isupper() or not ENDS_SENTENCE.search(line[-12:]))


def _counting_lines(lines: dict[int, str]) -> set[int]:
    """Lines, a page apart, that differ only in a number that counts up."""
    alike: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for n, line in lines.items():
        if (match := _NUMBERED_AT_AN_END.match(line)) and _could_be_head(line):
            rest = line[match.end(1) :] if match[1] else line[: match.start(2)]
            alike[rest.strip()].append((n, int(match[1] or match[2])))
    return {
        n
        for group in alike.values()
        for (first, page), (second, next_page) in pairwise(group)
        if next_page == page + 1 and second - first > _LEAST_PAGE_LINES
        for n in (first, second)
    }
