"""The sentences of a statement of facts, and how far each can be relied on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from pincite.reasoning.wording import capitalized
from pincite.text.cleaning import Span, clean
from pincite.text.segments import PARAGRAPH_NUMBER, sentences

Standing = Literal["stated", "alleged", "denied", "unknown", "set aside"]

_LONGEST_WORDS = 110
_PLAIN_STOP = re.compile(r"(?<=[a-z]{3}\.)(?<!Corp\.)(?<!Prof\.)(?<!Dept\.)(?<!Bros\.)(?<!Supp\.)\s+(?=[A-Z][a-z]*\s)")
_PRONOUN = r"(?:he|she|it|they|I|we|there)"
# "Claims" and "says" report an allegation only when a clause follows: not in "claims damages".
_A_CLAUSE = (
    rf"(?:,? that | (?={_PRONOUN} |to (?:have|be) |(?:the|his|her|its|their) (?:\w+ ){{1,3}}(?:was"
    r"|were|is|had|did|never|\w+ed)\b|[A-Z]\w+ (?:was|is|had|did|never|\w+ed)\b))"
)
_ALLEGES = re.compile(
    r"^(?P<who>.{0,80}?)\b(?:alleg(?:es?|ed|ing)(?:,? that)? (?<!the alleged )(?<!an alleged )"
    r"|(?<!to )(?:claims?|asserts?|contends?|contended|maintains?"
    r"|insists?|argues?|argued|says?|suspects?|avers?|pleads?"
    rf"|(?P<speech>claimed|asserted|insisted)){_A_CLAUSE})"
    r"|^According to (?P<source>[^,]{1,60}), |^(?:Up)?[Oo]n information and belief,? "
)
_ALLEGEDLY = re.compile(r"(?i)\b(?:allegedly|purportedly|supposedly|reportedly),? |,? according to (?:the )?[\w ]+\.$")
_ACCUSED = re.compile(r"\baccus(?:es|ed) .{0,40}\bof \w+ing|\b(?:is|are) (?:alleged|said|suspected) (?:to|of)\b")
# Words for what an earlier sentence said.
_POINTS_BACK = (
    r"(?:it|(?:all of )?th(?:is|at|ese|ose)(?: (?:allegation|assertion|claim|account|version)s?)?|doing so"
    r"|(?:the|her|his|their) (?:allegation|assertion|accusation|account|version)s?)"
)
# "Denied" needs a clause or a word that points back: "denied her application" is an event.
_DENIES = re.compile(
    rf"\b(?:den(?:ies|y)|disputes?|contests?) (?:that |ever |having |\w+ing\b|any |{_PRONOUN} )"
    r"|\b(?:denied|disputed) (?:that |ever |having )|\b(?:den(?:ies"
    rf"|y|ied)|dispute[sd]?|contest(?:s|ed)?) {_POINTS_BACK}"
    r"(?:\.|$|,| and| entirely| flatly)|\b(?:[Tt]his|[Tt]hat|which) is (?:disputed|denied|contested|in dispute)"
)
_REFERS_BACK = re.compile(rf"(?:ies|y|ied|es?|ed|ts?) {_POINTS_BACK}(?:\.|$|,| and| entirely| flatly)|(?:his|hat) is ")
_CONCEDED = re.compile(r"(?i)\b(?:not|n't|n’t|no one|nobody|neither \w+) (?:deny|denies|dispute|contest)s? ")
_UNKNOWN = re.compile(
    r"(?i)\b(?:unknown|unclear|uncertain|not (?:yet )?(?:known|clear|been "
    r"(?:told|determined|established))|silent (?:on|about|as to)"
    r"|(?:not|n['’]t) (?:yet )?(?:know|say|show|state|reveal|indicate|recall"
    r"|remember) (?:whether|if|when|where|how|why|what|who|the|any)"
    r"|(?:dispute|disagree)\w* (?:about |over |on |as to )?whether|no "
    r"(?:evidence|information|record) (?:that|of|on|about|as to)"
    r"|(?:may|might) (?:or may not|have|be)\b|perhaps|possibly|says? nothing)|\?$"
)
_DEFENCE = re.compile(r"(?i)\b(?:defendant|respondent|employer|company|government|defen[cs]e)")
# After any opening phrase, such as "On May 3, ".
_SUBJECT = re.compile(r"(?:[^,]{0,40}, (?=[A-Z]|s?he |they ))?((?:[A-Z][\w'’.-]* )+|s?he |they )")
_NAME = re.compile(r"\b[A-Z][\w'’-]*[a-z]\b")
_NOT_NAMES = frozenset(
    """A An The This That These Those On In At By For From To Of As After Before When While Since Until If But And Then
    Later No Not Nobody Neither Both Each All My Our His Her Its Their He She It They We There One Two Three Last Next
    Today Yesterday During Although Because Under Mr Ms Mrs Dr Section January February March April May June July August
    September October November December Monday Tuesday Wednesday Thursday Friday Saturday Sunday""".split()  # noqa: SIM905
)


@dataclass(frozen=True, repr=False)
class Sentence:
    span: Span
    """In the text as given."""
    words: str
    """On one line, and without "she alleges that"."""
    standing: Standing = "stated"
    spoken: str = ""
    """The whole sentence, where the allegation is also an event: "The collector claimed that he was a lawyer"."""
    about: frozenset[str] = frozenset()
    """The names of its subject, which may have been given in an earlier sentence."""


def names(text: str) -> set[str]:
    return {re.sub(r"['’]s$", "", word) for word in _NAME.findall(text)} - _NOT_NAMES


def read_sentences(text: str) -> list[Sentence]:
    """Every sentence, taken as stated. One too long for the entailment model is cut at its commas or spaces."""
    cleaned = clean(text)
    found = []
    for start, end in _sentences(cleaned.text):
        number = PARAGRAPH_NUMBER.match(cleaned.text, start, end)
        for first, last in _pieces(cleaned.text, number.end() if number else start, end):
            if re.search(r"[^\W\d_]{2}", words := " ".join(cleaned.text[first:last].split())):
                found.append(Sentence(cleaned.original(first, last), words))
    return found


def read_facts(text: str, allegations_true: bool) -> list[Sentence]:
    facts: list[Sentence] = []
    for sentence in read_sentences(text):
        fact = _with_standing(sentence, allegations_true)
        if fact.standing == "denied" and facts and not allegations_true and _REFERS_BACK.search(sentence.words):
            facts[-1] = replace(facts[-1], standing="alleged", spoken="")
        subject = _SUBJECT.match(fact.words)
        pronoun = subject and subject[1].lower() in ("he ", "she ", "they ")
        about = facts[-1].about if pronoun and facts else names(subject[1]) if subject else ()
        facts.append(replace(fact, about=frozenset(about)))
    return facts


def _sentences(text: str) -> Iterator[Span]:
    """The splitter was trained on citations, and so takes "Utah." or "York." for an abbreviation."""
    for start, end in sentences(text):
        for stop in _PLAIN_STOP.finditer(text, start, end):
            yield start, stop.start()
            start = stop.end()
        yield start, end


def _with_standing(sentence: Sentence, allegations_true: bool) -> Sentence:
    words = sentence.words
    if _UNKNOWN.search(words):
        return replace(sentence, standing="unknown")
    frame, denial = _ALLEGES.search(words), None if _CONCEDED.search(words) else _DENIES.search(words)
    if denial and not (frame and frame.end() <= denial.start()):
        if denial.start() > 40 and _REFERS_BACK.search(denial[0]):  # "He struck her, although he denies it."
            claim = re.split(r"[,;] (?=[^,;]*$)", words[: denial.start()])[0]
            return replace(sentence, words=claim, standing="stated" if allegations_true else "alleged")
        return replace(sentence, standing="set aside" if allegations_true else "denied")
    if not (frame or _ALLEGEDLY.search(words) or _ACCUSED.search(words)):
        return sentence
    claim = _ALLEGEDLY.sub("", words[frame.end() if frame else 0 : denial.start() if denial else None])
    if frame and re.match(r"to (?:have|be) ", claim):
        claim = frame["who"] + claim.replace("to have", "has", 1).replace("to be", "is", 1)
    standing: Standing = "alleged"
    if allegations_true:
        # As on a motion to dismiss: what the defence says is left out.
        standing = "set aside" if frame and _DEFENCE.search(frame["who"] or frame["source"] or "") else "stated"
    spoken = words if frame and frame["speech"] else ""
    return replace(sentence, words=capitalized(claim), standing=standing, spoken=spoken)


def _pieces(text: str, start: int, end: int) -> list[Span]:
    words = [word.span() for word in re.compile(r"\S{1,60}").finditer(text, start, end)]
    pieces = []
    while len(words) > _LONGEST_WORDS:
        stops = {n: " ,;".find(text[words[n][1] - 1]) for n in range(_LONGEST_WORDS // 3, _LONGEST_WORDS)}
        cut = max(stops, key=lambda n: (stops[n], n))
        pieces.append((words[0][0], words[cut][1]))
        del words[: cut + 1]
    return [*pieces, (words[0][0], words[-1][1])] if words else pieces
