"""Read a pasted rule or a provision's text as an outcome, its conditions and its exceptions."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pincite.errors import InputError
from pincite.reasoning.claims import alleges_breach, relation
from pincite.reasoning.clauses import AUXILIARY, subject_length
from pincite.reasoning.negation import is_negative, without_negation
from pincite.reasoning.rules import MAX_CONDITIONS, Condition, Logic, Rule
from pincite.reasoning.sentences import capitalized
from pincite.reasoning.splitting.conditions import LINE_LABEL, Piece, combined, conditions, label_style
from pincite.reasoning.splitting.statements import (
    DEFINES,
    EXCLUDES,
    MAX_SENTENCE_CHARACTERS,
    Statement,
    read_clause,
    read_statement,
    states_duty,
)
from pincite.reasoning.story import Models
from pincite.text.cleaning import Traced, clean

# Not the stop after an initial, an abbreviation or an item's number.
_SENTENCE_END = re.compile(
    r"""(?<!\b[A-Z])(?<!\bNo)(?<!\bInc)(?<!\bv)(?<!\bMr)(?<!\bMs)(?<!\n\d)(?<!\n\d\d)(?<!\n\d\d\d)(?<!^\d)"""
    r"""\.["”']?\s+(?=[A-Z"“(\d•-])|\n\s*\n"""
)
_OPENING_LABEL = re.compile(rf"\s*(?:(?:\(\w{{1,4}}\)\s*)+|{LINE_LABEL}|\d+(?:\.\d+)+\.?\s+)")
_OPENS_A_LIST = re.compile(r"[:—]\s*?\n\s*|[:—-]\s*(?=\(\w+\))|[:—]$")
_HEADING = re.compile(r"[A-Z][\w ,;'’-]{0,70}(?:\.?—|\n+\s*(?=[A-Z]))")
# What follows is the ground of the exclusion.
_EXCLUDED = re.compile(
    r"(?i)\b(?:apply to|cover|over|excludes?|payable (?:to|for)|available (?:to|for)|defen[cs]e that)\s"
)
_SHORT_RULE_SENTENCES = 6
_SENTENCES_AFTER = 2
_MOST_SENTENCES = 18
_COST_OF_DISTANCE = 0.1
_WORTH_OF_CONDITIONS = 0.15
_LONGEST_HEADING_WORDS = 6


def split_rule(text: str, claim: str, question: str, models: Models) -> Rule:
    """The sentence nearest to `question` is the rule, and the others qualify it. Raises `InputError` past a limit."""
    cleaned = clean(text)
    pieces = list(_sentences(cleaned.text)) or [Piece(cleaned.text, 0)]
    nearness = models.closeness(question, [piece.words for piece in pieces])
    statements = {place: read_statement(pieces[place]) for place in _places_to_read(pieces, nearness)}
    first = min(statements)
    main = statements.pop(max(statements, key=lambda place: _merit(statements[place], place - first, nearness[place])))
    applied = 1 + sum(_absorb(main, other, models) for other in statements.values())
    if main.result and states_duty(main.result) and alleges_breach(claim, models):
        _add_breach(main, main.result)
    whole = combined("all", main.elements or [conditions(main.piece)])
    elements = tuple(_placed(part, cleaned) for part in _opened(whole, "all"))
    exceptions = tuple(_placed(part, cleaned) for group in main.exceptions for part in _opened(group, "any"))
    unapplied = len(pieces) - applied
    note = f"Of the rule's {len(pieces)} sentences, {unapplied} seemed not to bear on this and went unapplied."
    rule = Rule(f"{capitalized(main.outcome)}.", elements, exceptions, notes=(note,) if unapplied else ())
    if rule.is_too_long:
        raise InputError(f"The rule is over the limit of {MAX_CONDITIONS} conditions. Give only the part that matters.")
    return rule


def _places_to_read(pieces: list[Piece], nearness: list[float]) -> list[int]:
    """All of a short rule. Of a long one, the nearest sentence, the next few, and the definitions that it uses."""
    places = range(len(pieces))
    if len(pieces) <= _SHORT_RULE_SENTENCES:
        return list(places)
    best = max(places, key=lambda place: (not DEFINES.match(pieces[place].words), nearness[place]))
    run = range(best, best + 1 + _SENTENCES_AFTER)
    wanted = [place for place in places if place in run or _defines_term_of(pieces[place], pieces[best])]
    return wanted[:_MOST_SENTENCES]


def _merit(statement: Statement, distance: int, nearness: float) -> tuple[bool, bool, float]:
    """How likely a sentence is to be the rule itself, `distance` sentences after the first."""
    is_later_denial = distance > 0 and is_negative(statement.outcome)
    is_exclusion = bool(EXCLUDES.search(statement.outcome)) or is_later_denial
    score = nearness - _COST_OF_DISTANCE * distance
    if statement.elements and not statement.is_duty:
        score += _WORTH_OF_CONDITIONS
    return not is_exclusion, not statement.term, score


def _opened(condition: Condition, logic: Logic) -> tuple[Condition, ...]:
    return condition.parts if condition.logic == logic else (condition,)


def _sentences(text: str) -> Iterator[Piece]:
    start = 0
    for end in [*_SENTENCE_END.finditer(text), None]:
        sentence = text[start : end.start() if end else None]
        if end and _is_next_item(sentence, _OPENING_LABEL.match(text, end.end())):
            continue
        # A statute's sentence can run for pages. Its lines are then read one by one.
        lines = re.finditer(r".+", sentence, re.DOTALL if len(sentence) <= MAX_SENTENCE_CHARACTERS else 0)
        for line in lines:
            piece = _without_heading(Piece(line[0], start + line.start()))
            is_heading = (
                end and len(piece.text.split()) <= _LONGEST_HEADING_WORDS and subject_length(piece.words) is None
            )
            if re.search(r"[^\W\d_]{2}", piece.text) and not is_heading:
                yield piece
        start = end.end() if end else start


def _is_next_item(sentence: str, label: re.Match[str] | None) -> bool:
    """A list's items may end in full stops, and still belong to the sentence that opened it."""
    opening = _OPENS_A_LIST.search(sentence)
    if label is None or opening is None:
        return False
    first = _OPENING_LABEL.match(sentence, opening.end())
    return first is None or label_style(first[0]) == label_style(label[0])


