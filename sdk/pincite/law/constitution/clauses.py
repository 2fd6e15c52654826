"""Clauses by name: "the Commerce Clause", and "the Due Process and Equal Protection Clauses"."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from pincite.law.citation import Citation
from pincite.law.constitution.contents import clause_label
from pincite.law.constitution.places import INSTRUMENT, OF_THE_CONSTITUTION
from pincite.law.others import STATES
from pincite.law.surroundings import before


@dataclass(frozen=True)
class _Clause:
    provision: str
    number: int | None = None

    def citation(self, start: int, end: int) -> Citation:
        return Citation(f"U.S. Const. {self.provision}", clause_label(self.number), start, end, "name")


@dataclass(frozen=True)
class _Twins:
    """Two clauses of one name, of which one binds the United States and the other the States."""

    federal: _Clause
    state: _Clause


@dataclass(frozen=True)
class _Name:
    clause: _Clause | _Twins
    start: int
    end: int


# Each key is a pattern for a name, in which a space stands for any space or hyphen.
_CLAUSES: dict[str, _Clause | _Twins] = {
    "due process": _Twins(_Clause("amend. V"), _Clause("amend. XIV, § 1")),
    "ex post facto|(?:bills? of )?attainder": _Twins(_Clause("art. I, § 9", 3), _Clause("art. I, § 10", 1)),
    "apportionment|enumeration|census": _Clause("art. I, § 2", 3),
    "elections": _Clause("art. I, § 4", 1),
    "speech (?:or|and) debate": _Clause("art. I, § 6", 1),
    "origination": _Clause("art. I, § 7", 1),
    "presentment": _Clause("art. I, § 7", 2),
    "(?:taxing and )?spending|taxing|general welfare": _Clause("art. I, § 8", 1),
    "(?:(?:dormant|negative|interstate|foreign|indian) )?commerce": _Clause("art. I, § 8", 3),
    "bankruptcy|naturalization": _Clause("art. I, § 8", 4),
    "(?:patent and )?copyright|patent|intellectual property": _Clause("art. I, § 8", 8),
    "necessary and proper": _Clause("art. I, § 8", 18),
    "suspension": _Clause("art. I, § 9", 2),
    "export": _Clause("art. I, § 9", 5),
    "appropriations": _Clause("art. I, § 9", 7),
    "foreign emoluments": _Clause("art. I, § 9", 8),
    "contracts?": _Clause("art. I, § 10", 1),
    "import export": _Clause("art. I, § 10", 2),
    "compact|tonnage": _Clause("art. I, § 10", 3),
    "electors": _Clause("art. II, § 1", 2),
    "commander in chief|pardon": _Clause("art. II, § 2", 1),
    "appointments?|treaty": _Clause("art. II, § 2", 2),
    "recess appointments?": _Clause("art. II, § 2", 3),
    "take care": _Clause("art. II, § 3"),
    "cases? (?:or|and) controvers(?:y|ies)": _Clause("art. III, § 2", 1),
    "full faith and credit": _Clause("art. IV, § 1"),
    "privileges and immunities": _Clause("art. IV, § 2", 1),
    "extradition": _Clause("art. IV, § 2", 2),
    "property|territory|territorial": _Clause("art. IV, § 3", 2),
    "guarant(?:ee|y)": _Clause("art. IV, § 4"),
    "supremacy": _Clause("art. VI", 2),
    "establishment|free exercise|religion|(?:free )?speech|(?:free )?press|petition|assembly": _Clause("amend. I"),
    "warrant|search and seizure": _Clause("amend. IV"),
    "grand jury|double jeopardy|self incrimination|takings?|just compensation|public use": _Clause("amend. V"),
    "confrontation|compulsory process|speedy trial|(?:assistance of )?counsel": _Clause("amend. VI"),
    "re-?examination": _Clause("amend. VII"),
    "cruel and unusual punishments?|excessive (?:fines|bail)": _Clause("amend. VIII"),
    "equal protection|privileges or immunities|citizenship": _Clause("amend. XIV, § 1"),
}
_SPACE = r"[-\s]+"
_NAMES = {re.compile(name.replace(" ", _SPACE), re.IGNORECASE): clause for name, clause in _CLAUSES.items()}
_ANY_NAME = re.compile(rf"\b(?P<name>{'|'.join(name.pattern for name in _NAMES)})$", re.IGNORECASE)
_CLAUSE = re.compile(r"[Cc](?:lauses?|LAUSES?)\b(?!\s+\d)")
_GAP = re.compile(rf"{_SPACE}$")
_JOINED = re.compile(r"(?:,?\s+(?:and|or)|,)\s+(?:the\s+)?$", re.IGNORECASE)
# A contract may have a clause of any other name.
_ONLY_IN_CONSTITUTIONS = re.compile(
    r"process|facto|attainder|debate|commerce|proper$|faith|immunities|supremacy|establishment|exercise|speech"
    r"|jeopardy|incrimination|takings|confrontation|punishment|fines|equal",
    re.IGNORECASE,
)
_OTHER_AFTER = re.compile(
    r"\s+(?:of|in)\s+(?:(?:the|its|their|that|this|our|an?)\s+)?(?:(?:[A-Z][\w.'’]*|state|own)\s+){0,4}?"
    rf"(?:(?i:constitutions?)\b|{INSTRUMENT}|(?:{STATES})\b)"
)
_OTHER_BEFORE = re.compile(
    rf"(?:\b(?:{STATES}|[Ss]tate|{INSTRUMENT})(?:['’]s)?|(?:\bstate|\b(?!The|Federal|States|Our)[A-Z]\w+)"
    r"\s+[Cc]onstitution['’]s)\s+(?:own\s+)?$"
)
_TO_AMENDMENT = re.compile(r"\s+(?:of|in|to)\s+(?:both\s+)?(?:the\s+)?", re.IGNORECASE)
_FROM_AMENDMENT = re.compile(r"(?:['’]s?)?\s+", re.IGNORECASE)
_ANY_INSTRUMENT = re.compile(rf"\b{INSTRUMENT}(?!\s+Clause)")
_CONSTITUTIONAL_WORDS = re.compile(r"onstitution|Congress|\bimpair")
_STATE_ACTOR = re.compile(
    r"\b(?:(?i:the|an?)\s+State\b|(?i:state\s+(?:law|statute|court|agency|prison)|city|county)\b)"
)
_FEDERAL_ACTOR = re.compile(
    r"\bCongress\b|\b(?i:federal\s+(?:government|agency|agent|statute|prison|officer|official))"
)


def with_named_clauses(text: str, citations: list[Citation]) -> list[Citation]:
    """Return the text's other citations of the Constitution, and the clauses that it names."""
    return _Reader(text, citations).read()


