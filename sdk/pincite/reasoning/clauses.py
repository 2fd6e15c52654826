"""Tell a clause by its subject and its verb."""

import re
from functools import cache

from pincite.common.paths import ASSETS

AUXILIARY = r"(?:is|are|was|were|has|have|had|does|do|did|shall|must|may|will|can|cannot|could|would|should|be|been)"
ADVERBS = r"(?:(?:\w+ly|thereby|then|also|not|never|still|first|later|thereafter|otherwise|already|either)\s+){0,3}"
DETERMINER = r"(?:[Tt]he|[Aa]n?|its|his|her|their|such|that|this|no|each|any|all|our|your|both|at least|either)"
PRONOUN = r"(?:(?:he or she|he|she|it|they|there|you|we|someone|nobody)\b)"


@cache
def verb() -> str:
    """A pattern for any form of a known verb but the one in -ing."""
    forms = set()
    for entry in re.sub(r"#.*", "", (ASSETS / "law/verbs.txt").read_text("utf-8")).split():
        base, _, irregular = entry.partition(":")
        stem = base[:-1] + "i" if re.search("[^aeiou]y$", base) else base
        forms |= {base, base + "s", stem + "es", base.removesuffix("e") + "ed", *filter(None, irregular.split(","))}
    return rf"(?:{AUXILIARY}|{'|'.join(sorted(forms))}|[a-z]{{2,}}[^e\W]ed)\b"


def subject_length(words: str) -> int | None:
    """How many characters come before a clause's verb; None if the words are not a clause."""
    if pronoun := re.match(rf"(?i){PRONOUN}(?= )", words):
        return pronoun.end()
    noun_phrase = rf"(?:{DETERMINER}\s+[\w'’-]+|[A-Z][\w'’-]*)"
    # A sure verb is tried first, since "the claim" and "the purchase price" hold words that can be verbs.
    for ending, reach in ((rf"{AUXILIARY}\b", 6), (rf"(?=\w+(?:s|ed)\b){verb()}", 6), (verb(), 3)):
        pattern = (
            rf"{noun_phrase}(?:\s+(?!(?:that|which|who|to|and|or)\b)[\w'’$()-]+){{0,{reach}}}?(?=\s+{ADVERBS}{ending})"
        )
        if match := re.match(pattern, words):
            return match.end()
    # A verb that is not listed still shows by its -s, with an object or nothing after it.
    if unknown := re.match(r"[Tt]he [\w'’-]+(?= [a-z]{2,}[^\Wsu]s(?:$| (?:or |and )?(?:the|an?|his|her|its) ))", words):
        return unknown.end()
    # A subject with no determiner, as in "written notice was given".
    bare = re.match(rf"(?!{verb()})(?:[a-z-]+\s){{0,2}}[a-z-]+(?=\s+(?:is|are|was|were|has|have)\s)", words)
    return bare.end() if bare and not re.match("(?:who|which|that|to|if) ", words) else None


def subject_of(words: str) -> str:
    """Empty if the words are not a clause."""
    return words[: subject_length(words) or 0]


def begins_with_verb(words: str) -> bool:
    """ "Damages" is a verb in "damages the goods", and not in "damages of $500"."""
    if re.match(rf"{ADVERBS}{AUXILIARY}\b", words):
        return True
    takes_an_object = re.match(rf"{ADVERBS}{verb()}(?=\s)(?!\s+(?:of|{AUXILIARY})\b)", words)
    return bool(takes_an_object or re.match(rf"{ADVERBS}(?:dies|resigns|retires)$", words))


def has_verb(words: str, lead: str) -> bool:
    """And something after it: "signs and delivers the form" is one condition."""
    length = 0 if lead and begins_with_verb(words + " ") else subject_length(words)
    return length is not None and not re.fullmatch(rf"\s*{ADVERBS}{verb()}", words[length:])
