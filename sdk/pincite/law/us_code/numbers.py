"""What follows a section sign: numbers, subsections, lists and ranges."""

import re
from dataclasses import dataclass, replace
from string import ascii_lowercase

from pincite.law.labels import PROSE, read_labels, read_sibling

DASH = r"[-\u2010-\u2015\u2212]"
MARK = r"(?:§(?:\s?§)?|\b(?i:(?:sub)?sections?|secs?\b\.?))"

# New York's style, "§ 1332 [a] [1]". It opens with a letter: "[1]" alone is a footnote's call, and "[a] suit" a word.
_IN_SQUARE_BRACKETS = re.compile(
    r"\s?\[[a-z]\](?:\s?\[(?:\d{1,2}|[A-Za-z]|[ivx]{2,5})\])*(?![A-Za-z]|(?<=\w\s\[.\])\s[a-z])"
)
# A section's letters are one letter, repeated: "1692e", "300gg".
_SUFFIX = "|".join(f"{letter}{{1,4}}" for letter in ascii_lowercase)
# Text from a PDF may lose the space after a number.
_RUN_ON_WORD = r"(?:and|or|of|is|to|in|the|for|et|claims?|actions?)\b"
_NUMBER = re.compile(rf"(\d{{1,6}})((?i:{_SUFFIX})?)(?:(?![A-Za-z\d])|(?<=\d)(?={_RUN_ON_WORD}))")
# An em dash or a spaced dash is usually punctuation, so only a tight dash joins a number to its tail.
_TAIL = re.compile(r"[-\u2010-\u2013\u2212]\s?")
_RANGE = re.compile(rf"\s?{DASH}{{1,2}}\s?|\s(?:to|through)\s", re.IGNORECASE)
_AND = re.compile(r"\s*,\s*(?:(?:and|or|&)\s+)?|\s+(?:and/or|and|or)\s+|\s*&\s*", re.IGNORECASE)
_OWN_MARK = re.compile(rf"{MARK}\s*")
_ASIDE = re.compile(r"\s\([^()]{4,80}\)(?=,|\s+and\b)")
# A statutory note, but not the verb ("note that") or a footnote ("note 12").
_NOTE = re.compile(r",?\s+note\b(?!\s+(?:that|\d{1,3}\b(?!\s+[A-Z])|also|the|how|too)\b)|\s\(note\)")
_ET_SEQ = re.compile(r",?\s*et\.?\s*seq\b\.?", re.IGNORECASE)
# A number before a reporter, a code, a month or a unit starts something else.
_OTHER_NUMBER = re.compile(
    r"\s+(?:[A-Z][A-Za-z]{0,9}\.|(?!(?:AND|OR|TO|IS|ARE|DO|NOT|FAIL|BAR|APPLY|MUST)\b)[A-Z]{2,5}\b"
    r"|(?i:u\.?\s?s\.?\s?c|c\.?f\.?r)|United\s+States\s+Code"
    r"|(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber"
    r"|(?:day|week|month|year|hour|dollar|count|time|other)s?\b|percent|more\b)|,\d{3}\b(?![,(])|[.:/]\d|%"
)
_STEMS_THAT_LOOK_LIKE_RANGES = {"5714"}  # 42 U.S.C. § 5714-21 is one section
_OF_SOMETHING = re.compile(r"\s+of\s")


@dataclass(frozen=True)
class Item:
    """One section of a list, with the labels of its subsection."""

    section: str
    path: tuple[str, ...]
    start: int
    end: int
    note: bool = False

    @property
    def subsection(self) -> str:
        """Its labels as they are cited, such as "(a)(2)", or an empty string."""
        return "".join(f"({label})" for label in self.path)


def read_items(text: str, position: int, *, plural: bool) -> list[Item]:
    """The list that starts at `position`. A range gives its two ends: the numbers between may not exist."""
    first = _section(text, position, plural)
    if first is None:
        return []
    items = [first]
    while following := _range_end(text, items[-1], plural) or _list_item(text, items[-1], plural):
        items.append(following)
    return items


def is_section_number(number: str) -> bool:
    """Whether it has the shape of a section's number, or of the part of one after a dash."""
    return _NUMBER.match(number) is not None


def stem(section: str) -> str:
    """The digits that a section's number begins with: "2000" for "2000e-2"."""
    return re.split(r"\D", section, maxsplit=1)[0]


