"""Find the parts of a filing that quote nothing, however they are laid out: its caption, tables and signatures."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from pincite.checking.brief import Brief
from pincite.text.cleaning import Span

_TABLE_HEADING = re.compile(
    r"(?:(?:TABLE|INDEX) OF (?:CITED |POINTS AND )?(?:CONTENTS|AUTHORITIES|CITATIONS|CASES)(?! (?-i:[a-z]))"
    r"|CONTENTS$|INDEX$)",
    re.IGNORECASE,
)
_PAGE = r"(?:\d{1,3}|[ivx]{1,6}|passim)\b"
# An ellipsis has at most four dots.
_LEADER = re.compile(rf"(?:(?<![. ])(?: ?\.){{5,}}+|(?<!…)…{{2,}}+[.…]*+) ?{_PAGE}(?:(?:, ?|[-–]){_PAGE})*")
_ENDS_IN_PAGE = re.compile(rf"[ ,–-]{_PAGE}$")
_LONGEST_PAGE = len(" passim")
_ENDS_SENTENCE = re.compile(r"[.?!:][”\"’')]*$")
# An entry may wrap over several paragraphs, and a table has headings of its own.
_MOST_PARAGRAPHS_BETWEEN_ENTRIES = 4

_PARTY = (
    r"(?:Plaintiff|Defendant|Petitioner|Respondent|Appell(?:ant|ee)|Debtor|Intervenor|Claimant|Movant|Relator)"
    r"(?:s|\(s\))?"
)
_CAPTION_PARTY = re.compile(rf"(?:^|[,)] )(?:{_PARTY}|{_PARTY.upper()})(?:[-–/][\w-]+)?[,.]?(?= ?$| [):§]| vs?\.)")
_LONGEST_CAPTION = 4000
_SENTENCE = re.compile(r"[a-z]{3}[.?!:][”\"’']? [A-Z“\"]|[a-z]{3}[.?!:][”\"’']?$")
_FEWEST_WORDS_IN_A_SENTENCE = 8
# A party may have a nickname in quotation marks, but none that runs on in lower case.
_QUOTED_PHRASE = re.compile(r"[“\"‘]\S+(?: [a-z][\w'’,]*){3}")

_SIGNATURE = re.compile(
    r"^(?:Respectfully|Dated?:|Dated |By:|Executed on|Signed|Sincerely|(?:Attorneys?|Counsel) (?:for|of)\b)"
    r"|(?<!\w)/?s/|\w@\w|\bpro hac vice\b|\bBar (?:No|#)|\(\d{3}\) \d{3}-\d{4}",
    re.IGNORECASE,
)


class FrontMatter:
    """Where a brief's caption and its tables of contents and authorities stand."""

    def __init__(self, brief: Brief) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted([*_caption(brief), *_headed_tables(brief), *_entries(brief)]):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(self._ends[-1], end)
            else:
                self._starts.append(start)
                self._ends.append(end)

    def holds(self, position: int) -> bool:
        """Whether the character at `position` is in one of them."""
        before = bisect_right(self._starts, position) - 1
        return before >= 0 and position < self._ends[before]


def is_signature(paragraph: str) -> bool:
    """Whether a paragraph has the marks of a signature block."""
    return _SIGNATURE.search(paragraph) is not None


def _caption(brief: Brief) -> Iterator[Span]:
    """From the top to the last party's role, as in "Defendants.", before the first sentence."""
    caption_end = 0
    for start, end in brief.paragraphs:
        words = brief.text[start:end]
        if end > _LONGEST_CAPTION:
            break
        roles = list(_CAPTION_PARTY.finditer(words))
        before_roles = words[: roles[-1].start()] if roles else words
        if _QUOTED_PHRASE.search(before_roles):
            break
        if roles:
            caption_end = start + roles[-1].end()
        elif len(words.split()) >= _FEWEST_WORDS_IN_A_SENTENCE and _SENTENCE.search(words):
            break
    if caption_end:
        yield 0, caption_end


def _headed_tables(brief: Brief) -> Iterator[Span]:
    """From a table's heading to its last entry. A word processor's entries have no leader in their text."""
    table_start = None
    since_entry = 0
    for start, end in brief.paragraphs:
        words = brief.text[start:end]
        if _TABLE_HEADING.match(words):
            table_start = start
            since_entry = 0
        if table_start is None:
            continue
        if _ENDS_IN_PAGE.search(words[-_LONGEST_PAGE:]) or _LEADER.search(words):
            leaders = list(_LEADER.finditer(words))
            yield table_start, start + leaders[-1].end() if leaders else end
            since_entry = 0
            continue
        since_entry += 1
        is_prose = len(words.split()) >= _FEWEST_WORDS_IN_A_SENTENCE and _ENDS_SENTENCE.search(words)
        if is_prose or since_entry > _MOST_PARAGRAPHS_BETWEEN_ENTRIES:
            table_start = None


def _entries(brief: Brief) -> Iterator[Span]:
    """Entries known by their leaders alone, wherever their heading is."""
    for start, end in brief.paragraphs:
        leaders = list(_LEADER.finditer(brief.text, start, end))
        if len(leaders) > 1 or (leaders and leaders[0].end() == end):
            yield start, leaders[-1].end()
