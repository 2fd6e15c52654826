"""Decide which authority a quotation is said to come from, and how firmly."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from pincite.checking.brief import Brief
from pincite.checking.mentions import Mention
from pincite.checking.quotations import Quotation

_PARENTHETICAL = r" ?\((?:[^()]|\([^()]*\))*\)"
_PARENTHETICALS = re.compile(rf"(?:{_PARENTHETICAL}|\))*")
# From the closing mark straight to a citation, with no words of the writer's own between.
_STRAIGHT_TO = re.compile(
    r"[”\"'’ ]*[.,;:?]?(?:\d{1,2}(?= ))? ?(?:\([a-z ]*(?:added|omitted)\)\.? )?[(\[—]?(?P<see>[Ss]ee )?(?:Title )?"
)
_SENTENCE_END = re.compile(r"(?:[a-z\d)\]]{2}|[”\"’])[.?!][”\"’)]*(?:\d{1,2})? (?=[A-Z“\"(\[§\d])")
_SIGNAL = re.compile(r"(?:But )?(?:See|Cf\.|Accord|Compare)(?: also| generally)?,?(?: e\. ?g\.,?)? $")
_INSIDE_PARENTHETICAL = re.compile(rf"(?:{_PARENTHETICAL})* ?\((?P<lead>(?:[^()]|\([^()]*\))*)")
# A verb that hands the words to the authority: "provides, in relevant part:".
_SPEAKS = re.compile(
    r"\b(?:provid|stat|read|say|said|defin|declar|direct|h[eo]ld|explain|not(?=e|ing)|observ|wr[oi]t|conclud|specif)\w*"
    r"(?:,? (?:in (?:\w+ )?part|as follows|that))*[,:]? ?[“\"]?$"
)
_ONE_VERB = re.compile(r" ?(?:\w+ly |also )?[a-z]+(?:s|ing)(?: that)? [“\"]")
# What may stand between two citations of one string.
_JOINS = re.compile(
    rf"(?:{_PARENTHETICAL})*(?:[-–]| (?:to|through) |[;,]? ?(?:and )?|(?P<quoting> ?\((?:quoting|citing) ))"
)
_JUDGE = re.compile(r"(?i:dissent|concurr(?:ing|ence|ed)|plurality)|\b(?:Judge|Justice|JUSTICE) [A-Z]|\bJ\.[,)]")
_REACH = 700
_NEARBY = 5
# A phrase of fewer words, after only "See" or a verb, may be a term of art and no one's in particular.
_FEWEST_CLAIMED_WORDS = 5


@dataclass(frozen=True)
class Attribution:
    cited: list[Mention]
    """The authority that the quotation is tied to, then those cited in the same breath."""
    firm: bool
    """The document plainly says that these words are that authority's."""
    nearby: list[Mention]
    remarks: str = ""
    """The parentheticals after the citation, such as "(cleaned up)"."""
    names_a_judge: bool = False
    """Its sentence speaks of a judge or a separate opinion, so it may not be quoting the court."""


