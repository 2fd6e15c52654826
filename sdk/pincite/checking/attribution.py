"""Decide which authority a quotation is said to come from, and how firmly."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from pincite.checking.brief import Brief
from pincite.checking.mentions import Mention
from pincite.checking.quotations import Quotation

_PARENTHETICAL = r" ?\((?:[^()]|\([^()]*\))*\)"
# From the closing mark straight to a citation, with no words of the writer's own and no signal between.
_STRAIGHT_TO = re.compile(
    r"[”\"'’ ]*[.,;:?]?(?:\d{1,2}(?= ))? ?(?:\([a-z ]*(?:added|omitted)\)\.? )?[(\[—]?(?:Title )?"
)
_SENTENCE_END = re.compile(r"(?:[a-z\d)\]]{2}|[”\"’])[.?!][”\"’)]*(?:\d{1,2})? (?=[A-Z“\"(\[§\d])")
_SIGNAL = re.compile(r"(?:But )?(?:See|Cf\.|Accord|Compare)(?: also| generally)?,?(?: e\. ?g\.,?)? $")
_INSIDE_PARENTHETICAL = re.compile(rf"(?:{_PARENTHETICAL})* ?\((?P<lead>(?:[^()]|\([^()]*\))*)")
_SPEAKS = re.compile(
    r"\b(?:provid|stat|read|say|said|defin|declar|direct|h[eo]ld|explain|not(?=e|ing)|observ|wr[oi]t|conclud|specif)\w*"
    r"(?:,? (?:in (?:\w+ )?part|as follows|that))*[,:]? ?[“\"]?$"
)
_JOINS = re.compile(
    rf"(?:{_PARENTHETICAL})*(?:[-–]| (?:to|through) |[;,]? ?(?:and |accord,? |see (?:also )?)?"
    rf"| ?\((?:quoting|citing) (?:[^()]{{0,40}})?)"
)
_JUDGE = re.compile(r"(?i:dissent|concurr|plurality)|\b(?:Judge|Justice|JUSTICE) [A-Z]|\bJ\.[,)]")
_REACH = 700
_NEARBY = 5


@dataclass(frozen=True)
class Attribution:
    cited: list[Mention]
    """The authority that the quotation is tied to, then those cited in the same breath."""
    firm: bool
    """The document plainly says that these words are that authority's."""
    nearby: list[Mention]
    remarks: str
    """The parentheticals after the citation, such as "(cleaned up)"."""
    names_a_judge: bool = False
    """The words around it speak of a judge or a separate opinion, so it may not be quoting the court."""


class Attributor:
    def __init__(self, brief: Brief, mentions: list[Mention]) -> None:
        self._brief, self._text, self._mentions = brief, brief.text, mentions
        self._starts = [mention.start for mention in mentions]

    def of(self, quotation: Quotation) -> Attribution:
        before = bisect_left(self._starts, quotation.start) - 1
        after = bisect_left(self._starts, quotation.end)
        paragraph = self._brief.paragraph_at(quotation.start)
        places = [*range(before, max(before - _NEARBY, -1), -1), *range(after, min(after + _NEARBY, len(self._starts)))]
        nearby = [
            self._mentions[place] for place in sorted(places, key=lambda p: abs(self._starts[p] - quotation.start))
        ]
        nearby = [mention for mention in nearby if abs(self._brief.paragraph_at(mention.start) - paragraph) <= 2]
        place, firm = self._tie(quotation, before, after)
        if place is None:
            return Attribution([], False, nearby, "")
        cited = [self._mentions[place]]
        if place >= after:
            cited += self._string(place + 1, cited[0].end)
        else:
            cited += self._string(
                after, quotation.end + 1 + self._text.startswith(")", quotation.end + 1), quoting_only=True
            )
        tail = max(cited[0].end, quotation.end + 2)
        remarks = re.match(rf"(?:{_PARENTHETICAL})*", self._text[cited[0].end : tail + _REACH])
        closing = re.match(rf"(?:{_PARENTHETICAL}|\))*", self._text[quotation.end + 1 : quotation.end + _REACH])
        said = (remarks[0] if remarks else "") + (closing[0] if closing else "")
        around = self._text[max(quotation.start - _REACH // 2, 0) : quotation.start] + said
        return Attribution(cited, firm, nearby, said, _JUDGE.search(around) is not None)

    def _tie(self, quotation: Quotation, before: int, after: int) -> tuple[int | None, bool]:
        text, brief = self._text, self._brief
        lead = text[max(self._mentions[before].end, quotation.start - _REACH) : quotation.start] if before >= 0 else ""
        has_lead = before >= 0 and len(lead) < _REACH and self._mentions[before].end <= quotation.start
        has_lead = has_lead and brief.note_at(self._starts[before]) == brief.note_at(quotation.start)
        if has_lead and (inside := _INSIDE_PARENTHETICAL.fullmatch(lead)):
            return before, len(inside["lead"]) <= 2 or _SPEAKS.search(inside["lead"]) is not None

        gap = (
            text[quotation.end : min(self._starts[after], quotation.end + _REACH)]
            if after < len(self._starts)
            else None
        )
        if gap is not None and (
            len(gap) == _REACH or brief.note_at(self._starts[after]) != brief.note_at(quotation.start)
        ):
            gap = None
        following = self._mentions[after] if gap is not None else None
        if following and gap is not None and _STRAIGHT_TO.fullmatch(gap) and self._is_citation_clause(following):
            return after, not following.doubtful
        in_sentence = has_lead and not _SENTENCE_END.search(text, quotation.start - len(lead) - 2, quotation.start)
        if following and gap is not None:
            # The citation sentence that follows a sentence supports all of it.
            rest = text[quotation.end - 2 : following.start + 1]
            ends = list(_SENTENCE_END.finditer(rest))
            signal = _SIGNAL.search(gap)
            tail = len(rest) - 1 - (len(signal[0]) if signal else 0)
            if len(ends) == 1 and ends[0].end() == tail and self._is_citation_clause(following):
                return after, False
            if not ends and not in_sentence:
                return after, False
        if in_sentence:
            return before, _SPEAKS.search(lead) is not None and len(lead.split()) <= 9
        return None, False

    def _is_citation_clause(self, mention: Mention) -> bool:
        """Not the subject of the next sentence, as in "Section 1983 also ..."."""
        goes_on = re.match(r",? [a-z]", self._text[mention.end : mention.end + 4])
        return mention.form != "name" and not mention.key.endswith("Amendment") and not goes_on

    def _string(self, place: int, end: int, *, quoting_only: bool = False) -> list[Mention]:
        joined: list[Mention] = []
        while place < len(self._starts) and len(joined) < _NEARBY:
            gap = self._text[end : min(self._starts[place], end + _REACH)]
            if not _JOINS.fullmatch(gap) or (quoting_only and "quoting" not in gap):
                break
            joined.append(self._mentions[place])
            end, place = self._mentions[place].end, place + 1
        return joined
