"""Find every mention of a rule's number, with what the words beside it say of its set."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pincite.law.lists import OTHER_NUMBER, Item, read_list
from pincite.law.others import STATES
from pincite.law.rules.sets import APPELLATE, BANKRUPTCY, CIVIL, CRIMINAL, EVIDENCE, SETS, RuleSet
from pincite.law.surroundings import before, follows_a_name

# A reporter's page number may fall anywhere in a citation.
_GAP = r"\s*(?:\*\d{1,5}\s+)?"
_PROCEDURE = rf"\.?{_GAP}P(?:rocedure|ro?c?)?\b\.?"
_SUBJECT = (
    rf"(?:of{_GAP})?(?:(?:(?P<Civil>Civ(?:il)?)|(?P<Criminal>Crim(?:inal)?|Cr)|(?P<Appellate>App(?:ellate)?)"
    rf"|(?P<Bankruptcy>Bank(?:ruptcy|r)?|Bkrtcy|Bkr)){_PROCEDURE}|(?P<Evidence>Evid(?:ence\b|\b\.?)|Ev\.))"
)
_FEDERAL_SET = re.compile(
    rf"[Ff](?<![A-Za-z].)(?:(?i:(?:ed(?:eral)?)?\.?{_GAP}R(?:ules?)?\.?{_GAP}{_SUBJECT})"
    r"|\.?\s?R\.?\s?(?:(?P<initial>[ABC])\.?\s?P|E)(?![A-Za-z])\.?)"
)
_INITIALS = {"A": APPELLATE, "B": BANKRUPTCY, "C": CIVIL, None: EVIDENCE}
_TO_NUMBER = re.compile(rf"(?:\s*\([“\"]?[A-Z.]{{3,8}}[”\"]?\))?\]?,?{_GAP}(?:(?i:rules?\s+|r\.\s*)|§+\s*)?(?=\d)")
_RULE = re.compile(rf"[Rr](?<![A-Za-z].)(?:ule|ULE)(?P<plural>[sS])?\s{_GAP}(?=\d)")
_DECIMAL_RULES = sorted({number for rules in SETS.values() for number in rules.numbers if "." in number})
# "10b-5", "4-101" and "1:7" are other bodies' numbers. Before a new sentence, a stop and digits are a footnote's call.
NUMBER = re.compile(
    rf"(?:{'|'.join(map(re.escape, _DECIMAL_RULES))})(?!\w|\.\d)|71A\b"
    r"|\d{1,4}(?:\.\d{1,3}(?=[.,;:()]|\s[a-z(]|$))?(?!\w|[:/]\d|\.\d{3}|(?<=\.\d)\.\d)"
)
_OTHER_SHAPE = re.compile(r"[-–]\d|\s*§|\.\d+[.,;(]")
_OF_THE = re.compile(r",?\s+\(?(?i:of\s+)?(?i:the\s+)?(?:\*\d{1,5}\s+)?")
_UNQUALIFIED_SET = re.compile(rf"(?i:Rules\s+{_SUBJECT})")
_OF_THE_FEDERAL_RULES = re.compile(
    r"(?i:\s+of\s+(?:the\s+federal|these|those|the\s+same)\s+rules\b(?!\s+(?:of|for|gov)))"
)
_OTHER_AFTER = re.compile(
    r",?\s+(?i:of)\s+(?:(?i:the|this|that|its|our|their)\s+)?(?:[A-Z]|(?:\w+\s+)?(?:rules|court|regulations)\b)"
    r"|,\s+(?:(?:[A-Z][A-Za-z]*\.?\s?){1,3}R(?:ules|\.)|Rules\s|[A-Z]{2,4}(?:CP|RE)\b)"
)
_SUBJECT_BEFORE = re.compile(r"(?i:\b(?P<federal>fed(?:eral|\.)\s*)?(?P<subject>[a-z]+\s+)?)$")
_OTHER_BEFORE = re.compile(
    r"\b(?:local|state|circuit|(?:(?<!District\s)Court|Circuit|Commission|Board|State|Exchange|SEC|Committee"
    rf"|{STATES})['’]s)\s+$"
)
# "Tex. R. Civ. P. 166a", "Ohio Civ.R. 56", "RCFC 12(b)(6)", "Fed. Cir. R. 36" and "L.R. 7.1".
_OTHER_SET = re.compile(
    rf"R(?<![A-Za-z].)(?:(?P<procedure>(?:ules?|\.)\s*{_SUBJECT}|CFC|(?<=Civ\.R)\.|(?<=Crim\.R)\.|(?<=Evid\.R)\."
    r"|(?<=Civ\.\sR)\.|(?<=Crim\.\sR)\.)|(?<=Cir\.\sR)\.|(?<=Ct\.\sR)\.|(?<=L\.R)\.|(?<=L\.\sR)\.)"
    r",?\s*(?P<number>\d+(?:\.\d+)?)?"
)
_LOCAL = re.compile(r"(?i:\blocal|\bL\.)\s*$")
_NAMES_PROCEDURE = re.compile(r"[^.;]{0,60}?(?:Procedure|Evidence|Federal\s+Claims|R\.\s?(?:Civ|Crim|Evid))")
_NOTE_AFTER = re.compile(
    r",?\s+\(?(?:\d{4}\s+)?(?i:(?:advisory\s+)?comm(?:ittee|\.)(?:['’]s)?\s+notes?\b|adv\.\s?comm)"
)
_NOTE_BEFORE = re.compile(
    r"(?i:(?:committee(?:['’]s)?\s+notes?|notes?\s+of\s+(?:the\s+)?advisory\s+committee)"
    r"(?:\s+(?:on|to|for|following|accompanying)(?:\s+[\w()]+){0,5}|,)\s+)$"
)
_BY_SUBJECT = {rules.subject.lower(): rules for rules in SETS.values()}


@dataclass(frozen=True)
class Reference:
    """One or more numbers of rules."""

    items: tuple[Item, ...]
    rules: RuleSet | None = None
    """Set when the words name a set of Federal Rules."""
    subject: RuleSet | None = None
    """Set when the words name a set without "Federal", as "Civil Rule 56" does. A state's may be meant."""
    is_other: bool = False
    """It is a local rule, a state's, an agency's or any other that is not a Federal Rule."""
    is_note: bool = False
    """It cites the advisory committee's note, and not the rule."""

    @property
    def start(self) -> int:
        """Where its words begin."""
        return self.items[0].start


