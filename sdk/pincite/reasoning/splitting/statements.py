"""Read one sentence of a rule: what it decides, on what conditions, and with what exceptions."""

import re
from dataclasses import dataclass, field, replace

from pincite.errors import InputError
from pincite.reasoning.clauses import subject_length, subject_of, verb
from pincite.reasoning.negation import is_negative, without_negation
from pincite.reasoning.rules import Condition
from pincite.reasoning.splitting.conditions import Piece, combined, conditions

MAX_SENTENCE_CHARACTERS = 6000

DEFINES = re.compile(
    r"""(?:[Tt]he term |An? )?["“']?(?P<term>[\w -]{2,60}?)["”']? (?:shall mean|means|is defined as)\b"""
)
EXCLUDES = re.compile(
    r"(?i)\b(?:not apply|void|no jurisdiction|not cover|exclu(?:de|sion)\w*|exempt|a (?:complete )?defen[cs]e)\b"
)

_IF = (
    r"(?:if and only if|(?:but )?only (?:if|when|where)|if|when(?:ever)?|where"
    r"|provided(?:,? however,)?(?: that)?(?! (?:in|by|for|to|under)\b)"
    r"|(?:so|as) long as|on (?:the )?condition that|in the event(?: that)?|in case(?! of)|once)"
)
# "Even if", "as if" and "is provided" set no condition.
_CONDITIONAL = re.compile(rf"(?i)(?<![\w-])(?<!even )(?<!as )(?<!is )(?<!be ){_IF}\b")
# Nor does "in the county where": it says which county.
_NAMES_A_PLACE = re.compile(r"\b(?:in|at) (?:the|an?|any) \w+ where$")
_REQUIRES = re.compile(
    r"(?i)\b(?:requires?(?: proof| a showing)?(?: that| of(?=:)|(?=:| "
    r"\())|(?:must|shall) (?:prove|show|establish)(?: that)?"
    r"|elements (?:of [\w -]{1,60} )?are(?: that)?)"
)
_UNLESS = re.compile(
    r"(?i)[,;]?\s*\b(?:unless|except(?! as (?:otherwise )?provided)(?: that| where| when| if| for| in cases? of)?"
    r"|but not (?:if|when|where)|save (?:where|when)|provided,? (?:however, )?that(?= no\b))\b"
)
_RELATIVE = re.compile(r",?\s+(?:(?:who|that|which)\s+|(?=whose\s))")
# Where the consequence begins, after "A person who ...".
_RESULT = re.compile(
    r",?\s+(?=(?:is|are|shall be) (?:not )?(?:\w+ly )?(?:liable|guilty"
    r"|entitled|eligible|subject|exempt|deemed|required|barred"
    r"|responsible|disqualified|considered|treated|fined|punish\w+|in (?:breach|violation|default))\b"
    r"|(?:commits|qualifies|forfeits|waives|violates|breaches|may|shall|must|will)\b)"
)
_PROVISO = re.compile(r"(?i)[,;]?\s+(?:provided that|so long as|but only if)\b")
_ITEM_LABEL = re.compile(r"\(\w{1,4}\)\s")
_UNLAWFUL = re.compile(r"It (?:is|shall be) (unlawful|an offen[cs]e|a \w+|illegal) (?:for ([\w ]{1,40}?) )?to\s")
_MODAL = re.compile(r"[^,]{0,80}\b(?:shall|must|may|will|is (?:liable|entitled))\b")


@dataclass(repr=False)
class Statement:
    piece: Piece
    outcome: str
    elements: list[Condition] = field(default_factory=list)
    exceptions: list[Condition] = field(default_factory=list)
    term: str = ""
    """What it defines, if it is a definition."""
    is_duty: bool = False
    """It only says what must be done, or not done."""
    result: Piece | None = None

    @property
    def subject(self) -> str:
        return subject_of(self.outcome)


