"""Split the conditions of a rule at their lists, "and"s and "or"s. What cannot be split safely stays whole."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from pincite.reasoning.clauses import (
    ADVERBS,
    AUXILIARY,
    DETERMINER,
    PRONOUN,
    begins_with_verb,
    has_verb,
    subject_length,
    verb,
)
from pincite.reasoning.quantities import quantities
from pincite.reasoning.rules import Condition, Logic
from pincite.reasoning.sentences import capitalized
from pincite.text.cleaning import Span

LINE_LABEL = r"(?<![^\n]) *(?:\d{1,3}[.)]|[a-z][.)]|[-•*–])\s+"

_LABEL = re.compile(rf"(?<![^\s:;,—-])\((\d{{1,3}}|[a-z]|[A-Z]|[ivx]{{2,4}})\)\s+|{LINE_LABEL}")
# In "under paragraph (2)", the label opens no item.
_REFERS = re.compile(r"(?i)(?:section|paragraph|clause|item|\))s?,? (?:and |or )?$")
_JOINT = re.compile(r"(?P<pause>[;,])?\s+(?P<word>and/or|and|or|but|while)\s+|(?P<alone>[;,])\s+")
_NEGATION = re.compile(r"\b(?:not|never|no|neither|nor|without|fail(?:s|ed)? to)\b")
# Its group is the text without the punctuation and the linking words at either end.
_EDGE = re.compile(
    r"^(?:[\s,;:—–-]|(?:either|both|that|if|when|where|then|who)\s)*(.*?)(?:[\s,;:.—–-]|\b(?:and|or)\b)*$", re.S
)
# Its group is set where one item is enough.
_THE_FOLLOWING = re.compile(
    r"(?i)\b(?:(any(?: one)?|one(?: or more)?|either)|all|each|both)? ?(?:of )?the following\b.*", re.S
)
_HEADINGS = {"all": "All of these:", "any": "At least one of these:"}
_DEEPEST = 8
_CHARACTERS_BEFORE_LABEL = 20


@dataclass(frozen=True, repr=False)
class Piece:
    """A stretch of a rule's text that knows where it starts."""

    text: str
    start: int

    def __getitem__(self, part: slice) -> "Piece":
        return Piece(self.text[part], self.start + (part.start or 0))

    @property
    def trimmed(self) -> "Piece":
        """Without the punctuation and the linking words at either end."""
        match = _EDGE.match(self.text)
        return self[slice(*match.span(1))] if match else self

    @property
    def words(self) -> str:
        """Trimmed, and on one line."""
        return " ".join(self.trimmed.text.split())

    @property
    def span(self) -> Span:
        """Where it stands in the rule."""
        return self.start, self.start + len(self.text)

    def split(self, separators: Iterable[re.Match[str]]) -> list["Piece"]:
        """The pieces between the separators."""
        cuts = [0, *(edge for match in separators for edge in match.span()), len(self.text)]
        return [self[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def conditions(piece: Piece, lead: str = "", depth: int = 0) -> Condition:
    """`lead` is the subject, or the opening words, that a clause without its own takes."""
    if depth >= _DEEPEST:
        return _leaf(piece.trimmed, lead)
    return _list(piece, lead, depth) or _coordinated(piece.trimmed, lead, depth) or _leaf(piece.trimmed, lead)


def combined(logic: Logic, parts: list[Condition]) -> Condition:
    """One condition that has these parts. A part of the same logic gives up its own."""
    flat: list[Condition] = []
    for part in parts:
        flat += part.parts if part.logic == logic and not part.inverted else [part]
    if len(flat) == 1:
        return flat[0]
    spans = [part.span for part in flat if part.span]
    span = (min(start for start, _ in spans), max(end for _, end in spans)) if spans else None
    return Condition(_HEADINGS[logic], logic, tuple(flat), span=span)


def _leaf(piece: Piece, lead: str) -> Condition:
    words = piece.words
    if lead and not _stands_alone(words, lead):
        words = f"{lead} {words}"
    # A duty is read as the fact of having done it.
    words = re.sub(r"\b(?:shall|must) (?:also )?(be|have)\b", lambda m: {"be": "is", "have": "has"}[m[1]], words)
    words = re.sub(r"\b(?:shall|must)\b(?: also)?", "did", words)
    return Condition(f"{capitalized(words)}.", span=piece.span)


def _stands_alone(words: str, lead: str) -> bool:
    """After "has suffered the death of", an item is an object, however it looks."""
    return subject_length(words) is not None and not re.search(r"\b(?:of|to|by|for|from|in|with)$", lead)


def _list(piece: Piece, lead: str, depth: int) -> Condition | None:
    labels = _item_labels(piece.text)
    if len(labels) < 2:
        return None
    opening, *items = piece.split(labels)
    is_any = any(re.search(r"\b(?:and/)?or\W*$", item.text) for item in items[:-1])
    if following := _THE_FOLLOWING.search(opening.text):
        is_any = is_any or bool(following[1])
        opening = opening[: following.start()]

    # In "it has no permit and it (a) ...", only the last clause leads into the list.
    has_subject = subject_length(opening.text) or lead
    joints = [joint for joint in _JOINT.finditer(opening.text) if joint["word"] and has_subject]
    last_clause = opening[joints[-1].end() :].words if joints else opening.words
    item_lead = last_clause
    if not re.fullmatch(rf"{PRONOUN}|{DETERMINER} [\w -]+", last_clause) and not subject_length(last_clause):
        item_lead = f"{_subject(opening.words, lead)} {last_clause}".strip()

    parts = [conditions(item, item_lead, depth + 1) for item in items if item.words]
    listed = combined("any" if is_any else "all", parts)
    if is_any and _NEGATION.search(last_clause):  # "does not (a) ... or (b) ..." denies each
        listed = replace(listed, logic="all", text=_HEADINGS["all"])
    if not joints:
        return combined("all", [listed])
    earlier = conditions(opening[: joints[-1].start()], lead, depth + 1)
    return combined("any" if joints[-1]["word"] == "or" else "all", [earlier, listed])


def _item_labels(text: str) -> list[re.Match[str]]:
    """Those of the outermost list. After a colon, a list with no labels has an item on each line."""
    labels = [
        label
        for label in _LABEL.finditer(text)
        if not _REFERS.search(text, max(label.start() - _CHARACTERS_BEFORE_LABEL, 0), label.start())
    ]
    if not labels and re.search(r":[ \t]*\n", text):
        labels = list(re.finditer(r"\n\s*", text))
    return [label for label in labels if label_style(label[0]) == label_style(labels[0][0])]


def label_style(label: str) -> str:
    """The first label of a list of its kind: "(c)" gives "(a)"."""
    mark = label.strip()
    if re.fullmatch(r"\([ivx]+\)", mark):
        return "(i)"
    return re.sub(r"[A-Z]", "A", re.sub(r"[a-z]", "a", re.sub(r"\d+", "1", mark)))


def _subject(words: str, lead: str) -> str:
    length = subject_length(words)
    return words[:length] if length and not begins_with_verb(words) else lead


def _coordinated(piece: Piece, lead: str, depth: int) -> Condition | None:
    figures = quantities(piece.text)
    joints = [
        joint
        for joint in _JOINT.finditer(piece.text)
        if not any(figure.start <= joint.start() < figure.end for figure in figures) and _joins_conditions(joint, lead)
    ]
    if not any(joint["word"] or joint["alone"] == ";" for joint in joints):
        return None
    logic, joints = _loosest(piece.text, joints)
    parts: list[Condition] = []
    subject = lead
    for part in piece.split(joints):
        words = part.words
        if lead and re.match(r"(?:that|who|which) ", part.text):
            subject = lead
        part_lead = subject
        if parts and begins_with_verb(words) and not re.match(rf"{ADVERBS}{AUXILIARY}\b", words):
            part_lead, is_negated = _shared_auxiliary(parts[-1].text, subject, words)
            if is_negated:  # "has not paid or tendered" denies each
                logic = "all"
        parts.append(conditions(part, part_lead, depth + 1))
        subject = _subject(words, subject)
    return combined(logic, parts)


def _joins_conditions(joint: re.Match[str], lead: str) -> bool:
    """Whether it stands between two clauses or two predicates, and not between two nouns."""
    before = joint.string[: joint.start()]
    after = Piece(joint.string[joint.end() :], 0).words
    is_in_brackets = before.count("(") > before.count(")")
    if is_in_brackets or re.search(r"\b(?:he|his|him)$", before):  # "he or she"
        return False
    ends_a_clause = joint["pause"] or joint["alone"] or subject_length(before) or has_verb(before, lead)
    if ends_a_clause and subject_length(after) is not None:
        return True
    return begins_with_verb(after) and has_verb(before, lead) and not _in_embedded_clause(before, joint)


def _in_embedded_clause(before: str, joint: re.Match[str]) -> bool:
    """In "knows that the dog bites or has rabies", the second verb is not the knower's."""
    last = re.split(r"[,;]\s", before)[-1]
    return joint["word"] == "or" and not joint["pause"] and re.search(r"\s(?:that|which|who|to)\s", last) is not None


def _shared_auxiliary(previous: str, subject: str, words: str) -> tuple[str, bool]:
    """ "Has not paid or tendered" goes on with "has not"."""
    match = re.match(
        rf"(?i:{re.escape(subject)}) ({AUXILIARY}(?: not| never)?(?: been)?|fail(?:s|ed) to) (\w+)", previous
    )
    parallel = match and (re.fullmatch(verb(), match[2]) or re.match(r"\w+ by\b", words))
    if match and parallel and not words.split()[0].endswith("s"):
        return f"{subject} {match[1]}", _NEGATION.search(match[1]) is not None
    return subject, False


def _loosest(text: str, joints: list[re.Match[str]]) -> tuple[Logic, list[re.Match[str]]]:
    """Semicolons bind more loosely than commas, and commas than bare words. "Either" opens a group."""
    either = text.find("either ")
    outside = [joint for joint in joints if either < 0 or joint.start() < either] or joints
    by_pause = (
        [joint for joint in outside if (joint["pause"] or joint["alone"]) == pause] for pause in (";", ",", None)
    )
    level = next(filter(None, by_pause))
    words = [joint["word"] for joint in level if joint["word"]]
    if not words:  # in "A, B or C", the word comes later
        later = [joint["word"] for joint in outside if joint["word"] and joint.start() >= level[-1].start()]
        words = later[:1] or ["and"]
    has_pause = level[0]["pause"] or level[0]["alone"]
    is_any = all(word.endswith("or") for word in words) or bool(has_pause and words[-1] == "or")
    kept = [joint for joint in level if not joint["word"] or joint["word"].endswith("or") == is_any]
    return "any" if is_any else "all", kept
