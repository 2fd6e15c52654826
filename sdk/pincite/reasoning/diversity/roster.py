"""Tell which words name a party, and which party they name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pincite.reasoning.diversity.mentions import Mention, Party, Side
from pincite.reasoning.diversity.places import read_place
from pincite.reasoning.diversity.suits import SUES
from pincite.reasoning.facts import names

UNINCORPORATED = re.compile(r"\bL\.?L\.?[CP]\b|\bL\.?P\b|limited liability|partnership")

_SUFFIX = r"(?:Inc|Corp|Co|Ltd|LLC|L\.L\.C|LLP|L\.?P|N\.A|K\.K|S\.A|P\.C|GmbH|AG|plc)\b\.?"
# Capitalised words, with initials, titles and a company's suffix: "Dr. Ann B. Kessler", "Rook & Hale, Inc."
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
_COMPANY = re.compile(rf"\b{_SUFFIX}$|\b(?:Corporation|Company|Bank|Industries|Airlines)$")


class _Label(NamedTuple):
    """A role that introduces a name, as in "Plaintiff Ann Kessler"."""

    name_at: int
    key: str
    side: Side | None
    several: bool


class Roster:
    """The parties that the facts have named so far."""

    def __init__(self) -> None:
        self.all: list[Party] = []
        self._aliases: dict[str, Party] = {}

    def on(self, side: Side) -> list[Party]:
        return [party for party in self.all if party.side == side]

    def mentions(self, text: str, members: range, last_subject: list[Party]) -> Iterator[Mention]:
        """A name that is new within `members` is only a member's. A pronoun stands for `last_subject`."""
        label: _Label | None = None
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
                    label = _Label(following.start(), key, side, bool(match["several"]))
                elif side and re.search(r"\b(?:is|are|as) (?:the|an?) (?:\w+ )?$", text[:start]):
                    for party in self._first_named(text):
                        party.side = side
                else:
                    yield Mention(start, end, self._unnamed(key, side, bool(match["several"])))
            elif match["pronoun"] or match[0] in ("He", "She", "It", "They", "Its", "His", "Her"):
                if last_subject and (start == 0 or text[:start].endswith((", ", "year ", "filing "))):
                    yield Mention(start, end, last_subject)
            elif (name := self._name(text, match)) and (start not in members or self._known(name)):
                party = self._party(name)
                if label and (
                    label.name_at == start or (label.several and not SUES.search(text, label.name_at, start))
                ):
                    party.side = label.side or party.side
                    self._adopt(label.key, party, label.several)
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
            "association" if UNINCORPORATED.search(name) else "corporation" if _COMPANY.search(name) else "person"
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
