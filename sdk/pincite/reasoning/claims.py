"""Ask the reader how the user's claim stands to a rule's outcome: the same, its opposite, or something else."""

import re
from dataclasses import replace
from typing import Literal

from pincite.law.finding import find_citations
from pincite.reasoning.clauses import subject_of
from pincite.reasoning.names import names
from pincite.reasoning.rules import Condition, Rule
from pincite.reasoning.story import Models

Relation = Literal["same", "opposite", "unrelated"]

_SAME = 0.8
_OPPOSITE = 0.9
# Opposites deny each other. That a dismissal denies jurisdiction, and not the reverse, makes it something else.
_OPPOSITE_IN_RETURN = 0.8
_ROLE = re.compile(r"(?:An?|The|Any) ([\w -]+)")
_RULE_BY_NUMBER = re.compile(r"(?i)(?:§|\b(?:sub)?(?:section|paragraph|clause|rule|article)) ?[\d(][\w().-]*(?<!\.)")


def relation(claim: str, outcome: str, models: Models) -> Relation:
    """How one statement stands to another."""
    forwards = models.read(claim, outcome)
    if forwards.shown >= _SAME:
        return "same"
    # A rule speaks of "a tenant", and one tenant's case denies nothing about that.
    particular = _about_the_same_party(outcome, claim) or re.sub(r"^An? ", "The ", outcome)
    denials = [models.read(claim, particular).opposed, models.read(particular, claim).opposed]
    return "opposite" if max(denials) >= _OPPOSITE and min(denials) >= _OPPOSITE_IN_RETURN else "unrelated"


def alleges_breach(claim: str, models: Models) -> bool:
    """Whether the claim is that somebody broke the rule, or that they did not."""
    return bool(claim) and relation(_naming_the_rule(claim, None), "Someone violated the rule.", models) != "unrelated"


def relation_to_rule(claim: str, rule: Rule, models: Models) -> Relation:
    """A claim may give the rule's outcome, or speak of the rule itself: "Acme violated the ADEA"."""
    if not claim:
        return "same"
    if (stands := relation(claim, rule.outcome, models)) != "unrelated":
        return stands
    claim = _naming_the_rule(claim, rule.provision)
    outcomes = ["The rule applies.", "The requirements of the rule are met."] if "the rule" in claim.lower() else []
    if rule.summary_by or rule.outcome == "The rule is violated.":
        outcomes += ["Someone violated the rule.", "Someone has a claim under the rule."] if outcomes else []
    if rule.summary_by:
        outcomes += [f"Someone has a claim for {rule.title.lower()}.", f"Someone is liable for {rule.title.lower()}."]
    relations = (relation(claim, outcome, models) for outcome in outcomes)
    return next((stands for stands in relations if stands != "unrelated"), "unrelated")


def about_the_claimant(rule: Rule, claim: str, models: Models) -> Rule:
    """Put the person whom the claim is about in place of the rule's subject, so that another's acts do not count."""
    outcome = _about_the_same_party(rule.outcome, claim)
    role = _ROLE.fullmatch(subject_of(rule.outcome))
    if not outcome or not role or relation(claim, outcome, models) == "unrelated":
        return rule
    opening = re.compile(rf"(?i)^(?:(?:an?|the) {re.escape(role[1])}|he or she|he|she)\b")
    return replace(rule, outcome=outcome, elements=_with_subject(rule.elements, opening, names(claim)[0]))


def _about_the_same_party(outcome: str, claim: str) -> str | None:
    """ "A tenant may renew" as "Ada may renew", for a claim that opens with that name."""
    subject = subject_of(outcome)
    name = next(iter(names(claim)), None)
    if name and claim.startswith(f"{name} ") and _ROLE.fullmatch(subject):
        return name + outcome[len(subject) :]
    return None


def _with_subject(conditions: tuple[Condition, ...], opening: re.Pattern[str], name: str) -> tuple[Condition, ...]:
    return tuple(
        replace(condition, asked=opening.sub(name, condition.text), parts=_with_subject(condition.parts, opening, name))
        for condition in conditions
    )


def _naming_the_rule(claim: str, provision: str | None) -> str:
    """The claim with "the rule" for its citation of this rule. A pasted rule is taken to be whichever it cites."""
    for citation in reversed(find_citations(claim)):
        if provision is None or _is_same_act(citation.provision, citation.form, provision):
            before = re.sub(r"(?i)\bthe $", "", claim[: citation.start])
            claim = f"{before}the rule{claim[citation.end :]}"
        else:
            return claim
    return _RULE_BY_NUMBER.sub("the rule", claim)


def _is_same_act(cited: str, form: str, provision: str) -> bool:
    """An act's name is read as its first section, which is in the same title as the rest."""
    return cited == provision or (form == "name" and cited.split("§")[0] == provision.split("§")[0])
