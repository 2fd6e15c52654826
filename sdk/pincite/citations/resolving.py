"""Decide which section of the Code each reference means. One that stays in doubt is left out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pincite.citations.acts import Act, ActName, act_names
from pincite.citations.citation import Citation, Form, section_id
from pincite.citations.numbers import Item, stem
from pincite.citations.references import Reference

# Lawyers write these with no title at all.
_KNOWN_ALONE = {"1981": 42, "1983": 42, "2241": 28, "2254": 28, "2255": 28}
# Titles whose section letters are all capitals (§ 2339A), and those that use both cases. The rest use none.
_CAPITAL_LETTERS = {17, 26, 36, 38}
_MIXED_LETTERS = {18, 28, 31, 44, 46, 49}

_ID = re.compile(r"\b(?:[Ii]d\.|[Ii]bid\b\.?)")
_ID_TO_SECTION = re.compile(r",?\s*(?:at\s+)?")
_ID_TO_PAGE = re.compile(r",?\s*(?:at\b|slip\b|[¶§]|pp?\.|n\.|\d)")
# A case, a rule or the record. An "Id." after one does not mean the statute before it.
_OTHER_AUTHORITY = re.compile(
    r"\sv\.\s|\b\d+\s+(?:[A-Z][\w.]*\s?){1,4}(?:\dd\s)?\d|\bat\s+\*?\d|¶|\bsupra\b|\bRule\s+\d|\bR\.\s"
    r"|\b(?:Ex|App|Br|Tr|Doc|Dkt|No|Compl|Const)\."
)
# The name of another code, act or document just before a section sign: the number is that one's.
_SOURCE_BEFORE = re.compile(
    r"(?:\b(?:C\.?\s?F\.?\s?R|U\.?S\.?S\.?G|U\.?C\.?C|Code|Laws?|Stats?|Ann|Regs?|Act|Const|Constitution|Rules?"
    r"|Ordinance|Agreement|Contract|Lease|Policy|Plan|Manual|Guidelines?|Bylaws|Procedure|Practice)\b\.?"
    r"|\b(?i:art(?:icle)?|ch(?:apter)?|tit(?:le)?|amdt|amend|no|c)\.?\s*[\dIVXL][\w/–-]*\.?"
    r"|\b(?!The\b|An\b)[A-Z]{2,}\b|\b(?:[A-Z]\.){2,}|\bL\.\s*[\d–-]+"
    r"|\b(?:Restatement|on|of)\s+(?:\(\w+\)\s+)?(?:of\s+)?(?:[A-Z]\w+\s?){1,4})[,)”\"]{0,2}\s*$"
)
_LEADS_PROSE = re.compile(r",\s*$")
_SOURCE_AFTER = re.compile(r"\s+of\s+(?!the\s+(?:statute|Code)\b)")
_OF_THE = re.compile(r",?\s+of\s+(?:the\s+)?(?:[Ff]ederal\s+)?")
_OF_THE_ACT = re.compile(r"\s+of\s+(?:the|that)\s+Act\b(?!\s+of)")
_UNLISTED_ACT = re.compile(r"\b(?!The\b|That\b|This\b)[A-Z][a-z]+\s+Act\b")
_DEFINED_AS = r"(?:\s*\([^()]{1,40}\))?"
_NAME_TO_NUMBER = re.compile(rf"(?:['’]s)?{_DEFINED_AS},?\s*")
# What may stand between an act's name or number and its place in the Code.
_TO_PARALLEL = re.compile(rf"{_DEFINED_AS}(?:[,\s(\[]|as\s+amended|codified|at\b|\d+\s+Stat\.\s+\d+)*")
# 'Indian Nonintercourse Act ("INA")' gives a listed abbreviation to another act.
_DEFINES = re.compile(r"\b[A-Z][a-z]+\s+Act\s*\([“\"]?$")
_TO_ABBREVIATION = re.compile(r"\s*\((?:the\s+)?[“\"']?")


@dataclass(frozen=True)
class _Source:
    """What a section number was last seen to mean."""

    title: int
    section: str
    appendix: bool = False


def code_citations(text: str, references: list[Reference]) -> list[Citation]:
    return list(_Reader(text, references).read())


class _Reader:
    """Reads a text from left to right, remembering what its short forms may lean on."""

    def __init__(self, text: str, references: list[Reference]) -> None:
        self.text = text
        self.names = list(act_names(text))
        self.name_at = {name.start: name for name in self.names}
        self.reference_at = {reference.start: reference for reference in references}
        self.spent_names: set[int] = set()
        self.redefined: set[str] = set()
        self.meanings: dict[str, _Source | None] = {}
        self.titles_of_stem: dict[str, set[int]] = {}
        self.last: Citation | None = None
        self.last_source: _Source | Act | None = None
        self.last_name: ActName | None = None
        self.last_id: re.Match[str] | None = None
        for reference in references:
            if reference.names_code and reference.title and not reference.appendix:
                for item in reference.items:
                    self.titles_of_stem.setdefault(stem(item.section), set()).add(reference.title)

    def read(self) -> Iterator[Citation]:
        events: list[tuple[int, Reference | ActName | re.Match[str]]] = [
            *self.reference_at.items(),
            *self.name_at.items(),
            *((match.start(), match) for match in _ID.finditer(self.text)),
        ]
        for _, event in sorted(events, key=lambda pair: pair[0]):
            if isinstance(event, Reference):
                yield from self._reference(event)
            elif isinstance(event, ActName):
                yield from self._name(event)
            else:
                yield from self._id(event)

    def _name(self, name: ActName) -> Iterator[Citation]:
        before, self.last_name = self.last_name, name
        spelling = self.text[name.start : name.end]
        if before and before.act is name.act and _TO_ABBREVIATION.fullmatch(self.text, before.end, name.start):
            self.last_name = before
        elif spelling in self.redefined or _DEFINES.search(self.text, max(name.start - 24, 0), name.start):
            self.redefined.add(spelling)
            self.last_name = None
        elif name.stands_alone and name.act.first and name.start not in self.spent_names:
            # A name that only introduces a numbered citation is part of that citation.
            links = (link.match(self.text, name.end) for link in (_NAME_TO_NUMBER, _TO_PARALLEL))
            if not any(link and link.end() in self.reference_at for link in links):
                yield Citation(section_id(name.act.title, name.act.first), "", name.start, name.end, "name")

    def _id(self, match: re.Match[str]) -> Iterator[Citation]:
        self.last_id = match
        if self.last and not self._follows_directly(match.start()):
            self.last = None
        link = _ID_TO_SECTION.match(self.text, match.end())
        if self.last is None or (link and link.end() in self.reference_at):
            return
        if _ID_TO_PAGE.match(self.text, match.end()):
            self.last = None
        else:
            self.last = replace(self.last, start=match.start(), end=match.end(), form="short")
            yield self.last

    def _follows_directly(self, position: int) -> bool:
        return self.last is not None and not _OTHER_AUTHORITY.search(self.text, self.last.end, position)

    def _reference(self, reference: Reference) -> Iterator[Citation]:
        items = list(reference.items)
        form: Form = "full"
        sources: list[_Source | None]
        act = None
        if reference.foreign:
            sources = [None] * len(items)
        elif reference.title and (reference.names_code or not self._has_other_source(reference)):
            sources = [_Source(reference.title, item.section, reference.appendix) for item in items]
        elif name := self._adjoining_name(reference):
            act = name.act
            sources = [_in_act(act, item) for item in items]
            items[0] = replace(items[0], start=min(name.start, items[0].start))
            items[-1] = replace(items[-1], end=max(name.end, items[-1].end))
        else:
            form = "short"
            sources = [self._short_form(reference, item) for item in items]
            if self.last_id and self._after_id(reference):
                items[0] = replace(items[0], start=self.last_id.start())
                act = self.last_source if isinstance(self.last_source, Act) else None
        self.last = self.last_source = None
        for item, source in zip(items, sources, strict=True):
            if not item.note:
                self.meanings[item.section] = source
            if source:
                section = _cased(source.title, source.section)
                provision = section_id(source.title, section, appendix=source.appendix, note=item.note)
                self.last = Citation(provision, item.subsection, item.start, item.end, form)
                self.last_source = act or source
                yield self.last

    def _adjoining_name(self, reference: Reference) -> ActName | None:
        link = _OF_THE.match(self.text, reference.end)
        if link and (name := self.name_at.get(link.end())):
            self.spent_names.add(name.start)
            return name
        name = self.last_name
        if name and not link and _NAME_TO_NUMBER.fullmatch(self.text, name.end, reference.start):
            # In "Title VII, § 1981 and the ADA" the comma only separates a list.
            is_list = "," in self.text[name.end : reference.start] and not _in_act(name.act, reference.items[0])
            return None if is_list else name
        return None

    def _after_id(self, reference: Reference) -> bool:
        return bool(self.last_id and _ID_TO_SECTION.fullmatch(self.text, self.last_id.end(), reference.start))

    def _short_form(self, reference: Reference, item: Item) -> _Source | None:
        if self._after_id(reference) and self.last and self.last_source:
            if isinstance(self.last_source, Act):
                return _in_act(self.last_source, item)
            return self.meanings.get(item.section) or replace(self.last_source, section=item.section)
        if _OF_THE_ACT.match(self.text, reference.end):
            return self._in_named_act(reference, item)
        if self._has_other_source(reference) or self._has_parallel(reference, item):
            return None
        if item.section in self.meanings:
            return self.meanings[item.section]
        digits = stem(item.section)
        titles = self.titles_of_stem.get(digits, set())
        if len(titles) == 1 and len(digits) >= 3:
            return _Source(min(titles), item.section)
        if item.section in _KNOWN_ALONE and not titles:
            return _Source(_KNOWN_ALONE[item.section], item.section)
        last = self.last_source
        if isinstance(last, _Source) and len(digits) >= 4 and digits[:-2] == stem(last.section)[:-2]:
            return replace(last, section=item.section)
        return self._in_named_act(reference, item) if len(digits) >= 3 else None

    def _in_named_act(self, reference: Reference, item: Item) -> _Source | None:
        name = self.last_name
        if name is None or name.act.same_numbers or reference.start - name.end > 2000:
            return None
        return None if _UNLISTED_ACT.search(self.text, name.end, reference.start) else _in_act(name.act, item)

    def _has_other_source(self, reference: Reference) -> bool:
        if _SOURCE_AFTER.match(self.text, reference.end):
            return True
        before = self.text[max(reference.start - 60, 0) : reference.start]
        listed_with_act = _LEADS_PROSE.search(before) and reference.items[0].section in _KNOWN_ALONE
        return _SOURCE_BEFORE.search(before) is not None and not listed_with_act

    def _has_parallel(self, reference: Reference, item: Item) -> bool:
        """In "§ 301(b), 33 U.S.C. § 1311(b)", the first number is an act's own."""
        link = _TO_PARALLEL.match(self.text, reference.end)
        parallel = self.reference_at.get(link.end()) if link else None
        if parallel is None or not parallel.names_code or item.section in _KNOWN_ALONE:
            return False
        return parallel.items[0].section != item.section and parallel.items[0].path == item.path


def _in_act(act: Act, item: Item) -> _Source | None:
    place = act.locate(item.section)
    return _Source(*place) if place else None


def _cased(title: int, section: str) -> str:
    if title in _MIXED_LETTERS:
        return section
    return section.upper() if title in _CAPITAL_LETTERS else section.lower()
