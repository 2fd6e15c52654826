"""Read a pasted rule or a provision's text as an outcome, its conditions and its exceptions."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from pincite.errors import InputError
from pincite.reasoning.cards import MAX_CONDITIONS
from pincite.reasoning.clauses import AUXILIARY, LINE_LABEL, Piece, combined, conditions, subject_length, verb
from pincite.reasoning.rules import Condition, Rule
from pincite.reasoning.wording import is_negative, overlap, speaks_of_breach, without_negation
from pincite.text.cleaning import Traced, clean

MAX_SENTENCE_CHARACTERS = 6000

_SENTENCE_END = re.compile(
    r"""(?<!\b[A-Z])(?<!\bNo)(?<!\bInc)(?<!\bv)(?<!\bMr)(?<!\bMs)(?<!\n\d)(?<!^\d)\.["”']?\s+(?=[A-Z"“(\d•-])|\n\s*\n"""
)
_OPENING_LABEL = re.compile(rf"\s*(?:(?:\(\w{{1,4}}\)\s*)+|{LINE_LABEL}|\d+(?:\.\d+)+\.?\s+)")
_IF = (
    r"(?:if and only if|(?:but )?only (?:if|when|where)|if|when(?:ever)?|where"
    r"|provided(?:,? however,)?(?: that)?(?! (?:in|by|for|to|under)\b)"
    r"|(?:so|as) long as|on (?:the )?condition that|in the event(?: that)?|in case(?! of)|once)"
)
_CONDITIONAL = re.compile(rf"(?i)(?<![\w-])(?<!even )(?<!as )(?<!is )(?<!be ){_IF}\b")
_REQUIRES = re.compile(
    r"(?i)\b(?:requires?(?: proof| a showing)?(?: that| of(?=:)|(?=:| "
    r"\())|(?:must|shall) (?:prove|show|establish)(?: that)?"
    r"|elements (?:of [\w -]{1,60} )?are(?: that)?)"
)
_UNLESS = re.compile(
    r"(?i)[,;]?\s*\b(?:unless|except(?! as (?:otherwise )?provided)(?: that| where| when| if| for| in cases? of)?"
    r"|but not (?:if|when|where)|save (?:where|when)|provided,? (?:however, )?that(?= no\b))\b"
)
_DEFINES = re.compile(
    r"""(?:[Tt]he term |An? )?["“']?(?P<term>[\w -]{2,60}?)["”']? (?:shall mean|means|is defined as)\b"""
)
_RELATIVE = re.compile(r",?\s+(?:(?:who|that|which)\s+|(?=whose\s))")
_RESULT = (
    r",?\s+(?=(?:is|are|shall be) (?:not )?(?:\w+ly )?(?:liable|guilty"
    r"|entitled|eligible|subject|exempt|deemed|required|barred"
    r"|responsible|disqualified|considered|treated|fined|punish\w+|in (?:breach|violation|default))\b"
    r"|(?:commits|qualifies|forfeits|waives|violates|breaches|may|shall|must|will)\b)"
)
_EXCLUDES = re.compile(
    r"(?i)\b(?:not apply|void|no jurisdiction|not cover|exclu(?:de|sion)\w*|exempt|a (?:complete )?defen[cs]e)\b"
)
_EXCLUDED = re.compile(
    r"(?i)\b(?:apply to|cover|over|excludes?|payable (?:to|for)|available (?:to|for)|defen[cs]e that)\s"
)
_INSTRUCTION = re.compile(r"(?:Determine|Decide|Answer|Consider|Note|See|Q:|A:)\b")
_MOST_SENTENCES = 6


@dataclass(repr=False)
class _Statement:
    piece: Piece
    outcome: str
    elements: list[Condition] = field(default_factory=list)
    exceptions: list[Condition] = field(default_factory=list)
    term: str = ""
    """What it defines, if it is a definition."""
    is_duty: bool = False
    """It only says what must be done, or not done."""
    result: Piece | None = None


