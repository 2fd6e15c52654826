"""Settle which rule a question is under, and put it to the reasoner and to any language model."""

from dataclasses import replace
from typing import TYPE_CHECKING

from pincite.citations import find_citations
from pincite.citations.bluebook import provision_name
from pincite.citations.citation import is_convention
from pincite.corpus.records import IN_FORCE, article_id
from pincite.draft import MAX_CHARACTERS
from pincite.errors import InputError
from pincite.library.store import HOW_TO_GET_TEXT
from pincite.ranking.subsections import best_subsection, subsection_text
from pincite.reasoning.cards import cards_for
from pincite.reasoning.instruments import is_instrument
from pincite.reasoning.reasoner import Question, Reasoner
from pincite.reasoning.results import Opinion, Reasoning, Verdict
from pincite.text.cleaning import clean
from pincite.text.terms import WORD

if TYPE_CHECKING:
    from pincite.engine import Pincite

MAX_CLAIM_CHARACTERS = 2000

_SPLIT = "There is no card for this provision. Its text was split into conditions by pattern, without any case law."


def checked_question(
    facts: str, rule: str | None, claim: str | None, provision: str | None, allegations_true: bool
) -> Question:
    if rule is not None and provision is not None:
        raise InputError("Give a rule or a provision, not both.")
    for name, text in (("facts", facts), ("rule", rule), ("claim", claim), ("provision", provision)):
        limit = MAX_CHARACTERS if name in ("facts", "rule") else MAX_CLAIM_CHARACTERS
        if not isinstance(text, str) and (text is not None or name == "facts"):
            raise InputError(f"The {name} must be a str, not {type(text).__name__}.")
        if len(text or "") > limit:
            raise InputError(f"The {name} may have at most {limit:,} characters.")
    claim = " ".join(clean(claim or "").text.split())
    if not clean(facts).text.strip() and not (rule and claim):
        raise InputError("The facts are empty. Give facts, or a text as the rule and a claim about what it says.")
    if rule is not None and not WORD.search(rule):
        raise InputError("The rule is empty. Give its text, or leave it out.")
    return Question(facts, claim, allegations_true)


def answer(
    pincite: "Pincite", reasoner: Reasoner, question: Question, rule: str | None, provision: str | None
) -> Reasoning:
    if rule is not None:
        return reasoner.from_text(question, rule)
    cited = provision or next((question.claim[c.start : c.end] for c in find_citations(question.claim)), None)
    if cited:
        return _under(pincite, reasoner, question, *_identify(cited))
    if question.claim and is_instrument(question.facts):
        return reasoner.from_instrument(question.facts, question.claim, "facts")
    analysis = pincite.analyze(question.facts, 1, progress=reasoner.progress)
    if analysis.abstained:
        return _undetermined("No provision is likely enough for these facts. Name one, or give the rule.")
    top = analysis.suggestions[0]
    if not top.provision.text and not cards_for(top.provision.id):
        return replace(_undetermined(_no_rule(top.provision.id)), provision=top.provision)
    result = _under(pincite, reasoner, question, top.provision.id, "")
    chosen = (
        f"No rule was given, so Pincite took its top suggestion, {top.provision.name} ({top.confidence:.0%} likely)."
    )
    return replace(result, notes=(chosen, *result.notes))


def with_opinion(reasoning: Reasoning, opinion: Opinion) -> Reasoning:
    """The model's verdict stands only if its reply is clean, and the built-in reasoner does not find the opposite."""
    built_in = f"The built-in reasoner: {reasoning.conclusion}"
    verdict: Verdict
    if opinion.flags:
        verdict, why = "undetermined", "The language model's reply cannot be relied on."
    elif {opinion.verdict, reasoning.verdict} == {"supported", "contradicted"}:
        verdict, why = "undetermined", f"The language model says {opinion.verdict}, against the built-in reasoner."
    else:
        verdict, why = opinion.verdict, "That is the language model's answer."
    return replace(reasoning, verdict=verdict, conclusion=f"{verdict.capitalize()}. {why} {built_in}", opinion=opinion)


def _identify(spelling: str) -> tuple[str, str]:
    if found := find_citations(spelling) or find_citations(f"{spelling} ECHR"):
        return found[0].provision, found[0].subsection
    try:
        return article_id(spelling.strip()), ""
    except ValueError:
        raise InputError('That is not a provision that Pincite reads. Try "42 U.S.C. § 1983" or "Article 8".') from None


def _under(pincite: "Pincite", reasoner: Reasoner, question: Question, provision: str, subsection: str) -> Reasoning:
    library, stored = pincite.library, pincite.provision(provision)
    row = library.provision(provision) if library else None
    if row and row.status != IN_FORCE:
        raise InputError(f"{provision_name(provision)} is {row.status}, so there is no rule to apply.")
    tree = library.subdivisions(provision) if library and not is_convention(provision) else []
    cards = [
        c for c in cards_for(provision) if subsection.startswith(c.subsection) or c.subsection.startswith(subsection)
    ]
    if cards:
        result, card = reasoner.from_cards(question, cards)
        excerpts = (subsection_text(row.text, tree, card.subsection) or (row.text,)) if row else ()
        return replace(result, provision=stored, excerpts=excerpts)
    if row is None:
        raise InputError(_no_rule(provision, subsection))
    if not subsection and tree:
        subsection, _ = best_subsection(row.text, tree, f"{question.facts} {question.claim}", {})
    excerpts = subsection_text(row.text, tree, subsection) if tree else (row.text,)
    if not excerpts:
        raise InputError(f"The library's {provision_name(provision)} has no {subsection} on a line of its own.")
    result = reasoner.from_text(question, "\n".join(excerpts), provision_name(provision, subsection))
    return replace(result, provision=stored, notes=(_SPLIT, *result.notes))


def _no_rule(provision: str, subsection: str = "") -> str:
    name = provision_name(provision, subsection)
    return f"Pincite has neither a card nor the text for {name}. Give the rule, or get the text with: {HOW_TO_GET_TEXT}"


def _undetermined(why: str) -> Reasoning:
    return Reasoning("undetermined", "Which rule governs these facts.", "", (), f"Undetermined. {why}", ())
