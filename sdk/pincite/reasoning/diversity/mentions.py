"""A party, and a place where a sentence names it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from pincite.reasoning.diversity.places import Place
from pincite.reasoning.facts import Sentence

Side = Literal["plaintiff", "defendant"]
Tie = Literal["citizen", "moved", "lives", "incorporated", "based", "member"]


@dataclass(eq=False, repr=False)
class Party:
    name: str
    side: Side | None = None
    kind: Literal["person", "corporation", "association"] = "person"
    ties: dict[Tie, list[tuple[Place, Sentence]]] = field(default_factory=lambda: defaultdict(list))
    members_known: bool = True
    is_group: bool = False


@dataclass(repr=False)
class Mention:
    start: int
    end: int
    parties: list[Party]


def sentence_subject(text: str, mentions: list[Mention]) -> list[Party]:
    """Its first mention, and those joined to it."""
    group = list(mentions[0].parties) if mentions else []
    for before, mention in pairwise(mentions):
        if not re.fullmatch(r"(?:, an? [^,]{1,60})?(?:,? and |, )", text[before.end : mention.start]):
            break
        group += mention.parties
    return group


def last_listed(text: str, mentions: list[Mention]) -> list[Party]:
    """The last mention, and those joined to it."""
    group = list(mentions[-1].parties)
    for following, mention in pairwise(reversed(mentions)):
        if not re.fullmatch(r",? and |, ", text[mention.end : following.start]):
            break
        group += mention.parties
    return group
