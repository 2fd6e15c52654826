"""Every place where a document points at an authority, with short forms led back to their full citations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from pincite.checking.brief import Brief
from pincite.checking.findings import AuthorityKind
from pincite.citations import find_citations
from pincite.citations.bluebook import report_key
from pincite.citations.case_names import name_before
from pincite.citations.cases import Found, read_cases
from pincite.citations.citation import is_convention
from pincite.citations.others import other_authorities
from pincite.citations.references import references

_Kind = AuthorityKind | Literal["record"]

_ID = re.compile(r"\b(?:[Ii]d\.|[Ii]bid\b\.?)(?P<pin>,? ?at \*?\d+(?: ?[-–] ?\d+)?| ?¶¶? ?\d+)?")
# Signs of a citation that no reader recognised. An "Id." after one may mean it.
_OTHER_SOURCE = re.compile(r" v\. |\bat \*?\d|¶|\b[A-Z][a-z]*\. \d|\(\d{4}\)| ed\. |\b[A-Z]{1,4} ?\d|\.\)")
_QUOTING = re.compile(r"\((?:quoting|citing|construing|interpreting|discussing)[^()]*$")
_PROSE_BEFORE = re.compile(r"(?<!\bsee)(?<!\balso)(?<=[a-z]) $")
_FARTHEST_ID = 3000


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    kind: _Kind
    key: str
    """A provision's id, a case's reporter citation, or the words as written."""
    form: Literal["full", "short", "name", "id"] = "full"
    """An "id" repeats a citation and only says where a quotation is from."""
    subsection: str = ""
    name: str = ""
    court: str = ""
    year: int | None = None
    parallel: tuple[str, ...] = ()
    doubtful: bool = False
    """An "Id." after a statute that was only spoken of may well mean the case cited before it."""


def find_mentions(brief: Brief) -> list[Mention]:
    text = brief.text
    taken = bytearray(len(text))
    mentions = []
    # Where two readings overlap, the earlier reader is the surer.
    for mention in (*_provisions(text), *_cases(brief), *_unresolved(text), *_ids(text)):
        # The words taken for a case's name may reach back into the citation before it.
        clear_from = taken.rfind(1, mention.start, mention.end) + 1
        if mention.kind == "case" and mention.start < clear_from <= mention.start + len(mention.name):
            mention = replace(mention, start=clear_from)
        if not any(taken[mention.start : mention.end]):
            taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
            mentions.append(mention)
    mentions.sort(key=lambda mention: mention.start)
    return list(_with_ids_resolved(_with_parallels_joined(mentions, text), brief))


def _provisions(text: str) -> Iterator[Mention]:
    for found in find_citations(text):
        if not _ID.fullmatch(text, found.start, found.end):
            kind: AuthorityKind = "convention" if is_convention(found.provision) else "statute"
            yield Mention(found.start, found.end, kind, found.provision, found.form, found.subsection)


def _cases(brief: Brief) -> Iterator[Mention]:
    text = brief.text
    found = [
        replace(item, start=start + item.start, end=start + item.end)
        for start, end in brief.paragraphs
        for item in read_cases(text[start:end])
    ]
    full = [
        Mention(item.start, item.end, "case", item.citation, name=item.name, court=item.court, year=item.year)
        for item in found
        if item.form == "full"
    ]
    yield from full
    known = _KnownCases(_with_parallels_joined(full, text))
    yield from (known.short_form(item, text) for item in found if item.form in ("short", "supra"))
    for kind, start, end in other_authorities(text):
        begins, name = (name_before(text, start) if kind == "case" else None) or (start, "")
        yield Mention(begins, end, kind, text[start:end], name=name)
    for item in found:
        if item.form in ("law", "journal"):
            is_federal = item.form == "journal" or re.search(r"U\.? ?S\.? ?C|Pub\. ?L|^\d+ Stat", item.citation)
            yield Mention(item.start, item.end, "other" if is_federal else "state law", item.citation)


def _with_parallels_joined(mentions: Iterable[Mention], text: str) -> list[Mention]:
    """In "436 U.S., at 690, 98 S. Ct. 2018" the second citation is the same case's."""
    joined: list[Mention] = []
    for mention in mentions:
        last = joined[-1] if joined else None
        if last and _is_parallel(last, mention, text):
            if last.kind != "case" or not report_key(last.key):
                last = replace(last, kind="case", key=mention.key)
            parallel = tuple(dict.fromkeys((*last.parallel, mention.key)))
            court, year = last.court or mention.court, last.year or mention.year
            joined[-1] = replace(last, end=mention.end, parallel=parallel, court=court, year=year)
        else:
            joined.append(mention)
    return joined


