"""Who the parties are, which side each is on, and where each lives or is based. What is not plain is left unknown."""

import re

from pincite.reasoning.diversity.mentions import Mention, Party, Side, Tie, sentence_subject
from pincite.reasoning.diversity.places import Place
from pincite.reasoning.diversity.roster import UNINCORPORATED, Roster
from pincite.reasoning.diversity.suits import SUES, Suit, read_suit
from pincite.reasoning.diversity.ties import StatedTie, stated_ties
from pincite.reasoning.facts import Sentence

_EVERYONE = re.compile(r"Both (?:parties|companies|sides|are)|(?:The|All) parties|Everyone")
_ONLY_SOME_MEMBERS = re.compile(r"(?i)\b(?:one|some|two) of\b|\bother\b|includ|\bnot\b")
_OTHER_MEMBERS = re.compile(r"\bother (?:two|three|members?)\b")


class Parties:
    def __init__(self, facts: list[Sentence]) -> None:
        self.suits: dict[int, Suit] = {}
        self.mentions: list[list[Mention]] = []
        self._roster = Roster()
        self._subject: list[Party] = []
        self._for_everyone: list[tuple[Tie, Place, Sentence]] = []
        for number, sentence in enumerate(facts):
            self._read(number, sentence)
        self._settle()

    @property
    def all(self) -> list[Party]:
        return self._roster.all

    def on(self, side: Side) -> list[Party]:
        return self._roster.on(side)

    def _read(self, number: int, sentence: Sentence) -> None:
        text = hidden = sentence.words
        ties = list(stated_ties(text))
        for tie in ties:  # a place is not a party
            start, end = tie.match.span("place")
            hidden = hidden[:start] + "_" * (end - start) + hidden[end:]
        members = self._about_members(text)
        mentions = list(self._roster.mentions(hidden, members, self._subject))
        self.mentions.append(mentions)
        subject = sentence_subject(text, mentions) or self._subject
        for tie in ties if sentence.standing not in ("unknown", "denied") else ():
            self._tie(tie, sentence, mentions, subject, tie.match.start() in members)
        if members and (association := self._association(mentions)):
            association.members_known &= not _ONLY_SOME_MEMBERS.search(text)
        elif _OTHER_MEMBERS.search(text) and (association := self._association([])):
            association.members_known = False
        for mention in mentions:
            if _is_called_unincorporated(text[mention.end :]):
                mention.parties[0].kind = "association"
        if suit := read_suit(text, mentions, subject):
            self.suits[number] = suit
            for party in suit.plaintiffs:
                party.side = party.side or "plaintiff"
            for party in suit.defendants:
                party.side = party.side or "defendant"
        self._subject = subject

    def _about_members(self, text: str) -> range:
        """The stretch of the sentence that lists an association's members, who are not parties themselves."""
        has_association = UNINCORPORATED.search(text) or any(party.kind == "association" for party in self.all)
        members = re.search(r"\b(?:members?|partners)\b", text) if has_association else None
        if members is None:
            return range(0)
        stop = SUES.search(text, members.end())
        return range(members.start(), stop.start() if stop else len(text))

    def _association(self, mentions: list[Mention]) -> Party | None:
        candidates = [p for mention in mentions for p in mention.parties] + self._subject + self.all[::-1]
        return next((party for party in candidates if party.kind == "association"), None)

    def _tie(
        self, tie: StatedTie, sentence: Sentence, mentions: list[Mention], subject: list[Party], of_member: bool
    ) -> None:
        if tie.place is None or tie.is_past:
            return
        if _EVERYONE.match(sentence.words) and not tie.before(mentions):
            self._for_everyone += [(kind, tie.place, sentence) for kind in tie.kinds]
            return
        further = tie.further_places() if of_member or tie.is_plural(mentions) else []
        shown = [(place, sentence) for place in (tie.place, *further)]
        if of_member and (association := self._association(mentions)):
            association.ties["member"] += shown
            # Where a member is itself a company, one place is not all of its citizenship.
            association.members_known &= not tie.is_corporate
            return
        for party in tie.owners(mentions, subject):
            for kind in tie.kinds:
                party.ties[kind] += shown
            if tie.is_corporate and party.kind == "person":
                party.kind = "corporation"

    def _settle(self) -> None:
        """With two parties in all, each is the other's opponent."""
        for party in self.all:
            for kind, place, sentence in self._for_everyone:
                party.ties[kind].append((place, sentence))
        known = [party for party in self.all if party.side or any(party.ties.values())]
        if len(known) == 2 and not all(party.side for party in known):
            first, second = sorted(known, key=lambda party: party.side is None)
            first.side = first.side or "plaintiff"
            second.side = "defendant" if first.side == "plaintiff" else "plaintiff"


def _is_called_unincorporated(following: str) -> bool:
    """From what follows a name, as in "Rook, a partnership"."""
    description = re.split(r"[,;] (?!an? )| sue", following[:50])[0]
    return bool(re.match(r",? (?:is )?an? ", following) and UNINCORPORATED.search(description))
