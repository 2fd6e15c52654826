"""Find the quotations that are set off as blocks, and the paragraphs that may be."""

import re
from bisect import bisect_left

from pincite.checking.brief import Brief
from pincite.checking.front_matter import is_signature
from pincite.checking.mentions import Mention
from pincite.checking.quotations import FEWEST_WORDS, Form, Quotation, with_runs_joined, word_count

_BEFORE_CITATION = re.compile(r"[.;!?][”’\"']?(?: [—–-])? $")
_LONGEST_BEFORE_CITATION = 6
_AFTER_CITATION = re.compile(r"\.?(?: ?\([^()]*\))*\.?")
_OPENS_CITATION = re.compile(r"[(\[—]? ?(?:See )?")
# A sentence left open for the quotation to finish.
_LEADS_IN = re.compile(r"(?:[:,—]|\b(?:that|follows))$")
_LONGEST_LEAD_IN = len(" follows")
# The writer's own heading, list or numbered paragraph.
_ITEM = re.compile(r"(?:[IVX]+|[A-Z]|\d{1,4})\. |[•▪◦·*-] ")
# Names, addresses and headings are mostly capitals and numbers.
_LEAST_LOWER_CASE_SHARE = 0.5
_FEWEST_WORDS_NOT_SET_OFF = 12


def block_quotations(brief: Brief, mentions: list[Mention], marked: list[Quotation]) -> list[Quotation]:
    """The blocks, in order. `marked` are the quotations in marks, which show where the writer is speaking."""
    reader = _BlockReader(brief, mentions, marked)
    blocks = (reader.block(number) for number in range(len(brief.paragraphs)))
    return with_runs_joined([block for block in blocks if block])


class _BlockReader:
    def __init__(self, brief: Brief, mentions: list[Mention], marked: list[Quotation]) -> None:
        self._brief = brief
        self._text = brief.text
        self._mentions = [mention for mention in mentions if mention.form != "name"]
        self._mention_starts = [mention.start for mention in self._mentions]
        self._marked = [quotation for quotation in marked if quotation.form in ("plain", "doubtful")]
        self._marked_starts = [quotation.start for quotation in self._marked]
        self._set_off = [paragraph.set_off for paragraph in brief.document.paragraphs]

        # The paragraphs of one block share the words that lead in to it, and the citation after it.
        numbers = range(len(brief.paragraphs))
        self._introduced = [self._follows_lead_in(number) for number in numbers]
        self._cited = [self._precedes_citation(number) for number in numbers]
        inside_blocks = [number for number in numbers[1:] if self._set_off[number - 1] and self._set_off[number]]
        for number in inside_blocks:
            self._introduced[number] |= self._introduced[number - 1]
        for number in reversed(inside_blocks):
            self._cited[number - 1] |= self._cited[number]

    def block(self, number: int) -> Quotation | None:
        """The paragraph as a quotation, less any citation that ends it; None if it is none."""
        start, paragraph_end = self._brief.paragraphs[number]
        follows_colon = self._text.endswith(": ", 0, start)
        if not self._set_off[number] and not follows_colon:
            return None
        end = self._end_of_words(start, paragraph_end)
        words = self._text[start:end]
        inner = self._marked[bisect_left(self._marked_starts, start) : bisect_left(self._marked_starts, end)]
        quoted_words = sum(word_count(self._text[quotation.start : quotation.end]) for quotation in inner)
        fewest = FEWEST_WORDS if self._set_off[number] else _FEWEST_WORDS_NOT_SET_OFF
        if word_count(words) < fewest or quoted_words >= word_count(words):
            return None
        form = self._form(number, words, holds_quotation=bool(inner), ends_in_citation=end < paragraph_end)
        return Quotation(start, end, form, continues=self._set_off[number] and end == paragraph_end)

    def _form(self, number: int, words: str, *, holds_quotation: bool, ends_in_citation: bool) -> Form:
        introduced = self._introduced[number]
        cited = self._cited[number]
        if not self._set_off[number]:
            # Pasted text loses its indents, but keeps the colon before a block and the citation after it.
            return "doubtful" if cited else "possible"
        if not (introduced and cited):
            if not _is_prose(words) or is_signature(words):
                return "possible"
            if _ITEM.match(words) and not introduced and not cited:
                return "possible"
        # A true block has its citation outside. One that ends in a citation may be the writer's own.
        if ends_in_citation:
            return "possible" if holds_quotation and not introduced else "doubtful"
        if holds_quotation and not introduced:
            return "doubtful"
        return "plain"

    def _follows_lead_in(self, number: int) -> bool:
        if number == 0:
            return False
        _, end = self._brief.paragraphs[number - 1]
        return _LEADS_IN.search(self._text, max(end - _LONGEST_LEAD_IN, 0), end) is not None

    def _precedes_citation(self, number: int) -> bool:
        _, end = self._brief.paragraphs[number]
        following = bisect_left(self._mention_starts, end)
        if following == len(self._mentions):
            return False
        return _OPENS_CITATION.fullmatch(self._text, end + 1, self._mention_starts[following]) is not None

    def _end_of_words(self, start: int, end: int) -> int:
        """Where the paragraph's words end, before a citation that stands last as a sentence of its own."""
        last = bisect_left(self._mention_starts, end) - 1
        if last < 0 or self._mention_starts[last] < start:
            return end
        citation = self._mentions[last]
        earliest = max(citation.start - _LONGEST_BEFORE_CITATION, start)
        stands_alone = _BEFORE_CITATION.search(self._text, earliest, citation.start)
        if stands_alone and _AFTER_CITATION.fullmatch(self._text, citation.end, end):
            return citation.start - 1
        return end


def _is_prose(text: str) -> bool:
    words = re.findall(r"\w[\w'’.-]*", text)
    return sum(word[0].islower() for word in words) >= _LEAST_LOWER_CASE_SHARE * len(words)
