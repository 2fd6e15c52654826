"""Undo what PDFs, terminals and word processors do to text, and remember where each character came from."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pincite.text.furniture import line_numbers, page_breaks

Span = tuple[int, int]

_ESCAPES = r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]"
_CONTROLS = r"\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_UNSAFE = re.compile(rf"{_ESCAPES}|[{_CONTROLS}]")
_INVISIBLE = re.compile(rf"{_ESCAPES}|\xad(?:\r?\n)?|[{_CONTROLS}\u200b-\u200f\u2060\ufeff]")
_LINE_END = re.compile(r"\r\n?|[\v\x85\u2028\u2029]")
_FORM_FEED = re.compile(r"\f")
_COMPATIBLE = re.compile(r"[\t\xa0\u2000-\u200a\u202f\u205f\u3000\ufb00-\ufb06\uff01-\uff5e]|\w[\u0300-\u036f]+")
_BROKEN_WORD = re.compile(r"[-\u2010](?<=[a-z]{2}.) ?\n(?: *\n)? *(?=[a-z]{2})")


@dataclass(frozen=True, repr=False)
class Traced:
    """Edited text whose characters each know the span of the original that they stand for."""

    text: str
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]

    @classmethod
    def of(cls, text: str) -> "Traced":
        """The text before any edit."""
        starts = np.arange(len(text), dtype=np.int32)
        return cls(text, starts, starts + 1)

    def original(self, start: int, end: int) -> Span:
        """The span of the original that a span of this text stands for. The span may not be empty."""
        return int(self.starts[start]), int(self.ends[end - 1])

    def positions(self, *offsets: int) -> list[int]:
        """Where offsets into the original fall in this text."""
        return [int(place) for place in np.searchsorted(self.starts, np.array(offsets, dtype=np.int32))]

    def part(self, start: int, end: int) -> "Traced":
        """A slice that still leads back to the original."""
        return Traced(self.text[start:end], self.starts[start:end], self.ends[start:end])

    def replace(self, edits: Iterable[tuple[int, int, str]]) -> "Traced":
        """Apply edits that are in order and do not overlap."""
        texts = []
        starts = []
        ends = []
        kept = 0
        for start, end, new in edits:
            texts += [self.text[kept:start], new]
            starts += [self.starts[kept:start], self.starts[start : start + 1].repeat(len(new))]
            ends += [self.ends[kept:start], self.ends[end - 1 : end].repeat(len(new))]
            kept = end
        if not texts:
            return self
        return Traced(
            "".join(texts) + self.text[kept:],
            np.concatenate([*starts, self.starts[kept:]]),
            np.concatenate([*ends, self.ends[kept:]]),
        )

    def sub(self, pattern: re.Pattern[str], new: Callable[[str], str]) -> "Traced":
        """Replace each match with what `new` makes of it."""
        return self.replace((*match.span(), new(match[0])) for match in pattern.finditer(self.text))


def clean(text: str) -> Traced:
    """Take out invisible characters, line numbers and page breaks, and rejoin the words that a line end broke."""
    traced = Traced.of(text).sub(_INVISIBLE, lambda _: "")
    traced = traced.sub(_LINE_END, _line_end)
    traced = traced.sub(_COMPATIBLE, lambda old: unicodedata.normalize("NFKC", old).replace("\t", " "))
    traced = traced.replace(line_numbers(traced.text))
    traced = traced.replace(page_breaks(traced.text))
    traced = traced.sub(_FORM_FEED, lambda _: "\n")
    return traced.sub(_BROKEN_WORD, lambda _: "")


def printable(text: str) -> str:
    """The text as typed, less the codes that a terminal would obey."""
    text = _UNSAFE.sub("", text)
    text = _LINE_END.sub(lambda match: _line_end(match[0]), text)
    return text.replace("\f", "\n")


def _line_end(old: str) -> str:
    return "\n\n" if old == "\u2029" else "\n"
