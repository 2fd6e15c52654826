"""Read a pasted rule or a provision's text as an outcome, its conditions and its exceptions."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from pincite.errors import InputError
from pincite.reasoning.clauses import AUXILIARY, subject_length
from pincite.reasoning.conditions import LINE_LABEL, Piece, combined, conditions
from pincite.reasoning.rules import MAX_CONDITIONS, Condition, Rule
from pincite.reasoning.statements import (
    DEFINES,
    EXCLUDES,
    MAX_SENTENCE_CHARACTERS,
    Statement,
    read_clause,
    read_statement,
    states_duty,
)
from pincite.reasoning.wording import capitalized, is_negative, overlap, speaks_of_breach, without_negation
from pincite.text.cleaning import Traced, clean

# Not the stop after an initial, an abbreviation or an item's number.
_SENTENCE_END = re.compile(
    r"""(?<!\b[A-Z])(?<!\bNo)(?<!\bInc)(?<!\bv)(?<!\bMr)(?<!\bMs)(?<!\n\d)(?<!^\d)\.["”']?\s+(?=[A-Z"“(\d•-])|\n\s*\n"""
)
_OPENING_LABEL = re.compile(rf"\s*(?:(?:\(\w{{1,4}}\)\s*)+|{LINE_LABEL}|\d+(?:\.\d+)+\.?\s+)")
_OPENS_A_LIST = re.compile(r"[:—]\s*\n|[:—-]\s*\(\w+\)|[:—]$")
_HEADING = re.compile(r"[A-Z][\w ,;'’-]{0,70}(?:\.?—|\n+\s*(?=[A-Z]))")
# What follows is the ground of the exclusion.
_EXCLUDED = re.compile(
    r"(?i)\b(?:apply to|cover|over|excludes?|payable (?:to|for)|available (?:to|for)|defen[cs]e that)\s"
)
# An exam question's directions, pasted with its rule.
_INSTRUCTION = re.compile(r"(?:Determine|Decide|Answer|Consider|Note|See|Q:|A:)\b")
_MOST_SENTENCES = 6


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
    statements = {place: read_statement(pieces[place]) for place in places}

    def merit(place: int) -> tuple[bool, bool, float]:
        own = statements[place]
        excludes = bool(EXCLUDES.search(own.outcome)) or (place > places[0] and is_negative(own.outcome))
        return not excludes, not own.term, near[place] + 0.15 * bool(own.elements and not own.is_duty) - 0.02 * place

    main = statements.pop(max(places, key=merit) if len(pieces) <= _MOST_SENTENCES else best)
    unused = len(pieces) - len(places) + sum(not _absorb(main, other) for other in statements.values())
    if speaks_of_breach(claim) and main.result and not speaks_of_breach(main.outcome) and states_duty(main.result):
        _add_breach(main, main.result)
    if not main.elements:
        main.elements = [conditions(main.piece)]
    whole = combined("all", main.elements)
    elements, exceptions = (
        tuple(_placed(part, cleaned, main.subject) for part in group)
        for group in (whole.parts if whole.logic == "all" else [whole], _alternatives(main.exceptions))
    )
    note = f"{unused} other sentence{'s' * (unused > 1)} of the rule seemed not to bear on this, and went unapplied."
    rule = Rule(f"{capitalized(main.outcome)}.", elements, exceptions, notes=(note,) if unused else ())
    if rule.is_too_long:
        raise InputError(f"The rule is over the limit of {MAX_CONDITIONS} conditions. Give only the part that matters.")
    return rule


def _sentences(text: str) -> Iterator[Piece]:
    start = 0
    for end in [*_SENTENCE_END.finditer(text), None]:
        sentence = text[start : end.start() if end else None]
        goes_on = end and _OPENING_LABEL.match(text, end.end()) and _OPENS_A_LIST.search(sentence)
        if goes_on and len(sentence) < MAX_SENTENCE_CHARACTERS:
            continue
        label = _OPENING_LABEL.match(sentence)
        piece = Piece(sentence, start)[label.end() if label else 0 :]
        heading = _HEADING.match(piece.text)
        piece = piece[heading.end() :] if heading and not re.search(rf"\b{AUXILIARY}\b", heading[0]) else piece
        is_heading = end and len(piece.text.split()) < 7 and subject_length(piece.words) is None
        if re.search(r"[^\W\d_]{2}", piece.text) and not is_heading:
            yield piece
        start = end.end() if end else start


def _limits(piece: Piece, main: Piece) -> bool:
    """Whether a sentence from elsewhere in a long text defines a term of the main one, or cuts it down."""
    defined = DEFINES.match(piece.words)
    if defined:
        return defined["term"].lower() in main.words.lower()
    return bool(EXCLUDES.search(piece.text)) and overlap(piece.words, main.words) >= 0.4


def _add_breach(main: Statement, duty: Piece) -> None:
    """The claim is that a duty was broken, so what was done is a further element."""
    forbidden = is_negative(duty.words)
    done = conditions(Piece(without_negation(duty.text) if forbidden else duty.text, duty.start))
    done = replace(done, span=main.piece.span)
    main.elements.append(_deeds(done) if forbidden else replace(_deeds(done), inverted=True))
    main.outcome, main.is_duty = "the rule is violated", False


def _deeds(condition: Condition) -> Condition:
    text = re.sub(r"\b(?:may|(?:is|are) required to|agrees? to)\b", "did", condition.text)
    return replace(condition, text=text, parts=tuple(replace(_deeds(part), span=None) for part in condition.parts))


def _absorb(main: Statement, other: Statement) -> bool:
    """Fold another sentence into the main one, if it bears on it."""
    same_outcome = overlap(other.outcome, main.outcome) >= 0.5
    if other.term:
        used = other.term.lower() in main.piece.words.lower()
        main.elements[:0] = other.elements * used
        main.exceptions += other.exceptions * used
        return used
    if EXCLUDES.search(other.outcome) or (is_negative(other.outcome) != is_negative(main.outcome) and same_outcome):
        excluded = _EXCLUDED.search(other.piece.text)
        grounds = other.elements or ([read_clause(other.piece[excluded.end() :])] if excluded else [])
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
