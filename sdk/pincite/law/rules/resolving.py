"""Decide which set of Federal Rules each reference means. One that stays in doubt is left out."""

import re
from collections.abc import Iterator

from pincite.law.citation import Citation
from pincite.law.lists import Item
from pincite.law.rules.references import Reference, references
from pincite.law.rules.sets import APPELLATE, BANKRUPTCY, CIVIL, CRIMINAL, EVIDENCE, NOTE, RuleSet
from pincite.law.subdivisions import label_of
from pincite.law.surroundings import is_near

# No other set has these.
_ONLY_IN = {
    CIVIL: "4(k) 4(m) 12(b)(5) 12(b)(6) 12(b)(7) 30(b)(6) 54(b) 54(d) 56(a) 56(c) 56(d) 56(e) 56(f) 59(e) 65 68",
    CRIMINAL: "6(e) 11(c)(1)(C) 11(e)(1) 32.2",
    EVIDENCE: "401 402 403 404 407 408 412 602 606 607 608 609 611 702 703 801 802 803 804 807",
}
# Lawyers write these with no set at all, although another set has the same number.
_USUALLY_IN = {
    CIVIL: "8(a)(2) 9(b) 12(b)(1) 12(b)(2) 12(c) 12(f) 15(a) 15(c) 23(a) 23(b) 23(e) 23(f) 26(a) 26(b) 26(c) 26(f) "
    "41(a) 50(a) 50(b) 55(b) 56 60(b) 72",
    BANKRUPTCY: "2004 3001 3002 4003 4004 7001 7012 7056 8002 9006 9011 9014 9019 9023 9024",
}
# What a rule is known for tells its set, when the words stand near the number.
_KNOWN_FOR = {
    "4": {APPELLATE: "notices? of appeal"},
    "11": {CIVIL: "sanction", CRIMINAL: r"\bpleas?\b|colloquy|guilty"},
    "12": {CRIMINAL: "indictment|suppress"},
    "23": {CIVIL: r"\bclass\b"},
    "24": {CIVIL: "interven"},
    "29": {CRIMINAL: "acquittal"},
    "37": {CIVIL: "sanction|discovery"},
    "41": {CRIMINAL: r"\bwarrants?\b"},
    "52": {CRIMINAL: "plain.error|harmless"},
}
_SUBJECTS = {
    EVIDENCE: re.compile(r"admissib|hearsay|testimony|witness|\bevidence\b|judicial notice"),
    BANKRUPTCY: re.compile(r"[Bb]ankruptcy|[Dd]ebtor"),
}
_WORDS_REACH = 150
# Any appeal cites an appellate rule or two, so that says little about a number far away.
_APPELLATE_REACH = 600


def rule_citations(text: str) -> list[Citation]:
    """Return the Federal Rules that the text cites, in order."""
    return list(_Reader(text).read())


class _Reader:
    """Reads a text from left to right, remembering the set that each number was last given."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._references = references(text)
        self._last_appellate: int | None = None
        # A number that is used before it is cited in full means what it first will. None is another body's rule.
        self._meanings: dict[str, RuleSet | None] = {}
        for reference in reversed(self._references.found):
            self._remember(reference)

    def read(self) -> Iterator[Citation]:
        for reference in self._references.found:
            self._remember(reference)
            if reference.is_other:
                continue
            for item in reference.items:
                rules = reference.rules or self._set_meant(reference, item)
                if rules is None:
                    continue
                if rules is APPELLATE:
                    self._last_appellate = item.end
                if reference.subject:
                    self._meanings[item.number] = rules
                yield _citation(reference, item, rules)

    def _remember(self, reference: Reference) -> None:
        if reference.rules or reference.is_other:
            for item in reference.items:
                self._meanings[item.number] = reference.rules

    def _set_meant(self, reference: Reference, item: Item) -> RuleSet | None:
        is_given = item.number in self._meanings
        given = self._meanings.get(item.number)
        if is_given and given is None:
            return None
        if self._references.has_rival_set and not is_given:
            return None
        if reference.subject:
            return reference.subject if item.number in reference.subject.numbers else None
        return _listed(item, _ONLY_IN) or given or self._by_its_words(item) or self._by_the_sets_named(item)

    def _by_its_words(self, item: Item) -> RuleSet | None:
        words = {rules: re.compile(pattern) for rules, pattern in _KNOWN_FOR.get(item.number, {}).items()}
        words |= {rules: pattern for rules, pattern in _SUBJECTS.items() if item.number in rules.numbers}
        near = [rules for rules, pattern in words.items() if is_near(self._text, item.start, pattern, _WORDS_REACH)]
        return near[0] if len(near) == 1 else None

    def _by_the_sets_named(self, item: Item) -> RuleSet | None:
        named = {rules for rules in self._references.named_sets if item.number in rules.numbers}
        if self._last_appellate is None or item.start - self._last_appellate > _APPELLATE_REACH:
            named.discard(APPELLATE)
        if usual := _listed(item, _USUALLY_IN):
            return usual if usual in named or not named else None
        return named.pop() if len(named) == 1 else None


def _listed(item: Item, lists: dict[RuleSet, str]) -> RuleSet | None:
    """The set whose list has the rule, or a subdivision that the item is within."""
    spellings = {(item.number + label_of(item.path[:depth])).lower() for depth in range(len(item.path) + 1)}
    for rules, listed in lists.items():
        if spellings.intersection(listed.lower().split()):
            return rules
    return None


def _citation(reference: Reference, item: Item, rules: RuleSet) -> Citation:
    provision = rules.rule_id(item.number)
    subsection = label_of(item.path)
    if reference.is_note:
        provision += NOTE
        subsection = ""
    return Citation(provision, subsection, item.start, item.end, "full" if reference.rules else "short")
