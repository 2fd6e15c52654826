"""Compare a quotation with its source word by word, allowing what brackets and ellipses allow.

Capitals and punctuation are not compared.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from pincite.checking.alterations import Alterations
from pincite.checking.edits import Mask, Step, cheapest_steps
from pincite.checking.slips import is_word
from pincite.checking.tokens import Source, Token, tokens_of, wildcard
from pincite.text.cleaning import Span

# A footnote call can cling to a word, in the quotation or in the source.
_CLINGING_CALL = re.compile(r"(?<=[a-z]{3})\d{1,2}$")
_CITATIONS_OMITTED = re.compile(r"omitted|cleaned up|simplified|modified|removed|deleted")
# With more of its words wrong than this, a quotation is not one that slips could explain.
_MOST_SLIPS = 0.5


@dataclass(frozen=True, repr=False)
class Context:
    """What the document says around a quotation."""

    remarks: str = ""
    """The parentheticals after its citation. They may say that citations were left out without an ellipsis."""
    lead_in: str = ""
    """The writer's words before it."""
    loses_ligatures: Callable[[], bool] = field(default=lambda: False)
    """Whether other words of the document show that it has lost its ligatures."""


@dataclass(frozen=True)
class Alignment:
    """How a quotation compares with the stretch of a source that is most like it."""

    words: int
    wrong: int
    """Words changed, added or left out."""
    span: Span
    differences: list[tuple[Span, Span]]
    """In the quotation and in the source."""
    reverses_sense: bool = False
    """Its words match, but a bracket or an ellipsis drops or adds a negation."""
    slips: tuple[tuple[str, str], ...] = ()
    """Each word of the quotation that was taken for a differently spelt word of the source, with that word."""


def align(
    quotation: str, source: Source, context: Context | None = None, within: Span | None = None
) -> Alignment | None:
    """Compare a quotation with a source, or with the part `within` it. Returns None if either has no words."""
    context = context or Context()
    tokens = tokens_of(quotation)
    words = range(*np.searchsorted(source.spans[:, 0], within)) if within else range(len(source.spans))
    if not tokens or not words:
        return None
    passable = source.noise
    if _CITATIONS_OMITTED.search(context.remarks):
        passable = passable | source.citation_words

    matches = [source.places(token.pattern) for token in tokens]
    steps = cheapest_steps(tokens, matches, passable, words)
    alignment = _described(tokens, steps, source)
    if 0 < alignment.wrong <= _MOST_SLIPS * alignment.words:
        lenient = [
            exact | _slipped_places(token, source, context) for token, exact in zip(tokens, matches, strict=True)
        ]
        steps = cheapest_steps(tokens, lenient, passable, words)
        alignment = replace(_described(tokens, steps, source), slips=_slips(tokens, steps, matches, source))
    if alignment.wrong:
        return alignment
    return _with_reversals(alignment, quotation, tokens, steps, source, context.lead_in)


def _slipped_places(token: Token, source: Source, context: Context) -> Mask:
    """The words of the source that the token would match, but for a slip of OCR or a lost ligature."""
    spellings = source.slips.with_ligatures(token.pattern)
    # "led" may be "filed", but is a word itself, so it needs another sign that it is damaged.
    if spellings and is_word(token.pattern) and not token.damaged and not context.loses_ligatures():
        spellings = []
    places = np.zeros(len(source.spans), dtype=bool)
    for spelling in [*spellings, *source.slips.misread(token.pattern)]:
        places |= source.places(spelling)
    return places


def _slips(tokens: list[Token], steps: list[Step], exact: list[Mask], source: Source) -> tuple[tuple[str, str], ...]:
    found = []
    for token, word, allowed in steps:
        if allowed and token is not None and word is not None and not exact[token][word]:
            found.append((tokens[token].pattern, source.spellings[word]))
    return tuple(dict.fromkeys(found))


def _with_reversals(
    alignment: Alignment, quotation: str, tokens: list[Token], steps: list[Step], source: Source, lead_in: str
) -> Alignment:
    """Count each bracket or ellipsis that changes a negation as a wrong word."""
    pairs = [(tokens[token], word) for token, word, _ in steps if token is not None and word is not None]
    reversals = Alterations(quotation, source, pairs, lead_in).reversals() if pairs else []
    if not reversals:
        return alignment
    differences = [(reversal.span, _span(source.spans, reversal.words)) for reversal in reversals]
    # A negation just outside the quoted words must be shown with them.
    offsets = [*alignment.span, *(offset for _, theirs in differences for offset in theirs)]
    span = (min(offsets), max(offsets))
    return replace(alignment, wrong=len(reversals), span=span, differences=differences, reverses_sense=True)


def _described(tokens: list[Token], steps: list[Step], source: Source) -> Alignment:
    """Gather the steps that are not allowed into differences."""
    used = [step.word for step in steps if step.word is not None] or [0]
    token_spans = np.array([(token.start, token.end) for token in tokens])
    differences = []
    wrong = 0
    next_token = 0
    next_word = used[0]
    for allowed, group in groupby(steps, key=lambda step: step.allowed):
        run = list(group)
        ours = range(next_token, next_token + sum(step.token is not None for step in run))
        theirs = range(next_word, next_word + sum(step.word is not None for step in run))
        next_token = ours.stop
        next_word = theirs.stop
        if not allowed and not _only_spacing(tokens, ours, source, theirs):
            wrong += len(run)
            differences.append((_span(token_spans, ours), _span(source.spans, theirs)))
    span = _span(source.spans, range(used[0], used[-1] + 1))
    return Alignment(sum(not token.optional for token in tokens), wrong, span, differences)


def _only_spacing(tokens: list[Token], ours: range, source: Source, theirs: range) -> bool:
    """Hyphens and line ends split words: "nonparty" is "non-party"."""
    letters = "".join(tokens[number].pattern for number in ours)
    if not letters:
        return False
    letters = _CLINGING_CALL.sub("", letters)
    # At either end of the quotation, the match may be a word too short or too long.
    starts = [theirs.start, max(theirs.start - 1, 0), theirs.start + 1] if ours.start == 0 else [theirs.start]
    stops = [theirs.stop, theirs.stop + 1, max(theirs.stop - 1, 0)] if ours.stop == len(tokens) else [theirs.stop]
    runs = ["".join(source.spellings[start:stop]) for start in starts for stop in stops]
    # A lost ligature may leave a space: "su cient".
    if len(ours) > 1 and set(runs) & set(source.slips.with_ligatures(letters)):
        return True
    matcher = wildcard(letters)
    return any(matcher.fullmatch(_CLINGING_CALL.sub("", run)) for run in runs)


def _span(spans: NDArray[np.int_], numbers: range) -> Span:
    """From the first of the numbered words to the last. With no words, the empty span where they would be."""
    if numbers:
        return int(spans[numbers[0], 0]), int(spans[numbers[-1], 1])
    place = int(spans[numbers.start - 1, 1] if numbers.start else spans[0, 0])
    return place, place
