"""The sentences of a story, and the words of pleading that make one a party's word and not a fact."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pincite.text.cleaning import Span, clean
from pincite.text.segments import PARAGRAPH_NUMBER, sentences

_LONGEST_WORDS = 110
_PLAIN_STOP = re.compile(r"(?<=[a-z]{3}\.)(?<!Corp\.)(?<!Prof\.)(?<!Dept\.)(?<!Bros\.)(?<!Supp\.)\s+(?=[A-Z][a-z]*\s)")
# In the present tense only: that a collector "claimed that he was a lawyer" is an event.
_ALLEGES = re.compile(
    r"\b(?:alleges?|contends?|avers?|(?:claims|asserts|argues|maintains) that)(?: that)? "
    r"|\b(?:allegedly|(?:up)?on information and belief),? ",
    re.IGNORECASE,
)
# "Denies that" is a pleading. "Denied her application" is an event.
_DENIES = re.compile(r"\b(?:denies|disputes) (?:that|it|this|having|ever|doing|the allegations?|\w+ing)\b")
_DEFENCE = re.compile(r"(?i)\b(?:defendants?|respondents?|employer|company|government|defen[cs]e)\b")


@dataclass(frozen=True, repr=False)
class Sentence:
    """One sentence of the user's text."""

    span: Span
    """In the text as given."""
    words: str
    """Cleaned, and on one line."""
    is_pleaded: bool = False
    """It only alleges or denies something."""


def read_sentences(text: str) -> list[Sentence]:
    """Every sentence, taken as stated. A very long one is cut at its commas or spaces."""
    cleaned = clean(text)
    found = []
    for start, end in _sentence_spans(cleaned.text):
        number = PARAGRAPH_NUMBER.match(cleaned.text, start, end)
        for first, last in _pieces(cleaned.text, number.end() if number else start, end):
            words = " ".join(cleaned.text[first:last].split())
            if re.search(r"[^\W\d_]{2}", words):
                found.append(Sentence(cleaned.original(first, last), words))
    return found


def read_facts(text: str, allegations_true: bool) -> list[Sentence]:
    """With `allegations_true`, as on a motion to dismiss: allegations are facts, and the defence's are left out."""
    facts = []
    for sentence in read_sentences(text):
        allegation = _ALLEGES.search(sentence.words)
        denial = _DENIES.search(sentence.words)
        if not allegation and not denial:
            facts.append(sentence)
        elif not allegations_true:
            facts.append(replace(sentence, is_pleaded=True))
        elif allegation and (denial is None or allegation.end() <= denial.start()):
            speaker = sentence.words[: allegation.start()]
            alleged = sentence.words[allegation.end() : denial.start() if denial else None]
            if allegation[0].lower().startswith("allegedly"):
                facts.append(replace(sentence, words=speaker + alleged))
            elif not _DEFENCE.search(speaker):
                facts.append(replace(sentence, words=capitalized(alleged)))
    return facts


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def _sentence_spans(text: str) -> Iterator[Span]:
    """The splitter was trained on citations, and so takes "Utah." or "York." for an abbreviation."""
    for start, end in sentences(text):
        for stop in _PLAIN_STOP.finditer(text, start, end):
            yield start, stop.start()
            start = stop.end()
        yield start, end


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    words = [word.span() for word in re.compile(r"\S{1,60}").finditer(text, start, end)]

    def pause_after(place: int) -> tuple[int, int]:
        return ",;".find(text[words[place][1] - 1]), place

    first = 0
    while first < len(words):
        last = len(words) - 1
        if last - first >= _LONGEST_WORDS:
            last = max(range(first + _LONGEST_WORDS // 3, first + _LONGEST_WORDS), key=pause_after)
        yield words[first][0], words[last][1]
        first = last + 1