def read_statement(piece: Piece) -> Statement:
    if len(piece.text) > MAX_SENTENCE_CHARACTERS:
        raise InputError(f"A sentence of the rule is over the limit of {MAX_SENTENCE_CHARACTERS:,} characters.")
    # An "unless" between two items of a list belongs to its own item.
    cuts = [
        cut
        for cut in _UNLESS.finditer(piece.text)
        if not (_ITEM_LABEL.search(piece.text, 0, cut.start()) and _ITEM_LABEL.search(piece.text, cut.end()))
    ]
    head, *tails = piece.split(cuts)
    if cuts and not head.words:  # "Unless A, B."
        tails[0], head = _cut_at_comma(tails[0])
    statement = _head(head.trimmed if not _CONDITIONAL.match(head.text.lstrip()) else head)
    statement.piece = piece
    subject = statement.subject
    for tail in filter(lambda tail: tail.words, tails):
        if (
            is_negative(statement.outcome)
            and not statement.exceptions
            and not EXCLUDES.search(statement.outcome)
            and not statement.elements
        ):
            # "No refund is due unless A" makes A a condition of the refund.
            statement.outcome, statement.is_duty = without_negation(statement.outcome), False
            statement.elements.append(conditions(tail, subject.removeprefix("No ")))
        else:
            inner = _head(tail.trimmed) if is_negative(tail.words) and re.match(r"(?i)no\b", tail.words) else None
            statement.exceptions.append(
                combined("all", inner.elements) if inner and inner.elements else read_clause(tail)
            )
    return statement


def read_clause(piece: Piece, subject: str = "") -> Condition:
    """A condition that may be a whole clause, a predicate or only a noun phrase."""
    words = re.sub(r"^(?:\W*\(\w+\)\s)", "", piece.words)
    is_predicate = subject and re.match(rf"(?:\w+ly )?{verb()}", words)
    if subject_length(words) is not None or is_predicate or re.search(r":|\(\w{1,4}\)\s", piece.text):
        there = re.match(r"\s*there (?:is|are)\b", piece.text)
        return conditions(piece, subject + " is" * bool(re.match(r"\w+ed (?:by|in|to)\b", words)) if not there else "")
    return _described(piece.trimmed, "this is a case of")


def states_duty(piece: Piece) -> bool:
    return (
        re.search(r"\b(?:shall|must|may not|(?:is|are) required to|agrees? (?:not )?to)\b|^No \w+ may", piece.text)
        is not None
    )


def _head(piece: Piece) -> Statement:
    text = piece.text
    if defined := DEFINES.match(text):
        term = defined["term"]
        return Statement(piece, f"there is {term.lower()}", [_described(piece[defined.end() :].trimmed)], term=term)
    if opening := re.match(rf"(?i)\s*(?:however,\s+)?{_IF}\b", text):
        condition, result = _cut_at_comma(piece[opening.end() :])
        statement = _head(result.trimmed) if result.words else Statement(piece, "the rule applies")
        return replace(statement, elements=[conditions(condition), *statement.elements], is_duty=False)
    marker = _CONDITIONAL.search(text) or _REQUIRES.search(text)
    if marker and not _NAMES_A_PLACE.search(text, 0, marker.end()):
        after = piece[marker.end() :]
        rest, *further = after.split(_PROVISO.finditer(after.text))
        statement = _head(piece[: marker.start()].trimmed)
        subject = statement.subject
        parts = [read_clause(part, subject) for part in (rest, *further)]
        # "Applies if A, or when B and C."
        if either := re.search(r",?\s+or\s+(?:when|if|where)\b", rest.text):
            parts[0] = combined("any", [read_clause(part, subject) for part in rest.split([either])])
        return replace(statement, elements=statement.elements + parts, is_duty=False)
    return _unconditional(piece)


