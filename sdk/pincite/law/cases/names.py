"""Tell whether two names can be the same case's."""

import re
from difflib import SequenceMatcher

_VERSUS = re.compile(r"\s[Vv][Ss]?\.?\s")
_SHORTEST_ACRONYM = 3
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
    short, long = sorted((first, second), key=len)
    if len(short) < 3:
        # "Pa." and "Ky." keep a state's first and last letters.
        return len(short) == 2 and short in (long[:2], long[0] + long[-1])
    letters = iter(long)
    contracted = (
        short[0] == long[0]
        and short[-1] == long[-1]
        and len(short) + 3 <= len(long)
        and all(c in letters for c in short)
    )
    return (
        long.startswith(short) or contracted or (len(short) > 4 and SequenceMatcher(None, short, long).ratio() > 0.84)
    )


def _abbreviates(short: list[str], long: list[str]) -> bool:
    """As "NLRB" does "National Labor Relations Board", or "De Bartolo" spells "DeBartolo"."""
    initials = "".join(word[0] for word in long)
    return "".join(short) == "".join(long) or any(
        2 <= len(word) <= 6
        and len(long) > 1
        and word[0] == initials[0]
        and SequenceMatcher(None, word, initials).ratio() > 0.55
        for word in short
    )
