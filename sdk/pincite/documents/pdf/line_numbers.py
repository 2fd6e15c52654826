"""Take out line numbers: pleading paper's in the left margin, and those on the right or between columns."""

import re
from collections import defaultdict
from itertools import pairwise

from pincite.documents.pdf.page import SLACK, Word, commonest, is_prose

# OCR reads pleading paper's ruled margin as bars, beside the number or touching it.
_LINE_NUMBER = re.compile(r"([0-9]{1,3})\|{0,2}")
_BARS = re.compile(r"[|‖]+")
_FEWEST_LINE_NUMBERS = 10
_FEWEST_LINE_NUMBERS_FROM_ONE = 4
_MOST_MARGIN_WORDS = 30
_NUMBERS_WITHIN = 0.3  # of the page's width
_MOST_CROSSINGS = 0.2  # for each number

# Every line is numbered, or every fifth. For each step, the fewest numbers that show it.
_FEWEST_BY_STEP = {1: _FEWEST_LINE_NUMBERS, 5: 2}
_LEAST_LINE_SPACING = 0.9  # times the type's size
_LEAST_WORDS_IN_A_LINE = 4
_LEADER = re.compile(r"\.{4}")


def without_line_numbers(words: list[Word], page_width: float) -> list[Word]:
    """The page's words, less each column of line numbers and the firm's name beside the one on the left."""
    columns = _number_columns(words)
    dropped = _left_margin(words, columns, page_width)
    for column in columns:
        dropped.update(_counting_lines(column, words))
    if not dropped:
        return words
    return [word for word in words if word not in dropped and not _BARS.fullmatch(word.text)]


def _number_columns(words: list[Word]) -> list[list[Word]]:
    """The numbers that stand one under another, each column from the top down."""
    columns = defaultdict(list)
    for word in words:
        if _LINE_NUMBER.fullmatch(word.text):
            # Each number goes into two overlapping strips, so that no column is cut in half.
            strip = int((word.left + word.right) / 2 // SLACK)
            columns[strip].append(word)
            columns[strip + 1].append(word)
    return [sorted(column, key=lambda word: -word.baseline) for column in columns.values()]


def _left_margin(words: list[Word], columns: list[list[Word]], page_width: float) -> set[Word]:
    """Pleading paper's numbers, and all that stands left of them. OCR may have missed or misread a few."""
    on_the_left = [[word for word in column if word.right < _NUMBERS_WITHIN * page_width] for column in columns]
    numbers: list[Word] = max(on_the_left, key=len, default=[])
    if not _mostly_counts_up(numbers):
        return set()
    left = min(number.left for number in numbers)
    right = max(number.right for number in numbers)
    alongside = [word for word in _level_with(numbers, words) if word.left < right]
    crossing = [word for word in alongside if word.right > right + SLACK]
    outside = [word for word in alongside if word.right < left]
    # Footnotes and the rows of a table count too, but text runs through their column or stands left of it.
    if len(crossing) > _MOST_CROSSINGS * len(numbers) or len(outside) > _MOST_MARGIN_WORDS:
        return set()
    if len(outside) > len(numbers) / 2 and commonest(word.size for word in outside) >= numbers[0].size:
        return set()
    return set(alongside) - set(crossing)


def _mostly_counts_up(numbers: list[Word]) -> bool:
    values = [_value(word) for word in numbers]
    counted = 1 + sum(second == first + 1 for first, second in pairwise(values))
    is_whole = values == list(range(1, len(values) + 1))
    return counted >= (_FEWEST_LINE_NUMBERS_FROM_ONE if is_whole else _FEWEST_LINE_NUMBERS)


def _counting_lines(column: list[Word], words: list[Word]) -> list[Word]:
    """The numbers, if they count lines. Away from the left margin they could be a table's, so all signs must agree."""
    step = _value(column[0])
    numbers = [word for place, word in enumerate(column, start=1) if _value(word) == place * step]
    # A page's own number may stand under them.
    if step not in _FEWEST_BY_STEP or len(numbers) < max(_FEWEST_BY_STEP[step], len(column) - 1):
        return []
    drops = [above.baseline - below.baseline for above, below in pairwise(numbers)]
    if min(drops) < _LEAST_LINE_SPACING * step * numbers[0].size:
        return []
    if step == 1 and max(drops) - min(drops) > SLACK:
        return []

    left = min(number.left for number in numbers)
    right = max(number.right for number in numbers)
    beside = [word for word in _level_with(numbers, words) if word not in numbers]
    if any(word.left < right and left < word.right for word in beside):
        return []
    text = " ".join(word.text for word in beside)
    has_full_lines = len(beside) >= _LEAST_WORDS_IN_A_LINE * step * len(drops)
    return numbers if has_full_lines and is_prose(text) and not _LEADER.search(text.replace(" ", "")) else []


def _level_with(numbers: list[Word], words: list[Word]) -> list[Word]:
    top = numbers[0].baseline + SLACK
    bottom = numbers[-1].baseline - SLACK
    return [word for word in words if bottom < word.baseline < top]


def _value(number: Word) -> int:
    return int(number.text.rstrip("|"))