def _is_parallel(last: Mention, mention: Mention, text: str) -> bool:
    follows = text[last.end - 1] != ")" and text[last.end : mention.start].strip() in (",", "[")
    return follows and mention.kind == "case" and not mention.name and (last.kind == "case" or last.form == "id")


class _KnownCases:
    def __init__(self, full: list[Mention]) -> None:
        self._by_volume: dict[str, dict[int, Mention]] = defaultdict(dict)
        self._by_word: dict[str, dict[str, Mention]] = defaultdict(dict)
        for mention in sorted(full, key=lambda mention: not mention.name):
            for citation in (mention.key, *mention.parallel):
                volume, _, page = citation.rpartition(" ")
                if page.isdecimal():
                    self._by_volume[volume].setdefault(int(page), mention)
            for word in _name_words(mention.name):
                self._by_word[word].setdefault(mention.key, mention)

    def short_form(self, item: Found, text: str) -> Mention:
        matches = self._in_volume(item) if item.form == "short" else self._named(item.name)
        if len(matches) == 1:
            return replace(matches[0], start=item.start, end=item.end, form="short")
        kind: _Kind = "case" if item.form == "short" else "other" if item.name else "record"
        return Mention(item.start, item.end, kind, text[item.start : item.end], "short")

    def _in_volume(self, item: Found) -> list[Mention]:
        """The pin falls in the last case that starts at or before it, unless the name says otherwise."""
        cases = self._by_volume.get(item.citation, {})
        earlier = [cases[page] for page in sorted(cases, reverse=True) if page <= (item.page or 0)]
        named = [case for case in cases.values() if _name_words(case.name) & _name_words(item.name)]
        return named if len(named) == 1 else earlier[:1] if named or not item.name or item.name.isupper() else []

    def _named(self, name: str) -> list[Mention]:
        """The cases that have every word of the name that any case has."""
        holding = [self._by_word[word] for word in sorted(_name_words(name)) if word in self._by_word]
        return [case for key, case in holding[0].items() if all(key in own for own in holding)] if holding else []


def _name_words(name: str) -> set[str]:
    return set(re.findall(r"\w{2,}", name.lower())) - {"in", "re", "of", "inc", "co", "corp", "united", "states", "the"}


def _unresolved(text: str) -> Iterator[Mention]:
    """A section number whose law could not be told must still be counted as not checked."""
    for reference in references(text):
        yield Mention(reference.start, reference.end, "other", text[reference.start : reference.end], "short")


def _ids(text: str) -> Iterator[Mention]:
    for match in _ID.finditer(text):
        yield Mention(*match.span(), "record", match[0], "id")


def _with_ids_resolved(mentions: list[Mention], brief: Brief) -> Iterator[Mention]:
    text = brief.text
    last: Mention | None = None
    since = 0
    for mention in mentions:
        between = text[max(since, mention.start - _FARTHEST_ID) : mention.start]
        if mention.form == "id" and last and _can_repeat(mention, last, between, brief):
            # One that gives a parallel citation says for itself which case it means.
            same = not mention.parallel or mention.key in (last.key, *last.parallel)
            # In a new footnote, it may mean the last note's citation or the text's.
            doubtful = last.doubtful or brief.note_at(last.start) != brief.note_at(mention.start)
            if same:
                mention = replace(last, start=mention.start, end=mention.end, form="id", doubtful=doubtful)
        # "Id." passes over what a parenthetical or a quotation cites, and over a law's bare name.
        before = text[max(mention.start - 600, 0) : mention.start]
        quoted = before.rfind("“") > before.rfind("”")
        if not (mention.form == "name" or mention.key.endswith("Amendment") or quoted or _QUOTING.search(before)):
            in_prose = mention.kind != "case" and mention.form != "id" and _PROSE_BEFORE.search(before[-12:])
            last = replace(mention, doubtful=True) if in_prose else mention
        since = mention.end
        yield mention


def _can_repeat(id_: Mention, last: Mention, between: str, brief: Brief) -> bool:
    if len(between) == _FARTHEST_ID or _OTHER_SOURCE.search(re.sub(r"“[^“”]*”", "", between)):
        return False
    # A statute has no pages, so "Id. at 5" points at something that was not recognised.
    has_page = id_.end - id_.start > len("Ibid.")
    return bool(brief.note_at(last.start)) == bool(brief.note_at(id_.start)) and (last.kind == "case" or not has_page)
