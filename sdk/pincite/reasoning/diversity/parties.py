"""Who the parties are, which side each is on, and where each lives or is based. What is not plain is left unknown."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from pincite.reasoning.diversity.places import Place, place_pattern, read_place
from pincite.reasoning.facts import Sentence, names

Side = Literal["plaintiff", "defendant"]
Tie = Literal["citizen", "moved", "lives", "incorporated", "based", "member"]

_SUFFIX = r"(?:Inc|Corp|Co|Ltd|LLC|L\.L\.C|LLP|L\.?P|N\.A|K\.K|S\.A|P\.C|GmbH|AG|plc)\b\.?"
_NAME = rf"[A-Z][\w'’-]*(?:(?: (?:& )?|(?<=\b[A-Z])\. |(?<=Dr|Mr|Ms)\. )(?!{_SUFFIX})[A-Z][\w'’-]*)*(?:,? {_SUFFIX})?"
_ROLE = r"(?i:(?:co-?)?(?P<role>plaintiff|defendant)(?P<several>s)?)"
_MENTION = re.compile(
    rf"\b(?:{_ROLE}\b|(?P<client>(?i:my|our) client)|(?P<name>{_NAME})"
    r"|(?P<other>(?:her|his|its|their) (?:former )?(?:[a-z]+ )?[a-z]+(?=, (?:an? |who )| (?:is|lives) ))"
    r"|(?P<pronoun>s?he|it|they)\b)"
)
_NOT_A_PARTY = re.compile(
    r"(?:United States|U\.S|US|American?|I|Memo|Court|District|County|Federal|Damages|Count|Both|Three|Four|Six"
    r"|Suit|Complaint|Interstate|Highway|Route|Here|However|Meanwhile|Now|Also|Together)\b"
)
_PLACED = re.compile(r"\b(?:in|at|near|from|through|to|of) (?:the )?$")
_SUES = re.compile(
    r"(?P<passive>\b(?:is|are|was|were|been|being) (?:being )?sued\b)"
    r"|\b(?:su(?:es?|ed|ing)|v\.|versus)(?!\w)|\b(?:seeks?|sought|claims?"
    r"|demands?|demanded|wants?)\b[^;]{0,70}? from\b(?! its)"
    r"|\b(?:action|suit|lawsuit|claims?|complaint|case|filed)\b[^;]{0,70}?\bagainst\b"
)
_OBJECTS_END = re.compile(r"\b(?:for|over|seeking|alleging|because|after|to recover|on (?:an?|the|two))\b|;")
_PAST = re.compile(
    r"(?i)\b(?:used to|formerly|previously|once|until|no longer|not"
    r"|never|grew up|born|originally|former(?= $)|temporar\w+"
    r"|(?:after|since) (?:the )?(?:filing|suit|complaint)|student)\b(?:(?! but | now | remains ).)*$"
)
_COMPANY = re.compile(rf"\b{_SUFFIX}$|\b(?:Corporation|Company|Bank|Industries|Airlines)$")
_UNINCORPORATED = re.compile(r"\bL\.?L\.?[CP]\b|\bL\.?P\b|limited liability|partnership")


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


@dataclass(repr=False)
class Suit:
    """One sentence's claim."""

    plaintiffs: list[Party]
    defendants: list[Party]


