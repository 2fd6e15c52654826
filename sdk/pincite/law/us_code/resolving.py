"""Decide which section of the Code each reference means. One that stays in doubt is left out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pincite.law.citation import Citation, Form
from pincite.law.labels import read_subsection
from pincite.law.unread import cites_unread_source, names_a_document
from pincite.law.us_code.acts import Act, ActName, act_names
from pincite.law.us_code.ids import section_id
from pincite.law.us_code.numbers import Item, stem
from pincite.law.us_code.references import Reference

# Lawyers write these with no title at all.
_KNOWN_ALONE = {"1981": 42, "1983": 42, "2241": 28, "2254": 28, "2255": 28}
# Titles whose section letters are all capitals (§ 2339A), and those that use both cases. The rest use none.
_CAPITAL_LETTERS = {17, 26, 36, 38}
_MIXED_LETTERS = {18, 28, 31, 44, 46, 49}

_ID = re.compile(r"\b(?:[Ii]d\.|[Ii]bid\b\.?)")
_ID_TO_SECTION = re.compile(r",?\s*(?:at\s+)?(?:(?:subsection|subsec\.|subd\.|paragraph|para\.)\s*(?=\())?")
_ID_TO_PAGE = re.compile(r",?\s*(?:at\b|slip\b|[¶§]|pp?\.|n\.|\d)")
_REPORTER = re.compile(r"\b\d+\s+[A-Z][\w.]{0,12}(?:\s[A-Z][\w.]{0,12}){0,3}\s(?:\dd\s)?\d")
_QUOTED = re.compile(r"“[^“”]*”")
_EDITION = re.compile(r"\s?\([^()]{0,40}\d{4}\)")
# In a table of authorities, the leader and the pages that end an entry.
_TO_PAGES = re.compile(r"[\s.…·_]{1,400}(?:passim|\d{1,3}(?:(?:,\s?|[-–])\d{1,3}){0,40})(?:\s+|$)")
_FARTHEST_ID = 3000
_FARTHEST_ACT_NAME = 2000
# How many characters are read before a section sign for another source's name, and before an abbreviation for its act.
_LONGEST_SOURCE_NAME = 60
_LONGEST_DEFINITION = 24
# A shorter number turns up in too many laws to be told by itself, or by its neighbours.
_FEWEST_DIGITS_TO_TELL = 3
_FEWEST_DIGITS_OF_A_NEIGHBOUR = 4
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
    alternative: str = ""
    """The id of another section that it can mean."""
    labels_spent: int = 0
    """How many of the subsection's labels went into finding the section: APA § 10(e) is 5 U.S.C. § 706."""