@dataclass(frozen=True)
class References:
    """What a text says of rules."""

    found: list[Reference]
    """In order."""
    named_sets: set[RuleSet]
    """The Federal Rules that it names, with or without a number."""
    has_rival_set: bool
    """It cites rules of procedure or evidence that are numbered like the federal ones, such as a state's."""


def references(text: str) -> References:
    """Read each number of a rule, whoever's rule it is."""
    federal_sets = {match.start(): match for match in _FEDERAL_SET.finditer(text)}
    found = list(_after_federal_sets(text, federal_sets))
    read = {position for match in federal_sets.values() for position in range(*match.span())}
    read.update(position for reference in found for position in range(reference.start, reference.items[-1].end))

    has_rival_set = False
    for word in _RULE.finditer(text):
        reference = None if word.start() in read else _after_rule(text, word, federal_sets)
        if reference:
            found.append(reference)
            read.update(range(reference.start, reference.items[-1].end))
            if reference.is_other and _is_of_a_rival_set(text, reference):
                has_rival_set = True
    for other in _OTHER_SET.finditer(text):
        if other.start() in read:
            continue
        if other["number"]:
            found.append(Reference((Item(other["number"], (), *other.span()),), is_other=True))
        is_qualified = not other[0].startswith("Rule") or follows_a_name(text, other.start())
        if other["procedure"] and is_qualified and not before(text, other.start(), _LOCAL):
            has_rival_set = True
    found = [_with_note(text, reference) for reference in sorted(found, key=lambda reference: reference.start)]
    return References(found, {_set_of(match) for match in federal_sets.values()}, has_rival_set)


def _after_federal_sets(text: str, federal_sets: dict[int, re.Match[str]]) -> Iterator[Reference]:
    for name in federal_sets.values():
        if items := _numbers_after(text, name):
            items[0] = replace(items[0], start=name.start())
            yield Reference(tuple(items), rules=_set_of(name))


