"""Small readings of a sentence's words: its subject matter and its negations."""

import re

from pincite.text.terms import COMMON_WORDS, WORD

# "No more than" and "not exceeding" bound a figure, and "No." numbers a case: they deny nothing.
_NEGATION = re.compile(
    r"(?i)\b(?:not|never|no(?! (?:more|less|later|fewer|earlier|longer) than)(?!\.)|cannot|neither|nobody|none)\b"
    r"(?! (?:more|less|later|fewer) than| over \$| exceed| to exceed)|n['’]t\b"
)
_BREACH = re.compile(r"(?i)\b(?:violat|breach|contraven|infring|broke\b|in default|unlawful|illegal|liable|guilty)")
_STEM_LETTERS = 5


def content_stems(text: str) -> set[str]:
    """Cut short, so that "eligibility" meets "eligible"."""
    words = (word for word in WORD.findall(text.lower()) if word not in COMMON_WORDS and word.isalpha())
    return {re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e)$", "", word)[:_STEM_LETTERS] for word in words}


def overlap(first: str, second: str) -> float:
    """The share of the shorter text's content words that the other has."""
    one, other = content_stems(first), content_stems(second)
    return len(one & other) / max(min(len(one), len(other)), 1)


def is_negative(text: str) -> bool:
    return len(_NEGATION.findall(text)) % 2 == 1


def without_negation(text: str) -> str:
    """The first negation taken out: "No refund is due" becomes "A refund is due"."""

    def positive(match: re.Match[str]) -> str:
        return {"No": "A", "no": "a", "cannot": "can", "nobody": "somebody"}.get(match[0], "")

    return re.sub(" {2,}", " ", _NEGATION.sub(positive, text, count=1))


def speaks_of_breach(text: str) -> bool:
    return _BREACH.search(text) is not None


def capitalized(text: str) -> str:
    """Unlike str.capitalize, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]
