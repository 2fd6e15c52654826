"""From facts, a rule and a claim to an Issue, a Rule, an Application and a Conclusion."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from pincite.citations.bluebook import provision_name
from pincite.progress import Progress
from pincite.reasoning.applying import Application, Applied
from pincite.reasoning.claims import relation
from pincite.reasoning.conclusions import card_summary, conclusion_of, element_of
from pincite.reasoning.entailment import Entailment, Finder
from pincite.reasoning.evidence import Evidence
from pincite.reasoning.facts import Sentence, read_facts, read_sentences
from pincite.reasoning.findings import Finding, Status, combine
from pincite.reasoning.instruments import is_instrument, read_against
from pincite.reasoning.results import Element, Quote, Reasoning, Verdict
from pincite.reasoning.rules import Condition, Rule
from pincite.reasoning.splitting import split_rule
from pincite.reasoning.sums import claimed_sum
from pincite.reasoning.wording import overlap
from pincite.text.terms import Floats

MACHINE_READ = "A small model read the sentences and can misread them: check each step against its quotation."

_VERDICTS: dict[Status, Verdict] = {"met": "supported", "not met": "contradicted", "not addressed": "undetermined"}


@dataclass(frozen=True)
class Question:
    facts: str
    claim: str
    allegations_true: bool


@dataclass(frozen=True)
class Reasoner:
    entailment: Entailment
    finder: Finder
    embed: Callable[[str], Floats]
    progress: Progress

    def from_text(self, question: Question, text: str, name: str = "the rule") -> Reasoning:
        """With a rule that was pasted, or a provision that has no card."""
        if is_instrument(question.facts) and not is_instrument(text):
            return replace(self.from_instrument(question.facts, question.claim or text, "facts"), rule=text)
        if question.claim and not question.facts.strip():
            return self.from_instrument(text, question.claim, "rule")
        evidence = self._evidence(read_facts(question.facts, question.allegations_true))
        asked = question.claim or question.facts[:2000]
        rule = split_rule(text, question.claim, lambda sentences: list(evidence.bearing(asked, sentences) / 10))
        return self._apply(question, replace(rule, title=name), text, evidence)

    def from_cards(self, question: Question, cards: list[Rule]) -> tuple[Reasoning, Rule]:
        """A provision may give several claims. The one that the claim names, or else that the facts come nearest to."""
        evidence = self._evidence(read_facts(question.facts, question.allegations_true))
        fits = [overlap(question.claim, f"{card.title} {card.outcome}") for card in cards]
        cards = [card for card, fit in zip(cards, fits, strict=True) if fit >= max(fits) - 0.2]
        tried = [(self._apply(question, card, "", evidence), card) for card in cards]
        best, card = max(tried, key=lambda pair: _promise(pair[0]))
        others = tuple(f"Also tried: {other.title} ({result.verdict})." for result, other in tried if other is not card)
        return replace(best, notes=others + best.notes), card

    def from_instrument(self, text: str, claim: str, source: Literal["facts", "rule"]) -> Reasoning:
        """The claim is about what a contract or a policy itself says."""
        finding = read_against(claim, self._evidence(read_sentences(text)))
        quotes = tuple(Quote(text[slice(*s.span)], *s.span, source) for s in finding.evidence)
        verdict = _VERDICTS[finding.status]
        conclusion = {
            "supported": "Supported: the text says so.",
            "contradicted": "Contradicted: the text says otherwise.",
            "undetermined": "Undetermined: no clause was found that settles it.",
        }[verdict]
        return Reasoning(
            verdict,
            f"Whether the text bears out this claim: {claim}",
            "The text's own terms.",
            (Element(claim, finding.status, quotes, finding.detail),),
            conclusion,
            (claim,) if verdict == "undetermined" else (),
            leaning=finding.leaning,
            notes=(MACHINE_READ,),
        )

    def _evidence(self, sentences: list[Sentence]) -> Evidence:
        return Evidence(sentences, self.entailment.judge, self.embed, self.finder, self.progress)

    def _apply(self, question: Question, rule: Rule, text: str, evidence: Evidence) -> Reasoning:
        claim = question.claim
        application = Application(question.facts, evidence, claim)
        elements = [application.apply(condition, False) for condition in rule.elements]
        exceptions = [application.apply(condition, True) for condition in rule.exceptions]
        stands = relation(claim, rule, evidence)
        if amount := claimed_sum(claim, rule.outcome, text, evidence, application.facts):
            elements.append(Applied(Condition("The sum in the claim is the one that the rule gives."), amount))
        if text.rstrip().endswith(("-", "—", ":")):
            elements.append(
                Applied(Condition("The rest of the rule, which breaks off."), Finding("not addressed", leaning=1))
            )
        # Silence on an exception does not block; a live dispute about one does.
        raised = [a.finding.inverted() for a in exceptions if a.finding.status == "met" or a.finding.contested]
        overall = combine("all", [applied.finding for applied in elements] + raised)
        conclusion, needed = conclusion_of(overall, elements, exceptions)
        if stands == "opposite":
            overall, conclusion = overall.inverted(), f"The claim denies what the rule decides. {conclusion}"
        if stands == "unrelated":
            overall, needed = Finding("not addressed"), ()
            conclusion = (
                "The claim does not seem to be about what the rule decides "
                f"(“{rule.outcome}”). As to that: {conclusion}"
            )
        verdict = _VERDICTS[overall.status]
        name = provision_name(rule.provision, rule.subsection) if rule.provision else rule.title
        if claim:
            issue = f"Whether this follows from the facts under {name}: {claim}"
        else:
            issue = f"Whether the facts meet the elements of {name}."
        notes = ("Allegations are taken as true.",) * question.allegations_true
        return Reasoning(
            verdict,
            issue,
            card_summary(rule) if rule.summary_by else text,
            tuple(
                element_of(applied, question.facts, text, is_exception)
                for group, is_exception in ((elements, False), (exceptions, True))
                for applied in group
            ),
            f"{verdict.capitalize()}. {conclusion}",
            needed,
            leaning=overall.leaning,
            notes=(*rule.notes, *notes, MACHINE_READ),
        )


def _promise(reasoning: Reasoning) -> tuple[bool, float]:
    statuses = [element.status for element in reasoning.application if not element.is_exception]
    return reasoning.verdict == "supported", 1 - statuses.count("not addressed") / len(statuses)