@cache
def _ties() -> list[tuple[tuple[Tie, ...], re.Pattern[str]]]:
    place = f"(?P<place>{place_pattern()})"
    based = r"(?:principal (?:place of business|office)|headquarter(?:s|ed)|head office|main office|nerve center|based)"
    formed = r"(?:incorporated|incorporation|chartered|organized|formed)"
    patterns: list[tuple[tuple[Tie, ...], str]] = [
        (
            ("incorporated", "based"),
            rf"{formed}(?: in)?,? and (?:(?:has|with) its )?{based}(?: in)?,? (?:both )?in {place}",
        ),
        (("incorporated",), rf"{formed}(?: and existing)? (?:in|is|under(?: the laws of)?) {place}"),
        (("incorporated",), rf"{place} (?:[a-z]+ )?(?:corporation|company|insurer)"),
        (("based",), rf"{based}(?: (?:is|are|lies|remains|located|sits))* (?:in |at )?{place}"),
        (("based",), rf"{place}-based"),
        (("citizen",), rf"(?:citizens?|nationals?|subjects?|domiciliary|domiciled|domicile is) (?:of|in)? ?{place}"),
        (("citizen",), rf"{place} (?:citizens?|nationals?|domiciliar(?:y|ies))"),
        (
            ("moved",),
            r"(?:moved|relocated|retired|settled) (?:permanently |for good "
            rf")?(?:from {place_pattern()},? )?(?:to|in) {place}",
        ),
        (
            ("lives",),
            r"(?:liv(?:es?|ing|ed)|resid(?:es?|ing|ed)|residents?|(?:is|are|hails"
            rf"|comes|,) ?(?=from)|home is) ?(?:in|of|from) {place}",
        ),
        (("lives",), rf"{place} (?:residents?|man|woman)"),
        (("lives",), rf"(?:(?<=[a-z]),? (?:of|from) |\((?:from )?){place}"),
    ]
    return [(ties, re.compile(pattern)) for ties, pattern in patterns]


