"""Measure reasoning on labelled problems."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pincite.common.memo import Memo
from pincite.common.progress import Progress, silent
from pincite.datasets.problems import Problem
from pincite.evaluation.measured import Measured
from pincite.language import LanguageModel
from pincite.reasoning.results import Reasoning

BUILT_IN = "built-in"

_Z = 1.96


@dataclass(frozen=True)
class Share:
    value: float
    low: float
    high: float
    """Wilson's 95% interval."""
    count: int

    @classmethod
    def of(cls, outcomes: Sequence[bool]) -> "Share | None":
        if not (count := len(outcomes)):
            return None
        share, pull = sum(outcomes) / count, _Z**2 / count
        centre, reach = share + pull / 2, (pull * share * (1 - share) + pull**2 / 4) ** 0.5
        low, high = (round((centre + side * reach) / (1 + pull), 4) for side in (-1, 1))
        return cls(round(share, 4), low, high, count)

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.2f}–{self.high:.2f})"


@dataclass(frozen=True)
class ReasoningEvaluation:
    approach: str
    problems: int
    commonest_answer: Share | None
    """The baseline: for each claim that recurs, its commonest answer in this file, and otherwise the file's."""
    accuracy: Share | None
    forced_accuracy: Share | None
    """On the problems that have a yes or a no, with the leaning in place of "undetermined"."""
    answered: Share | None
    answered_right: Share | None
    evidence_in_top_3: Share | None


def evaluate_reasoning(
    pincite: Measured,
    problems: Sequence[Problem],
    approach: str = BUILT_IN,
    model: LanguageModel | None = None,
    progress: Progress = silent,
) -> ReasoningEvaluation:
    """Any other approach is the language model's alone, unchecked by the built-in reasoner."""
    results, memo = [], Memo()
    for problem in problems:
        if approach == BUILT_IN or model is None:
            results.append(
                pincite.reason(problem.facts, problem.rule, problem.claim, provision=problem.provision, memo=memo)
            )
            memo.forget_unused()
        else:
            results.append(_opinion_alone(pincite, problem, approach, model))
        progress(f"Evaluating ({approach})", len(results), len(problems))
    return summarise(approach, problems, results)


def summarise(approach: str, problems: Sequence[Problem], results: Sequence[Reasoning]) -> ReasoningEvaluation:
    pairs = list(zip(problems, results, strict=True))
    claims, answers = Counter(p.claim for p in problems), Counter((p.claim, p.verdict) for p in problems)
    overall = Counter(problem.verdict for problem in problems)

    def commonest(claim: str) -> str:
        return max(overall, key=lambda verdict: answers[claim, verdict] if claims[claim] >= 20 else overall[verdict])

    def forced(result: Reasoning) -> str:
        guess = "supported" if result.leaning > 0.5 else "contradicted"
        return guess if result.verdict == "undetermined" else result.verdict

    def finds_evidence(problem: Problem, result: Reasoning) -> bool:
        quotes = [quote for element in result.application for quote in element.evidence][:3]
        return any(quote.start < end and start < quote.end for quote in quotes for start, end in problem.evidence)

    return ReasoningEvaluation(
        approach,
        len(pairs),
        Share.of([problem.verdict == commonest(problem.claim) for problem in problems]),
        Share.of([problem.verdict == result.verdict for problem, result in pairs]),
        Share.of([p.verdict == forced(result) for p, result in pairs if p.verdict != "undetermined"]),
        Share.of([result.verdict != "undetermined" for result in results]),
        Share.of([problem.verdict == result.verdict for problem, result in pairs if result.verdict != "undetermined"]),
        Share.of([finds_evidence(p, result) for p, result in pairs if p.evidence and approach == BUILT_IN]),
    )


def _opinion_alone(pincite: Measured, problem: Problem, approach: str, model: LanguageModel) -> Reasoning:
    from pincite.checking.replies import opinion
    from pincite.language.prompts import Case

    rule = problem.rule or pincite.reason(problem.facts, claim=problem.claim, provision=problem.provision).rule
    given = opinion(model, Case(rule, problem.facts, problem.claim), approach, pincite.suggester.library)
    return Reasoning(given.verdict, "", rule, (), "", (), opinion=given)