def _numbers_after(text: str, name: re.Match[str]) -> list[Item]:
    link = _TO_NUMBER.match(text, name.end())
    if link is None:
        return []
    items = read_list(text, link.end(), NUMBER, plural="rules" in text[name.start() : link.end()].lower())
    # In "the Federal Rules of Civil Procedure, 28 U.S.C. § 2072", the number is not a rule's.
    may_end_there = "," in link[0] or "\n\n" in link[0] or "rules" in name[0].lower()
    is_plain_number = bool(items) and not items[0].path and "rule" not in link[0].lower()
    if may_end_there and is_plain_number and OTHER_NUMBER.match(text, items[0].end):
        return []
    return _whole_ranges(items)


def _after_rule(text: str, word: re.Match[str], federal_sets: dict[int, re.Match[str]]) -> Reference | None:
    items = read_list(text, word.end(), NUMBER, plural=word["plural"] is not None)
    if not items:
        return None
    is_odd = not word["plural"] and _OTHER_SHAPE.match(text, items[0].end)
    items = _whole_ranges(items)
    items[0] = replace(items[0], start=word.start())
    end = items[-1].end

    link = _OF_THE.match(text, end)
    name = federal_sets.get(link.end()) if link else None
    if name and not _numbers_after(text, name):
        items[-1] = replace(items[-1], end=name.end())
        return Reference(tuple(items), rules=_set_of(name))
    if is_odd or (items[0].number, items[0].path) == ("10", ("b", "5")):
        return None
    if link and (unqualified := _UNQUALIFIED_SET.match(text, link.end())):
        items[-1] = replace(items[-1], end=unqualified.end())
        is_other = _OTHER_AFTER.match(text, unqualified.end()) is not None
        return Reference(tuple(items), subject=_set_of(unqualified), is_other=is_other)
    if not name and not _OF_THE_FEDERAL_RULES.match(text, end) and _OTHER_AFTER.match(text, end):
        return Reference(tuple(items), is_other=True)
    return _with_words_before(text, items)


def _with_words_before(text: str, items: list[Item]) -> Reference:
    """Read "Bankruptcy Rule 7001", "Federal Rule 56" and "Local Civil Rule 7"."""
    start = items[0].start
    words = before(text, start, _SUBJECT_BEFORE)
    subject = _BY_SUBJECT.get((words["subject"] or "").strip().lower()) if words else None
    is_federal = words is not None and words["federal"] is not None and (subject or not words["subject"])
    if words and (subject or is_federal):
        start = words.start()
        items[0] = replace(items[0], start=start)
    if is_federal:
        return Reference(tuple(items), rules=subject)
    if before(text, start, _OTHER_BEFORE) or follows_a_name(text, start):
        return Reference(tuple(items), is_other=True)
    return Reference(tuple(items), subject=subject)


def _whole_ranges(items: list[Item]) -> list[Item]:
    """The end of "401-03" is 403."""
    whole = items[:1]
    for item in items[1:]:
        first = whole[-1]
        is_tight = item.start - first.end == 1
        missing = len(first.number) - len(item.number)
        if is_tight and missing > 0 and first.number.isdigit() and item.number.isdigit():
            item = replace(item, number=first.number[:missing] + item.number)
        whole.append(item)
    return whole


def _is_of_a_rival_set(text: str, reference: Reference) -> bool:
    end = reference.items[-1].end
    following = _NAMES_PROCEDURE.match(text, end) if _OTHER_AFTER.match(text, end) else None
    return following is not None and "Local" not in following[0]


def _with_note(text: str, reference: Reference) -> Reference:
    last = reference.items[-1]
    if note := _NOTE_AFTER.match(text, last.end):
        return replace(reference, items=(*reference.items[:-1], replace(last, end=note.end())), is_note=True)
    return replace(reference, is_note=True) if before(text, reference.start, _NOTE_BEFORE) else reference


def _set_of(name: re.Match[str]) -> RuleSet:
    for rules in (APPELLATE, BANKRUPTCY, CIVIL, CRIMINAL, EVIDENCE):
        if name[rules.subject]:
            return rules
    return _INITIALS[name["initial"]]
