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
_DEEPEST = 8


@dataclass(frozen=True, repr=False)
class Piece:
    text: str
    start: int

    def __getitem__(self, part: slice) -> "Piece":
        return Piece(self.text[part], self.start + (part.start or 0))

    @property
    def trimmed(self) -> "Piece":
        match = _EDGE.match(self.text)
        return self[slice(*match.span(1))] if match else self

    @property
    def words(self) -> str:
        return " ".join(self.trimmed.text.split())

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.text)

    def split(self, separators: Iterable[re.Match[str]]) -> list["Piece"]:
        cuts = [0, *(edge for match in separators for edge in match.span()), len(self.text)]
        return [self[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def conditions(piece: Piece, lead: str = "", depth: int = 0) -> Condition:
    """`lead` is the subject, or the opening words, that a clause without its own takes."""
    split = _list(piece, lead, depth) if depth < _DEEPEST else None
    piece = piece.trimmed
    split = split or (_coordinated(piece, lead, depth) if depth < _DEEPEST else None)
    return split or _leaf(piece, lead)


def combined(logic: Logic, parts: list[Condition]) -> Condition:
    flat = [inner for part in parts for inner in (part.parts if part.logic == logic and not part.inverted else [part])]
    if len(flat) == 1:
        return flat[0]
    spans = [part.span for part in flat if part.span]
    heading = "All of these:" if logic == "all" else "At least one of these:"
    return Condition(heading, logic, tuple(flat), span=(min(spans)[0], max(end for _, end in spans)) if spans else None)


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
    labels = [
        m for m in _LABEL.finditer(piece.text) if not _REFERS.search(piece.text, max(m.start() - 20, 0), m.start())
    ]
    if not labels:
        labels = list(re.finditer(r"\n\s*", piece.text)) if re.search(r":[ \t]*\n", piece.text) else []
    labels = _same_level(labels)
    if len(labels) < 2:
        return None
    opening, *items = piece.split(labels)
    chosen = _THE_FOLLOWING.search(opening.text)
    is_any = bool(chosen and chosen[1]) or any(re.search(r"\b(?:and/)?or\W*$", item.text) for item in items[:-1])
    opening = opening[: chosen.start()] if chosen else opening
    # In "it has no permit and it (a) ...", only the last clause leads into the list.
    has_subject = subject_length(opening.text) or lead
    joints = [joint for joint in _JOINT.finditer(opening.text) if joint["word"] and has_subject]
    before = [conditions(opening[: joints[-1].start()], lead, depth + 1)] if joints else []
    tail = (opening[joints[-1].end() :] if joints else opening).words
    subject = _subject(opening.words, lead)
    complete = re.fullmatch(rf"{PRONOUN}|{DETERMINER} [\w -]+", tail) or subject_length(tail)
    inner = tail if complete else f"{subject} {tail}".strip()
    listed = combined("any" if is_any else "all", [conditions(item, inner, depth + 1) for item in items if item.words])
    if is_any and _NEGATION.search(tail):  # "does not (a) ... or (b) ..." denies each
        listed = replace(listed, logic="all", text="All of these:")
    return combined("any" if joints and joints[-1]["word"] == "or" else "all", [*before, listed])


def _same_level(labels: list[re.Match[str]]) -> list[re.Match[str]]:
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
    text = piece.text
    figures = [(quantity.start, quantity.end) for quantity in quantities(text)]
    joints = []
    for joint in _JOINT.finditer(text):
        before, after = text[: joint.start()], Piece(text[joint.end() :], 0).words
        inside = before.count("(") > before.count(")") or any(a <= joint.start() < b for a, b in figures)
        is_clause = subject_length(after) is not None and bool(
            joint["pause"] or joint["alone"] or subject_length(before) or has_verb(before, lead)
        )
        is_predicate = begins_with_verb(after) and has_verb(before, lead) and not _in_embedded_clause(before, joint)
        if not inside and not re.search(r"\b(?:he|his|him)$", before) and (is_clause or is_predicate):
            joints.append(joint)
    if not any(joint["word"] or joint["alone"] == ";" for joint in joints):
        return None
    logic, joints = _loosest(text, joints)
    parts: list[Condition] = []
    subject = lead
    for part in piece.split(joints):
        words = part.words
        own_lead = subject = lead if re.match(r"(?:that|who|which) ", part.text) and lead else subject
        if parts and not re.match(rf"{ADVERBS}{AUXILIARY}\b", words) and begins_with_verb(words):
            own_lead, negated = _shared_auxiliary(parts[-1].text, subject, words)
            logic = "all" if negated and logic == "any" else logic
        parts.append(conditions(part, own_lead, depth + 1))
        subject = _subject(words, subject)
    return combined(logic, parts)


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
    for pause in (";", ",", None):
        level = [joint for joint in outside if (joint["pause"] or joint["alone"]) == pause]
        last_word = next((j for j in outside if level and j["word"] and j.start() >= level[-1].start()), None)
        words = [joint["word"] for joint in level if joint["word"]] or [last_word["word"] if last_word else "and"]
        if level:
            loosest = "or" if all(word.endswith("or") for word in words) or (pause and words[-1] == "or") else "and"
            kept = [joint for joint in level if not joint["word"] or joint["word"].endswith("or") == (loosest == "or")]
            return "any" if loosest == "or" else "all", kept
    raise AssertionError
