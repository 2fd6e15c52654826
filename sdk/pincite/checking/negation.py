"""Whether a bracket or an ellipsis reverses a quotation's sense, by dropping or adding a negation.

A negation counts only if it bears on the words that are quoted. One in a clause that is left out whole does not.
"""

import re

_AUXILIARY = (
    r"(?:am|is|are|was|were|be|been|being|do|does|did|has|have|had|can|could|may|might|must|shall|should|will|would"
    r"|need|ought)"
)
_NEGATING_WORD = r"(?:not|no|never|neither|nor|none|nothing|nobody|nowhere|cannot|\w+n['’]t)"
_SUBORDINATOR = r"(?:who|whom|whose|which|if|unless|when|where|while|because|although|though|whether|since|except|as)"

_NEGATION = re.compile(rf"\b(?!(?-i:No\.)){_NEGATING_WORD}\b|\bwithout(?=\W*$)", re.IGNORECASE)
# Words that an honest bracket may trade for a negation: "[does not]" for "fails to".
_NEGATIVE_SENSE = re.compile(
    rf"\b(?:{_NEGATING_WORD}|without|unless|absent|absence|unable|unlawful|bar(?:s|red|ring)?|ban(?:s|ned)?|den(?:y|ie)\w*"
    r"|(?:fail|lack|refus|declin|reject|prohibit|forbid|forbad|preclud|proscrib|prevent|exclud|exempt|outlaw)\w*)\b",
    re.IGNORECASE,
)
_DOUBLE_NEGATION = re.compile(rf"\b{_NEGATING_WORD} (?:fail|refus|declin|neglect)\w* to\b", re.IGNORECASE)
# Set phrases that deny nothing which is quoted around them.
_IDIOM = re.compile(
    r"\b(?:whether|\w+ed) or not\b|\bor not\b(?=[,.;)])|\bif not\b|\bno (?:matter|doubt)\b"
    r"|\bnot (?:only|just|merely|limited to|in (?:the )?original|here \w+|(?:at issue|\w+) here)\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\([^()]*\)")
# All that may stand between a negation and the quoted word that it denies.
_LEADS_STRAIGHT_ON = re.compile(r"(?:\W+(?:to|be|been|yet|longer|such|an?|the|any|\w+er than|more than|less than))*\W*")
_ENDS_IN_AUXILIARY = re.compile(rf"\b{_AUXILIARY}(?: (?:\w+ly|also|thus|therefore|still|in|at|under|by))?\s*$", re.I)
_OPENS_SENTENCE = re.compile(r"^\s*$|[.?!;:][\s“”\"'‘’]*$")
_OPENS_CLAUSE = re.compile(rf"\b(?:{_SUBORDINATOR}|that {_AUXILIARY})\b[^,;:.—]*$", re.IGNORECASE)
# What follows these is a new statement, which the negation before them does not reach.
_ENDS_SCOPE = re.compile(
    r"[.?!][”\"’')]*(?:\d{1,3})?(?:\s+[A-Z“\"(*]|\s*$)|;\s+(?!or\b|and\b|\()|\b(?:but|rather|instead|unless|because)\b"
    rf"|\b(?:and|or),? (?:{_AUXILIARY}|{_SUBORDINATOR}|that|it|he|she|they|we)\b|\band\W*$|, and\b"
)
_JOINS_STATEMENTS = re.compile(r"\b(?:and|or|nor)\b|[.;]")
_NEGATING_PREFIXES = ("un", "non", "in", "im", "il", "ir", "dis")
_SHORTEST_STEM = 4
_NEARBY_WORDS = 3
_LONGEST_REACH = 12

_NEGATED_VERB_FOLLOWS = re.compile(rf",?\s+(?:{_AUXILIARY}\s+)?(?:not|never|no|cannot|\w+n['’]t)\b(?! only)")
_SENTENCE_END = re.compile(r"[.?!][”\"’')]*\s+(?=[A-Z“\"])")


def reverses_sense(written: str, replaced: str, before: str = "", after: str = "", unquoted: str = "") -> bool:
    """Whether putting `written` in place of the source's `replaced` drops or adds a negation.

    `written` is what a bracket holds, and is empty for an ellipsis. `before` and `after` are the words on each side.
    `unquoted` is the rest of the source's sentence, from which an honest bracket may bring a negation.
    """
    if _trades_a_prefix(written, replaced):
        # "[not lawful]" says the same as "unlawful".
        return not _NEGATION.search(f"{written} {replaced}")
    if _denies(replaced, before, after):
        if _DOUBLE_NEGATION.search(written):
            return not _DOUBLE_NEGATION.search(replaced)
        return not _NEGATIVE_SENSE.search(written)
    if _denies(written, before, after):
        return not _NEGATIVE_SENSE.search(f"{replaced} {unquoted}")
    return False


