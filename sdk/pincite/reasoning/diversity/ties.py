"""Read where a sentence says that someone lives, is a citizen, is incorporated or is based."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from pincite.reasoning.diversity.mentions import Mention, Party, Tie, last_listed
from pincite.reasoning.diversity.places import Place, place_pattern, read_place

# What follows it in its clause did not hold when the suit was filed, or gives no domicile.
_PAST = re.compile(
    r"(?i)\b(?:used to|formerly|previously|once|until|no longer|not"
    r"|never|grew up|born|originally|former(?= $)|temporar\w+"
    r"|(?:after|since) (?:the )?(?:filing|suit|complaint)|student)\b(?:(?! but | now | remains ).)*$"
)
_PLURAL = re.compile(r"\b(?:are|both|all|citizens|residents|corporations|live|reside)\b(?! in business)")
_SHARED = re.compile(r"\b(?:are|both|all|citizens|residents|live|reside)\b")


@dataclass(frozen=True, repr=False)
class StatedTie:
    kinds: tuple[Tie, ...]
    match: re.Match[str]

    @property
    def place(self) -> Place | None:
        return read_place(self.match["place"])

    @property
    def is_corporate(self) -> bool:
        return "incorporated" in self.kinds or "based" in self.kinds

    @property
    def is_past(self) -> bool:
        return _PAST.search(re.split(r"[;:]", self.match.string[: self.match.start()])[-1]) is not None

    def before(self, mentions: list[Mention]) -> list[Mention]:
        return [mention for mention in mentions if mention.end <= self.match.start("place")]

    def is_plural(self, mentions: list[Mention]) -> bool:
        return _PLURAL.search(self._clause(mentions)) is not None

    def further_places(self) -> list[Place]:
        """The rest of "citizens of Ohio, Utah and Iowa"."""
        listed = re.match(rf"(?:(?:, |,? and )(?:of )?{place_pattern()})+", self.match.string[self.match.end() :])
        return list(filter(None, map(read_place, re.findall(place_pattern(), listed[0])))) if listed else []

    def owners(self, mentions: list[Mention], subject: list[Party]) -> list[Party]:
        text, before = self.match.string, self.before(mentions)
        if before and self.is_plural(mentions) and _SHARED.search(self._clause(mentions)):
            return subject if before[-1].parties[0] in subject else last_listed(text, before)
        # In "Ohio resident Ann Kessler", the name comes after the place.
        after = next((m for m in mentions if text[self.match.end() : m.start] in (" ", " named ", " called ")), None)
        if after and self.match.start() == self.match.start("place"):
            return after.parties
        return before[-1].parties if before else subject

    def _clause(self, mentions: list[Mention]) -> str:
        before = self.before(mentions)
        return self.match.string[before[-1].end if before else 0 : self.match.end()]


def stated_ties(text: str) -> Iterator[StatedTie]:
    """A place belongs to the first pattern that takes it."""
    taken: set[int] = set()
    for kinds, pattern in _patterns():
        for match in pattern.finditer(text):
            if taken.isdisjoint(place := range(*match.span("place"))):
                taken.update(place)
                yield StatedTie(kinds, match)


@cache
def _patterns() -> list[tuple[tuple[Tie, ...], re.Pattern[str]]]:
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