def code_citations(text: str, references: list[Reference]) -> list[Citation]:
    """`references` are those of `text`."""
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
        self.after_document = False
        self.cited_in_full: set[str] = set()
        self.last_name: ActName | None = None
        self.last_id: re.Match[str] | None = None
        for reference in references:
            if reference.names_code and reference.title and not reference.appendix:
                for item in reference.items:
                    self.titles_of_stem.setdefault(stem(item.section), set()).add(reference.title)
                    self.cited_in_full.add(section_id(reference.title, item.section))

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
        before = self.last_name
        self.last_name = name
        spelling = self.text[name.start : name.end]
        if before and before.act is name.act and _TO_ABBREVIATION.fullmatch(self.text, before.end, name.start):
            self.last_name = before
        elif spelling in self.redefined or _DEFINES.search(
            self.text, max(name.start - _LONGEST_DEFINITION, 0), name.start
        ):
            self.redefined.add(spelling)
            self.last_name = None
        elif name.stands_alone and name.act.first and name.start not in self.spent_names:
            # A name that only introduces a numbered citation is part of that citation.
            links = (link.match(self.text, name.end) for link in (_NAME_TO_NUMBER, _TO_PARALLEL))
            if not any(link and link.end() in self.reference_at for link in links):
                provision, alternative = self._settled(section_id(name.act.title, name.act.first), name.act.namesake)
                yield Citation(provision, name.act.subsection, name.start, name.end, "name", alternative)

    def _id(self, match: re.Match[str]) -> Iterator[Citation]:
        self.last_id = match
        between = self._since_last(match.start())
        if self.last is None or between is None or cites_unread_source(between) or _REPORTER.search(between):
            self.last = None
            return
        self.after_document = names_a_document(between)
        link = _ID_TO_SECTION.match(self.text, match.end())
        following = link.end() if link else match.end()
        if following in self.reference_at:
            return
        if labels := self._labels_after_id(match.end(), following, self.last):
            subsection, end = labels
            self.last = replace(self.last, subsection=subsection, start=match.start(), end=end, form="short")
            yield self.last
        elif _ID_TO_PAGE.match(self.text, match.end()):
            self.last = None
        else:
            self.last = replace(self.last, start=match.start(), end=match.end(), form="short")
            yield self.last

    def _since_last(self, position: int) -> str | None:
        """The writer's own words since the last citation, or None if it is too far back."""
        if self.last is None or position - self.last.end > _FARTHEST_ID:
            return None
        edition = _EDITION.match(self.text, self.last.end, position)
        return _QUOTED.sub("", self.text[edition.end() if edition else self.last.end : position])

    def _labels_after_id(self, id_end: int, position: int, last: Citation) -> tuple[str, int] | None:
        """As in "Id. at (z)". In "Id. (2) The second reason", the label numbers the next sentence."""
        labels = read_subsection(self.text, position, last.subsection)
        if labels is None or self.after_document:
            return None
        has_link = any(character.isalpha() for character in self.text[id_end:position])
        opens_sentence = self.text[labels[1] : labels[1] + 2].strip().isalpha()
        return labels if has_link or not opens_sentence else None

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
            sources = [self._in_act(act, item) for item in items]
            items[0] = replace(items[0], start=min(name.start, items[0].start))
            items[-1] = replace(items[-1], end=max(name.end, items[-1].end))
        else:
            form = "short"
            sources = [self._short_form(reference, item) for item in items]
            if self.last_id and self._after_id(reference):
                items[0] = replace(items[0], start=self.last_id.start())
                act = self.last_source if isinstance(self.last_source, Act) else None
        self.last = None
        self.last_source = None
        for item, source in zip(items, sources, strict=True):
            if not item.note:
                self.meanings[item.section] = None if source and source.labels_spent else source
            if source:
                section = _cased(source.title, source.section)
                provision = section_id(source.title, section, appendix=source.appendix, note=item.note)
                subsection = replace(item, path=item.path[source.labels_spent :]).subsection
                self.last = Citation(provision, subsection, item.start, item.end, form, source.alternative)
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
            is_list = "," in self.text[name.end : reference.start] and not self._in_act(name.act, reference.items[0])
            return None if is_list else name
        return None

    def _after_id(self, reference: Reference) -> bool:
        return bool(self.last_id and _ID_TO_SECTION.fullmatch(self.text, self.last_id.end(), reference.start))

    def _short_form(self, reference: Reference, item: Item) -> _Source | None:
        if self._after_id(reference) and self.last and self.last_source:
            if isinstance(self.last_source, Act):
                return None if self.after_document else self._in_act(self.last_source, item)
            if known := self.meanings.get(item.section):
                return known
            # After words about "the Agreement", only a neighbouring number is still the statute's.
            if self.after_document and not _is_near(item.section, self.last_source.section):
                return None
            return _Source(self.last_source.title, item.section, self.last_source.appendix)
        if _OF_THE_ACT.match(self.text, reference.end):
            return self._in_named_act(reference, item)
        if self._has_other_source(reference) or self._has_parallel(reference, item):
            return None
        if heading := self._table_heading(reference):
            return _Source(heading.title, item.section, heading.appendix)
        if item.section in self.meanings:
            return self.meanings[item.section]
        digits = stem(item.section)
        titles = self.titles_of_stem.get(digits, set())
        if len(titles) == 1 and len(digits) >= _FEWEST_DIGITS_TO_TELL:
            return _Source(min(titles), item.section)
        if item.section in _KNOWN_ALONE and not titles:
            return _Source(_KNOWN_ALONE[item.section], item.section)
        last = self.last_source
        if (
            isinstance(last, _Source)
            and len(digits) >= _FEWEST_DIGITS_OF_A_NEIGHBOUR
            and _is_near(item.section, last.section)
        ):
            return _Source(last.title, item.section, last.appendix)
        return self._in_named_act(reference, item) if len(digits) >= _FEWEST_DIGITS_TO_TELL else None

    def _table_heading(self, reference: Reference) -> _Source | None:
        """A table of authorities may give a title once, and then its sections in order, each with its pages."""
        above = self.last_source
        if self.last is None or not isinstance(above, _Source):
            return None
        follows_entry = _TO_PAGES.fullmatch(self.text, self.last.end, reference.start)
        if not follows_entry or not _TO_PAGES.match(self.text, reference.end):
            return None
        # Under "29 U.S.C. § 1001 et seq." the numbers may be the act's.
        is_whole_act = "seq" in self.text[self.last.start : self.last.end]
        is_in_order = int(stem(reference.items[0].section)) >= int(stem(above.section))
        return above if is_in_order and not is_whole_act else None

    def _in_named_act(self, reference: Reference, item: Item) -> _Source | None:
        name = self.last_name
        if name is None or name.act.same_numbers or reference.start - name.end > _FARTHEST_ACT_NAME:
            return None
        return None if _UNLISTED_ACT.search(self.text, name.end, reference.start) else self._in_act(name.act, item)

    def _in_act(self, act: Act, item: Item) -> _Source | None:
        place = act.locate(item.section, item.path)
        if place is None:
            return None
        if not place.alternative:
            return _Source(place.title, place.section, labels_spent=place.labels_spent)
        likelier = section_id(place.title, place.section)
        meant, alternative = self._settled(likelier, section_id(place.title, place.alternative))
        return _Source(place.title, place.section if meant == likelier else place.alternative, alternative=alternative)

    def _settled(self, likelier: str, alternative: str) -> tuple[str, str]:
        """A provision and its alternative. A text that cites just one of the two by its Code number means that one."""
        cited = [provision for provision in (likelier, alternative) if provision in self.cited_in_full]
        return (cited[0], "") if len(cited) == 1 else (likelier, alternative)

    def _has_other_source(self, reference: Reference) -> bool:
        if _SOURCE_AFTER.match(self.text, reference.end):
            return True
        before = self.text[max(reference.start - _LONGEST_SOURCE_NAME, 0) : reference.start]
        listed_with_act = _LEADS_PROSE.search(before) and reference.items[0].section in _KNOWN_ALONE
        return _SOURCE_BEFORE.search(before) is not None and not listed_with_act

    def _has_parallel(self, reference: Reference, item: Item) -> bool:
        """In "§ 301(b), 33 U.S.C. § 1311(b)", the first number is an act's own."""
        link = _TO_PARALLEL.match(self.text, reference.end)
        parallel = self.reference_at.get(link.end()) if link else None
        if parallel is None or not parallel.names_code or item.section in _KNOWN_ALONE:
            return False
        return parallel.items[0].section != item.section and parallel.items[0].path == item.path


def _is_near(section: str, other: str) -> bool:
    """Whether both are in one hundred, as the sections of one chapter usually are."""
    hundreds = stem(section)[:-2]
    return bool(hundreds) and hundreds == stem(other)[:-2]


def _cased(title: int, section: str) -> str:
    if title in _MIXED_LETTERS:
        return section
    return section.upper() if title in _CAPITAL_LETTERS else section.lower()