def is_negative(words: str) -> bool:
    """Whether the words deny or forbid something."""
    return _NEGATIVE_SENSE.search(words) is not None


def replaced_at_start(written: str, source_before: str) -> str:
    """What a bracket or an ellipsis that opens a quotation stands for.

    It reaches back about as many words as it holds. If it reaches a negation, the whole clause is given.
    """
    clause = re.split(r"[,;:]", source_before)[-1]
    words = clause.split()
    count = max(len(written.split()), 1)
    # "[Anyone]" may stand for "No person".
    if written and len(words) > count and words[-count - 1].lower() == "no":
        count += 1
    reached = " ".join(words[-count:])
    return clause if _NEGATION.search(reached) else reached


def replaced_at_end(written: str, quoted_before: str, source_after: str) -> str:
    """The negation, if any, that a bracket or an ellipsis at the end of a quotation cuts off from its verb."""
    negated = _NEGATED_VERB_FOLLOWS.match(source_after)
    if negated is None:
        return ""
    supplies_a_verb = re.fullmatch(rf"[a-z]+(?:s|ed)|{_AUXILIARY}\b.*", written)
    repeats_the_verb = written and source_after[negated.end() :].lstrip().startswith(written)
    if supplies_a_verb or repeats_the_verb or _ENDS_IN_AUXILIARY.search(quoted_before):
        return negated[0]
    return ""


def last_sentence(text: str) -> str:
    """The sentence that is under way where the text ends."""
    return _SENTENCE_END.split(f"{text}A")[-1][:-1]


def first_sentence(text: str) -> str:
    """The rest of the sentence that is under way where the text starts."""
    return _SENTENCE_END.split(text, maxsplit=1)[0]


def _denies(words: str, before: str, after: str) -> bool:
    """Whether the words hold a negation that bears on what stands after them."""
    words = _IDIOM.sub("_", _ASIDE.sub(_without_negations, words))
    # "no plan or no right" may be cut to "no . . . right".
    beside = " ".join(before.split()[-_NEARBY_WORDS:] + after.split()[:1])
    if _NEGATION.search(beside) and _JOINS_STATEMENTS.search(words):
        return False
    negations = list(_NEGATION.finditer(words))
    # A "nor" only carries on a negation that is quoted: "No person shall be . . . deprived".
    if _NEGATION.search(re.sub(r"[\[\]]", "", last_sentence(before))):
        negations = [negation for negation in negations if negation[0].lower() != "nor"]
    return any(_bears_on_what_follows(negation, before) for negation in negations)


def _without_negations(aside: re.Match[str]) -> str:
    return _NEGATION.sub("_", aside[0])


def _bears_on_what_follows(negation: re.Match[str], before: str) -> bool:
    earlier = negation.string[: negation.start()]
    later = negation.string[negation.end() :]
    if _ENDS_SCOPE.search(later):
        return False
    if _LEADS_STRAIGHT_ON.fullmatch(later):
        return True
    # One in the middle of a long omission is far from the quoted words on both sides.
    if len(earlier.split()) > _LONGEST_REACH and len(later.split()) > _LONGEST_REACH:
        return False
    word = negation[0].lower()
    holds_its_verb = word == "cannot" or word.endswith(("n't", "n’t"))
    if _OPENS_CLAUSE.search(f"{earlier} is" if holds_its_verb else earlier):
        return False
    if holds_its_verb or _ENDS_IN_AUXILIARY.search(f"{before}{earlier}"):
        return True
    # A "not" with no verb before it only describes a noun: "a person not a party".
    return word != "not" and _OPENS_SENTENCE.search(earlier) is not None


def _trades_a_prefix(written: str, replaced: str) -> bool:
    """Whether one side has a word that the other has only with a negating prefix: "lawful" and "unlawful"."""
    ours = _words(written)
    theirs = _words(replaced)
    for plain, negated in ((ours - theirs, theirs - ours), (theirs - ours, ours - theirs)):
        stems = [word for word in plain if len(word) >= _SHORTEST_STEM]
        if any(prefix + stem in negated for stem in stems for prefix in _NEGATING_PREFIXES):
            return True
    return False


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+", text.lower().replace("non-", "non")))
