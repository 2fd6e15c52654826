"""Tell a machine's slip from a changed word: OCR in a stored opinion, and a ligature that a PDF lost.

A slip is forgiven only when it leaves something that is not a word. "tbe" passes for "the", but "bad" is not "had".
"""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import cache, cached_property
from itertools import product
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spellchecker import SpellChecker

_LIGATURE = re.compile(r"(ffi|ffl|tti|ff|fi|fl|ft|ti|tt)")
_MOST_LIGATURES = 4
# Each letter as the strokes that OCR may see in it. Words with the same strokes are mistaken for each other.
_STROKES = str.maketrans(
    {
        **dict.fromkeys("l1tf", "i"),
        **dict.fromkeys("eo0", "c"),
        **dict.fromkeys("hb", "ii"),
        **dict.fromkeys("nu", "ri"),
        "m": "rri",
        "d": "ci",
        "k": "ir",
        "y": "v",
        "5": "s",
    }
)
_DIGITS_SEEN_AS_LETTERS = str.maketrans("lios", "1105")
# "arid" and "bis" are words, but so rare beside "and" and "his" that they are slips. "modem" is not.
_TIMES_RARER = 5000
# A non-word that an opinion uses more often than this is one of its terms.
_MOST_USES_OF_A_TYPO = 2
_SHORTEST_TELLING_WORD = 5


class Slips:
    """Finds the words of one source that a word of a quotation may stand for."""

    def __init__(self, counts: Counter[str], text: str, scanned: bool) -> None:
        self._counts = counts
        self._text = text
        self._scanned = scanned

    def with_ligatures(self, quoted: str) -> list[str]:
        """The source's words that become `quoted` when a ligature is lost."""
        return self._by_damaged_form.get(quoted, [])

    def misread(self, quoted: str) -> list[str]:
        """The source's words that OCR may have made of `quoted`."""
        if not self._scanned or len(quoted) < 2:
            return []
        if quoted.isdecimal():
            return self._misread_numbers.get(quoted, [])
        if not quoted.isalpha() or not (is_word(quoted) or quoted in self._counts):
            return []
        look_alikes = self._by_strokes.get(_strokes(quoted), [])
        slips = [stored for stored in look_alikes if _is_far_rarer(stored, quoted)]
        return slips + [stored for stored in self._by_ends.get(_ends(quoted), []) if self._is_typo(stored, quoted)]

    def _is_typo(self, stored: str, quoted: str) -> bool:
        """Whether one letter inside the word was lost, added or changed, leaving a non-word."""
        if len(quoted) < _SHORTEST_TELLING_WORD or self._counts[stored] > _MOST_USES_OF_A_TYPO:
            return False
        is_name = stored not in self._text  # it is never in lower case
        return _differ_by_one_letter(stored, quoted) and not is_word(stored) and not is_name

    @cached_property
    def _by_damaged_form(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for word in self._counts:
            for form in _damaged_forms(word):
                index[form].append(word)
        return index

    @cached_property
    def _by_strokes(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for word in self._counts:
            if not word.isdecimal():
                index[_strokes(word)].append(word)
        return index

    @cached_property
    def _by_ends(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for word in self._counts:
            index[_ends(word)].append(word)
        return index

    @cached_property
    def _misread_numbers(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for word in self._counts:
            if not word.isalpha() and not word.isdecimal():
                index[word.translate(_DIGITS_SEEN_AS_LETTERS)].append(word)
        return index


def loses_ligatures(text: str) -> bool:
    """Whether a document has a non-word that a lost "fi", "fl" or "ff" would explain, such as "sucient"."""
    words = set(re.findall(rf"\b[a-z]{{{_SHORTEST_TELLING_WORD},20}}\b", text))
    for word in words:
        if is_word(word):
            continue
        for place, ligature in product(range(len(word) + 1), ("fi", "fl", "ff", "ffi")):
            if is_word(word[:place] + ligature + word[place:]):
                return True
    return False


def _damaged_forms(word: str) -> set[str]:
    """The word, less one or more of its ligatures."""
    pieces = _LIGATURE.split(word, maxsplit=_MOST_LIGATURES)
    choices = []
    for number, piece in enumerate(pieces):
        if number % 2 == 0:
            choices.append([piece])
        elif len(piece) == 2:
            choices.append([piece, ""])
        else:  # a font may set "ffi" as "ff" and "i", or as "f" and "fi"
            choices.append([piece, "", piece[0], piece[-1]])
    return {"".join(chosen) for chosen in product(*choices)} - {word}


def _strokes(word: str) -> str:
    unaccented = "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))
    return unaccented.translate(_STROKES)


def _ends(word: str) -> str:
    """A change to the first or last letter often makes another form of the word: "atextual", "appellees"."""
    return word[0] + word[-1]


def _differ_by_one_letter(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    if len(shorter) == len(longer):
        return sum(ours != theirs for ours, theirs in zip(shorter, longer, strict=True)) == 1
    return any(longer[:place] + longer[place + 1 :] == shorter for place in range(len(longer)))


def _is_far_rarer(stored: str, quoted: str) -> bool:
    if stored == quoted:
        return False
    if not is_word(stored):
        return True
    return _dictionary()[stored] * _TIMES_RARER < _dictionary()[quoted]


def is_word(word: str) -> bool:
    """Whether an English dictionary has the word."""
    return word in _dictionary()


@cache
def _dictionary() -> "SpellChecker":
    from spellchecker import SpellChecker  # slow to load, and only needed when a quotation differs

    return SpellChecker(language="en")