def _unconditional(piece: Piece) -> Statement:
    text = piece.text
    if wrong := _UNLAWFUL.match(text):
        who = re.sub(r"^any ", "a ", wrong[2] or "a person")
        outcome = f"{who} {'acts unlawfully' if ' ' not in wrong[1] else 'commits ' + wrong[1]}"
        return Statement(piece, outcome, [conditions(piece[wrong.end() :], f"{who} did")])
    if purpose := re.match(r"(?:In order to|To) ([^,]{3,120}),\s+", text):
        rest = piece[purpose.end() :]
        length = subject_length(rest.words)
        return Statement(piece, f"{rest.words[:length]} did {purpose[1]}", [conditions(rest)] if length else [])
    if qualified := _with_relative_clause(piece):
        return qualified
    if named := re.match(r"(?:An? )?([A-Z]?[\w -]{2,40}) is (?=an? |the )", text):
        return Statement(piece, f"there is {named[1].lower()}", [_described(piece[named.end() :])])
    return Statement(piece, piece.words, is_duty=states_duty(piece), result=piece)


def _with_relative_clause(piece: Piece) -> Statement | None:
    """The clause holds the conditions: "Whoever takes ... is liable", "A fee is due from an owner who ..."."""
    text = piece.text
    anyone = re.match(r"(?:Whoever|Anyone who|One who|Everyone who)\s+", text)
    relative = anyone or _RELATIVE.search(text)
    if relative is None:
        return None
    if anyone or subject_length(text[: relative.start()] + " ") is None:
        who = "a person" if anyone else re.sub(r"^(?:Any|Every|Each) ", "A ", piece[: relative.start()].words)
        results = [m for m in _RESULT.finditer(text) if m.start() > relative.end()]
        results = [m for m in results if not re.search(r"\b(?:and|or|that|who)$", text[: m.start()])]
        if results and (anyone or len(who.split()) <= 5):
            result = piece[results[0].end() :]
            elements = [conditions(*_possessed(piece[relative.end() : results[0].start()], who))]
            with_subject = Piece(f"{who} {result.text}", result.start - len(who) - 1)
            return Statement(piece, f"{who} {result.words}", elements, result=with_subject)
    if anyone or not re.match(rf"whose\s|(?:\w+ly\s+)?{verb()}", text[relative.end() :]):
        return None
    before = text[max(relative.start() - 45, 0) : relative.start()]
    named_as = re.search(r"\b(?:an?|any|the|every|each)\s+[\w -]{1,40}$", before)
    if named_as is None:
        return None
    noun = re.split(r"\b(?=(?:an?|any|the|every|each)\s)", named_as[0])[-1]
    described = conditions(*_possessed(piece[relative.end() :], re.sub(r"^\w+", "the", noun)))
    return Statement(piece, piece[: relative.start()].words, [described])


def _possessed(clause: Piece, who: str) -> tuple[Piece, str]:
    return (clause[len("whose ") :], f"{who}'s") if clause.text.startswith("whose ") else (clause, who)


def _described(piece: Piece, lead: str = "there is") -> Condition:
    """From "an individual who is 65 and owns a home", or a noun phrase alone."""
    relative = _RELATIVE.search(piece.text)
    if relative is None or relative.start() > 50:
        return conditions(piece, lead)
    noun = "the " + re.sub(r"^(?:an?|any|the) ", "", piece[: relative.start()].words)
    return conditions(*_possessed(piece[relative.end() :], noun))


def _cut_at_comma(piece: Piece) -> tuple[Piece, Piece]:
    """From "A, and B, the court shall ...": the conditions, and what follows from them."""
    commas = list(re.finditer(r",\s+(?!(?:and|or|but)\b)(?:then\s+)?|\s+then\s+", piece.text))
    clauses = [comma for comma in commas if subject_length(piece.text[comma.end() :]) is not None]
    modal = [comma for comma in clauses if _MODAL.match(piece.text, comma.end())]
    comma = next(iter(modal or clauses[::-1]), None)
    return (piece[: comma.start()], piece[comma.end() :]) if comma else (piece, piece[len(piece.text) :])
