"""The built-in reasoner on each test set; or, with --language-models, the prompts and the three kinds
of fine-tuning.
"""

import random
import tempfile
from pathlib import Path

from common import parser, row
from pincite import Pincite
from pincite.datasets.problems import Problem, read_problems
from pincite.evaluation.reasoning import ReasoningEvaluation, evaluate_reasoning
from pincite.language import APPROACHES

MODEL_WRITTEN = Path(__file__).with_name("reasoning")
FOUR_HYPOTHESES = ("shall not use any", "disclose the fact", "shall not grant", "may survive")
FIGURES = (
    "problems",
    "commonest_answer",
    "accuracy",
    "forced_accuracy",
    "answered",
    "answered_right",
    "evidence_in_top_3",
)


def report(name: str, scores: ReasoningEvaluation) -> None:
    row(name, *(getattr(scores, figure) or "" for figure in FIGURES))


def sara_training(folder: Path) -> list[Problem]:
    """LegalBench's copy of SARA, less the test cases."""
    tested = {(problem.facts.strip(), problem.claim.strip()) for problem in read_problems(folder / "sara/test.tsv")}
    both = [p for split in ("train", "test") for p in read_problems(folder / f"legalbench/sara_entailment/{split}.tsv")]
    return [problem for problem in both if (problem.facts.strip(), problem.claim.strip()) not in tested]


def contracts(pincite: Pincite, folder: Path, split: str, limit: int | None) -> None:
    """The four hypotheses that the released reader was not tuned on, and then all 17 on fewer agreements."""
    problems = read_problems(folder / f"contractnli/{split}.json")
    four = [problem for problem in problems if any(words in problem.claim for words in FOUR_HYPOTHESES)]
    report("ContractNLI, four hypotheses", evaluate_reasoning(pincite, sample(four, limit)))
    report("ContractNLI, all hypotheses", evaluate_reasoning(pincite, sample(problems, limit)))


def sara(pincite: Pincite, folder: Path, split: str, limit: int | None) -> None:
    problems = read_problems(folder / "sara/test.tsv") if split == "test" else sara_training(folder)
    report("SARA", evaluate_reasoning(pincite, sample(problems, limit)))


def legalbench(pincite: Pincite, folder: Path, split: str, limit: int | None) -> None:
    file = "test.tsv" if split == "test" else "train.tsv"
    through_the_card = {"rule": None, "provision": "28 U.S.C. § 1332"}
    diversity = [
        problem.model_copy(update=through_the_card)
        for number in range(1, 6)
        for problem in read_problems(folder / f"legalbench/diversity_{number}" / file)
    ]
    report("diversity 1 to 5", evaluate_reasoning(pincite, sample(diversity, limit)))
    for name in ("hearsay", "personal_jurisdiction"):
        report(name, evaluate_reasoning(pincite, sample(read_problems(folder / "legalbench" / name / file), limit)))


def model_written(pincite: Pincite, folder: Path, split: str, limit: int | None) -> None:
    for name in ("diversity", "rules", "provisions"):
        problems = read_problems(MODEL_WRITTEN / f"{name}-{split}.jsonl")
        report(f"model-written {name}", evaluate_reasoning(pincite, sample(problems, limit)))


def sample(problems: list[Problem], limit: int | None) -> list[Problem]:
    """A seeded choice, in the file's order. A larger limit holds the same problems and more."""
    places = list(range(len(problems)))
    random.Random(0).shuffle(places)
    return [problems[place] for place in sorted(places[:limit])]


def language_models(pincite: Pincite, folder: Path, name: str, limit: int | None) -> None:
    from pincite.language.local import LocalModel
    from pincite.training import train

    test = read_problems(folder / "sara/test.tsv")[:limit]
    model = LocalModel(name)
    for approach in APPROACHES:
        report(approach, evaluate_reasoning(pincite, test, approach, model))
    with tempfile.TemporaryDirectory() as scratch:
        training = Path(scratch, "sara.jsonl")
        training.write_text("\n".join(problem.model_dump_json() for problem in sara_training(folder)), "utf-8")
        for target in ("labels", "pseudo-explanations", "own-explanations"):
            train("language-model", Path(scratch, target), problems=training, model=name, target=target, epochs=1)
            tuned = LocalModel(str(Path(scratch, target)))
            report(f"tuned on {target}", evaluate_reasoning(pincite, test, "zero-shot", tuned))


def main() -> None:
    arguments = parser(__doc__)
    sets = {"contracts": contracts, "sara": sara, "legalbench": legalbench, "model-written": model_written}
    arguments.add_argument("--sets", nargs="+", default=list(sets), choices=sets)
    arguments.add_argument("--split", default="test", choices=["dev", "test"])
    arguments.add_argument("--language-models", metavar="MODEL", nargs="?", const="google/flan-t5-small")
    arguments.add_argument("--limit", type=int, help="how many problems to take from each set")
    options = arguments.parse_args()
    pincite = Pincite.load(options.pack, library=False)
    folder = options.data / "entailment"
    row("set", *FIGURES)
    if options.language_models:
        language_models(pincite, folder, options.language_models, options.limit)
        return
    for name in options.sets:
        sets[name](pincite, folder, options.split, options.limit)


if __name__ == "__main__":
    main()
