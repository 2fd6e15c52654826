"""Measure a model on a labelled file. Each measure has a module of its own."""

from itertools import islice
from os import PathLike
from pathlib import Path

from pincite.attribution.aligner import Aligner
from pincite.attribution.marks import Marked
from pincite.common.json_lines import read_rows
from pincite.common.progress import Progress, silent
from pincite.datasets.judgments import read_judgments
from pincite.datasets.problems import read_problems
from pincite.datasets.records import LabelledText
from pincite.evaluation.marks import MarksEvaluation, evaluate_marks
from pincite.evaluation.measured import Measured
from pincite.evaluation.passages import Evaluation, evaluate
from pincite.evaluation.rationales import RationaleEvaluation, evaluate_rationales
from pincite.evaluation.reasoning import BUILT_IN, ReasoningEvaluation, evaluate_reasoning
from pincite.evaluation.tasks import task_of
from pincite.language import LanguageModel

__all__ = ["evaluate_file"]


def evaluate_file(
    pincite: Measured,
    file: str | PathLike[str],
    *,
    limit: int | None = None,
    without_mentions: bool = False,
    provision: str | None = None,
    approach: str = BUILT_IN,
    model: LanguageModel | None = None,
    aligner: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> Evaluation | RationaleEvaluation | ReasoningEvaluation | MarksEvaluation:
    """Measure whichever model the file's labels are for.

    Args:
        pincite: A loaded `Pincite`.
        file: Labelled passages, Strasbourg cases, reasoning problems or marks.
        limit: Only the first so many.
        without_mentions: For Strasbourg cases: take article numbers out of the facts.
        provision: For problems: use this provision in place of each rule.
        approach: For problems: "built-in", or a way to ask `model`.
        model: For problems: a language model.
        aligner: For marks: an aligner's folder. By default, the one in use.
        progress: Called with a step's name, the units done and the units in all.

    Returns:
        The figures for that kind of file.

    Raises:
        InputError: The file cannot be read, or the pack is not one that it can measure.
    """
    path = Path(file)
    match task_of(path):
        case "problems":
            problems = read_problems(path)[:limit]
            if provision:
                problems = [problem.model_copy(update={"rule": None, "provision": provision}) for problem in problems]
            return evaluate_reasoning(pincite, problems, approach, model, progress)
        case "cases":
            cases = read_judgments(path, "test")[:limit]
            return evaluate_rationales(pincite.suggester, cases, without_mentions, progress)
        case "marks":
            marks = list(islice(read_rows(path, Marked), limit))
            return evaluate_marks(pincite.suggester, marks, Aligner.load(Path(aligner) if aligner else None), progress)
        case _:
            passages = list(islice(read_rows(path, LabelledText), limit))
            return evaluate(pincite.suggester, passages, progress)
