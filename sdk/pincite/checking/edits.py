"""The cheapest way to turn some stretch of a source into a quotation.

It is an edit distance over words, in which the match may start and end anywhere in the source.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pincite.checking.tokens import Token

Mask = NDArray[np.bool_]
Costs = NDArray[np.float64]

_NOISE_COST = 0.001
# A little over a substitution, so that a changed word is shown as changed.
_EXTRA_WORD_COST = 1.01
_ROUNDING = 1e-6
# Limits, in words, of the window in which the path is traced.
_SLACK = 40
_LONGEST_GAP = 600
_LONGEST_WINDOW = 4000


class Step(NamedTuple):
    """A token set against a word of the source, or either one alone. Both are given by their numbers."""

    token: int | None
    word: int | None
    allowed: bool


def cheapest_steps(tokens: list[Token], matches: list[Mask], passable: Mask, words: range) -> list[Step]:
    """Align the tokens with some of the source's `words`.

    `matches` says which words each token matches, and `passable` which may be left out without an ellipsis.
    """
    # Only the end is kept from the pass over the whole source; the path is then traced in a window before it.
    whole = slice(words.start, words.stop)
    [last_row] = _costs(tokens, [matched[whole] for matched in matches], passable[whole], keep_rows=False)
    end = words.start + int(last_row.argmin())

    gaps = sum(min(int(1 / token.gap_cost), _LONGEST_GAP) for token in tokens if token.gap_cost)
    reach = min(3 * len(tokens) + _SLACK + gaps, _LONGEST_WINDOW)
    window = slice(max(end - reach, words.start), min(end + 1, words.stop))
    return _path(tokens, [matched[window] for matched in matches], passable[window], window.start)


def _drop_cost(token: Token) -> float:
    return _NOISE_COST if token.optional else _EXTRA_WORD_COST


def _costs(tokens: list[Token], matches: list[Mask], passable: Mask, *, keep_rows: bool) -> list[Costs]:
    """Row i, column j: the least cost of the first i tokens, ending just before source word j."""
    rows = [np.zeros(len(passable) + 1)]
    running_sums: dict[float | None, Costs] = {}
    for number, (token, matched) in enumerate(zip(tokens, matches, strict=True), start=1):
        previous = rows[-1]
        row = previous + _drop_cost(token)
        row[1:] = np.minimum(row[1:], previous[:-1] + ~matched)
        if number < len(tokens):
            # Passing over words of the source is a running minimum, once their summed costs are taken off.
            if token.gap_cost not in running_sums:
                skip_costs = np.where(passable, _NOISE_COST, token.gap_cost or _EXTRA_WORD_COST)
                running_sums[token.gap_cost] = np.append(0, np.cumsum(skip_costs))
            skipped = running_sums[token.gap_cost]
            row = skipped + np.minimum.accumulate(row - skipped)
        if not keep_rows:
            rows.clear()
        rows.append(row)
    return rows


def _path(tokens: list[Token], matches: list[Mask], passable: Mask, first_word: int) -> list[Step]:
    """Walk back through the table of costs, from its cheapest end."""
    rows = _costs(tokens, matches, passable, keep_rows=True)
    row = len(tokens)
    column = int(rows[-1].argmin())
    steps = []
    while row:
        token = tokens[row - 1]
        cost = rows[row][column]
        above = rows[row - 1]
        matched = column > 0 and bool(matches[row - 1][column - 1])
        if column > 0 and abs(cost - above[column - 1] - (0 if matched else 1)) < _ROUNDING:
            row -= 1
            column -= 1
            steps.append(Step(row, first_word + column, matched))
        elif column == 0 or abs(cost - above[column] - _drop_cost(token)) < _ROUNDING:
            row -= 1
            steps.append(Step(row, None, token.optional))
        else:
            column -= 1
            steps.append(Step(None, first_word + column, bool(passable[column] or token.gap_cost)))
    return steps[::-1]
