"""Compare a quotation with its source word by word, allowing what brackets and ellipses allow.

Capitals and punctuation are not compared. It is an edit distance in which the match may start and end anywhere.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from pincite.text.cleaning import Span, clean

_LETTERS = r"[^\W_]"
# "1,000" is one word, so that "$1" does not pass for it.
_SOURCE_WORD = re.compile(
    rf"\d{{1,3}}(?:,\d{{3}})+(?!\d)|(?:\[{_LETTERS}{{1,12}}\])?{_LETTERS}+(?:\[{_LETTERS}{{0,6}}\]{_LETTERS}*|['’]s\b)*"
)
_QUOTED_WORD = re.compile(
    r"(?P<ellipsis>(?:\. ?){2,}\.|…|(?:\* ?){2,}\*)"
    rf"|(?P<word>{_SOURCE_WORD.pattern})|(?P<bracket>\[[^\[\]]{{0,300}}\])"
)
# In "under subparagraph (A)", the label is a word of the sentence.
_NOT_A_REFERENCE = r"(?<![\w)])" + "".join(f"(?<!{word} )(?<!{word}s )" for word in ("section", "graph", "clause"))
# Not words of the sentence: a subdivision's label or heading, a page marker, a footnote call,
# a parallel citation that a publisher added.
_NOISE = re.compile(
    r"^(?:\(\w{1,5}\))+(?: [A-Z][^\n—]{0,150}(?:\.—|(?<![.,;:—])(?<! and)(?<! or)(?=\n)))?"
    rf"|{_NOT_A_REFERENCE}\(\w{{1,4}}\)"
    r"|\[?\*+\d+\]?|\[(?:n\.? ?|Footnote )?\d{1,3}\](?:\(#\w+\))?"
    r"|, \d+ (?:S\. ?Ct\.|L\. ?Ed\.(?: ?2d)?) \d+(?:, \d+(?=,))?"
    r"|(?<=[a-z)”\"][.,;:”\"])[”\"]?(?:\d{1,3}(?= )| ?\d{1,3}(?= [A-Z“\"(]|$))|(?<=[a-z]{3})\d{1,2}\b",
    re.MULTILINE,
)
_QUOTED_NOISE = re.compile(rf"^(?:§|Sec\.) ?\d[\w-]*(?:\(\w{{1,4}}\))*|{_NOT_A_REFERENCE}(?:\(\w{{1,4}}\))+|\*\d+")
# A run of signals, names and numbers, which "(citation omitted)" lets a quotation pass over.
_CITATION = re.compile(
    r"(?:(?:See|Cf\.|see|cf\.|also|generally|e\. ?g\.|In re|Id\.|id\.|Ibid\.|supra|ante|at|v\.|of|and|the|&"
    r"|§+|n\.|[A-Z\d(][^\s]*)[,;]?(?: |$)){2,60}"
)
# A footnote call can cling to a word, in the quotation or in the source.
_CLINGING_CALL = re.compile(r"(?<=[a-z]{3})\d{1,2}$")
_OMISSIONS = re.compile(r"omitted|cleaned up|simplified|modified|removed|deleted")

_ELLIPSIS_COST = 0.002
_BRACKET_COST = 0.04
_NOISE_COST = 0.001
# A little over a substitution, so that a changed word is shown as changed.
_EXTRA_WORD_COST = 1.01


@dataclass(frozen=True)
class _Token:
    start: int
    end: int
    pattern: str
    """Lower-case; "*" stands for letters that a bracket replaced."""
    optional: bool
    gap_cost: float | None
    """For each word of the source passed over after it, where an ellipsis or a bracket follows."""


@dataclass(frozen=True)
class Alignment:
    words: int
    wrong: int
    """Words changed, added or left out."""
    span: Span
    differences: list[tuple[Span, Span]]
    """In the quotation and in the source."""


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        cleaned = clean(text)
        noise = _covered(cleaned.text, _NOISE.finditer(cleaned.text))
        places = np.array([word.span() for word in _SOURCE_WORD.finditer(cleaned.text)], dtype=int).reshape(-1, 2)
        self.spans = np.column_stack([cleaned.starts[places[:, 0]], cleaned.ends[places[:, 1] - 1]])
        self.spellings = [_plain(cleaned.text[start:end]) for start, end in places.tolist()]
        self._numbers: dict[str, int] = {}
        self._words = np.array([self._numbers.setdefault(word, len(self._numbers)) for word in self.spellings], int)
        self._cleaned, self._starts = cleaned.text, places[:, 0]
        self.noise = noise[self._starts]

    @cached_property
    def citation_words(self) -> NDArray[np.bool_]:
        runs = (m for m in _CITATION.finditer(self._cleaned) if re.search(r"\d|\b[Ii](?:bi)?d\.|supra", m[0]))
        return _covered(self._cleaned, runs).take(self._starts)

    def places(self, pattern: str) -> NDArray[np.bool_]:
        if "*" not in pattern:
            return np.asarray(self._words == self._numbers.get(pattern, -1))
        wild = _wildcard(pattern)
        return np.isin(self._words, [number for word, number in self._numbers.items() if wild.fullmatch(word)])


def align(quotation: str, source: Source, remarks: str = "", within: Span | None = None) -> Alignment | None:
    """None if either has no words. `remarks` may say that citations were left out without an ellipsis."""
    tokens = _tokens(quotation)
    first, last = np.searchsorted(source.spans[:, 0], within) if within else (0, len(source.spans))
    if not tokens or first == last:
        return None
    passable = source.noise | source.citation_words if _OMISSIONS.search(remarks) else source.noise
    matches = [source.places(token.pattern) for token in tokens]
    # Only the end is kept from the pass over the whole source; the path is then traced in a window before it.
    end = first + int(_costs(tokens, [m[first:last] for m in matches], passable[first:last], keep=False)[-1].argmin())
    reach = 3 * len(tokens) + 40 + sum(min(int(1 / token.gap_cost), 600) for token in tokens if token.gap_cost)
    window = slice(max(end - min(reach, 4000), first), min(end + 1, last))
    steps = _path(tokens, [m[window] for m in matches], passable[window])
    return _described(tokens, [(t, None if s is None else s + window.start, ok) for t, s, ok in steps], source)


def _tokens(quotation: str) -> list[_Token]:
    noise = _covered(quotation, _QUOTED_NOISE.finditer(quotation))
    tokens: list[_Token] = []
    for match in _QUOTED_WORD.finditer(quotation):
        word = match["word"]
        if word:
            # "[T]he" changes only a capital; any other bracket hides what the source has there.
            pattern = re.sub(r"\[\w*\]", "*", re.sub(r"^\[(\w)\](?=\w)", r"\1", word))
            pattern = _plain(re.sub(r"(?<=\w{3})[iey]\*$", "*", pattern))
            tokens.append(_Token(*match.span(), pattern, bool(noise[match.start()]), None))
        elif tokens:
            last, cost = tokens[-1], _ELLIPSIS_COST if match["ellipsis"] else _BRACKET_COST
            tokens[-1] = replace(last, gap_cost=min(cost, last.gap_cost or cost))
    return tokens if not all(token.optional for token in tokens) else []


def _skip_costs(token: _Token, passable: NDArray[np.bool_]) -> NDArray[np.float64]:
    return np.where(passable, _NOISE_COST, token.gap_cost or _EXTRA_WORD_COST)


def _drop_cost(token: _Token) -> float:
    return _NOISE_COST if token.optional else _EXTRA_WORD_COST


def _costs(
    tokens: list[_Token], matches: list[NDArray[np.bool_]], passable: NDArray[np.bool_], *, keep: bool
) -> list[NDArray[np.float64]]:
    """Row i, column j: the least cost of the first i tokens, ending just before source word j."""
    rows = [np.zeros(len(passable) + 1)]
    sums: dict[float | None, NDArray[np.float64]] = {}
    for number, (token, matched) in enumerate(zip(tokens, matches, strict=True), start=1):
        row = rows[-1] + _drop_cost(token)
        row[1:] = np.minimum(row[1:], rows[-1][:-1] + ~matched)
        if number < len(tokens):
            if token.gap_cost not in sums:
                sums[token.gap_cost] = np.append(0, np.cumsum(_skip_costs(token, passable)))
            row = sums[token.gap_cost] + np.minimum.accumulate(row - sums[token.gap_cost])
        rows = [*rows, row] if keep else [row]
    return rows


def _path(
    tokens: list[_Token], matches: list[NDArray[np.bool_]], passable: NDArray[np.bool_]
) -> list[tuple[int | None, int | None, bool]]:
    """Each step: a token, a source word, and whether the step is allowed."""
    rows = _costs(tokens, matches, passable, keep=True)
    i, j = len(tokens), int(rows[-1].argmin())
    steps: list[tuple[int | None, int | None, bool]] = []
    while i:
        token = tokens[i - 1]
        if j and abs(rows[i][j] - rows[i - 1][j - 1] - (not matches[i - 1][j - 1])) < 1e-6:
            i, j = i - 1, j - 1
            steps.append((i, j, bool(matches[i][j])))
        elif not j or abs(rows[i][j] - rows[i - 1][j] - _drop_cost(token)) < 1e-6:
            i -= 1
            steps.append((i, None, token.optional))
        else:
            j -= 1
            steps.append((None, j, bool(passable[j] or token.gap_cost)))
    return steps[::-1]


def _described(tokens: list[_Token], steps: list[tuple[int | None, int | None, bool]], source: Source) -> Alignment:
    used = [word for _, word, _ in steps if word is not None] or [0]
    token_spans = np.array([(token.start, token.end) for token in tokens])
    differences, wrong = [], 0
    token_before, word_before = -1, used[0] - 1
    for allowed, group in groupby(steps, key=lambda step: step[2]):
        run = list(group)
        ours = range(token_before + 1, token_before + 1 + sum(token is not None for token, _, _ in run))
        theirs = range(word_before + 1, word_before + 1 + sum(word is not None for _, word, _ in run))
        token_before, word_before = ours.stop - 1, theirs.stop - 1
        if not allowed and not _only_spacing(
            "".join(tokens[n].pattern for n in ours), theirs, source, ours.start == 0, ours.stop == len(tokens)
        ):
            wrong += len(run)
            differences.append((_span(token_spans, ours), _span(source.spans, theirs)))
    span = _span(source.spans, range(used[0], used[-1] + 1))
    return Alignment(sum(not token.optional for token in tokens), wrong, span, differences)


def _only_spacing(letters: str, theirs: range, source: Source, opens: bool, closes: bool) -> bool:
    """Hyphens and line ends split words: "nonparty" is "non-party". At an end, the match may have stopped short."""
    runs = [
        "".join(source.spellings[max(theirs.start - before, 0) : theirs.stop + after])
        for before in range(1 + opens)
        for after in range(1 + closes)
    ]
    wild = _wildcard(_CLINGING_CALL.sub("", letters))
    return bool(letters) and any(wild.fullmatch(_CLINGING_CALL.sub("", run)) for run in runs)


def _wildcard(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("*", ".{0,12}"))


def _span(spans: NDArray[np.int_], numbers: range) -> Span:
    if numbers:
        return int(spans[numbers[0], 0]), int(spans[numbers[-1], 1])
    place = int(spans[numbers.start - 1, 1] if numbers.start else spans[0, 0])
    return place, place


def _plain(word: str) -> str:
    return word.casefold() if word.isalnum() else re.sub(r"[^\w*]", "", word.casefold())


def _covered(text: str, matches: Iterable[re.Match[str]]) -> NDArray[np.bool_]:
    covered = np.zeros(len(text), dtype=bool)
    for match in matches:
        covered[slice(*match.span())] = True
    return covered
