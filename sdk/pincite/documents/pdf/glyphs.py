"""Recover ligatures, such as "ffi", that a font draws but does not map to letters.

One glyph is one ligature throughout its font. So every word that holds the glyph votes for the ligatures that
would make a common word of it, and a clear winner is put into all of them. Other glyphs become U+FFFD.
"""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from pincite.documents.pdf.page import Line, Page, Word

UNKNOWN = "\ufffd"

# A stand-in is the glyph's code, moved into the last private-use plane.
_FIRST_STAND_IN = 0x100000
_STAND_IN = re.compile("[\U00100000-\U0010ffff]")
_LONGEST_STEM = 12
_WINNING_RATIO = 3

# Parts of common words. The last five ligatures are those of Calibri and its like.
_STEMS = {
    "ffi": "offic suffic diffic affirm effici effica affida affili affix traffic staffing",
    "ffl": "afflict affluen effluen baffl shuffl scuffl muffl offline",
    "ff": "differ effect effort plaintiff offen offer offset affect affair afford suffer staff sheriff tariff cutoff",
    "fi": "first find specific benefi signific filed filing final defin financ fiduc confin confirm confid ified "
    "ifies ificat satisfie field fifth fifty fifteen figur fixed profit defici fired firearm fiscal fulfil",
    "fl": "conflict reflect influen inflat inflict flexib floor flood briefly chiefly superflu flight flagran flaw",
    "ti": "ation ction ition otion ution ntion ption estion ative ctive justic constit partic parties ential antial "
    "entitl contin petit litig until ntiff time",
    "tti": "mitting setting sitting putting getting letting cutting abetting attitud",
    "tt": "matter attorn mitted mittee written better latter letter little settle pattern attempt attach attack atten",
    "ft": "after often theft draft shift softw aircraft fifth fifty fifteen",
    "tf": "ectful factfind ightfor ightful doubtful portfol tortfeas platform",
}

_Glyph = tuple[str, str]
"""A font's name and a stand-in."""


def stand_in_for(character: str) -> str:
    """What holds an unknown glyph's place until the whole document has been read."""
    return chr(_FIRST_STAND_IN + ord(character) % 0x10000)


def with_ligatures(pages: list[Page]) -> list[Page]:
    """The pages with no stand-in left in their lines."""
    words = (word for page in pages for line in page.lines for word in line.words)
    votes: dict[_Glyph, Counter[str]] = defaultdict(Counter)
    for word in words:
        for match in _STAND_IN.finditer(word.text):
            votes[word.font, match[0]].update(_fitting_ligatures(word.text, match.start()))
    ligatures = {glyph: _winner(counts) for glyph, counts in votes.items()}
    return [
        replace(
            page,
            lines=[_spelt_line(line, ligatures) for line in page.lines],
            turned_lines=[_spelt_line(line, ligatures) for line in page.turned_lines],
        )
        for page in pages
    ]


def _index_of_stems() -> dict[tuple[str, str], list[tuple[str, str, str]]]:
    """Each ligature with what stands before and after it in a stem, under the letters next to it."""
    index = defaultdict(list)
    for ligature, stems in _STEMS.items():
        for stem in stems.split():
            before, _, after = stem.partition(ligature)
            index[before[-1:], after[:1]].append((ligature, before, after))
    return dict(index)


_STEMS_BY_NEIGHBOURS = _index_of_stems()


def _fitting_ligatures(text: str, place: int) -> set[str]:
    head = text[max(place - _LONGEST_STEM, 0) : place].lower()
    tail = text[place + 1 : place + _LONGEST_STEM].lower()
    # A stem that opens with its ligature, such as "find", must also open the word: "behind" is no evidence.
    letter_before = head[-1:] if head[-1:].isalpha() else ""
    stems = _STEMS_BY_NEIGHBOURS.get((letter_before, tail[:1]), []) + _STEMS_BY_NEIGHBOURS.get((letter_before, ""), [])
    return {ligature for ligature, before, after in stems if head.endswith(before) and tail.startswith(after)}


def _winner(votes: Counter[str]) -> str:
    if not votes:
        return UNKNOWN
    ligature, count = votes.most_common(1)[0]
    against = votes.total() - count
    return ligature if count > _WINNING_RATIO * against else UNKNOWN


def _spelt_line(line: Line, ligatures: dict[_Glyph, str]) -> Line:
    if not _STAND_IN.search(line.text):
        return line
    # The line's text holds the stand-ins of its words, in the same order.
    spellings = iter([spelling for word in line.words for spelling in _spellings(word, ligatures)])
    return replace(line, text=_STAND_IN.sub(lambda _: next(spellings), line.text))


def _spellings(word: Word, ligatures: dict[_Glyph, str]) -> list[str]:
    return [ligatures.get((word.font, stand_in), UNKNOWN) for stand_in in _STAND_IN.findall(word.text)]
