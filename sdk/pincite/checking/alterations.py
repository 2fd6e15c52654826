"""Find the brackets and ellipses of a matching quotation that reverse its sense."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from pincite.checking import negation
from pincite.checking.tokens import ELLIPSIS, Source, Token
from pincite.text.cleaning import Span

_BRACKET = re.compile(r"\[([^\[\]]*)\]")
_ALTERATION = re.compile(rf"{ELLIPSIS}|{_BRACKET.pattern}")
# How many characters of context are read on each side.
_CONTEXT = 400


@dataclass(frozen=True)
class Reversal:
    """A bracket or an ellipsis that drops or adds a negation."""

    span: Span
    """In the quotation."""
    words: range
    """The words of the source that it stands for."""


class Alterations:
    """The brackets and ellipses of one quotation, against the source that its words were found in."""

    def __init__(self, quotation: str, source: Source, pairs: list[tuple[Token, int]], lead_in: str) -> None:
        """`pairs` holds each token with its word of the source. `lead_in` is the writer's text before the quotation."""
        self._quotation = quotation
        self._source = source
        self._pairs = pairs
        self._lead_in = negation.last_sentence(lead_in)
        start = self._start(pairs[0][1])
        end = self._end(pairs[-1][1])
        self._source_before = negation.last_sentence(source.cleaned[max(start - _CONTEXT, 0) : start])
        self._source_after = negation.first_sentence(source.cleaned[end : end + _CONTEXT])

    def reversals(self) -> list[Reversal]:
        """Those that reverse the sense, in order."""
        found = [*self._at_start(), *self._inside_words(), *self._between_words(), *self._at_end()]
        return sorted(found, key=lambda reversal: reversal.span)

    def _at_start(self) -> Iterator[Reversal]:
        token, word = self._pairs[0]
        span = self._altered(0, token.start)
        if span is None:
            return
        written = self._written(span)
        replaced = negation.replaced_at_start(written, self._source_before)
        # The writer's own sentence may supply the negation: It forbids “[a collector to] use ...”.
        if negation.is_negative(replaced) and negation.is_negative(self._lead_in):
            return
        after = self._quotation[token.start :]
        if negation.reverses_sense(written, replaced, after=after, unquoted=self._source_before):
            count = len(re.findall(r"\w+", replaced))
            yield Reversal(span, range(max(word - count, 0), word))

    def _inside_words(self) -> Iterator[Reversal]:
        for token, word in self._pairs:
            if "*" in token.pattern:
                written = re.sub(r"[\[\]]", "", self._quotation[token.start : token.end])
                if negation.reverses_sense(written, self._source.spellings[word], unquoted=self._source_before):
                    yield Reversal((token.start, token.end), range(word, word + 1))

    def _between_words(self) -> Iterator[Reversal]:
        for (token, word), (next_token, next_word) in pairwise(self._pairs):
            span = self._altered(token.end, next_token.start)
            if span is None:
                continue
            replaced = self._source.cleaned[self._end(word) : self._start(next_word)]
            before = self._quotation[max(token.end - _CONTEXT, 0) : token.end] + " "
            after = self._quotation[next_token.start : next_token.start + _CONTEXT]
            if negation.reverses_sense(self._written(span), replaced.lstrip(" "), before, after, self._source_before):
                yield Reversal(span, range(word + 1, next_word))

    def _at_end(self) -> Iterator[Reversal]:
        token, word = self._pairs[-1]
        span = self._altered(token.end, len(self._quotation))
        if span is None:
            return
        written = self._written(span)
        before = self._quotation[: token.end] + " "
        replaced = negation.replaced_at_end(written, before, self._source_after)
        unquoted = f"{self._source_before} {self._source_after}"
        if negation.reverses_sense(written, replaced, before, unquoted=unquoted):
            yield Reversal(span, range(word + 1, word + 1 + len(re.findall(r"\w+", replaced))))

    def _altered(self, start: int, end: int) -> Span | None:
        """From the first bracket or ellipsis in a stretch of the quotation to the last."""
        found = list(_ALTERATION.finditer(self._quotation, start, end))
        return (found[0].start(), found[-1].end()) if found else None

    def _written(self, span: Span) -> str:
        return " ".join(_BRACKET.findall(self._quotation, *span))

    def _start(self, word: int) -> int:
        return int(self._source.cleaned_spans[word, 0])

    def _end(self, word: int) -> int:
        return int(self._source.cleaned_spans[word, 1])