class _Reader:
    def __init__(self, text: str, citations: list[Citation]) -> None:
        self._text = text
        self._citations = sorted(citations, key=lambda citation: citation.start)
        self._cited = {citation.provision for citation in citations}
        self._tied: dict[_Twins, set[str]] = {}

    def read(self) -> list[Citation]:
        loose = []
        for match in _CLAUSE.finditer(self._text):
            names = list(_names(self._text, match))[::-1]
            if names and self._is_the_constitutions(names, match) and not self._tie_to_amendment(names):
                loose += names
        found = []
        for name in loose:
            meant = self._twin(name.clause) if isinstance(name.clause, _Twins) else name.clause
            if meant:
                found.append(meant.citation(name.start, name.end))
        return self._citations + found

    def _is_the_constitutions(self, names: list[_Name], word: re.Match[str]) -> bool:
        text = self._text
        start = names[0].start
        if OF_THE_CONSTITUTION.match(text, word.end()):
            return True
        if _OTHER_AFTER.match(text, word.end()) or before(text, start, _OTHER_BEFORE):
            return False
        if _ONLY_IN_CONSTITUTIONS.search(text[start : word.start()].rstrip()):
            return True
        return word[0][0].isupper() and text[start].isupper() and not self._may_be_about_a_contract

    def _tie_to_amendment(self, names: list[_Name]) -> bool:
        """Make one citation of "the Due Process Clause of the Fifth Amendment". False if no amendment adjoins."""
        start = names[0].start
        end = names[-1].end
        following = bisect_left(self._citations, end, key=lambda citation: citation.start)
        for place in range(max(following - 1, 0), min(following + 1, len(self._citations))):
            cited = self._citations[place]
            if " amend. " not in cited.provision or cited.form != "name":
                continue
            if place == following:
                adjoins = _TO_AMENDMENT.fullmatch(self._text, end, cited.start)
            else:
                adjoins = _FROM_AMENDMENT.fullmatch(self._text, cited.end, start)
            if adjoins:
                joined = replace(cited, start=min(start, cited.start), end=max(end, cited.end), whole="")
                self._citations[place] = joined
                self._remember_tie(names, place)
                return True
        return False

    def _remember_tie(self, names: list[_Name], place: int) -> None:
        """In "the Fifth and Fourteenth Amendments", the clause is that of each."""
        tied = self._citations[place]
        provisions = {tied.provision}
        for neighbour in self._citations[max(place - 1, 0) : place + 2]:
            between = self._text[min(tied.end, neighbour.end) : max(tied.start, neighbour.start)]
            if _JOINED.match(between):
                provisions.add(neighbour.provision)
        for name in names:
            if isinstance(name.clause, _Twins):
                self._tied.setdefault(name.clause, set()).update(provisions)

    def _twin(self, twins: _Twins) -> _Clause | None:
        """The one that the text ties the name to; else the one that it cites; else the one that binds its actor."""
        clauses = {clause.citation(0, 0).provision: clause for clause in (twins.federal, twins.state)}
        for provisions in (self._tied.get(twins, set()), self._cited):
            meant = [clause for provision, clause in clauses.items() if provision in provisions]
            if meant:
                return meant[0] if len(meant) == 1 else None
        if self._names_state_actor == self._names_federal_actor:
            return None
        return twins.state if self._names_state_actor else twins.federal

    @cached_property
    def _may_be_about_a_contract(self) -> bool:
        return bool(_ANY_INSTRUMENT.search(self._text)) and not _CONSTITUTIONAL_WORDS.search(self._text)

    @cached_property
    def _names_state_actor(self) -> bool:
        return _STATE_ACTOR.search(self._text) is not None

    @cached_property
    def _names_federal_actor(self) -> bool:
        return _FEDERAL_ACTOR.search(self._text) is not None


def _names(text: str, word: re.Match[str]) -> Iterator[_Name]:
    """The names before the word "Clause", from the last to the first, with their spans."""
    gap = before(text, word.start(), _GAP)
    name = before(text, gap.start(), _ANY_NAME) if gap else None
    end = word.end()
    while name:
        clause = next(clause for pattern, clause in _NAMES.items() if pattern.fullmatch(name["name"]))
        yield _Name(clause, name.start(), end)
        joined = before(text, name.start(), _JOINED) if word[0].lower().endswith("s") else None
        if joined is None:
            return
        end = joined.start()
        name = before(text, end, _ANY_NAME)
