"""A stretch of a document that is, or may be, a quotation."""

from dataclasses import dataclass, replace
from typing import Literal

Form = Literal["plain", "doubtful", "possible", "unclosed", "unopened"]

# Anything shorter is more often a term or a scare quote than someone's words.
FEWEST_WORDS = 4
# A space and an opening mark stand between two paragraphs of one quotation.
_WIDEST_JOIN = 2


@dataclass(frozen=True)
class Quotation:
    """Its span in the brief's text holds the words, without their marks.

    Its form says how sure the reading is:
    - "plain": between marks, or set off as a block;
    - "doubtful": it is counted, but may hold the writer's own words;
    - "possible": it is counted only if its source bears it out;
    - "unclosed" and "unopened": one mark is missing, so that end is a guess.
    """

    start: int
    end: int
    form: Form = "plain"
    continues: bool = False
    """The next paragraph may be more of the same quotation."""
    run_end: int | None = None
    """Where a quotation of several paragraphs ends; its citation follows that."""

    def holds(self, other: "Quotation") -> bool:
        """Whether the other lies inside this one."""
        return self.start <= other.start and other.end <= self.end


def word_count(text: str) -> int:
    """How many words there are, not counting the dots of an ellipsis."""
    return sum(any(character.isalnum() for character in word) for word in text.split())


def with_runs_joined(quotations: list[Quotation]) -> list[Quotation]:
    """Tell each paragraph of a long quotation where the last one ends."""
    joined = list(quotations)
    for number in reversed(range(len(joined) - 1)):
        quotation = joined[number]
        following = joined[number + 1]
        if quotation.continues and following.form != "possible" and following.start - quotation.end <= _WIDEST_JOIN:
            joined[number] = replace(quotation, run_end=following.run_end or following.end)
    return joined