def split_rule(text: str, claim: str, closeness: Callable[[list[str]], list[float]]) -> Rule:
    """`closeness` says how near each sentence is to the question, for choosing among several."""
    cleaned = clean(text)
    pieces = [piece for piece in _sentences(cleaned.text) if not _INSTRUCTION.match(piece.text)]
    pieces = pieces or [Piece(cleaned.text, 0)]
    near = closeness([piece.words for piece in pieces]) if len(pieces) > 1 else [1.0]
    places = list(range(len(pieces)))
    if len(pieces) > _MOST_SENTENCES:
        best = max(places, key=lambda place: near[place])
        places = [p for p in places if 0 <= p - best <= 2 or _limits(pieces[p], pieces[best])][: 3 * _MOST_SENTENCES]
    statements = {place: _statement(pieces[place]) for place in places}

    def merit(place: int) -> tuple[bool, bool, float]:
        own = statements[place]
        excludes = bool(_EXCLUDES.search(own.outcome)) or (place > places[0] and is_negative(own.outcome))
        return not excludes, not own.term, near[place] + 0.15 * bool(own.elements and not own.is_duty) - 0.02 * place

    main = statements.pop(max(places, key=merit) if len(pieces) <= _MOST_SENTENCES else best)
    unused = len(pieces) - len(places) + sum(not _absorb(main, other) for other in statements.values())
    if speaks_of_breach(claim) and main.result and not speaks_of_breach(main.outcome) and _is_duty(main.result):
        _add_breach(main, main.result)
    if not main.elements:
        main.elements = [conditions(main.piece)]
    subject = main.outcome[: subject_length(main.outcome) or 0]
    elements = combined("all", main.elements)
    rule = Rule(
        f"{main.outcome[:1].upper()}{main.outcome[1:]}.",
        tuple(_placed(part, cleaned, subject) for part in (elements.parts if elements.logic == "all" else [elements])),
        tuple(_placed(part, cleaned, subject) for part in _alternatives(main.exceptions)),
        notes=(
            f"{unused} other sentence{'s' * (unused > 1)} of the rule seemed not to bear on this, and went unapplied.",
        )
        * bool(unused),
    )
    if sum(1 for condition in rule.elements + rule.exceptions for _ in condition.leaves()) > MAX_CONDITIONS:
        raise InputError(f"The rule is over the limit of {MAX_CONDITIONS} conditions. Give only the part that matters.")
    return rule


def _sentences(text: str) -> Iterator[Piece]:
    start = 0
    for end in [*_SENTENCE_END.finditer(text), None]:
        sentence = text[start : end.start() if end else None]
        goes_on = (
            end and _OPENING_LABEL.match(text, end.end()) and re.search(r"[:—]\s*\n|[:—-]\s*\(\w+\)|[:—]$", sentence)
        )
        if goes_on and len(sentence) < MAX_SENTENCE_CHARACTERS:
            continue
        label = _OPENING_LABEL.match(sentence)
        piece = Piece(sentence, start)[label.end() if label else 0 :]
        heading = re.match(r"[A-Z][\w ,;'’-]{0,70}(?:\.?—|\n+\s*(?=[A-Z]))", piece.text)
        piece = piece[heading.end() :] if heading and not re.search(rf"\b{AUXILIARY}\b", heading[0]) else piece
        is_heading = end and len(piece.text.split()) < 7 and subject_length(piece.words) is None
        if re.search(r"[^\W\d_]{2}", piece.text) and not is_heading:
            yield piece
        start = end.end() if end else start


def _limits(piece: Piece, main: Piece) -> bool:
    """Whether a sentence from elsewhere in a long text defines a term of the main one, or cuts it down."""
    defined = _DEFINES.match(piece.words)
    if defined:
        return defined["term"].lower() in main.words.lower()
    return bool(_EXCLUDES.search(piece.text)) and overlap(piece.words, main.words) >= 0.4


