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

# A claim that comes this often has a commonest answer of its own.
_RECURS = 20
_QUOTES_CHECKED = 3
_EVEN_LEANING = 0.5


@dataclass(frozen=True)
class Share:
    """A proportion of `count` outcomes."""

    value: float
    low: float
    high: float
    """Wilson's 95% interval."""
    count: int

    @classmethod
    def of(cls, outcomes: Sequence[bool]) -> "Share | None":
        """The share that are true, or None if there are no outcomes."""
        from scipy.stats import binomtest  # slow to import

        if not outcomes:
            return None
        test = binomtest(sum(outcomes), len(outcomes))
        low, high = test.proportion_ci(method="wilson")
        return cls(round(float(test.statistic), 4), round(float(low), 4), round(float(high), 4), len(outcomes))

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.2f}–{self.high:.2f})"


@dataclass(frozen=True)
class ReasoningEvaluation:
    """How one approach did on a file of problems. A share is None where no problem counts towards it."""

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
    """Measure one approach. Any but the built-in one is the language model's alone, with no check by the reader."""
    results = []
    memo = Memo()
    for problem in problems:
        if approach == BUILT_IN or model is None:
            result = pincite.reason(problem.facts, problem.rule, problem.claim, provision=problem.provision, memo=memo)
            memo.forget_unused()
        else:
            result = _opinion_alone(pincite, problem, approach, model)
        results.append(result)
        progress(f"Evaluating ({approach})", len(results), len(problems))
    return summarise(approach, problems, results)


def summarise(approach: str, problems: Sequence[Problem], results: Sequence[Reasoning]) -> ReasoningEvaluation:
    """Score each problem's result."""
    pairs = list(zip(problems, results, strict=True))
    decidable = [(problem, result) for problem, result in pairs if problem.verdict != "undetermined"]
    answered = [(problem, result) for problem, result in pairs if result.verdict != "undetermined"]
    with_evidence = [(problem, result) for problem, result in pairs if problem.evidence and approach == BUILT_IN]
    commonest = _commonest_answers(problems)
    return ReasoningEvaluation(
        approach=approach,
        problems=len(pairs),
        commonest_answer=Share.of([problem.verdict == commonest[problem.claim] for problem in problems]),
        accuracy=Share.of([problem.verdict == result.verdict for problem, result in pairs]),
        forced_accuracy=Share.of([problem.verdict == _forced_verdict(result) for problem, result in decidable]),
        answered=Share.of([result.verdict != "undetermined" for result in results]),
        answered_right=Share.of([problem.verdict == result.verdict for problem, result in answered]),
        evidence_in_top_3=Share.of([_finds_evidence(problem, result) for problem, result in with_evidence]),
    )


def _commonest_answers(problems: Sequence[Problem]) -> dict[str, str]:
    overall = Counter(problem.verdict for problem in problems)
    commonest: dict[str, str] = {}
    for claim, count in Counter(problem.claim for problem in problems).items():
        answers = overall
        if count >= _RECURS:
            answers = Counter(problem.verdict for problem in problems if problem.claim == claim)
        commonest[claim] = max(overall, key=answers.__getitem__)
    return commonest


def _forced_verdict(result: Reasoning) -> str:
    if result.verdict != "undetermined":
        return result.verdict
    return "supported" if result.leaning > _EVEN_LEANING else "contradicted"


def _finds_evidence(problem: Problem, result: Reasoning) -> bool:
    quotes = [quote for element in result.application for quote in element.evidence]
    for quote in quotes[:_QUOTES_CHECKED]:
        if any(quote.start < end and start < quote.end for start, end in problem.evidence):
            return True
    return False


def _opinion_alone(pincite: Measured, problem: Problem, approach: str, model: LanguageModel) -> Reasoning:
    from pincite.checking.replies import opinion
    from pincite.language.prompts import Case

    rule = problem.rule or pincite.reason(problem.facts, claim=problem.claim, provision=problem.provision).rule
    given = opinion(model, Case(rule, problem.facts, problem.claim), approach, pincite.suggester.library)
    return Reasoning(given.verdict, "", rule, (), "", (), opinion=given)
