"""Find the quotations between quotation marks: double or single, and with one mark missing."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from pincite.checking.brief import Brief
from pincite.checking.mentions import Mention
from pincite.checking.quotations import FEWEST_WORDS, Quotation, with_runs_joined, word_count

_DOUBLE_MARK = re.compile(r"[“”\"„‟«»]|``|''")
_OPENING_MARKS = ("“", "„", "‟", "«", "``")
_CLOSING_MARKS = ("”", "»")
_SINGLE_OPENING = re.compile(r"(?<![^\s(\[—–])['‘`](?=[\w\[(§$.…])")
_SINGLE_CLOSING = re.compile(r"(?<=[^\s'])['’](?![\w'])")
# An apostrophe that opens a word: "the '482 patent", "'til".
_ELISION = re.compile(r"\d|(?:em|til|tis|twas|cause|bout|n)\b", re.IGNORECASE)
# An apostrophe that closes a word: "the officers' duty", "Defs.' Mot.".
_POSSESSIVE = re.compile(r"(?:s|[A-Z]\w{0,4}s\.)['’] \w")
_LONGEST_POSSESSIVE = 7
_AFTER_A_CLAUSE = re.compile(r"[a-z][a-rt-z][.,;?!]")

_DEFINED_TERM = re.compile(r"\((?:(?:the|hereinafter|collectively|together|or),? )*$")
_LONGEST_DEFINING_WORDS = 30
_MOST_WORDS_IN_A_TERM = 5
_SENTENCE_START = re.compile(r"(?:[a-z]{3}|\))[.?!:] (?=\S)")
_BEFORE_CITATION = re.compile(r"(?:(?<=[.;?!])(?: See(?: also)?)? |(?<=[a-z],) | \()$")
# A line of dots may stand for the paragraphs that are left out.
_REOPENS = re.compile(r" (?:[.*…] ?)*[“\"‘']")
_LONGEST_SIGNAL = 12
_LONGEST_LINE = 130
_MOST_LINES_IN_A_QUOTATION = 20


def marked_quotations(brief: Brief, mentions: list[Mention]) -> list[Quotation]:
    """The quotations in marks, in order. One inside another is part of it, and is not listed."""
    reader = _MarkReader(brief, mentions)
    doubles = _outermost(list(reader.doubles()))
    found = with_runs_joined(_outermost([*doubles, *reader.singles(doubles)]))
    return [quotation for quotation in found if _quotes_someone(brief.text, quotation)]


class _MarkReader:
    def __init__(self, brief: Brief, mentions: list[Mention]) -> None:
        self._brief = brief
        self._text = brief.text
        self._citation_starts = [mention.start for mention in mentions if mention.form != "name"]

    def doubles(self) -> Iterator[Quotation]:
        """Every pair of double marks, and every mark without a partner."""
        carried: list[int] = []
        for number, (start, end) in enumerate(self._brief.paragraphs):
            # Each is where some words start, with where the next mark stands.
            opened = [(first, end) for first in carried]
            carried = []
            marks = list(_DOUBLE_MARK.finditer(self._text, start, end))
            limits = [mark.start() for mark in marks[1:]] + [end]
            last_mark_end = start
            for mark, limit in zip(marks, limits, strict=False):
                if _opens(self._text, mark, start):
                    opened.append((mark.end(), limit))
                elif opened:
                    yield Quotation(opened.pop()[0], mark.start())
                elif not self._text[mark.start() - 1].isdigit():  # after a digit it means inches
                    yield self._unopened(last_mark_end, mark.start())
                last_mark_end = mark.end()

            for first, limit in opened:
                if limit == end and self._closes_further_on(number):
                    carried = [first]
                else:
                    yield self._unclosed(first, limit)

    def singles(self, doubles: list[Quotation]) -> Iterator[Quotation]:
        """The same for single marks outside the double ones, where apostrophes must be told from marks."""
        starts = [quotation.start for quotation in doubles]

        def outside_doubles(marks: Iterator[re.Match[str]]) -> list[int]:
            places = []
            for mark in marks:
                before = bisect_right(starts, mark.start()) - 1
                if before < 0 or doubles[before].end <= mark.start():
                    places.append(mark.start())
            return places

        for start, end in self._brief.paragraphs:
            openings = outside_doubles(_SINGLE_OPENING.finditer(self._text, start, end))
            closings = outside_doubles(_SINGLE_CLOSING.finditer(self._text, start, end))
            limits = [*openings, end]
            for closing in closings[: bisect_left(closings, limits[0])]:
                if _AFTER_A_CLAUSE.fullmatch(self._text, max(closing - 3, 0), closing):
                    yield self._unopened(start, closing)
                    start = closing + 1
            for opening, limit in zip(openings, limits[1:], strict=True):
                candidates = closings[bisect_right(closings, opening) : bisect_left(closings, limit)]
                yield from self._single(opening + 1, candidates, limit)

    def _single(self, first: int, closings: list[int], limit: int) -> Iterator[Quotation]:
        """What one opening mark quotes, given the marks after it that may close it."""
        sure = [closing for closing in closings if not self._may_be_possessive(closing)]
        if sure:
            yield Quotation(first, sure[0])
        elif _ELISION.match(self._text, first):
            return
        elif closings:
            yield Quotation(first, closings[0])
        else:
            yield self._unclosed(first, limit)

    def _may_be_possessive(self, mark: int) -> bool:
        found = _POSSESSIVE.finditer(self._text, max(mark - _LONGEST_POSSESSIVE, 0), mark + 3)
        return any(possessive.end() == mark + 3 for possessive in found)

    def _closes_further_on(self, number: int) -> bool:
        """A page break can cut a quotation in two, and a file converted from a PDF has a paragraph for each line."""
        for start, end in self._brief.paragraphs[number + 1 : number + 1 + _MOST_LINES_IN_A_QUOTATION]:
            if self._brief.note_at(start) != self._brief.note_at(start - 1):
                return False
            if mark := _DOUBLE_MARK.search(self._text, start, end):
                return not _opens(self._text, mark, start)
            if end - start > _LONGEST_LINE:
                return False
        return False

    def _unclosed(self, first: int, limit: int) -> Quotation:
        """It is taken to run to the next citation, mark or end of a paragraph."""
        citations = self._citation_starts
        for start in citations[bisect_right(citations, first) : bisect_left(citations, limit)]:
            if gap := _BEFORE_CITATION.search(self._text, max(start - _LONGEST_SIGNAL, first), start):
                return Quotation(first, gap.start(), "unclosed")
        # A quotation of several paragraphs opens each of them, and closes only the last.
        ends_paragraph = limit == self._brief.paragraphs[self._brief.paragraph_at(first - 1)][1]
        if ends_paragraph and _REOPENS.match(self._text, limit):
            return Quotation(first, limit, "doubtful", continues=True)
        return Quotation(first, first + len(self._text[first:limit].rstrip()), "unclosed")

    def _unopened(self, earliest: int, closing: int) -> Quotation:
        """It is taken to start with its sentence."""
        sentences = [found.end() for found in _SENTENCE_START.finditer(self._text, earliest, closing)]
        return Quotation(sentences[-1] if sentences else earliest, closing, "unopened")


def _opens(text: str, mark: re.Match[str], paragraph_start: int) -> bool:
    """A straight mark opens or closes by what stands beside it."""
    if mark[0] in _OPENING_MARKS:
        return True
    before = text[mark.start() - 1]
    after = text[mark.end() : mark.end() + 1]
    if mark.start() == paragraph_start:
        return after not in (" ", "") or mark[0] not in _CLOSING_MARKS
    if before in ":,":
        return after.isalpha() and mark[0] not in _CLOSING_MARKS
    if before not in " ([—–-/‘":
        return False
    if mark[0] in _CLOSING_MARKS:  # a word processor may curl a mark the wrong way
        return before == " " and after.isalpha()
    # Reporters put a space between nested marks: " 'like this.' "
    if before == " " and text[mark.start() - 2 : mark.start() - 1] in ("'", "’", "."):
        return after not in (" ", "", ")", ",", ";")
    return before == " " or after not in (" ", "")


def _outermost(quotations: list[Quotation]) -> list[Quotation]:
    """Leave out those inside another. One whose end is a guess hides none."""
    kept = []
    covered = 0
    for quotation in sorted(quotations, key=lambda found: (found.start, -found.end)):
        if quotation.end > covered:
            kept.append(quotation)
            if quotation.form == "plain":
                covered = quotation.end
    return kept


def _quotes_someone(text: str, quotation: Quotation) -> bool:
    """A short phrase quotes no one, and (the "Master Services Supply Agreement") only names something."""
    words = text[quotation.start : quotation.end]
    count = word_count(words)
    if count < FEWEST_WORDS:
        return False
    defining = _DEFINED_TERM.search(text, max(quotation.start - _LONGEST_DEFINING_WORDS, 0), quotation.start - 1)
    closes_aside = text.startswith((")", " or "), quotation.end + 1)
    return not (defining and closes_aside and count <= _MOST_WORDS_IN_A_TERM and not words.islower())
