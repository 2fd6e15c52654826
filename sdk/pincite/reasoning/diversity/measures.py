"""Complete diversity and the amount in controversy."""

import re
from collections import defaultdict
from fractions import Fraction
from itertools import product

from pincite.reasoning.diversity.mentions import Party, Tie
from pincite.reasoning.diversity.parties import Parties
from pincite.reasoning.diversity.places import Place
from pincite.reasoning.facts import Sentence
from pincite.reasoning.findings import Finding
from pincite.reasoning.quantities import Quantity, Range, quantities
from pincite.reasoning.wording import capitalized

COMPLETE_DIVERSITY = re.compile(r"(?i)complete diversity|completely diverse|citizens of different states")
AMOUNT_IN_CONTROVERSY = re.compile(r"(?i)(?:amount|matter)[ -]in[ -]controversy")

_Sides = tuple[frozenset[Party], frozenset[Party]]
"""Who claims, and from whom."""

_CLAIMED = re.compile(
    r"(?i)\b(?:su(?:e[sd]?|ing)|seek\w*|sought|claim\w*|demand\w*|damages|controversy|at stake|asks?|wants?|action|suit"
    r"|recover|prays?|count|(?:first|second|third|other|one) (?:is|was) for)\b"
)
# A sum that is only background, or that § 1332(a) leaves out: interest and costs.
_LEFT_OUT_BEFORE = re.compile(
    r"(?i)\b(?:worth|revenue|salary|earns?|offer\w*|settle\w*|cost|paid|interest|costs|counterclaim\w*)\b(?:(?!seek|demand|claim|su(?:e|ing)).)*$"
)
_LEFT_OUT_AFTER = re.compile(
    r"(?i) (?:in |of |for |as )?(?:\w+ )?(?:interest|costs|settlement|offer|revenue|salary|a year)\b"
)
# Relief that may add to the stated sums, or overlap them.
_UNSURE = re.compile(
    r"(?i)attorney|alternativ|punitive|injunction|to be (?:proven|determined)|includ\w+ [^.]{0,30}interest"
)
_ADDED = re.compile(r"(?i)\b(?:also|second|third|other|another|further|separate\w*|additional\w*|plus|count)\b")


def complete_diversity(facts: list[Sentence], parties: Parties) -> Finding:
    plaintiffs, defendants = parties.on("plaintiff"), parties.on("defendant")
    if not plaintiffs or not defendants:
        return Finding("not addressed", detail="The facts do not plainly say who sues whom.")
    homes, gaps = {}, {}
    for party in parties.all:
        homes[party], gaps[party] = _citizenship(party)
    for plaintiff, defendant in product(plaintiffs, defendants):
        for place in homes[plaintiff]:
            if place in homes[defendant] and not place.foreign:
                detail = capitalized(f"{plaintiff.name} and {defendant.name} are both citizens of {place.name}.")
                return Finding("not met", _unique([homes[plaintiff][place], homes[defendant][place]]), detail, 0)
    everyone, sides = plaintiffs + defendants, (plaintiffs, defendants)
    evidence = _unique([sentence for party in everyone for sentence in homes[party].values()])
    if missing := [gaps[party] for party in everyone if gaps[party]]:
        return Finding("not addressed", evidence, f"Not stated: {'; '.join(missing)}.")
    if unplaced := [party.name for party in parties.all if not party.side and homes[party]]:
        return Finding("not addressed", evidence, f"The facts do not plainly say whether {unplaced[0]} is a party.")
    foreign = {party for party in everyone if any(place.foreign for place in homes[party])}
    if all(foreign.intersection(side) for side in sides) and any(foreign.issuperset(side) for side in sides):
        detail = "Foreign parties face each other, without a State's citizen on each side."
        return Finding("not met", evidence, detail, 0)
    listed = "; ".join(f"{party.name}: {', '.join(place.name for place in homes[party])}" for party in everyone)
    return Finding("met", evidence, f"Citizenship: {listed}.", 1)


