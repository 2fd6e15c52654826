"""Citations of the Code of Federal Regulations: "29 C.F.R. § 825.220(c)", "29 CFR part 825" and "§ 825.220"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pincite.law.cfr.ids import SECTION_ID, part_id, section_id
from pincite.law.citation import Citation, Form
from pincite.law.lists import Item, read_list
from pincite.law.subdivisions import label_of
from pincite.law.surroundings import before, follows_a_name

_DASH = r"[-\u2010-\u2013\u2212]"
# A reporter's page number may fall anywhere in a citation.
_GAP = r"\s*(?:\*\d{1,5}\s+)?"
_CODE = r"[Cc](?<![A-Za-z].)(?:\.?\s?[Ff]\.?\s?[Rr](?![A-Za-z])\.?|ode\s+of\s+Fed(?:eral|\.)\s*Reg(?:ulations|s?\.))"
_MARK = r"(?:(?P<plural>§\s?§|(?i:sections|secs\.))|§|(?i:section|sec\b\.?))"
_CODE_NAME = re.compile(_CODE)
_TITLE = re.compile(rf"(?:\b(?i:title)\s+)?(?<![\w§$*])(?P<title>[1-9]\d?),?{_GAP}(?:of\s+the\s+)?$")
_TO_NUMBER = re.compile(
    rf",?{_GAP}(?P<appendix>(?i:app)\.,?\s*)?(?:at\s+)?"
    rf"(?:{_MARK}|(?P<parts>(?i:parts|pts\.))|(?P<part>(?i:part|pt\b\.?))|[$¶'’]{{1,2}}|ss?\b\.?)?{_GAP}(?=\d)"
)
# Some titles go by names of their own.
_NAMED_TITLE = re.compile(
    rf"(?:(?P<treasury>Treas(?:\.|ury)\s*Reg(?:ulations?|s?\b\.?))|FAR(?<![A-Za-z]FAR)|DFARS),?\s*{_MARK}?\s*(?=\d)"
)
_PROPOSED = re.compile(r"\b(?i:prop\.|proposed)\s*$")
_TREASURY_TITLE = 26
_ACQUISITION_TITLE = 48
# Title 3 is cited by page.
_PRESIDENTS_TITLE = 3
_SHORT = re.compile(
    rf"(?:§|[Ss](?<![A-Za-z].)ec)(?:(?<=§)(?P<signs>\s?§)?|tion(?P<words>s)?|\.){_GAP}(?=\d+[a-z]?(?:-\d+)?\.\d)"
)
_OF_TITLE = re.compile(rf",?\s+of\s+(?:(?i:title)\s+)?(?P<title>[1-9]\d?),?\s+(?:of\s+the\s+)?{_CODE}(?!,?\s*[§\d])")
_OTHER_AFTER = re.compile(r",?\s+of\s+(?!the\s+(?:\w+\s+)?(?:[Rr]egulations?|[Rr]ules)\b)")
_REGULATION_BEFORE = re.compile(r"\bReg(?:ulations?|s?\.)\s*$")
# "825.220", "240.10b-5", "60-1.4", and "1.401(k)-1", whose labels are part of its number.
_STEM = rf"\d{{1,4}}[a-z]?(?:{_DASH}\d{{1,3}})?\.\d{{1,6}}(?:[A-Za-z]{{1,3}}\d{{0,2}}(?![a-z]))?"
_SECTION = re.compile(rf"{_STEM}(?:(?:\(\w{{1,3}}\)){{0,4}}{_DASH}\d{{1,4}}[A-Za-z]{{0,2}}(?!\w|\.\d))*(?!\d)")
_SECTION_WITHOUT_DASH = re.compile(_STEM)
_PART = re.compile(r"\d{1,4}[a-z]?(?!\w|\.\d)")
_PART_WITH_DASH = re.compile(r"\d{1,4}(?:-\d{1,3})?(?!\w|\.\d)")
# In the other titles, "§§ 404.1520-29" is a range.
_TITLES_WITH_DASHES = {17, 26, 29, 33, 41, 43, 46, 48}
_TITLE_WITH_DASHED_PARTS = 41
_APPENDIX = re.compile(
    r"(?:,?\s+(?i:subpart|subpt\.)\s*[A-Z]+)?,?\s+\(?(?i:app(?:endix|x)?\b\.?|supp(?:\.|lement)\s+I\b)"
    r"(?:\s+[A-Z\d]{1,3}\b(?!\.\d))?(?:,?\s*(?:at\s+)?§§?\s*\d[\w.]*\w(?:\(\w{1,4}\))*)?"
)
# "Section 3.2" could be a contract's. A number of this many digits, in a part that the text cites, hardly is.
_TELLING_DIGITS = 4


def regulation_citations(text: str) -> list[Citation]:
    """Return the regulations that the text cites. A short form whose title cannot be told is left out."""
    full = [*_after_code_name(text), *_after_named_title(text)]
    read = {position for citation in full for position in range(citation.start, citation.end)}
    titles_of_part: dict[str, set[int]] = {}
    for citation in full:
        title, _, _, number, *_ = citation.provision.split()
        titles_of_part.setdefault(re.split(r"[.,]", number)[0], set()).add(int(title))
    cited = {citation.provision for citation in full}

    short: list[Citation] = []
    for mark in _SHORT.finditer(text):
        if mark.start() not in read:
            short += _short_forms(text, mark, titles_of_part, cited)
    return full + short


def after_id(text: str, position: int, last: Citation) -> Citation | None:
    """Read the section in "Id. § 825.220", which is in the title of the citation before."""
    mark = _SHORT.match(text, position)
    earlier = SECTION_ID.fullmatch(last.provision)
    if mark is None or earlier is None:
        return None
    title = int(earlier["title"])
    items = _sections(text, mark.end(), title, plural=False)
    return next(_citations(text, title, items[:1], position, "short"), None)


def _after_code_name(text: str) -> Iterator[Citation]:
    for name in _CODE_NAME.finditer(text):
        leading = before(text, name.start(), _TITLE)
        link = _TO_NUMBER.match(text, name.end())
        if leading is None or link is None:
            continue
        title = int(leading["title"])
        is_plural = bool(link["plural"] or link["parts"])
        if items := _sections(text, link.end(), title, plural=is_plural):
            yield from _citations(text, title, items, leading.start(), "full", in_appendix=bool(link["appendix"]))
        elif title != _PRESIDENTS_TITLE or link["part"]:
            number = _PART_WITH_DASH if title == _TITLE_WITH_DASHED_PARTS else _PART
            items = read_list(text, link.end(), number, plural=is_plural)
            yield from _citations(text, title, _parts(items, is_plural), leading.start(), "full")


def _after_named_title(text: str) -> Iterator[Citation]:
    for name in _NAMED_TITLE.finditer(text):
        if not before(text, name.start(), _PROPOSED):
            title = _TREASURY_TITLE if name["treasury"] else _ACQUISITION_TITLE
            items = _sections(text, name.end(), title, plural=name["plural"] is not None)
            yield from _citations(text, title, items, name.start(), "full")


def _short_forms(
    text: str, mark: re.Match[str], titles_of_part: dict[str, set[int]], cited: set[str]
) -> Iterator[Citation]:
    is_plural = bool(mark["signs"] or mark["words"])
    first = _SECTION_WITHOUT_DASH.match(text, mark.end())
    if first is None:
        return
    items = read_list(text, mark.end(), _SECTION, plural=is_plural)
    if items and (of_title := _OF_TITLE.match(text, items[-1].end)):
        items[-1] = replace(items[-1], end=of_title.end())
        yield from _citations(text, int(of_title["title"]), items, mark.start(), "full")
        return

    titles = titles_of_part.get(first[0].partition(".")[0], set())
    if len(titles) != 1:
        return
    [title] = titles
    items = _sections(text, mark.end(), title, plural=is_plural)
    is_another_laws = follows_a_name(text, mark.start()) and not before(text, mark.start(), _REGULATION_BEFORE)
    if not items or is_another_laws or _OTHER_AFTER.match(text, items[-1].end):
        return
    is_telling = sum(character.isdigit() for character in items[0].number) >= _TELLING_DIGITS
    if is_telling or section_id(title, _number(items[0])) in cited:
        yield from _citations(text, title, items, mark.start(), "short")


def _sections(text: str, position: int, title: int, *, plural: bool) -> list[Item]:
    is_dash_a_range = plural and title not in _TITLES_WITH_DASHES
    return read_list(text, position, _SECTION_WITHOUT_DASH if is_dash_a_range else _SECTION, plural=plural)


def _parts(items: list[Item], is_plural: bool) -> list[Item]:
    """The end of a range such as "155-58" is shortened, and is left out."""
    if not is_plural:
        return items[:1]
    return [item for item in items if len(item.number) >= len(items[0].number)]


def _citations(
    text: str, title: int, items: list[Item], start: int, form: Form, *, in_appendix: bool = False
) -> Iterator[Citation]:
    for item in items:
        begins = start if item is items[0] else item.start
        part, stop, _ = _number(item).partition(".")
        appendix = _APPENDIX.match(text, item.end)
        if appendix or in_appendix:
            end = appendix.end() if appendix else item.end
            yield Citation(part_id(title, part, appendix=True), "", begins, end, form)
        elif stop:
            yield Citation(section_id(title, _number(item)), label_of(item.path), begins, item.end, form)
        else:
            yield Citation(part_id(title, part), "", begins, item.end, form)


def _number(item: Item) -> str:
    return re.sub(_DASH, "-", item.number)
