"""Sentences made from a condition's own words.

The written examples avoid those words when they show a condition, and borrow them when they do not. Trained on those
alone, a model learns that an echo proves nothing, although real facts often repeat the rule.
"""

import re

import numpy as np

from pincite.reasoning.clauses import AUXILIARY, subject_length, verb
from pincite.reasoning.negation import is_negative, without_negation

_NAMES = ("Ines Corwin", "Mr. Adeyemi", "Thackeray", "Lumen Freight", "Dr. Sato", "My client", "Bram", "Ostrava Mills")
_PRONOUNS = ("He", "She", "It", "They")
_OPENINGS = ("", "", "", "In July, ", "On October 9, ", "The next week, ", "Later, ")
_ENDINGS = ("", "", "", " in March", " last spring", " on Friday", " that day", " at the Dover office", " at the time")


def parted(condition: str) -> tuple[str, str] | None:
    """Its subject and its predicate."""
    length = subject_length(condition)
    return (condition[:length], condition[length:].strip(" .")) if length else None


def negated(predicate: str) -> str:
    if is_negative(predicate):
        return re.sub(r"^(?:did|does|do) ", "did ", without_negation(predicate)).strip()
    if re.match(rf"(?!(?:has|have|had) (?!been|\w+e[dn]\b)){AUXILIARY} ", predicate):
        return predicate.replace(" ", " not ", 1)
    return f"never {_past(predicate)}"


def told(subject: str, predicate: str, other: str | None, random: np.random.Generator) -> str:
    """As a statement of facts might put it, sometimes joined to another predicate."""
    role, name = re.sub(r"^(?:The|An?) ", "", subject), str(random.choice(_NAMES))
    subjects = [subject, f"{name}'s {role}"]
    if re.fullmatch(
        r"(?:[\w-]+ )?(?:\w+(?:er|or|ee|ant|ent|iff|ian)|[Pp]erson|party|company|agency|insured|She|He|It)", role
    ):
        subjects = [name, name, str(random.choice(_PRONOUNS)), f"{name}, the {role.lower()},", subject]
    predicate = _past(predicate) if random.random() < 0.6 else predicate
    predicate = re.sub(r"\bthe\b", str(random.choice(["the", "the", "her", "his", "its", "a"])), predicate, count=1)
    if other and random.random() < 0.4:
        predicate = " and ".join(random.permutation([predicate, other]))
    opening, who = str(random.choice(_OPENINGS)), str(random.choice(subjects))
    who = who[0].lower() + who[1:] if opening and not who.startswith(_NAMES) else who
    return f"{opening}{who} {predicate}{random.choice(_ENDINGS)}."


def _past(predicate: str) -> str:
    first, _, rest = predicate.partition(" ")
    if first == "has" and re.match(r"\w+ed\b", rest):
        return rest
    if re.fullmatch(rf"(?!{AUXILIARY}\b)(?={verb()})\w+[^aeious]e?s", first) and not first.endswith("ies"):
        return f"{first.removesuffix('s').removesuffix('e')}ed {rest}"
    return predicate
