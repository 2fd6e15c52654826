"""The built-in reasoner on each test set; or, with --language-models, the prompts and the three kinds
of fine-tuning.
"""

import tempfile
from pathlib import Path

from common import parser, row
from pincite import Memo, Pincite
from pincite.corpus.problems import Problem, read_problems
from pincite.language import APPROACHES
from pincite.pack.manifest import Manifest
from pincite.reasoning.measures import BUILT_IN, ReasoningEvaluation, evaluate_reasoning, summarise

OWN = Path(__file__).with_name("reasoning")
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


def contracts(pincite: Pincite, folder: Path) -> None:
    problems, memo = read_problems(folder / "contractnli/test.json"), Memo()
    pairs = [(problem, pincite.reason("", problem.rule, problem.claim, memo=memo)) for problem in problems]
    left_out = Manifest.read(pincite.pack.reasoner_folder, "reasoner").training["settings"]["left_out"]
    for name, wanted in (("", (True, False)), (", hypotheses tuned on", (False,)), (", hypotheses left out", (True,))):
        own = [pair for pair in pairs if (pair[0].claim in left_out) in wanted]
        report(f"ContractNLI{name}", summarise(BUILT_IN, *zip(*own, strict=True)))


def built_in(pincite: Pincite, folder: Path) -> None:
    sets = {"SARA": read_problems(folder / "sara/test.tsv")}
    for number in range(1, 6):
        through_the_card = {"rule": None, "provision": "28 U.S.C. § 1332"}
        problems = read_problems(folder / f"legalbench/diversity_{number}")
        sets[f"diversity_{number}"] = [problem.model_copy(update=through_the_card) for problem in problems]
    sets |= {name: read_problems(folder / "legalbench" / name) for name in ("hearsay", "personal_jurisdiction")}
    sets |= {
        f"model-written {name}": read_problems(OWN / f"{name}-test.jsonl")
        for name in ("diversity", "rules", "provisions")
    }
    for name, problems in sets.items():
        report(name, evaluate_reasoning(pincite, problems))


def language_models(pincite: Pincite, folder: Path, name: str, limit: int | None) -> None:
    from pincite.language.local import LocalModel
    from pincite.training import train

    test, model = read_problems(folder / "sara/test.tsv")[:limit], LocalModel(name)
    for approach in APPROACHES:
        report(approach, evaluate_reasoning(pincite, test, approach, model))
    with tempfile.TemporaryDirectory() as scratch:
        training = Path(scratch, "sara.jsonl")
        training.write_text("\n".join(problem.model_dump_json() for problem in sara_training(folder)), "utf-8")
        for target in ("labels", "pseudo-explanations", "own-explanations"):
            train("reasoner", Path(scratch, target), problems=training, model=name, target=target, epochs=1)
            report(
                f"tuned on {target}", evaluate_reasoning(pincite, test, "zero-shot", LocalModel(f"{scratch}/{target}"))
            )


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--sets", nargs="+", default=["short", "contracts"])
    arguments.add_argument("--language-models", metavar="MODEL", nargs="?", const="google/flan-t5-small")
    arguments.add_argument("--limit", type=int, help="how many SARA cases to put to the language models")
    options = arguments.parse_args()
    pincite, folder = Pincite.load(options.pack, library=False), options.data / "entailment"
    row("set", *FIGURES)
    if options.language_models:
        language_models(pincite, folder, options.language_models, options.limit)
        return
    for name in options.sets:
        {"short": built_in, "contracts": contracts}[name](pincite, folder)


if __name__ == "__main__":
    main()