class Attributor:
    def __init__(self, brief: Brief, mentions: list[Mention]) -> None:
        self._brief, self._text, self._mentions = brief, brief.text, mentions
        self._starts = [mention.start for mention in mentions]

    def of(self, quotation: Quotation) -> Attribution:
        text, end = self._text, quotation.block_end or quotation.end
        before, after = bisect_left(self._starts, quotation.start) - 1, bisect_left(self._starts, end)
        nearby = self._nearby(quotation, before, after)
        is_long = len(text[quotation.start : quotation.end].split()) >= _FEWEST_CLAIMED_WORDS
        place, firm = self._in_note(end, is_long) or self._tie(quotation.start, end, before, after, is_long)
        if place is None:
            return Attribution([], False, nearby)
        first = self._mentions[place]
        # When the words are in the citation's own parenthetical, what follows comes after that closes.
        tail = first.end if place >= after else end + 1 + text.startswith(")", end + 1)
        cited = [first, *self._string(max(place + 1, after), tail, only_quoted=place < after)]
        remarks = "".join(self._parentheticals(position) for position in sorted({first.end, end + 1}))
        sentence = _SENTENCE_END.split(text[max(quotation.start - _REACH, 0) : quotation.start])[-1]
        firm = firm and quotation.marked and not first.doubtful
        return Attribution(cited, firm, nearby, remarks, _JUDGE.search(sentence + remarks) is not None)

    def _nearby(self, quotation: Quotation, before: int, after: int) -> list[Mention]:
        mentions = self._mentions[max(before + 1 - _NEARBY, 0) : before + 1] + self._mentions[after : after + _NEARBY]
        paragraph = self._brief.paragraph_at(quotation.start)
        close = [mention for mention in mentions if abs(self._brief.paragraph_at(mention.start) - paragraph) <= 2]
        return sorted(close, key=lambda mention: abs(mention.start - quotation.start))

    def _parentheticals(self, position: int) -> str:
        match = _PARENTHETICALS.match(self._text, position, position + _REACH)
        return match[0] if match else ""

    def _in_note(self, end: int, is_long: bool) -> tuple[int, bool] | None:
        """The citation that opens a footnote called from the quotation's own sentence."""
        call = self._brief.next_call(end)
        if call is None:
            return None
        position, note = call
        place, in_text = bisect_left(self._starts, note), bisect_left(self._starts, end)
        if place == len(self._starts) or self._starts[place] - note > 20 or position - end > _REACH:
            return None
        runs_past = _SENTENCE_END.search(self._text, end - 4, position - 1)
        opening = self._text[note : self._starts[place]]
        paragraph_end = self._brief.paragraphs[self._brief.paragraph_at(end)][1]
        cited_in_text = self._starts[in_text] < min(position + 3, paragraph_end)
        if runs_past or cited_in_text or not (opening == "" or _SIGNAL.fullmatch(opening)):
            return None
        return place, position - end <= 3 and (opening == "" or (opening == "See " and is_long))

    def _tie(self, start: int, end: int, before: int, after: int, is_long: bool) -> tuple[int | None, bool]:
        text = self._text
        lead = self._between(self._mentions[before].end, start) if before >= 0 else None
        if lead is not None and (inside := _INSIDE_PARENTHETICAL.fullmatch(lead)):
            said = inside["lead"]
            return before, bool(len(said) <= 2 or _SPEAKS.search(said) or (is_long and _ONE_VERB.fullmatch(said)))
        in_sentence = lead is not None and not _SENTENCE_END.search(text, start - len(lead) - 2, start)

        gap = self._between(end, self._starts[after]) if after < len(self._starts) else None
        if gap is not None:
            is_citation = self._is_citation_clause(self._mentions[after])
            if is_citation and (straight := _STRAIGHT_TO.fullmatch(gap)):
                return after, is_long or not straight["see"]
            # The citation sentence that follows a sentence supports all of it.
            ends = [match.end() for match in _SENTENCE_END.finditer(text, max(end - 4, 0), self._starts[after] + 1)]
            signal = _SIGNAL.search(gap)
            if is_citation and ends == [self._starts[after] - (len(signal[0]) if signal else 0)]:
                return after, False
            if not ends and not in_sentence:
                return after, False
        if lead is not None and in_sentence:
            speaks = _SPEAKS.search(lead) and len(lead.split()) <= 9
            return before, bool(speaks or (is_long and _ONE_VERB.fullmatch(lead)))
        return None, False

    def _between(self, start: int, end: int) -> str | None:
        """None if the two are too far apart to be tied, or one is in a footnote."""
        near = 0 <= end - start < _REACH and self._brief.note_at(start - 1) == self._brief.note_at(end)
        return self._text[start:end] if near else None

    def _is_citation_clause(self, mention: Mention) -> bool:
        """Not the subject of the next sentence, as in "Section 1983 also ..."."""
        goes_on = re.match(r",? [a-z]", self._text[mention.end : mention.end + 4])
        return mention.form != "name" and not mention.key.endswith("Amendment") and not goes_on

    def _string(self, place: int, end: int, *, only_quoted: bool) -> list[Mention]:
        joined: list[Mention] = []
        for mention in self._mentions[place : place + _NEARBY]:
            link = _JOINS.fullmatch(self._text, end, mention.start) if 0 <= mention.start - end < _REACH else None
            if link is None or (only_quoted and not link["quoting"]):
                break
            joined.append(mention)
            end = mention.end
        return joined
