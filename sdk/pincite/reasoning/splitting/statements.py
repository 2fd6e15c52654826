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
_ARTICLE = r"(?:an?|any|the|every|each)"
_LONGEST_SUBJECT_WORDS = 5
_LONGEST_NOUN_PHRASE = 50
_PROVISO = re.compile(r"(?i)[,;]?\s+(?:provided that|so long as|but only if)\b")
_ITEM_LABEL = re.compile(r"\(\w{1,4}\)\s")
_UNLAWFUL = re.compile(
    r"It (?:is|shall be) (?:unlawful|illegal|(?P<offence>an offen[cs]e|a \w+)) (?:for (?P<who>[\w ]{1,40}?) )?to\s"
)
_DUTY = re.compile(r"\b(?:shall|must|may not|(?:is|are) required to|agrees? (?:not )?to)\b|^No \w+ may")
_MODAL = re.compile(r"[^,]{0,80}\b(?:shall|must|may|will|is (?:liable|entitled))\b")


@dataclass(repr=False)
class Statement:
    """One sentence of a rule, taken apart."""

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
        """Whom or what the outcome is about."""
        return subject_of(self.outcome)


def read_statement(piece: Piece) -> Statement:
    """Take a sentence apart. Raises `InputError` if it is too long."""
    if len(piece.text) > MAX_SENTENCE_CHARACTERS:
        raise InputError(f"A sentence of the rule is over the limit of {MAX_SENTENCE_CHARACTERS:,} characters.")
    cuts = [cut for cut in _UNLESS.finditer(piece.text) if not _is_between_items(piece.text, cut)]
    head, *tails = piece.split(cuts)
    if cuts and not head.words:  # "Unless A, B."
        tails[0], head = _cut_at_comma(tails[0])
    opens_with_if = _CONDITIONAL.match(head.text.lstrip())
    statement = _head(head if opens_with_if else head.trimmed)
    statement.piece = piece
    subject = statement.subject
    for tail in tails:
        if tail.words:
            _add_unless(statement, tail, subject)
    return statement


def read_clause(piece: Piece, subject: str = "") -> Condition:
    """A condition that may be a whole clause, a predicate or only a noun phrase."""
    words = re.sub(r"^(?:\W*\(\w+\)\s)", "", piece.words)
    is_clause = subject_length(words) is not None
    is_predicate = subject and re.match(rf"(?:\w+ly )?{verb()}", words)
    is_list = re.search(r":|\(\w{1,4}\)\s", piece.text)
    if not (is_clause or is_predicate or is_list):
        return _described(piece.trimmed, "this is a case of")
    if re.match(r"\s*there (?:is|are)\b", piece.text):
        return conditions(piece)
    if re.match(r"\w+ed (?:by|in|to)\b", words):  # "if signed by the owner"
        return conditions(piece, f"{subject} is")
    return conditions(piece, subject)


def states_duty(piece: Piece) -> bool:
    """Whether it says what must be done, or not done."""
    return _DUTY.search(piece.text) is not None


def _is_between_items(text: str, unless: re.Match[str]) -> bool:
    """An "unless" between two items of a list belongs to its own item."""
    return bool(_ITEM_LABEL.search(text, 0, unless.start()) and _ITEM_LABEL.search(text, unless.end()))


def _add_unless(statement: Statement, tail: Piece, subject: str) -> None:
    is_bare_denial = is_negative(statement.outcome) and not statement.elements and not statement.exceptions
    if is_bare_denial and not EXCLUDES.search(statement.outcome):
        # "No refund is due unless A" makes A a condition of the refund.
        statement.outcome = without_negation(statement.outcome)
        statement.is_duty = False
        statement.elements.append(conditions(tail, subject.removeprefix("No ")))
        return
    # In "except that no fee is due if A", the exception is A.
    is_denial = is_negative(tail.words) and re.match(r"(?i)no\b", tail.words)
    grounds = _head(tail.trimmed).elements if is_denial else []
    statement.exceptions.append(combined("all", grounds) if grounds else read_clause(tail))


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
        who = re.sub(r"^any ", "a ", wrong["who"] or "a person")
        outcome = f"{who} commits {wrong['offence']}" if wrong["offence"] else f"{who} acts unlawfully"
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
    if anyone := re.match(r"(?:Whoever|Anyone who|One who|Everyone who)\s+", piece.text):
        return _with_qualified_subject(piece, "a person", anyone.end())
    relative = _RELATIVE.search(piece.text)
    if relative is None:
        return None
    opening = piece[: relative.start()]
    who = re.sub(r"^(?:Any|Every|Each) ", "A ", opening.words)
    is_subject = subject_length(opening.text + " ") is None and len(who.split()) <= _LONGEST_SUBJECT_WORDS
    statement = _with_qualified_subject(piece, who, relative.end()) if is_subject else None
    return statement or _with_qualified_object(opening, piece, relative.end())


def _with_qualified_subject(piece: Piece, who: str, clause_start: int) -> Statement | None:
    for cut in _RESULT.finditer(piece.text):
        is_inside_clause = re.search(r"\b(?:and|or|that|who)$", piece.text[: cut.start()])
        if cut.start() > clause_start and not is_inside_clause:
            result = piece[cut.end() :]
            element = conditions(*_possessed(piece[clause_start : cut.start()], who))
            with_subject = Piece(f"{who} {result.text}", result.start - len(who) - 1)
            return Statement(piece, f"{who} {result.words}", [element], result=with_subject)
    return None


def _with_qualified_object(opening: Piece, piece: Piece, clause_start: int) -> Statement | None:
    clause = piece[clause_start:]
    phrase = re.search(rf"\b{_ARTICLE}\s+[\w -]{{1,40}}$", opening.text[-_LONGEST_NOUN_PHRASE:])
    if phrase is None or not re.match(rf"whose\s|(?:\w+ly\s+)?{verb()}", clause.text):
        return None
    noun = re.split(rf"\b(?={_ARTICLE}\s)", phrase[0])[-1]
    element = conditions(*_possessed(clause, re.sub(r"^\w+", "the", noun)))
    return Statement(piece, opening.words, [element])


def _possessed(clause: Piece, who: str) -> tuple[Piece, str]:
    return (clause[len("whose ") :], f"{who}'s") if clause.text.startswith("whose ") else (clause, who)


def _described(piece: Piece, lead: str = "there is") -> Condition:
    """From "an individual who is 65 and owns a home", or a noun phrase alone."""
    relative = _RELATIVE.search(piece.text)
    if relative is None or relative.start() > _LONGEST_NOUN_PHRASE:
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
