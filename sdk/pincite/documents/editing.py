"""Carry a document's pages, notes and block quotations over to an edited copy of its text."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import pairwise
from os.path import commonprefix

from pincite.documents.document import Document, Paragraph
from pincite.documents.plain import read_text

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_WORD = re.compile(r"\w+")
# A changed line comes from an old one if half of it was there, or if it holds nearly all of the old one.
_SHARE_OF_THE_NEW_LINE = 0.5
_SHARE_OF_THE_OLD_LINE = 0.8
# A pair of words that is in more lines than this says nothing of where a line came from.
_MOST_LINES_FOR_A_PAIR = 20
_CONTEXT_CHARACTERS = 24


@dataclass(repr=False)
class _Line:
    start: int
    end: int
    words: str
    """With single spaces."""
    typed: Paragraph | None = None
    """The paragraph that it is part of, by its own text's reading."""
    source: Paragraph | None = None
    """For a line of the edited text, the old paragraph that it came from."""


def editable(document: Document) -> Document:
    """The document in a form that an editor can hold. An editor has no form feeds, so pages move into the structure."""
    if document.is_plain and "\f" in document.text:
        return Document.of(document.name, document.blocks())
    return document


def edited(document: Document, text: str) -> Document:
    """`text`, in which each paragraph that came from `document` keeps its page, its note and its layout.

    The two texts are compared whole, so a paragraph that is cut and pasted, or deleted and brought back, loses nothing.
    What is new is read as plain text.
    """
    if text == document.text:
        return document
    typed = read_text(text, document.name)
    if document.is_plain:
        return typed
    lines = _lines(typed)
    _find_sources(_lines(document), lines)
    if not any(line.source for line in lines):
        return typed

    paragraphs: list[Paragraph] = []
    descendants: dict[int, list[Paragraph]] = defaultdict(list)
    for group in _groups(text, lines):
        source = next((line.source for line in group if line.source), None)
        is_indented = any(line.typed and line.typed.set_off for line in group)
        paragraph = Paragraph(len(paragraphs) + 1, group[0].start, group[-1].end, set_off=is_indented)
        if source:
            paragraph = replace(
                source,
                number=paragraph.number,
                start=paragraph.start,
                end=paragraph.end,
                set_off=source.set_off or is_indented,
                called_at=None,
            )
            descendants[source.number].append(paragraph)
        paragraphs.append(paragraph)

    starts = [paragraph.start for paragraph in document.paragraphs]
    for note in document.paragraphs:
        if note.called_at is not None and descendants[note.number]:
            caller = document.paragraphs[max(bisect_right(starts, note.called_at) - 1, 0)]
            before = document.text[caller.start : note.called_at]
            after = document.text[note.called_at : caller.end]
            first = descendants[note.number][0]
            called_at = _moved_call(before, after, text, descendants[caller.number])
            paragraphs[first.number - 1] = replace(first, called_at=called_at)
    return replace(document, text=text, paragraphs=tuple(paragraphs))


def _lines(document: Document) -> list[_Line]:
    starts = [paragraph.start for paragraph in document.paragraphs]
    lines = []
    for match in _LINE.finditer(document.text):
        line = _Line(match.start(), match.end(), " ".join(match[0].split()))
        place = bisect_right(starts, line.end - 1) - 1
        if place >= 0 and line.start < document.paragraphs[place].end:
            line.typed = document.paragraphs[place]
        lines.append(line)
    return lines


def _find_sources(old: list[_Line], new: list[_Line]) -> None:
    """Set the source of each new line: first those that stayed, then those that moved, then those that changed."""
    gone: list[_Line] = []
    fresh: list[_Line] = []
    rewritten: list[tuple[_Line, _Line]] = []
    matcher = SequenceMatcher(None, [line.words for line in old], [line.words for line in new])
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        before = old[old_start:old_end]
        after = new[new_start:new_end]
        if change == "equal":
            for earlier, line in zip(before, after, strict=True):
                line.source = earlier.typed
            continue
        gone += before
        fresh += after
        if len(before) == len(after):
            rewritten += zip(before, after, strict=True)
    _match_moved(gone, fresh)
    _match_changed(gone, [line for line in fresh if line.source is None])
    # Words typed over a paragraph take its layout, as in a word processor, unless the whole draft was replaced.
    claimed = {line.source for line in new if line.source}
    for earlier, line in rewritten:
        if claimed and line.source is None and earlier.typed not in claimed:
            line.source = earlier.typed


def _match_moved(gone: list[_Line], fresh: list[_Line]) -> None:
    by_words: dict[str, deque[_Line]] = defaultdict(deque)
    for line in gone:
        by_words[line.words].append(line)
    for line in fresh:
        if by_words[line.words]:
            line.source = by_words[line.words].popleft().typed


def _match_changed(gone: list[_Line], fresh: list[_Line]) -> None:
    old_pairs = [_word_pairs(line) for line in gone]
    holders: dict[tuple[str, str], list[int]] = defaultdict(list)
    for place, pairs in enumerate(old_pairs):
        for pair in pairs:
            holders[pair].append(place)
    for line in fresh:
        pairs = _word_pairs(line)
        telling = (holders[pair] for pair in pairs if len(holders[pair]) <= _MOST_LINES_FOR_A_PAIR)
        shared = Counter(place for places in telling for place in places)
        if not shared:
            continue
        best = min(shared, key=lambda place: (-shared[place], place))
        enough = min(_SHARE_OF_THE_NEW_LINE * len(pairs), _SHARE_OF_THE_OLD_LINE * len(old_pairs[best]))
        if shared[best] >= enough:
            line.source = gone[best].typed


def _word_pairs(line: _Line) -> set[tuple[str, str]]:
    return set(pairwise(_WORD.findall(line.words.lower())))


def _groups(text: str, lines: list[_Line]) -> Iterator[list[_Line]]:
    """The lines of each paragraph. A pasted page number belongs to none."""
    group: list[_Line] = []
    for line in lines:
        if line.source is None and line.typed is None:
            continue
        if group and not _goes_on(text, group[-1], line):
            yield group
            group = []
        group.append(line)
    if group:
        yield group


def _goes_on(text: str, before: _Line, line: _Line) -> bool:
    after_blank_line = text.count("\n", before.end, line.start) > 1
    reads_as_one = line.typed is not None and line.typed is before.typed
    if before.source and line.source:
        return before.source is line.source and (reads_as_one or not after_blank_line)
    if before.source or line.source:
        return reads_as_one and not after_blank_line
    return reads_as_one


def _moved_call(before: str, after: str, text: str, callers: list[Paragraph]) -> int | None:
    """Where a note's call now stands, from the words that stood `before` and `after` it in its paragraph."""
    if not callers:
        context = before[-_CONTEXT_CHARACTERS:]
        return text.find(context) + len(context) if context and text.count(context) == 1 else None
    start = callers[0].start
    now = text[start : callers[-1].end]
    if now.startswith(before):
        return start + len(before)
    if now.endswith(after):
        return start + len(now) - len(after)
    if (found := now.find(before[-_CONTEXT_CHARACTERS:])) >= 0:
        return start + found + len(before[-_CONTEXT_CHARACTERS:])
    if (found := now.find(after[:_CONTEXT_CHARACTERS])) >= 0:
        return start + found
    # The words on both sides have changed, so the call stands before the part of the end that has not.
    return start + len(now) - len(commonprefix([now[::-1], after[::-1]]))  # noqa: RUF071
