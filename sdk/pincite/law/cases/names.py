"""Tell whether two names can be the same case's."""

import re
from difflib import SequenceMatcher

_VERSUS = re.compile(r"\s[Vv][Ss]?\.?\s")
_SHORTEST_ACRONYM = 3
_INITIALS_LENGTHS = range(2, 7)
_FEWEST_LETTERS_CONTRACTED = 3
_SHORTEST_MISSPELT_WORD = 5
# The ratios of difflib above which two spellings are one word, and a word is a name's initials.
_SAME_WORD = 0.84
_SAME_INITIALS = 0.55
_GENERIC = frozenset(
    """a al and assn association city co commn company corp corporation county department dept et ex for in inc
    incorporated llc llp lp ltd matter of on parte re rel state the to""".split()  # noqa: SIM905
)


def names_agree(written: str, stored: str, caption: str = "") -> bool:
    """Generous, since both names may be shortened or misspelt: each party must leave some trace in the other name."""
    ours = _VERSUS.split(written)
    theirs = _VERSUS.split(stored)
    in_caption = set(_words(caption))
    traces = [_leaves_trace(party, theirs, in_caption) for party in ours]
    if len(ours) != 2 or len(theirs) != 2:  # "In re Lee" is also "Lee v. First Bank"
        return any(traces)
    return all(traces)


def _leaves_trace(party: str, other_parties: list[str], in_caption: set[str]) -> bool:
    words = _words(party)
    if not words or not in_caption.isdisjoint(words):
        return True
    for other_party in other_parties:
        others = _words(other_party)
        if any(_alike(word, other) for word in words for other in others):
            return True
        if _abbreviates(words, others) or _abbreviates(others, words):
            return True
        if _is_acronym(words, other_party) or _is_acronym(others, party):
            return True
    return False


def _is_acronym(words: list[str], party: str) -> bool:
    """As "DOJ" is of "United States Department of Justice", whose words are too common to count alone."""
    initials = "".join(word[0] for word in party.lower().split())
    return len(words) == 1 and len(words[0]) >= _SHORTEST_ACRONYM and words[0] in initials


def _words(party: str) -> list[str]:
    party = party.replace("Labor Board", "National Labor Relations Board")  # the U.S. Reports' old name for it
    party = re.sub(r"\bU\.? ?S\.?(?: ?A\.?)?(?![\w.])", "United States", party)
    party = re.sub(r"(?<=\b[A-Z])\. ?(?=[A-Z]\.)", "", party)
    return [word for word in re.findall(r"[^\W_]+", re.sub("['’]", "", party.lower())) if word not in _GENERIC]


def _alike(first: str, second: str) -> bool:
    """Whether one word is the other, cut short, contracted or slightly misspelt."""
    short, long = sorted((first, second), key=len)
    if len(short) == 1:
        return False
    if long.startswith(short):
        return True
    if len(short) == 2:  # "Pa." and "Ky." keep a state's first and last letters
        return short == long[0] + long[-1]
    if _is_contraction(short, long):
        return True
    return len(short) >= _SHORTEST_MISSPELT_WORD and SequenceMatcher(None, short, long).ratio() > _SAME_WORD


def _is_contraction(short: str, long: str) -> bool:
    """As "natl" is of "national": the same first and last letters, and the others in order."""
    if short[0] != long[0] or short[-1] != long[-1] or len(long) - len(short) < _FEWEST_LETTERS_CONTRACTED:
        return False
    remaining = iter(long)
    return all(letter in remaining for letter in short)


def _abbreviates(short: list[str], long: list[str]) -> bool:
    """As "NLRB" does "National Labor Relations Board", or "De Bartolo" spells "DeBartolo"."""
    if "".join(short) == "".join(long):
        return True
    if len(long) < 2:
        return False
    initials = "".join(word[0] for word in long)
    candidates = [word for word in short if len(word) in _INITIALS_LENGTHS and word[0] == initials[0]]
    return any(SequenceMatcher(None, word, initials).ratio() > _SAME_INITIALS for word in candidates)
