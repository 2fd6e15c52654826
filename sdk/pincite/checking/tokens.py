"""Split a quotation and its source into the words that are compared."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pincite.checking.slips import Slips
from pincite.text.cleaning import clean

ELLIPSIS = r"(?:\. ?){2,}\.|…|(?:\* ?){2,}\*"

# What it costs to pass over one word of the source. A wrong word costs 1.
_ELLIPSIS_COST = 0.002
_BRACKET_COST = 0.04

# The Constitution is often quoted in today's spelling.
_MODERN_SPELLINGS = {
    "behaviour": "behavior", "chuse": "choose", "chusing": "choosing", "controul": "control", "defence": "defense",
    "encreased": "increased", "labour": "labor", "offence": "offense", "offences": "offenses",
}  # fmt: skip

_LETTER = r"[^\W_]"
# "1,000" is one word, so that "$1" does not pass for it.
_AMOUNT = r"\d{1,3}(?:,\d{3})+(?!\d)"


def _word(letter: str) -> str:
    """A word, with any brackets inside it: "[T]he", "threaten[ed]"."""
    return rf"{_AMOUNT}|(?:\[{letter}{{1,12}}\])?{letter}+(?:\[{letter}{{0,6}}\]{letter}*|['’]s\b)*"


_SOURCE_WORD = re.compile(_word(_LETTER))
# A PDF reader puts U+FFFD where a font does not say which letters a ligature holds.
_QUOTED_LETTER = rf"(?:{_LETTER}|\ufffd)"
_QUOTED_PIECE = re.compile(
    rf"(?P<ellipsis>{ELLIPSIS})|(?P<word>{_word(_QUOTED_LETTER)})|(?P<bracket>\[[^\[\]]{{0,300}}\])"
)
# In "under subparagraph (A)", the label is a word of the sentence.
_NOT_A_REFERENCE = r"(?<![\w)])" + "".join(f"(?<!{word} )(?<!{word}s )" for word in ("section", "graph", "clause"))
_LABEL = r"\((?!not?\))\w{1,4}\)"
# Publishers add these to the court's own citations.
_PARALLEL_CITATION = r", \d+ (?:S\. ?Ct\.|L\. ?Ed\.(?: ?2d)?) \d+(?:, \d+(?=,))?"
_HEADING = r"[A-Z][^\n—]{0,150}(?:\.—|(?<![.,;:—])(?<! and)(?<! or)(?=\n))"
# The headings of rules and regulations end in a stop: "(a) Time to Serve a Responsive Pleading. Unless ...".
_RULE_HEADING = (
    r"(?:In general|(?:[A-Z][\w'’-]*[,;]? (?:(?:an?|and|as|at|by|for|from|in|of|on|or|the|to|with) ){0,3}){0,15}"
    r"[A-Z][\w'’-]+)\.(?=\s)"
)
# What a source holds beside the words of its sentences.
_SOURCE_NOISE = re.compile(
    # a subdivision's label and heading
    rf"^(?:\(\w{{1,5}}\))+(?: {_HEADING}| {_RULE_HEADING})?"
    rf"|{_NOT_A_REFERENCE}{_LABEL}"
    # a page marker, or a footnote call in brackets
    r"|\[?\*+\d+\]?|\[(?:n\.? ?|Footnote )?\d{1,3}(?:/\d{1,3})?\](?:\(#\w+\))?"
    rf"|{_PARALLEL_CITATION}"
    # a bare footnote call
    r"|(?<=[a-z)”\"][.,;:”\"])[”\"]?(?:\d{1,3}(?= )| ?\d{1,3}(?= [A-Z“\"(]|$))|(?<=[a-z]{3})\d{1,2}\b",
    re.MULTILINE,
)
_QUOTED_NOISE = re.compile(
    rf"^(?:§|Sec\.) ?\d[\w-]*(?:{_LABEL})*|{_NOT_A_REFERENCE}(?:{_LABEL})+|\*\d+|{_PARALLEL_CITATION}"
)
# Older reports print "[w]hether" as "(w)hether".
_ROUND_BRACKET = re.compile(r"(?<!\w)\((\w)\)(?=[a-z])")
# A run of signals, names and numbers, which "(citation omitted)" lets a quotation pass over.
_CITATION = re.compile(
    r"(?:(?:See|Cf\.|see|cf\.|also|generally|e\. ?g\.|In re|Id\.|id\.|Ibid\.|supra|ante|at|v\.|of|and|the|&"
    r"|§+|n\.|(?!(?:No|Not|Nor|Neither|Never|None|Nothing) )[A-Z\d(][^\s]*)[,;]?(?: |$)){2,60}"
)
_SIGN_OF_A_CITATION = re.compile(r"\d|\b[Ii](?:bi)?d\.|supra")


@dataclass(frozen=True)
class Token:
    """A word of a quotation."""

    start: int
    end: int
    pattern: str
    """Lower-case; "*" stands for letters that a bracket replaced."""
    optional: bool
    """A label or a page marker, which the source need not have."""
    damaged: bool
    """It holds a character that could not be read."""
    gap_cost: float | None = None
    """For each word of the source passed over after it, where an ellipsis or a bracket follows."""


class Source:
    """A stored text, split into words once for all the quotations that are compared with it."""

    def __init__(self, text: str, scanned: bool = False) -> None:
        """`scanned` says that the text may come from OCR, as an opinion may and the Code does not."""
        cleaned = clean(text)
        self.cleaned = cleaned.text
        found = [word.span() for word in _SOURCE_WORD.finditer(self.cleaned)]
        self.cleaned_spans = np.array(found, dtype=int).reshape(-1, 2)
        self._starts = self.cleaned_spans[:, 0]
        self.spans = np.column_stack([cleaned.starts[self._starts], cleaned.ends[self.cleaned_spans[:, 1] - 1]])
        self.spellings = [_plain(self.cleaned[start:end]) for start, end in found]
        self.noise = _covered(self.cleaned, _SOURCE_NOISE.finditer(self.cleaned))[self._starts]

        counts = Counter(self.spellings)
        self.slips = Slips(counts, self.cleaned, scanned)
        self._ids = {spelling: number for number, spelling in enumerate(counts)}
        self._words = np.array([self._ids[spelling] for spelling in self.spellings], dtype=int)

    @cached_property
    def citation_words(self) -> NDArray[np.bool_]:
        """For each word, whether it is part of a citation."""
        runs = (run for run in _CITATION.finditer(self.cleaned) if _SIGN_OF_A_CITATION.search(run[0]))
        return _covered(self.cleaned, runs).take(self._starts)

    def places(self, pattern: str) -> NDArray[np.bool_]:
        """For each word, whether a token's pattern matches it."""
        if "*" not in pattern:
            return np.asarray(self._words == self._ids.get(pattern, -1))
        matcher = wildcard(pattern)
        return np.isin(self._words, [number for spelling, number in self._ids.items() if matcher.fullmatch(spelling)])


