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
    r"[”\"'’» ]*[.,;:?]?(?:\d{1,2}(?= ))? ?(?:\([a-z ]*(?:added|omitted)\)\.? )?[(\[—]?(?P<see>[Ss]ee )?(?:Title )?"
)
_SENTENCE_END = re.compile(r"(?:[a-z\d)\]]{2}|[”\"’])[.?!][”\"’)]*(?:\d{1,2})? (?=[A-Z“\"(\[§\d])")
_SIGNAL = re.compile(r"(?:But )?(?:See|Cf\.|Accord|Compare)(?: also| generally)?,?(?: e\. ?g\.,?)? $")
_INSIDE_PARENTHETICAL = re.compile(rf"(?:{_PARENTHETICAL})* ?\((?P<lead>(?:[^()]|\([^()]*\))*)")
# A verb that hands the words to the authority: "provides, in relevant part:".
_SPEAKS = re.compile(
    r"\b(?:provid|stat|read|say|said|defin|declar|direct|h[eo]ld|explain|not(?=e|ing)|observ|wr[oi]t|conclud|specif)\w*"
    r"(?:,? (?:in (?:\w+ )?part|as follows|that))*[,:]? ?[“\"‘']?$"
)
_ONE_VERB = re.compile(r" ?(?:\w+ly |also )?[a-z]+(?:s|ing)(?: that)? [“\"‘']")
# What may stand between two citations of one string.
_JOINS = re.compile(
    rf"(?:{_PARENTHETICAL})*(?:[-–]| (?:to|through) |[;,]? ?(?:and )?|(?P<quoting> ?\((?:quoting|citing) ))"
)
_JUDGE = re.compile(r"(?i:dissent|concurr(?:ing|ence|ed)|plurality)|\b(?:Judge|Justice|JUSTICE) [A-Z]|\bJ\.[,)]")
_GOES_ON = re.compile(r",? [a-z]")
# How many characters may lie between a quotation and its citation.
_REACH = 700
# How many citations on each side, and how many paragraphs away, count as nearby.
_NEARBY_CITATIONS = 5
_NEARBY_PARAGRAPHS = 2
# A phrase of fewer words, after only "See" or a verb, may be a term of art and no one's in particular.
_FEWEST_CLAIMED_WORDS = 5
_MOST_WORDS_BEFORE_SPEAKING = 9
_LONGEST_SIGNAL = 20
# The characters of a sentence's ending that stand inside the quotation, and those that close it.
_ENDING = 4
_CLOSING = 3


@dataclass(frozen=True)
class Attribution:
    """What a document says about where a quotation is from."""

    cited: list[Mention]
    """The authority that the quotation is tied to, then those cited in the same breath."""
    firm: bool
    """The document plainly says that these words are that authority's."""
    nearby: list[Mention]
    remarks: str = ""
    """The parentheticals after the citation, such as "(cleaned up)"."""
    names_a_judge: bool = False
    """Its sentence speaks of a judge or a separate opinion, so it may not be quoting the court."""


@dataclass(frozen=True)
class _Place:
    """A quotation among the document's citations."""

    start: int
    end: int
    before: int
    """The number of the citation before it, or -1."""
    after: int
    """The number of the citation after it, or one past the last."""
    is_long: bool


@dataclass(frozen=True)
class _Tie:
    citation: int
    firm: bool


