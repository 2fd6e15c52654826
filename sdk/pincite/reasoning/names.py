"""The runs of capitalised words in a text, any of which may name a party. The reader says which do."""

import re

from pincite.reasoning.dates import dates
from pincite.text.terms import COMMON_WORDS

_WORD = r"(?:[A-Z]\.|[A-Z][\w-]*(?:['’][A-Z]\w+)?)"
_NAME = re.compile(rf"\b{_WORD}(?: (?:& )?{_WORD})*(?:, (?:Inc|LLC|L\.L\.C|LLP|Ltd|LP)\b)?")
_TITLES = {"mr", "ms", "mrs", "dr", "plaintiff", "plaintiffs", "defendant", "defendants", "client"}


def names(text: str) -> list[str]:
    """In order, and each once. "Keane" is left out where there is a "Rob Keane"."""
    for day in reversed(dates(text)):
        text = f"{text[: day.start]}-{text[day.end :]}"
    found = []
    for match in _NAME.finditer(text):
        words = match[0].split()
        while words and (words[0].lower() in COMMON_WORDS or words[0].lower() in _TITLES):
            del words[0]
        if words and " ".join(words) not in found:
            found.append(" ".join(words))
    return [name for name in found if not any(_words(name) < _words(other) for other in found)]


def mentions(text: str, name: str) -> bool:
    """Whether the text has any word of the name."""
    return bool(_words(name) & _words(text))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{2,}", text))
