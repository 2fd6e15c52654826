"""What stands on a page. Lengths are in points, from the lower left corner of the page as it is read."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from pincite.documents.document import without_calls
from pincite.text.furniture import ENDS_SENTENCE

SLACK = 6
"""How far apart two edges may be and still line up."""

_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_ENDS_IN_ABBREVIATION = re.compile(
    r"(?:\b(?:v|vs|No|Nos|Mr|Ms|Mrs|Dr|Fed|Civ|Supp|Ct|Cir)|[A-Z]\.[A-Z]|(?:\d|Fed\.|Civ\.) [A-Z])\.$"
)
_LOWER_CASE_SHARE = 0.35
_FEWEST_RUNOVER_WORDS = 4
_RAGGED = 4  # times the type's size


@dataclass(frozen=True, repr=False, slots=True)
class Word:
    """Characters with no space between them, on one baseline."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: str
    spaced: bool
    """Whether white space comes before it."""


@dataclass(frozen=True, repr=False, eq=False)
class Line:
    """Words that follow one another from left to right."""

    words: list[Word]
    text: str
    baseline: float
    size: float
    note: str | None
    """The number with which it opens a footnote."""

    @property
    def left(self) -> float:
        """Where it starts."""
        return self.words[0].left

    @property
    def right(self) -> float:
        """Where it ends."""
        return self.words[-1].right

    @property
    def first_word_width(self) -> float:
        """The room that the line above would have needed to take this one's first word."""
        # A section sign is kept on one line with its number.
        unbroken = self.words[:2] if self.text.startswith(("§", "¶")) else self.words[:1]
        return unbroken[-1].right - self.left

    @cached_property
    def is_bold(self) -> bool:
        """Whether all of it is in a bold font."""
        return all("bold" in word.font.lower() for word in self.words)

    @cached_property
    def ends_sentence(self) -> bool:
        """Whether it stops where a sentence can, and not in the middle of a citation."""
        ending = without_calls(self.text)[-12:]
        return bool(ENDS_SENTENCE.search(ending)) and not _ENDS_IN_ABBREVIATION.search(ending)


@dataclass(frozen=True)
class Rule:
    """A horizontal line that is drawn on the page."""

    left: float
    height: float


@dataclass(frozen=True, repr=False)
class Page:
    """A page's lines, in the order in which the file draws them."""

    number: int
    width: float
    height: float
    lines: list[Line]
    rules: list[Rule]
    turned_lines: list[Line]
    """Text that stands sideways among the rest, such as a wide table."""
    has_pictured_text: bool
    """Whether it seems to show writing only as a picture: a scan, or letters drawn as shapes."""


@dataclass(frozen=True, repr=False, eq=False)
class Frame:
    """Lines that are read from top to bottom between the same margins: a page's text, or one column of it."""

    page: Page
    column: str
    """Empty for the full width, "L" and "R" for the two sides of a gutter, "RL" for the left half of "R"."""
    lines: list[Line]
    left: float = 0
    right: float = 0

    @cached_property
    def runovers(self) -> list[tuple[Line, Line]]:
        """Pairs of lines in one sentence. The second starts at its paragraph's edge, with no indent of its own."""
        return [
            (above, line)
            for above, line in pairwise(self.lines)
            if not above.ends_sentence
            and len(above.words) >= _FEWEST_RUNOVER_WORDS
            and line.left < above.left + SLACK
            and line.right < above.right + line.first_word_width + _RAGGED * line.size
            and is_prose(f"{above.text} {line.text}")
        ]

    @cached_property
    def ordinary_runovers(self) -> list[tuple[Line, Line]]:
        """Those of the paragraphs at the left margin."""
        return [(above, line) for above, line in self.runovers if abs(line.left - self.left) < SLACK]

    @cached_property
    def spacing(self) -> float:
        """From one baseline to the next within an ordinary paragraph, or 0 if the frame holds none."""
        return usual_spacing(list(pair) for pair in self.ordinary_runovers)


def is_prose(text: str) -> bool:
    """Whether the words are cased as in a sentence, and not as in a heading, a name or an address."""
    words = _LONG_WORD.findall(without_calls(text))
    lower_case = sum(word.islower() for word in words)
    return lower_case > _LOWER_CASE_SHARE * len(words)


def commonest(values: Iterable[float]) -> float:
    """The value that occurs most often, or 0 if there is none."""
    counts = Counter(values)
    return max(counts, key=counts.__getitem__, default=0)


def usual_size(lines: Iterable[Line]) -> float:
    """The size of type in which most of the words are set."""
    return commonest(round(line.size, 1) for line in lines for _ in line.words)


def usual_spacing(runs: Iterable[list[Line]]) -> float:
    """The commonest distance from one baseline down to the next."""
    drops = (round(above.baseline - line.baseline) for lines in runs for above, line in pairwise(lines))
    return commonest(drop for drop in drops if drop > 0)
