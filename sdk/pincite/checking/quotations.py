"""Find a document's quotations: between double quotation marks, or set off as blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from pincite.checking.brief import Brief
from pincite.checking.mentions import Mention

_MARK = re.compile(r"[“”\"„]|``|''")
_DEFINED_TERM = re.compile(r"\((?:(?:the|hereinafter|collectively|together|or),? )*$")
_FULL_STOP = re.compile(r"[a-z]{3}[.?!](?= [A-Z\d§(])")
_BEFORE_CITATION = re.compile(r"[.;!?][”’\"']?(?: [—–-])? $")
_AFTER_CITATION = re.compile(r"\.?(?: ?\([^()]*\))*\.?")
_FEWEST_BLOCK_WORDS = 12


@dataclass(frozen=True)
class Quotation:
    start: int
    end: int
    """The words, without their marks."""
    marked: bool = True
    """False for a paragraph that only looks like a block quotation, by its indent or by a colon before it."""
    block_end: int | None = None
    """Where a block of several paragraphs ends; its citation follows that."""


def find_quotations(brief: Brief, mentions: list[Mention]) -> list[Quotation]:
    blocks = _blocks(brief, mentions)
    set_off = {brief.paragraph_at(block.start) for block in blocks if block.marked}
    marked = [found for found in _between_marks(brief) if brief.paragraph_at(found.start) not in set_off]
    return sorted(blocks + marked, key=lambda found: (found.start, -found.end))


def _between_marks(brief: Brief) -> Iterator[Quotation]:
    text = brief.text
    opened: list[int] = []
    for start, end in [*brief.paragraphs, (len(text) + 1, len(text) + 1)]:
        marks = list(_MARK.finditer(text, start, end))
        # A quotation of several paragraphs opens each of them and closes only the last.
        if opened and marks and marks[0].start() == start:
            yield Quotation(opened[0], start - 1)
            opened = []
        elif opened and not (marks and not _opens(text, marks[0], start)):
            # Its closing mark is missing, and the first sentence is the best guess at its words.
            first = opened[0]
            sentence = _FULL_STOP.search(text, first, start)
            if text[first - 1] != " " and re.match(r"\w", text[first : first + 1]):
                yield Quotation(first, sentence.end() if sentence else start - 1)
            opened = []
        for mark in marks:
            if _opens(text, mark, start):
                opened.append(mark.end())
            elif opened:
                first = opened.pop()
                if not opened and re.search(r"\w", text[first : mark.start()]) and not _defines(text, first, mark):
                    yield Quotation(first, mark.start())
        # One mark left open must not swallow the quotations that follow it.
        if opened and marks and opened[0] < marks[-1].start():
            yield from _innermost(text, opened[0], end)
            opened = []


def _innermost(text: str, start: int, end: int) -> Iterator[Quotation]:
    marks = list(_MARK.finditer(text, start, end))
    for mark, following in pairwise(marks):
        if (
            _opens(text, mark, start)
            and not _opens(text, following, start)
            and re.search(r"\w", text[mark.end() : following.start()])
        ):
            yield Quotation(mark.end(), following.start())


def _opens(text: str, mark: re.Match[str], paragraph_start: int) -> bool:
    if mark[0] in ("“", "„", "``"):
        return True
    before, after = text[mark.start() - 1], text[mark.end() : mark.end() + 2]
    free_before = mark.start() == paragraph_start or before in " ([—–-/"
    if mark[0] == "”" or not free_before:
        return False
    # Reporters put a space between nested marks: " 'like this.' "
    if before == " " and text[mark.start() - 2 : mark.start() - 1] in ("'", "’", "."):
        return after[:1] not in (" ", "", ")", ",", ";")
    return before == " " or after[:1] not in (" ", "")


def _defines(text: str, first: int, closing: re.Match[str]) -> bool:
    """(the "Act") names something; it quotes nothing."""
    words = text[first : closing.start()]
    opens = _DEFINED_TERM.search(text, max(first - 30, 0), first - 1) is not None
    return opens and text.startswith((")", " or "), closing.end()) and len(words.split()) <= 5 and not words.islower()


def _blocks(brief: Brief, mentions: list[Mention]) -> list[Quotation]:
    text, blocks = brief.text, list[Quotation]()
    last_mention = {brief.paragraph_at(mention.start): mention for mention in mentions}
    for number, ((start, end), paragraph) in enumerate(zip(brief.paragraphs, brief.document.paragraphs, strict=True)):
        introduced = number > 0 and text[start - 2 : start] == ": "
        if not (paragraph.set_off or introduced) or text[start:end].isupper():
            continue
        # A true block has its citation outside. One that ends in a citation may be the writer's own list.
        closing, marked = last_mention.get(number), paragraph.set_off
        is_last = closing and _AFTER_CITATION.fullmatch(text, closing.end, end)
        if closing and is_last and _BEFORE_CITATION.search(text, max(closing.start - 6, start), closing.start):
            end, marked = closing.start - 1, False
        between_marks = _MARK.match(text, start) and (not paragraph.set_off or _MARK.match(text, end - 1))
        if not between_marks and len(text[start:end].split()) >= (3 if paragraph.set_off else _FEWEST_BLOCK_WORDS):
            blocks.append(Quotation(start, end, marked))
    for number in reversed(range(len(blocks) - 1)):
        block, following = blocks[number : number + 2]
        if block.marked and following.marked and following.start == block.end + 1:
            blocks[number] = replace(block, block_end=following.block_end or following.end)
    return blocks