def _section(text: str, start: int, plural: bool) -> Item | None:
    number = _NUMBER.match(text, start)
    if number is None:
        return None
    section = number[0]
    end = number.end()
    dash = _TAIL.match(text, end)
    tail = dash and _NUMBER.match(text, dash.end())
    if tail and _is_one_section(number, tail, plural):
        section = f"{section}-{tail[0]}"
        end = tail.end()
    path, end = read_labels(text, end)
    if not path and (bracketed := _IN_SQUARE_BRACKETS.match(text, end)):
        path = tuple(re.findall(r"\w+", bracketed[0]))
        end = bracketed.end()
    note = _NOTE.match(text, end)
    ending = note or _ET_SEQ.match(text, end)
    return Item(section, path, start, ending.end() if ending else end, note is not None)


def _is_one_section(number: re.Match[str], tail: re.Match[str], plural: bool) -> bool:
    """Tell § 2000e-3 and § 343-1 from §§ 2201-2202, §§ 2201-02 and §§ 1692a-1692p."""
    digits, letters = number.groups()
    tail_digits, tail_letters = tail.groups()
    if int(tail_digits) >= int(digits):
        if int(tail_digits) == int(digits) and not tail_letters:
            return True
        return bool(letters) and not plural and int(tail_digits) > int(digits) and int(digits) < 100
    if letters or digits in _STEMS_THAT_LOOK_LIKE_RANGES:
        return True
    shortened = int(_unabridged(tail_digits, digits)) > int(digits)
    if len(tail_digits) == 1:
        return not (shortened and plural) or tail.string.startswith("(", tail.end())
    return not shortened or (not plural and digits.endswith("00"))


def _unabridged(digits: str, first: str) -> str:
    return first[: max(len(first) - len(digits), 0)] + digits


def _range_end(text: str, last: Item, plural: bool) -> Item | None:
    link = _RANGE.match(text, last.end)
    if link is None:
        return None
    if sibling := _sibling(text, link.end(), last):
        return sibling
    if tail := _tail_only(text, link.end(), last):
        return tail
    item = _section(text, link.end(), plural)
    if item is None or _OTHER_NUMBER.match(text, item.end):
        return None
    tight = _TAIL.fullmatch(link[0]) is not None
    section = item.section
    if tight:
        section = _unabridged(stem(section), stem(last.section)) + section[len(stem(section)) :]
    same_size = len(stem(section)) == len(stem(last.section))
    if int(stem(section)) < int(stem(last.section)) or not (plural or tight or same_size):
        return None
    return replace(item, section=section)


def _tail_only(text: str, position: int, last: Item) -> Item | None:
    """The end of "§§ 2000e-2 to -5"."""
    dash = _TAIL.match(text, position)
    item = _section(text, dash.end(), plural=False) if dash else None
    if item is None or last.section.isdigit():
        return None
    return replace(item, section=f"{last.section.split('-')[0]}-{item.section}", start=position)


def _list_item(text: str, last: Item, plural: bool) -> Item | None:
    aside = _ASIDE.match(text, last.end) if plural else None
    link = _AND.match(text, aside.end() if aside else last.end)
    if link is None:
        return None
    if short := _sibling(text, link.end(), last) or _tail_only(text, link.end(), last):
        return short
    mark = _OWN_MARK.match(text, link.end())
    item = _section(text, mark.end() if mark else link.end(), plural)
    if item is None or _OTHER_NUMBER.match(text, item.end):
        return None
    digits = stem(item.section)
    last_digits = stem(last.section)
    alike = len(digits) == len(last_digits) and digits[0] == last_digits[0]
    if mark:
        # "§ 1331 and § 1343" share a title; in "§ 1331 and § 301 of the Act" the second has its own source.
        shares = (alike or "§" in mark[0]) and not _OF_SOMETHING.match(text, item.end)
        return replace(item, start=mark.start()) if shares and len(digits) >= len(last_digits) - 1 else None
    plain_number = item.section.isdigit() and not item.path
    if plain_number and not alike and not plural and PROSE.match(text, item.end):
        return None
    return item


def _sibling(text: str, position: int, last: Item) -> Item | None:
    """In "§ 523(a)(2), (4)", (4) replaces the deepest subdivision of its own kind."""
    sibling = read_sibling(text, position, last.path)
    if sibling is None:
        return None
    path, end = sibling
    return Item(last.section, path, position, end)