def _without_heading(piece: Piece) -> Piece:
    if label := _OPENING_LABEL.match(piece.text):
        piece = piece[label.end() :]
    heading = _HEADING.match(piece.text)
    return piece[heading.end() :] if heading and not re.search(rf"\b{AUXILIARY}\b", heading[0]) else piece


def _defines_term_of(piece: Piece, main: Piece) -> bool:
    defined = DEFINES.match(piece.words)
    return defined is not None and defined["term"].lower() in main.words.lower()


def _add_breach(main: Statement, duty: Piece) -> None:
    """The claim is that a duty was broken, so what was done is a further element."""
    is_forbidden = is_negative(duty.words)
    done = conditions(Piece(without_negation(duty.text) if is_forbidden else duty.text, duty.start))
    done = _as_deed(replace(done, span=main.piece.span))
    main.elements.append(replace(done, inverted=not is_forbidden))
    main.outcome = "the rule is violated"


def _as_deed(condition: Condition) -> Condition:
    text = re.sub(r"\b(?:may|(?:is|are) required to|agrees? to)\b", "did", condition.text)
    return replace(condition, text=text, parts=tuple(replace(_as_deed(part), span=None) for part in condition.parts))


def _absorb(main: Statement, other: Statement, models: Models) -> bool:
    """Fold another sentence into the main one, if it bears on it."""
    if other.term:
        is_used = other.term.lower() in main.piece.words.lower()
        if is_used:
            main.elements[:0] = other.elements
            main.exceptions += other.exceptions
        return is_used
    stands = relation(f"{capitalized(other.outcome)}.", f"{capitalized(main.outcome)}.", models)
    if stands == "opposite" or EXCLUDES.search(other.outcome):
        grounds = other.elements
        if not grounds and (excluded := _EXCLUDED.search(other.piece.text)):
            grounds = [read_clause(other.piece[excluded.end() :])]
        if grounds:
            main.exceptions.append(replace(combined("all", grounds), unless=tuple(other.exceptions)))
        return bool(grounds)
    if other.is_duty and not main.is_duty and re.search(r"\bmust\b|\balso\b", other.outcome):
        main.elements.append(conditions(other.piece))
    elif stands == "same" and other.elements and main.elements:
        main.elements = [combined("any", [combined("all", main.elements), combined("all", other.elements)])]
    else:
        return False
    main.exceptions += other.exceptions
    return True


def _placed(condition: Condition, cleaned: Traced) -> Condition:
    """With spans in the text as given."""
    start, end = condition.span or (0, 0)
    return replace(
        condition,
        span=cleaned.original(start, end) if 0 <= start < end else None,
        parts=tuple(_placed(part, cleaned) for part in condition.parts),
        unless=tuple(_placed(part, cleaned) for part in condition.unless),
    )
