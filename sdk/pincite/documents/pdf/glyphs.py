"""Recover ligatures, such as "ffi", that a font draws but does not map to letters.

A glyph is read as the ligature that makes a common word of it. One glyph is one ligature throughout its font, so
where those words agree, they also decide the rarer ones. Any other glyph becomes U+FFFD.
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
_LEAST_FITTING_SHARE = 0.2
_LEAST_AGREEMENT = 0.95

# Parts of common words. The last five ligatures are those of Calibri and its like.
_STEMS = {
    "ffi": "offic suffic diffic affirm effici effica affida affili affix traffic staffing",
    "ffl": "afflict affluen effluen baffl shuffl scuffl muffl offline",
    "ff": "differ effect effort plaintiff offen offer offset affect affair afford suffer staff sheriff tariff cutoff",
    "fi": "first find specific benefi signific filed filing final defin financ fiduc confin confirm confid ified "
    "ifies ificat satisfie field fifth fifty fifteen figur fixed profit defici fired firearm fiscal fulfil",
    "fl": "conflict reflect influen inflat inflict flexib floor flood briefly chiefly superflu flight flagran flaw",
    "ti": "ation ction ition otion ution ntion ption estion ative ctive justic constit partic parties ential antial "
    "entitl contin petit litig until ntiff timel",
    "tti": "mitting setting sitting putting getting letting cutting abetting attitud",
    "tt": "matter attorn mitted mittee written better latter letter little settle pattern attempt attach attack atten",
    "ft": "after often theft draft shift softw aircraft fifth fifty fifteen",
    "tf": "ectful factfind ightfor ightful doubtful portfol tortfeas platform",
}

_Votes = dict[tuple[str, str], Counter[str]]
"""For a font's name and a stand-in, how often each ligature fits."""


def stand_in_for(character: str) -> str:
    """What holds an unknown glyph's place until the whole document has been read."""
    return chr(_FIRST_STAND_IN + ord(character) % 0x10000)


def with_ligatures(pages: list[Page]) -> list[Page]:
    """The pages with no stand-in left in their lines."""
    lines = (line for page in pages for line in page.lines + page.turned_lines)
    votes: _Votes = defaultdict(Counter)
    for word in (word for line in lines for word in line.words):
        for match in _STAND_IN.finditer(word.text):
            votes[word.font, match[0]][_fitting_ligature(word.text, match.start())] += 1
    return [
        replace(
            page,
            lines=[_spelt_line(line, votes) for line in page.lines],
            turned_lines=[_spelt_line(line, votes) for line in page.turned_lines],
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


def _fitting_ligature(text: str, place: int) -> str:
    """The ligature that completes the longest stem at this place, or UNKNOWN."""
    head = text[max(place - _LONGEST_STEM, 0) : place].lower()
    tail = text[place + 1 : place + _LONGEST_STEM].lower()
    # A stem that opens with its ligature, such as "find", must also open the word.
    letter_before = head[-1:] if head[-1:].isalpha() else ""
    stems = _STEMS_BY_NEIGHBOURS.get((letter_before, tail[:1]), []) + _STEMS_BY_NEIGHBOURS.get((letter_before, ""), [])
    fitting = [
        (len(before + after), ligature)
        for ligature, before, after in stems
        if head.endswith(before) and tail.startswith(after)
    ]
    return max(fitting, default=(0, UNKNOWN))[1]


def _spelt_line(line: Line, votes: _Votes) -> Line:
    if not _STAND_IN.search(line.text):
        return line
    # The line's text holds the stand-ins of its words, in the same order.
    spellings = (
        _spelling(word, match.start(), votes) for word in line.words for match in _STAND_IN.finditer(word.text)
    )
    return replace(line, text=_STAND_IN.sub(lambda _: next(spellings), line.text))


def _spelling(word: Word, place: int, votes: _Votes) -> str:
    stand_in = word.text[place]
    counts = votes[word.font, stand_in]
    fitting = counts.total() - counts[UNKNOWN]
    # A glyph that seldom fits is something else, such as a quotation mark.
    if fitting < _LEAST_FITTING_SHARE * counts.total():
        return UNKNOWN
    ligature = _fitting_ligature(word.text, place)
    # Some fonts give all their ligatures one of these two codes.
    if ligature != UNKNOWN or stand_in in (stand_in_for("\0"), stand_in_for(UNKNOWN)):
        return ligature
    agreed = (ligature for ligature in _STEMS if counts[ligature] >= _LEAST_AGREEMENT * fitting)
    return next(agreed, UNKNOWN)
