"""Read who sues whom in a sentence."""

import re
from dataclasses import dataclass

from pincite.reasoning.diversity.mentions import Mention, Party

SUES = re.compile(
    r"(?P<passive>\b(?:is|are|was|were|been|being) (?:being )?sued\b)"
    r"|\b(?:su(?:es?|ed|ing)|v\.|versus)(?!\w)|\b(?:seeks?|sought|claims?"
    r"|demands?|demanded|wants?)\b[^;]{0,70}? from\b(?! its)"
    r"|\b(?:action|suit|lawsuit|claims?|complaint|case|filed)\b[^;]{0,70}?\bagainst\b"
)

_BY = re.compile(r"\bby\b")
# Where the list of those who are sued ends.
_OBJECTS_END = re.compile(r"\b(?:for|over|seeking|alleging|because|after|to recover|on (?:an?|the|two))\b|;")


@dataclass(repr=False)
class Suit:
    """One sentence's claim."""

    plaintiffs: list[Party]
    defendants: list[Party]


def read_suit(text: str, mentions: list[Mention], subject: list[Party]) -> Suit | None:
    verb = SUES.search(text)
    if verb is None:
        return None
    # "Ivo was sued by Pia", or "Suit was brought against Ivo by Pia".
    has_agent = verb["passive"] or re.search(r"\b(?:was|is) \w+ against", verb[0])
    by = _BY.search(text, verb.end()) if has_agent else None
    start = by.end() if by and verb["passive"] else verb.end()
    first = next((m for m in mentions if m.start >= start), None)
    closing = _OBJECTS_END.search(text, first.end if first else start)
    end = by.start() if by and not verb["passive"] else closing.start() if closing else len(text)
    earlier = [m for m in mentions if m.end <= verb.start()]
    doers = [] if not earlier else earlier[-1].parties if _is_new_clause(text, earlier) else subject
    others = [party for m in mentions if start <= m.start < end for party in m.parties if party not in doers]
    if by and not verb["passive"]:
        doers = [party for m in mentions if m.start >= end for party in m.parties]
    return Suit(others, doers) if verb["passive"] else Suit(doers, others)


def _is_new_clause(text: str, mentions: list[Mention]) -> bool:
    return (
        len(mentions) > 1 and re.search(r"(?:;|\b(?:so|but|when|whereupon)) $", text[: mentions[-1].start]) is not None
    )