def _statement(piece: Piece) -> _Statement:
    if len(piece.text) > MAX_SENTENCE_CHARACTERS:
        raise InputError(f"A sentence of the rule is over the limit of {MAX_SENTENCE_CHARACTERS:,} characters.")
    cuts = [
        cut
        for cut in _UNLESS.finditer(piece.text)
        if not re.search(r"\(\w{1,4}\)\s", piece.text[cut.end() :])
        or not re.search(r"\(\w{1,4}\)\s", piece.text[: cut.start()])
    ]
    tails = [
        piece[cut.end() : following.start() if following else None]
        for cut, following in zip(cuts, [*cuts[1:], None], strict=False)
    ]
    head = piece[: cuts[0].start()] if cuts else piece
    if cuts and not head.words:  # "Unless A, B."
        tails[0], head = _cut_at_comma(tails[0])
    statement = _head(head.trimmed if not _CONDITIONAL.match(head.text.lstrip()) else head)
    statement.piece = piece
    subject = statement.outcome[: subject_length(statement.outcome) or 0]
    for tail in tails:
        if (
            is_negative(statement.outcome)
            and not statement.exceptions
            and not _EXCLUDES.search(statement.outcome)
            and not statement.elements
        ):
            # "No refund is due unless A" makes A a condition of the refund.
            statement.outcome, statement.is_duty = without_negation(statement.outcome), False
            statement.elements.append(conditions(tail, subject.removeprefix("No ")))
        else:
            inner = _head(tail.trimmed) if is_negative(tail.words) and re.match(r"(?i)no\b", tail.words) else None
            statement.exceptions.append(combined("all", inner.elements) if inner and inner.elements else _clause(tail))
    return statement


def _head(piece: Piece) -> _Statement:
    text = piece.text
    if defined := _DEFINES.match(text):
        term = defined["term"]
        return _Statement(piece, f"there is {term.lower()}", [_described(piece[defined.end() :].trimmed)], term=term)
    if opening := re.match(rf"(?i)\s*(?:however,\s+)?{_IF}\b", text):
        condition, result = _cut_at_comma(piece[opening.end() :])
        statement = _head(result.trimmed) if result.words else _Statement(piece, "the rule applies")
        return replace(statement, elements=[conditions(condition), *statement.elements], is_duty=False)
    if marker := _CONDITIONAL.search(text) or _REQUIRES.search(text):
        rest, *further = _cut_at(
            piece[marker.end() :], re.compile(r"(?i)[,;]?\s+(?:provided that|so long as|but only if)\b")
        )
        statement = _head(piece[: marker.start()].trimmed)
        subject = statement.outcome[: subject_length(statement.outcome) or 0]
        parts = [_clause(part, subject) for part in (rest, *further)]
        # "Applies where the defendant lives, or when A and B."
        either = re.search(r",?\s+or\s+(?:when|if|where)\b", rest.text)
        if either:
            parts[0] = combined(
                "any", [_clause(part, subject) for part in (rest[: either.start()], rest[either.end() :])]
            )
        # In "the county where the land lies", the clause says which county, and must keep it.
        if place := re.search(r"\b(?:in|at) (?:the|an?|any) (\w+) where$", text[: marker.end()]):
            parts[0] = _placed_in(parts[0], place[1])
        return replace(statement, elements=statement.elements + parts, is_duty=False)
    return _unconditional(piece)


def _placed_in(condition: Condition, noun: str) -> Condition:
    if condition.parts:
        return replace(condition, parts=(_placed_in(condition.parts[0], noun), *condition.parts[1:]))
    return replace(condition, text=f"{condition.text[:-1]} in that {noun}.")