def _citizenship(party: Party) -> tuple[dict[Place, Sentence], str]:
    """What is known, and what is missing."""
    ties = party.ties
    if party.kind == "association":
        known = ties["member"] and party.members_known
        return dict(ties["member"]), "" if known else f"the citizenship of every member of {party.name}"
    if party.kind == "corporation":
        needed: dict[Tie, str] = {"incorporated": "State of incorporation", "based": "principal place of business"}
        gaps = [words for tie, words in needed.items() if not ties[tie]]
        stated = dict(ties["incorporated"] + ties["based"] + ties["citizen"])
        return stated, f"the {' and the '.join(gaps)} of {party.name}" if gaps and not ties["citizen"] else ""
    homes = dict(ties["citizen"] or ties["moved"][-1:] or ties["lives"])
    living = {place for place, _ in ties["moved"] + ties["lives"]}
    # An American abroad is a citizen of no State, and an alien who lives here may count as that State's.
    unsure = any(place.foreign for place in homes) and (
        not ties["citizen"] or any(not place.foreign for place in living)
    )
    moved_since = ties["moved"] and ties["citizen"] and ties["moved"][-1][0] not in homes
    if not homes or unsure or moved_since or (len(homes) > 1 and not party.is_group):
        return {}, f"the citizenship of {party.name} when the suit is filed"
    return homes, ""


def amount_in_controversy(facts: list[Sentence], parties: Parties, threshold: Quantity) -> Finding:
    """One plaintiff's claims against one defendant add up. Other claims do not."""
    claims: dict[_Sides, list[tuple[Quantity, Sentence]]] = defaultdict(list)
    unsure, key = False, (frozenset[Party](), frozenset[Party]())
    for number, sentence in enumerate(facts):
        text, suit = sentence.words, parties.suits.get(number)
        key = (frozenset(suit.plaintiffs), frozenset(suit.defendants)) if suit and suit.defendants else key
        sums = [quantity for quantity in quantities(text) if quantity.kind == "money"] if _CLAIMED.search(text) else []
        unsure |= bool(_CLAIMED.search(text) and _UNSURE.search(text))
        for quantity in sums:
            if _LEFT_OUT_BEFORE.search(text[: quantity.start]) or _LEFT_OUT_AFTER.match(text, quantity.end):
                continue
            own = _claimant(parties, number, quantity, key, first=quantity is sums[0])
            if AMOUNT_IN_CONTROVERSY.search(text) or re.search(r"\btotal(?:ing| of)? $", text[: quantity.start]):
                claims[own].clear()
            earlier = claims[own]
            if earlier and earlier[-1][1] is not sentence and not _ADDED.search(text) and not suit:
                unsure |= all(quantity.value != other.value for other, _ in earlier)
                if quantity.value <= max(other.value for other, _ in earlier):
                    continue
                earlier.clear()
            earlier.append((quantity, sentence))
    totals = [(_total([quantity for quantity, _ in group], threshold), group) for group in claims.values() if group]
    if not totals:
        return Finding("not addressed", detail="No sum is plainly claimed.")
    total, group = max(totals, key=lambda pair: pair[0].low)
    evidence, figures = _unique([sentence for _, sentence in group]), [quantity.figure for quantity, _ in group]
    worked = " + ".join(figures) + (f" = ${float(total.low):,.0f}" if len(group) > 1 else "")
    enough = total.within(threshold.range)
    largest = max((quantity.range for quantity, _ in group), key=lambda own: own.low).within(threshold.range)
    if enough is None or (unsure and not largest):
        return Finding("not addressed", evidence, f"It is not plain what counts towards the amount ({worked}).")
    apart = " Claims between different parties are not added up." if len(totals) > 1 and not enough else ""
    detail = f"{worked} is claimed, which {'meets' if enough else 'does not meet'} the threshold.{apart}"
    return Finding("met" if enough else "not met", evidence, detail, float(enough))


def _claimant(parties: Parties, number: int, quantity: Quantity, key: _Sides, first: bool) -> _Sides:
    """In "Ann seeks $40,000 and Bo seeks $50,000", each sum has its own claimant."""
    before = [mention for mention in parties.mentions[number] if mention.end <= quantity.start]
    if not before or (first and number in parties.suits):
        return key
    nearest = frozenset(before[-1].parties)
    if all(party.side == "plaintiff" for party in nearest) and len(parties.on("plaintiff")) > 1:
        return nearest, key[1]
    return (key[0], nearest) if all(party.side == "defendant" for party in nearest) and not nearest <= key[1] else key


def _total(sums: list[Quantity], threshold: Quantity) -> Range:
    ranges = [quantity.range_in(threshold) or Range(Fraction(0), Fraction(10**30)) for quantity in sums]
    return Range(sum((own.low for own in ranges), Fraction(0)), sum((own.high for own in ranges), Fraction(0)))


def _unique(sentences: list[Sentence]) -> tuple[Sentence, ...]:
    return tuple(sorted(set(sentences), key=lambda sentence: sentence.span))