class Attributor:
    """Ties the quotations of one document to its citations."""

    def __init__(self, brief: Brief, mentions: list[Mention]) -> None:
        self._brief = brief
        self._text = brief.text
        self._mentions = mentions
        self._starts = [mention.start for mention in mentions]

    def of(self, quotation: Quotation) -> Attribution:
        """The quotation's source, as far as the document tells it."""
        end = quotation.run_end or quotation.end
        place = _Place(
            start=quotation.start,
            end=end,
            before=bisect_left(self._starts, quotation.start) - 1,
            after=bisect_left(self._starts, end),
            is_long=len(self._text[quotation.start : quotation.end].split()) >= _FEWEST_CLAIMED_WORDS,
        )
        nearby = self._nearby(place)
        tie = self._in_note(place) or self._in_parenthetical(place) or self._following(place) or self._leading(place)
        if tie is None:
            return Attribution([], False, nearby)

        first = self._mentions[tie.citation]
        past_mark = end + 1
        if tie.citation >= place.after:
            string = self._string(tie.citation + 1, first.end, only_quoted=False)
        else:
            # When the words are in the citation's own parenthetical, what follows comes after that closes.
            closed = past_mark + 1 if self._text.startswith(")", past_mark) else past_mark
            string = self._string(place.after, closed, only_quoted=True)
        remarks = "".join(self._parentheticals(position) for position in sorted({first.end, past_mark}))
        sentence = _SENTENCE_END.split(self._text[max(place.start - _REACH, 0) : place.start])[-1]
        firm = tie.firm and quotation.form == "plain" and not first.doubtful
        return Attribution([first, *string], firm, nearby, remarks, _JUDGE.search(sentence + remarks) is not None)

    def _nearby(self, place: _Place) -> list[Mention]:
        """The citations around the quotation, nearest first."""
        earlier = self._mentions[max(place.before + 1 - _NEARBY_CITATIONS, 0) : place.before + 1]
        later = self._mentions[place.after : place.after + _NEARBY_CITATIONS]
        paragraph = self._brief.paragraph_at(place.start)
        close = [
            mention
            for mention in earlier + later
            if abs(self._brief.paragraph_at(mention.start) - paragraph) <= _NEARBY_PARAGRAPHS
        ]
        return sorted(close, key=lambda mention: abs(mention.start - place.start))

    def _in_note(self, place: _Place) -> _Tie | None:
        """The citation that opens a footnote called from the quotation's own sentence."""
        call = self._brief.next_call(place.end)
        if call is None:
            return None
        called_at, note_start = call
        citation = bisect_left(self._starts, note_start)
        if citation == len(self._starts) or called_at - place.end > _REACH:
            return None
        if self._starts[citation] - note_start > _LONGEST_SIGNAL:
            return None
        signal = self._text[note_start : self._starts[citation]]
        if signal and not _SIGNAL.fullmatch(signal):
            return None
        in_later_sentence = _SENTENCE_END.search(self._text, place.end - _ENDING, called_at - 1)
        _, paragraph_end = self._brief.paragraphs[self._brief.paragraph_at(place.end)]
        cited_in_text = self._starts[place.after] < min(called_at + _CLOSING, paragraph_end)
        if in_later_sentence or cited_in_text:
            return None
        claims_it = signal == "" or (signal == "See " and place.is_long)
        return _Tie(citation, firm=claims_it and called_at - place.end <= _CLOSING)

    def _in_parenthetical(self, place: _Place) -> _Tie | None:
        """The citation whose parenthetical holds the quotation."""
        lead = self._lead(place)
        inside = _INSIDE_PARENTHETICAL.fullmatch(lead) if lead is not None else None
        if inside is None:
            return None
        said = inside["lead"]
        stands_alone = len(said) < _CLOSING
        firm = stands_alone or _SPEAKS.search(said) or (place.is_long and _ONE_VERB.fullmatch(said))
        return _Tie(place.before, bool(firm))

    def _following(self, place: _Place) -> _Tie | None:
        """The citation after the quotation, in its sentence or as the next one."""
        if place.after == len(self._starts):
            return None
        citation_start = self._starts[place.after]
        gap = self._between(place.end, citation_start)
        if gap is None:
            return None
        is_citation = self._is_citation_clause(self._mentions[place.after])
        if is_citation and (straight := _STRAIGHT_TO.fullmatch(gap)):
            return _Tie(place.after, firm=place.is_long or not straight["see"])

        endings = _SENTENCE_END.finditer(self._text, max(place.end - _ENDING, 0), citation_start + 1)
        sentence_starts = [ending.end() for ending in endings]
        signal = _SIGNAL.search(gap)
        clause_start = citation_start - len(signal[0]) if signal else citation_start
        # The citation sentence that follows a sentence supports all of it.
        if is_citation and sentence_starts == [clause_start]:
            return _Tie(place.after, firm=False)
        if not sentence_starts and self._leading(place) is None:
            return _Tie(place.after, firm=False)
        return None

    def _leading(self, place: _Place) -> _Tie | None:
        """The citation before the quotation, in the same sentence."""
        lead = self._lead(place)
        if lead is None:
            return None
        # A citation's last characters may be what ends its sentence.
        if _SENTENCE_END.search(self._text, self._mentions[place.before].end - 2, place.start):
            return None
        speaks = _SPEAKS.search(lead) and len(lead.split()) <= _MOST_WORDS_BEFORE_SPEAKING
        return _Tie(place.before, firm=bool(speaks or (place.is_long and _ONE_VERB.fullmatch(lead))))

    def _lead(self, place: _Place) -> str | None:
        """The text from the citation before the quotation up to its first word."""
        if place.before < 0:
            return None
        return self._between(self._mentions[place.before].end, place.start)

    def _between(self, start: int, end: int) -> str | None:
        """None if the two are too far apart to be tied, or one is in a footnote."""
        near = 0 <= end - start < _REACH and self._brief.note_at(start - 1) == self._brief.note_at(end)
        return self._text[start:end] if near else None

    def _parentheticals(self, position: int) -> str:
        match = _PARENTHETICALS.match(self._text, position, position + _REACH)
        return match[0] if match else ""

    def _is_citation_clause(self, mention: Mention) -> bool:
        """Not the subject of the next sentence, as in "Section 1983 also ..."."""
        goes_on = _GOES_ON.match(self._text, mention.end)
        return mention.form != "name" and not goes_on

    def _string(self, first: int, end: int, *, only_quoted: bool) -> list[Mention]:
        """The citations from the `first` on that run on from `end` as one string."""
        joined: list[Mention] = []
        for mention in self._mentions[first : first + _NEARBY_CITATIONS]:
            is_near = 0 <= mention.start - end < _REACH
            link = _JOINS.fullmatch(self._text, end, mention.start) if is_near else None
            if link is None or (only_quoted and not link["quoting"]):
                break
            joined.append(mention)
            end = mention.end
        return joined
