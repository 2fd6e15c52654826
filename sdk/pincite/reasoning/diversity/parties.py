"""Ask the reader who sues whom, and where each is a citizen."""

import re
from dataclasses import dataclass

from pincite.reasoning.diversity.places import Place, places_in, without_places
from pincite.reasoning.names import mentions, names
from pincite.reasoning.sentences import Sentence
from pincite.reasoning.story import SHOWN, Story

MOST_NAMES = 14

_LIKELY = 0.7
_SURE = 0.97
_CORPORATION = re.compile(r"\b(?:Inc|Corp|Corporation|Co|Ltd|GmbH)\b")
_MEMBERS = re.compile(r"(?i)\b(?:member|partner|own)")
_UNINCORPORATED = re.compile(r"(?i)\b(?:L\.?L\.?[CP]|L\.?P|partners(?:hip)?|limited liability)\b")


@dataclass(frozen=True, repr=False)
class Party:
    """A plaintiff or a defendant."""

    name: str
    citizenships: frozenset[Place]
    is_complete: bool
    """Whether the story gives every citizenship that it has: both of a corporation's, or all its members'."""
    evidence: tuple[Sentence, ...]
    home: Place | None = None
    """Where a person lives, if that is across a national border from their citizenship."""


def read_sides(story: Story) -> tuple[list[Party], list[Party]]:
    """The plaintiffs and the defendants. Both are empty if the story has more than MOST_NAMES names."""
    everyone = names(without_places(" ".join(sentence.words for sentence in story.sentences)))
    if len(everyone) > MOST_NAMES:
        return [], []
    plaintiffs: list[str] = []
    defendants: list[str] = []
    for name in everyone:
        about = _about(name, story)
        sues = _belief(story, about, f"{name} sues someone.", f"{name} is a plaintiff.", f"{name} wants to sue.")
        is_sued = _belief(
            story, about, f"Someone sues {name}.", f"{name} is a defendant.", f"Someone wants to sue {name}."
        )
        if max(sues, is_sued) >= _LIKELY and min(sues, is_sued) < _LIKELY:
            (plaintiffs if sues > is_sued else defendants).append(name)
    return (
        [_party(name, everyone, story) for name in plaintiffs or ["The plaintiff"]],
        [_party(name, everyone, story) for name in defendants or ["The defendant"]],
    )


def _about(name: str, story: Story) -> list[Sentence]:
    """The sentences that name a party, each with the next, which may say only "she"."""
    named = [place for place, sentence in enumerate(story.sentences) if mentions(sentence.words, name)]
    if name.startswith("The "):
        return list(story.sentences)
    return list(dict.fromkeys(sentence for place in named for sentence in story.sentences[place : place + 2]))


def _belief(story: Story, sentences: list[Sentence], *wordings: str) -> float:
    """How surely the sentences show any one of the wordings. The first clear answer stands."""
    most = 0.0
    for wording in wordings:
        reading = story.models.read(story.fitting(sentences), wording)
        most = max(most, reading.shown)
        if max(reading.shown, reading.opposed) >= SHOWN:
            break
    return most


def _party(name: str, everyone: list[str], story: Story) -> Party:
    about = _about(name, story)
    text = " ".join(sentence.words for sentence in about)

    def confirmed(*wordings: str, least: float = _LIKELY) -> set[Place]:
        return {
            place
            for place, words in places_in(text).items()
            if _belief(story, about, *(f"{name} {wording} {words}." for wording in wordings)) >= least
        }

    def party(places: set[Place], is_complete: bool, home: Place | None = None) -> Party:
        evidence = [s for s in about if mentions(s.words, name) and places & places_in(s.words).keys()]
        return Party(name, frozenset(places), is_complete, tuple(evidence or about[:2] if places else ()), home)

    if _UNINCORPORATED.search(name) or (
        _UNINCORPORATED.search(text) and _belief(story, about, f"{name} is a partnership or an LLC.") >= _LIKELY
    ):
        others = [other for other in everyone if other != name]
        members = [other for other in others if _belief(story, about, f"{other} is a member of {name}.") >= _LIKELY]
        owners = [_party(member, [], story) for member in members]
        places = {place for owner in owners for place in owner.citizenships}
        of_members = places_in(" ".join(sentence.words for sentence in about if _MEMBERS.search(sentence.words)))
        places |= confirmed("has a member who is a citizen of", least=_SURE) & of_members.keys()
        has_more = _belief(story, list(story.sentences), "The citizenship of some members is not known.") >= _LIKELY
        return party(places, bool(places) and not has_more and all(owner.is_complete for owner in owners))
    if _CORPORATION.search(name) or _belief(story, about, f"{name} is a corporation.") >= _LIKELY:
        charter = confirmed("is incorporated in")
        seat = confirmed("has its headquarters in")
        return party(charter | seat if len(seat) == 1 else charter, bool(charter) and len(seat) == 1)

    citizen = confirmed("is a citizen of", "is from", "lives in")
    is_plain = len(citizen) == 1 and len(places_in(text)) == 1
    homes = set() if is_plain else confirmed("is domiciled in")
    home = next(iter(homes)) if len(homes) == 1 else None
    if home and home.is_foreign and _belief(story, about, f"{name} is an American citizen.") >= _LIKELY:
        return party(set(), True, home)
    if foreign := {place for place in citizen if place.is_foreign}:
        is_alien = bool(foreign & confirmed("is a citizen of")) and citizen <= foreign | homes
        return party(foreign if is_alien else set(), is_alien, home if home and not home.is_foreign else None)
    # For an American, citizenship of a State is domicile.
    states = {home} if home else citizen
    return party(states if len(states) == 1 else set(), len(states) == 1)
