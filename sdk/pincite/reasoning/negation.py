"""Find and remove the negation in a rule's condition."""

import re

# "No more than" and "not exceeding" bound a figure, and "No." numbers a case: they deny nothing.
_NEGATION = re.compile(
    r"(?i)\b(?:not|never|no(?! (?:more|less|later|fewer|earlier|longer) than)(?!\.)|cannot|neither|nobody|none)\b"
    r"(?! (?:more|less|later|fewer) than| over \$| exceed| to exceed)|n['’]t\b"
)
_POSITIVE = {"No": "A", "no": "a", "cannot": "can", "nobody": "somebody"}


def is_negative(text: str) -> bool:
    """Two negations cancel."""
    return len(_NEGATION.findall(text)) % 2 == 1


def without_negation(text: str) -> str:
    """The first negation taken out: "No refund is due" becomes "A refund is due"."""
    positive = _NEGATION.sub(lambda match: _POSITIVE.get(match[0], ""), text, count=1)
    return re.sub(" {2,}", " ", positive)
