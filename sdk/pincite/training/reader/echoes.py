"""Sentences made from a condition's own words.

The written examples avoid those words when they show a condition, and borrow them when they do not. Trained on those
alone, a model learns that an echo proves nothing, although real facts often repeat the rule.
"""

import re
from collections.abc import Sequence

import numpy as np

from pincite.reasoning.clauses import AUXILIARY, subject_length, verb
from pincite.reasoning.negation import is_negative, without_negation

_NAMES = ("Ines Corwin", "Mr. Adeyemi", "Thackeray", "Lumen Freight", "Dr. Sato", "My client", "Bram", "Ostrava Mills")
_PRONOUNS = ("He", "She", "It", "They")
_OPENINGS = ("", "", "", "In July, ", "On October 9, ", "The next week, ", "Later, ")
_ENDINGS = ("", "", "", " in March", " last spring", " on Friday", " that day", " at the Dover office", " at the time")

_DETERMINERS = ("the", "the", "her", "his", "its", "a")
_PAST_TENSE_CHANCE = 0.6
_SECOND_PREDICATE_CHANCE = 0.4

_ARTICLE = re.compile(r"^(?:The|An?) ")
_PARTY = re.compile(r"(?:[\w-]+ )?(?:\w+(?:er|or|ee|ant|ent|iff|ian)|[Pp]erson|party|company|agency|insured|She|He|It)")
# "Has" is an auxiliary in "has paid", but not in "has a lease".
_OPENS_WITH_AUXILIARY = re.compile(rf"(?!(?:has|have|had) (?!been|\w+e[dn]\b)){AUXILIARY} ")


def split_condition(condition: str) -> tuple[str, str] | None:
    """Return its subject and its predicate, or None if they cannot be told apart."""
    length = subject_length(condition)
    if not length:
        return None
    return condition[:length], condition[length:].strip(" .")


def negated(predicate: str) -> str:
    """The predicate's opposite."""
    if is_negative(predicate):
        return re.sub(r"^(?:did|does|do) ", "did ", without_negation(predicate)).strip()
    if _OPENS_WITH_AUXILIARY.match(predicate):
        return predicate.replace(" ", " not ", 1)
    return f"never {_past_tense(predicate)}"


def as_fact(subject: str, predicate: str, other_predicate: str | None, random: np.random.Generator) -> str:
    """A sentence as a statement of facts might put it, sometimes joined to the other predicate."""
    subjects = _ways_to_name(subject, random)
    if random.random() < _PAST_TENSE_CHANCE:
        predicate = _past_tense(predicate)
    predicate = re.sub(r"\bthe\b", _choose(_DETERMINERS, random), predicate, count=1)
    if other_predicate and random.random() < _SECOND_PREDICATE_CHANCE:
        predicate = " and ".join(random.permutation([predicate, other_predicate]))
    opening = _choose(_OPENINGS, random)
    who = _choose(subjects, random)
    if opening and not who.startswith(_NAMES):
        who = who[0].lower() + who[1:]
    ending = _choose(_ENDINGS, random)
    return f"{opening}{who} {predicate}{ending}."


def _ways_to_name(subject: str, random: np.random.Generator) -> list[str]:
    """A party may go by a name or a pronoun, and a thing may be someone's."""
    role = _ARTICLE.sub("", subject)
    name = _choose(_NAMES, random)
    if _PARTY.fullmatch(role):
        return [name, name, _choose(_PRONOUNS, random), f"{name}, the {role.lower()},", subject]
    return [subject, f"{name}'s {role}"]


def _choose(options: Sequence[str], random: np.random.Generator) -> str:
    return str(random.choice(options))


def _past_tense(predicate: str) -> str:
    """Only a regular verb is changed."""
    first, _, rest = predicate.partition(" ")
    if first == "has" and re.match(r"\w+ed\b", rest):
        return rest
    is_present_tense = re.fullmatch(rf"(?!{AUXILIARY}\b)(?={verb()})\w+[^aeious]e?s", first)
    if is_present_tense and not first.endswith("ies"):
        stem = first.removesuffix("s").removesuffix("e")
        return f"{stem}ed {rest}"
    return predicate