def _unconditional(piece: Piece) -> _Statement:
    text = piece.text
    if wrong := re.match(
        r"It (?:is|shall be) (unlawful|an offen[cs]e|a \w+|illegal) (?:for ([\w ]{1,40}?) )?to\s", text
    ):
        who = re.sub(r"^any ", "a ", wrong[2] or "a person")
        outcome = f"{who} {'acts unlawfully' if ' ' not in wrong[1] else 'commits ' + wrong[1]}"
        return _Statement(piece, outcome, [conditions(piece[wrong.end() :], f"{who} did")])
    if purpose := re.match(r"(?:In order to|To) ([^,]{3,120}),\s+", text):
        rest = piece[purpose.end() :]
        length = subject_length(rest.words)
        return _Statement(piece, f"{rest.words[:length]} did {purpose[1]}", [conditions(rest)] if length else [])
    if event := re.search(r"\s(?:upon|after) (?=[a-z]+ing\s)", text) if not re.search(_RESULT, text) else None:
        statement = _unconditional(piece[: event.start()])
        who = statement.outcome[: subject_length(statement.outcome) or 0]
        if not statement.elements and not _RELATIVE.search(text):
            return replace(statement, elements=[conditions(piece[event.end() :], f"{who} is")], result=None)
    anyone = re.match(r"(?:Whoever|Anyone who|One who|Everyone who)\s+", text)
    relative = anyone or _RELATIVE.search(text)
    if relative and (anyone or subject_length(text[: relative.start()] + " ") is None):
        who = "a person" if anyone else re.sub(r"^(?:Any|Every|Each) ", "A ", piece[: relative.start()].words)
        results = [m for m in re.finditer(_RESULT, text) if m.start() > relative.end()]
        results = [m for m in results if not re.search(r"\b(?:and|or|that|who)$", text[: m.start()])]
        if results and (anyone or len(who.split()) <= 5):
            result = piece[results[0].end() :]
            elements = [conditions(*_possessed(piece[relative.end() : results[0].start()], who))]
            return _Statement(
                piece,
                f"{who} {result.words}",
                elements,
                result=Piece(f"{who} {result.text}", result.start - len(who) - 1),
            )
    if relative and not anyone and re.match(rf"whose\s|(?:\w+ly\s+)?{verb()}", text[relative.end() :]):
        named_as = re.search(
            r"\b(?:an?|any|the|every|each)\s+[\w -]{1,40}$", text[max(relative.start() - 45, 0) : relative.start()]
        )
        noun = re.split(r"\b(?=(?:an?|any|the|every|each)\s)", named_as[0])[-1] if named_as else ""
        if noun:
            described = conditions(*_possessed(piece[relative.end() :], re.sub(r"^\w+", "the", noun)))
            return _Statement(piece, piece[: relative.start()].words, [described])
    if named := re.match(r"(?:An? )?([A-Z]?[\w -]{2,40}) is (?=an? |the )", text):
        return _Statement(piece, f"there is {named[1].lower()}", [_described(piece[named.end() :])])
    return _Statement(piece, piece.words, is_duty=_is_duty(piece), result=piece)


def _possessed(clause: Piece, who: str) -> tuple[Piece, str]:
    return (clause[len("whose ") :], f"{who}'s") if clause.text.startswith("whose ") else (clause, who)


def _described(piece: Piece, lead: str = "there is") -> Condition:
    """From "an individual who is 65 and owns a home", or a noun phrase alone."""
    relative = _RELATIVE.search(piece.text)
    if relative is None or relative.start() > 50:
        return conditions(piece, lead)
    noun = "the " + re.sub(r"^(?:an?|any|the) ", "", piece[: relative.start()].words)
    return conditions(*_possessed(piece[relative.end() :], noun))


def _clause(piece: Piece, subject: str = "") -> Condition:
    """A condition that may be a whole clause, a predicate or only a noun phrase."""
    words = re.sub(r"^(?:\W*\(\w+\)\s)", "", piece.words)
    is_predicate = subject and re.match(rf"(?:\w+ly )?{verb()}", words)
    if subject_length(words) is not None or is_predicate or re.search(r":|\(\w{1,4}\)\s", piece.text):
        there = re.match(r"\s*there (?:is|are)\b", piece.text)
        return conditions(piece, subject + " is" * bool(re.match(r"\w+ed (?:by|in|to)\b", words)) if not there else "")
    return _described(piece.trimmed, "this is a case of")