class Parties:
    def __init__(self, facts: list[Sentence]) -> None:
        self.all: list[Party] = []
        self.suits: dict[int, Suit] = {}
        self.mentions: list[list[Mention]] = []
        self._subject: list[Party] = []
        self._aliases: dict[str, Party] = {}
        self._for_everyone: list[tuple[Tie, Place, Sentence]] = []
        for number, sentence in enumerate(facts):
            self._read(number, sentence)
        self._settle()

    def on(self, side: Side) -> list[Party]:
        return [party for party in self.all if party.side == side]

    def _read(self, number: int, sentence: Sentence) -> None:
        text = sentence.words
        ties = list(self._found_ties(text))
        hidden = text
        for _, match in ties:  # a place is not a party
            hidden = hidden[: match.start("place")] + "_" * len(match["place"]) + hidden[match.end("place") :]
        members = re.search(r"\b(?:members?|partners)\b", text) if self._association_in(text) else None
        stop = _SUES.search(text, members.end()) if members else None
        member_span = range(members.start(), stop.start() if stop else len(text)) if members else range(0)
        mentions = list(self._mentions(hidden, member_span))
        self.mentions.append(mentions)
        subject = self._leading(text, mentions)
        for kinds, match in ties:
            place = read_place(match["place"])
            if (
                place
                and sentence.standing not in ("unknown", "denied")
                and not _PAST.search(re.split(r"[;:]", text[: match.start()])[-1])
            ):
                self._tie(kinds, place, match, sentence, mentions, subject, match.start() in member_span)
        if members and (association := self._association(mentions)):
            association.members_known &= not re.search(r"(?i)\b(?:one|some|two) of\b|\bother\b|includ|\bnot\b", text)
        elif re.search(r"\bother (?:two|three|members?)\b", text) and (association := self._association([])):
            association.members_known = False
        for mention in mentions:
            if _UNINCORPORATED.search(
                re.split(r"[,;] (?!an? )| sue", text[mention.end : mention.end + 50])[0]
            ) and re.match(r",? (?:is )?an? ", text[mention.end :]):
                mention.parties[0].kind = "association"
        self._sides(number, text, mentions, subject)
        self._subject = subject

    def _found_ties(self, text: str) -> Iterator[tuple[tuple[Tie, ...], re.Match[str]]]:
        taken: set[int] = set()
        for kinds, pattern in _ties():
            for match in pattern.finditer(text):
                if match.start("place") not in taken and not taken & set(range(*match.span("place"))):
                    taken |= set(range(*match.span("place")))
                    yield kinds, match

    def _mentions(self, text: str, members: range) -> Iterator[Mention]:
        label: tuple[int, str, Side | None, bool] | None = None
        matches = list(_MENTION.finditer(text))
        for match, following in zip(matches, [*matches[1:], None], strict=False):
            start, end = match.span()
            if match["role"] or match["client"] or match["other"]:
                side: Side | None = None
                if match["role"]:
                    side = "plaintiff" if match["role"].lower() == "plaintiff" else "defendant"
                key = side or ("my client" if match["client"] else match[0])
                named = following and following["name"] and self._name(text, following)
                if (
                    following
                    and named
                    and re.fullmatch(r",? |:? (?:is|are|will be) |: ", text[end : following.start()])
                ):
                    label = following.start(), key, side, bool(match["several"])
                elif side and re.search(r"\b(?:is|are|as) (?:the|an?) (?:\w+ )?$", text[:start]):
                    for party in self._first_named(text):
                        party.side = side
                else:
                    yield Mention(start, end, self._unnamed(key, side, bool(match["several"])))
            elif match["pronoun"] or match[0] in ("He", "She", "It", "They", "Its", "His", "Her"):
                if self._subject and (start == 0 or text[:start].endswith((", ", "year ", "filing "))):
                    yield Mention(start, end, self._subject)
            elif (name := self._name(text, match)) and (start not in members or self._known(name)):
                party = self._party(name)
                if label and (label[0] == start or (label[3] and not _SUES.search(text, label[0], start))):
                    party.side = label[2] or party.side
                    self._adopt(label[1], party, label[3])
                yield Mention(start, end, [party])

    def _name(self, text: str, match: re.Match[str]) -> str | None:
        words = re.sub(r"['’]s?$", "", match[0]).split()
        while words and (not names(words[0]) or words[0] in ("Plaintiff", "Defendant")) and not words[0].isupper():
            del words[0]
        name = " ".join(words).removeprefix("A ")
        is_place = (
            read_place(name)
            and not self._known(name)
            and not re.match(r",? (?:is|sue[sd]?|and|both|lives)\b", text[match.end() :])
        )
        placed = _PLACED.search(text, 0, match.start()) and not text.endswith("from ", 0, match.start())
        if len(name) < 2 or _NOT_A_PARTY.match(name) or is_place or (placed and not self._known(name)):
            return None
        return name

    def _known(self, name: str) -> Party | None:
        words = set(re.findall(r"[\w'’-]+", name))
        exact = [party for party in self.all if party.name.rstrip(".") == name.rstrip(".")]
        fitting = exact or [party for party in self.all if words <= set(re.findall(r"[\w'’-]+", party.name))]
        return fitting[0] if len(fitting) == 1 else None

    def _party(self, name: str) -> Party:
        if known := self._known(name):
            return known
        party = Party(name)
        party.kind = (
            "association" if _UNINCORPORATED.search(name) else "corporation" if _COMPANY.search(name) else "person"
        )
        self.all.append(party)
        return party

    def _unnamed(self, key: str, side: Side | None, several: bool) -> list[Party]:
        if side and (known := self.on(side)):
            return known
        if key not in self._aliases:
            self._aliases[key] = Party(f"the {key}{'s' * several}" if side else key, side, is_group=several)
            self.all.append(self._aliases[key])
        return [self._aliases[key]]

    def _adopt(self, key: str, party: Party, several: bool) -> None:
        """ "My client" turns out to have a name."""
        earlier = self._aliases.get(key)
        if earlier and earlier is not party and not names(earlier.name) and earlier in self.all:
            self.all.remove(earlier)
            for tie, places in earlier.ties.items():
                party.ties[tie] += places
        if not several:
            self._aliases[key] = party

    def _first_named(self, text: str) -> list[Party]:
        return [party for party in self.all if text.startswith(party.name)][:1]

    def _leading(self, text: str, mentions: list[Mention]) -> list[Party]:
        """The sentence's subject: its first mention, and those joined to it."""
        if not mentions:
            return self._subject
        group = list(mentions[0].parties)
        for before, mention in itertools.pairwise(mentions):
            if not re.fullmatch(r"(?:, an? [^,]{1,60})?(?:,? and |, )", text[before.end : mention.start]):
                break
            group += mention.parties
        return group

    def _association_in(self, text: str) -> bool:
        return bool(_UNINCORPORATED.search(text)) or any(party.kind == "association" for party in self.all)

    def _association(self, mentions: list[Mention]) -> Party | None:
        candidates = [p for mention in mentions for p in mention.parties] + self._subject + self.all[::-1]
        return next((party for party in candidates if party.kind == "association"), None)

    def _tie(
        self,
        kinds: tuple[Tie, ...],
        place: Place,
        match: re.Match[str],
        sentence: Sentence,
        mentions: list[Mention],
        subject: list[Party],
        of_member: bool,
    ) -> None:
        text = sentence.words
        before = [mention for mention in mentions if mention.end <= match.start("place")]
        after = next((m for m in mentions if text[match.end() : m.start] in (" ", " named ", " called ")), None)
        clause = text[before[-1].end if before else 0 : match.end()]
        plural = re.search(r"\b(?:are|both|all|citizens|residents|corporations|live|reside)\b(?! in business)", clause)
        owners = (
            after.parties
            if after and match.start() == match.start("place")
            else before[-1].parties
            if before
            else subject
        )
        if plural and before and re.search(r"\b(?:are|both|all|citizens|residents|live|reside)\b", clause):
            owners = subject if before[-1].parties[0] in subject else self._joined(text, before)
        if re.match(r"(?:Both (?:parties|companies|sides|are)|(?:The|All) parties|Everyone)", text) and not before:
            self._for_everyone += [(kind, place, sentence) for kind in kinds]
            return
        further = (
            re.match(rf"(?:(?:, |,? and )(?:of )?{place_pattern()})+", text[match.end() :])
            if plural or of_member
            else None
        )
        places = [place, *filter(None, map(read_place, re.findall(place_pattern(), further[0]) if further else ()))]
        if of_member and (association := self._association(mentions)):
            association.ties["member"] += [(own, sentence) for own in places]
            association.members_known &= not {"incorporated", "based"} & set(kinds)
            return
        for party in owners:
            for kind in kinds:
                party.ties[kind] += [(own, sentence) for own in places]
                if kind in ("incorporated", "based") and party.kind == "person":
                    party.kind = "corporation"

    def _joined(self, text: str, mentions: list[Mention]) -> list[Party]:
        group = list(mentions[-1].parties)
        for mention, following in zip(mentions[-2::-1], mentions[::-1], strict=False):
            if not re.fullmatch(r",? and |, ", text[mention.end : following.start]):
                break
            group += mention.parties
        return group

    def _sides(self, number: int, text: str, mentions: list[Mention], subject: list[Party]) -> None:
        verb = _SUES.search(text)
        if verb is None:
            return
        by = (
            re.search(r"\bby\b", text[verb.end() :])
            if verb["passive"] or re.search(r"\b(?:was|is) \w+ against", verb[0])
            else None
        )
        start = verb.end() + (by.end() if by and verb["passive"] else 0)
        first = next((m for m in mentions if m.start >= start), None)
        closing = _OBJECTS_END.search(text, first.end if first else start)
        end = verb.end() + by.start() if by and not verb["passive"] else closing.start() if closing else len(text)
        earlier = [m for m in mentions if m.end <= verb.start()]
        doers = (
            (subject if earlier[0] is mentions[0] and not _is_new_clause(text, earlier) else earlier[-1].parties)
            if earlier
            else []
        )
        others = [party for m in mentions if start <= m.start < end for party in m.parties if party not in doers]
        if by and not verb["passive"]:
            doers = [party for m in mentions if m.start >= end for party in m.parties]
        suit = Suit(others, doers) if verb["passive"] else Suit(doers, others)
        for party in suit.plaintiffs:
            party.side = party.side or "plaintiff"
        for party in suit.defendants:
            party.side = party.side or "defendant"
        self.suits[number] = suit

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


def _is_new_clause(text: str, mentions: list[Mention]) -> bool:
    return (
        len(mentions) > 1 and re.search(r"(?:;|\b(?:so|but|when|whereupon)) $", text[: mentions[-1].start]) is not None
    )
