"""Look at the words around a citation, which often say whose it is."""

import re

from pincite.law.others import STATES
from pincite.text.terms import COMMON_WORDS

_BEFORE_CHARACTERS = 80
_LAST_WORD = re.compile(r"(?<![\w.'’])(?P<word>[A-Z][\w.'’-]*)\s*$")
_ABBREVIATION = re.compile(
    rf"(?:[A-Z]\.)*(?:{STATES}|[A-Z]|Admin|Ann|App|Bankr|Cir|Civ|Cl|Code|Crim|Ct|Dist|Evid|Loc|Prac|Proc|Stats?|Supp)\."
)
# Words that open a sentence or stand in a heading, and are not among the commonest.
_NOT_NAMES = {
    "accord", "against", "although", "amended", "because", "compare", "concerning", "current", "despite", "even",
    "former", "given", "hence", "like", "moreover", "neither", "new", "present", "proposed", "satisfy", "see", "since",
    "though", "thus", "today", "unless", "unlike", "until", "upon", "via", "violate", "violated", "violates",
    "whereas", "whether", "within", "without", "yet",
}  # fmt: skip


def before(text: str, position: int, pattern: re.Pattern[str]) -> re.Match[str] | None:
    """Match a pattern that ends in `$` against the last few words before a position."""
    return pattern.search(text, max(position - _BEFORE_CHARACTERS, 0), position)


def is_near(text: str, position: int, pattern: re.Pattern[str], reach: int) -> bool:
    """Whether the pattern occurs within `reach` characters on either side of a position."""
    return pattern.search(text, max(position - reach, 0), position + reach) is not None


def follows_a_name(text: str, position: int) -> bool:
    """Whether the word before a position is part of a name, as in "Texas Rule 56" or "Fla. Stat. § 825.103"."""
    last = before(text, position, _LAST_WORD)
    if last is None or "\n\n" in last[0]:
        return False
    word = last["word"]
    if word.endswith("."):
        return _ABBREVIATION.fullmatch(word) is not None
    is_possessive = word.lower().endswith(("'s", "’s", "'", "’"))
    plain = word.lower()
    return not (is_possessive or plain in COMMON_WORDS or plain in _NOT_NAMES or plain.endswith(("ing", "ly")))
