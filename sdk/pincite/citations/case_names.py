"""Read a case's name from the words before its citation, and tell whether two names can be the same case's."""

import re
from difflib import SequenceMatcher

_WORD = r"(?:[A-Z\d][^\s,;“”\"()\[\]]*|&|\([A-Z][^()]{0,30}\))"
_JOINER = r"(?:of|the|and|for|on|in|to|de|del|la|van|von|der|ex|rel\.|et|al\.?|d/b/a)"
_PARTY = rf"{_WORD}(?:(?:,(?=\s[A-Z]))?\s(?:{_JOINER}\s){{0,3}}{_WORD}){{0,16}}"
_NAME = re.compile(
    rf"(?<![\w'’-])(?:{_PARTY}\s?,?\svs?\.?\s{_PARTY}|(?:In\s[Rr]e|Ex\s[Pp]arte|Matter\sof):?\s{_PARTY})"
    r"(?P<docket>,\s(?:Civ\.\s(?:A\.\s)?)?Nos?\.\s?[\w:–()-]{3,30}|\s\([^()]{0,30}\d{4}\))?\s?,?\s*$"
)
_SHORT_NAME = re.compile(rf"(?<![\w'’-]){_WORD}(?:\s(?:{_JOINER}\s)?{_WORD}){{0,4}},\s*(?:supra,\s*)?$")
# A sentence's last word, a signal or an opening word that the pattern takes for part of the first party.
_LEAD = re.compile(
    r"^(?:[A-Z]\w+ly|However|Moreover|Indeed|Here|Thus|Also|First|Second|Third|Further\w*|Likewise|See|E\.g\.),\s|"
    r"^(?:(?!\svs?\.?\s).)*?(?:[a-z\d]{5}[.?!:]|\b[Ii]d\.|\d[.:]|\.(?=\s(?:In|See|Cf\.)\s))\s(?!vs?\.)(?=[A-Z])"
    r"|^(?:(?:See|Cf\.|Accord|Compare|But|Contra|In(?!\s[Rr]e\b)|Under|Also|And|As|Like|Since|Citing|Quoting|E\.g\.|Thus|After|"
    r"Following|Although|Unlike)\s(?:in\s)?)+"
)
_VERSUS = re.compile(r"\s[Vv][Ss]?\.?\s")
_GENERIC = frozenset(
    """a al and assn association city co commn company corp corporation county department dept et ex for in inc
    incorporated llc llp lp ltd matter of on parte re rel state the to""".split()  # noqa: SIM905
)
_LONGEST_NAME = 240


def name_before(text: str, position: int, *, short: bool = False) -> tuple[int, str] | None:
    """Where the name starts, and the name. A short citation may name only one party."""
    window = max(position - _LONGEST_NAME, 0)
    match = _NAME.search(text, window, position) or (_SHORT_NAME.search(text, window, position) if short else None)
    if match is None:
        return None
    # In a table of authorities, the last entry's page number stands just before.
    after_leader = text[max(match.start() - 5, 0) : match.start()].count(".") > 1
    name = re.sub(r"^(?:\d+,? )+", "", match[0]) if after_leader else match[0]
    while lead := _LEAD.match(name):
        name = name[lead.end() :]
    return position - len(name), name.rstrip(", ").removesuffix(match.groupdict().get("docket") or "")


def names_agree(written: str, stored: str, caption: str = "") -> bool:
    """Generous, since both names may be shortened or misspelt: each party must leave some trace in the other name."""
    ours, theirs = ([_words(party) for party in _VERSUS.split(written)], [_words(p) for p in _VERSUS.split(stored)])
    known = [word for party in theirs for word in party]
    in_caption = set(_words(caption))
    traces = [
        not party
        or not in_caption.isdisjoint(party)
        or any(_alike(word, other) for word in party for other in known)
        or any(_abbreviates(party, other) or _abbreviates(other, party) for other in theirs)
        for party in ours
    ]
    if len(ours) != 2 or len(theirs) != 2:  # "In re Lee" is also "Lee v. First Bank"
        return any(traces)
    return all(traces)


def _words(party: str) -> list[str]:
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