def _cut_at(piece: Piece, pattern: re.Pattern[str]) -> list[Piece]:
    cuts = [0, *(edge for match in pattern.finditer(piece.text) for edge in match.span()), len(piece.text)]
    return [piece[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def _cut_at_comma(piece: Piece) -> tuple[Piece, Piece]:
    """From "A, and B, the court shall ...": the conditions, and what follows from them."""
    commas = list(re.finditer(r",\s+(?!(?:and|or|but)\b)(?:then\s+)?|\s+then\s+", piece.text))
    clauses = [comma for comma in commas if subject_length(piece.text[comma.end() :]) is not None]
    modal = [
        c
        for c in clauses
        if re.match(r"[^,]{0,80}\b(?:shall|must|may|will|is (?:liable|entitled))\b", piece.text[c.end() :])
    ]
    comma = next(iter(modal or clauses[::-1]), None)
    return (piece[: comma.start()], piece[comma.end() :]) if comma else (piece, piece[len(piece.text) :])


def _is_duty(piece: Piece) -> bool:
    return (
        re.search(r"\b(?:shall|must|may not|(?:is|are) required to|agrees? (?:not )?to)\b|^No \w+ may", piece.text)
        is not None
    )


def _add_breach(main: _Statement, duty: Piece) -> None:
    """The claim is that a duty was broken, so what was done is a further element."""
    forbidden = is_negative(duty.words)
    done = conditions(Piece(without_negation(duty.text) if forbidden else duty.text, duty.start))
    done = replace(done, span=(main.piece.start, main.piece.start + len(main.piece.text)))
    main.elements.append(_deeds(done) if forbidden else replace(_deeds(done), inverted=True))
    main.outcome, main.is_duty = "the rule is violated", False


def _deeds(condition: Condition) -> Condition:
    text = re.sub(r"\b(?:may|(?:is|are) required to|agrees? to)\b", "did", condition.text)
    return replace(condition, text=text, parts=tuple(replace(_deeds(part), span=None) for part in condition.parts))


def _absorb(main: _Statement, other: _Statement) -> bool:
    """Fold another sentence into the main one, if it bears on it."""
    same_outcome = overlap(other.outcome, main.outcome) >= 0.5
    if other.term:
        used = other.term.lower() in main.piece.words.lower()
        main.elements[:0] = other.elements * used
        main.exceptions += other.exceptions * used
        return used
    if _EXCLUDES.search(other.outcome) or (is_negative(other.outcome) != is_negative(main.outcome) and same_outcome):
        excluded = _EXCLUDED.search(other.piece.text)
        grounds = other.elements or ([_clause(other.piece[excluded.end() :])] if excluded else [])
        main.exceptions += [combined("all", grounds)] if grounds else []
        return bool(grounds)
    if other.is_duty and not main.is_duty and (same_outcome or re.search(r"\bmust\b|\balso\b", other.outcome)):
        main.elements.append(conditions(other.piece))
    elif other.elements and main.elements and overlap(other.outcome, main.outcome) >= 0.8:
        main.elements = [combined("any", [combined("all", own.elements) for own in (main, other)])]
    else:
        return False
    main.exceptions += other.exceptions
    return True


def _alternatives(exceptions: list[Condition]) -> list[Condition]:
    return [part for exception in exceptions for part in (exception.parts if exception.logic == "any" else [exception])]


def _placed(condition: Condition, cleaned: Traced, subject: str) -> Condition:
    """With spans in the text as given."""
    start, end = condition.span or (0, 0)
    actor = re.sub(r"(?i)^(?:an?|the|any) ", "", subject)
    by_actor = actor and re.match(rf"(?i)(?:(?:an?|the) )?(?:{re.escape(actor)}|he|she|they) (?!acted)", condition.text)
    return replace(
        condition,
        span=cleaned.original(start, end) if 0 <= start < end else None,
        parts=tuple(_placed(part, cleaned, subject) for part in condition.parts),
        by_actor=bool(by_actor) or condition.text.startswith(("He ", "She ")),
    )
