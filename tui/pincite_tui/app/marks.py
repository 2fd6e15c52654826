"""The words that the user has marked, as spans of the draft."""

from os.path import commonprefix

from pincite.text.cleaning import Span
from pincite.text.words import word_spans

Marks = tuple[Span, ...]


def toggled(marks: Marks, text: str, selection: Span) -> Marks:
    """Mark the words that a selection or the cursor touches. If they are all marked already, unmark them."""
    words = {word for word in word_spans(text) if _touches(selection, word)}
    if words.issubset(marks):
        return tuple(sorted(set(marks) - words))
    return tuple(sorted(set(marks) | words))


def after_edit(marks: Marks, old: str, new: str) -> Marks:
    """Marks follow their words through an edit. One that the edit touched is dropped."""
    edit_start = _shared_start(old, new)
    edit_end = len(old) - _shared_start(old[edit_start:][::-1], new[edit_start:][::-1])
    shift = len(new) - len(old)
    moved = []
    for start, end in marks:
        if end <= edit_start:
            moved.append((start, end))
        elif start >= edit_end:
            moved.append((start + shift, end + shift))
    return tuple(moved)


def _touches(selection: Span, word: Span) -> bool:
    start, end = selection
    word_start, word_end = word
    if start == end:
        return word_start <= start <= word_end
    return word_start < end and start < word_end


def _shared_start(first: str, second: str) -> int:
    return len(commonprefix([first, second]))  # noqa: RUF071