def tokens_of(quotation: str) -> list[Token]:
    """A quotation's words. It has none if it holds only labels."""
    quotation = _ROUND_BRACKET.sub(r"[\1]", quotation)
    noise = _covered(quotation, _QUOTED_NOISE.finditer(quotation))
    tokens: list[Token] = []
    for piece in _QUOTED_PIECE.finditer(quotation):
        if word := piece["word"]:
            if pattern := _pattern(word):
                optional = bool(noise[piece.start()])
                tokens.append(Token(piece.start(), piece.end(), pattern, optional, damaged="\ufffd" in word))
        elif tokens:
            cost = _ELLIPSIS_COST if piece["ellipsis"] else _BRACKET_COST
            last = tokens[-1]
            tokens[-1] = replace(last, gap_cost=min(cost, last.gap_cost or cost))
    if all(token.optional for token in tokens):
        return []
    return tokens


def wildcard(pattern: str) -> re.Pattern[str]:
    """A token's pattern as a regular expression."""
    return re.compile(pattern.replace("*", ".{0,12}"))


def _pattern(word: str) -> str:
    # "[T]he" changes only a capital; any other bracket hides what the source has there.
    word = re.sub(r"^\[(\w)\](?=\w)", r"\1", word)
    word = re.sub(r"\[\w*\]", "*", word)
    # A new ending may change the letter before it: "appli[ed]" for "apply".
    word = re.sub(r"(?<=\w{3})[iey]\*$", "*", word)
    return _plain(word)


def _plain(word: str) -> str:
    if word.isalnum():
        spelling = word.casefold()
        return _MODERN_SPELLINGS.get(spelling, spelling)
    return re.sub(r"[^\w*]", "", word.casefold())


def _covered(text: str, matches: Iterable[re.Match[str]]) -> NDArray[np.bool_]:
    """For each character, whether it is in one of the matches."""
    covered = np.zeros(len(text), dtype=bool)
    for match in matches:
        covered[match.start() : match.end()] = True
    return covered
