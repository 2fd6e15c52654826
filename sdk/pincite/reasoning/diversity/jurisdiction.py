"""The two terms of art in 28 U.S.C. § 1332(a), which turn on every party and every sum."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from itertools import product

from pincite.reasoning.diversity.parties import Party, read_sides
from pincite.reasoning.figures import bounds_in
from pincite.reasoning.findings import Finding
from pincite.reasoning.quantities import Quantity, Range, quantities
from pincite.reasoning.sentences import Sentence
from pincite.reasoning.story import RAISED, SHOWN, Story

_COMPLETE_DIVERSITY = re.compile(r"(?i)\bcomplete diversity\b")
_AMOUNT_IN_CONTROVERSY = re.compile(r"(?i)\bamount[ -]in[ -]controversy\b")
_CLAIMED = 0.7
_MOST_SUMS = 8
_MOST_PAIRS = 9


class Suit:
    """A story read as a lawsuit. Jurisdiction goes by what is pleaded, so `pleaded` takes allegations as true."""

    def __init__(self, pleaded: Callable[[], Story]) -> None:
        self._pleaded = pleaded

    def judge(self, condition: str) -> Finding | None:
        """None unless the condition is complete diversity or the amount in controversy."""
        if _COMPLETE_DIVERSITY.search(condition):
            return self._diversity()
        if _AMOUNT_IN_CONTROVERSY.search(condition) and (bounds := bounds_in(condition)):
            return self._amount(bounds[0])
        return None

    @cached_property
    def _story(self) -> Story:
        return self._pleaded()

    @cached_property
    def _sides(self) -> tuple[list[Party], list[Party]]:
        return read_sides(self._story)

    def _diversity(self) -> Finding:
        plaintiffs, defendants = self._sides
        everyone = plaintiffs + defendants
        evidence = [sentence for party in everyone for sentence in party.evidence]
        working = f"Suing: {_listed(plaintiffs)}. Sued: {_listed(defendants)}."

        def found(outcome: bool, reason: str = "") -> Finding:
            return Finding.worked_out([outcome], evidence, f"{working} {reason}".strip())

        for party in everyone:
            if party.home and not party.citizenships and party.is_complete:
                evidence += self._story.nearest(f"{party.name} lives in {party.home.name}.")[:1]
                return found(False, f"{party.name} is an American domiciled abroad, and so a citizen of no State.")
        is_in_doubt = not everyone or not all(party.is_complete for party in everyone)
        for plaintiff, defendant in product(plaintiffs, defendants):
            if shared := [place for place in plaintiff.citizenships & defendant.citizenships if not place.is_foreign]:
                return found(False, f"Both sides have a citizen of {min(place.name for place in shared)}.")
            for alien, opponent in ((plaintiff, defendant), (defendant, plaintiff)):
                if alien.home in opponent.citizenships:
                    resident = self._story.weigh(f"{alien.name} is a lawful permanent resident.")
                    if resident.status == "met":
                        return found(False, f"{alien.name} is a permanent resident of the other side's State.")
                    is_in_doubt = is_in_doubt or resident.status == "not addressed"
        if is_in_doubt or self._has_unnamed_rivals():
            return Finding(evidence=tuple(dict.fromkeys(evidence)), detail=working if everyone else "")
        has_alien = [any(map(_is_alien, side)) for side in self._sides]
        has_american = [not all(map(_is_alien, side)) for side in self._sides]
        if all(has_alien) and not all(has_american):
            return found(False, "Foreigners are on both sides, without citizens of a State on both.")
        return found(True)

    def _has_unnamed_rivals(self) -> bool:
        """Whether one of a group, such as "three plaintiffs", may share a State with the other side."""
        story = self._story
        text = " ".join(sentence.words for sentence in story.sentences).lower()
        plaintiffs, defendants = self._sides
        for group, opponents in (("plaintiffs", defendants), ("defendants", plaintiffs)):
            states = {place.name for party in opponents for place in party.citizenships} if group in text else set()
            if any(story.belief(f"One of the {group} is a citizen of {state}.") >= RAISED for state in sorted(states)):
                return True
        return False

    def _amount(self, bound: Quantity) -> Finding:
        """One plaintiff's claims against one defendant are added up, without interest and costs."""
        story = self._story
        sums = [(s, q) for s in story.sentences for q in quantities(s.words) if q.range_in(bound)]
        pairs = list(product(*self._sides))
        if not sums or not pairs or len(sums) > _MOST_SUMS or len(pairs) > _MOST_PAIRS:
            return Finding()
        totals = []
        for plaintiff, defendant in pairs:
            wordings = [f"{plaintiff.name} sues {defendant.name} for", f"{plaintiff.name} claims from {defendant.name}"]
            if len(pairs) == 1:
                wordings = [f"{plaintiff.name} sues for", f"{plaintiff.name} claims", "The amount in controversy is"]
            totals.append(self._total(wordings, sums))
        known = [total for total in totals if total]
        enough = [total for total in known if total[0].within(bound.range)]
        if not known:
            return Finding(detail="No sum is plainly the one that is claimed.")
        total, evidence, working = enough[0] if enough else max(known, key=lambda total: total[0].high)
        outcome = total.within(bound.range)
        if outcome is False and (len(known) < len(pairs) or self._seeks_more()):
            outcome = None
        return Finding.worked_out([outcome], evidence, f"{working}, and the rule asks for {bound.written}.")

    def _total(
        self, wordings: list[str], sums: list[tuple[Sentence, Quantity]]
    ) -> tuple[Range, list[Sentence], str] | None:
        story = self._story
        claimed: list[tuple[Sentence, Quantity]] = []
        for sentence, amount in sorted(sums, key=lambda pair: -pair[1].value):
            beliefs = (story.confirmation(f"{wording} {amount.written}.", sentence) for wording in wordings)
            is_repeated = any(amount.value == other.value and sentence != place for place, other in claimed)
            if not is_repeated and any(belief >= _CLAIMED for belief in beliefs):
                claimed.append((sentence, amount))
        if not claimed:
            return None
        largest = claimed[0][1]
        total = largest.range
        working = f"The claim is for {largest.written}"
        for sentence, amount in sums:
            if amount is largest or amount.value > largest.value:
                continue
            is_part = story.confirmation(f"The {amount.written} is part of the {largest.written}.", sentence) >= SHOWN
            is_costs = story.confirmation(f"The {amount.written} is interest or costs.", sentence) >= _CLAIMED
            if is_part and is_costs:
                total = Range(total.low - amount.range.high, total.high - amount.range.low)
                working += f" less {amount.written}"
            elif (sentence, amount) in claimed and not is_part and not is_costs:
                total = Range(total.low + max(amount.range.low, Fraction(0)), total.high + amount.range.high)
                working += f" plus {amount.written}"
        return total, [sentence for sentence, _ in claimed], working

    def _seeks_more(self) -> bool:
        relief = ("The plaintiff asks for an injunction.", "The plaintiff asks for punitive or unspecified damages.")
        return any(self._story.glance(words).shown >= RAISED for words in relief)


def _is_alien(party: Party) -> bool:
    return any(place.is_foreign for place in party.citizenships)


def _listed(side: list[Party]) -> str:
    described = []
    for party in side:
        places = sorted(place.name for place in party.citizenships)
        if not party.is_complete:
            places.append("the rest not stated" if places else "citizenship not stated")
        described.append(f"{party.name} ({', '.join(places) or 'no State'})")
    return ", ".join(described)
